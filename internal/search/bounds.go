package search

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/scenario"
)

// A reach is how many deviations out an input may lie.
const (
	firstReach   = 4.5   // before any hit; 1 scenario in 300,000 lies farther out on one side
	negligible   = 1e-3  // after one, a tail that holds this share of the risk cannot matter
	smallestRisk = 1e-20 // no danger that is rarer is sought
	lastReach    = 10    // holds such a risk, with room to spare
)

// bounds sum up a pool for the rules of exploring.
type bounds struct {
	// The reach of the draws that look for surprises, and of those that follow the model.
	reach, modelReach float64
	span              float64   // of the outcomes
	ranks             []float64 // for each band: R, plus the mass that is at least so doubtful
}

func (o *Outlook) setBounds() {
	least, most := o.Evidence.Span(&o.Target, o.Gradient)
	o.bounds = bounds{firstReach, firstReach, most - least, make([]float64, bands)}
	var risk, danger, doubt float64 // the second is the mass of the predicted hits
	for i, mass := range o.Mass {
		risk += o.unusual(i) / o.span
		doubt += o.doubt(i) / o.span
		if math.Abs(o.Predicted[i]-o.typical) > o.span/2 {
			danger += mass
		}
		o.ranks[o.band(i)] += mass
	}
	o.ranks[0] += max(min(risk, doubt), smallestRisk)
	floats.CumSum(o.ranks, o.ranks)
	if risk > smallestRisk && o.Evidence.Unusual() > 0 {
		o.reach = -scenario.ScoreOf(negligible * min(risk, 1))
	}
	if danger > smallestRisk || o.Evidence.Unusual() > 0 {
		o.modelReach = lastReach
	}
}

// The bands of the long-tailed doubt are 2% wide, and go down to 2e-9 of the span.
const bands, bandWidth = 1000, 0.02

func (o *Outlook) band(i int) int {
	if !(o.LongTailed[i] > 0) {
		return bands - 1
	}
	return int(min(max(math.Log(o.span/o.LongTailed[i])/bandWidth, 0), bands-1))
}

// byRank is pᵢ·(R/(R + rᵢ))². Here rᵢ is the mass of all that is at least as doubtful, and R is the
// predicted risk or, if that is less, the mass in doubt. It trusts only the order of the doubts, since
// their size can be far out. A hundred runs that tell only "safe" leave a chance of danger of 1e-3 in
// the middle, and weight × doubt there would swamp a small region.
func (o *Outlook) byRank(i int) float64 {
	if o.LongTailed[i] == 0 {
		return 0
	}
	falls := o.ranks[0] / o.ranks[o.band(i)]
	return o.Mass[i] * o.span * falls * falls
}
