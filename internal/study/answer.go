package study

import (
	"math"

	"github.com/brakerisk/brakerisk/importance"
)

// Answer is one method's estimate, held against the yardstick.
type Answer struct {
	byFields
	Method         *Method `json:"method"`
	WrongOnPurpose bool    `json:"wrong_on_purpose"`
	importance.Estimate
	RelativeError float64 `json:"relative_error"`
	// RandomDraws is its worth: how many random draws would give as narrow an interval.
	RandomDraws float64  `json:"random_draws"`
	Verdict     Standing `json:"verdict"`
	// Unlucky says that a sound interval misses by no more than chance explains.
	Unlucky  bool      `json:"unlucky,omitzero"`
	Proposal *Proposal `json:"proposal,omitzero"`
	Sample   *Sample   `json:"-"` // if pictures are wanted
}

// byFields hides the MarshalJSON of an embedded Estimate, which would leave out the fields beside it.
type byFields struct {
	MarshalJSON struct{} `json:"-"`
}

// Standing is the verdict on an answer.
type Standing string

// The verdicts, of which the first that applies is given.
const (
	Wrong      Standing = "wrong on purpose"
	Cheats     Standing = "cheats"
	Untrusted  Standing = "do not trust"
	NoInterval Standing = "no interval"
	Unchecked  Standing = "truth unknown"
	Covers     Standing = "holds"
	Misses     Standing = "misses"
)

// Judge holds an answer against the exact value, and the variance of one random
// draw. Either may be NaN.
func (a *Answer) Judge(p *Problem, randomVariance float64) {
	exact := p.Exact
	a.RelativeError, a.RandomDraws = (a.Value-exact)/math.Abs(exact), math.NaN()
	if randomVariance > 0 && !a.WrongOnPurpose && !a.Untrusted() {
		a.RandomDraws = randomVariance / a.Precision / a.Precision
		if a.Rule == importance.CautiousRule && p.Target.IsPlainRate() {
			// Random draws leave room too, of about 1/n: solve precision² = variance/n + 1/n².
			a.RandomDraws = a.RandomDraws/2 + math.Hypot(a.RandomDraws/2, 1/a.Precision)
		}
	}
	switch {
	case a.WrongOnPurpose:
		a.Verdict = Wrong
	case a.Method.Cheats:
		a.Verdict = Cheats
	case !a.Exists():
		a.Verdict = NoInterval
	case a.Untrusted():
		a.Verdict = Untrusted
	case math.IsNaN(exact):
		a.Verdict = Unchecked
	case a.Holds(exact):
		a.Verdict = Covers
	default:
		// Twice the interval's reach is 4 standard errors, which chance gives once in 16,000 runs.
		twice := importance.Interval{Low: 2*a.Low - a.Value, High: 2*a.High - a.Value}
		a.Verdict = Misses
		a.Unlucky = twice.Covers(exact) && (p.KnownSmooth || a.Rule != importance.SmoothRule)
	}
}

// Holds reports whether the interval holds a value, but for rounding.
func (a Answer) Holds(exact float64) bool {
	return a.Covers(exact) || a.Rule == importance.Census && math.Abs(a.Value-exact) <= 1e-9*math.Abs(exact)+1e-300
}
