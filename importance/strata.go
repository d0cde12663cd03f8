package importance

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// MinSimulations is the least that Stratified, Control and Tuned can work with.
const MinSimulations = 40

// strata adds up independent strata, each with its own sample variance.
type strata struct {
	hits                           int
	value, variance, varianceNoise float64
}

// add takes one stratum's share of the estimate and the variance of that share.
func (s *strata) add(share, variance, freedom float64) {
	s.value += share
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
func (s *strata) estimate(draws, simulations int) Estimate {
	return NewEstimate(s.value, simulations).Within(math.Sqrt(s.variance), s.variance*s.variance/s.varianceNoise).ofHits(s.hits, draws)
}
