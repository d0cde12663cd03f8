//go:build unix

package main

import (
	"math"

	"github.com/brakerisk/brakerisk/internal/trials"
	"github.com/brakerisk/brakerisk/internal/words"
)

// exceptions runs tables that a model fits almost perfectly, but for a few rows.
func exceptions() {
	header("Outcome", "RMSE / random's", "Narrow", "Cautious", "Its width", "Cautious, with `--precision 5%`", "Its simulations")
	for _, shape := range trials.Exceptions {
		p := shape.Problem()
		fixed, stopped := repeat(p, 200, 60, ""), repeat(p, 600, 20, "--precision 5%")
		row(shape.Name, fixed.marked(words.Digits(1/math.Sqrt(fixed.Efficiency), 2), true), coverage(fixed.ifSmooth(), none), fixed.cautious(), words.Digits(fixed.width(), 3),
			stopped.cautious(), words.About(stopped.Simulations))
	}

	header("Outcome", "Range", "Cautious", "Its width")
	far := trials.FarOutliers
	assumed, given := repeat(far.Problem(), 150, 40, ""), repeat(far.Problem(), 150, 40, "--range 0:202")
	row(far.Name, "assumed", coverage(assumed.Coverage, none), words.Digits(assumed.width(), 3))
	row(far.Name, "0:202", given.cautious(), words.Digits(given.width(), 3))
}

// shapes runs tables that a model can learn in part, or not at all.
func shapes() {
	header("Outcome", "Seeds", "RMSE / random's", "Narrow", "Cautious")
	for i, shape := range trials.Ordinary {
		seeds, most := 10, 1.0
		if noise := i >= len(trials.Ordinary)-2; noise {
			seeds, most = 100, 1.15
		}
		result := repeat(shape.Problem(), 1100, seeds, "")
		ratio := 1 / math.Sqrt(result.Efficiency)
		row(shape.Name, words.Count(seeds), result.marked(words.Digits(ratio, 3), ratio <= most), coverage(result.ifSmooth(), none), result.cautious())
	}
}
