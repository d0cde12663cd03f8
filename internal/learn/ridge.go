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

// solveAll does that for many v at once, each a column of the rows. It gives the squared length of each.
func (l triangle) solveAll(rows Matrix) (squares []float64) {
	squares = make([]float64, len(rows[0]))
	for j, row := range rows {
		for k, earlier := range rows[:j] {
			floats.AddScaled(row, -l[j][k], earlier)
		}
		floats.Scale(1/l[j][j], row)
		for i, value := range row {
			squares[i] += value * value
		}
	}
	return squares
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

	for i, fitted := range r.at(Transposed(terms)) {
		free := 1 - min(fitted.Variance/noises[i], mostLeverage)
		heldOut = append(heldOut, Prediction{Mean: y[i] - (y[i]-fitted.Mean)/free, Variance: fitted.Variance / free})
	}
	return r, heldOut
}

// at is φᵀA⁻¹·Σφy/noise, with the variance φᵀA⁻¹φ, for each column φ of the rows. It overwrites them.
func (r *ridge) at(rows Matrix) []Prediction {
	variances := r.system.solveAll(rows)
	means, predictions := make([]float64, len(variances)), make([]Prediction, len(variances))
	for j, row := range rows {
		floats.AddScaled(means, r.moment[j], row)
	}
	for i := range predictions {
		predictions[i] = Prediction{Mean: means[i], Variance: variances[i]}
	}
	return predictions
}
