package learn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// kernel holds the parameters of a Gaussian process. A run's place u has each of
// its features over a length of its own, and then a few weighted sums of them: a
// margin often turns on such a sum, as a gap less a speed. With r = |u − u′|, the
// covariance of two runs is
//
//	offset + rough·Matérn₅⸝₂(r) + linear·Σuu′ + squared·Σ(uu′)² + crossed·(Σuu′)²
//
// and the noise σ₀² is added where the two are the same run.
type kernel []float64

// The places of the parameters.
const (
	rough = iota
	linear
	squared
	crossed
	nearNoise // σ₀²
	perLength // and on: 1/length for each feature, and then the weights of each sum
)

const (
	offset       = 10   // lets the mean level be anything, for outcomes of about 1
	leastNoise   = 1e-8 // keeps the equations solvable
	weightedSums = 2    // a third gains nothing
)

func (k kernel) noise() float64 { return k[nearNoise] + leastNoise }

// places gives u for each row.
func (k kernel) places(x Matrix) Matrix {
	places := Transposed(x)
	for row, u := range places {
		for weights := range slices.Chunk(k[perLength+len(x):], len(x)) {
			places[row] = append(places[row], floats.Dot(weights, u))
		}
		floats.Mul(places[row][:len(x)], k[perLength:][:len(x)])
	}
	return places
}

// sums are r², Σuu′ and Σ(uu′)².
func sums(u, v []float64) (r2, dot, squares float64) {
	for j := range u {
		r2 += square(u[j] - v[j])
		dot += u[j] * v[j]
		squares += square(u[j] * v[j])
	}
	return r2, dot, squares
}

// matern is (1 + s + s²/3)·e⁻ˢ with s = √5·r, and its slope by r².
func matern(r2 float64) (value, slope float64) {
	s := math.Sqrt(5 * r2)
	decay := math.Exp(-s)
	return (1 + s + 5.0/3*r2) * decay, -5.0 / 6 * (1 + s) * decay
}

func (k kernel) at(u, v []float64) float64 {
	r2, dot, squares := sums(u, v)
	near, _ := matern(r2)
	return offset + k[rough]*near + k[linear]*dot + k[squared]*squares + k[crossed]*dot*dot
}

// misfit is −log of the marginal likelihood, ½·yᵀK⁻¹y + ½·log|K|. gradient gets its
// derivatives by the parameters, ½·tr((K⁻¹ − ααᵀ)·∂K), where α = K⁻¹y.
func (k kernel) misfit(x Matrix, runs []observation, gradient []float64) float64 {
	n, u := len(runs), k.places(x)
	covariance, y := mat.NewSymDense(n, nil), mat.NewVecDense(n, nil)
	for a, run := range runs {
		for b := range a {
			covariance.SetSym(b, a, k.at(u[a], u[b]))
		}
		covariance.SetSym(a, a, k.at(u[a], u[a])+k.noise()+run.variance)
		y.SetVec(a, run.value)
	}
	clear(gradient)
	var factors mat.Cholesky
	if !factors.Factorize(covariance) {
		return math.MaxFloat32 // too much to be chosen, but finite for the optimiser
	}
	// The library reports a high condition number as an error, but solves anyway.
	var alpha mat.VecDense
	factors.SolveVecTo(&alpha, y)
	inverse := covariance
	factors.InverseTo(inverse)

	byPlace := make(Matrix, n) // the derivatives by each run's u
	for a := range n {
		byPlace[a] = make([]float64, len(u[a]))
		for b := range a + 1 {
			w := inverse.At(a, b) - alpha.AtVec(a)*alpha.AtVec(b)
			if a == b { // every other pair stands in K twice
				w /= 2
				gradient[nearNoise] += w
			}
			r2, dot, squares := sums(u[a], u[b])
			near, slope := matern(r2)
			floats.AddScaled(gradient[:nearNoise], w, []float64{rough: near, linear: dot, squared: squares, crossed: dot * dot})
			byR2, byDot := w*k[rough]*slope, w*(k[linear]+2*k[crossed]*dot)
			for j, first := range u[a] {
				second := u[b][j]
				apart, together := 2*byR2*(first-second), byDot+2*w*k[squared]*first*second
				byPlace[a][j] += together*second + apart
				byPlace[b][j] += together*first - apart
			}
		}
	}
	byPlace = Transposed(byPlace)
	for j, feature := range x {
		gradient[perLength+j] = floats.Dot(byPlace[j], feature)
		for sum := range weightedSums {
			gradient[perLength+(1+sum)*len(x)+j] = floats.Dot(byPlace[len(x)+sum], feature)
		}
	}
	return (mat.Dot(y, &alpha) + factors.LogDet()) / 2
}
