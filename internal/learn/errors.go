package learn

import (
	"math"
	"math/rand/v2"
	"slices"
)

// withErrorTrees replaces a learner's variances. A small forest learns the size of
// its held-out errors, from the features and from the prediction itself.
func withErrorTrees(means Predictor, heldOut []Prediction, s Sample, rng *rand.Rand) (Predictor, []Prediction) {
	const constant = 0.1 // this share of the variance is the same everywhere, as the sizes may be wrong
	misses, meanSquare := residuals(s.Y, heldOut), leastNoise
	for i, miss := range misses {
		misses[i] = math.Abs(miss)
		meanSquare += miss * miss / float64(len(misses))
	}
	setVariances := func(predictions, sizes []Prediction) {
		for i, size := range sizes { // a normal error has E e² = π/2·(E|e|)²
			predictions[i].Variance = constant*meanSquare + (1-constant)*math.Pi/2*square(size.Mean)
		}
	}
	sizeAt, sizes := errorSizes.fit(withMeans(s.X, heldOut), misses, rng)
	setVariances(heldOut, sizes)
	return func(x Matrix, out []Prediction) {
		means(x, out)
		sizes := make([]Prediction, len(out))
		sizeAt(withMeans(x, out), sizes)
		setVariances(out, sizes)
	}, heldOut
}

func withMeans(x Matrix, predictions []Prediction) Matrix {
	var column []float64
	for _, p := range predictions {
		column = append(column, p.Mean)
	}
	return append(slices.Clip(x), column)
}

func residuals(y []float64, predictions []Prediction) []float64 {
	left := slices.Clone(y)
	for i, p := range predictions {
		left[i] -= p.Mean
	}
	return left
}
