package learn

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
)

// Linear is ridge regression: a constant plus a slope for each feature.
type Linear struct{}

// Name implements Learner.
func (Linear) Name() string { return "linear" }

// Fit implements Learner.
func (Linear) Fit(x Matrix, y []float64, rng *rand.Rand) (Predictor, []Prediction) {
	return polynomialBasis(len(x), 1).solve(x, y).crossValidated(x, y, rng)
}

// polynomialBasis has a constant, and the powers of each centred feature.
func polynomialBasis(features, degree int) basis {
	penalty := mat.NewSymDense(1+features*degree, nil)
	for i := range 1 + features*degree {
		penalty.SetSym(i, i, 1)
	}
	terms := func(to []term, x Matrix, row int) []term {
		to = append(to, term{0, 1})
		for _, column := range x {
			power := 1.0
			for range degree {
				power *= 2*column[row] - 1
				to = append(to, term{len(to), power})
			}
		}
		return to
	}
	return basis{penalty, terms}
}
