package study

import (
	"context"
	"math"

	"github.com/brakerisk/brakerisk/internal/words"
)

// checkPredictions works out each published prediction under the model. A figure
// given as "about" holds within a quarter. baseESS is the median ESS of the
// published run.
func checkPredictions(ctx context.Context, s Settings, baseESS float64) ([]Check, error) {
	milder, longer, slower, advised := s, s, s, s
	milder.BiasGapScale, longer.Samples, slower.Car.Reaction, advised.HitRate = 10, 10*publishedDraws, 1.6, 0.2
	if advised.solveHitRate() != nil {
		advised.Bias = 0
	}
	var summaries [3]Summary
	for i, variant := range []Settings{milder, longer, advised} {
		results, err := variant.repeated(ctx, 60, WeightedSelf, WeightedPlain)
		if err != nil {
			return nil, err
		}
		summaries[i] = results[0]
		summaries[i].Efficiency = results[1].Efficiency
	}
	risk, hitRate, milderRate := s.Risk(), s.ExactHitRate(), milder.ExactHitRate()
	milderESS, longerESS, gain := float64(summaries[0].ESS.Median), float64(summaries[1].ESS.Median), float64(summaries[2].Efficiency)
	about := func(model, published float64) bool { return math.Abs(model/published-1) <= 0.25 }
	chance := func(p float64) string { return words.Chance(p, 4) }
	return []Check{
		predicted(words.New("The biased hit rate is 10 times too high"), 10, hitRate/risk, about(hitRate/risk, 10),
			words.New("Exactly, it is {1} against {2}: {3} times.", chance(hitRate), chance(risk), words.Digits(hitRate/risk, 3))),
		predicted(words.New("With gap scale 10, about 20% of draws hit"), 0.2, milderRate, about(milderRate, 0.2),
			words.New("The exact hit rate moves from {1} to {2}.", chance(hitRate), chance(milderRate))),
		predicted(words.New("With gap scale 10, the ESS is a few dozen"), 36, milderESS, milderESS >= 24 && milderESS < 100,
			words.New("Its median moves from {1} to {2}. The published ESS of 9 is one run, not the typical one.", words.About(baseESS), words.About(milderESS))),
		predicted(words.New("Ten times the draws give ten times the ESS, about 90"), 10, longerESS/baseESS, about(longerESS/baseESS, 10),
			words.New("Its median grows {1} times, to {2}. ESS grows as n only if the weights have finite variance.", words.About(longerESS/baseESS), words.About(longerESS))),
		predicted(words.New("With reaction 1.6 s, the risk rises clearly"), math.NaN(), slower.Risk(), slower.Risk() > 1.25*risk,
			words.New("The exact risk moves from {1} to {2}.", chance(risk), chance(slower.Risk()))),
		predicted(words.New("100 dangerous scenarios take over 10,000 random draws"), 10000, 100/risk, 100/risk > 10000,
			words.New("They take 100 / risk = {1} on average.", words.About(100/risk))),
		predicted(words.New("It pays to bias until 10–30% of draws hit"), math.NaN(), gain, advised.Bias > 0 && gain > 1.5,
			words.New("At {1} hits, weighted-plain is {2} times as efficient as random. It is a rule of thumb: see sweep --vary bias=0:1.5:0.25.", words.Chance(advised.ExactHitRate(), 2), words.About(gain))),
	}, nil
}

func predicted(name words.Message, published, model float64, holds bool, why words.Message) Check {
	c := Check{Name: name, Kind: Prediction, Published: Number(published), Model: Number(model), Low: none, High: none, Percentile: none, Verdict: DoesNotHold, Why: &why}
	if holds {
		c.Verdict = Holds
	}
	return c
}
