//go:build unix

package main

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/settings"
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
		result := repeatActive(r.Problem(), 300, seeds)
		errors = append(errors, result.RMSE/r.Risk)
		row(r.Name, words.Count(len(r.Inputs)), words.Digits(r.Risk, 2), words.Percentage(result.random/r.Risk, 3),
			result.relative(most[i]), coverage(result.ifSmooth(), none), result.cautious())
	}
	return errors
}

// traps runs problems with a failure that is easy to overlook, and measures what a stop does.
func traps() {
	header("Problem", "Settings", "Seeds", "Simulations", "RMSE", "Random", "Mean error", "Coverage", "Misses with no warning")
	show := func(name, flags string, r record) {
		// A run that says that it missed its goal has made no claim to it.
		silent := 0.0
		for _, run := range r.Runs {
			if !run.Covers(r.exact) && !run.Has(importance.GoalMissed, importance.NotScouted) {
				silent += 1 / float64(len(r.Runs))
			}
		}
		row(name, flags, words.Count(len(r.Runs)), words.About(r.Simulations), r.relative(none), words.Percentage(r.random/r.exact, 3), words.Digits(100*r.Bias/r.exact, 2)+"%",
			coverage(r.Coverage, none), checked(coverage(silent, none), silent <= 0.05+3*math.Sqrt(0.0475/float64(len(r.Runs)))))
	}
	stopping := func(precision float64) settings.Settings {
		s := settings.Defaults()
		s.Active.Goal, s.Active.Smooth = active.Goal{StdError: precision, Relative: true}, true
		return s
	}
	level, mean, steep, noisy := trials.Traps[0], trials.Traps[1], trials.Traps[2], trials.Named("a noisy simulator")
	show(trials.RareAndNoisy.Name, "`--budget 100`", repeatActive(trials.RareAndNoisy.Problem(), 100, 200))
	show(level.Name, "`--budget 200`", repeatActive(level.Problem(), 200, 20))
	show(mean.Name, "`--budget 150`", repeatActive(mean.Problem(), 150, 20))
	show(steep.Name, "`--precision 5% --smooth --budget 150`", repeat(steep.Problem(), stopping(0.05), settings.Active, 150, 30))
	show(steep.Name, "`--methods tuned --budget 300`", repeat(steep.Problem(), settings.Defaults(), settings.Tuned, 300, 2000))
	show(noisy.Name, "`--precision 25% --smooth`", repeat(noisy.Problem(), stopping(0.25), settings.Active, 2000, 200))
}
