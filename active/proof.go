package active

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/estimand"
)

func newGambler(target *estimand.Target, outcomes importance.Interval, sign float64) *gambler {
	low, high := sign*outcomes.Low, sign*outcomes.High
	return &gambler{sign: sign, end: max(low, high), far: min(low, high), plain: target.Size() == 1 && !target.HasSubset()}
}

// gambler has bet on every round.
func (h history) gambler(sign float64) *gambler {
	g := newGambler(h.target, h.outcomes.Interval, sign)
	for k := range h.rounds {
		g.place(&h.rounds[k])
	}
	return g
}

// rounding is the share by which a sum of many weights may be out.
const rounding = 1e-10

// proved is the interval that holds if every outcome lies in the range, in the units of one
// outcome. Its chance to be wrong is 5% over caution.
func (h history) proved(caution float64) importance.Interval {
	low, high := h.gambler(-1).bound(caution), h.gambler(1).bound(caution)
	// No luck is needed for this: the rows that are not known lie at most at the end of the range.
	unknown := max(1-h.sure.mass, 0)
	if inside := h.sure.count + unknown; inside > 0 {
		least, most := (h.sure.sum+unknown*h.outcomes.Low)/inside, (h.sure.sum+unknown*h.outcomes.High)/inside
		slack := rounding * math.Abs(h.sure.sum) / inside
		least, most = max(least-slack, h.outcomes.Low), min(most+slack, h.outcomes.High)
		low, high = min(max(low, least), most), max(min(high, most), least)
	}
	return importance.Interval{Low: min(low, high), High: max(low, high)}
}

// beyondRows widens an interval of a table's own value to one of what its rows stand for.
// Their outcomes are independent, and none has more than 1/n of the weight. So, scaled to
// [0, 1], a value θ gives a table's a with a chance of at most exp(−n·KL(a, θ)), where KL is
// the Kullback-Leibler divergence (Hoeffding, 1963).
func (h history) beyondRows(rows importance.Interval, n, caution float64) importance.Interval {
	beyond := func(a, end, odds float64) float64 {
		return firstWhere(a, end, func(theta float64) bool { return n*h.divergence(a, theta) >= math.Log(odds) })
	}
	return importance.Interval{
		Low:  beyond(rows.Low, h.outcomes.Low, caution*AboveWealth),
		High: beyond(rows.High, h.outcomes.High, caution*BelowWealth),
	}
}

// divergence is KL(a, θ) = a·log(a/θ) + (1 − a)·log((1 − a)/(1 − θ)).
func (h history) divergence(a, theta float64) float64 {
	coin := func(x float64) []float64 {
		heads := min(max((x-h.outcomes.Low)/(h.outcomes.High-h.outcomes.Low), 0), 1)
		return []float64{heads, 1 - heads}
	}
	return stat.KullbackLeibler(coin(a), coin(theta))
}

// firstWhere finds by bisection where something starts to hold, or else gives the end.
func firstWhere(start, end float64, holds func(float64) bool) float64 {
	const halvings = 60
	for range halvings {
		middle := (start + end) / 2
		if holds(middle) {
			end = middle
		} else {
			start = middle
		}
	}
	return end
}

// scaled turns the units of one outcome into those of the target.
func (h history) scaled(i importance.Interval) importance.Interval {
	return importance.Interval{Low: h.target.Scale() * i.Low, High: h.target.Scale() * i.High}
}
