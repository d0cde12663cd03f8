package learn

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Process is a Gaussian process with a squared-exponential kernel, in the
// subset-of-regressors approximation: the function is a sum of kernels at up
// to 100 inducing points, so a prediction costs the same at any sample size.
//
// A small forest says how much each feature matters, which sets the ratios of
// the length scales. Their size is chosen by marginal likelihood.
type Process struct{}

// Name implements Learner.
func (Process) Name() string { return "gp" }

// Fit implements Learner.
func (Process) Fit(x Matrix, y []float64, rng *rand.Rand) (Predictor, []Prediction) {
	const inducingPoints, tuningRows = 100, 300
	relevance := make([]float64, len(x))
	for range 8 {
		grower{x: x, y: y, rng: rng, cuts: 1, leaf: 5, depth: 5, gains: relevance}.grow(rowNumbers(len(y)))
	}
	floats.AddConst(1e-12, relevance)
	floats.Scale(1/floats.Sum(relevance), relevance)

	sample := rng.Perm(len(y))[:min(len(y), tuningRows)]
	tuningX, tuningY := make(Matrix, len(x)), make([]float64, len(sample))
	for i, row := range sample {
		for j := range x {
			tuningX[j] = append(tuningX[j], x[j][row])
		}
		tuningY[i] = y[row]
	}
	centres := spreadOut(tuningX, relevance, min(len(sample), inducingPoints))

	var best *ridge
	for _, length := range []float64{1, 0.35, 0.12, 0.04, 0.015} {
		r := kernelBasis(tuningX, centres, relevance, length).solve(tuningX, tuningY)
		if best != nil && r.deviance > best.deviance+10 {
			break
		}
		if best == nil || r.deviance < best.deviance {
			best = r
		}
	}
	return best.solve(x, y).crossValidated(x, y, rng)
}

// spreadOut picks rows one by one, each the farthest from those before it.
func spreadOut(x Matrix, relevance []float64, count int) []int {
	nearest := make([]float64, len(x[0]))
	floats.AddConst(math.Inf(1), nearest)
	var picked []int
	for next := 0; len(picked) < count && nearest[next] > 0; next = floats.MaxIdx(nearest) {
		picked = append(picked, next)
		for row := range nearest {
			distance := 0.0
			for j, column := range x {
				distance += relevance[j] * (column[row] - column[next]) * (column[row] - column[next])
			}
			nearest[row] = min(nearest[row], distance)
		}
	}
	return picked
}

// kernelBasis has a kernel at each of the given rows. Its penalty is the
// kernel matrix of those rows.
func kernelBasis(from Matrix, centres []int, relevance []float64, length float64) basis {
	stretch, stretched := make([]float64, len(from)), make(Matrix, len(from))
	for j := range from {
		stretch[j] = math.Sqrt(relevance[j]/2) / length
		for _, row := range centres {
			stretched[j] = append(stretched[j], stretch[j]*from[j][row])
		}
	}
	terms := func(to []term, x Matrix, row int) []term {
		for i := range centres {
			to = append(to, term{index: i})
		}
		for j, column := range stretched {
			value := stretch[j] * x[j][row]
			for i, centre := range column {
				to[i].value += (value - centre) * (value - centre)
			}
		}
		for i := range to {
			to[i].value = math.Exp(-min(to[i].value, 50))
		}
		return to
	}
	penalty := mat.NewSymDense(len(centres), nil)
	for i, row := range centres {
		for _, t := range terms(nil, from, row) {
			penalty.SetSym(i, t.index, t.value)
		}
		penalty.SetSym(i, i, 1+1e-6) // keeps close centres apart
	}
	return basis{penalty, terms}
}
