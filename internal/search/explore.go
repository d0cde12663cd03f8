package search

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/scenario"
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

// The draws that follow the model go in these shares, and the rest by its doubt.
const (
	learning = 0.55 // by the doubt squared, where a run teaches most; less as the doubt is noise
	anywhere = 0.12 // by the long-tailed doubt, however light the candidate
	farOut   = 0.1  // by the long-tailed doubt, at the edges
	// A model needs all those draws while its relative doubt times its runs is above
	// sureEnough, and always leastNeed of them. A surer one is more likely to err by what
	// it has not seen, so half of the spare draws go far out, and half by weight.
	sureEnough, leastNeed = 40, 0.3
	goodFit               = 0.7 // a model with a lower R² has a poor doubt too, and gives up draws to the weights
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
		model, edges, check = 0, edges+model/2, 0
	case o.Evidence.Unusual() >= importance.Enough:
		model *= min(max(o.Fit/goodFit, leastNeed), 1)
		spare = model * (1 - min(max(o.relativeDoubt*float64(len(o.Runs))/sureEnough, leastNeed), 1))
		model -= spare
	}
	return []Part{
		{model * anywhere, o.within(o.reach, func(i int) float64 { return o.even(i) * o.LongTailed[i] })},
		{model*farOut + spare/2, o.within(o.reach, func(i int) float64 { return o.wide[i] * o.LongTailed[i] })},
		{model * learning * o.Reducible, o.within(o.modelReach, func(i int) float64 { return o.doubt(i) * o.Doubt[i] })},
		{model * (1 - anywhere - farOut - learning*o.Reducible), o.within(o.modelReach, o.doubt)},
		{check, o.within(o.modelReach, o.unusual)},
		{edges, o.within(o.reach, o.edge)},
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

// A reach is how many deviations out an input may lie.
const (
	firstReach   = 4.5   // before any hit; 1 scenario in 300,000 lies farther out on one side
	negligible   = 1e-3  // after one, a tail that holds this share of the risk cannot matter
	smallestRisk = 1e-20 // no danger that is rarer is sought
	lastReach    = 10    // holds such a risk, with room to spare
)

// bounds sum up a pool for the rules of exploring.
type bounds struct {
	// relativeDoubt is about the relative error that one draw would leave, by the model.
	relativeDoubt float64
	// The reach of the draws that look for surprises, and of those that follow the model.
	reach, modelReach float64
}

func (o *Outlook) setBounds() {
	least, most := o.Evidence.Span(&o.Target, o.Gradient)
	var unusual, doubt, danger float64 // the last is the mass of the predicted hits
	for i, mass := range o.Mass {
		unusual += o.unusual(i)
		doubt += o.doubt(i)
		if math.Abs(o.Predicted[i]-o.typical) > (most-least)/2 {
			danger += mass
		}
	}
	o.relativeDoubt, o.reach, o.modelReach = math.Inf(1), firstReach, firstReach
	risk := unusual / (most - least)
	if risk > smallestRisk && o.Evidence.Unusual() > 0 {
		o.reach = -scenario.ScoreOf(negligible * min(risk, 1))
	}
	if unusual > 0 {
		o.relativeDoubt = doubt / unusual
	}
	if danger > smallestRisk || o.Evidence.Unusual() > 0 {
		o.modelReach = lastReach
	}
}
