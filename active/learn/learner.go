// Package learn predicts an outcome from inputs, and says how wrong each
// prediction is likely to be. Every error is judged on rows that the
// predicting model did not see.
package learn

import "math/rand/v2"

// Matrix holds numeric features, column by column, each scaled to about [0, 1].
type Matrix [][]float64

// Prediction is a mean and the variance of its error.
type Prediction struct{ Mean, Variance float64 }

// Predictor fills out with one prediction for each row of x. It may be called
// from several goroutines.
type Predictor func(x Matrix, out []Prediction)

// Learner is one way to fit a model.
type Learner interface {
	Name() string
	// Fit learns y, which has about mean 0 and variance 1. It also returns for
	// each row a prediction made without that row. Variances need only tell the
	// doubtful rows from the safe ones: Train sets their scale.
	Fit(x Matrix, y []float64, rng *rand.Rand) (Predictor, []Prediction)
}

// Learners lists every learner, the cheap ones first.
func Learners() []Learner { return []Learner{Linear{}, Spline{}, Forest{}, Boosting{}, Process{}} }

// goal is what a model is for.
type goal struct {
	margin    bool    // only the side of the threshold matters
	threshold float64 // in the units of y
	units     int     // how many predictions a round needs
}

// many reports whether predictions must be cheap.
func (g goal) many() bool { return g.units > 20_000 && !g.margin || g.units > 200_000 }

// centres is how many a process may have. Beyond mostCentres rows it is no longer
// exact anyway, and a large table is not worth the time.
func (g goal) centres(rows int) int {
	if g.many() || g.units > 20_000 && rows > mostCentres {
		return mostCentres / 3
	}
	return mostCentres
}

// rowNumbers returns 0, 1, …, n − 1.
func rowNumbers(n int) []int32 {
	rows := make([]int32, n)
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}

// meanSquaredError compares predictions with y.
func meanSquaredError(predictions []Prediction, y []float64) (mean float64) {
	for i, p := range predictions {
		mean += (y[i] - p.Mean) * (y[i] - p.Mean) / float64(len(y))
	}
	return mean
}

const (
	// exactFit is the share of variance left over below which a fit counts as exact.
	exactFit = 1e-9
	// fewestPoints is the least that anything is learned from.
	fewestPoints = 8
)
