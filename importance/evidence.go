package importance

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

	// bearing counts those with any y, or all where there is no denominator.
	bearing int
	// kinds are the first few different y among them, with how often each came.
	kinds  [][]float64
	counts []int
	// The least and the most of each quantity, and whether it was only ever 0 or 1.
	least, most []float64
	graded      []bool
}

// Add counts a run, given its outputs and its y.
func (v *Evidence) Add(target *Target, outputs, y []float64) {
	if v.Runs++; v.least == nil {
		count := len(target.Quantities)
		v.least, v.most, v.graded = slices.Repeat([]float64{math.Inf(1)}, count), slices.Repeat([]float64{math.Inf(-1)}, count), make([]bool, count)
	}
	for i, q := range target.Quantities {
		if q.Comparison == "" && target.Bears(i, outputs) {
			value := q.Of(outputs)
			v.least[i], v.most[i], v.graded[i] = min(v.least[i], value), max(v.most[i], value), v.graded[i] || value != 0 && value != 1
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
		v.count(y, 1)
	}
}

func (v *Evidence) count(y []float64, times int) {
	const mostKinds = 3 * Enough
	v.bearing += times
	if i := slices.IndexFunc(v.kinds, func(kind []float64) bool { return slices.Equal(kind, y) }); i >= 0 {
		v.counts[i] += times
	} else if len(v.kinds) < mostKinds {
		v.kinds, v.counts = append(v.kinds, slices.Clone(y)), append(v.counts, times)
	}
}

// Plus joins two counts, and changes neither.
func (v Evidence) Plus(other Evidence) Evidence {
	if v.Runs == 0 {
		v, other = other, v
	}
	v.kinds, v.counts = slices.Clone(v.kinds), slices.Clone(v.counts)
	v.least, v.most, v.graded = slices.Clone(v.least), slices.Clone(v.most), slices.Clone(v.graded)
	v.Runs, v.InSubset, v.Hits = v.Runs+other.Runs, v.InSubset+other.InSubset, v.Hits+other.Hits
	bearing := v.bearing + other.bearing
	for i, kind := range other.kinds {
		v.count(kind, other.counts[i])
	}
	for i := range other.least {
		v.least[i], v.most[i], v.graded[i] = min(v.least[i], other.least[i]), max(v.most[i], other.most[i]), v.graded[i] || other.graded[i]
	}
	v.bearing = bearing
	return v
}

// Clone is a copy that later runs do not change.
func (v Evidence) Clone() Evidence { return v.Plus(Evidence{}) }

// Unusual counts the runs whose outcome is not the commonest: a rate's rarer side.
func (v Evidence) Unusual() int {
	if v.counts == nil {
		return 0
	}
	return v.bearing - slices.Max(v.counts)
}

// Usual is the commonest y of the runs that bear on the target. There must be one.
func (v Evidence) Usual() []float64 { return v.kinds[slices.Index(v.counts, slices.Max(v.counts))] }

// YesOrNo reports whether every quantity has been 0 or 1, and nothing else.
func (v Evidence) YesOrNo() bool { return !slices.Contains(v.graded, true) }

// Outcomes is the range of the outcome of a rate, a mean or a total.
type Outcomes struct {
	Interval
	Assumed bool `json:"assumed"` // from the outcomes seen
}

// Outcomes is the given range or, if that is zero, the one seen so far. An outcome that
// has only been 0 or 1 can be either. Outside a total's subset it counts as 0.
func (v Evidence) Outcomes(target *Target, given Interval) Outcomes {
	o := Outcomes{Interval{0, 1}, target.NeedsRange()}
	if target.IsVersus() {
		o.Low = -1
	} else if given.Low < given.High {
		o = Outcomes{given, false}
	} else if v.Runs > 0 && v.graded[0] {
		o.Interval = Interval{v.least[0], v.most[0]}
	}
	if target.kind == total && target.HasSubset() {
		o.Interval = Interval{min(o.Low, 0), max(o.High, 0)}
	}
	return o
}

// Span is the least and the most that gᵀy can be, if each quantity stays in the
// range seen so far. One that has only been 0 or 1 can be either.
func (v Evidence) Span(target *Target, gradient []float64) (least, most float64) {
	least, most = math.Inf(1), math.Inf(-1)
	values, y := make([]float64, len(target.Quantities)), make([]float64, len(gradient))
	for corner := range 1 << len(values) {
		for i := range values {
			if values[i] = float64(corner >> i & 1); v.Runs > 0 && v.graded[i] {
				values[i] = v.least[i] + values[i]*(v.most[i]-v.least[i])
			}
		}
		target.Combine(values, y)
		least, most = min(least, floats.Dot(gradient, y)), max(most, floats.Dot(gradient, y))
	}
	return least, most
}

// Explain finishes an estimate: it says why a figure is lacking or rough. unseen
// bounds the share of the weight that any kind of outcome not yet met can hold.
func (v Evidence) Explain(target *Target, e Estimate, unseen float64) Estimate {
	switch {
	case !Finite(e.Value) && v.InSubset == 0 && target.among != nil:
		e.Warn(Warning{Kind: EmptySubset, Of: v.Runs, Figure: unseen})
	case !Finite(e.Value):
		e.Warn(Warning{Kind: NoDenominator, Of: v.Runs})
	case target.IsRate() && v.Hits == 0:
		e.Warn(Warning{Kind: NoHits, Of: v.InSubset, Figure: min(e.High, 1)})
	case target.IsRate() && v.Unusual() == 0:
		e.Warn(Warning{Kind: OnlyHits, Of: v.InSubset})
	case v.InSubset < min(Enough, v.Runs):
		e.Warn(Warning{Kind: FewInSubset, Count: v.InSubset, Of: v.Runs})
	case v.Unusual() == 0:
		e.Warn(Warning{Kind: AllAlike, Of: v.InSubset, Figure: unseen})
	case !Finite(e.StdError):
		e.Warn(Warning{Kind: NoSpread, Of: v.Runs})
	case target.IsRate() && v.Hits < Enough:
		e.Warn(Warning{Kind: FewHits, Count: v.Hits, Of: v.InSubset})
	case v.Unusual() < Enough:
		e.Warn(Warning{Kind: FewUnusual, Count: v.Unusual(), Of: v.bearing})
	}
	return v.Bounded(target, e)
}

// Possible cuts an interval to what can be: a rate to [0, 1], and anything made of
// outcomes that have never been negative to 0 and above.
func (v Evidence) Possible(target *Target, i Interval) Interval {
	switch {
	case target.IsVersus():
		return Interval{min(max(i.Low, -1), 1), min(max(i.High, -1), 1)}
	case target.kind == slope || v.Runs == 0 || slices.Min(v.least[:target.own]) < 0:
		return i
	case !v.YesOrNo():
	case target.kind == mean:
		return i.Clipped()
	case target.kind == total:
		return Interval{min(max(i.Low, 0), target.scale), min(max(i.High, 0), target.scale)}
	}
	return Interval{max(i.Low, 0), max(i.High, 0)}
}

// Bounded does the same to an estimate, and warns if its value was cut.
func (v Evidence) Bounded(target *Target, e Estimate) Estimate {
	possible := v.Possible(target, Interval{e.Value, e.Value}).Low
	if math.Abs(possible-e.Value) > 1e-12*target.scale {
		e.Warn(Warning{Kind: Overshoot, Figure: e.Value})
	}
	e.Value, e.Interval = possible, v.Possible(target, e.Interval)
	return e
}

// Unseen bounds, at 97.5% confidence, the share of the weight that so many random
// draws can all have missed.
func Unseen(draws float64) float64 { return -math.Expm1(math.Log(0.025) / draws) }
