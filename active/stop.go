package active

import (
	"cmp"
	"math"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/search"
)

// Reason says why a run has ended. It is empty while the run goes on.
type Reason string

// The reasons.
const (
	BudgetSpent  Reason = "budget"
	PrecisionMet Reason = "precision"
	Decided      Reason = "verdict"
	Exhausted    Reason = "exhausted" // every row is simulated
)

// Stop gives the reason to plan no further round, if there is one.
func (s *Sampler) Stop() Reason {
	switch {
	case s.exhausted():
		return Exhausted
	case len(s.rounds) == 0 || s.Goal.StdError > 0 && !s.isPrecise():
	case s.isDecided():
		return Decided
	case s.Goal.StdError > 0 && !s.seeksVerdict():
		return PrecisionMet
	}
	if s.drawn >= s.Budget {
		return BudgetSpent
	}
	return ""
}

func (s *Sampler) exhausted() bool { return len(s.rows) >= s.Source.Size() }

func (s *Sampler) onTable() bool { return s.Source.Heaviest() > 0 }

func (s *Sampler) judge() judgement { return s.history(len(s.rounds)).judge(s.Variance) }

// isPrecise reports whether the interval that counts meets the goal.
func (s *Sampler) isPrecise() bool {
	j := s.judge()
	if !s.Smooth {
		j.Interval = s.history(len(s.rounds)).cautious(j)
	}
	return s.Goal.metBy(j) && s.scoutsLacking() <= 0
}

// metBy reports whether an interval, on enough evidence, is as narrow as a normal
// one whose standard error is the goal.
func (g Goal) metBy(j judgement) bool { return j.mature && j.HalfWidth() <= z95*g.At(j.Value) }

// scoutsLacking is how many more scouts a stop on the narrow interval needs. That
// interval cannot know of a second kind of failure, so enough scouts in a row must
// have met no surprise to rule out one that is as large as the goal.
func (s *Sampler) scoutsLacking() float64 {
	const surprise = 0.9 // an error of this share of the outcomes' span: the model was sure, and wrong
	h, inARow := s.history(len(s.rounds)), 0.0
	tolerable := cmp.Or(s.Goal.At(s.Target.Value(h.totals)), math.Inf(1))
	if !s.Smooth || !maths.Finite(tolerable) || s.own.Unusual() == 0 {
		return 0
	}
	least, most := s.all.Span(&s.Target, h.gradient)
	for _, round := range s.rounds {
		for i, d := range round.Draws[:round.scouts()] {
			inARow++
			if d.Predicted == nil || math.Abs(h.along(round.y[i])-h.along(d.Predicted)) > surprise*(most-least) {
				inARow = 0
			}
		}
	}
	return search.ScoutsToRuleOut(s.Source, tolerable/(most-least)) - inARow
}

// missedGoal says why the budget did not do. If only the cautious interval is too wide,
// it works out about how many simulations would: the narrow one shrinks as 1/√n or
// faster, and the room beyond it as 1/n.
func (s *Sampler) missedGoal() importance.Warning {
	j := s.judge()
	missed := importance.Warning{Kind: importance.GoalMissed, Figure: s.Goal.At(j.Value)}
	switch {
	case !s.Goal.metBy(j):
	case s.Smooth:
		missed.Kind = importance.NotScouted
	default:
		missed.Kind = importance.OnlySmoothMet
		goal, noise := z95*missed.Figure, j.HalfWidth()
		room := s.history(len(s.rounds)).cautious(j).HalfWidth() - noise
		factor := math.Pow((noise+math.Sqrt(noise*noise+4*goal*room))/2/goal, 2) // solves noise/√f + room/f = goal
		missed.Remedy = min(float64(j.Simulations)*factor, float64(s.Source.Size()-len(s.Reused)))
	}
	return missed
}
