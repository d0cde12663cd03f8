package active

import (
	"math"
	"slices"
)

// Comparison is how a Condition compares an output with its threshold.
type Comparison string

// The comparisons.
const (
	Below   Comparison = "<"
	AtMost  Comparison = "<="
	Above   Comparison = ">"
	AtLeast Comparison = ">="
	Equal   Comparison = "=="
	Unequal Comparison = "!="
)

// Quantity is one of the simulator's outputs or, with a Comparison, a
// condition on it: 1 where it holds and 0 elsewhere.
type Quantity struct {
	Output     int
	Comparison Comparison
	Threshold  float64
}

// Of is the quantity's value, given a simulation's outputs.
func (q Quantity) Of(outputs []float64) float64 {
	value := outputs[q.Output]
	var holds bool
	switch q.Comparison {
	case Below:
		holds = value < q.Threshold
	case AtMost:
		holds = value <= q.Threshold
	case Above:
		holds = value > q.Threshold
	case AtLeast:
		holds = value >= q.Threshold
	case Equal:
		holds = value == q.Threshold
	case Unequal:
		holds = value != q.Threshold
	default:
		return value
	}
	if holds {
		return 1
	}
	return 0
}

// Target is θ = h(t), where t = Σ pᵢ·yᵢ and the masses pᵢ sum to 1.
type Target struct {
	quantities []Quantity                // the condition of Among comes last
	size       int                       // of y
	outcome    func(values, y []float64) // y from the values of the quantities
	h          func(t []float64) float64
	gradient   func(t []float64) []float64
	among      bool
	total      bool // θ is multiplied by the sum of the weights
	mean, rate bool
}

// Mean is the weighted mean of a quantity. The mean of a condition is a rate.
func Mean(q Quantity) Target {
	return Target{
		quantities: []Quantity{q}, size: 1, mean: true, rate: q.Comparison != "",
		outcome:  func(values, y []float64) { y[0] = values[0] },
		h:        func(t []float64) float64 { return t[0] },
		gradient: func([]float64) []float64 { return []float64{1} },
	}
}

// Total is the weighted sum of a quantity.
func Total(q Quantity) Target {
	t := Mean(q)
	t.total, t.mean, t.rate = true, false, false
	return t
}

// Ratio is the total of a over the total of b.
func Ratio(a, b Quantity) Target {
	return Target{
		quantities: []Quantity{a, b}, size: 2,
		outcome:  func(values, y []float64) { y[0], y[1] = values[0], values[1] },
		h:        func(t []float64) float64 { return t[0] / t[1] },
		gradient: func(t []float64) []float64 { return []float64{1 / t[1], -t[0] / t[1] / t[1]} },
	}
}

// Slope is that of the weighted least-squares line of y on x.
func Slope(y, x Quantity) Target {
	// t holds the totals of y, xy, x, x² and 1.
	spread := func(t []float64) float64 { return t[4]*t[3] - t[2]*t[2] }
	slope := func(t []float64) float64 {
		if spread(t) <= 1e-13*t[2]*t[2] { // x is constant, but for rounding
			return math.NaN()
		}
		return (t[4]*t[1] - t[2]*t[0]) / spread(t)
	}
	return Target{
		quantities: []Quantity{y, x}, size: 5,
		outcome: func(v, y []float64) { y[0], y[1], y[2], y[3], y[4] = v[0], v[1]*v[0], v[1], v[1]*v[1], 1 },
		h:       slope,
		gradient: func(t []float64) []float64 {
			b, s := slope(t), spread(t)
			return []float64{-t[2] / s, t[4] / s, (2*b*t[2] - t[0]) / s, -b * t[4] / s, (t[1] - b*t[3]) / s}
		},
	}
}

// Among restricts the target to the units that meet a condition. Call it at
// most once.
func (t Target) Among(condition Quantity) Target {
	outcome := t.outcome
	if t.mean { // a mean becomes the ratio of the totals of y and of 1
		ratio := Ratio(Quantity{}, Quantity{})
		t.size, t.h, t.gradient = 2, ratio.h, ratio.gradient
		outcome = func(values, y []float64) { y[0], y[1] = values[0], 1 }
	}
	t.quantities, t.among = append(slices.Clip(t.quantities), condition), true
	t.outcome = func(values, y []float64) {
		outcome(values, y)
		for j := range y {
			y[j] *= values[len(values)-1]
		}
	}
	return t
}

// IsRate reports whether θ is a probability.
func (t Target) IsRate() bool { return t.rate }

// Size is the length of the outcome vector y.
func (t Target) Size() int { return t.size }

// linear reports whether the gradient is known before any draw. Otherwise the
// last entry of y is a denominator.
func (t Target) linear() bool { return t.size == 1 }

// scale converts from masses that sum to 1 to the target's own units.
func (t Target) scale(p *Population) float64 {
	if t.total {
		return p.total
	}
	return 1
}

// includes reports whether a unit meets the condition of Among.
func (t Target) includes(outputs []float64) bool {
	return !t.among || t.quantities[len(t.quantities)-1].Of(outputs) == 1
}

// y is the outcome vector of a simulated unit.
func (t Target) y(outputs []float64) []float64 {
	values, y := make([]float64, len(t.quantities)), make([]float64, t.size)
	for i, q := range t.quantities {
		values[i] = q.Of(outputs)
	}
	t.outcome(values, y)
	return y
}
