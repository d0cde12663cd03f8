package active

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/brakerisk/brakerisk/internal/maths"
)

// Variance is an estimator of the variance of the estimate.
type Variance string

const (
	// WithinRounds, the design variance, adds up the spread of the terms in each round.
	WithinRounds Variance = "design"
	// Martingale uses the spread between the rounds' estimates. Before there are
	// MartingaleRounds of them, the design variance stands in.
	Martingale Variance = "martingale"
	// Bootstrap resamples the draws, each with its own term.
	Bootstrap Variance = "bootstrap"
)

// MartingaleRounds is the fewest rounds that the martingale estimator accepts.
const MartingaleRounds = 20

// stdError is √(gᵀΨg), as a root sum of squares of deviations d, with the degrees of
// freedom of its t quantile.
//
// When the model is nearly right, a few draws hold all the observed variance,
// and it is usually too small. So the degrees of freedom are only twice the
// number of deviations that matter, (Σd²)²/Σd⁴, and the variance that the model
// foresaw joins in as one more of them.
func (h history) stdError(estimator Variance) (stdError, freedom float64) {
	const mostForeseen = 12 // times the standard error that the draws show
	var deviations []float64
	foreseen := 0.0
	for k, share := range h.shares {
		round := &h.rounds[k]
		foreseen += share * share * round.Forecast
		// gᵀ(t̂ₖ − t̂), enlarged because t̂ leans towards t̂ₖ by aₖ.
		apart := (h.along(round.totals) - h.along(h.totals)) / math.Sqrt(1-min(share, sure))
		own := []float64{apart}
		if estimator != Martingale || len(h.rounds) < MartingaleRounds {
			own = h.deviations(round, apart)
		}
		if share > 0 {
			deviations = append(deviations, floats.ScaleTo(own, share, own)...)
		}
	}
	observed := floats.Norm(deviations, 2)
	count := math.Pow(observed/floats.Norm(deviations, 4), 4)
	if !maths.Finite(count) {
		count = 1
	}
	if estimator == Bootstrap {
		observed = h.bootstrap(deviations)
	}
	if observed > 0 { // the doubt of a model that knows only yes or no is far too large
		foreseen = min(foreseen, math.Pow(mostForeseen*observed, 2))
	}
	return math.Hypot(observed, math.Sqrt(foreseen/(count+1))), max(1, min(2*count, float64(len(deviations)-1)))
}

// deviations have Σd² = gᵀSₖg/nₖ: they are each draw's term less the mean of its
// round, and each replicate of the pool less the mean of the replicates.
//
// A round that is farther apart from the others than its own spread allows has missed
// something that they found, as a pilot with no hit has. Then that distance
// counts too, as it does for a lone draw, which has no spread.
func (h history) deviations(r *Round, apart float64) (deviations []float64) {
	const tooFar = 4 // standard errors, which chance does not give
	var terms, uncertain []float64
	for i, d := range r.Draws {
		if !d.Scout && r.uncertain(d.Chance) > 0 {
			terms = append(terms, h.along(r.term(i)))
			uncertain = append(uncertain, r.uncertain(d.Chance))
		}
	}
	n, mean := float64(len(terms)), stat.Mean(terms, uncertain)
	for i := 0; i < len(terms) && n > 1; i++ {
		deviations = append(deviations, (terms[i]-mean)*math.Sqrt(uncertain[i]*n/(n-1)))
	}
	parts := float64(len(r.Replicates))
	for _, replicate := range r.Replicates {
		deviations = append(deviations, (h.along(replicate)-h.along(r.Base))/math.Sqrt(parts*(parts-1)))
	}
	if n > 0 && math.Abs(apart) > tooFar*floats.Norm(deviations, 2) {
		deviations = append(deviations, apart)
	}
	return deviations
}
