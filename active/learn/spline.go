package learn

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Spline is an additive model: a sum of one smooth curve for each feature.
// Each curve is a cubic B-spline on even knots, with a penalty on the second
// differences of its coefficients (a P-spline).
type Spline struct{}

// Name implements Learner.
func (Spline) Name() string { return "spline" }

// Fit implements Learner.
func (Spline) Fit(x Matrix, y []float64, rng *rand.Rand) (Predictor, []Prediction) {
	// A single parabola or cubic for each curve competes, by marginal likelihood,
	// with as many pieces as the rows can bear, up to about 200 coefficients in all.
	best := polynomialBasis(len(x), 2).solve(x, y)
	if best.unexplained > exactFit {
		if cubic := polynomialBasis(len(x), 3).solve(x, y); cubic.deviance < best.deviance {
			best = cubic
		}
	}
	if segments := min(len(y)/(3*len(x)), 200/len(x)-3, 40/min(len(x), 2)); segments > 1 && best.unexplained > exactFit {
		if finer := splineBasis(x, segments).solve(x, y); finer.deviance < best.deviance {
			best = finer
		}
	}
	return best.crossValidated(x, y, rng)
}

func splineBasis(x Matrix, segments int) basis {
	// Feature j has the coefficients from first[j] on: one if it is an indicator.
	first := []int{0}
	for j, column := range x {
		if slices.ContainsFunc(column, func(v float64) bool { return v != 0 && v != 1 }) {
			first = append(first, first[j]+segments+3)
		} else {
			first = append(first, first[j]+1)
		}
	}

	penalty := mat.NewSymDense(first[len(x)], nil)
	for j := range x {
		for i := first[j]; i < first[j+1]; i++ {
			penalty.SetSym(i, i, penalty.At(i, i)+1e-3) // so that straight lines are not free
			if i+2 < first[j+1] {
				bend := penalty.SliceSym(i, i+3).(*mat.SymDense)
				bend.SymRankOne(bend, 1, mat.NewVecDense(3, []float64{1, -2, 1}))
			}
		}
	}

	terms := func(to []term, x Matrix, row int) []term {
		for j := range x {
			if first[j+1] == first[j]+1 {
				to = append(to, term{first[j], x[j][row]})
				continue
			}
			place := x[j][row] * float64(segments)
			segment := min(max(int(place), 0), segments-1)
			t, i := place-float64(segment), first[j]+segment
			s := 1 - t
			to = append(to, term{i, s * s * s / 6}, term{i + 1, t*t*(t/2-1) + 2.0/3},
				term{i + 2, s*s*(s/2-1) + 2.0/3}, term{i + 3, t * t * t / 6})
		}
		return to
	}
	return basis{penalty, terms}
}
