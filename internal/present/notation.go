package present

import (
	"math"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
)

// Notation writes all the values of a target in one way.
type Notation func(x float64, digits int) string

// ChancesNear is percentages or, for chances as small as this one, powers of ten.
func ChancesNear(typical float64) Notation {
	const small = 1e-4
	if 0 < typical && typical < small {
		return words.Scientific
	}
	return words.Percentage
}

// NotationOf goes by the exact value, if it is known, or else by an estimate.
func NotationOf(problem study.Problem, estimate float64) Notation {
	switch {
	case problem.Target.IsVersus(): // a difference may be near 0 where the rates are not
		return words.Percentage
	case !problem.Target.IsRate():
		return words.Digits
	}
	return ChancesNear(Pen{}.Near(problem, estimate).Typical)
}

func notationFor(run study.ActiveRun) Notation { return NotationOf(run.Problem, run.Value) }

// Near is the pen for a rate's exact value or, where that is not known, for an estimate.
func (p Pen) Near(problem study.Problem, estimate float64) Pen {
	if !problem.Target.IsRate() {
		return p
	}
	p.Typical = estimate
	if finite(problem.Exact) {
		p.Typical = problem.Exact
	}
	return p
}

// Chance writes one in the notation of the risk at hand.
func (p Pen) Chance(x float64, digits int) string {
	if p.Typical > 0 {
		return ChancesNear(p.Typical)(x, digits)
	}
	return words.Chance(x, digits)
}

// Value writes an estimate, with digits enough for its interval.
func (n Notation) Value(e importance.Estimate) string {
	return n(e.Value, max(4, words.Precision(e.Low, e.High)))
}

// Full is for a value with no sampling error: six digits, and at least two decimals.
func (n Notation) Full(x float64) string {
	return n(x, int(min(max(6, math.Log10(math.Abs(x))+3), 12)))
}

// Interval writes one.
func (n Notation) Interval(i importance.Interval) string { return words.Range(i.Low, i.High, n) }

// both writes an active method's estimate, its narrow interval if it has one, and its cautious one.
func (n Notation) both(e importance.Estimate) (value, narrow, cautious string) {
	value = n(e.Value, words.Precision(e.IfSmooth.Low, e.IfSmooth.High))
	return value, either(e.Narrow() != nil, n.Interval(*e.IfSmooth), words.None), n.Interval(*e.Cautious)
}

// Spaced picks at most count items, evenly.
func Spaced[T any](items []T, count int) []T {
	if len(items) <= count {
		return items
	}
	picked := make([]T, count)
	for i := range picked {
		picked[i] = items[i*(len(items)-1)/(count-1)]
	}
	return picked
}
