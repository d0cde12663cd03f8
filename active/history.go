package active

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/maths"
)

// history is some recorded rounds, pooled. An estimate and its intervals follow
// from it alone: it holds no model and no source.
type history struct {
	target   *estimand.Target
	rounds   []Round
	shares   []float64 // aₖ
	totals   []float64 // t̂ = Σ aₖ·t̂ₖ
	gradient []float64 // g = ∇h(t̂)
	outcomes importance.Outcomes
	sure     rows   // of a table, those whose outcome is sure
	seed     uint64 // of the bootstrap
}

// history pools the first count rounds.
func (s *Sampler) history(count int) history {
	h := history{target: &s.Target, rounds: s.rounds[:count], seed: s.Seed}
	// An early round gets today's range too, since that is the one which a report states.
	h.shares, h.outcomes, h.sure = s.Design.shares(h.rounds), s.outcomes(), s.sure
	if count < len(s.rounds) {
		h.sure = h.last().sure
	}
	h.totals = pooled(h.rounds, h.shares, s.Target.Size())
	h.gradient = s.Target.Gradient(h.totals)
	return h
}

// outcomes is the Range or, if none is given, that of the outcomes seen.
func (s *Sampler) outcomes() (o importance.Outcomes) {
	o.Low, o.High = s.all.Outcomes(&s.Target, s.Range.Low, s.Range.High)
	o.Assumed = s.Target.NeedsRange() && s.Range.Low >= s.Range.High
	return o
}

// along is gᵀv: what a change v in the totals does to the estimate.
func (h history) along(v []float64) float64 { return floats.Dot(h.gradient, v) }

func (h history) last() *Round { return &h.rounds[len(h.rounds)-1] }

// centre is the estimate in the units of one outcome, kept within their range.
func (h history) centre() float64 {
	value := h.target.Value(h.totals) / h.target.Scale()
	if !(value > h.outcomes.Low) {
		return h.outcomes.Low
	}
	return min(value, h.outcomes.High)
}

// judgement is an estimate whose interval holds only the sampling error of what
// has been seen.
type judgement struct {
	importance.Estimate
	// mature says that there is evidence enough for the sampling error to mean
	// something. A small one from few draws, or from few hits, is most often luck.
	// Reused runs are no evidence: they were not drawn by these rounds' chances.
	mature bool
}

const matureDraws = 50

func (h history) judge(variance Variance) judgement {
	last := h.last()
	j := judgement{Estimate: importance.NewEstimate(h.target.Value(h.totals), last.Simulations)}
	switch {
	case !maths.Finite(j.Value) || last.evidence.InSubset == 0:
		j.Value = math.NaN()
	case last.evidence.Unusual() == 0 && !h.isPicked(): // the model's guesses alone are no estimate
		j.Value = h.target.Value(last.evidence.Usual())
	default:
		j.Estimate = j.Within(h.stdError(variance))
		j.High += h.nextSurprise()
	}
	j.mature = last.drawn >= matureDraws && (last.ownUnusual >= importance.Enough || h.isPicked()) && j.Exists()
	return j
}

// worth is how many random draws the rounds are worth, where they draw least.
func (h history) worth() (draws float64) {
	for _, round := range h.rounds {
		draws += 1 / round.Reach.Weight
	}
	return draws
}

// isPicked reports whether every round ruled some scenarios out, as the oracle's do.
// Then outcomes that are all alike say nothing of the others.
func (h history) isPicked() bool { return h.worth()*heaviest < 2*float64(len(h.rounds)) }

// cautious is the interval that allows for what no draw has met. A ratio or a slope has
// no proof, and gets room by the rule of three: r random draws seldom miss 3/r of the weight.
func (h history) cautious(j judgement) importance.Interval {
	const ruleOfThree = 3
	switch {
	case math.IsNaN(j.Value) || h.outcomes.Low == h.outcomes.High:
		return j.Interval
	case h.target.HasProof():
		return h.scaled(h.proved(1))
	}
	evidence := h.last().evidence
	least, most := evidence.Span(h.target, h.gradient)
	half := math.Hypot(j.HalfWidth(), ruleOfThree*(most-least)/h.worth())
	return importance.Interval{Low: evidence.Possible(h.target, j.Value-half), High: evidence.Possible(h.target, j.Value+half)}
}

// estimate has both intervals. The narrow one is the cautious one until it is mature,
// and the estimate's own if the outcome is vouched to be smooth.
func (h history) estimate(variance Variance, vouched bool) importance.Estimate {
	j, evidence := h.judge(variance), h.last().evidence
	cautious, unseen := h.cautious(j), min(importance.Unseen(h.worth()), 1-h.sure.mass)
	if h.target.HasSubset() && len(h.totals) > 1 && evidence.InSubset > 0 {
		unseen = min(1, unseen/math.Abs(h.totals[len(h.totals)-1]))
	}
	e := j.Estimate
	if h.target.HasProof() && !h.outcomes.Assumed && !math.IsNaN(e.Value) {
		e = h.within(cautious, e)
		j.mature = j.mature && j.Low <= cautious.High && cautious.Low <= j.High // else nothing is left of the narrow one
	}
	if !j.mature {
		e.Interval = cautious
	}
	if h.isPicked() && !math.IsNaN(e.Value) {
		e = e.Bounded(h.target, evidence)
	} else {
		e = e.Explained(h.target, evidence, unseen)
	}
	cautious = importance.Interval{Low: min(cautious.Low, e.Value), High: max(cautious.High, e.Value)}
	if !j.mature && cautious.Exists() {
		e.Interval, e.StdError = cautious, max(cautious.HalfWidth()/z95, e.StdError)
	}
	e.Rule, e.Cautious, e.IfSmooth = importance.SmoothRule, &cautious, new(e.Interval)
	if !vouched || !j.mature {
		e.Interval, e.Rule = cautious, importance.CautiousRule
		e.Precision = max(cautious.HalfWidth()/z95, e.StdError)
	}
	if !e.Exists() {
		e.Rule = importance.NoRule
	}
	e.Approximate = !h.target.HasProof()
	e.Outcomes = h.stated()
	return e
}

// within keeps an estimate and its narrow interval inside what is proved. A model that
// predicts far too much makes the estimate a small difference of large sums, which can
// leave the range altogether. The draws' weighted average then stands in.
func (h history) within(proved importance.Interval, e importance.Estimate) importance.Estimate {
	clip := func(x float64) float64 { return min(max(x, proved.Low), proved.High) }
	value, possible := e.Value, h.scaled(h.outcomes.Interval).Covers(e.Value)
	if !possible {
		value = h.target.Scale() * h.average()
	}
	value = clip(value)
	if !possible || math.Abs(value-e.Value) > e.StdError {
		e.Warn(importance.Warning{Kind: importance.RuledOut, Figure: e.Value})
	}
	e.Value, e.Low, e.High = value, min(clip(e.Low), value), max(clip(e.High), value)
	return e
}

// average is Σw·y/Σw over the draws, and the rows that were known.
func (h history) average() float64 {
	var all rows
	for k, share := range h.shares {
		round := &h.rounds[k]
		for i, d := range round.Draws {
			all.add(share*d.Mass/d.Chance*round.uncertain(d.Chance), round.y[i])
		}
		if round.Distinct {
			all.sum += share * round.sure.sum
			all.count += share * round.sure.count
		}
	}
	return all.sum / max(all.count, tiny)
}

// stated is the range that a report must state, if there is one.
func (h history) stated() *importance.Outcomes {
	if !h.target.NeedsRange() {
		return nil
	}
	return &h.outcomes
}

// z95 is the half-width of a normal 95% interval, in standard errors.
const z95 = 1.96
