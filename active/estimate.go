package active

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/importance"
)

// totals is t̂ = Σ aₖ·t̂ₖ.
func (s *Sampler) totals(rounds []Round) []float64 {
	t := make([]float64, s.Target.Size())
	for k, share := range s.Design.shares(rounds) {
		floats.AddScaled(t, share, rounds[k].totals)
	}
	return t
}

// judgement is an estimate whose interval holds only the sampling error of what
// has been seen, with what it takes to allow for more.
type judgement struct {
	importance.Estimate
	up, down float64 // the room for exceptions that no draw has met
	unseen   float64 // the share of the weight that those can hold
	// mature says that there is evidence enough for the sampling error to mean
	// something. A small one from few draws, or from few hits, is most often luck.
	mature bool
}

func (s *Sampler) judge(rounds []Round, variance Variance) judgement {
	const fewestDraws = 50
	last, t, shares := rounds[len(rounds)-1], s.totals(rounds), s.Design.shares(rounds)
	evidence, gradient := last.evidence, s.Target.Gradient(t)
	j := judgement{Estimate: importance.NewEstimate(s.Target.Value(t), last.Simulations)}

	least, most := evidence.Span(&s.Target, gradient)
	perUp, perDown := s.perReach(rounds, shares, gradient, most-least)
	drawn := 0
	for _, round := range rounds {
		drawn += len(round.Draws)
	}
	if j.unseen = importance.Unseen(1 / max(perUp, perDown)); !importance.Finite(j.Value) || evidence.InSubset == 0 {
		j.Value = math.NaN()
		return j
	}
	if s.Target.HasSubset() && len(t) > 1 {
		j.unseen = min(1, j.unseen/math.Abs(t[len(t)-1]))
	}

	// r random draws miss what holds 3/r of the weight one time in twenty. An
	// exception is taken to be as large as the outcomes seen so far are apart.
	misses := 3.0
	if evidence.Unusual() == 0 { // the bound stands alone, for one time in forty
		misses = 3.7
	}
	if j.up, j.down = misses*(most-least)*perUp, misses*(most-least)*perDown; evidence.Unusual() > 0 {
		j.Estimate = j.Within(s.stdError(rounds, t, variance))
	} else {
		j.Value = s.Target.Value(s.usualOutcome(last.known))
	}
	j.mature = drawn+s.reused >= fewestDraws && evidence.Unusual() >= importance.Enough && j.Exists()
	return j
}

// perReach is 1/r for each side, where r is what the rounds are worth in random
// draws. Pooled as the estimate pools them, that is 1/Σ(aₖ²/rₖ). But an exception
// would have been seen in any round, however small its share. So they are worth
// their sum Σrₖ, less for each surprise that they did meet.
func (s *Sampler) perReach(rounds []Round, shares, gradient []float64, span float64) (up, down float64) {
	side := func(sign float64, reach func(*Round) float64) float64 {
		var pooled, sum, surprises float64
		for k := range rounds {
			round := &rounds[k]
			if pooled += shares[k] * shares[k] / reach(round); round.Fallback == Pilot && !s.Target.IsPlainRate() {
				continue // with no prediction, there is no telling what is a surprise
			}
			sum += reach(round)
			for i, d := range round.Draws {
				// A draw counts in full if it erred by the whole span, where the round reached least.
				if !d.Scout {
					surprises += min(max(sign*floats.Dot(gradient, round.term(i))*reach(round)/span, 0), 1)
				}
			}
		}
		if together := (1 + surprises) / sum; together < pooled {
			return together
		}
		return pooled
	}
	return side(1, func(r *Round) float64 { return r.ReachUp }), side(-1, func(r *Round) float64 { return r.ReachDown })
}

// usualOutcome is the y of any run that bears on the target, where all are alike.
func (s *Sampler) usualOutcome(known int) []float64 {
	for _, y := range s.outcomes[:known] {
		if y[len(y)-1] != 0 {
			return y
		}
	}
	return s.outcomes[0]
}

// cautious adds the room to each side of the interval, in quadrature. The idea
// is that of Fay and Feuer (1997): allow for one more event, of the largest weight.
func (j judgement) cautious() importance.Interval {
	half := 0.0
	if j.Exists() {
		half = (j.High - j.Low) / 2
	} else if j.up == 0 {
		return j.Interval
	}
	return importance.Interval{Low: j.Value - math.Hypot(half, j.down), High: j.Value + math.Hypot(half, j.up)}
}

func (j judgement) halfWidth() float64 { return (j.cautious().High - j.cautious().Low) / 2 }

// EstimateAfter is the result of the first count rounds, under any estimator of
// the variance. The smooth interval is the cautious one until it is mature.
func (s *Sampler) EstimateAfter(count int, variance Variance) importance.Estimate {
	if count == len(s.rounds) && s.Stop() == Exhausted {
		return s.census()
	}
	j, evidence := s.judge(s.rounds[:count], variance), s.rounds[count-1].evidence
	e, smooth, cautious := j.Estimate, j.Interval, j.cautious()
	if !j.mature {
		if smooth = cautious; e.Exists() {
			possible := evidence.Possible(&s.Target, cautious)
			e.StdError = max(min(j.halfWidth(), possible.High-possible.Low)/1.96, j.StdError)
		}
	}
	if e.Interval, e.Rule, e.Precision = smooth, importance.SmoothRule, e.StdError; !s.Smooth || !j.mature {
		e.Interval, e.Rule = cautious, importance.CautiousRule
		if j.Exists() {
			e.Precision = j.halfWidth() / 1.96
		}
	}
	if !e.Exists() {
		e.Rule = importance.NoRule
	}
	e = evidence.Explain(&s.Target, e, j.unseen)
	e.Cautious, e.IfSmooth = new(evidence.Possible(&s.Target, cautious)), new(evidence.Possible(&s.Target, smooth))
	return e
}

// census is the value of a table whose every row is known.
func (s *Sampler) census() importance.Estimate {
	rows, t := s.Source.pool(nil, piloting, nil), make([]float64, s.Target.Size())
	for i, run := range s.known {
		floats.AddScaled(t, rows.mass[run.Row-1], s.outcomes[i])
	}
	e := importance.NewEstimate(s.Target.Value(t), len(s.known)-s.reused)
	if importance.Finite(e.Value) {
		e.StdError, e.Interval, e.Rule = 0, importance.Interval{Low: e.Value, High: e.Value}, importance.Census
		e = s.evidence.Bounded(&s.Target, e)
	} else {
		e.Value = math.NaN()
		e.Warn(importance.Warning{Kind: importance.Undefined, Of: len(s.known)})
	}
	e.Cautious, e.IfSmooth = new(e.Interval), new(e.Interval)
	return e
}

// Estimate is the result of all rounds so far, with all its warnings. There must
// be a round, or no row left to draw.
func (s *Sampler) Estimate() importance.Estimate {
	e := s.EstimateAfter(len(s.rounds), s.Variance)
	if s.Stop() == Exhausted {
		return e
	}
	last, j := s.rounds[len(s.rounds)-1], s.judge(s.rounds, s.Variance)
	if s.Variance == Martingale && len(s.rounds) < MartingaleRounds {
		e.Warn(importance.Warning{Kind: importance.FewRounds, Count: len(s.rounds), Of: MartingaleRounds})
	}
	if s.evidence.Unusual() > 0 && (last.Fallback == NoSignal || last.Fallback == "" && last.Fit < 0.05) {
		e.Warn(importance.Warning{Kind: importance.NoSignal, Figure: last.Fit})
	}
	if s.Goal.StdError > 0 && s.Stop() == BudgetSpent {
		missed := importance.Warning{Kind: importance.GoalMissed, Figure: s.Goal.At(e.Value)}
		if s.meetsGoal(j, true) {
			missed.Kind, missed.Remedy = importance.OnlySmoothMet, s.simulationsForGoal(j)
		}
		e.Warn(missed)
	}
	return e
}

// RandomVariance estimates, from the first count rounds, the variance of one
// draw in proportion to the weights: Σ pᵢ·(gᵀ(yᵢ − t))². Divided by a squared
// standard error, it is the number of random draws which that precision costs.
func (s *Sampler) RandomVariance(count int) (variance float64) {
	rounds := s.rounds[:count]
	t := s.totals(rounds)
	gradient, known := s.Target.Gradient(t), 0.0
	if s.Target.IsPlainRate() {
		return t[0] * (1 - t[0])
	}
	square := func(y []float64) float64 { return math.Pow(floats.Dot(gradient, y)-floats.Dot(gradient, t), 2) }
	for i := 0; i < s.reused && rounds[0].Distinct; i++ {
		known += s.Source.pool(nil, piloting, nil).mass[s.known[i].Row-1] * square(s.outcomes[i])
	}
	for k, share := range s.Design.shares(rounds) {
		variance += share * known
		for i, d := range rounds[k].Draws {
			if variance += share * d.Mass / d.Chance * square(rounds[k].y[i]); rounds[k].Distinct {
				known += d.Mass * square(rounds[k].y[i])
			}
		}
	}
	return variance
}
