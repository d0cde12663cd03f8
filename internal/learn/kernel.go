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
//	offset + rough·Matérn₃⸝₂(r) + linear·Σuu′ + squared·Σ(uu′)² + crossed·(Σuu′)²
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
	var u Matrix
	for j, feature := range x {
		u = append(u, floats.ScaleTo(make([]float64, len(feature)), k[perLength+j], feature))
	}
	for weights := range slices.Chunk(k[perLength+len(x):], len(x)) {
		sum := make([]float64, len(x[0]))
		for j, feature := range x {
			floats.AddScaled(sum, weights[j], feature)
		}
		u = append(u, sum)
	}
	return Transposed(u)
}

// pair is what the covariance of two places is made of.
type pair struct {
	s, decay     float64 // √3·r, and e⁻ˢ
	dot, squares float64 // Σuu′ and Σ(uu′)²
}

// pairs fills in that of u with each of the others.
func pairs(u []float64, others Matrix, out []pair) {
	for i, v := range others {
		var r2, dot, squares float64
		for j := range u {
			r2 += square(u[j] - v[j])
			dot += u[j] * v[j]
			squares += square(u[j] * v[j])
		}
		out[i] = pair{s: math.Sqrt(3 * r2), dot: dot, squares: squares}
	}
	for i := range others { // in a loop of its own, the processor works on several at once
		out[i].decay = math.Exp(-out[i].s)
	}
}

// matern can follow the kinks that a least or a most puts into a margin.
func (p pair) matern() float64 { return (1 + p.s) * p.decay }

func (k kernel) at(p pair) float64 {
	return offset + k[rough]*p.matern() + k[linear]*p.dot + k[squared]*p.squares + k[crossed]*p.dot*p.dot
}

// variance is the covariance of a place with itself.
func (k kernel) variance(u []float64) float64 {
	var own [1]pair
	pairs(u, Matrix{u}, own[:])
	return k.at(own[0])
}

// misfit is −log of the marginal likelihood, ½·yᵀK⁻¹y + ½·log|K|. gradient gets its
// derivatives by the parameters, ½·tr((K⁻¹ − ααᵀ)·∂K), where α = K⁻¹y.
func (k kernel) misfit(x Matrix, runs []observation, gradient []float64) float64 {
	const jitter = 1e-8 // on the diagonal; without it, rounding would steer the tuning of an exact model
	n, u := len(runs), k.places(x)
	covariance, y := mat.NewSymDense(n, nil), mat.NewVecDense(n, nil)
	paired := make([][]pair, n) // each run with those before it, and itself
	for a, run := range runs {
		paired[a] = make([]pair, a+1)
		pairs(u[a], u[:a+1], paired[a])
		for b, p := range paired[a] {
			covariance.SetSym(b, a, k.at(p))
		}
		covariance.SetSym(a, a, covariance.At(a, a)*(1+jitter)+k.noise()+run.variance)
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
		for b, p := range paired[a] {
			w := inverse.At(a, b) - alpha.AtVec(a)*alpha.AtVec(b)
			if a == b { // every other pair stands in K twice
				w /= 2
				gradient[nearNoise] += w
			}
			gradient[rough] += w * p.matern()
			gradient[linear] += w * p.dot
			gradient[squared] += w * p.squares
			gradient[crossed] += w * p.dot * p.dot
			byDistance := -3 * w * k[rough] * p.decay
			byDot, bySquares := w*(k[linear]+2*k[crossed]*p.dot), 2*w*k[squared]
			for j, first := range u[a] {
				second := u[b][j]
				apart, together := byDistance*(first-second), byDot+bySquares*first*second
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
