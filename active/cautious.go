package active

import (
	"math"

	"github.com/brakerisk/brakerisk/active/search"
	"github.com/brakerisk/brakerisk/importance"
)

// room is what the cautious interval adds, for exceptions that no draw has met.
type room struct {
	up, down float64
	unseen   float64 // the share of the weight that those can hold
}

// A reach lies between these, so that it and its inverse stay finite.
const nowhere, everywhere = 1e-9, 1e15

// setReach finds the least Chance/Mass among the open candidates. If sided, the
// outcome is yes or no, and a candidate counts only as far as it could move the
// estimate that way: one predicted to be dangerous cannot raise a rate.
func (p *Plan) setReach(o *search.Outlook, chances []float64, sided bool) {
	least, most := o.Evidence.Span(&o.Target, o.Gradient)
	p.ReachUp, p.ReachDown = everywhere, everywhere
	for i, chance := range chances {
		if !o.Open[i] || p.uncertain(chance) == 0 {
			continue
		}
		rise, fall := 1.0, 1.0
		if sided && least < most {
			fall = min(max((o.Predicted[i]-least)/(most-least), 0), 1)
			rise = 1 - fall
		}
		worth := max(chance/o.Mass[i], nowhere)
		p.ReachUp, p.ReachDown = min(p.ReachUp, worth/rise), min(p.ReachDown, worth/fall)
	}
}

// room follows the rule of three: r random draws miss what holds 3/r of the weight
// one time in twenty. An exception is taken to be as large as the outcomes seen so
// far are apart.
func (h history) room() room {
	const oneInTwenty, oneInForty = 3.0, 3.7 // −log of those chances
	evidence := h.last().evidence
	least, most := evidence.Span(h.target, h.gradient)
	up := h.perReach(most-least, func(r *Round) float64 { return r.ReachUp })
	down := h.perReach(least-most, func(r *Round) float64 { return r.ReachDown })
	unseen, denominator := importance.Unseen(1/max(up, down)), math.Abs(h.totals[len(h.totals)-1])
	if h.target.HasSubset() && len(h.totals) > 1 && evidence.InSubset > 0 {
		unseen = min(1, unseen/denominator)
	}
	misses := oneInTwenty
	if evidence.Unusual() == 0 { // the bound stands alone
		misses = oneInForty
	}
	return room{misses * (most - least) * up, misses * (most - least) * down, unseen}
}

// perReach is 1/r for the side of the span's sign, where r is what the rounds are
// worth in random draws. Pooled as the estimate pools them, that is 1/Σ(aₖ²/rₖ). But
// an exception would have been seen in any round, however small its share. So they
// are worth their sum Σrₖ, less for each surprise that they did meet.
func (h history) perReach(span float64, reach func(*Round) float64) float64 {
	var pooled, sum, surprises float64
	for k, share := range h.shares {
		round := &h.rounds[k]
		pooled += share * share / reach(round)
		if round.Fallback == search.Pilot && !h.target.IsPlainRate() {
			continue // with no prediction, there is no telling what is a surprise
		}
		sum += reach(round)
		for i, d := range round.Draws {
			// A draw counts in full if it erred by the whole span, where the round reached least.
			if !d.Scout {
				surprises += min(max(h.along(round.term(i))*reach(round)/span, 0), 1)
			}
		}
	}
	together := (1 + surprises) / sum
	if together < pooled {
		return together
	}
	return pooled
}

// cautious adds the room to each side of the interval, in quadrature. The idea
// is that of Fay and Feuer (1997): allow for one more event, of the largest weight.
func (j judgement) cautious() importance.Interval {
	half := 0.0
	if j.Exists() {
		half = (j.High - j.Low) / 2
	} else if j.up == 0 {
		return j.Interval
	}
	return importance.Interval{Low: j.Value - math.Hypot(half, j.down), High: j.Value + math.Hypot(half, j.up)}
}

func (j judgement) halfWidth() float64 { return (j.cautious().High - j.cautious().Low) / 2 }
