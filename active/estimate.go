package active

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/search"
)

// EstimateAfter is the result of the first count rounds, under any estimator of the variance.
func (s *Sampler) EstimateAfter(count int, variance Variance) importance.Estimate {
	if count == len(s.rounds) && s.exhausted() {
		return s.census()
	}
	return s.history(count).estimate(variance, s.Smooth)
}

// census is the value of a table whose every row is known. It is exact unless a run was retried.
func (s *Sampler) census() importance.Estimate {
	t := make([]float64, s.Target.Size())
	for _, run := range s.known {
		floats.AddScaled(t, s.Source.Mass(run), s.Target.Outcome(run.Outputs))
	}
	e := importance.NewEstimate(s.Target.Value(t), len(s.known)-len(s.Reused))
	if maths.Finite(e.Value) {
		e.StdError, e.Interval, e.Rule = 0, importance.Interval{Low: e.Value, High: e.Value}, importance.Census
		e = e.Bounded(&s.Target, s.all)
	} else {
		e.Value = math.NaN()
		e.Warn(importance.Warning{Kind: importance.Undefined, Of: len(s.known)})
	}
	h := s.history(len(s.rounds))
	if s.retries > 0 && e.Exists() && s.Target.HasProof() {
		e.StdError, e.Interval, e.Rule = math.NaN(), h.scaled(h.proved(1)), importance.CautiousRule
	}
	if e.Exists() {
		e.Outcomes = h.stated()
	}
	e.Cautious, e.IfSmooth = new(e.Interval), new(e.Interval)
	return e
}

// Estimate is the result of all rounds so far, with all its warnings. There must
// be a round, or no row left to draw.
func (s *Sampler) Estimate() importance.Estimate {
	const poorFit = 0.05 // an R² that saves next to nothing
	e := s.EstimateAfter(len(s.rounds), s.Variance)
	e.Limit = s.verdict()
	if s.exhausted() {
		return e
	}
	levels := search.NeverRun(s.Source, s.known, s.stream("levels"))
	if levels != nil {
		e.Warn(importance.Warning{Kind: importance.NeverRun, Levels: levels})
	}
	if s.Variance == Martingale && len(s.rounds) < MartingaleRounds {
		e.Warn(importance.Warning{Kind: importance.FewRounds, Count: len(s.rounds), Of: MartingaleRounds})
	}
	// With few hits, no inputs could predict them.
	last := s.rounds[len(s.rounds)-1]
	if s.all.Unusual() >= 2*importance.Enough && last.Fit < poorFit && (last.Fallback == search.NoSignal || last.Fallback == "") {
		e.Warn(importance.Warning{Kind: importance.NoSignal, Figure: last.Fit})
	}
	if s.Goal.StdError > 0 && s.Stop() == BudgetSpent && !s.isPrecise() {
		e.Warn(s.missedGoal())
	}
	return e
}

// WhicheverWay is the cautious interval after Run has failed. It includes the unfinished
// round, and holds whatever the outcomes are that it lacks. To leave that round out
// would be to drop the runs that fail, which are often the dangerous ones.
func (s *Sampler) WhicheverWay() (_ importance.Interval, _ importance.Outcomes, exists bool) {
	after := *s
	after.rows, after.known, after.all = maps.Clone(s.rows), slices.Clip(s.known), s.all.Clone()
	plan := s.unfinished
	plan.Draws = slices.Clone(plan.Draws)
	for i, d := range plan.Draws {
		_, lacks := s.Target.Lacking(d.Outputs)
		plan.Draws[i].Retried = d.Retried || lacks
	}
	round, _ := after.complete(plan)
	after.rounds = append(slices.Clip(s.rounds), round)
	h := history{target: &s.Target, rounds: after.rounds, outcomes: after.outcomes(), sure: after.sure}
	if !s.Target.HasProof() || h.outcomes.Assumed && (after.all.Unusual() == 0 || h.outcomes.Low == h.outcomes.High) {
		return importance.Interval{}, h.outcomes, false
	}
	return h.scaled(h.proved(1)), h.outcomes, true
}

// RandomVariance estimates, from the first count rounds, the variance of one
// draw in proportion to the weights: Σ pᵢ·(gᵀ(yᵢ − t))². Divided by a squared
// standard error, it is the number of random draws which that precision costs.
func (s *Sampler) RandomVariance(count int) (variance float64) {
	h := s.history(count)
	if s.Target.IsPlainRate() {
		return h.totals[0] * (1 - h.totals[0])
	}
	square := func(y []float64) float64 { return math.Pow(h.along(y)-h.along(h.totals), 2) }
	known := 0.0 // the part of the rows that can no longer be drawn
	for _, run := range s.Reused {
		known += s.Source.Mass(run) * square(s.Target.Outcome(run.Outputs))
	}
	for k, round := range h.rounds {
		if round.Distinct {
			variance += h.shares[k] * known
		}
		for i, d := range round.Draws {
			variance += h.shares[k] * d.Mass / d.Chance * square(round.y[i])
			known += d.Mass * square(round.y[i])
		}
	}
	return variance
}
