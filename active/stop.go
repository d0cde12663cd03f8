package active

import (
	"math"

	"github.com/brakerisk/brakerisk/active/search"
	"github.com/brakerisk/brakerisk/importance"
)

// Reason says why a run has ended. It is empty while the run goes on.
type Reason string

// The reasons.
const (
	BudgetSpent  Reason = "budget"
	PrecisionMet Reason = "precision"
	Exhausted    Reason = "exhausted" // every row is simulated
)

// Stop gives the reason to plan no further round, if there is one.
func (s *Sampler) Stop() Reason {
	switch {
	case s.exhausted():
		return Exhausted
	case s.Goal.StdError > 0 && len(s.rounds) > 0 && s.meetsGoal(s.judge(), s.Smooth) && s.scoutsLacking() <= 0:
		return PrecisionMet
	case s.drawn >= s.Budget:
		return BudgetSpent
	}
	return ""
}

func (s *Sampler) exhausted() bool { return len(s.rows) >= s.Source.Size() }

func (s *Sampler) judge() judgement { return s.history(len(s.rounds)).judge(s.Variance) }

// meetsGoal reports whether an interval, on enough evidence, is as narrow as a
// normal one whose standard error is the goal.
func (s *Sampler) meetsGoal(j judgement, smooth bool) bool {
	if smooth {
		j.room = room{}
	}
	return j.mature && j.halfWidth() <= z95*s.Goal.At(j.Value)
}

// scoutsLacking is how many more scouts a stop on the smooth interval needs. That
// interval cannot know of a second kind of failure, so enough scouts in a row must
// have met no surprise to rule out one that is as large as the goal.
func (s *Sampler) scoutsLacking() float64 {
	const surprise = 0.9 // an error of this share of the outcomes' span: the model was sure, and wrong
	if !s.Smooth || s.Goal.StdError == 0 || s.own.Unusual() == 0 {
		return 0
	}
	h, inARow := s.history(len(s.rounds)), 0.0
	least, most := s.all.Span(&s.Target, h.gradient)
	for _, round := range s.rounds {
		for i, d := range round.Draws[:round.scouts()] {
			inARow++
			if d.Predicted == nil || math.Abs(h.along(round.y[i])-h.along(d.Predicted)) > surprise*(most-least) {
				inARow = 0
			}
		}
	}
	return search.ScoutsToRuleOut(s.Source, s.Goal.At(s.Target.Value(h.totals))/(most-least)) - inARow
}

// missedGoal says why the budget did not do. If only the room stands in the way, it
// works out about how many simulations would: the room shrinks as 1/n, and the rest
// as 1/√n or faster.
func (s *Sampler) missedGoal() importance.Warning {
	j := s.judge()
	missed := importance.Warning{Kind: importance.GoalMissed, Figure: s.Goal.At(j.Value)}
	switch {
	case !s.meetsGoal(j, true):
	case s.Smooth:
		missed.Kind = importance.NotScouted
	default:
		missed.Kind = importance.OnlySmoothMet
		goal, half := z95*missed.Figure, (j.High-j.Low)/2
		factor := (j.up + j.down) / 2 / math.Sqrt(goal*goal-half*half/2)
		missed.Remedy = min(float64(j.Simulations)*max(factor, 1), float64(s.Source.Size()-s.reused))
	}
	return missed
}
