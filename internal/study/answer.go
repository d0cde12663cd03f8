package study

import (
	"math"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/settings"
)

// Answer is one method's estimate, held against the yardstick.
type Answer struct {
	byFields
	Method         settings.Method `json:"method"`
	WrongOnPurpose bool            `json:"wrong_on_purpose"`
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

// Proposal is what the tuned method found.
type Proposal struct {
	// Centre is its median scenario, whose first two inputs are also given by name.
	Centre           []float64 `json:"centre"`
	Gap              float64   `json:"gap,omitzero"`
	Speed            float64   `json:"speed,omitzero"`
	PriorShare       float64   `json:"prior_share"`
	PilotSimulations int       `json:"pilot_simulations"`
}

func (p Problem) describe(tuned importance.Shifted, pilot int) *Proposal {
	found := &Proposal{Centre: make([]float64, len(tuned.Shift)), PriorShare: tuned.PriorShare, PilotSimulations: pilot}
	if p.Space.At(tuned.Shift, found.Centre); p.BuiltIn != "" {
		found.Gap, found.Speed = found.Centre[0], found.Centre[1]
	}
	return found
}

// judge holds an answer against the exact value, and the variance of one random
// draw. Either may be NaN.
func (a *Answer) judge(p Problem, randomVariance float64) {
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
	case a.Method == settings.Oracle:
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
		a.Unlucky = twice.Covers(exact) && (p.Smooth || a.Rule != importance.SmoothRule)
	}
}

// Holds reports whether the interval holds a value, but for rounding.
func (a Answer) Holds(exact float64) bool {
	return a.Covers(exact) || a.Rule == importance.Census && math.Abs(a.Value-exact) <= 1e-9*math.Abs(exact)+1e-300
}

// Find picks a method's answer.
func Find(answers []Answer, m settings.Method) (Answer, bool) {
	for _, a := range answers {
		if a.Method == m {
			return a, true
		}
	}
	return Answer{}, false
}
