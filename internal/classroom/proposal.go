package classroom

import (
	"math"
	"slices"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/classroom/world"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// Proposal is the distribution of the biased draws. It shifts every extra input,
// as someone would who did not know which inputs matter.
func (s Settings) Proposal() scenario.Traffic {
	const extraShift = 0.5 // deviations
	full := s.Prior
	full.GapScale, full.SpeedMean, full.SpeedSD = s.BiasGapScale, s.BiasSpeedMean, s.BiasSpeedSD
	if full.Extra > 0 {
		full.ExtraMean = extraShift
	}
	return s.Prior.Towards(full, s.Bias)
}

func (s Settings) isBiased() bool { return s.Proposal() != s.Prior }

// exactHitRate is the exact share of biased draws that are dangerous.
func (s Settings) exactHitRate() float64 { return scenario.Risk(s.Car, s.Proposal()) }

// proposalInRange reports whether the bias leaves the proposal within the limits.
func (s Settings) proposalInRange() bool {
	p := s.Proposal()
	return min(p.GapScale, p.SpeedSD) >= tiny && max(p.GapScale, p.SpeedSD, p.SpeedMean) <= huge
}

// solveHitRate finds the least bias whose exact hit rate is s.HitRate. It reads
// the yardstick, so it is a teaching aid and not a method.
func (s *Settings) solveHitRate() error {
	start := s.Risk()
	least, most := start, start
	bias, found := s.firstBias(func(at Settings) bool {
		rate := at.exactHitRate()
		least, most = min(least, rate), max(most, rate)
		return (rate < s.HitRate) != (start < s.HitRate)
	})
	if !found {
		return words.New("--hit-rate {1} cannot be reached: --bias from 0 to 10 gives {2} to {3}",
			words.Chance(s.HitRate, 3), words.Chance(least, 4), words.Chance(most, 4))
	}
	s.Bias = bias
	return nil
}

// infiniteVarianceBias is the bias from which the weights have infinite variance.
func (s Settings) infiniteVarianceBias() (bias float64, found bool) {
	return s.firstBias(func(at Settings) bool { return world.InfiniteVariance(at.Prior, at.Proposal()) })
}

// firstBias finds the least bias at which a test holds, by a scan and then by bisection.
func (s Settings) firstBias(holds func(Settings) bool) (bias float64, found bool) {
	const step = 0.125
	for s.Bias = step; s.Bias <= mostBias && s.proposalInRange(); s.Bias += step {
		if !holds(s) {
			continue
		}
		low, high := s.Bias-step, s.Bias
		for range 36 {
			s.Bias = (low + high) / 2
			if holds(s) {
				high = s.Bias
			} else {
				low = s.Bias
			}
		}
		return high, true
	}
	return 0, false
}

// warnOfWeights goes by the settings, and so warns on every seed: a run that missed
// the heavy weights looks healthy, and is the most wrong.
func (s Settings) warnOfWeights(e *importance.Estimate, sizes study.Settings) {
	const wasteful, enoughHits = 2, 100 // the factor that extra inputs cost, and the effective hits that make up for it
	s.Settings = sizes
	warn := func(w importance.Warning) {
		e.Warnings = slices.DeleteFunc(e.Warnings, func(w importance.Warning) bool {
			return w.Kind == importance.FewEffective
		})
		e.Warn(w)
	}
	infinite := func(kind importance.Trouble, weights *importance.Diagnostics) {
		warn(importance.Warning{Kind: kind, Figure: weights.LargestShare, Remedy: s.milderBias()})
	}
	plain := e.HitWeights != nil
	switch {
	case plain && world.InfiniteHitVariance(s.Car, s.Prior, s.Proposal()):
		infinite(importance.HeavyHits, e.HitWeights)
	case !plain && world.TooFewFar(s.Prior, s.Proposal()):
		infinite(importance.TooFewFar, e.Weights)
	case !plain && world.InfiniteVariance(s.Prior, s.Proposal()):
		infinite(importance.TooNarrow, e.Weights)
	}
	if s.extraCost() > wasteful && s.effectiveHits() < enoughHits {
		warn(importance.Warning{Kind: importance.Collapsed, Count: s.Prior.Extra, Figure: s.extraCost()})
	}
}

// extraCost is the factor by which the extra inputs raise the mean of w²: each
// one that is shifted by m does so by exp(m²).
func (s Settings) extraCost() float64 {
	return math.Exp(float64(s.Prior.Extra) * math.Pow(s.Proposal().ExtraMean, 2))
}

func (s Settings) effectiveHits() float64 {
	return float64(s.Samples) * s.exactHitRate() / s.extraCost()
}

// milderBias is well short of that at which the variance turns infinite. It is 0
// if such a bias would leave too few hits.
func (s Settings) milderBias() float64 {
	const wellShort, enoughHits = 0.7, 2 * importance.LeastESS
	if s.Terse {
		return 0
	}
	limit, found := s.infiniteVarianceBias()
	s.Bias = words.Round(wellShort*limit, 1)
	if !found || s.effectiveHits() < enoughHits {
		return 0
	}
	return s.Bias
}
