//go:build unix

package main

import (
	"context"
	"math"
	"runtime"
	"strconv"

	"golang.org/x/exp/stats"
	"golang.org/x/sync/errgroup"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/classroom"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/trials"
	"github.com/brakerisk/brakerisk/internal/words"
)

// eachSeed gives one figure for each, worked out in parallel.
func eachSeed(seeds int, figure func(seed uint64) float64) []float64 {
	figures := make([]float64, seeds)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range seeds {
		group.Go(func() error {
			figures[i] = figure(1 + uint64(i)*study.SeedStep)
			return nil
		})
	}
	group.Wait()
	return figures
}

// limited starts a study against a limit.
func limited(p study.Problem, flags string, limit float64, seed uint64) *active.Sampler {
	s := study.Study{Problem: p, Settings: classroom.Defaults().With("--methods active " + flags).Settings}
	s.Limit, s.Seed = &limit, seed
	return s.Sampler(s.Methods[0])
}

// upTo goes on to a budget.
func upTo(s *active.Sampler, p study.Problem, budget int) (v importance.Verdict, runs float64) {
	s.Budget = budget
	must(0, s.Run(context.Background(), p.Simulate))
	return s.Verdict(*s.Limit), float64(len(s.Draws()))
}

// verdicts measures what one costs.
func verdicts() {
	const seeds, budget = 30, 20000
	p := trials.Named("following").Problem()
	header("Limit", "Verdict", "Given", "Median runs")
	for _, c := range []struct {
		limit float64
		side  importance.Side
		most  float64
	}{{4e-3, importance.Below, 4500}, {6e-3, importance.Below, 1800}, {2.7e-2, importance.Below, 320}, {1.34e-3, importance.Above, 500}} {
		costs := eachSeed(seeds, func(seed uint64) float64 {
			v, runs := upTo(limited(p, "", c.limit, seed), p, budget)
			if v.Side != c.side {
				return budget
			}
			return runs
		})
		given := 0.0
		for _, runs := range costs {
			given += one(runs < budget) / seeds
		}
		median := stats.Median(costs)
		row(words.Scientific(c.limit, 3), string(c.side), coverage(given, 0.9), checked(words.About(median), median <= c.most))
	}
}

func one(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// wrongVerdicts puts the limit just on the wrong side of the truth.
func wrongVerdicts() {
	const seeds, budget = 200, 400
	header("Problem", "`below`, with the limit 1% under the truth", "`above`, with the limit 1% over it")
	for _, gate := range trials.Gates() {
		wrong := func(side importance.Side, factor float64) string {
			share := stats.Mean(eachSeed(seeds, func(seed uint64) float64 {
				p := gate.Problem(seed)
				v, _ := upTo(limited(p, "--model linear", factor*p.Exact, seed), p, budget)
				return one(v.Side == side)
			}))
			return checked(strconv.FormatFloat(100*share, 'f', 1, 64)+"%", share <= 0.05)
		}
		row(gate.Name, wrong(importance.Below, 0.99), wrong(importance.Above, 1.01))
	}
}

// forecasts stops a study early, and holds its forecast against the runs that it then takes.
func forecasts() {
	const seeds, budget, factor = 20, 20000, 3
	const spline, classic = "--model spline", "--model spline --methods active-classic"
	aeb, following := builtIn("--problem aeb --scenarios 10000"), trials.Named("following").Problem()
	header("Problem", "Limit", "After", "Right within a factor of 3", "Cannot tell", "Wrong")
	for _, c := range []struct {
		name    string
		problem study.Problem
		flags   string
		limit   float64
		after   int
	}{
		{"following", following, "", 8e-3, 300},
		{"following", following, "", 1.5e-3, 200},
		{"scattered faults", trials.Hidden[2].Problem(), spline, 0.055, 400},
		{"scattered faults, as a table", trials.Hidden[2].Table(20000).Problem(), spline, 0.065, 300},
		{"a rare noisy rate", trials.RareAndNoisy.Problem(), spline, 0.035, 300},
		{"braking", builtIn(""), spline, 0.04, 100},
		{"braking, `active-classic`", builtIn(""), classic, 0.04, 300},
		{"aeb", aeb, spline, 15, 200},
		{"aeb", aeb, spline, 6, 200},
		{"aeb, `active-classic`", aeb, classic, 4, 200},
	} {
		var right, unknown, wrong float64
		for _, ratio := range eachSeed(seeds, func(seed uint64) float64 {
			s := limited(c.problem, c.flags, c.limit, seed)
			early, before := upTo(s, c.problem, c.after)
			if early.Side != importance.Undecided || math.IsNaN(early.MoreRuns) {
				return early.MoreRuns
			}
			_, after := upTo(s, c.problem, int(min(before+factor*early.MoreRuns+1, budget)))
			if s.Stop() != active.Decided && math.IsInf(early.MoreRuns, 0) {
				return 1
			}
			return early.MoreRuns / (after - before)
		}) {
			switch {
			case math.IsNaN(ratio):
				unknown++
			case 1.0/factor <= ratio && ratio <= factor:
				right++
			case ratio > 0: // else it was decided before
				wrong++
			}
		}
		count := func(n float64) string { return words.Count(int(n)) }
		row(c.name, words.Exact(c.limit), words.Count(c.after), count(right), count(unknown), checked(count(wrong), wrong <= seeds/10))
	}
}
