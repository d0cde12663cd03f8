package classroom

import (
	"context"
	"math"

	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
)

// The published note's three experiments.
const milderProposal, longerRun, slowerDriver = "--bias-gap-scale 10", "--samples 400000", "--reaction 1.6"

// checkPredictions works out each published prediction under the model. A figure
// given as "about" holds within a quarter. baseESS is the median ESS of the
// published run.
func (s Settings) checkPredictions(ctx context.Context, baseESS float64) ([]Check, error) {
	const quarter = 0.25
	milder, advised := s.With(milderProposal), s.With("--hit-rate 20%")
	if advised.Resolve(nil) != nil {
		advised.Bias = 0
	}
	var results [][]study.Summary
	for _, variant := range []Settings{milder, s.With(longerRun), advised} {
		summaries, err := variant.overSeeds(ctx, "--repeats 40 --methods weighted-self,weighted-plain")
		if err != nil {
			return nil, err
		}
		results = append(results, summaries)
	}
	usual, slower := s.Risk(), s.With(slowerDriver).Risk()
	hitRate, milderRate := s.exactHitRate(), milder.exactHitRate()
	milderESS, longerESS := results[0][0].ESS.Median, results[1][0].ESS.Median
	self, plain := results[2][0].Efficiency, results[2][1].Efficiency
	roughly := func(name words.Message, published, model float64, why words.Message) Check {
		return predicted(name, published, model, math.Abs(model/published-1) <= quarter, why)
	}
	return []Check{
		roughly(words.New("The biased hit rate is 10 times too high"), 10, hitRate/usual,
			words.New("Exactly, it is {1} against {2}: {3} times.", chance(hitRate), chance(usual),
				digits(hitRate/usual, 3))),
		roughly(words.New("With gap scale 10, about 20% of draws hit"), 0.2, milderRate,
			words.New("The exact hit rate moves from {1} to {2}.", chance(hitRate), chance(milderRate))),
		predicted(words.New("With gap scale 10, the ESS is a few dozen"), 36, milderESS,
			milderESS >= 24 && milderESS < 100,
			words.New("Its median moves from {1} to {2}. The published ESS of 9 is one run, not the typical one.",
				about(baseESS), about(milderESS))),
		roughly(words.New("Ten times the draws give ten times the ESS, about 90"), 10, longerESS/baseESS,
			words.New("Its median grows {1} times, to {2}. ESS grows as n only if the weights have finite variance.",
				about(longerESS/baseESS), about(longerESS))),
		predicted(words.New("With reaction 1.6 s, the risk rises clearly"), math.NaN(), slower,
			slower > (1+quarter)*usual,
			words.New("The exact risk moves from {1} to {2}.", chance(usual), chance(slower))),
		predicted(words.New("100 dangerous scenarios take over 10,000 random draws"), 10000, 100/usual,
			100/usual > 10000, words.New("They take 100 / risk = {1} on average.", about(100/usual))),
		predicted(words.New("It pays to bias until 10–30% of draws hit"), math.NaN(), self,
			advised.Bias > 0 && self > 1.5,
			words.New("At {1} hits, the published estimator, weighted-self, is {2} times as efficient as random. weighted-plain is {3} times as efficient.",
				words.Chance(advised.exactHitRate(), 2), digits(self, 2), digits(plain, 2))),
	}, nil
}

func predicted(name words.Message, published, model float64, isTrue bool, why words.Message) Check {
	nan := math.NaN()
	c := Check{Name: name, Kind: prediction, Published: published, Model: model, Low: nan, High: nan, Percentile: nan,
		Verdict: doesNotHold, Why: why}
	if isTrue {
		c.Verdict = holds
	}
	return c
}
