// Package learn predicts an outcome from inputs, and says how wrong each
// prediction is likely to be. Learners are judged on runs that they did not see.
package learn

import (
	"math/rand/v2"
	"slices"
)

// Matrix holds numbers column by column, or row by row where that is said.
type Matrix = [][]float64

// Prediction is a mean and the variance of its error.
type Prediction struct {
	Mean, Variance float64
	// Reducible is the share of the variance that more runs can remove, or 0 if
	// the learner cannot tell.
	Reducible float64
}

// Predictor fills out, which starts as zeros, with one prediction for each row of
// x. It may be called from several goroutines.
type Predictor func(x Matrix, out []Prediction)

// Learner is one way to fit a model.
type Learner interface {
	Name() string
	// Tune settles what later fits keep: the learner's own parameters, and the
	// scale on which it wants the runs.
	Tune(Data) (Learner, Scale)
	// Fit also returns, for each run, a prediction made without that run.
	Fit(Sample, *rand.Rand) (Predictor, []Prediction)
}

// Auto is the learner of those who name none. It is always the Gaussian process.
type Auto struct{ Process }

// Name implements Learner.
func (Auto) Name() string { return "auto" }

// Learners lists every learner.
func Learners() []Learner { return []Learner{Auto{}, Process{}, Linear, Spline, Forest, Boosting} }

// Pick lists some of the values.
func Pick[T any](all []T, picked []int) (part []T) {
	for _, place := range picked {
		part = append(part, all[place])
	}
	return part
}

// NewMatrix makes count lists of the same length.
func NewMatrix(count, length int) Matrix {
	return slices.AppendSeq(make(Matrix, 0, count), slices.Chunk(make([]float64, count*length), length))
}

// Transposed turns columns into rows, and rows into columns.
func Transposed(m Matrix) Matrix {
	turned := NewMatrix(len(m[0]), len(m))
	for j := range turned {
		for i := range m {
			turned[j][i] = m[i][j]
		}
	}
	return turned
}

func square(x float64) float64 { return x * x }
