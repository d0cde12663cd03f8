package active

import (
	"gonum.org/v1/gonum/stat"

	"github.com/brakerisk/brakerisk/internal/maths"
)

// bootstrap is the standard deviation of the sum of resampled deviations.
func (h history) bootstrap(deviations []float64) float64 {
	const resamples = 400 // gives the standard error to 4%
	rng, sums := maths.Stream(h.seed, "bootstrap", len(h.rounds)), make([]float64, resamples)
	for b := range sums {
		for range deviations {
			sums[b] += deviations[rng.IntN(len(deviations))]
		}
	}
	return stat.StdDev(sums, nil)
}
