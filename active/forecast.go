package active

import (
	"math"

	"github.com/brakerisk/brakerisk/importance"
)

// forecast is about how many more runs a verdict would take. It is NaN where the runs
// cannot tell, and infinite where a table's own error leaves no room for one.
func (s *Sampler) forecast(v importance.Verdict) float64 {
	const mostSpread = 4 // between the forecasts for the estimate ± its standard error
	if s.exhausted() {
		return math.Inf(1)
	}
	if s.drawn < matureDraws || s.retries > 0 || s.Target.HasSubset() && v.EqualRows > 0 {
		return math.NaN()
	}
	h := s.history(len(s.rounds))
	t, value := v.Limit/s.Target.Scale(), h.centre()
	stdError := h.judge(s.Variance).HalfWidth() / z95 / s.Target.Scale()
	if s.all.Unusual() == 0 {
		value, stdError = s.Target.Value(s.all.Usual())/s.Target.Scale(), 0
	}
	g := h.gambler(math.Copysign(1, t-value))
	enough := s.caution() * g.enough()
	if v.EqualRows > 0 { // the rows themselves must be shown to lie farther from the limit
		t = firstWhere(t, g.sign*g.far, func(a float64) bool { return v.EqualRows*h.divergence(a, t) >= math.Log(enough) })
	}
	runs := func(value float64) float64 {
		return s.runsToGain(math.Log(enough/g.wealth(t, t))/efficiency, h, g, t, value)
	}
	gap, nearer, farther := g.sign*(t-value), value+g.sign*stdError, value-g.sign*stdError
	switch {
	case gap < -z95*stdError:
		return math.Inf(1)
	case gap > stdError && runs(value) > 0 && runs(nearer) < mostSpread*runs(farther):
		return math.Ceil(runs(value))
	}
	return math.NaN()
}

// efficiency is below 1 since some draws go on learning, and some money lies on the wrong stakes.
const efficiency = 0.6

// runsToGain is how many it takes to add so much to the logarithm of the wealth, if the value is as given.
func (s *Sampler) runsToGain(gain float64, h history, g *gambler, t, value float64) float64 {
	if s.onTable() { // its rows run out
		return 1 / (h.growth(g, t, value)/gain + 1/float64(s.Source.Size()-len(s.rows)))
	}
	drawn := s.drawn
	for ; gain > 0 && drawn < MostBudget && g.prefersTotal(float64(smallRound(drawn)), value); drawn += smallRound(drawn) {
		gain -= math.Log((g.end - g.sign*value) / (g.end - g.sign*t))
	}
	return float64(drawn-s.drawn) + max(gain, 0)/h.growth(g, t, value)
}

// growth is what a bet on one draw adds to the logarithm of the wealth. With the gap δ to the limit,
// the room R to the largest X, and the variance v of the model's errors, that is about δ²/(δ·R + 2·v).
func (h history) growth(g *gambler, t, value float64) float64 {
	var mass, variance float64 // of the scenarios that are left to chance
	for k, share := range h.shares {
		round := &h.rounds[k]
		for i, d := range round.Draws {
			if round.Fresh.Outside > 0 { // in a subset of a space, the model is of no help to a bet
				d.Predicted = nil
			}
			if weight := d.Mass / d.Chance; weight > 0 && round.uncertain(d.Chance) > 0 {
				mass += share * weight
				variance += share * weight * math.Pow(excessOf(d.term(round.y[i]), 0).less(t)/weight, 2)
			}
		}
	}
	gap := math.Abs(t-value) * excessOf(h.totals, 1).count
	room := g.end - g.sign*value + g.mostShift(h.last().Fresh)
	return gap * gap / mass / (gap*room + 2*variance)
}
