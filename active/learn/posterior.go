package learn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// posterior is a Gaussian process that has seen its rows. Its mean is
// Σ αⱼ·k(x, cⱼ) over the centres, and its variance k(x, x) − |L⁻¹k|² + noise.
type posterior struct {
	*kernel
	goal
	centres [][]float64
	lower   [][]float64 // the rows of L, where L·Lᵀ is the centres' covariance
	alpha   []float64

	// For each centre, the count of the rows nearest to it, and the sum of their
	// squared errors over their variances.
	rows, surprises []float64
	usual           float64 // the median variance, which stands in where the sign is beyond doubt
	blur            float64 // the squared distance over which those are averaged
}

// factorise picks centres one by one, each the row that those before it explain
// least (a pivoted Cholesky factorisation). It gives every row's coordinates φ,
// with φ·φ′ ≈ k, and the variance that they leave unexplained.
func factorise(k *kernel, places [][]float64, y []float64, g goal) (centres []int, phi [][]float64, left []float64) {
	most := min(len(y), g.centres(len(y)))
	phi, left = make([][]float64, len(y)), make([]float64, len(y))
	distances := make([]float64, len(y))
	for i, u := range places {
		phi[i], left[i], distances[i] = make([]float64, 0, most), k.at(pairOf(u, u)), math.Abs(y[i]-g.threshold)
	}
	negligible, near := k.noise/20+1e-12*floats.Max(left), median(distances)+1e-9
	for len(centres) < most {
		next, highest, sound := -1, 0.0, max(negligible, 1e-3*floats.Max(left)) // a smaller pivot would magnify rounding
		for i, need := range left {
			if g.margin && most < len(y) && 3*len(centres) > most { // the rest go where the sign is at stake
				need /= (distances[i] + near) * (distances[i] + near)
			}
			if left[i] > sound && need > highest {
				next, highest = i, need
			}
		}
		if next < 0 {
			break
		}
		root, pivot := math.Sqrt(left[next]), phi[next]
		for i, u := range places {
			coordinate := (k.at(pairOf(u, places[next])) - floats.Dot(phi[i], pivot)) / root
			phi[i], left[i] = append(phi[i], coordinate), max(left[i]-coordinate*coordinate, 0)
		}
		centres, left[next] = append(centres, next), 0
	}
	return centres, phi, left
}

// newPosterior is ridge regression on φ. Leaving row i out turns its residual r
// into r/(1 − hᵢ), so no refit is needed. It gives nil if the equations fail.
func newPosterior(k *kernel, places [][]float64, y []float64, g goal) (*posterior, []Prediction) {
	centres, phi, left := factorise(k, places, y, g)
	n, m := len(y), len(centres)
	if m == 0 {
		return nil, nil
	}
	// Each row is divided by the deviation of its noise.
	design, scaled := mat.NewDense(n, m, nil), make([]float64, n)
	for i := range n {
		deviation := math.Sqrt(left[i] + k.noise)
		floats.ScaleTo(design.RawRowView(i), 1/deviation, phi[i])
		scaled[i] = y[i] / deviation
	}
	var system mat.SymDense
	system.SymOuterK(1, design.T())
	for j := range m {
		system.SetSym(j, j, system.At(j, j)+1)
	}
	var factors mat.Cholesky
	if !factors.Factorize(&system) {
		return nil, nil
	}
	var moment, beta mat.VecDense
	moment.MulVec(design.T(), mat.NewVecDense(n, scaled))
	factors.SolveVecTo(&beta, &moment) // a high condition number is reported, but harmless
	var upper mat.TriDense
	factors.UTo(&upper)
	blas64.Trsm(blas.Right, blas.NoTrans, 1, upper.RawTriangular(), design.RawMatrix())

	p := &posterior{kernel: k, goal: g, centres: pick(places, centres), lower: pick(phi, centres), alpha: slices.Clone(beta.RawVector().Data)}
	for j := m - 1; j >= 0; j-- { // α = L⁻ᵀβ
		p.alpha[j] /= p.lower[j][j]
		floats.AddScaled(p.alpha[:j], -p.alpha[j], p.lower[j][:j])
	}
	heldOut := make([]Prediction, n)
	for i := range n {
		free := 1 - floats.Dot(design.RawRowView(i), design.RawRowView(i))
		if j := slices.Index(centres, i); free > 1e-4 {
			heldOut[i] = Prediction{y[i] - (y[i]-floats.Dot(phi[i], beta.RawVector().Data))/free, (left[i] + k.noise) / free}
		} else if j >= 0 { // the fit passes through the row, and rounding hides 1 − h
			variance := p.aloneVariance(j)
			heldOut[i] = Prediction{y[i] - p.alpha[j]*variance, variance}
		} else {
			heldOut[i].Variance = 1
		}
	}
	return p, heldOut
}

// aloneVariance is 1/(K⁻¹)ⱼⱼ: the variance of centre j, given the other centres.
func (p *posterior) aloneVariance(j int) float64 {
	column := make([]float64, len(p.centres)) // of L⁻¹
	column[j] = 1 / p.lower[j][j]
	for i := j + 1; i < len(column); i++ {
		column[i] = -floats.Dot(p.lower[i][j:i], column[j:i]) / p.lower[i][i]
	}
	return 1 / floats.Dot(column, column)
}

// scaleLocally scales the variance by the leave-one-out errors nearby. One
// kernel serves everywhere, but a margin may be smooth here and kinked there.
func (p *posterior) scaleLocally(places [][]float64, y []float64, heldOut []Prediction) {
	p.rows, p.surprises = make([]float64, len(p.centres)), make([]float64, len(p.centres))
	homes, surprises, spacings := make([]int, len(y)), make([]float64, len(y)), make([]float64, len(y))
	distances := make([]float64, len(p.centres))
	for i, u := range places {
		for j, centre := range p.centres {
			distances[j] = pairOf(u, centre).r2
		}
		homes[i], surprises[i] = floats.MinIdx(distances), math.Pow(y[i]-heldOut[i].Mean, 2)/heldOut[i].Variance
		distances[homes[i]] = floats.Max(distances)
		spacings[i] = floats.Min(distances)
	}
	floor := 0.05*tamedMean(surprises) + 1e-300
	for i, home := range homes {
		surprises[i] += floor
		p.rows[home], p.surprises[home] = p.rows[home]+1, p.surprises[home]+surprises[i]
	}
	p.blur = 2*median(spacings) + 1e-12
	variances := make([]float64, len(y))
	for i, u := range places { // a held-out variance must not know its own error
		rows, sum := -p.closeness(pairOf(u, p.centres[homes[i]]).r2), 0.0
		sum = rows * surprises[i]
		for j, centre := range p.centres {
			w := p.closeness(pairOf(u, centre).r2)
			rows, sum = rows+w*p.rows[j], sum+w*p.surprises[j]
		}
		heldOut[i].Variance *= max(sum/rows, floor)
		variances[i] = heldOut[i].Variance
	}
	p.usual = median(variances)
}

func (p *posterior) closeness(r2 float64) float64 { return 1 / ((r2 + p.blur) * (r2 + p.blur)) }

func (p *posterior) predict(x Matrix, out []Prediction) {
	u, k, distances := make([]float64, len(x)), make([]float64, len(p.centres)), make([]float64, len(p.centres))
	for row := range out {
		p.place(u, x, row)
		var rows, surprises float64
		for j, centre := range p.centres {
			pair := pairOf(u, centre)
			if k[j], distances[j] = p.trend(pair), math.Sqrt(5*pair.r2); p.margin {
				w := p.closeness(pair.r2)
				rows, surprises = rows+w*p.rows[j], surprises+w*p.surprises[j]
			}
		}
		for j, s := range distances { // in a loop of its own, the processor overlaps the exponentials
			k[j] += p.rough * matern(s)
		}
		mean := floats.Dot(k, p.alpha)
		switch out[row] = (Prediction{Mean: mean}); {
		case p.margin:
			// Each centre only lowers the variance, so the work can end once the sign is beyond doubt.
			const beyondDoubt = 20 // deviations
			scale, off := surprises/rows, (mean-p.threshold)/beyondDoubt
			if out[row].Variance = scale * (p.unexplained(u, k, off*off/scale) + p.noise); out[row].Variance <= off*off {
				out[row].Variance = min(out[row].Variance, p.usual)
			}
		case !p.many():
			out[row].Variance = p.unexplained(u, k, p.noise)
		}
	}
}

// unexplained is k(x, x) − |L⁻¹k|², or the first bound on it that is small
// enough. It overwrites k.
func (p *posterior) unexplained(u, k []float64, enough float64) float64 {
	variance := p.at(pairOf(u, u))
	for j := 0; j < len(k) && variance > enough; j++ {
		k[j] = (k[j] - floats.Dot(p.lower[j][:j], k[:j])) / p.lower[j][j]
		variance -= k[j] * k[j]
	}
	return max(variance, 0)
}
