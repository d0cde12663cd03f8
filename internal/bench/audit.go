//go:build unix

package main

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/brakerisk/brakerisk/internal/classroom"
	"github.com/brakerisk/brakerisk/internal/search"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/scenario"
)

// trueError is the relative standard error that a study really has, as a geometric mean over
// seeds. An RMSE is mostly luck, since it lies in a few heavy draws. This has none of that.
func trueError(p study.Problem, budget, seeds int) float64 {
	return stat.GeometricMean(eachSeed(seeds, func(seed uint64) float64 {
		s := study.Study{Problem: p, Settings: classroom.Defaults().Settings}
		s.Budget, s.Seed, s.Jobs = budget, seed, 1
		audit := func(o *search.Outlook, chances []float64) float64 { return roundVariance(p, o, chances) }
		return must(s.Sampler(study.Active).RunAudited(context.Background(), p.Simulate, audit)) / p.Exact
	}), nil)
}

// roundVariance simulates a round's whole pool. With the misses m = p·(y − η) and the chances c, the
// draws add Σ m²·(1 − c)/c − (Σ m)²/Σ c. The pool adds the square of its own error.
func roundVariance(p study.Problem, o *search.Outlook, chances []float64) float64 {
	runs := scenario.NewRuns(len(chances), 0, len(p.Question.Outputs))
	for i := range runs {
		runs[i].Inputs = o.Run(i).Inputs
	}
	must(0, p.Simulate(context.Background(), runs))
	var squares, misses, draws float64
	total := o.Typical[0]
	for i, chance := range chances {
		y := p.Target.Outcome(runs[i].Outputs)[0]
		total += o.Mass[i] * (y - o.Typical[0])
		if 0 < chance && chance < 1 {
			miss := o.Mass[i] * (y - o.Predicted[i])
			squares += miss * miss * (1 - chance) / chance
			misses += miss
			draws += chance
		}
	}
	return max(squares-misses*misses/draws, 0) + math.Pow(total-p.Exact, 2)
}
