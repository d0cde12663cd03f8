package study

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/classroom/ident"
	"github.com/brakerisk/brakerisk/internal/classroom/world"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/scenario"
)

// Hunt is a search for dangerous scenarios.
type Hunt struct {
	Method      settings.Method `json:"method"`
	Simulations int             `json:"simulations"` // a pilot included
	Draws       int             `json:"draws"`
	GaveUp      bool            `json:"gave_up"`
	RandomDraws float64         `json:"random_draws"` // what as many finds would cost on average
	Proposal    *Proposal       `json:"proposal,omitempty"`
	Failures    []Failure       `json:"failures"` // worst first
	Kinds       []Kind          `json:"kinds"`
	// Risk is that of all kinds together.
	Risk     Answer               `json:"risk"`
	Warnings []importance.Warning `json:"warnings"`
}

// Kind is a class of crashes, with what the hunt learned of it.
type Kind struct {
	BeforeBraking bool    `json:"before_braking"`
	ImpactFrom    float64 `json:"impact_from"` // m/s
	ImpactTo      float64 `json:"impact_to"`
	Count         int     `json:"count"`
	Risk          float64 `json:"risk"`
	Share         float64 `json:"share"` // of the whole risk
	ShareLow      float64 `json:"share_low"`
	ShareHigh     float64 `json:"share_high"`
}

// RunHunt draws until s.Count scenarios are dangerous, or s.MostDraws are spent.
func RunHunt(ctx context.Context, s settings.Settings) (hunt Hunt, err error) {
	p := BuiltIn(s)
	if err := s.CheckOne(p.offer(), settings.Samples); err != nil {
		return hunt, err
	}
	hunt.Method = s.Methods[0]
	origin := ident.Origin{Car: s.Car, Method: hunt.Method, Seed: s.Seed, Prior: s.Prior, Biased: s.Proposal()}
	rng, run := maths.Stream(s.Seed, "find", 0), scenario.NewRuns(1, 2, 0)
	draw := func() { origin.Biased.Draw(rng, run) }
	switch hunt.Method {
	case settings.Biased:
		if s.Bias != 1 { // any proposal will do, and a round one keeps the IDs short
			for _, x := range []*float64{&origin.Biased.GapScale, &origin.Biased.SpeedMean, &origin.Biased.SpeedSD} {
				*x = round(*x, decimalPlaces(max(*x, 1e-9)))
			}
		}
	case settings.Random:
		origin.Biased = s.Prior
	case settings.Tuned:
		// Rounds of 50 are enough to point the way.
		s.Samples, s.Pictures = min(2000, s.MostDraws), false
		var tuned importance.Shifted
		if tuned, hunt.Simulations, err = importance.Tune(ctx, (&trial{problem: p, Settings: s}).experiment(), *p.Space); err != nil {
			return hunt, err
		}
		origin.Shift, origin.PriorShare, hunt.Proposal = [2]float64(tuned.Shift), tuned.PriorShare, p.describe(tuned, hunt.Simulations)
		draw = func() { p.Space.At(tuned.Scores(rng), run[0].Inputs) }
	}
	gapPlaces := decimalPlaces(min(s.Prior.GapScale, origin.Biased.GapScale))
	speedPlaces := decimalPlaces(min(s.Prior.SpeedSD, origin.Biased.SpeedSD))
	for len(hunt.Failures) < s.Count && hunt.Simulations < s.MostDraws {
		if hunt.Draws%4096 == 0 && ctx.Err() != nil {
			return hunt, ctx.Err()
		}
		hunt.Simulations, hunt.Draws = hunt.Simulations+1, hunt.Draws+1
		draw()
		// The scenario is rounded before it is simulated, so that its ID is short and exact.
		drawn := scenario.Scenario{Gap: max(round(run[0].Inputs[0], gapPlaces), s.Prior.GapMin), Speed: round(run[0].Inputs[1], speedPlaces)}
		if s.Car.Margin(drawn) < 0 {
			origin.Scenario, origin.Draw = drawn, hunt.Draws
			hunt.Failures = append(hunt.Failures, failure(origin, s.Car))
		}
	}
	if hunt.GaveUp = len(hunt.Failures) < s.Count; hunt.GaveUp {
		hunt.Warnings = []importance.Warning{{Kind: importance.GaveUp, Count: len(hunt.Failures), Of: hunt.Simulations}}
	}
	hunt.RandomDraws = float64(len(hunt.Failures)) / p.Exact
	hunt.weighKinds(p, origin)
	slices.SortStableFunc(hunt.Failures, func(a, b Failure) int { return cmp.Compare(b.ImpactSpeed, a.ImpactSpeed) })
	return hunt, nil
}

// decimalPlaces resolves a ten-thousandth of a scale or better.
func decimalPlaces(scale float64) int { return max(0, 4-int(math.Floor(math.Log10(scale)))) }

func round(x float64, places int) float64 {
	unit := math.Pow10(places)
	return math.Round(x*unit) / unit
}

// weighKinds estimates the risk, and the share of each kind of crash in it.
func (h *Hunt) weighKinds(p Problem, origin ident.Origin) {
	var weights []float64
	for _, f := range h.Failures {
		weights = append(weights, f.Weight)
	}
	h.Risk.Estimate, weights = importance.Hunted(weights, h.Draws, !h.GaveUp)
	if h.Method == settings.Biased && len(weights) > 0 && world.InfiniteHitVariance(origin.Car, origin.Prior, origin.Biased) {
		h.Risk.Warn(importance.Warning{Kind: importance.HeavyHits, Figure: floats.Max(weights) / floats.Sum(weights)})
	}
	h.Risk.Method, h.Risk.Simulations, h.Warnings = h.Method, h.Simulations, append(h.Warnings, h.Risk.Warnings...)
	h.Risk.judge(p, math.NaN())

	edges := []float64{0, 5, 10, 15, math.Inf(1)}
	for _, before := range []bool{false, true} {
		for i, from := range edges[:len(edges)-1] {
			kind := Kind{BeforeBraking: before, ImpactFrom: from, ImpactTo: edges[i+1]}
			member := make([]bool, len(h.Failures))
			for j, f := range h.Failures {
				if member[j] = f.BeforeBraking == before && from <= f.ImpactSpeed && f.ImpactSpeed < edges[i+1]; member[j] {
					kind.Count++
				}
			}
			kind.Share, kind.ShareLow, kind.ShareHigh = importance.Share(weights, member[:len(weights)])
			kind.Risk = kind.Share * h.Risk.Value
			h.Kinds = append(h.Kinds, kind)
		}
	}
}
