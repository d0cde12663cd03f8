//go:build unix

package main

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"strconv"

	"github.com/brakerisk/brakerisk/internal/dataset"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
)

func open(name string, asked dataset.Asked) study.Problem {
	return must(study.OnTable(must(dataset.Open(context.Background(), filepath.Join(*data, name), must(asked.Parse()), true))))
}

func rmse(m study.Summary, target float64) string {
	return checked(words.Digits(float64(m.RMSE), 2), !(float64(m.RMSE) > target))
}

// paper measures against the populations and figures of Imberg et al. (2024).
func paper() {
	if *data == "" {
		fmt.Println("\nThe paper's populations are skipped: set DATA.")
		return
	}
	s, none := study.Defaults(), math.NaN()
	header("Outcome", "Method", "Budget", "Distinct simulations", "Seeds", "RMSE", "Paper's", "Target", "Coverage", "Bias")
	for _, outcome := range []struct {
		column              string
		at500, at2000, goal float64
	}{{"impact_speed_reduction", 0.65, 0.27, 0.135}, {"crash_avoidance", 0.018, 0.0077, 0.0038}} {
		p := open("aeb.csv", dataset.Asked{Inputs: []string{"eoff", "acc", "impact_speed_max0"}, Weight: "eoff_acc_prob", Kind: dataset.Mean, Of: outcome.column, Among: "impact_speed0>0"})
		run := func(m study.Method, budget, seeds int, published, target float64) int {
			result := repeat(p, s, m, budget, seeds)
			row(outcome.column, string(m), words.Count(budget), words.About(result.Simulations), words.Count(seeds), rmse(result, target),
				words.Digits(published, 2), words.Digits(target, 3), coverage(result.Coverage, 0.9), bias(result))
			return int(math.Round(result.Simulations))
		}
		run(study.Active, 500, 150, outcome.at500, outcome.at500)
		run(study.Active, 2000, 100, outcome.at2000, outcome.goal)
		distinct := run(study.ActiveClassic, 2000, 60, outcome.at2000, 1.25*outcome.at2000)
		run(study.Active, distinct, 60, none, none)
		run(study.Random, 2000, 1000, none, none)
		run(study.Random, 2700, 1000, none, none)
	}

	header("Population", "RMSE", "Paper's best", "Target", "Coverage", "Bias")
	for _, file := range []struct {
		name         string
		best, factor float64
	}{
		{"bw0.1_r2_0.1_strictly_positive", 0.063, 1.1}, {"bw0.1_r2_0.9_strictly_positive", 0.0357, 1.1},
		{"bw1_r2_0.75_strictly_positive", 0.0383, 1.1}, {"bw10_r2_0.9_strictly_positive", 0.0214, 1.1},
		{"bw0.1_r2_0.9_zero_mean", 0.0606, 0.5}, {"bw1_r2_0.5_zero_mean", 0.0613, 1.1},
	} {
		p := open(filepath.Join("synthetic", file.name+".csv"), dataset.Asked{Inputs: []string{"z"}, Kind: dataset.Mean, Of: "y"})
		result := repeat(p, s, study.Active, 250, 250)
		row(file.name, rmse(result, file.best*file.factor), strconv.FormatFloat(file.best, 'g', -1, 64), words.Digits(file.best*file.factor, 3), coverage(result.Coverage, 0.9), bias(result))
	}
}
