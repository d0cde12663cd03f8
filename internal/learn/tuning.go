package learn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/optimize"
)

// The optimiser moves free parameters, each of which has a normal prior. They are the
// logarithms of the kernel's, but for the weights of its sums, which may be negative.
var usualAmplitudes = []float64{rough: -1, linear: 0, squared: -2, crossed: -2, nearNoise: -6}

const (
	amplitudeSD   = 3    // wide: a factor of 20
	lengthSD      = 0.9  // a wider one lets the model rule out an input too soon
	usualSpan     = 0.5  // of all features together, in lengths: most margins are nearly flat
	weightSD      = 0.15 // a sum then changes by a tenth of a length or so
	runsForWeight = 6    // for each feature; on fewer runs the sums can fit any noise
	firstWeight   = 0.6  // at 0 their gradient would be 0 too
	largestLog    = 10   // beyond it rounding would swamp the noise
)

// logs counts the free parameters that are logarithms.
func (p Process) logs() int { return perLength + (len(p.free)-perLength)/(1+weightedSums) }

func (p Process) kernel() (k kernel) {
	for i, free := range p.free {
		k = append(k, p.weightUnit*free)
		if i < p.logs() {
			k[i] = math.Exp(min(free, largestLog))
		}
	}
	return k
}

// prior gives the centre and the deviation of each free parameter.
func prior(features int) (centres, deviations []float64) {
	usualLength := math.Log(usualSpan / math.Sqrt(float64(features)))
	centres = slices.Concat(usualAmplitudes, slices.Repeat([]float64{usualLength}, features))
	deviations = slices.Concat(slices.Repeat([]float64{amplitudeSD}, perLength), slices.Repeat([]float64{lengthSD}, features))
	for i := range weightedSums * features {
		centres = append(centres, firstWeight*math.Sin(float64(1+i*i))) // so that the sums start apart
		deviations = append(deviations, 1)
	}
	return centres, deviations
}

// likeliest looks for the kernel with the highest marginal likelihood × prior. It
// starts from its own or from the prior's centre, whichever is likelier.
func (p Process) likeliest(d Data) Process {
	const (
		evaluations      = 14     // more would only fit the lengths to chance
		noGain, patience = 0.1, 2 // a log likelihood that gains less in so many steps has converged
		// The optimiser magnifies the last bits, in which processors differ. So what it finds is
		// rounded, to so many steps in a prior's deviation.
		grain = 32
	)
	s, r := d.read(p.scale)
	centres, deviations := prior(len(s.X))
	p.scale = r.Scale
	if len(d.Y) >= runsForWeight*len(s.X) {
		p.weightUnit = weightSD
	}
	p.free = slices.Concat(p.free, centres[len(p.free):])
	runs := observations(s, p.kappa)
	newPosterior(p.kernel(), s.X, runs, fewestSigned).propagate(runs)

	best, least, gradient := p, math.Inf(1), make([]float64, len(centres))
	try := func(free []float64) float64 {
		p.free = slices.Clone(free)
		k := p.kernel()
		cost := k.misfit(s.X, runs, gradient)
		for i := range free {
			slope := p.weightUnit
			if i < p.logs() {
				slope = k[i]
			}
			off := (free[i] - centres[i]) / deviations[i]
			cost += off * off / 2
			gradient[i] = gradient[i]*slope + off/deviations[i]
		}
		if cost < least {
			best, least = p, cost
		}
		return cost
	}
	try(p.free)
	try(centres)
	// The optimiser asks for a gradient right after the cost. If it gives up, the best so far serves.
	problem := optimize.Problem{Func: try, Grad: func(to, _ []float64) { copy(to, gradient) }}
	if d.Stopped != nil {
		problem.Status = func() (optimize.Status, error) { return optimize.NotTerminated, d.Stopped() }
	}
	settings := optimize.Settings{
		FuncEvaluations: evaluations,
		Converger:       &optimize.FunctionConverge{Absolute: noGain, Iterations: patience},
	}
	optimize.Minimize(problem, best.free, &settings, &optimize.LBFGS{Linesearcher: &optimize.MoreThuente{}})
	for i, free := range best.free {
		best.free[i] = math.Round(free/deviations[i]*grain) / grain * deviations[i]
	}
	return best
}
