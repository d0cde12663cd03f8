package learn

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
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

	task            Task
	features        []feature
	logs            bool // some features are logarithms
	view            view
	mean, deviation float64 // of the outcome, as the view reads it
	least, most     float64 // of the same, as a standard score
	predict         Predictor
	floor, scale    float64  // error variance = floor + scale · the learner's own
	loss            float64  // by which models compete
	tunings         []tuning // of the contest that it won
}

// Useful reports whether the model predicts better than a constant.
func (m *Model) Useful() bool { return m.R2 > 0.01 }

// Exact reports whether it has predicted every row, but for rounding.
func (m *Model) Exact() bool { return m.R2 > 1-exactFit }

// OfMargin reports whether it predicts a margin. A model of a margin's sign
// predicts the chance that it is negative instead.
func (m *Model) OfMargin() bool { return m.task.Margin && m.view.kind != signOnly }

// Refit fits the same learner, with the same settings, to more points. If those
// take it by surprise, the learners compete anew.
func (m *Model) Refit(points [][]float64, y []float64, rng *rand.Rand) *Model {
	again := *m
	if m.Learner == nil || !again.fit(points, y, rng) || 1-again.R2 > min(5*(1-m.R2)+0.02, 100*(1-m.R2)+0.005) {
		return Train(m.task, points, y, m, rng)
	}
	return &again
}

func (m *Model) encoded(points [][]float64) Matrix {
	return encode(make(Matrix, len(m.features)), m.features, Columns(m.task.Inputs, points), 0, len(points))
}

func (m *Model) read(y []float64) (values []float64, bound []bool) {
	if m.task.Margin {
		return m.view.of(y)
	}
	return squashed(y, m.view.linearTo), nil
}

func (m *Model) standard(y []float64) []float64 {
	standard := make([]float64, len(y))
	for i := range y {
		standard[i] = (y[i] - m.mean) / m.deviation
	}
	return standard
}

// fit reports false if it came to nothing that can be judged.
func (m *Model) fit(points [][]float64, raw []float64, rng *rand.Rand) bool {
	x := m.encoded(points)
	y, bound := m.read(raw)
	y = m.standard(y)
	m.least, m.most = slices.Min(y), slices.Max(y)
	threshold := -m.mean / m.deviation
	var heldOut []Prediction
	if bound != nil {
		// A row that only has a bound takes the value that the other rows predict
		// for it. It teaches, and is judged, only where that breaks the bound.
		rows, guesses := without(bound, len(y)), make([]Prediction, len(y))
		predict, _ := m.Learner.Fit(x.rows(rows), pick(y, rows), rng)
		predict(x, guesses)
		for i, guess := range guesses {
			off := guess.Mean - threshold
			if bound[i] = bound[i] && off*raw[i] > 0; bound[i] {
				y[i] = guess.Mean
			} else if raw[i]*m.view.side < 0 && math.Abs(off) < math.Abs(y[i]-threshold) {
				y[i] = threshold - off // beyond a jump only the sign is known, and a near miss must not bend the model
			}
		}
	}
	m.predict, heldOut = m.Learner.Fit(x, y, rng)
	judged := without(bound, len(y))
	errors, values := pick(heldOut, judged), pick(y, judged)
	m.loss = meanSquaredError(errors, values) / stat.PopVariance(values, nil)
	if m.R2 = 1 - m.loss; m.OfMargin() {
		m.floor, m.scale = calibrateNear(errors, values, threshold)
		m.R2 = explainedNear(errors, values, threshold)
	} else {
		m.floor, m.scale = calibrate(errors, values)
	}
	if m.task.Margin {
		if m.loss = m.signLoss(heldOut, raw); cuts(m.Learner) && m.view.kind != signOnly {
			m.loss *= 1.3 // trees cannot see a trend go on, into the tails where rare danger lies
		}
	}
	if !m.task.Margin && m.view.linearTo == 0 && skewedBeyond(raw) > 0 {
		m.loss++ // it fits the few largest at the cost of the rest, so it wins only if it is exact
	}
	return !math.IsNaN(m.loss + m.R2)
}

// explainedNear is R² with the far quarter of the margins flattened, so that the
// errors at a few wild ones do not hide a good fit near the threshold.
func explainedNear(heldOut []Prediction, y []float64, threshold float64) float64 {
	sizes, seen := make([]float64, len(y)), make([]float64, len(y))
	for i := range y {
		sizes[i] = math.Abs(y[i] - threshold)
	}
	slices.Sort(sizes)
	far, errors := max(sizes[len(y)*3/4], sizes[len(y)-1]/1e3, sizes[max(len(y)-fewestPoints, 0)]), 0.0
	for i := range y {
		seen[i] = math.Tanh((y[i] - threshold) / far)
		errors += math.Pow(math.Tanh((heldOut[i].Mean-threshold)/far)-seen[i], 2) / float64(len(y))
	}
	return 1 - errors/stat.PopVariance(seen, nil)
}

// signLoss grows with the chance given to the sign that did not come. Its cube
// root is about a row's error over its margin, so every row has a say, and not
// only the few that lie on the threshold.
func (m *Model) signLoss(heldOut []Prediction, margins []float64) (loss float64) {
	for i, p := range heldOut {
		p = m.restore(p)
		wrong := min(max(p.Mean, 0.005), 0.995) // if the margin was positive
		if m.OfMargin() {
			if wrong = p.Surprise(); p.Mean < 0 != (margins[i] < 0) {
				wrong = 1 - wrong
			}
		} else if margins[i] < 0 {
			wrong = 1 - wrong
		}
		loss += (math.Cbrt(wrong) - math.Log1p(-min(wrong, 1-1e-4))/4) / float64(len(margins))
	}
	return loss
}

// restore gives a prediction its units. Beyond the rows that it saw, a curve can
// run wild, so a value stays within half the outcomes' range of them.
func (m *Model) restore(p Prediction) Prediction {
	if leeway := (m.most - m.least) / 2; !m.OfMargin() && !m.Exact() {
		p.Mean = min(max(p.Mean, m.least-leeway), m.most+leeway)
	}
	p = Prediction{m.mean + m.deviation*p.Mean, m.deviation * m.deviation * (m.floor + m.scale*p.Variance)}
	if size := m.view.linearTo; size > 0 { // by the delta method
		return Prediction{size * math.Sinh(p.Mean), math.Pow(size*math.Cosh(p.Mean), 2) * p.Variance}
	}
	return p
}

// Predict fills out with a prediction for each row of the inputs' columns. The
// model must have a Learner.
func (m *Model) Predict(ctx context.Context, columns [][]float64, out []Prediction, jobs int) error {
	const block = 1024
	jobs = max(jobs, 1)
	var workers sync.WaitGroup
	for job := range jobs {
		workers.Go(func() {
			x := make(Matrix, len(m.features))
			for from := job * block; from < len(out) && ctx.Err() == nil; from += jobs * block {
				part := out[from:min(from+block, len(out))]
				m.predict(encode(x, m.features, columns, from, from+len(part)), part)
				for i, p := range part {
					part[i] = m.restore(p)
				}
			}
		})
	}
	workers.Wait()
	return ctx.Err()
}
