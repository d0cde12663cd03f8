package learn

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Process is a Gaussian process, whose kernel has one length for each feature
// and is fitted by marginal likelihood on a sample of the rows.
//
// It is exact up to mostCentres rows. Beyond that, the other rows enter through
// those centres, each with the variance that the centres leave unexplained as
// extra noise (the FITC approximation of Snelson and Ghahramani).
type Process struct {
	goal
	kernel  *kernel   // nil until tuned
	found   []float64 // the logarithms of its parameters, and last that of the squash
	freedom float64   // how many of its lengths matter
}

const mostCentres = 300

// Name implements Learner.
func (Process) Name() string { return "gp" }

// Fit implements Learner.
func (p Process) Fit(x Matrix, y []float64, rng *rand.Rand) (Predictor, []Prediction) {
	if p.kernel == nil {
		if p, _ = p.tuned(x, y); p.kernel == nil {
			return constant(len(y))
		}
	}
	relevant, k := p.relevant(x)
	places := k.places(relevant)
	post, heldOut := newPosterior(k, places, y, p.goal)
	if post == nil {
		return constant(len(y))
	}
	// The lengths were fitted to these same rows, which flatters their errors.
	optimism := math.Exp(p.freedom / float64(len(y)))
	for i := range heldOut {
		heldOut[i].Mean = y[i] + optimism*(heldOut[i].Mean-y[i])
	}
	predict := func(all Matrix, out []Prediction) {
		x, _ := p.relevant(all)
		post.predict(x, out)
	}
	if p.margin {
		post.scaleLocally(places, y, heldOut)
		return predict, heldOut
	}
	for i := range heldOut {
		heldOut[i].Variance = 0
	}
	return withErrorTrees(predict, heldOut, x, y, rng)
}

// relevant leaves out the features whose lengths are so long that they change
// nothing above the noise.
func (p Process) relevant(x Matrix) (Matrix, *kernel) {
	k, longest := *p.kernel, floats.Max(p.kernel.perLength)
	least := longest * min(0.1*math.Sqrt(k.noise), 0.03)
	var kept Matrix
	k.perLength = nil
	for j, perLength := range p.kernel.perLength {
		if perLength >= least {
			kept, k.perLength = append(kept, x[j]), append(k.perLength, perLength)
		}
	}
	return kept, &k
}

// constant predicts 0, so it loses to any model that has learned something.
func constant(rows int) (Predictor, []Prediction) {
	return func(_ Matrix, out []Prediction) { clear(out) }, make([]Prediction, rows)
}

func median(values []float64) float64 {
	return slices.SortedFunc(slices.Values(values), cmp.Compare)[len(values)/2]
}
