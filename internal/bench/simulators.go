//go:build unix

package main

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/trials"
	"github.com/brakerisk/brakerisk/internal/words"
)

// simulators runs those that are like the ones people write.
func simulators() {
	onSimulators(trials.Written, 40, []float64{0.12, 0.12, 0.45, 0.70, 0.09, 0.02})
	onSimulators(trials.Driving, 20, []float64{none, none, none, none})
}

// blind runs the simulators that the sampler was not designed on.
func blind() {
	mean := stat.GeometricMean(onSimulators(trials.Blind, 40, []float64{none, none, none, none}), nil)
	row("Geometric mean", "", "", "", checked(words.Percentage(mean, 2), mean <= 0.25), "", "")
}

func onSimulators(problems []trials.Reliability, seeds int, most []float64) (errors []float64) {
	header("Simulator", "Inputs", "Answer", "Random", "`active`", "Narrow", "Cautious")
	for i, r := range problems {
		result := repeat(r.Problem(), 300, seeds, "")
		errors = append(errors, result.RMSE/r.Risk)
		row(r.Name, words.Count(len(r.Inputs)), words.Digits(r.Risk, 2), words.Percentage(result.random/r.Risk, 3),
			result.relative(most[i]), coverage(result.ifSmooth(), none), result.cautious())
	}
	return errors
}

// traps runs problems with a failure that is easy to overlook, and measures what a stop does.
func traps() {
	header("Problem", "Settings", "Seeds", "Simulations", "RMSE", "Random", "Mean error", "Coverage", "Misses with no warning")
	show := func(problem study.Problem, budget, seeds int, flags string) {
		r := repeat(problem, budget, seeds, flags)
		// A run that says that it missed its goal has made no claim to it.
		silent := 0.0
		for _, run := range r.Runs {
			if !run.Covers(r.exact) && !run.Has(importance.GoalMissed, importance.NotScouted) {
				silent += 1 / float64(len(r.Runs))
			}
		}
		row(problem.Name, "`"+strings.TrimSpace(flags+" --budget "+strconv.Itoa(budget))+"`", words.Count(len(r.Runs)), words.About(r.Simulations), r.relative(none), words.Percentage(r.random/r.exact, 3), words.Digits(100*r.Bias/r.exact, 2)+"%",
			coverage(r.Coverage, none), checked(coverage(silent, none), silent <= 0.05+3*math.Sqrt(0.0475/float64(len(r.Runs)))))
	}
	level, mean, steep := trials.Traps[0], trials.Traps[1], trials.Traps[2]
	show(trials.RareAndNoisy.Problem(), 100, 200, "")
	show(level.Problem(), 200, 20, "")
	show(mean.Problem(), 150, 20, "")
	show(steep.Problem(), 150, 30, "--precision 5% --smooth")
	show(steep.Problem(), 300, 2000, "--methods tuned")
	show(trials.Named("a noisy simulator").Problem(), 2000, 200, "--precision 25% --smooth")
}
