package learn

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// additive is a ridge regression on a sum of one function for each feature: a
// straight line or, if curved, a parabola plus cubic B-splines.
type additive struct {
	name    string
	curved  bool
	knots   int
	penalty float64
}

// Linear and Spline are the additive learners.
var Linear, Spline = additive{name: "linear"}, additive{name: "spline", curved: true}

func (a additive) Name() string { return a.name }

// Tune takes the penalty with the least held-out error.
func (a additive) Tune(d Data) (Learner, Scale) {
	const mostTerms, runsPerKnot = 40, 8 // more would make each fit slow, or rough
	s, _ := d.spaced(runsForKernel).read(Scale{})
	a.knots = min(mostTerms, len(s.Y)/runsPerKnot) / len(s.X)
	best, least := a, math.Inf(1)
	for _, a.penalty = range penalties {
		_, heldOut := a.solve(s)
		miss := floats.Norm(residuals(s.Y, heldOut), 2)
		if miss < least {
			best, least = a, miss
		}
	}
	return best, Scale{}
}

var penalties = []float64{1e-8, 0.03, 0.3, 3, 30} // from an exact fit to nearly a constant

func (a additive) Fit(s Sample, rng *rand.Rand) (Predictor, []Prediction) {
	r, heldOut := a.solve(s)
	return withErrorTrees(func(x Matrix, out []Prediction) {
		copy(out, r.at(Transposed(a.terms(x))))
	}, heldOut, s, rng)
}

func (a additive) solve(s Sample) (ridge, []Prediction) {
	return newRidge(a.terms(s.X), s.Y, slices.Repeat([]float64{a.penalty}, len(s.Y)))
}

func (a additive) terms(x Matrix) Matrix {
	const (
		constant = 100 // so large that the penalty leaves it free
		width    = 5   // of the range that the knots cover, in the features' deviations
	)
	rows := Transposed(x)
	for i, features := range rows {
		rows[i] = append(slices.Grow(rows[i], 1+len(features)*(1+a.knots)), constant)
		for j := 0; a.curved && j < len(features); j++ {
			rows[i] = append(rows[i], square(features[j]))
			for knot := range a.knots {
				t := math.Abs((features[j]/width+0.5)*float64(a.knots+1) - float64(knot+1))
				rows[i] = append(rows[i], cube(max(2-t, 0))/4-cube(max(1-t, 0)))
			}
		}
	}
	return rows
}

func cube(x float64) float64 { return x * x * x }
