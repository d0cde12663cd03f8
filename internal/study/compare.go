package study

import (
	"context"
	"math"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/scenario"
)

// Comparison is one run of every method on the braking problem.
type Comparison struct {
	Exact float64 `json:"exact"`
	// DefaultExact is the risk at the default settings, if the scenario differs from them.
	DefaultExact float64              `json:"default_exact"`
	HitCounts    []HitCount           `json:"hit_counts"`
	Estimates    []Answer             `json:"estimates"`
	Warnings     []importance.Warning `json:"warnings"`
}

// HitCount sums up the dangerous scenarios found in each of several rounds.
type HitCount struct {
	Method  settings.Method `json:"method"`
	Mean    float64         `json:"mean"`
	Min     int             `json:"min"`
	Max     int             `json:"max"`
	HitRate float64         `json:"hit_rate"`
	Total   int             `json:"total"`
}

// Compare runs the braking experiment.
func Compare(ctx context.Context, s settings.Settings) (c Comparison, err error) {
	s.Problem = settings.Braking
	p := BuiltIn(s)
	if err := s.Check(p.offer(), settings.Samples); err != nil {
		return c, err
	}
	c = Comparison{Exact: p.Exact, DefaultExact: math.NaN(), Warnings: p.doubts()}
	usual := settings.Defaults()
	if usual.Prior.Extra = s.Prior.Extra; s.Car != usual.Car || s.Prior != usual.Prior {
		c.DefaultExact = usual.Risk()
	}
	c.HitCounts = []HitCount{countHits(ctx, s, settings.Random, s.Prior), countHits(ctx, s, settings.Biased, s.Proposal())}
	c.Estimates, err = p.answers(ctx, s)
	return c, err
}

// Of is a method's answer, which is empty if it did not run.
func (c Comparison) Of(m settings.Method) Answer {
	a, _ := Find(c.Estimates, m)
	return a
}

func countHits(ctx context.Context, s settings.Settings, m settings.Method, traffic scenario.Traffic) HitCount {
	rng, run := maths.Stream(s.Seed, "count "+string(m), 0), scenario.NewRuns(1, 2, 0)
	c := HitCount{Method: m, Min: s.RoundSize}
	for round := 0; round < s.Rounds && ctx.Err() == nil; round++ {
		hits := 0
		for range s.RoundSize {
			if traffic.Draw(rng, run); s.Car.Margin(scenario.Encounter(run[0].Inputs)) < 0 {
				hits++
			}
		}
		c.Total, c.Min, c.Max = c.Total+hits, min(c.Min, hits), max(c.Max, hits)
	}
	c.Mean, c.HitRate = float64(c.Total)/float64(s.Rounds), float64(c.Total)/float64(s.Rounds*s.RoundSize)
	return c
}
