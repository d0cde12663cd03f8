package search

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/importance"
)

// Part is a way to spread draws, with its share of them.
type Part struct {
	Share  float64
	Weight func(candidate int) float64 // on any scale
}

// ByWeight is the part that follows the masses alone.
func (p *Pool) ByWeight(share float64) Part {
	return Part{share, func(i int) float64 { return p.Mass[i] }}
}

// Mix is Σ share·weight/Σweight over the candidates. A part with no weight
// anywhere gives its share to the one after it. It is nil if none has any.
func (p *Pool) Mix(parts ...Part) []float64 {
	chances, spare := make([]float64, len(p.Mass)), 0.0
	for _, part := range parts {
		weights := p.weights(part.Weight)
		spare += part.Share
		if Normalised(weights) != nil {
			floats.AddScaled(chances, spare, weights)
			spare = 0
		}
	}
	return Normalised(chances)
}

// Gauge gives the share that Mix would give each part, and its Σweight.
func (p *Pool) Gauge(parts []Part) (shares, sums []float64) {
	shares, spare := make([]float64, len(parts)), 0.0
	for k, part := range parts {
		sums = append(sums, floats.Sum(p.weights(part.Weight)))
		spare += part.Share
		if sums[k] > 0 {
			shares[k], spare = spare, 0
		}
	}
	return shares, sums
}

func (p *Pool) weights(of func(candidate int) float64) []float64 {
	weights := make([]float64, len(p.Mass))
	for i := range weights {
		weights[i] = of(i)
	}
	return weights
}

// Normalised scales values, in place, to sum to 1. It gives nil if they cannot be.
func Normalised(values []float64) []float64 {
	sum := floats.Sum(values)
	if !(sum > 0 && sum <= math.MaxFloat64) {
		return nil
	}
	for i := range values {
		values[i] /= sum
	}
	return values
}

// The draws that follow the model go in these shares, as far as more runs can remove its doubt.
const (
	anywhere   = 0.12 // by the long-tailed doubt, however light the candidate
	outwards   = 0.17 // by its square, towards the edges
	nextInLine = 0.42 // by rank
	learning   = 0.25 // by the doubt squared, where a run teaches most
	// As far as the doubt is noise, this share allows for its long tails. The rest go by the doubt.
	badLuck   = 0.7
	searching = 0.8 // while all outcomes are alike, this share goes to the edges, and the rest by weight
	// An exact model needs only this share of its draws. It can err only by what it has not
	// seen, so half of the spare ones go to the edges, and half by weight.
	leastNeed = 0.3
	goodFit   = 0.7 // a noisy model with a lower R² has a poor doubt too, and gives up draws to the weights
)

// Parts spreads the draws of a round over the open candidates. Of the share ε that
// ignores the model's doubt, a half goes by weight, since an exception may lie
// anywhere. A third goes to the edges, where a second kind of failure shows first,
// and a sixth checks what the model predicts. The last part is the one by weight.
func (o *Outlook) Parts(explore float64) []Part {
	model, edges, check := 1-explore, explore/3, explore/6
	spare := 0.0
	switch {
	case o.Fallback == Pilot:
		model, edges, check = 0, 0, 0
	case o.Fallback == NoVariation: // go and find something
		model, edges, check = 0, edges+model*searching, 0
	case o.Evidence.Unusual() < importance.Enough:
	case o.IsExact():
		spare = model * (1 - leastNeed)
		model -= spare
	default:
		model *= min(max(o.Fit/goodFit, o.Reducible, leastNeed), 1)
	}
	learned, noise := model*o.Reducible, model*(1-o.Reducible)
	tail := func(i int) float64 { return o.LongTailed[i] }
	return []Part{
		{learned * anywhere, o.within(o.reach, func(i int) float64 { return o.even(i) * tail(i) })},
		{learned * outwards, o.within(o.reach, func(i int) float64 { return math.Sqrt(o.Mass[i]*o.wide[i]) * tail(i) * tail(i) })},
		{learned * nextInLine, o.within(o.modelReach, o.byRank)},
		{learned * learning, o.within(o.modelReach, func(i int) float64 { return o.doubt(i) * o.Doubt[i] })},
		{noise * badLuck, o.within(o.modelReach, func(i int) float64 { return o.Mass[i] * tail(i) * tail(i) })},
		{learned*(1-anywhere-outwards-nextInLine-learning) + noise*(1-badLuck), o.within(o.modelReach, o.doubt)},
		{check, o.within(o.modelReach, o.unusual)},
		{edges + spare/2, o.within(o.reach, o.edge)},
		{1 - model - spare/2 - check - edges, o.within(math.Inf(1), o.ByWeight(0).Weight)},
	}
}

// within is 0 for a candidate that is not open, or lies beyond the reach.
func (o *Outlook) within(reach float64, weight func(int) float64) func(int) float64 {
	return func(i int) float64 {
		if !o.Open[i] || o.farthest[i] > reach {
			return 0
		}
		return weight(i)
	}
}

// doubt is pᵢ·√(gᵀΣᵢg). Drawing by it gives the least variance, if the model is right.
func (o *Outlook) doubt(i int) float64 { return o.Mass[i] * o.Doubt[i] }

// unusual is pᵢ·|gᵀηᵢ − typical|. For a rare risk that is weight × the chance of danger.
func (o *Outlook) unusual(i int) float64 { return o.Mass[i] * math.Abs(o.Predicted[i]-o.typical) }

// edge is the mass under the widened prior.
func (o *Outlook) edge(i int) float64 { return o.wide[i] }

// even spreads over a table by weight, and over a space as its pool was aimed.
func (o *Outlook) even(i int) float64 {
	if o.count == 0 {
		return o.Mass[i]
	}
	return 1 / o.count
}
