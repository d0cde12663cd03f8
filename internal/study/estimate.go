package study

import (
	"math"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/words"
)

// Estimate is one method's answer, with its interval, cost and warnings.
type Estimate struct {
	Method         Method `json:"method"`
	WrongOnPurpose bool   `json:"wrong_on_purpose"`
	Simulations    int    `json:"simulations"`
	Value          Number `json:"estimate"`
	StdError       Number `json:"std_error"`
	Low            Number `json:"low"`
	High           Number `json:"high"`
	ESS            Number `json:"ess"`
	RelativeError  Number `json:"relative_error"`
	// RandomDraws is how many random draws the same standard error would cost.
	RandomDraws Number          `json:"random_draws"`
	Warnings    []words.Message `json:"warnings"`

	Weights    *Weights  `json:"weights,omitempty"`     // w
	HitWeights *Weights  `json:"hit_weights,omitempty"` // w·y
	Proposal   *Proposal `json:"proposal,omitempty"`

	// Blind says that the run saw only one outcome.
	Blind bool `json:"-"`
	// Untrusted says that the variance behind the interval is infinite.
	Untrusted bool `json:"-"`
	// Draws are kept for pictures: all of them or, past 65,536, a part.
	Draws []importance.Draw `json:"-"`
}

// Weights describes how uneven importance weights are.
type Weights struct {
	ESS          Number `json:"ess"`
	ParetoK      Number `json:"pareto_k"`
	LargestShare Number `json:"largest_share"`
}

// Proposal is what the tuned method found.
type Proposal struct {
	Gap              float64 `json:"gap"` // of its median scenario
	Speed            float64 `json:"speed"`
	PriorShare       float64 `json:"prior_share"`
	PilotSimulations int     `json:"pilot_simulations"`
}

func describeProposal(p importance.Shifted, pilot int) *Proposal {
	return &Proposal{p.Centre().Gap, p.Centre().Speed, p.PriorShare, pilot}
}

func newEstimate(simulations int, value, stdError, low, high float64) Estimate {
	return Estimate{
		Simulations: simulations, Value: Number(value), StdError: Number(stdError), Low: Number(low), High: Number(high),
		ESS: none, RelativeError: none, RandomDraws: none, Warnings: []words.Message{},
	}
}

func (e *Estimate) warn(m words.Message) { e.Warnings = append(e.Warnings, m) }

// Covers reports whether there is an interval, and it holds the value.
func (e Estimate) Covers(value float64) bool {
	return e.Low <= Number(value) && Number(value) <= e.High
}

// clip keeps a probability within [0, 1], and says so if the estimate was not.
func (e *Estimate) clip() {
	if e.Value < -1e-12 || e.Value > 1+1e-12 {
		e.warn(words.New("The estimate came to {1}, outside 0–100%, and is cut to that range. An unbiased estimate can overshoot when a few draws weigh a lot. Use more simulations.", words.Chance(float64(e.Value), 4)))
	}
	for _, n := range []*Number{&e.Value, &e.Low, &e.High} {
		*n = min(max(*n, 0), 1)
	}
}

// judge names the method, and holds the estimate against the yardstick: the
// exact value, and the variance of one random draw. Either may be NaN.
func (e *Estimate) judge(m Method, exact, randomVariance float64) {
	e.Method, e.WrongOnPurpose = m, m.WrongOnPurpose()
	e.RelativeError = (e.Value - Number(exact)) / Number(math.Abs(exact))
	if noise := e.Untrusted && e.ESS < 10; randomVariance > 0 && !e.WrongOnPurpose && !noise {
		e.RandomDraws = Number(randomVariance) / e.StdError / e.StdError
	}
}
