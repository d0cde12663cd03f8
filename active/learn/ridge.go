package learn

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
)

// basis turns a row into the terms of a penalised regression, which minimises
// |y − Φβ|² + λ·βᵀPβ. Linear and Spline differ only in their basis.
type basis struct {
	penalty *mat.SymDense // P, positive definite
	// terms appends to an empty slice the non-zero entries of a row of Φ, by rising index.
	terms func(to []term, x Matrix, row int) []term
}

type term struct {
	index int
	value float64
}

// ridge is a solved regression.
type ridge struct {
	basis
	beta        []float64
	system      mat.Cholesky // of ΦᵀΦ + λP
	unexplained float64      // the minimum, as a share of |y|²
	deviance    float64      // −2 log marginal likelihood, up to a constant
}

// solve picks the λ with the highest marginal likelihood.
func (b basis) solve(x Matrix, y []float64) *ridge {
	size := b.penalty.SymmetricDim()
	gram, moment, squares := make([]float64, size*size), mat.NewVecDense(size, nil), 0.0
	var terms []term
	for row := range y {
		terms = b.terms(terms[:0], x, row)
		for i, t := range terms {
			line := gram[t.index*size:][:size]
			for _, u := range terms[i:] {
				line[u.index] += t.value * u.value
			}
			moment.RawVector().Data[t.index] += t.value * y[row]
		}
		squares += y[row] * y[row]
	}

	var penalty mat.Cholesky
	penalty.Factorize(b.penalty)
	best := &ridge{basis: b, beta: make([]float64, size), deviance: math.Inf(1)}
	system := mat.NewSymDense(size, nil)
	for lambda := 1e6; lambda > 1e-14; lambda /= 10 {
		system.ScaleSym(lambda, b.penalty)
		system.AddSym(system, mat.NewSymDense(size, gram))
		r := &ridge{basis: b, beta: make([]float64, size)}
		beta := mat.NewVecDense(size, r.beta)
		if !r.system.Factorize(system) || r.system.SolveVecTo(beta, moment) != nil {
			break
		}
		left := max(squares-mat.Dot(beta, moment), 1e-14*squares)
		r.unexplained = left / squares
		r.deviance = float64(len(y))*math.Log(left) + r.system.LogDet() - penalty.LogDet() - float64(size)*math.Log(lambda)
		if r.deviance < best.deviance {
			best = r
		} else if r.deviance > best.deviance+50 {
			break
		}
	}
	return best
}

func (r *ridge) at(terms []term) (sum float64) {
	for _, t := range terms {
		sum += r.beta[t.index] * t.value
	}
	return sum
}

func (r *ridge) predict(x Matrix, out []Prediction) {
	var terms []term
	for row := range out {
		terms = r.terms(terms[:0], x, row)
		out[row] = Prediction{Mean: r.at(terms)}
	}
}

// crossValidated completes a fit. Leaving row i out turns its residual r into
// r/(1 − hᵢ), where hᵢ = φᵢᵀ(ΦᵀΦ + λP)⁻¹φᵢ, so no refit is needed.
func (r *ridge) crossValidated(x Matrix, y []float64, rng *rand.Rand) (Predictor, []Prediction) {
	heldOut := make([]Prediction, len(y))
	var inverse mat.SymDense
	if r.system.IsEmpty() || r.system.InverseTo(&inverse) != nil {
		return constant(len(y))
	}
	raw := inverse.RawSymmetric()
	var terms []term
	for row := range y {
		terms = r.terms(terms[:0], x, row)
		leverage := 0.0
		for i, t := range terms {
			line := raw.Data[t.index*raw.Stride:]
			sum := line[t.index] * t.value / 2
			for _, u := range terms[i+1:] {
				sum += line[u.index] * u.value
			}
			leverage += 2 * t.value * sum
		}
		if 1-leverage > 1e-6 { // else the fit passes through the row, and rounding hides its error
			heldOut[row].Mean = y[row] - (y[row]-r.at(terms))/(1-leverage)
		}
	}
	return withErrorTrees(r.predict, heldOut, x, y, rng)
}
