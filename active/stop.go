package active

import (
	"math"
	"sort"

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
	case len(s.places) >= s.Source.Size():
		return Exhausted
	case s.Goal.StdError > 0 && len(s.rounds) > 0 && s.meetsGoal(s.judge(s.rounds, s.Variance), s.Smooth):
		return PrecisionMet
	case s.drawn >= s.Budget:
		return BudgetSpent
	}
	return ""
}

// meetsGoal reports whether an interval, on enough evidence, is as narrow as a
// normal one whose standard error is the goal.
func (s *Sampler) meetsGoal(j judgement, smooth bool) bool {
	if smooth {
		j.up, j.down = 0, 0
	}
	return j.mature && j.halfWidth() <= 1.96*s.Goal.At(j.Value)
}

// simulationsForGoal is about how many it takes for the cautious interval to
// meet the goal: its room shrinks as 1/n, and the rest as 1/√n or faster.
func (s *Sampler) simulationsForGoal(j judgement) float64 {
	n, unknown := float64(j.Simulations), s.Source.unknown(len(s.known))
	return float64(sort.Search(min(s.Source.Size()-s.reused, 1e15), func(more int) bool {
		later, factor := j, n/float64(max(more, 1))
		later.Interval = importance.Interval{Low: 0, High: (j.High - j.Low) * math.Sqrt(factor)}
		factor *= math.Sqrt(s.Source.unknown(more) / unknown) // a table runs out
		later.up, later.down = j.up*factor, j.down*factor
		return more > j.Simulations && s.meetsGoal(later, false)
	}))
}
