package study

import (
	"context"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/words"
)

// weigh makes the biased draws once, and derives one of their three estimates.
func (t *trial) weigh(ctx context.Context, derive func(importance.Weighted) importance.Estimate) (Estimate, error) {
	if t.weighted == nil {
		weighted, err := importance.Weigh(ctx, t.experiment(&t.weightedDraws), t.Proposal())
		if err != nil {
			return Estimate{}, err
		}
		t.weighted = &weighted
	}
	return fromDraws(derive(*t.weighted), t.weightedDraws), nil
}

func runBiased(ctx context.Context, t *trial) (Estimate, error) {
	return t.weigh(ctx, importance.Weighted.Raw)
}

func runWeightedSelf(ctx context.Context, t *trial) (Estimate, error) {
	e, err := t.weigh(ctx, importance.Weighted.SelfNormalised)
	if err != nil {
		return e, err
	}
	e.Weights = describeWeights(t.weighted.Weights())
	e.ESS = e.Weights.ESS
	if e.Untrusted = t.Proposal().InfiniteVariance(); e.Untrusted {
		e.warn(words.New("Do not trust this interval: the weights have infinite variance, since the proposal too seldom draws far or fast scenarios (k̂ {1}; the largest is {2} of their sum). Use a milder proposal, such as --bias {3}.",
			words.Digits(float64(e.Weights.ParetoK), 2), words.Percent(float64(e.Weights.LargestShare)), t.milderBias()))
	}
	t.warnOfFewEffectiveDraws(&e)
	return e, nil
}

func runWeightedPlain(ctx context.Context, t *trial) (Estimate, error) {
	e, err := t.weigh(ctx, importance.Weighted.Plain)
	if err != nil {
		return e, err
	}
	e.Weights, e.HitWeights = describeWeights(t.weighted.Weights()), describeWeights(t.weighted.HitWeights())
	e.ESS = e.HitWeights.ESS
	if e.Untrusted = t.Proposal().InfiniteHitVariance(t.Car); e.Untrusted {
		e.warn(words.New("Do not trust this interval: w·y has infinite variance, since scenarios that the proposal seldom draws are dangerous too (k̂ {1}; the largest is {2} of the sum). Use a milder proposal, such as --bias {3}.",
			words.Digits(float64(e.HitWeights.ParetoK), 2), words.Percent(float64(e.HitWeights.LargestShare)), t.milderBias()))
	}
	t.warnOfFewEffectiveDraws(&e)
	return e, nil
}

// warnOfFewEffectiveDraws spares a proposal that is far from the prior but
// sits on a rare danger: its w·y has a healthy ESS.
func (t *trial) warnOfFewEffectiveDraws(e *Estimate) {
	mean := t.weighted.MeanWeight()
	switch {
	case mean < 0.05 && !(e.ESS > 30 && e.HitWeights != nil):
		e.Untrusted = true
		e.warn(words.New("The draws miss the prior: their mean weight is {1}, where it should be near 1, so the estimate says little. Move the proposal towards the prior with a smaller --bias.", words.Digits(mean, 2)))
	case e.ESS < 10 && len(e.Warnings) == 0:
		e.warn(words.New("The estimate rests on about {1} effective draws, too few for its interval. Use more draws, or the method tuned.", words.About(float64(e.ESS))))
	}
}

// milderBias is a bias well short of the one at which the variance turns infinite.
func (s Settings) milderBias() string {
	limit, _ := s.infiniteVarianceBias()
	return words.Digits(0.7*limit, 1)
}

func (s Settings) infiniteVarianceBias() (bias float64, found bool) {
	return s.firstBias(func(at Settings) bool { return at.Proposal().InfiniteVariance() })
}

func describeWeights(d importance.Diagnostics) *Weights {
	return &Weights{Number(d.ESS), Number(d.ParetoK), Number(d.LargestShare)}
}

// Running is the estimate of a random or weighted method after each of its kept draws.
func Running(e Estimate) []float64 {
	values := make([]float64, len(e.Draws))
	var all, hits float64
	for i, d := range e.Draws {
		if all += d.Weight; d.Dangerous {
			hits += d.Weight
		}
		if values[i] = hits / float64(i+1); e.Method == WeightedSelf {
			values[i] = hits / all
		}
	}
	return values
}
