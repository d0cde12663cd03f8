package learn

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// posterior is a Gaussian process, as a ridge regression on coordinates φ with
// φ·φ′ ≈ k. Those come from some of the runs, the centres. What they leave
// unexplained of another run counts as noise (FITC; Snelson and Ghahramani, 2006).
type posterior struct {
	kernel  kernel
	centres Matrix
	lower   triangle  // L, with L·Lᵀ the centres' covariance, so that φ = L⁻¹k
	phi     Matrix    // a row for each run
	left    []float64 // of each run: k − φ·φ
	ridge   ridge
}

// newPosterior picks centres one by one, each the run whose variance, against its
// noise, those before it explain least. That is a pivoted Cholesky factorisation.
func newPosterior(k kernel, x Matrix, runs []observation, mostCentres int) *posterior {
	const (
		negligible = 0.05 // of a run's noise: what is left then changes nothing
		leastPivot = 1e-3 // of the largest: a smaller one would magnify rounding
	)
	places := k.places(x)
	p := &posterior{kernel: k, phi: make(Matrix, len(runs))}
	for _, u := range places {
		p.left = append(p.left, k.variance(u))
	}
	paired := make([]pair, len(runs))
	for len(p.centres) < mostCentres {
		next, highest, least := -1, negligible, leastPivot*floats.Max(p.left)
		for i, run := range runs {
			need := p.left[i] / k.noise()
			if run.sign == 0 {
				need = p.left[i] / (k.noise() + run.variance)
			}
			if need > highest && p.left[i] > least {
				next, highest = i, need
			}
		}
		if next < 0 && p.centres != nil {
			break
		}
		next = max(next, 0) // there must be one
		root, pivot := math.Sqrt(p.left[next]), p.phi[next]
		pairs(places[next], places, paired)
		for i := range runs {
			coordinate := (k.at(paired[i]) - floats.Dot(p.phi[i], pivot)) / root
			p.phi[i] = append(p.phi[i], coordinate)
			p.left[i] = max(p.left[i]-square(coordinate), 0)
		}
		p.phi[next][len(p.centres)], p.left[next] = root, 0 // as they are but for rounding, which could leave L singular
		p.centres = append(p.centres, places[next])
		p.lower = append(p.lower, p.phi[next])
	}
	return p
}

// condition takes in the runs, and predicts each from the others.
func (p *posterior) condition(runs []observation) (heldOut []Prediction) {
	var values, noises []float64
	for i, run := range runs {
		values = append(values, run.value)
		noises = append(noises, p.left[i]+p.kernel.noise()+run.variance)
	}
	p.ridge, heldOut = newRidge(p.phi, values, noises)
	for i := range heldOut {
		p.addNoise(&heldOut[i], p.left[i])
	}
	return heldOut
}

// addNoise adds what the centres leave unexplained, and the noise at the threshold, σ₀².
func (p *posterior) addNoise(to *Prediction, left float64) {
	to.Variance += max(left, 0) + p.kernel.noise()
	to.Reducible = 1 - p.kernel.noise()/to.Variance
}

func (p *posterior) predict(x Matrix, out []Prediction) {
	places, phi := p.kernel.places(x), NewMatrix(len(p.centres), len(out))
	paired := make([]pair, len(places))
	for j, centre := range p.centres {
		pairs(centre, places, paired)
		for row := range paired {
			phi[j][row] = p.kernel.at(paired[row])
		}
	}
	explained := p.lower.solveAll(phi)
	copy(out, p.ridge.at(phi))
	for row, u := range places {
		p.addNoise(&out[row], p.kernel.variance(u)-explained[row])
	}
}
