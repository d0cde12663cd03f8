//go:build unix

package main

import (
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
)

func onTheRoad(s settings.Settings, m settings.Method, budget, seeds int, most float64) string {
	result := repeat(study.BuiltIn(s), s, m, budget, seeds)
	return result.relative(most) + " (" + coverage(result.Coverage, 0.9) + ")"
}

func braking() {
	header("Method", "Simulations", "Seeds", "15 m", "60 m", "100 m")
	for _, c := range []struct {
		method        settings.Method
		budget, seeds int
		most          []float64 // for each least gap at which it runs
	}{
		{settings.Active, 100, 100, []float64{0.006, none, 0.006}},
		{settings.Active, 200, 100, []float64{0.0067, 0.013, 0.017}},
		{settings.Active, 2000, 40, []float64{0.002, 0.004, 0.0051}},
		{settings.Stratified, 2000, 2000, []float64{0.002, 0.002, 0.003}},
		{settings.Tuned, 2000, 2000, []float64{0.013, 0.02, 0.025}},
		{settings.ActiveClassic, 2000, 40, []float64{0.02}},
		{settings.WeightedPlain, 2000, 2000, []float64{none}},
		{settings.Control, 2000, 2000, []float64{0.085}},
		{settings.Random, 2000, 2000, []float64{none}},
	} {
		cells, s := make([]string, 3), settings.Defaults()
		for i, most := range c.most {
			s.Prior.GapMin = []float64{15, 60, 100}[i]
			cells[i] = onTheRoad(s, c.method, c.budget, c.seeds, most)
		}
		row(append([]string{"`" + string(c.method) + "`", words.Count(c.budget), words.Count(c.seeds)}, cells...)...)
	}

	header("`active`, 200 simulations, 30 seeds, with", "RMSE")
	for _, c := range []struct {
		flags  string
		change func(*settings.Settings)
	}{
		{"--road ice", func(s *settings.Settings) { s.Car.Mu = 0.1 }},
		{"--reaction 0", func(s *settings.Settings) { s.Car.Reaction = 0 }},
		{"--speed-sd 2", func(s *settings.Settings) { s.Prior.SpeedSD = 2 }},
		{"--gap-min 120 --mu 1.2 --reaction 0.75", func(s *settings.Settings) { s.Prior.GapMin, s.Car.Mu, s.Car.Reaction = 120, 1.2, 0.75 }},
		{"--extra-inputs 48", func(s *settings.Settings) { s.Prior.Extra = 48 }},
	} {
		s := settings.Defaults()
		c.change(&s)
		row("`"+c.flags+"`", onTheRoad(s, settings.Active, 200, 30, none))
	}
}
