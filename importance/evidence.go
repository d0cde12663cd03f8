package importance

import (
	"math"

	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/maths"
)

// Explained finishes an estimate: it says why a figure is lacking or rough. unseen
// bounds the share of the weight that any kind of outcome not yet met can hold.
func (e Estimate) Explained(target *Target, v estimand.Evidence, unseen float64) Estimate {
	switch {
	case !maths.Finite(e.Value) && v.InSubset == 0 && target.HasSubset():
		e.Warn(Warning{Kind: EmptySubset, Of: v.Runs, Figure: unseen})
	case !maths.Finite(e.Value):
		e.Warn(Warning{Kind: NoDenominator, Of: v.Runs})
	case target.IsRate() && v.Hits == 0:
		e.Warn(Warning{Kind: NoHits, Of: v.InSubset, Figure: min(e.High, 1)})
	case target.IsRate() && v.Unusual() == 0:
		e.Warn(Warning{Kind: OnlyHits, Of: v.InSubset})
	case v.InSubset < min(Enough, v.Runs):
		e.Warn(Warning{Kind: FewInSubset, Count: v.InSubset, Of: v.Runs})
	case v.Unusual() == 0:
		e.Warn(Warning{Kind: AllAlike, Of: v.InSubset, Figure: unseen})
	case !maths.Finite(e.StdError):
		e.Warn(Warning{Kind: NoSpread, Of: v.Runs})
	case target.IsRate() && v.Hits < Enough:
		e.Warn(Warning{Kind: FewHits, Count: v.Hits, Of: v.InSubset})
	case v.Unusual() < Enough:
		e.Warn(Warning{Kind: FewUnusual, Count: v.Unusual(), Of: v.Bearing})
	}
	return e.Bounded(target, v)
}

// Bounded cuts an estimate to what is possible, and warns if its value was cut.
func (e Estimate) Bounded(target *Target, v estimand.Evidence) Estimate {
	possible := v.Possible(target, e.Value)
	if math.Abs(possible-e.Value) > rounding*target.Scale() {
		e.Warn(Warning{Kind: Overshoot, Figure: e.Value})
	}
	e.Value = possible
	e.Interval = Interval{v.Possible(target, e.Low), v.Possible(target, e.High)}
	return e
}

// Unseen bounds, at 97.5% confidence, the share of the weight that so many random
// draws can all have missed.
func Unseen(draws float64) float64 { return -math.Expm1(math.Log(tail) / draws) }
