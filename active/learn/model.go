package learn

import (
	"context"
	"math"
	"math/rand/v2"
	"sync"

	"gonum.org/v1/gonum/stat"
)

// Model is a fitted learner with calibrated error variances.
type Model struct {
	// Learner is the one that predicted best, or nil where there is too little
	// to learn from.
	Learner Learner
	// R2 is the share of the outcome's variance that it explains out of sample.
	R2 float64

	inputs          Inputs
	features        []feature
	predict         Predictor
	mean, deviation float64 // of the outcome
	floor, scale    float64 // error variance = floor + scale · the learner's own
}

// Useful reports whether the model predicts better than a constant. If not,
// Predict gives the outcome's mean and variance for every unit.
func (m *Model) Useful() bool { return m.R2 > 0.01 }

// Train fits each candidate to y at the points, which are rows of raw inputs,
// and keeps the one with the least out-of-sample error. An exact fit ends the
// contest.
func Train(candidates []Learner, inputs Inputs, points [][]float64, y []float64, rng *rand.Rand) *Model {
	const fewestPoints = 8
	m := &Model{inputs: inputs}
	if len(y) > 0 {
		m.mean, m.deviation = stat.PopMeanStdDev(y, nil)
	}
	if len(y) < fewestPoints || !(m.deviation > 1e-12*math.Abs(m.mean)) {
		return m
	}
	m.features = inputs.features(points)
	x, column := make(Matrix, len(m.features)), make([]float64, len(points))
	inputs.encode(x, m.features, func(j int) []float64 {
		for i, point := range points {
			column[i] = point[j]
		}
		return column
	})
	standard := make([]float64, len(y))
	for i := range y {
		standard[i] = (y[i] - m.mean) / m.deviation
	}

	least := math.Inf(1)
	for _, learner := range candidates {
		predict, heldOut := learner.Fit(x, standard, rng)
		if mse := meanSquaredError(heldOut, standard); mse < least {
			least, m.Learner, m.predict, m.R2 = mse, learner, predict, 1-mse
			m.floor, m.scale = calibrate(heldOut, standard)
		}
		if least < exactFit {
			break
		}
	}
	return m
}

// calibrate scales a learner's variances to its held-out errors r, and blends
// in a constant. It picks the blend under which drawing in proportion to σ
// would have had the least variance, Σσ·Σ(r²/σ).
func calibrate(heldOut []Prediction, y []float64) (floor, scale float64) {
	mse, average := meanSquaredError(heldOut, y), 0.0
	for _, p := range heldOut {
		average += p.Variance / float64(len(y))
	}
	floor = mse
	if average == 0 {
		return floor, 0
	}
	least := 0.97 * mse // a constant costs mse, and only a clear gain replaces it
	for _, share := range []float64{0.5, 0.8, 0.95, 0.99} {
		var sigmas, errors float64
		for i, p := range heldOut {
			sigma := math.Sqrt(1 - share + share*p.Variance/average)
			sigmas += sigma / float64(len(y))
			errors += (y[i] - p.Mean) * (y[i] - p.Mean) / sigma / float64(len(y))
		}
		if sigmas*errors < least {
			least, floor, scale = sigmas*errors, (1-share)*mse, share*mse/average
		}
	}
	return floor, scale
}

// Predict fills out with a prediction for every unit of the population.
func (m *Model) Predict(ctx context.Context, out []Prediction, jobs int) error {
	const block = 8192
	variance := m.deviation * m.deviation
	if !m.Useful() {
		for i := range out {
			out[i] = Prediction{m.mean, variance}
		}
		return nil
	}
	jobs = max(jobs, 1)
	var workers sync.WaitGroup
	for job := range jobs {
		workers.Go(func() {
			x := make(Matrix, len(m.features))
			for from := job * block; from < len(out) && ctx.Err() == nil; from += jobs * block {
				part := out[from:min(from+block, len(out))]
				m.inputs.encode(x, m.features, func(j int) []float64 { return m.inputs.columns[j].Values[from:][:len(part)] })
				m.predict(x, part)
				for i, p := range part {
					part[i] = Prediction{m.mean + m.deviation*p.Mean, variance * (m.floor + m.scale*p.Variance)}
				}
			}
		})
	}
	workers.Wait()
	return ctx.Err()
}
