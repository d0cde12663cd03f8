package study

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// Hunt is a search for dangerous scenarios.
type Hunt struct {
	Method      Method    `json:"method"`
	Simulations int       `json:"simulations"` // a pilot included
	Draws       int       `json:"draws"`
	GaveUp      bool      `json:"gave_up"`
	RandomDraws Number    `json:"random_draws"` // what as many finds would cost on average
	Proposal    *Proposal `json:"proposal,omitempty"`
	Failures    []Failure `json:"failures"` // worst first
	Kinds       []Kind    `json:"kinds"`
	// Risk is that of all kinds together.
	Risk     Estimate        `json:"risk"`
	Warnings []words.Message `json:"warnings"`
}

// Kind is a class of crashes, with what the hunt learned of it.
type Kind struct {
	BeforeBraking bool    `json:"before_braking"`
	ImpactFrom    float64 `json:"impact_from"` // m/s
	ImpactTo      Number  `json:"impact_to"`
	Count         int     `json:"count"`
	Risk          Number  `json:"risk"`
	Share         Number  `json:"share"` // of the whole risk
	ShareLow      Number  `json:"share_low"`
	ShareHigh     Number  `json:"share_high"`
}

// HuntMethods are those that Find can hunt with.
var HuntMethods = []Method{Biased, Tuned, Random}

// Find draws until s.Count scenarios are dangerous, or s.MostDraws are spent.
func Find(ctx context.Context, s Settings) (Hunt, error) {
	if len(s.Methods) != 1 {
		return Hunt{}, words.New("--methods takes one method here; repeat compares several")
	}
	hunt := Hunt{Method: s.Methods[0], Failures: []Failure{}, Warnings: []words.Message{}}
	origin := Origin{Car: s.Car, Method: hunt.Method, Seed: s.Seed, Biased: s.Proposal()}
	switch hunt.Method {
	case Biased:
		if s.Bias != 1 { // any proposal will do, and a round one keeps the IDs short
			for _, x := range []*float64{&origin.Biased.GapScale, &origin.Biased.SpeedMean, &origin.Biased.SpeedSD} {
				*x = round(*x, decimalPlaces(max(*x, tiny)))
			}
		}
	case Random:
		origin.Biased = origin.Biased.Scaled(0)
	case Tuned:
		// Rounds of 50 are enough to point the way.
		s.Samples, s.Pictures = min(2000, s.MostDraws), false
		origin.Shifted, hunt.Simulations = importance.Tune(s.experiment(nil))
		hunt.Proposal = describeProposal(origin.Shifted, hunt.Simulations)
	}
	proposal, rng := origin.proposal(), importance.Stream(s.Seed, "find", 0)
	gapPlaces := decimalPlaces(min(s.Prior.GapScale, origin.Biased.GapScale))
	speedPlaces := decimalPlaces(min(s.Prior.SpeedSD, origin.Biased.SpeedSD))
	for len(hunt.Failures) < s.Count && hunt.Simulations < s.MostDraws {
		if hunt.Draws%importance.BlockSize == 0 && ctx.Err() != nil {
			return hunt, ctx.Err()
		}
		hunt.Simulations, hunt.Draws = hunt.Simulations+1, hunt.Draws+1
		drawn := proposal.Draw(rng)
		// The scenario is rounded before it is simulated, so that its ID is short and exact.
		drawn = scenario.Scenario{Gap: max(round(drawn.Gap, gapPlaces), s.Prior.GapMin), Speed: round(drawn.Speed, speedPlaces)}
		if s.Car.Margin(drawn) < 0 {
			origin.Scenario, origin.Draw = drawn, hunt.Draws
			hunt.Failures = append(hunt.Failures, origin.failure(s.Car))
		}
	}
	hunt.GaveUp = len(hunt.Failures) < s.Count
	if hunt.GaveUp {
		hunt.Warnings = append(hunt.Warnings, words.New("Gave up after {1} simulations, with {2} of {3} found: the proposal seldom hits. Try --methods tuned, a larger --bias or a larger --max-draws.",
			words.Count(hunt.Simulations), words.Count(len(hunt.Failures)), words.Count(s.Count)))
	}
	hunt.RandomDraws = Number(len(hunt.Failures)) / Number(s.Risk())
	hunt.weighKinds(s, origin)
	slices.SortStableFunc(hunt.Failures, func(a, b Failure) int { return cmp.Compare(b.ImpactSpeed, a.ImpactSpeed) })
	return hunt, nil
}

// decimalPlaces resolves a ten-thousandth of a scale or better.
func decimalPlaces(scale float64) int { return max(0, 4-int(math.Floor(math.Log10(scale)))) }

func round(x float64, places int) float64 {
	unit := math.Pow10(places)
	return math.Round(x*unit) / unit
}

// weighKinds estimates the risk of each kind of crash. A hunt that stops at a
// count always ends on a hit, which biases Σw/n upwards. Leaving out that last
// draw removes the bias (Haldane's estimator).
func (h *Hunt) weighKinds(s Settings, origin Origin) {
	counted, draws := h.Failures, h.Draws
	if !h.GaveUp {
		counted, draws = counted[:len(counted)-1], draws-1
	}
	weights := make([]float64, len(counted))
	for i, f := range counted {
		weights[i] = float64(f.Weight)
	}
	plain := importance.PlainEstimate(weights, draws)
	h.Risk = newEstimate(h.Simulations, plain.Value, plain.StdError, plain.Low, plain.High)
	h.Risk.clip()
	if len(counted) < 10 && len(h.Failures) > 0 {
		h.Risk.warn(words.New("Too few finds stand behind the risk and its shares to trust them: {1}. Use a larger --count.", words.Count(len(counted))))
	}
	if h.Method == Biased && origin.Biased.InfiniteHitVariance(s.Car) {
		h.Risk.warn(words.New("Do not trust these intervals: w·y has infinite variance, since scenarios that the proposal seldom draws are dangerous too. Use --methods tuned."))
	}
	if len(counted) == 0 {
		h.Risk.Value = none
	}
	h.Risk.judge(h.Method, s.Risk(), math.NaN())
	h.Risk.WrongOnPurpose, h.Warnings = false, append(h.Warnings, h.Risk.Warnings...)

	edges := []float64{0, 5, 10, 15, math.Inf(1)}
	for _, before := range []bool{false, true} {
		for i, from := range edges[:len(edges)-1] {
			kind := Kind{BeforeBraking: before, ImpactFrom: from, ImpactTo: Number(edges[i+1])}
			member := make([]bool, len(h.Failures))
			for j, f := range h.Failures {
				if member[j] = f.BeforeBraking == before && from <= f.ImpactSpeed && f.ImpactSpeed < edges[i+1]; member[j] {
					kind.Count++
				}
			}
			share, low, high := importance.Share(weights, member[:len(weights)])
			kind.Share, kind.ShareLow, kind.ShareHigh, kind.Risk = Number(share), Number(low), Number(high), Number(share)*h.Risk.Value
			h.Kinds = append(h.Kinds, kind)
		}
	}
}
