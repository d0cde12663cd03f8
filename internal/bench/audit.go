//go:build unix

package main

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/brakerisk/brakerisk/internal/search"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/scenario"
)

// audited runs active over some seeds, and gives its true error too: the relative standard error that a study
// really has, as a geometric mean. An RMSE is mostly luck, since it lies in a few heavy draws.
func audited(p study.Problem, budget, seeds int) (_ record, trueError float64) {
	runs := make([]study.Answer, seeds)
	errors := eachSeed(seeds, func(seed uint64) float64 {
		s := study.Study{Problem: p, Settings: study.Defaults()}
		s.Budget, s.Seed, s.Jobs = budget, seed, 1
		sampler := s.Sampler(study.Active)
		audit := func(o *search.Outlook, chances []float64) float64 { return roundVariance(p, o, chances) }
		stdError := must(sampler.RunAudited(context.Background(), p.Simulate, audit))
		runs[seed/study.SeedStep] = study.Answer{Method: study.Active, Estimate: sampler.Estimate()}
		return stdError / p.Exact
	})
	return recordOf(p, study.Summarise(runs, p.Exact, p.RandomVariance)), stat.GeometricMean(errors, nil)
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
