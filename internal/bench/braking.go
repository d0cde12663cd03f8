//go:build unix

package main

import (
	"math"

	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
)

func braking() {
	header("Method", "Setting", "Simulations", "Seeds", "Relative RMSE", "Target", "Coverage", "Bias")
	run := func(m study.Method, flag, value string, budget, seeds int, target, leastCoverage float64) float64 {
		s := study.Defaults()
		for _, setting := range append(study.CarSettings, study.PriorSettings...) {
			if setting.Name == flag {
				must(0, setting.Set(&s, value))
			}
		}
		result := repeat(study.Braking(s), s, m, budget, seeds)
		rmse, goal := float64(result.RMSE)/s.Risk(), target/100
		row(string(m), flag+" "+value, words.Count(budget), words.Count(seeds), checked(words.Percent(rmse), !(rmse > goal)), words.Chance(goal, 3), coverage(result.Coverage, leastCoverage), bias(result))
		return 100 * rmse
	}
	none, gaps := math.NaN(), []string{"15", "60", "100"}
	for i, gap := range gaps {
		run(study.Active, "gap-min", gap, 200, 400, []float64{4.4, 6.5, 10}[i], 0.9)
		run(study.Active, "gap-min", gap, 2000, 400, []float64{0.6, 1, 1.25}[i], 0.9)
	}
	for _, setting := range [][2]string{{"road", "ice"}, {"reaction", "0"}, {"speed-sd", "2"}} {
		run(study.Active, setting[0], setting[1], 200, 400, none, 0.9)
		run(study.Active, setting[0], setting[1], 2000, 400, none, 0.9)
	}
	run(study.ActiveClassic, "gap-min", "15", 2000, 400, none, 0.9)
	random := run(study.Random, "gap-min", "15", 2000, 2000, none, 0.92)
	run(study.WeightedPlain, "gap-min", "15", 2000, 2000, none, 0.92)
	run(study.Control, "gap-min", "15", 2000, 2000, random, 0.9)
	for i, gap := range gaps {
		run(study.Tuned, "gap-min", gap, 2000, 2000, []float64{3.4, 5.1, 6}[i], 0.9)
	}
	for _, gap := range gaps {
		run(study.Stratified, "gap-min", gap, 2000, 2000, random/2, 0.9)
	}
}
