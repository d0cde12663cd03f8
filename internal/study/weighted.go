package study

import (
	"context"
	"math"
	"slices"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/classroom/world"
	"github.com/brakerisk/brakerisk/internal/settings"
)

// weighted makes the biased draws once, and derives one of their three estimates.
func weighted(derive func(importance.Weighted) importance.Estimate) func(context.Context, *trial) (importance.Estimate, error) {
	return func(ctx context.Context, t *trial) (importance.Estimate, error) {
		if t.weighted == nil || t.Watch != nil { // a watcher sees each method's draws
			drawn, err := importance.Weigh(ctx, t.experiment(), t.problem.Traffic, new(t.Proposal()))
			if err != nil {
				return importance.Estimate{}, err
			}
			t.weighted, t.weightedSample = &drawn, t.answer.Sample
		}
		t.answer.Sample = t.weightedSample
		e := derive(*t.weighted)
		if e.Weights != nil {
			if unsound := unsoundWeights(t.Settings, e); unsound != nil {
				e.Warnings = append(slices.DeleteFunc(e.Warnings, func(w importance.Warning) bool { return w.Kind == importance.FewEffective }), unsound...)
			}
		}
		return e, nil
	}
}

// unsoundWeights warns from the settings, and so on every seed: a run that missed
// the heavy weights looks healthy, and is the most wrong.
func unsoundWeights(s settings.Settings, e importance.Estimate) (warnings []importance.Warning) {
	prior, proposal := s.Prior, s.Proposal()
	switch plain := e.HitWeights != nil; {
	case plain && world.InfiniteHitVariance(s.Car, prior, proposal):
		warnings = append(warnings, importance.Warning{Kind: importance.HeavyHits, Figure: e.HitWeights.LargestShare, Remedy: milderBias(s)})
	case !plain && world.TooFewFar(prior, proposal):
		warnings = append(warnings, importance.Warning{Kind: importance.TooFewFar, Figure: e.Weights.LargestShare, Remedy: milderBias(s)})
	case !plain && world.InfiniteVariance(prior, proposal):
		warnings = append(warnings, importance.Warning{Kind: importance.TooNarrow, Figure: e.Weights.LargestShare, Remedy: milderBias(s)})
	}
	if factor := extraCost(s); factor > 2 && float64(s.Samples)*s.ExactHitRate() < 100*factor {
		warnings = append(warnings, importance.Warning{Kind: importance.Collapsed, Count: prior.Extra, Figure: factor})
	}
	return warnings
}

// extraCost is the factor by which the extra inputs raise the mean of w²: each
// one that is shifted by m does so by exp(m²).
func extraCost(s settings.Settings) float64 {
	return math.Exp(float64(s.Prior.Extra) * math.Pow(s.Proposal().ExtraMean, 2))
}

// milderBias is well short of that at which the variance turns infinite. It is 0
// if such a bias would leave too few hits.
func milderBias(s settings.Settings) float64 {
	if s.Terse {
		return 0
	}
	limit, found := s.InfiniteVarianceBias()
	unit := math.Pow(10, math.Floor(math.Log10(0.7*limit)))
	if s.Bias = math.Round(0.7*limit/unit) / (1 / unit); !found || float64(s.Samples)*s.ExactHitRate() < 3*importance.Enough*extraCost(s) {
		return 0
	}
	return s.Bias
}
