//go:build unix

package main

import (
	"math"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/trials"
	"github.com/brakerisk/brakerisk/internal/words"
)

// exceptions runs tables that a model fits almost perfectly, but for a few rows.
func exceptions() {
	header("Outcome", "RMSE / random's", "If smooth", "Cautious", "Cautious, with `--precision 5%`", "Its simulations")
	for _, shape := range trials.Exceptions {
		p, s := shape.Problem(), settings.Defaults()
		s.Active.Goal = active.Goal{StdError: 0.05, Relative: true}
		fixed, stopped := repeatActive(p, 200, 60), repeat(p, s, settings.Active, 600, 20)
		row(shape.Name, fixed.marked(words.Digits(1/math.Sqrt(fixed.Efficiency), 2), true), coverage(fixed.ifSmooth(), none), coverage(fixed.Coverage, 0.9),
			coverage(stopped.Coverage, 0.9), words.About(stopped.Simulations))
	}
}

// shapes runs tables that a model can learn in part, or not at all.
func shapes() {
	header("Outcome", "Seeds", "RMSE / random's", "If smooth", "Cautious")
	for i, shape := range trials.Ordinary {
		seeds, most := 10, 1.0
		if noise := i >= len(trials.Ordinary)-2; noise {
			seeds, most = 100, 1.15
		}
		result := repeatActive(shape.Problem(), 1100, seeds)
		ratio := 1 / math.Sqrt(result.Efficiency)
		row(shape.Name, words.Count(seeds), result.marked(words.Digits(ratio, 3), ratio <= most), coverage(result.ifSmooth(), none), coverage(result.Coverage, 0.9))
	}
}
