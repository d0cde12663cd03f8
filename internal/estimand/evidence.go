package estimand

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Evidence counts what the simulations have shown.
type Evidence struct {
	Runs     int
	InSubset int // those that add to the denominator; all, if there is none
	Hits     int // those whose y starts with something other than 0
	// Bearing counts those with any y, or all where there is no denominator.
	Bearing int
	// kinds are the first few different y among them, with how often each came.
	kinds  [][]float64
	counts []int
	seen   []extent // of each quantity
}

// extent is the values that a quantity has had.
type extent struct {
	least, most float64
	graded      bool // one was neither 0 nor 1
}

func (e extent) join(other extent) extent {
	return extent{min(e.least, other.least), max(e.most, other.most), e.graded || other.graded}
}

// Add counts a run, given its outputs and its y.
func (v *Evidence) Add(target *Target, outputs, y []float64) {
	v.Runs++
	if v.seen == nil {
		v.seen = slices.Repeat([]extent{{least: math.Inf(1), most: math.Inf(-1)}}, len(target.Quantities))
	}
	for i, q := range target.Quantities {
		if q.Comparison == "" && target.Bears(i, outputs) {
			value := q.Of(outputs)
			v.seen[i] = v.seen[i].join(extent{value, value, value != 0 && value != 1})
		}
	}
	if y[0] != 0 {
		v.Hits++
	}
	inSubset := len(y) == 1 || y[len(y)-1] != 0
	if inSubset {
		v.InSubset++
	}
	if inSubset || y[0] != 0 {
		v.Bearing++
		v.count(y, 1)
	}
}

func (v *Evidence) count(y []float64, times int) {
	const mostKinds = 30 // with more, the runs are plainly not all alike
	i := slices.IndexFunc(v.kinds, func(kind []float64) bool { return slices.Equal(kind, y) })
	if i >= 0 {
		v.counts[i] += times
	} else if len(v.kinds) < mostKinds {
		v.kinds = append(v.kinds, slices.Clone(y))
		v.counts = append(v.counts, times)
	}
}

// Clone is a copy that later runs do not change.
func (v Evidence) Clone() Evidence {
	v.kinds, v.counts, v.seen = slices.Clone(v.kinds), slices.Clone(v.counts), slices.Clone(v.seen)
	return v
}

// Join takes in another count.
func (v *Evidence) Join(other Evidence) {
	if v.Runs == 0 {
		*v = other
		return
	}
	v.Runs += other.Runs
	v.InSubset += other.InSubset
	v.Hits += other.Hits
	v.Bearing += other.Bearing
	for i, kind := range other.kinds {
		v.count(kind, other.counts[i])
	}
	for i, seen := range other.seen {
		v.seen[i] = v.seen[i].join(seen)
	}
}

// Unusual counts the runs whose outcome is not the commonest: a rate's rarer side.
func (v Evidence) Unusual() int {
	if v.counts == nil {
		return 0
	}
	return v.Bearing - slices.Max(v.counts)
}

// Usual is the commonest y of the runs that bear on the target. There must be one.
func (v Evidence) Usual() []float64 { return v.kinds[slices.Index(v.counts, slices.Max(v.counts))] }

// IsCount reports whether the target is a mean or a total of what has only been 0 or 1.
func (v Evidence) IsCount(target *Target) bool {
	return (target.kind == mean || target.kind == total) && !slices.ContainsFunc(v.seen, func(e extent) bool { return e.graded })
}

// extent is that of quantity i so far. One that has only been 0 or 1 can be either.
func (v Evidence) extent(i int) (least, most float64) {
	if v.Runs > 0 && v.seen[i].graded {
		return v.seen[i].least, v.seen[i].most
	}
	return 0, 1
}

// Outcomes is the range of the outcome of a rate, a mean or a total: the given one or, if
// that is empty, the one seen so far. Outside a total's subset the outcome counts as 0.
func (v Evidence) Outcomes(target *Target, low, high float64) (least, most float64) {
	switch {
	case target.kind == versus:
		return -1, 1
	case low >= high:
		low, high = v.extent(0)
	}
	if target.kind == total && target.HasSubset() {
		return min(low, 0), max(high, 0)
	}
	return low, high
}

// Span is the least and the most that gᵀy can be, if each quantity stays in the
// range seen so far.
func (v Evidence) Span(target *Target, gradient []float64) (least, most float64) {
	least, most = math.Inf(1), math.Inf(-1)
	values, y := make([]float64, len(target.Quantities)), make([]float64, len(gradient))
	for corner := range 1 << len(values) {
		for i := range values {
			low, high := v.extent(i)
			values[i] = low + float64(corner>>i&1)*(high-low)
		}
		target.Combine(values, y)
		least, most = min(least, floats.Dot(gradient, y)), max(most, floats.Dot(gradient, y))
	}
	return least, most
}

// Possible cuts a value of the target to what can be: a rate to [0, 1], and anything
// made of outcomes that have never been negative to 0 and above.
func (v Evidence) Possible(target *Target, value float64) float64 {
	isNegative := func(e extent) bool { return e.least < 0 }
	switch {
	case target.kind == versus:
		return min(max(value, -1), 1)
	case target.kind == slope || v.Runs == 0 || slices.ContainsFunc(v.seen[:target.own], isNegative):
		return value
	case v.IsCount(target):
		return min(max(value, 0), target.scale)
	}
	return max(value, 0)
}
