package study

import (
	"context"
	"math"
	"slices"
	"sort"

	"golang.org/x/exp/stats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/brakerisk/brakerisk/internal/settings"
)

// Verification holds the published figures against the model.
type Verification struct {
	Checks []Check `json:"checks"`
	Passed bool    `json:"passed"`
}

// Check is one figure or claim.
type Check struct {
	Name Claim     `json:"name"`
	Kind CheckKind `json:"kind"`
	// Published is the published figure or, for a sampler, the exact value.
	Published float64 `json:"published"`
	// Model is the median under the model, what it predicts, or a sampler's mean.
	Model      float64  `json:"model"`
	Low        float64  `json:"low"`
	High       float64  `json:"high"`
	Percentile float64  `json:"percentile"`
	Verdict    Verdict  `json:"verdict"`
	Why        *Reasons `json:"why,omitzero"`
	IsRate     bool     `json:"-"`
}

// Claim names what is checked: a Topic or, for a sampler, its Method.
type Claim struct {
	Topic  Topic
	Method settings.Method
}

// Topic is one of the published measurements or predictions.
type Topic int

// The measurements, the predictions, and the claims about active sampling.
const (
	RandomRisk Topic = iota + 1
	RandomMean
	RandomFewest
	RandomMost
	RandomRate
	BiasedMean
	BiasedFewest
	BiasedMost
	BiasedRate
	RawRate
	SelfNormalised
	PublishedESS

	TenTimesTooHigh
	MilderHits
	MilderESS
	LongerESS
	SlowerDriver
	HundredHits
	AdvisedBand

	BestChances
	BeatsRandom
	BeatsLines
	NeedsDoubt
	BothSigns
	UnevenErrors
	ThreeVariances
)

// Reasons are the figures behind the verdict on a prediction.
type Reasons struct {
	Topic   Topic
	Figures []float64
}

// CheckKind says what a check looks at.
type CheckKind string

// The kinds of check. A prediction or claim that does not hold fails nothing.
const (
	Measurement CheckKind = "measurement"
	Prediction  CheckKind = "prediction"
	Account     CheckKind = "claim"
	Sampler     CheckKind = "sampler"
)

// Verdict is the outcome of a check.
type Verdict string

// The verdicts.
const (
	Agrees      Verdict = "agrees"
	Disagrees   Verdict = "disagrees"
	CannotTell  Verdict = "cannot tell"
	Holds       Verdict = "holds"
	DoesNotHold Verdict = "does not hold"
)

// The sizes of the published run, and how often Verify repeats it.
const (
	publishedDraws, publishedRounds, publishedRoundSize = 40000, 20, 200
	Replications                                        = 1000
)

// Verify checks the published figures under the given scenario and proposal.
func Verify(ctx context.Context, s settings.Settings) (Verification, error) {
	s.Samples, s.Pictures, s.Terse = publishedDraws, false, true
	replicas, err := repeated(ctx, s, Replications, settings.WeightedSelf)
	if err != nil {
		return Verification{}, err
	}
	s.Progress = nil
	predictions, err := checkPredictions(ctx, s, replicas[0].ESS.Median)
	if err != nil {
		return Verification{}, err
	}
	claims, err := checkClaims(ctx, s)
	if err != nil {
		return Verification{}, err
	}
	samplers, err := checkSamplers(ctx, s)
	checks := slices.Concat(checkMeasurements(s, replicas[0].Runs), predictions, claims, samplers)
	return Verification{checks, !slices.ContainsFunc(checks, func(c Check) bool { return c.Verdict == Disagrees })}, err
}

func checkMeasurements(s settings.Settings, replicas []Answer) []Check {
	const all = publishedRounds * publishedRoundSize
	risk, hitRate := s.Risk(), s.ExactHitRate()
	// The least and the most of 20 counts with distribution function F.
	least := func(p float64) counts {
		one := binomial(publishedRoundSize, p)
		return counts{one.most, func(k int) float64 { return 1 - math.Pow(1-one.cdf(k), publishedRounds) }}
	}
	most := func(p float64) counts {
		one := binomial(publishedRoundSize, p)
		return counts{one.most, func(k int) float64 { return math.Pow(one.cdf(k), publishedRounds) }}
	}
	var estimates, ess []float64
	for _, e := range replicas {
		estimates, ess = append(estimates, e.Value), append(ess, e.ESS)
	}
	return []Check{
		binomial(publishedDraws, risk).check(RandomRisk, 0.03365, publishedDraws).asRate(),
		binomial(all, risk).check(RandomMean, 6.5, publishedRounds),
		least(risk).check(RandomFewest, 4, 1),
		most(risk).check(RandomMost, 12, 1),
		binomial(all, risk).check(RandomRate, 0.033, all).asRate(),
		binomial(all, hitRate).check(BiasedMean, 70.6, publishedRounds),
		least(hitRate).check(BiasedFewest, 58, 1),
		most(hitRate).check(BiasedMost, 81, 1),
		binomial(all, hitRate).check(BiasedRate, 0.353, all).asRate(),
		binomial(publishedDraws, hitRate).check(RawRate, 0.342, publishedDraws).asRate(),
		checkAgainst(estimates, SelfNormalised, 0.02561).asRate(),
		checkAgainst(ess, PublishedESS, 9),
	}
}

// counts is the distribution of a count from 0 to most.
type counts struct {
	most int
	cdf  func(k int) float64
}

func binomial(n int, p float64) counts {
	return counts{n, func(k int) float64 { return distuv.Binomial{N: float64(n), P: p}.CDF(float64(k)) }}
}

func (c counts) quantile(p float64) float64 {
	return float64(sort.Search(c.most, func(k int) bool { return c.cdf(k) >= p }))
}

// check places a published figure, which is a count over per, in the central 99%.
func (c counts) check(topic Topic, published, per float64) Check {
	k := int(math.Round(published * per))
	return banded(Claim{Topic: topic}, Measurement, published, c.quantile(0.5)/per, c.quantile(0.005)/per, c.quantile(0.995)/per, (c.cdf(k-1)+c.cdf(k))/2)
}

func checkAgainst(replicas []float64, topic Topic, published float64) Check {
	slices.Sort(replicas)
	below, _ := slices.BinarySearch(replicas, published)
	q := stats.Quantiles(replicas, 0.5, 0.005, 0.995)
	return banded(Claim{Topic: topic}, Measurement, published, q[0], q[1], q[2], float64(below)/float64(len(replicas)))
}

func banded(name Claim, kind CheckKind, published, model, low, high, below float64) Check {
	c := Check{Name: name, Kind: kind, Published: published, Model: model, Low: low, High: high, Percentile: 100 * below, Verdict: Disagrees}
	if low <= published && published <= high {
		c.Verdict = Agrees
	}
	return c
}

func (c Check) asRate() Check {
	c.IsRate = true
	return c
}

// checkSamplers asks whether the exact value lies in a 99.99% interval around
// each unbiased sampler's mean over many seeds.
func checkSamplers(ctx context.Context, s settings.Settings) (checks []Check, err error) {
	const runs = 24
	s.Samples, s.Active.Budget = publishedDraws/4, 100 // more would take seconds
	summaries, err := repeated(ctx, s, runs, settings.Random, settings.Biased, settings.WeightedPlain, Defensive, settings.Stratified, settings.Control, settings.Tuned, settings.Active)
	for _, summary := range summaries {
		exact, unfit := s.Risk(), false
		if summary.Method == settings.Biased {
			exact = s.ExactHitRate()
		}
		var values []float64
		for _, e := range summary.Runs {
			values, unfit = append(values, e.Value), unfit || e.Blind() || e.Untrusted()
		}
		mean, deviation := stats.MeanAndStdDev(values)
		reach := deviation / math.Sqrt(runs) * distuv.StudentsT{Sigma: 1, Nu: runs - 1}.Quantile(0.99995)
		c := banded(Claim{Method: summary.Method}, Sampler, exact, mean, max(mean-reach, 0), min(mean+reach, 1), math.NaN()).asRate()
		if unfit {
			c.Verdict = CannotTell
		}
		checks = append(checks, c)
	}
	return checks, err
}
