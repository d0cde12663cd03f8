//go:build unix

package main

import (
	"math"
	"slices"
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
	onSimulators(trials.Written, 0.12, 0.12, 0.45, 0.70, 0.09, 0.02)
	onSimulators(trials.Driving, none, none, none, none)
}

// awkward holds the stand-in of −1 to that of Infinity, lost pings to random draws, and
// correlated inputs to the same problem without them.
func awkward() {
	const alike = 1.5
	errors := onSimulators(trials.Awkward, 0.25, 0.35, 0.12, none, none, 0.89, none, none)
	for _, first := range []int{3, 6} {
		ratio := errors[first] / errors[first+1]
		row(trials.Awkward[first].Name+", against the next", "", "", checked(words.Digits(ratio, 2), ratio <= alike), "", "", "", "")
	}
}

// blind and unseen hold the geometric mean to a share of version 0.3.0's, by the same audit.
func blind()  { meanOn(trials.Blind, 0.65*0.247) }
func unseen() { meanOn(trials.Unseen, 0.6*0.0835) }

func meanOn(problems []trials.Reliability, most float64) {
	mean := stat.GeometricMean(onSimulators(problems, slices.Repeat([]float64{none}, len(problems))...), nil)
	row("Geometric mean", "", "", checked(words.Percentage(mean, 2), !(mean > most)), "", "", "", "")
}

// onSimulators gives the true error on each.
func onSimulators(problems []trials.Reliability, most ...float64) (errors []float64) {
	const budget, seeds, oftenest = 300, 25, 0.12
	header("Simulator", "Answer", "Random", "True error", "RMSE", "Narrow, too low", "Narrow, withheld", "Cautious")
	for i, r := range problems {
		result, trueError := audited(r.Problem(), budget, seeds)
		var tooLow, withheld float64
		for _, run := range result.Runs {
			tooLow += one(run.IfSmooth.High < r.Risk)
			withheld += one(run.Narrow() == nil)
		}
		errors = append(errors, trueError)
		row(r.Name, words.Digits(r.Risk, 2), words.Percentage(result.random/r.Risk, 3),
			checked(words.Percentage(trueError, 2), !(trueError > most[i])), words.Percentage(result.RMSE/r.Risk, 2),
			checked(coverage(tooLow/seeds, none), tooLow/seeds <= oftenest), coverage(withheld/seeds, none), result.cautious())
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
