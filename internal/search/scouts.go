package search

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/sampleuv"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/scenario"
)

// extreme is something that should be tried early: a level of a choice, or a
// tail of a number. The value of a tail is ±Inf.
type extreme struct {
	input int
	value float64
}

// tail is the score at which one starts: the last deviation within the first reach.
const tail = firstReach - 1

// extreme gives that of an input's value, if it is one.
func (in *inputs) extreme(input int, value float64) (e extreme, is bool) {
	if in.axes[input].Values != nil {
		return extreme{input, value}, maths.Finite(value)
	}
	score := in.axes[input].Score(value)
	return extreme{input, score * math.Inf(1)}, math.Abs(score) > tail
}

// tried is a set of extremes.
type tried map[extreme]bool

func (t tried) add(in *inputs, runs ...scenario.Run) tried {
	for _, run := range runs {
		for j, value := range run.Inputs {
			e, is := in.extreme(j, value)
			if is {
				t[e] = true
			}
		}
	}
	return t
}

// lacks finds an extreme of a candidate that is not in the set.
func (t tried) lacks(in *inputs, p *Pool, i int) (extreme, bool) {
	for j := range in.axes {
		if in.axes[j].Values != nil || p.farthest[i] > tail {
			e, is := in.extreme(j, p.Columns[j][i])
			if is && !t[e] {
				return e, true
			}
		}
	}
	return extreme{}, false
}

// Scouts picks open candidates from the widened prior, and closes them. Up to
// forExtremes of them each have an extreme that no run has had. Others then bring
// the count up to atLeast.
func (o *Outlook) Scouts(forExtremes, atLeast int, rng *rand.Rand) (scouts []int) {
	seen := tried{}.add(o.inputs, o.Runs...)
	takeUpTo := func(count int, weight func(int) float64) {
		if len(scouts) >= count {
			return
		}
		urn := sampleuv.NewWeighted(o.weights(weight), rng)
		for i, more := urn.Take(); more && len(scouts) < count; i, more = urn.Take() {
			if weight(i) > 0 { // an earlier scout may have had its extreme
				o.Open[i], scouts = false, append(scouts, i)
				seen.add(o.inputs, o.Run(i))
			}
		}
	}
	takeUpTo(forExtremes, o.within(o.reach, func(i int) float64 {
		_, lacks := seen.lacks(o.inputs, o.Pool, i)
		if lacks {
			return o.wide[i]
		}
		return 0
	}))
	takeUpTo(atLeast, o.within(o.reach, o.edge))
	return scouts
}

// Order lists the places of the keys, from the least. It overwrites them.
func Order(keys []float64) []int {
	order := make([]int, len(keys))
	floats.Argsort(keys, order)
	return order
}

// NeverRun lists the levels that a pool has, and none of the runs.
func NeverRun(source Source, runs []scenario.Run, rng *rand.Rand) (levels []importance.Level) {
	in, p := source.description(), source.pool(nil, smallestPool, rng)
	seen := tried{}.add(in, runs...)
	for i, mass := range p.Mass {
		for e, lacks := seen.lacks(in, p, i); lacks && mass > 0; e, lacks = seen.lacks(in, p, i) {
			seen[e] = true
			if maths.Finite(e.value) {
				levels = append(levels, importance.Level{Input: in.axes[e.input].Input, Value: e.value})
			}
		}
	}
	return levels
}

// ScoutsToRuleOut is how many scouts meet, 19 times in 20, a kind of failure that
// worsens outwards and has the given risk Φ(−β). Each does so with the chance Φ(−β/σ).
func ScoutsToRuleOut(source Source, risk float64) float64 {
	const ruleOfThree = 3
	return ruleOfThree / scenario.Below(scenario.ScoreOf(min(risk, 0.5))/source.description().widening())
}
