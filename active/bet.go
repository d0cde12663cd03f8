package active

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/active/search"
)

// Reach bounds the terms p·(y − η)/(n·π) that a round could have had, before any is
// simulated. It goes by the outcomes Low and High, and by the value Centre, as they
// stood then. Weight tells how far a change in those can move a term.
type Reach struct {
	Weight float64 `json:"weight"` // the largest p/(n·π)
	Rise   float64 `json:"rise"`   // the largest term, if y is High
	Fall   float64 `json:"fall"`   // the largest −term, if y is Low
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
	Centre float64 `json:"centre"`
}

// setReach goes through the candidates that are left to chance. eta gives the η that the total uses.
func (p *Plan) setReach(o *search.Outlook, chances []float64, eta func(candidate int) []float64) {
	const heaviest = 1e30 // stands for a candidate that cannot be drawn
	r := Reach{Low: o.Outcomes.Low, High: o.Outcomes.High, Centre: o.Centre}
	for i, chance := range chances {
		if p.uncertain(chance) > 0 && (chance > 0 || o.Open[i]) {
			weight, predicted := min(o.Mass[i]/chance, heaviest), o.Expected(eta(i))
			r.Weight = max(r.Weight, weight)
			r.Rise = max(r.Rise, weight*(r.High-predicted))
			r.Fall = max(r.Fall, weight*(predicted-r.Low))
		}
	}
	p.Reach = r
}

// excess is a sum of y − t, as a function of t. In a subset only the scenarios
// inside count, so that its mean is t just where the total excess is 0.
type excess struct{ sum, count float64 }

func (e excess) less(t float64) float64 { return e.sum - t*e.count }

// excessOf reads a y, a total or a term. Without a subset, those do not hold their count.
func excessOf(y []float64, count float64) excess {
	if len(y) > 1 {
		count = y[len(y)-1]
	}
	return excess{y[0], count}
}

// bet is a round as a gambler sees it, with the signs already turned.
type bet struct {
	draws []excess // X − t, where X = known + n·term
	known excess   // the predictions, and the draws that were sure
	most  float64  // the largest n·term
	// In a subset that grows as t moves past the centre, by slope for each unit.
	centre, slope float64
}

// room is at least U − t. A larger one only makes the bet smaller.
func (b bet) room(t float64) float64 {
	const least = 1e-300 // so that it can divide
	return max(b.known.less(t), least) + b.most + max(b.slope*(b.centre-t), 0)
}

func (h history) gambler(sign float64) gambler {
	g := gambler{sign: sign, end: max(sign*h.outcomes.Low, sign*h.outcomes.High)}
	for k := range h.rounds {
		// A pool's weights sum to only about 1. In a pilot, which predicts nothing, that
		// error grows with the outcomes, so it gets a bet only if they are 0 or 1.
		round := &h.rounds[k]
		b := g.bet(round)
		if b.draws != nil && (round.Fallback != search.Pilot || round.Replicates == nil || !h.target.NeedsRange()) {
			g.rounds = append(g.rounds, b)
		}
	}
	return g
}

// bet takes what is not known as it is worst for the gambler. A run with no result lies at
// the end of the range. A pool's weights are only estimates, so Σ p·η comes from its least
// favourable replicate, and a scout on a space counts only if it is unfavourable.
func (g gambler) bet(r *Round) bet {
	base, reach := r.Base, r.Reach
	for _, replicate := range r.Replicates {
		if g.sign*excessOf(replicate, 1).less(reach.Centre) > g.sign*excessOf(base, 1).less(reach.Centre) {
			base = replicate
		}
	}
	known := slices.Clone(base)
	var terms [][]float64
	for i, d := range r.Draws {
		y := r.y[i]
		if y == nil {
			y = slices.Repeat([]float64{1}, len(base))
			y[0] = g.sign * g.end
		}
		term := d.term(y)
		switch {
		case !d.Scout && r.uncertain(d.Chance) > 0:
			terms = append(terms, term)
		case r.Distinct || g.sign*excessOf(term, 0).less(reach.Centre) > 0:
			floats.Add(known, term)
		}
	}
	n, largest, end := float64(len(terms)), reach.Rise, reach.High
	if g.sign < 0 {
		largest, end = reach.Fall, -reach.Low
	}
	b := bet{known: g.turned(known), most: n * (largest + reach.Weight*max(g.end-end, 0)), centre: reach.Centre}
	if len(base) > 1 {
		b.slope = g.sign * n * reach.Weight
	}
	for _, term := range terms {
		b.draws = append(b.draws, g.turned(floats.AddScaledTo(term, known, n, term)))
	}
	return b
}

func (g gambler) turned(total []float64) excess {
	e := excessOf(total, 1)
	return excess{g.sign * e.sum, g.sign * e.count}
}
