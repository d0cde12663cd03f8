package active

import (
	"iter"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/internal/search"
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

// heaviest is the weight of a candidate that cannot be drawn.
const heaviest = 1e30

// setReach goes through the candidates that are left to chance. eta gives the η that the total uses.
func (p *Plan) setReach(o *search.Outlook, chances []float64, eta func(candidate int) []float64) {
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

func (e excess) times(factor float64) excess { return excess{factor * e.sum, factor * e.count} }

// excessOf reads a y, a total or a term. Without a subset, those do not hold their count.
func excessOf(y []float64, count float64) excess {
	if len(y) > 1 {
		count = y[len(y)-1]
	}
	return excess{y[0], count}
}

// rows sums over some rows of a table.
type rows struct {
	mass float64
	excess
}

func (r *rows) add(mass float64, y []float64) {
	e := excessOf(y, 1)
	r.mass += mass
	r.sum += mass * e.sum
	r.count += mass * e.count
}

// bet is a round as a gambler sees it, with the signs already turned.
type bet struct {
	draws []excess // X − t
	// U − t is known + most. In a subset of a table it grows as t moves past the centre,
	// by slope for each unit.
	known               excess
	most, centre, slope float64
	zeros               int // further draws whose X is 0
}

// each gives X − t for every draw, the zeros first.
func (b bet) each(sign float64) iter.Seq[excess] {
	return func(yield func(excess) bool) {
		for range b.zeros {
			yield(excess{0, sign})
		}
		for _, x := range b.draws {
			yield(x)
		}
	}
}

// room is at least U − t. A larger one only makes the bet smaller.
func (b bet) room(t float64) float64 {
	return max(b.known.less(t), tiny) + b.most + max(b.slope*(b.centre-t), 0)
}

// place adds a round's bet, if it has one.
func (g *gambler) place(r *Round) {
	var b bet
	switch {
	case r.Draws[0].Row > 0:
		b = g.onRows(r)
	case g.prefersTotal(r.Fresh.Expected, r.Reach.Centre):
		b = g.onTotal(r)
	default:
		b = g.onFresh(r)
	}
	if b.draws != nil {
		g.rounds = append(g.rounds, b)
	}
}

// outcome is a draw's y. If an attempt failed, it is the worst for the gambler.
func (g *gambler) outcome(r *Round, i int) []float64 {
	if !r.Draws[i].Retried {
		return r.y[i]
	}
	y := slices.Repeat([]float64{1}, len(r.Base))
	y[0] = g.sign * g.end
	return y
}

// onRows bets on each draw of a table: X = Σ p·η + p·(y − η)/π. A row that was known, or
// sure to be drawn, has its y in place of η.
func (g *gambler) onRows(r *Round) bet {
	known, reach := slices.Clone(r.Base), r.Reach
	if r.Distinct { // it took the retried rows at their word
		known[0] += g.sign*g.end*r.retried.mass - r.retried.sum
		known[len(known)-1] += r.retried.mass - r.retried.count // 0 without a subset
	}
	var terms [][]float64
	for i, d := range r.Draws {
		term := d.term(g.outcome(r, i))
		if d.Scout || r.uncertain(d.Chance) == 0 {
			floats.Add(known, term)
		} else {
			terms = append(terms, term)
		}
	}
	n, largest, end := float64(len(terms)), reach.Rise, reach.High
	if g.sign < 0 {
		largest, end = reach.Fall, -reach.Low
	}
	b := bet{known: excessOf(known, 1).times(g.sign), most: n * (largest + reach.Weight*max(g.end-end, 0)), centre: reach.Centre}
	if len(known) > 1 {
		b.slope = g.sign * n * reach.Weight
	}
	for _, term := range terms {
		b.draws = append(b.draws, excessOf(floats.AddScaledTo(term, known, n, term), 1).times(g.sign))
	}
	return b
}

// onFresh bets on each fresh draw of a space.
func (g *gambler) onFresh(r *Round) bet {
	b := bet{known: excess{g.end, g.sign}.times(r.Fresh.heaviest()), most: g.mostShift(r.Fresh)}
	if len(r.Base) == 1 { // a total counts what lies outside its subset as 0
		b.zeros = r.Fresh.Outside
	}
	for i, d := range r.Draws {
		if d.Bet != nil {
			x := excessOf(g.outcome(r, i), 1).times(d.Bet.Weight)
			x.sum += d.Bet.Shift
			b.draws = append(b.draws, x.times(g.sign))
		}
	}
	return b
}

// mostShift is the most that the model's help could have added to a fresh draw's X.
func (g *gambler) mostShift(f Fresh) float64 {
	if g.sign < 0 {
		return f.Fall
	}
	return f.Rise
}

// onTotal bets once on a whole round of a space. Σ w·(end − y) over its draws is never
// negative, and its mean is at most end less the value. X is end less that sum.
func (g *gambler) onTotal(r *Round) bet {
	x := excess{g.end, g.sign}
	for i, d := range r.Draws {
		x.sum -= d.Mass / d.Chance * (g.end - g.sign*g.outcome(r, i)[0])
	}
	return bet{known: excess{g.end, g.sign}, draws: []excess{x}}
}

// prefersTotal reports whether the value seems so near the end, as a rare risk is to 0,
// that so many draws from the prior would win less than one bet on the whole round.
func (g *gambler) prefersTotal(draws, centre float64) bool {
	distance := g.end - g.sign*centre
	return g.plain && distance > 0 && (draws+2)*distance < g.end-g.far
}
