package active

import (
	"context"
	"math"

	"github.com/brakerisk/brakerisk/internal/search"
)

// weigh fixes, before a round is simulated, what its share follows from. A round of n
// draws, after m runs, weighs n·√m·m^Growth. Growth is 0 where the model's doubt is all
// noise, which stays, and steepest where more runs can remove it all. On a table the
// weight is over the square of the mass still unknown, since known rows add no error.
func (s *Sampler) weigh(ctx context.Context, plan *Plan, reducible float64) {
	const steps = 4 // of Growth, in a unit; few different values keep the shares quick to work out
	size := len(plan.Draws)
	m := float64(len(s.known)) + float64(size)/2
	plan.Weight = float64(size) * math.Sqrt(m) / math.Pow(s.Source.Unknown(s.drawn+size/2), 2)
	plan.Growth = math.Round(steps*steepest*reducible*reducible) / steps
	switch {
	case s.onTable():
	case plan.IsExact():
		plan.Growth = ofThePools
	case s.all.Unusual() == 0 && plan.Fallback == "" && reducible > 0.5:
		plan.Growth = ofAGuess
	}

	// A large pilot is kept if no model would help. Only its scouts, which get no
	// weight, have a say in that.
	const helpfulFit = 0.6
	if len(s.rounds) == 1 && s.rounds[0].Fallback == search.Pilot && s.drawn > s.usualPilot() {
		scouted := s.newGuide()
		known := s.guide.History[0]
		known.Runs, known.IsPilot = s.known[:len(s.Reused)+s.rounds[0].scouts()], false
		known.Lessons = known.Runs
		scouted.History = []search.Knowledge{known}
		plan.KeepPilot = scouted.Look(ctx, s.stream("pilot")).Fit < helpfulFit
	}
}

// These are about how fast the variance of a draw falls.
const (
	steepest   = 1.75 // on simulators with no noise
	ofThePools = 3.5  // with an exact model, whose error is all in the pools, as they grow
	ofAGuess   = 12   // from a model that has met no failure, and may put a tiny risk a million times too high
)

// shares gives later rounds more, as the model improves. A share that depended
// on its own round's outcomes would bias the estimate. So each round takes a
// fraction of what the earlier ones have left, by the Growth that was fixed
// before its draw: that of Weight·m^Growth among itself and the later rounds,
// with m the draws up to the middle of each.
//
// The pilot had no model. It gets nothing once the later rounds hold as many
// draws, unless KeepPilot is set.
func (Assisted) shares(rounds []Round) []float64 {
	weight := func(k int, growth float64) float64 {
		return rounds[k].Weight * math.Pow(float64(rounds[k].known)-float64(len(rounds[k].Draws))/2, growth)
	}
	fromHere := map[float64][]float64{} // for each growth, the sums from each round on
	shares, left, last := make([]float64, len(rounds)), 1.0, len(rounds)-1
	for k, round := range rounds {
		if round.Fallback == search.Pilot && rounds[last].drawn >= 2*round.drawn && !rounds[1].KeepPilot {
			continue
		}
		sums := fromHere[round.Growth]
		if sums == nil {
			sums = make([]float64, len(rounds)+1)
			for later := last; later >= k; later-- {
				sums[later] = sums[later+1] + weight(later, round.Growth)
			}
			fromHere[round.Growth] = sums
		}
		shares[k] = left * weight(k, round.Growth) / sums[k]
		left *= sums[k+1] / sums[k]
	}
	return shares
}
