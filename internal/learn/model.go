package learn

import (
	"context"
	"math/rand/v2"
	"sync"

	"gonum.org/v1/gonum/stat"
)

// Data is the runs that tell of one quantity.
type Data struct {
	Points   Matrix // a row of inputs for each run
	Y        []float64
	Features []Feature
	// Margin says that the outcome is 1 where Y is negative, and else 0. Then Y may be infinite.
	Margin   bool
	PoolSize int // about how many predictions a round needs
	// Candidates, if set, gives the columns of some scenarios that could be drawn.
	Candidates func() Matrix
	// Stopped, if set, is asked while tuning. An error cuts that short.
	Stopped func() error

	depth float64 // see shallowDepth
}

// fewestRuns is the least that anything is learned from.
const fewestRuns = 8

// Outcome is what a model is to predict of a run.
func (d Data) Outcome(run int) float64 {
	switch {
	case !d.Margin:
		return d.Y[run]
	case d.Y[run] < 0:
		return 1
	}
	return 0
}

// Model is a fitted learner.
type Model struct {
	Learner Learner
	// R2 is the share of the variation that it predicts in runs which it did not
	// see: of the outcome or of its margin, whichever is larger.
	R2        float64
	Reducible float64 // the mean over the runs: see Prediction

	Blur float64 // how far the threshold of its margin may be out

	reading
	features []Feature
	predict  Predictor
	errors   []float64 // (y − η)² of each run, held out
}

func fit(learner Learner, scale Scale, d Data, rng *rand.Rand) *Model {
	sample, r := d.read(scale)
	predict, heldOut := learner.Fit(sample, rng)
	m := &Model{Learner: learner, reading: r, features: d.Features, predict: predict}
	var outcomes, measured, misses []float64
	for i, p := range heldOut {
		outcomes = append(outcomes, d.Outcome(i))
		m.errors = append(m.errors, square(outcomes[i]-r.believe(p, 1).Mean))
		m.Reducible += p.Reducible / float64(len(heldOut))
		if !sample.Censored[i] {
			measured = append(measured, sample.Y[i])
			misses = append(misses, square(sample.Y[i]-p.Mean))
		}
	}
	m.R2 = max(explained(outcomes, m.errors), explained(measured, misses))
	if stat.Mean(misses, nil) > Rounding { // in units of the usual size: one huge outcome makes any R² look exact
		m.R2 = min(m.R2, 1-2*Rounding)
	}
	if 1-m.R2 < Rounding { // what it takes for noise is none
		m.Reducible = 1
	}
	return m
}

// explained is R², or 0 if that is negative or rests on too few values.
func explained(values, squaredErrors []float64) float64 {
	left := stat.Mean(squaredErrors, nil) / stat.PopVariance(values, nil)
	if left < 1 && len(values) >= fewestRuns {
		return 1 - left
	}
	return 0
}

// Believe gives a belief for each row of the inputs' columns. inflate is a factor
// on the variance of the model's errors.
func (m *Model) Believe(ctx context.Context, inputs Matrix, inflate float64, jobs int) []Belief {
	const block = 128 // rows at a time, which fit in the processor's cache
	beliefs := make([]Belief, len(inputs[0]))
	blur := m.compress(m.Blur / m.unit)
	var workers sync.WaitGroup
	for job := range jobs {
		workers.Go(func() {
			for from := job * block; from < len(beliefs) && ctx.Err() == nil; from += jobs * block {
				out := make([]Prediction, min(block, len(beliefs)-from))
				m.predict(encode(m.features, m.Scores, inputs, from, from+len(out)), out)
				for i, p := range out {
					p.Variance += blur * blur
					beliefs[from+i] = m.believe(p, inflate)
				}
			}
		})
	}
	workers.Wait()
	return beliefs
}
