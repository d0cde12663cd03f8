package active

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/importance"
)

// history is some recorded rounds, pooled. An estimate and its intervals follow
// from it alone: it holds no model and no source.
type history struct {
	target   *importance.Target
	rounds   []Round
	shares   []float64 // aₖ
	totals   []float64 // t̂ = Σ aₖ·t̂ₖ
	gradient []float64 // g = ∇h(t̂)
	seed     uint64    // of the bootstrap
}

// history pools the first count rounds.
func (s *Sampler) history(count int) history {
	h := history{&s.Target, s.rounds[:count], s.Design.shares(s.rounds[:count]), make([]float64, s.Target.Size()), nil, s.Seed}
	for k, share := range h.shares {
		floats.AddScaled(h.totals, share, h.rounds[k].totals)
	}
	h.gradient = s.Target.Gradient(h.totals)
	return h
}

// along is gᵀv: what a change v in the totals does to the estimate.
func (h history) along(v []float64) float64 { return floats.Dot(h.gradient, v) }

func (h history) last() *Round { return &h.rounds[len(h.rounds)-1] }

// judgement is an estimate whose interval holds only the sampling error of what
// has been seen, with what it takes to allow for more.
type judgement struct {
	importance.Estimate
	room
	// mature says that there is evidence enough for the sampling error to mean
	// something. A small one from few draws, or from few hits, is most often luck.
	// Reused runs are no evidence: they were not drawn by these rounds' chances.
	mature bool
}

func (h history) judge(variance Variance) judgement {
	const matureDraws = 50
	last := h.last()
	j := judgement{Estimate: importance.NewEstimate(h.target.Value(h.totals), last.Simulations), room: h.room()}
	switch {
	case !importance.Finite(j.Value) || last.evidence.InSubset == 0:
		j.Value = math.NaN()
	case last.evidence.Unusual() == 0: // the model's guesses alone are no estimate
		j.Value = h.target.Value(last.evidence.Usual())
	default:
		j.Estimate = j.Within(h.stdError(variance))
	}
	j.mature = last.drawn >= matureDraws && last.ownUnusual >= importance.Enough && j.Exists()
	return j
}

// estimate has both intervals, and the one in force. The smooth interval is the
// cautious one until it is mature.
func (h history) estimate(variance Variance, vouched bool) importance.Estimate {
	j, evidence := h.judge(variance), h.last().evidence
	e, smooth, cautious := j.Estimate, j.Interval, j.cautious()
	if !j.mature {
		smooth = cautious
		if e.Exists() {
			possible := evidence.Possible(h.target, cautious)
			e.StdError = max(min(j.halfWidth(), possible.High-possible.Low)/z95, j.StdError)
		}
	}
	e.Interval, e.Rule, e.Precision = smooth, importance.SmoothRule, e.StdError
	if !vouched || !j.mature {
		e.Interval, e.Rule = cautious, importance.CautiousRule
		if j.Exists() {
			e.Precision = j.halfWidth() / z95
		}
	}
	if !e.Exists() {
		e.Rule = importance.NoRule
	}
	e = evidence.Explain(h.target, e, j.unseen)
	e.Cautious, e.IfSmooth = new(evidence.Possible(h.target, cautious)), new(evidence.Possible(h.target, smooth))
	return e
}

// z95 is the half-width of a normal 95% interval, in standard errors.
const z95 = 1.96
