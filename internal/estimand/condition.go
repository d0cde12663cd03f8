package estimand

import "math"

// Comparison is how a Quantity compares an output with its threshold.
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

// Quantity is one of the simulator's outputs or, with a Comparison, a test of
// it: 1 where it holds and 0 elsewhere.
type Quantity struct {
	Output     int
	Comparison Comparison
	Threshold  float64
	// Against, if it is set, is another output that takes the place of the threshold.
	Against *int
	// Rounding is the share of the threshold by which an output may miss it, and count as equal to it.
	Rounding float64
}

// Outputs lists those that it reads.
func (q Quantity) Outputs() []int {
	if q.Against == nil {
		return []int{q.Output}
	}
	return []int{q.Output, *q.Against}
}

// Excess is the output less the threshold, or 0 if the two count as equal. It is NaN where an output is missing.
func (q *Quantity) Excess(outputs []float64) float64 {
	value, threshold := outputs[q.Output], q.Threshold
	if q.Against != nil {
		threshold = outputs[*q.Against]
	}
	if value == threshold || math.Abs(value-threshold) < q.Rounding*math.Abs(threshold) {
		return 0
	}
	return value - threshold
}

// Of is the quantity's value, given a simulation's outputs. It is NaN where
// the output is missing.
func (q Quantity) Of(outputs []float64) float64 {
	if q.Comparison == "" {
		return outputs[q.Output]
	}
	switch margin := q.Margin(outputs); {
	case math.IsNaN(margin):
		return margin
	case margin < 0:
		return 1
	}
	return 0
}

// Margin says how far a test is from holding. It is negative where it holds,
// and never 0.
func (q *Quantity) Margin(outputs []float64) float64 {
	const hair = 1e-300
	excess := q.Excess(outputs)
	if excess == 0 {
		if q.Comparison == AtMost || q.Comparison == AtLeast || q.Comparison == Equal {
			return -hair
		}
		return hair
	}
	switch q.Comparison {
	case Above, AtLeast:
		return -excess
	case Equal:
		return math.Abs(excess)
	case Unequal:
		return -math.Abs(excess)
	}
	return excess
}

// Condition holds where all the tests of any of its lists do: a and b, or c.
type Condition [][]Quantity

// If is the condition of a single test.
func If(test Quantity) Condition { return Condition{{test}} }

// Margin is negative where the condition holds. A missing output fails its test.
func (c Condition) Margin(outputs []float64) float64 {
	if len(c) == 1 && len(c[0]) == 1 { // most are a single test
		margin := c[0][0].Margin(outputs)
		if !math.IsNaN(margin) {
			return margin
		}
	}
	least := math.Inf(1)
	for _, all := range c {
		most := math.Inf(-1)
		for i := range all {
			most = max(most, all[i].Margin(outputs))
		}
		if most < least {
			least = most
		}
	}
	return least
}

// combine is 1 − Π(1 − Π tests), from the values of the tests in order. Given
// the chances of independent tests, that is the chance of the condition.
func (c Condition) combine(values []float64) float64 {
	either := 0.0
	for _, all := range c {
		product := 1.0
		for range all {
			product, values = product*values[0], values[1:]
		}
		either += product * (1 - either)
	}
	return either
}
