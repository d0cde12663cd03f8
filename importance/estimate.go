package importance

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Estimate is a risk with its 95% interval and its cost. A figure that the
// draws cannot support is NaN. Value and interval are not clipped to [0, 1].
type Estimate struct {
	Value, StdError float64
	Low, High       float64
	Simulations     int // pilots included
	Draws, Hits     int // the draws behind Value, and the dangerous ones among them
}

// Binomial estimates a rate from a count, with the Clopper-Pearson interval.
// With no hits, or only hits, there is an interval but no standard error.
func Binomial(hits, draws int) Estimate {
	k, n := float64(hits), float64(draws)
	e := Estimate{Value: k / n, StdError: math.NaN(), High: 1, Simulations: draws, Draws: draws, Hits: hits}
	if hits > 0 {
		e.Low = distuv.Beta{Alpha: k, Beta: n - k + 1}.Quantile(0.025)
	}
	if hits < draws {
		e.High = distuv.Beta{Alpha: k + 1, Beta: n - k}.Quantile(0.975)
	}
	if 0 < hits && hits < draws {
		e.StdError = math.Sqrt(e.Value * (1 - e.Value) / n)
	}
	return e
}

// within sets the interval to Value ± t·stdError, with Student's t on the
// given degrees of freedom. A spread of 0 says that the draws saw no
// variation, not that there is none, so it gives no interval.
func (e Estimate) within(stdError, freedom float64) Estimate {
	if !(stdError > 0 && freedom > 0) {
		e.StdError, e.Low, e.High = math.NaN(), math.NaN(), math.NaN()
		return e
	}
	reach := stdError * distuv.StudentsT{Sigma: 1, Nu: min(freedom, 1e6)}.Quantile(0.975)
	e.StdError, e.Low, e.High = stdError, e.Value-reach, e.Value+reach
	return e
}

// strata adds up independent strata, each with its own sample variance.
type strata struct {
	Estimate
	variance, varianceNoise float64
}

// add takes one stratum's share of the estimate and the variance of that share.
func (s *strata) add(share, variance, freedom float64) {
	s.Value += share
	s.variance += variance
	s.varianceNoise += variance * variance / freedom
}

// addTerms takes a stratum whose share is the sum of two or more like terms.
func (s *strata) addTerms(terms []float64) {
	n := float64(len(terms))
	mean, variance := stat.MeanVariance(terms, nil)
	s.add(n*mean, n*variance, n-1)
}

// estimate uses Satterthwaite's degrees of freedom, (Σv)²/Σ(v²/f): few when a
// few strata hold all the variance.
func (s *strata) estimate() Estimate {
	return s.within(math.Sqrt(s.variance), s.variance*s.variance/s.varianceNoise)
}
