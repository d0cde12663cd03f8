package learn

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/scenario"
)

// Process is a Gaussian process, the learner that suits most simulators. It rests
// on three ideas:
//
//   - Far values are trusted less: see observation.
//   - A run may tell only its sign: see Piles and propagate.
//   - The runs near the threshold pick the scales: see Tune.
type Process struct {
	scale      Scale
	kappa      float64   // κ: see observation
	weightUnit float64   // of the weights of its sums; 0 until there are runs enough for them
	free       []float64 // the kernel's parameters, as the optimiser moves them
}

// Name implements Learner.
func (Process) Name() string { return "gp" }

const (
	// A prediction takes time in the square of the centres, so a large pool has fewer.
	// A threshold needs more of them than a value, where a rough fit serves.
	mostCentres, centresTimesPool = 200, 3_200_000
	fewestSigned, fewestUnsigned  = 100, 30
	// Tuning takes time in the cube of the runs, so it uses a sample of them.
	runsForScale, runsForKernel = 100, 250
)

// Fit implements Learner.
func (p Process) Fit(s Sample, rng *rand.Rand) (Predictor, []Prediction) {
	runs, centres := observations(s, p.kappa), min(mostCentres, centresTimesPool/s.PoolSize)
	if s.Signed && p.kappa == usualKappa && len(runs) <= lateRuns { // more would follow so few runs of a ragged margin too closely
		centres = fewestSigned
	}
	if s.Signed {
		post := newPosterior(p.kernel(), s.X, runs, max(centres, fewestSigned))
		return post.predict, post.propagate(runs)
	}
	post := newPosterior(p.kernel(), s.X, runs, max(centres, fewestUnsigned))
	return withErrorTrees(post.predict, post.condition(runs), s, rng)
}

// farValues are the ways to take outcomes far from the threshold: as good to only a quarter, as they
// are, or compressed from a half, a tenth or a hundredth of the usual size on.
var farValues = []farValue{{0, usualKappa}, {0, 0}, {2, mildKappa}, {10, 0.1}, {100, mildKappa}}

type farValue struct{ compression, kappa float64 }

// The usual way errs least on ragged margins, where any other can seem this much better by chance.
const usualKappa, headStart = 0.25, 20

// A compressed value is good to a few percent.
const mildKappa = 0.03

// Tune implements Learner. It tries each way to take far values, and then the other
// scale of the inputs. Each gets its likeliest kernel, and the least loss wins.
func (p Process) Tune(d Data) (Learner, Scale) {
	// Only the amplitudes go on from the last tuning. Lengths and sums would stay stuck where fewer runs put them.
	p.free = p.free[:min(len(p.free), perLength)]
	few, many := d.spaced(runsForScale), d.spaced(runsForKernel)
	best, least := p, math.Inf(1)
	try := func(scores bool, compression, kappa float64) {
		trial := p
		trial.scale, trial.kappa = Scale{Scores: scores, Compression: compression, Floor: true}, kappa
		trial = trial.likeliest(few)
		loss := trial.loss(many)
		if d.Margin && kappa == usualKappa {
			loss -= headStart
		}
		if loss < least || least == math.Inf(1) {
			best, least = trial, loss
		}
	}
	ways := farValues
	if d.Margin && !slices.Contains(Piles(d.Y), false) { // no run tells more than its sign, so none is far
		ways = ways[1:2]
	}
	if d.depth > 0 { // the least loss would go to a model that fits all but the failures
		ways = []farValue{{1 / d.depth, mildKappa}}
	}
	onlyScores := d.reachesFar() || d.depth > 0
	for _, way := range ways {
		try(p.scale.Scores || onlyScores, way.compression, way.kappa)
	}
	if !onlyScores {
		try(!p.scale.Scores, best.scale.Compression, best.kappa)
	}
	if few.spansDecades() && d.depth == 0 {
		try(true, logarithmic, 0.1)
	}
	best = best.likeliest(many)
	s, _ := many.read(best.scale)
	if slices.Contains(s.Censored, true) { // the pseudo-values have moved with the kernel
		best = best.likeliest(many)
	}
	return best, best.scale
}

// reachesFar reports whether an input, as it is, lies so far out in a heavy tail that its
// fourth power in a kernel would round the other runs away.
func (d Data) reachesFar() bool {
	const mostSpreads = 100
	return slices.ContainsFunc(encode(d.Features, false, Transposed(d.Points), 0, len(d.Y)), func(x []float64) bool {
		return floats.Norm(x, math.Inf(1)) > mostSpreads
	})
}

// logarithmic is a compression that reads any outcome by its sign and its logarithm.
const logarithmic = 1e40

// spansDecades reports whether the quartiles of the margins' sizes lie many powers of ten apart.
func (d Data) spansDecades() bool {
	const lowerQuartile, ofTheUpper = 0.25, 1e-3
	s, _ := d.read(Scale{Floor: true})
	return d.Margin && slices.Contains(s.Censored, false) && sizeAt(lowerQuartile, s.Y, s.Censored) < ofTheUpper
}

// loss is −log of the chance that each run gets from the others: of its value in
// its own units or, in the half that lies farther from the threshold, of its sign
// alone. The likelihood itself would favour a good fit where none is needed.
func (p Process) loss(d Data) (loss float64) {
	const median, leastChance = 0.5, 1e-9 // the latter so that one wrong sign cannot decide
	s, _ := d.read(p.scale)
	runs, near := observations(s, p.kappa), sizeAt(median, s.Y, s.Censored)
	for i, others := range newPosterior(p.kernel(), s.X, runs, fewestSigned).propagate(runs) {
		y := s.Y[i]
		if runs[i].sign != 0 || s.Signed && math.Abs(y) > near {
			z := math.Copysign(1, y) * others.Mean / math.Sqrt(others.Variance)
			loss -= math.Log(max(scenario.Below(z), leastChance))
		} else {
			_, slope := p.scale.expand(y)
			variance := others.Variance + runs[i].variance
			loss += math.Log(slope) + (math.Log(variance)+square(y-others.Mean)/variance)/2
		}
	}
	return loss
}

// spaced picks at most count runs, evenly from first to last.
func (d Data) spaced(count int) Data {
	var picked []int
	count = min(count, len(d.Y))
	for i := range count {
		picked = append(picked, i*len(d.Y)/count)
	}
	d.Points, d.Y = Pick(d.Points, picked), Pick(d.Y, picked)
	return d
}
