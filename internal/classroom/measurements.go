package classroom

import (
	"math"
	"slices"
	"sort"

	"golang.org/x/exp/stats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
)

const tail = 0.005 // beyond each end of the central 99%

// checkMeasurements places each published figure in the range that luck allows.
func (s Settings) checkMeasurements(replicas []study.Answer) []Check {
	const all = publishedRounds * publishedRoundSize
	risk, hitRate := s.Risk(), s.exactHitRate()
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
		estimates = append(estimates, e.Value)
		ess = append(ess, e.ESS)
	}
	return []Check{
		binomial(publishedDraws, risk).check(words.New("risk from 40,000 random draws"), 0.03365,
			publishedDraws).asRate(),
		binomial(all, risk).check(words.New("random: mean hits in 200"), 6.5, publishedRounds),
		least(risk).check(words.New("random: fewest hits"), 4, 1),
		most(risk).check(words.New("random: most hits"), 12, 1),
		binomial(all, risk).check(words.New("random: hit rate"), 0.033, all).asRate(),
		binomial(all, hitRate).check(words.New("biased: mean hits in 200"), 70.6, publishedRounds),
		least(hitRate).check(words.New("biased: fewest hits"), 58, 1),
		most(hitRate).check(words.New("biased: most hits"), 81, 1),
		binomial(all, hitRate).check(words.New("biased: hit rate"), 0.353, all).asRate(),
		binomial(publishedDraws, hitRate).check(words.New("hit rate of 40,000 biased draws"), 0.342,
			publishedDraws).asRate(),
		checkAgainst(estimates, words.New("Σwy/Σw on those draws"), 0.02561).asRate(),
		checkAgainst(ess, words.New("ESS of those draws"), 9),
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
func (c counts) check(name words.Message, published, per float64) Check {
	k := int(math.Round(published * per))
	return banded(name, published, c.quantile(0.5)/per, c.quantile(tail)/per, c.quantile(1-tail)/per,
		(c.cdf(k-1)+c.cdf(k))/2)
}

func checkAgainst(replicas []float64, name words.Message, published float64) Check {
	slices.Sort(replicas)
	below, _ := slices.BinarySearch(replicas, published)
	q := stats.Quantiles(replicas, 0.5, tail, 1-tail)
	return banded(name, published, q[0], q[1], q[2], float64(below)/float64(len(replicas)))
}
