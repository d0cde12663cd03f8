package learn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat"
)

// tuned finds the likeliest kernel and, for a margin g, the likeliest squash in
// asinh(g/squash), which is 0 for none. The kernel stays nil if none explains y
// clearly better than noise does: with a length for each input, one can seem to
// explain anything.
func (p Process) tuned(x Matrix, y []float64) (Process, float64) {
	rows := tuningSample(x, min(len(y), 140+2*len(x), 200))
	l := likelihood{x: x.rows(rows), all: y, rows: rows, margin: p.margin, size: stat.PopStdDev(y, nil)}
	// Amplitudes, noise, lengths, squash.
	l.usual = slices.Concat([]float64{0, -1, -2, -2, -6}, slices.Repeat([]float64{-0.5 * math.Log(float64(len(x)))}, len(x)), []float64{0})
	found, least := l.maximise(p.found)

	last := len(found) - 1
	k, squash := newKernel(found[:last]), l.squash(found[last])
	p.kernel, p.found, p.freedom = nil, found, 0
	for _, perLength := range k.perLength {
		p.freedom += min(4*perLength/floats.Max(k.perLength), 1)
	}
	read, stretch := l.read(found[last])
	asNoise := float64(len(rows))/2*(1+math.Log(stat.PopVariance(read, nil))) - stretch
	if least+p.freedom*math.Log(float64(len(x)))/2 < asNoise+4 {
		p.kernel = k
	}
	return p, squash
}

// tuningSample takes half its rows from the end, where the latest draws are,
// and each of the others as far as can be from those taken.
func tuningSample(x Matrix, count int) (picked []int) {
	nearest := slices.Repeat([]float64{math.Inf(1)}, len(x[0]))
	for len(picked) < count {
		next := len(nearest) - 1 - len(picked)
		if 2*len(picked) >= count {
			next = floats.MaxIdx(nearest)
		}
		for row := range nearest {
			distance := 0.0
			for _, column := range x {
				distance += (column[row] - column[next]) * (column[row] - column[next])
			}
			nearest[row] = min(nearest[row], distance)
		}
		picked, nearest[next] = append(picked, next), -1
	}
	return picked
}

// likelihood is that of some rows of an outcome, under a weak prior on the
// logarithms of the parameters.
type likelihood struct {
	x      Matrix
	all    []float64 // the outcome
	rows   []int
	margin bool
	size   float64 // the outcome's deviation
	usual  []float64
}

// noSquash is the logarithm from which a squash is left out.
const noSquash = 6

func (l likelihood) squash(log float64) float64 {
	if !l.margin || log >= noSquash {
		return 0
	}
	return l.size * math.Exp(max(log, -25))
}

// read gives the rows squashed and standardised, and Σ log dy/dg, which makes
// the likelihoods of different squashes comparable.
func (l likelihood) read(logSquash float64) (y []float64, stretch float64) {
	squash := l.squash(logSquash)
	all := squashed(l.all, squash)
	mean, deviation := stat.PopMeanStdDev(all, nil)
	for _, row := range l.rows {
		if y, stretch = append(y, (all[row]-mean)/deviation), stretch-math.Log(deviation); squash > 0 {
			stretch -= math.Log(math.Hypot(squash, l.all[row]))
		}
	}
	return y, stretch
}

// cost is −log of likelihood × prior, with its gradient unless that is nil.
func (l likelihood) cost(logs, gradient []float64) float64 {
	const priorVariance, nudge = 16, 1e-5
	last := len(logs) - 1
	y, stretch := l.read(logs[last])
	cost, byY := newKernel(logs[:last]).misfit(l.x, y, gradient)
	if gradient != nil {
		nudged, nudgedStretch := l.read(logs[last] + nudge)
		gradient[last] = (floats.Dot(byY, floats.SubTo(nudged, nudged, y)) - (nudgedStretch - stretch)) / nudge
	}
	for i := range last {
		off := logs[i] - l.usual[i]
		if cost += off * off / 2 / priorVariance; gradient != nil {
			gradient[i] += off / priorVariance
		}
	}
	return cost - stretch
}

// maximise runs L-BFGS from the best of a few starts, among them what was found earlier.
func (l likelihood) maximise(earlier []float64) (best []float64, least float64) {
	last, least := len(l.usual)-1, math.Inf(1)
	try := func(logs, gradient []float64) float64 {
		cost := l.cost(logs, gradient)
		if cost < least || best == nil {
			best, least = slices.Clone(logs), cost
		}
		return cost
	}
	sizes := make([]float64, len(l.all))
	for i, value := range l.all {
		sizes[i] = math.Abs(value) / l.size
	}
	strong := math.Log(min(median(sizes), 1) + 1e-9)
	for _, start := range [][3]float64{{-0.5, -14, noSquash}, {1, -8, noSquash}, {0, -8, strong}, {1.5, -8, strong + 1}, {0, -2, noSquash}, {2, -2, noSquash}} {
		logs := slices.Clone(l.usual)
		floats.AddConst(start[0], logs[amplitudes:last])
		logs[4], logs[last] = start[1], start[2]
		try(logs, nil)
	}
	evaluations := 30 + min(len(l.x), 30)
	if len(earlier) == len(l.usual) {
		fresh := least
		for _, squash := range []float64{earlier[last], min(earlier[last], 1)} { // with none, its gradient is 0
			try(append(slices.Clone(earlier[:last]), squash), nil)
		}
		if least < fresh && len(l.rows) > 80 {
			evaluations /= 2
		}
	}

	// The optimiser asks for the value and then for the gradient at the same place.
	latest := make([]float64, len(l.usual))
	optimize.Minimize(optimize.Problem{
		Func: func(logs []float64) float64 { return try(logs, latest) },
		Grad: func(gradient, _ []float64) { copy(gradient, latest) },
	}, best, &optimize.Settings{
		FuncEvaluations: evaluations, Converger: &optimize.FunctionConverge{Absolute: 0.1, Iterations: 3},
	}, &optimize.LBFGS{Linesearcher: &optimize.MoreThuente{DecreaseFactor: 1e-4, CurvatureFactor: 0.9}}) // if it gives up, the best so far serves
	return best, least
}
