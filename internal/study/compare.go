package study

import (
	"context"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// Comparison is one run of every method on the braking problem.
type Comparison struct {
	Exact float64 `json:"exact"`
	// DefaultExact is the risk at the default settings, if the scenario differs from them.
	DefaultExact Number          `json:"default_exact"`
	HitCounts    []HitCount      `json:"hit_counts"`
	Estimates    []Estimate      `json:"estimates"`
	Warnings     []words.Message `json:"warnings"`
}

// HitCount sums up the dangerous scenarios found in each of several rounds.
type HitCount struct {
	Method  Method  `json:"method"`
	Mean    float64 `json:"mean"`
	Min     int     `json:"min"`
	Max     int     `json:"max"`
	HitRate float64 `json:"hit_rate"`
}

// Compare runs the braking experiment.
func Compare(ctx context.Context, s Settings) (Comparison, error) {
	if err := s.checkBraking(Samples.Name); err != nil {
		return Comparison{}, err
	}
	c := Comparison{Exact: s.Risk(), DefaultExact: none}
	c.Warnings = underflowWarnings(c.Exact)
	if defaults := Defaults(); s.Car != defaults.Car || s.Prior != defaults.Prior {
		c.DefaultExact = Number(defaults.Risk())
	}
	c.HitCounts = []HitCount{countHits(ctx, s, Random, s.Prior.Traffic()), countHits(ctx, s, Biased, s.Proposal().Traffic())}
	var err error
	c.Estimates, err = brakingRunner(s)(ctx, s)
	return c, err
}

// Estimate returns a method's estimate, if it ran.
func (c Comparison) Estimate(m Method) (Estimate, bool) {
	for _, e := range c.Estimates {
		if e.Method == m {
			return e, true
		}
	}
	return Estimate{}, false
}

func countHits(ctx context.Context, s Settings, m Method, traffic scenario.Traffic) HitCount {
	rng := importance.Stream(s.Seed, "count "+string(m), 0)
	c, total := HitCount{Method: m, Min: s.RoundSize}, 0
	for round := 0; round < s.Rounds && ctx.Err() == nil; round++ {
		hits := 0
		for range s.RoundSize {
			if s.Car.Margin(traffic.Draw(rng)) < 0 {
				hits++
			}
		}
		total, c.Min, c.Max = total+hits, min(c.Min, hits), max(c.Max, hits)
	}
	c.Mean, c.HitRate = float64(total)/float64(s.Rounds), float64(total)/float64(s.Rounds*s.RoundSize)
	return c
}

func underflowWarnings(risk float64) []words.Message {
	if risk > 0 {
		return []words.Message{}
	}
	return []words.Message{words.New("The exact risk underflows: it is below 1e-300, and is given as 0. Relative errors are left out. Use less extreme settings to see them.")}
}
