// Package estimand says what to estimate: a rate, a mean, a total, a ratio or a slope, over
// all scenarios or a subset. It also counts what the runs have shown of that.
package estimand

import (
	"math"
	"slices"

	"github.com/brakerisk/brakerisk/internal/maths"
)

// Target is what to estimate: θ = h(t), where t = Σ pᵢ·yᵢ, the masses pᵢ sum to
// 1, and the outcome vector yᵢ follows from a simulation's outputs.
type Target struct {
	// Quantities are all that y depends on. The tests of the subset come last.
	Quantities []Quantity
	Formula

	kind          kind
	event, among  Condition
	first, second Condition  // of two systems
	ofFirst       int        // how many tests the first has
	own           int        // how many quantities come before those of the subset
	scale         float64    // the sum of the weights, for a total; else 1
	origin        [2]float64 // of a slope's y and x
	centred       bool
}

type kind int

const (
	mean kind = iota
	total
	ratio
	slope
	versus
)

func newTarget(k kind, h Formula, quantities ...Quantity) Target {
	return Target{Quantities: quantities, Formula: h, kind: k, own: len(quantities), scale: 1}
}

// Mean is the weighted mean of an output.
func Mean(output int) Target { return newTarget(mean, scaled(1), Quantity{Output: output}) }

// Rate is how often a condition holds.
func Rate(event Condition) Target {
	t := newTarget(mean, scaled(1), slices.Concat(event...)...)
	t.event = event
	return t
}

// Negative is the rate at which the first output is below 0.
var Negative = Rate(If(Quantity{Comparison: Below}))

// Versus is the rate of one condition less that of another, in the same scenarios.
func Versus(first, second Condition) Target {
	t := newTarget(versus, quotient(pairedSize), slices.Concat(slices.Concat(first...), slices.Concat(second...))...)
	t.first, t.second, t.ofFirst = first, second, len(slices.Concat(first...))
	return t
}

// Event is the condition of a rate, or of the first of two systems. Any other target has none.
func (t Target) Event() Condition { return slices.Concat(t.event, t.first) }

// Second is the condition of the second of two systems.
func (t Target) Second() Condition { return t.second }

// Twin gives, for a test of the second of two systems, the test of the first that stands in the same place.
func (t Target) Twin(quantity int) (twin int, exists bool) {
	return quantity - t.ofFirst, t.own == 2*t.ofFirst && t.ofFirst <= quantity && quantity < t.own
}

// Paired is what the y of Versus holds, or a total of it: whether each system fails, and
// whether the scenario lies inside the subset.
type Paired struct{ First, Second, OnlySecond, Inside float64 }

const pairedSize = 4

// PairedOf reads one.
func PairedOf(y []float64) Paired { return Paired{y[1], y[1] - y[0], y[2], y[3]} }

// Total is the weighted sum of an output, under weights that sum to weight.
func Total(output int, weight float64) Target {
	t := newTarget(total, scaled(weight), Quantity{Output: output})
	t.scale = weight
	return t
}

// Ratio is the total of the output a over that of b.
func Ratio(a, b int) Target {
	return newTarget(ratio, quotient(2), Quantity{Output: a}, Quantity{Output: b})
}

// Slope is that of the weighted least-squares line of the output y on x.
func Slope(y, x int) Target {
	return newTarget(slope, line{}, Quantity{Output: y}, Quantity{Output: x})
}

// Among restricts the target to the scenarios that meet a condition. Call it at
// most once.
func (t Target) Among(subset Condition) Target {
	t.Quantities = slices.Concat(t.Quantities, slices.Concat(subset...))
	t.among = subset
	if t.kind == mean { // it becomes the total of y over the total of 1
		t.Formula = quotient(2)
	}
	return t
}

// Centred measures a slope's y and x from those of the first run in the subset,
// so that their squares lose no digits where x is, say, a timestamp. Only the
// first call that finds such a run counts. Until then every y is 0 anyway.
func (t Target) Centred(outputs []float64) Target {
	if t.kind == slope && !t.centred && t.Includes(outputs) {
		t.origin, t.centred = [2]float64{t.Quantities[0].Of(outputs), t.Quantities[1].Of(outputs)}, true
	}
	return t
}

// Uncentred fixes a slope's origin at 0.
func (t Target) Uncentred() Target {
	t.origin, t.centred = [2]float64{}, true
	return t
}

// Strict makes the tests allow for no rounding.
func (t Target) Strict() Target {
	strict := func(tests []Quantity) []Quantity {
		tests = slices.Clone(tests)
		for i := range tests {
			tests[i].Rounding = 0
		}
		return tests
	}
	t.Quantities, t.event, t.among = strict(t.Quantities), slices.Clone(t.event), slices.Clone(t.among)
	for _, condition := range []Condition{t.event, t.among} {
		for i, tests := range condition {
			condition[i] = strict(tests)
		}
	}
	return t
}

// Combine fills in y from the values of the Quantities.
func (t *Target) Combine(values, y []float64) {
	value, inside := values[0], 1.0
	if t.event != nil {
		value = t.event.combine(values)
	}
	if t.among != nil {
		inside = t.among.combine(values[t.own:])
	}
	switch {
	case t.kind == slope:
		v, x := value-t.origin[0], values[1]-t.origin[1]
		y[0], y[1], y[2], y[3], y[4] = inside*v, inside*x*v, inside*x, inside*x*x, inside
	case t.kind == versus:
		first, second := t.first.combine(values), t.second.combine(values[t.ofFirst:])
		y[0], y[1], y[2], y[3] = inside*(first-second), inside*first, inside*second*(1-first), inside
	case t.kind == ratio:
		y[0], y[1] = inside*value, inside*values[1]
	case t.kind == mean && t.among != nil:
		y[0], y[1] = inside*value, inside
	default:
		y[0] = inside * value
	}
}

// Outcome is y for a simulation. An output that is Lacking counts as 0.
func (t *Target) Outcome(outputs []float64) []float64 {
	y := make([]float64, t.Size())
	t.Combine(t.Values(outputs, make([]float64, len(t.Quantities))), y)
	return y
}

// Values fills in those of the Quantities, with 0 for one that is not finite.
func (t *Target) Values(outputs, values []float64) []float64 {
	for i, q := range t.Quantities {
		values[i] = q.Of(outputs)
		if !maths.Finite(values[i]) {
			values[i] = 0
		}
	}
	return values
}

// Lacking finds an output that y depends on, but which is missing, or infinite
// where a number is needed. Outside the subset, or once another test has decided
// a condition, an output is not needed.
func (t *Target) Lacking(outputs []float64) (output int, lacks bool) {
	if !slices.ContainsFunc(outputs, func(x float64) bool { return !maths.Finite(x) }) {
		return 0, false
	}
	values, y := t.Values(outputs, make([]float64, len(t.Quantities))), make([]float64, t.Size())
	without := t.Outcome(outputs)
	for i, q := range slices.Backward(t.Quantities) {
		if !maths.Finite(q.Of(outputs)) {
			values[i] = 1
			t.Combine(values, y)
			if slices.Equal(y, without) {
				continue
			}
			if q.Against != nil && math.IsNaN(outputs[*q.Against]) {
				return *q.Against, true
			}
			return q.Output, true
		}
	}
	return 0, false
}

// Includes reports whether a run lies in the subset, if there is one.
func (t *Target) Includes(outputs []float64) bool {
	return t.among == nil || t.among.Margin(outputs) < 0
}

// Bears reports whether a run tells of quantity i. Only the subset's own tests
// are learned outside it.
func (t *Target) Bears(i int, outputs []float64) bool {
	return (i >= t.own || t.Includes(outputs)) && maths.Finite(t.Quantities[i].Of(outputs))
}

// HasProof reports whether θ is a mean of outcomes, times Scale: a rate, a mean, a total or a difference of rates.
func (t Target) HasProof() bool { return t.kind != ratio && t.kind != slope }

// NeedsRange reports whether that proof has to be told what an outcome can be.
func (t Target) NeedsRange() bool { return t.HasProof() && !t.IsRate() && !t.IsVersus() }

// IsSlope reports whether θ is one.
func (t Target) IsSlope() bool { return t.kind == slope }

// IsVersus reports whether θ is a difference of two rates.
func (t Target) IsVersus() bool { return t.kind == versus }

// IsHit reports whether a run counts towards a rate or, of two systems, fails only the second.
func (t *Target) IsHit(outputs []float64) bool {
	if t.IsVersus() {
		return PairedOf(t.Outcome(outputs)).OnlySecond == 1
	}
	return t.IsRate() && t.Margin(outputs) < 0 && t.Includes(outputs)
}

// Scale is the sum of the weights for a total, and else 1.
func (t Target) Scale() float64 { return t.scale }

// HasSubset reports whether the target is restricted by Among.
func (t Target) HasSubset() bool { return t.among != nil }

// IsRate reports whether θ is how often a condition holds.
func (t Target) IsRate() bool { return t.event != nil }

// IsPlainRate reports whether it is a rate over all scenarios.
func (t Target) IsPlainRate() bool { return t.event != nil && t.among == nil }

// Margin is negative where the condition of a rate holds.
func (t *Target) Margin(outputs []float64) float64 { return t.event.Margin(outputs) }
