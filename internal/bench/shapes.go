//go:build unix

package main

import (
	"cmp"
	"math"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/trials"
	"github.com/brakerisk/brakerisk/internal/words"
)

// exceptions runs tables that a model fits almost perfectly, but for a few rows.
func exceptions() {
	header("Outcome", "RMSE / random's", "Narrow", "Cautious", "Its width", "Cautious, with `--precision 5%`", "Its simulations")
	for _, shape := range trials.Exceptions {
		p, s := shape.Problem(), settings.Defaults()
		s.Active.Goal = active.Goal{StdError: 0.05, Relative: true}
		fixed, stopped := repeatActive(p, 200, 60), repeat(p, s, settings.Active, 600, 20)
		row(shape.Name, fixed.marked(words.Digits(1/math.Sqrt(fixed.Efficiency), 2), true), coverage(fixed.ifSmooth(), none), fixed.cautious(), words.Digits(fixed.width(), 3),
			stopped.cautious(), words.About(stopped.Simulations))
	}

	header("Outcome", "Range", "Cautious", "Its width")
	s := settings.Defaults()
	for _, s.Active.Range = range []importance.Interval{{}, {High: 202}} {
		result := repeat(trials.FarOutliers.Problem(), s, settings.Active, 150, 40)
		held := coverage(result.Coverage, none)
		if s.Active.Range.High > 0 {
			held = result.cautious()
		}
		row(trials.FarOutliers.Name, cmp.Or(settings.Range.Get(s), "assumed"), held, words.Digits(result.width(), 3))
	}
}

// shapes runs tables that a model can learn in part, or not at all.
func shapes() {
	header("Outcome", "Seeds", "RMSE / random's", "Narrow", "Cautious")
	for i, shape := range trials.Ordinary {
		seeds, most := 10, 1.0
		if noise := i >= len(trials.Ordinary)-2; noise {
			seeds, most = 100, 1.15
		}
		result := repeatActive(shape.Problem(), 1100, seeds)
		ratio := 1 / math.Sqrt(result.Efficiency)
		row(shape.Name, words.Count(seeds), result.marked(words.Digits(ratio, 3), ratio <= most), coverage(result.ifSmooth(), none), result.cautious())
	}
}
