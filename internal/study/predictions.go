package study

import (
	"context"
	"math"

	"github.com/brakerisk/brakerisk/internal/settings"
)

// checkPredictions works out each published prediction under the model. A figure
// given as "about" holds within a quarter. baseESS is the median ESS of the
// published run.
func checkPredictions(ctx context.Context, s settings.Settings, baseESS float64) ([]Check, error) {
	milder, longer, slower, advised := s, s, s, s
	milder.BiasGapScale, longer.Samples, slower.Car.Reaction, advised.HitRate = MilderGapScale, LongerDraws, SlowerReaction, 0.2
	if advised.Resolve(nil) != nil {
		advised.Bias = 0
	}
	var self, plain [3]Summary
	for i, variant := range []settings.Settings{milder, longer, advised} {
		results, err := repeated(ctx, variant, 40, settings.WeightedSelf, settings.WeightedPlain)
		if err != nil {
			return nil, err
		}
		self[i], plain[i] = results[0], results[1]
	}
	risk, hitRate, milderRate := s.Risk(), s.ExactHitRate(), milder.ExactHitRate()
	milderESS, longerESS, gain := self[0].ESS.Median, self[1].ESS.Median, self[2].Efficiency
	about := func(model, published float64) bool { return math.Abs(model/published-1) <= 0.25 }
	return []Check{
		predicted(TenTimesTooHigh, 10, hitRate/risk, about(hitRate/risk, 10), hitRate, risk, hitRate/risk),
		predicted(MilderHits, 0.2, milderRate, about(milderRate, 0.2), hitRate, milderRate),
		predicted(MilderESS, 36, milderESS, milderESS >= 24 && milderESS < 100, baseESS, milderESS),
		predicted(LongerESS, 10, longerESS/baseESS, about(longerESS/baseESS, 10), longerESS/baseESS, longerESS),
		predicted(SlowerDriver, math.NaN(), slower.Risk(), slower.Risk() > 1.25*risk, risk, slower.Risk()),
		predicted(HundredHits, 10000, 100/risk, 100/risk > 10000, 100/risk),
		predicted(AdvisedBand, math.NaN(), gain, advised.Bias > 0 && gain > 1.5, advised.ExactHitRate(), gain, plain[2].Efficiency),
	}, nil
}

func predicted(topic Topic, published, model float64, holds bool, figures ...float64) Check {
	nan := math.NaN()
	c := Check{Name: Claim{Topic: topic}, Kind: Prediction, Published: published, Model: model, Low: nan, High: nan, Percentile: nan, Verdict: DoesNotHold, Why: &Reasons{topic, figures}}
	if holds {
		c.Verdict = Holds
	}
	return c
}
