package learn

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// kernel is the covariance of a Gaussian process. With u the centred features,
// each over its own length, and r = |u − u′|, it is
//
//	offset + rough·Matérn₅⸝₂(r) + linear·Σuu′ + squared·Σ(uu′)² + crossed·(Σuu′)²
//
// and noise is added where the two are the same run.
type kernel struct {
	rough, linear, squared, crossed, noise float64
	perLength                              []float64
}

const (
	offset     = 10
	leastNoise = 1e-8 // keeps the equations solvable
	amplitudes = 5    // the parameters before the lengths
)

// newKernel takes the logarithms of the parameters, in the order of the fields.
func newKernel(logs []float64) *kernel {
	p := make([]float64, len(logs))
	for i := range p {
		p[i] = math.Exp(min(logs[i], 12))
	}
	return &kernel{p[0], p[1], p[2], p[3], p[4] + leastNoise, p[amplitudes:]}
}

// place gives u for a row.
func (k *kernel) place(u []float64, x Matrix, row int) []float64 {
	for j, column := range x {
		u[j] = (2*column[row] - 1) * k.perLength[j]
	}
	return u
}

func (k *kernel) places(x Matrix) [][]float64 {
	places := make([][]float64, len(x[0]))
	for row := range places {
		places[row] = k.place(make([]float64, len(x)), x, row)
	}
	return places
}

// pair holds the sums over the features that the kernel needs of two places.
type pair struct{ r2, dot, squares float64 }

func pairOf(u, v []float64) (p pair) {
	v = v[:len(u)]
	for j := range u {
		apart, product := u[j]-v[j], u[j]*v[j]
		p = pair{p.r2 + apart*apart, p.dot + product, p.squares + product*product}
	}
	return p
}

// matern takes s = √5·r.
func matern(s float64) float64 { return (1 + s + s*s*(1.0/3)) * math.Exp(-s) }

func (k *kernel) trend(p pair) float64 {
	return offset + k.linear*p.dot + k.squared*p.squares + k.crossed*p.dot*p.dot
}

func (k *kernel) at(p pair) float64 {
	return k.rough*matern(math.Sqrt(5*p.r2)) + k.trend(p)
}

// misfit is −log of the marginal likelihood, ½·yᵀK⁻¹y + ½·log|K|. If gradient is
// not nil it gets the derivatives by the logarithms, ½·tr((K⁻¹ − ααᵀ)·∂K). Those
// by y are α = K⁻¹y.
func (k *kernel) misfit(x Matrix, y, gradient []float64) (misfit float64, byY []float64) {
	n, u := len(y), k.places(x)
	covariance := mat.NewSymDense(n, nil)
	for a := range n {
		for b := a; b < n; b++ {
			covariance.SetSym(a, b, k.at(pairOf(u[a], u[b])))
		}
		covariance.SetSym(a, a, covariance.At(a, a)*(1+1e-12)+k.noise)
	}
	clear(gradient)
	var factors mat.Cholesky
	if !factors.Factorize(covariance) {
		return 1e12, make([]float64, n)
	}
	// The library reports a high condition number as an error, but solves anyway.
	alpha := mat.NewVecDense(n, nil)
	factors.SolveVecTo(alpha, mat.NewVecDense(n, y))
	misfit = (floats.Dot(y, alpha.RawVector().Data) + factors.LogDet()) / 2
	if gradient == nil {
		return misfit, alpha.RawVector().Data
	}
	inverse := covariance
	factors.InverseTo(inverse)
	for a := range n {
		for b := a; b < n; b++ {
			w := inverse.At(a, b) - alpha.AtVec(a)*alpha.AtVec(b)
			if a == b {
				w /= 2
				gradient[4] += w * (k.noise - leastNoise)
			}
			p := pairOf(u[a], u[b])
			s := math.Sqrt(5 * p.r2)
			rough := matern(s)
			slope := -5.0 / 6 * rough * (1 + s) / (1 + s + s*s/3) // by r²
			gradient[0] += w * k.rough * rough
			gradient[1] += w * k.linear * p.dot
			gradient[2] += w * k.squared * p.squares
			gradient[3] += w * k.crossed * p.dot * p.dot
			byR2, byDot, bySquares := w*k.rough*slope, w*(k.linear+2*k.crossed*p.dot), w*k.squared
			for j, first := range u[a] {
				apart, product := first-u[b][j], first*u[b][j]
				gradient[amplitudes+j] += 2*byR2*apart*apart + 2*byDot*product + 4*bySquares*product*product
			}
		}
	}
	return misfit, alpha.RawVector().Data
}
