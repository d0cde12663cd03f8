package learn

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Fitter keeps the model of a quantity up to date, as its runs grow.
type Fitter struct {
	Learner Learner // as it was last tuned
	Model   *Model  // nil until there is something to learn
	runs    int     // at the last tuning
	shallow bool    // its failures are only a hair deep
}

const (
	// Tuning takes long, so it waits until the runs have grown by these factors.
	growth, lateGrowth, lateRuns = 1.15, 2, 300
	// It does not wait if the share that the model leaves unexplained grows this much.
	surprise = 10
	// Rounding is a share so small that the model is exact, and needs no tuning.
	Rounding = 1e-8
)

// Update refits the model, and tunes the learner anew if that is due.
func (f *Fitter) Update(d Data, rng *rand.Rand) {
	if d.Features == nil || len(d.Y) < fewestRuns || slices.Min(d.Y) == slices.Max(d.Y) {
		return
	}
	depth := d.shallowDepth()
	if f.shallow && depth == 0 { // it needs the usual scale again
		f.Model, f.shallow = nil, false
	}
	if !f.shallow {
		f.update(d, rng)
		if depth == 0 || d.Candidates == nil || !f.Model.isTooCoarse(depth, d.Candidates()) {
			return
		}
		f.Model, f.shallow = nil, true
	}
	d.depth = depth
	f.update(d, rng)
}

func (f *Fitter) update(d Data, rng *rand.Rand) {
	earlier := f.Model
	if earlier != nil && earlier.staysExact(d) {
		earlier.errors = make([]float64, len(d.Y))
		return
	}
	if earlier != nil && (earlier.Scores || !d.reachesFar()) {
		f.Model = fit(earlier.Learner, earlier.Scale, d, rng)
		wait := growth
		if f.runs > lateRuns {
			wait = lateGrowth
		}
		left := 1 - f.Model.R2
		if left < Rounding || float64(len(d.Y)) < wait*float64(f.runs) && left < surprise*(1-earlier.R2) {
			return
		}
	}
	tuned, scale := f.Learner.Tune(d)
	f.Learner, f.runs = tuned, len(d.Y)
	f.Model = fit(tuned, scale, d, rng)
}

// staysExact reports whether the model of a margin is exact, and foretells the runs that are new to it.
func (m *Model) staysExact(d Data) bool {
	seen := len(m.errors)
	if !d.Margin || 1-m.R2 >= Rounding || len(d.Y) <= seen {
		return false
	}
	d.Points, d.Y = d.Points[seen:], d.Y[seen:]
	sample, _ := d.read(m.Scale)
	foretold := make([]Prediction, len(d.Y))
	m.predict(sample.X, foretold)
	for i, y := range sample.Y {
		if y*foretold[i].Mean <= 0 || !sample.Censored[i] && square(y-foretold[i].Mean) > Rounding {
			return false
		}
	}
	return true
}

// Follow takes over the tuning of a model of a like quantity, unless its own is
// better by a standard error. The two then err alike, so their difference errs less.
func (f *Fitter) Follow(like *Model, d Data, rng *rand.Rand) {
	if like == nil || f.Model == nil {
		return
	}
	alike := fit(like.Learner, like.Scale, d, rng)
	if f.Model.lead(alike) < 1 {
		f.Model, alike.Reducible = alike, like.Reducible
	}
}

// lead is the paired t statistic: by how many standard errors m errs less than other.
func (m *Model) lead(other *Model) float64 {
	gains := floats.SubTo(make([]float64, len(m.errors)), other.errors, m.errors)
	mean, sd := stat.MeanStdDev(gains, nil)
	return mean / stat.StdErr(sd, float64(len(gains)))
}
