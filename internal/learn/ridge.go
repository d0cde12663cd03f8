package learn

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// ridge is a regression on terms φ, whose coefficients have a standard normal
// prior. Its equations have the matrix A = I + Σ φφᵀ/noise.
type ridge struct {
	system triangle  // L, with L·Lᵀ = A
	moment []float64 // L⁻¹·Σ φ·y/noise
}

// triangle holds the rows of a lower triangular matrix.
type triangle [][]float64

// solve turns v into L⁻¹v.
func (l triangle) solve(v []float64) {
	for j := range v {
		v[j] = (v[j] - floats.Dot(l[j][:j], v[:j])) / l[j][j]
	}
}

// newRidge also predicts each run from the others. Leaving run i out turns its
// residual r into r/(1 − hᵢ), with the leverage hᵢ = φᵀA⁻¹φ/noise, so no refit is needed.
func newRidge(terms Matrix, y, noises []float64) (r ridge, heldOut []Prediction) {
	const mostLeverage = 1 - 1e-12 // rounding hides the rest
	r.moment = make([]float64, len(terms[0]))
	for j := range r.moment {
		r.system = append(r.system, make([]float64, j+1))
	}
	for i, phi := range terms {
		floats.AddScaled(r.moment, y[i]/noises[i], phi)
		for j, row := range r.system {
			floats.AddScaled(row, phi[j]/noises[i], phi[:j+1])
		}
	}
	for j, row := range r.system { // Cholesky's factorisation, in place
		r.system.solve(row[:j])
		row[j] = math.Sqrt(1 + max(row[j]-floats.Dot(row[:j], row[:j]), 0))
	}
	r.system.solve(r.moment)

	for i, phi := range terms {
		fitted := r.at(append([]float64(nil), phi...))
		free := 1 - min(fitted.Variance/noises[i], mostLeverage)
		heldOut = append(heldOut, Prediction{Mean: y[i] - (y[i]-fitted.Mean)/free, Variance: fitted.Variance / free})
	}
	return r, heldOut
}

// at is φᵀA⁻¹·Σφy/noise, with the variance φᵀA⁻¹φ. It overwrites φ.
func (r *ridge) at(phi []float64) Prediction {
	r.system.solve(phi)
	return Prediction{Mean: floats.Dot(phi, r.moment), Variance: floats.Dot(phi, phi)}
}
