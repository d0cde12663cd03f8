package importance

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/brakerisk/brakerisk/internal/maths"
)

// Estimate is what every method returns: a value with its 95% interval, its
// cost and its warnings. A figure that the draws cannot support is NaN.
type Estimate struct {
	Simulations int     `json:"simulations"` // pilots included
	Value       float64 `json:"estimate"`
	StdError    float64 `json:"std_error"`
	Interval            // for active sampling, one of the next two
	Rule        Rule    `json:"interval_method"`
	// Cautious holds whatever the simulator does, and IfSmooth if the runs have met every kind of outcome.
	Cautious *Interval `json:"cautious,omitzero"`
	IfSmooth *Interval `json:"if_smooth,omitzero"`
	// Approximate says that Cautious has no proof. Outcomes are what its proof needs of a mean or a total.
	Approximate bool      `json:"approximate,omitzero"`
	Outcomes    *Outcomes `json:"range,omitzero"`
	// Precision is the standard error of a normal interval that is as wide as
	// the Interval.
	Precision float64 `json:"-"`

	ESS        float64      `json:"ess"`                  // of the weights that Value depends on
	Weights    *Diagnostics `json:"weights,omitzero"`     // w
	HitWeights *Diagnostics `json:"hit_weights,omitzero"` // w·y
	Warnings   []Warning    `json:"warnings"`
	// Limit is the verdict of active sampling against one, if one was given.
	Limit *Verdict `json:"limit,omitzero"`
}

// Outcomes is the range of the outcome of a mean or a total.
type Outcomes struct {
	Interval
	Assumed bool `json:"assumed"` // from the outcomes seen
}

const (
	tail     = 0.025 // the chance beyond each end of a 95% interval
	rounding = 1e-12 // the share by which a sum may be out
)

// Interval is a range of values.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Exists reports whether both ends do.
func (i Interval) Exists() bool { return maths.Finite(i.Low) && maths.Finite(i.High) }

// HalfWidth is half the distance between the ends.
func (i Interval) HalfWidth() float64 { return (i.High - i.Low) / 2 }

// Covers reports whether the interval exists, and holds the value.
func (i Interval) Covers(value float64) bool { return i.Low <= value && value <= i.High }

// Rule names the way in which an interval was made.
type Rule string

// The rules.
const (
	NoRule         Rule = "none"
	ClopperPearson Rule = "clopper-pearson"
	StudentT       Rule = "student-t"
	SmoothRule     Rule = "if-smooth"
	CautiousRule   Rule = "cautious"
	Census         Rule = "census" // every row is simulated
)

// NewEstimate has a value and a cost, and no interval yet.
func NewEstimate(value float64, simulations int) Estimate {
	nan := math.NaN()
	return Estimate{Simulations: simulations, Value: value, StdError: nan, Interval: Interval{nan, nan}, Rule: NoRule, Precision: nan, ESS: nan}
}

// Within sets the interval to Value ± t·stdError, with Student's t on the given
// degrees of freedom. A spread of 0 says that the draws saw no variation, not
// that there is none, so it gives no interval.
func (e Estimate) Within(stdError, freedom float64) Estimate {
	if stdError > 0 && maths.Finite(stdError) && freedom > 0 {
		e.StdError = max(stdError, rounding*math.Abs(e.Value)) // rounding is an error too
		reach := e.StdError * distuv.StudentsT{Sigma: 1, Nu: min(freedom, 1e6)}.Quantile(0.975)
		e.Interval, e.Rule, e.Precision = Interval{e.Value - reach, e.Value + reach}, StudentT, e.StdError
	}
	return e
}

// Binomial estimates a rate from a count, with the Clopper-Pearson interval.
// With no hits, or only hits, there is an interval but no standard error.
func Binomial(hits, draws int) Estimate {
	k, n := float64(hits), float64(draws)
	e := NewEstimate(k/n, draws)
	e.Interval, e.Rule = Interval{0, 1}, ClopperPearson
	if hits > 0 {
		e.Low = distuv.Beta{Alpha: k, Beta: n - k + 1}.Quantile(tail)
	}
	if hits < draws {
		e.High = distuv.Beta{Alpha: k + 1, Beta: n - k}.Quantile(0.975)
	}
	if 0 < hits && hits < draws {
		e.StdError = math.Sqrt(e.Value * (1 - e.Value) / n)
		e.Precision = e.StdError
	}
	return e
}

// AsProbability keeps the estimate within [0, 1], and warns if it was not.
func (e Estimate) AsProbability() Estimate {
	if e.Value < -rounding || e.Value > 1+rounding {
		e.Warn(Warning{Kind: Overshoot, Figure: e.Value})
	}
	clip := func(x float64) float64 { return min(max(x, 0), 1) }
	e.Value, e.Low, e.High = clip(e.Value), clip(e.Low), clip(e.High)
	return e
}

// ofHits finishes the estimate of a rate that rests on so many hits in so many draws.
func (e Estimate) ofHits(hits, draws int) Estimate {
	switch {
	case hits == 0:
		e.Warn(Warning{Kind: NoHits, Of: draws, Figure: e.High})
	case hits == draws && !maths.Finite(e.StdError):
		e.Warn(Warning{Kind: OnlyHits, Of: draws})
	case !maths.Finite(e.StdError):
		e.Warn(Warning{Kind: NoSpread, Of: draws})
	case hits < Enough:
		e.Warn(Warning{Kind: FewHits, Count: hits, Of: draws})
	}
	return e.AsProbability()
}

// Narrow is IfSmooth, or nil while there is too little evidence for that to be an interval of its own.
func (e Estimate) Narrow() *Interval {
	if e.IfSmooth == nil || !e.IfSmooth.Exists() || *e.IfSmooth == *e.Cautious {
		return nil
	}
	return e.IfSmooth
}

// Warn adds a warning.
func (e *Estimate) Warn(w Warning) { e.Warnings = append(slices.Clip(e.Warnings), w) }

// Has reports whether there is a warning of one of the kinds.
func (e Estimate) Has(kinds ...Trouble) bool {
	return slices.ContainsFunc(e.Warnings, func(w Warning) bool { return slices.Contains(kinds, w.Kind) })
}

// Blind reports whether the run saw only one outcome.
func (e Estimate) Blind() bool { return e.Has(NoHits, OnlyHits, AllAlike, EmptySubset) }

// Untrusted reports whether the interval means little, however it looks.
func (e Estimate) Untrusted() bool {
	return e.Has(TooFewFar, TooNarrow, HeavyHits, MissesPrior, Collapsed, FewEffective) || e.Rule == StudentT && e.Has(FewHits)
}
