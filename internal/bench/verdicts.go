//go:build unix

package main

import (
	"context"
	"runtime"

	"golang.org/x/exp/stats"
	"golang.org/x/sync/errgroup"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/active/learn"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/trials"
	"github.com/brakerisk/brakerisk/internal/words"
)

// against gives the share of the seeds that reach a verdict, and the median of all seeds' runs.
func against(p study.Problem, s settings.Settings, limit float64, side active.Side, budget, seeds int) (share, runs float64) {
	reached, costs := make([]float64, seeds), make([]float64, seeds)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range seeds {
		s := s
		s.Methods, s.Seed, s.Jobs = []settings.Method{settings.Active}, s.Seed+uint64(i)*study.SeedStep, 1
		s.Active.Budget, s.Active.Limit = budget, &limit
		group.Go(func() error {
			run, err := study.RunActive(context.Background(), p, s)
			costs[i] = float64(run.Simulations)
			if err == nil && run.Limit.Side == side {
				reached[i] = 1
			}
			return err
		})
	}
	must(0, group.Wait())
	return stats.Mean(reached), stats.Median(costs)
}

// verdicts measures what one costs, and how often it is wrong.
func verdicts() {
	header("Limit", "Verdict", "Given", "Median runs")
	for _, c := range []struct {
		limit float64
		side  active.Side
		most  float64
	}{{4e-3, active.Below, 5000}, {6e-3, active.Below, 2200}, {2.7e-2, active.Below, 320}, {1.34e-3, active.Above, 400}} {
		share, runs := against(trials.Named("following").Problem(), settings.Defaults(), c.limit, c.side, 20000, 20)
		row(words.Scientific(c.limit, 3), string(c.side), coverage(share, 0.9), checked(words.About(runs), runs <= c.most))
	}

	quick := settings.Defaults()
	quick.Active.Learners = []learn.Learner{learn.Spline}
	header("Half of the risk lies in", "`below`, with the limit 1% under the risk", "`above`, with the limit 1% over it")
	for _, r := range trials.Hidden {
		below, _ := against(r.Problem(), quick, 0.99*r.Risk, active.Below, 500, 200)
		above, _ := against(r.Problem(), quick, 1.01*r.Risk, active.Above, 500, 200)
		row(r.Name, checked(words.Percentage(below, 2), below <= 0.05), checked(words.Percentage(above, 2), above <= 0.05))
	}
}
