package learn

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/brakerisk/brakerisk/scenario"
)

// Task says what to learn from, and what for.
type Task struct {
	Candidates []Learner
	Inputs     []scenario.Input
	Learned    []int // the inputs that may be used; nil for all
	// Margin says that only the sign of y is wanted. Then y may be infinite.
	Margin bool
	Units  int // about how many predictions a round needs
}

// Train fits each candidate to y at the points, which are rows of inputs, and
// keeps the one that does best out of sample: by squared error or, for a
// margin, by how well it tells the sign. An exact fit ends the contest. The
// winner of an earlier one, if there is any, takes part as it is.
func Train(task Task, points [][]float64, y []float64, earlier *Model, rng *rand.Rand) *Model {
	best := &Model{task: task, loss: math.Inf(1)}
	plain, logs := chooseFeatures(task, points, false), chooseFeatures(task, points, true)
	if len(y) < fewestPoints || plain == nil {
		return best
	}
	var entries []*Model
	readings := []view{{}}
	if task.Margin {
		readings = views(y)
	} else if size := skewedBeyond(y); size > 0 {
		readings = []view{{linearTo: size}, {}}
	}
	for _, learner := range task.Candidates {
		for place, v := range readings {
			if place == 0 || len(task.Candidates) == 1 || suits(learner, v) {
				entries = append(entries, &Model{Learner: learner, task: task, features: plain, view: v})
			}
		}
		if _, boosting := learner.(Boosting); !boosting && !slices.Equal(plain, logs) {
			entries = append(entries, &Model{Learner: learner, task: task, features: logs, view: readings[0], logs: true})
		}
	}
	if earlier != nil && earlier.Learner != nil {
		if again := *earlier; again.fit(points, y, rng) && !again.Exact() {
			best = &again
		}
	}
	var tunings []tuning
	for _, m := range entries {
		last := m.lastTuning(earlier)
		if last.hopeless(len(y)) && !(m.view == readings[0] && !m.logs && m.OfMargin() && len(y) < 400) {
			tunings = append(tunings, last)
			continue
		}
		fitted := m.prepare(points, y, last.found) && m.fit(points, y, rng)
		if fitted && (m.loss < best.loss || m.Exact()) {
			best = m
		}
		if p, costly := m.Learner.(Process); costly {
			tunings = append(tunings, tuning{m.view.kind, m.logs, p.found, len(y), m.loss})
			if !fitted {
				tunings[len(tunings)-1].loss = math.Inf(1)
			}
		}
		if best.Exact() {
			break
		}
	}
	for i := range tunings {
		if tunings[i].rows == len(y) {
			tunings[i].loss /= best.loss
		}
	}
	best.tunings = tunings
	return best
}

// skewedBeyond is the usual size of values of which a few are far larger, and else 0.
func skewedBeyond(y []float64) float64 {
	sizes := make([]float64, len(y))
	for i, value := range y {
		sizes[i] = math.Abs(value)
	}
	if usual := median(sizes); usual > 1e-9*slices.Max(sizes) && slices.Max(sizes) > 100*usual {
		return usual
	}
	return 0
}

// suits keeps the contest short. Cuts suit a bare sign, while curves gain from
// seeing only the smooth part of a margin.
func suits(learner Learner, v view) bool { return cuts(learner) == (v.kind == signOnly) }

func cuts(learner Learner) bool {
	switch learner.(type) {
	case Forest, Boosting:
		return true
	}
	return false
}

// tuning is how a Gaussian process, the one costly learner, last fared under one
// view. The next contest starts from what it found.
type tuning struct {
	kind  viewKind
	logs  bool
	found []float64
	rows  int
	loss  float64 // over the winner's
}

// hopeless spares a process that lost clearly, until there are many more rows. With
// few rows it costs little, and much can change.
func (t tuning) hopeless(rows int) bool { return t.rows >= 50 && t.loss > 1.2 && rows < 5*t.rows/2 }

func (m *Model) lastTuning(earlier *Model) tuning {
	if _, costly := m.Learner.(Process); costly && earlier != nil {
		for _, t := range earlier.tunings {
			if t.kind == m.view.kind && t.logs == m.logs {
				return t
			}
		}
	}
	return tuning{}
}

// prepare fixes what later refits keep: the scale of y, and the kernel of a
// process. It reports false if there is nothing to learn.
func (m *Model) prepare(points [][]float64, raw, start []float64) bool {
	y, bound := m.read(raw)
	rows := without(bound, len(y))
	y = pick(y, rows)
	if m.mean, m.deviation = stat.PopMeanStdDev(y, nil); !(m.deviation > 1e-12*math.Abs(m.mean)) {
		return false
	}
	p, costly := m.Learner.(Process)
	if !costly {
		return true
	}
	p.margin, p.units, p.found = m.OfMargin(), m.task.Units, start
	p, m.view.squash = p.tuned(m.encoded(pick(points, rows)), y)
	m.mean, m.deviation = stat.PopMeanStdDev(squashed(y, m.view.squash), nil)
	p.threshold = -m.mean / m.deviation
	m.Learner = p
	return p.kernel != nil
}

// without lists the rows that are not marked.
func without(marked []bool, count int) (rows []int) {
	for row := range count {
		if marked == nil || !marked[row] {
			rows = append(rows, row)
		}
	}
	return rows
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

// calibrateNear does the same for a margin, by the half of the rows that lie
// nearest to the threshold: errors elsewhere change no sign.
func calibrateNear(heldOut []Prediction, y []float64, threshold float64) (floor, scale float64) {
	rows := without(nil, len(y))
	distance := func(row int) float64 { return min(math.Abs(y[row]-threshold), math.Abs(heldOut[row].Mean-threshold)) }
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })
	rows = rows[:max(len(rows)/2, min(len(rows), 2*fewestPoints))]
	squares := make([]float64, len(rows))
	for i, row := range rows {
		squares[i] = math.Pow(y[row]-heldOut[row].Mean, 2)
	}
	floor = 0.1*median(squares) + 1e-24
	for i, row := range rows {
		squares[i] /= heldOut[row].Variance + floor
	}
	scale = tamedMean(squares)
	return floor*scale + 1e-24, scale
}

// tamedMean lets no value count for more than 20 times the ninth decile. One row
// at a kink would else put the whole margin in doubt.
func tamedMean(values []float64) (mean float64) {
	limit := 20 * slices.Sorted(slices.Values(values))[(len(values)-1)*9/10]
	for _, value := range values {
		mean += min(value, limit) / float64(len(values))
	}
	return mean
}
