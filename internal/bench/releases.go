//go:build unix

package main

import (
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/classroom"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/trials"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// releases holds 300 paired runs against two separate studies of 300.
func releases() {
	const budget, seeds, draws = 300, 20, 8_000_000
	header("A and B", "Difference", "Paired", "Two separate studies", "Narrow", "Cautious")
	for _, pair := range trials.Pairs {
		p := pair.Problem()
		p.Exact, p.RandomVariance = 0, math.NaN()
		alike := pair.Name == trials.Pairs[len(trials.Pairs)-1].Name
		if !alike {
			atRandom := importance.Experiment{Inputs: len(pair.First.Inputs), Outputs: 2, Target: p.Target, Simulate: p.Simulate, Simulations: draws, Jobs: runtime.GOMAXPROCS(0)}
			p.Exact = must(importance.Random(context.Background(), atRandom, p.Prior)).Value
		}
		paired, apart, separate := repeat(p, budget, seeds, ""), none, ""
		if !alike {
			second := pair.First
			second.Margin = pair.Second
			a, b := repeat(pair.First.Problem(), budget, seeds, ""), repeat(second.Problem(), budget, seeds, "--seed 2")
			apart = 0
			for i := range seeds {
				apart = math.Hypot(apart, (a.Runs[i].Value-b.Runs[i].Value-p.Exact)/math.Sqrt(seeds))
			}
			separate = words.Scientific(apart, 2)
		}
		row(pair.Name, words.Scientific(p.Exact, 2), paired.marked(words.Scientific(paired.RMSE, 2), !(paired.RMSE > apart)), separate, coverage(paired.ifSmooth(), 0.9), paired.cautious())
	}
}

// regions holds the shares of each region against those of random draws.
func regions() {
	const seeds, draws = 5, 2_000_000
	header("Problem", "Regions", "Largest error, share of the risk", "Largest error, share of the scenarios", "Least that they hold together")
	s := classroom.Defaults().With("--methods active --budget 300").Settings
	for _, c := range []struct {
		study.Problem
		together float64
	}{{builtIn(""), 0.8}, {trials.Named("four-branch").Problem(), 0.8}, {trials.Named("following").Problem(), 0}, {trials.Named("three branches").Problem(), 0}} {
		all := scenario.NewRuns(draws, len(c.Source.Inputs()), 1)
		c.Prior.Draw(rand.New(rand.NewPCG(1, 1)), all)
		must(0, c.Simulate(context.Background(), all))
		hits := slices.DeleteFunc(slices.Clone(all), func(run scenario.Run) bool { return !c.Target.IsHit(run.Outputs) })
		var counts []float64
		var ofRisk, ofScenarios float64
		together := 1.0
		for s.Seed = 1; s.Seed <= seeds; s.Seed++ {
			found := must(study.Study{Problem: c.Problem, Settings: s}.RunActive(context.Background())).Regions
			for _, r := range found {
				ofRisk = max(ofRisk, math.Abs(r.ShareOfRisk-shareIn(hits, r)))
				ofScenarios = max(ofScenarios, math.Abs(r.ShareOfScenarios/shareIn(all, r)-1))
			}
			counts, together = append(counts, float64(len(found))), min(together, shareIn(hits, found...))
		}
		row(c.Name, words.Exact(slices.Min(counts))+" to "+words.Exact(slices.Max(counts)), checked(words.Digits(100*ofRisk, 2)+" points", ofRisk <= 0.1), checked(words.Percent(ofScenarios), ofScenarios <= 0.2),
			coverage(together, c.together))
	}
}

func shareIn(runs []scenario.Run, regions ...study.Region) (share float64) {
	for _, run := range runs {
		if slices.ContainsFunc(regions, func(r study.Region) bool { return r.Holds(run.Inputs) }) {
			share += 1 / float64(len(runs))
		}
	}
	return share
}
