package active

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/importance"
)

// shares gives later rounds more, as the model improves. A share that depended
// on its own round's outcomes would bias the estimate. So each round takes a
// fraction of what the earlier ones have left, by the Growth that it expected
// before its draw: that of Weight·m^Growth among itself and the later rounds,
// with m the runs known at each.
//
// The pilot had no model. It gets nothing once the later rounds hold as many
// draws, unless its scouts showed that no model would help.
func (Assisted) shares(rounds []Round) []float64 {
	weight := func(r *Round, growth float64) float64 {
		return r.Weight * math.Pow(float64(r.known)-float64(len(r.Draws))/2, growth)
	}
	fromHere, drawn := map[float64][]float64{}, 0 // for each growth, the sums from each round on
	for _, round := range rounds {
		if drawn += len(round.Draws); fromHere[round.Growth] == nil {
			sums := make([]float64, len(rounds)+1)
			for k := len(rounds) - 1; k >= 0; k-- {
				sums[k] = sums[k+1] + weight(&rounds[k], round.Growth)
			}
			fromHere[round.Growth] = sums
		}
	}
	shares, left := make([]float64, len(rounds)), 1.0
	for k := range rounds {
		round := &rounds[k]
		if k == 0 && round.Fallback == Pilot && drawn >= 2*len(round.Draws) && !rounds[1].KeepPilot {
			continue
		}
		sums := fromHere[round.Growth]
		shares[k], left = left*weight(round, round.Growth)/sums[k], left*sums[k+1]/sums[k]
	}
	return shares
}

// weigh sets what the shares follow from. A round of n draws, after m, weighs
// n·√m; on a table that is over the square of the weight that must still be
// unknown, since known rows add no error.
func (s *Sampler) weigh(plan *Plan) {
	n := float64(len(plan.Draws))
	m := float64(len(s.known)) + n/2
	plan.Weight = n * math.Sqrt(m) / math.Pow(s.Source.unknown(s.drawn+len(plan.Draws)/2), 2)
	plan.Growth = s.growth(plan, m)
	plan.KeepPilot = len(s.rounds) == 1 && s.rounds[0].Fallback == Pilot && s.pilotIsWorthKeeping()
}

// growth is steep while the model may yet become exact, since an early round's
// error would then outweigh all others. Noise stays, so there rounds weigh alike.
func (s *Sampler) growth(plan *Plan, known float64) float64 {
	const searching, closingIn, steep, usual, flat, perRound = 9, 4, 2, 0, -0.5, -1.5
	margins := s.Target.IsRate() && slices.ContainsFunc(s.models.of, func(m model) bool { return m.OfMargin() })
	switch left := 1 - plan.Fit; {
	case plan.Fallback == Pilot:
		return usual
	case s.poolsErrMost() && known > 200: // pools are all of one size
		return perRound
	case s.poolsErrMost() || s.models.exact():
		return steep
	case plan.Deals != nil && s.Target.IsRate() && known < 60: // too early to call it noise: scouts on a space see wild values
		return searching
	case left > 0.8 && !s.models.sparse() && plan.Fallback != NoVariation:
		return flat
	case margins && s.stalled():
		return usual
	case margins && len(s.rounds) > 0 && s.evidence.Unusual() >= 2*importance.Enough && s.lastError() < 0.05:
		return closingIn
	case margins || s.models.sparse():
		return searching
	case plan.Fallback == NoVariation || left < 0.02:
		return steep
	}
	return usual
}

// lastError is the relative error that the last round expected or showed, whichever is larger.
func (s *Sampler) lastError() float64 {
	last, t := &s.rounds[len(s.rounds)-1], s.totals(s.rounds)
	gradient := s.Target.Gradient(t)
	return max(math.Sqrt(last.Forecast), floats.Norm(along(gradient, last.deviations(1, last.totals, gradient)), 2)) / math.Abs(s.Target.Value(last.totals))
}

// stalled reports whether the variance of one draw, as the model foresees it, has
// stopped falling: it is about what it was when there were half as many runs.
func (s *Sampler) stalled() bool {
	if len(s.rounds) < 5 || s.evidence.Unusual() < importance.Enough {
		return false
	}
	last := &s.rounds[len(s.rounds)-1]
	earlier := &s.rounds[sort.Search(len(s.rounds), func(k int) bool { return 2*s.rounds[k].known >= last.known })]
	ratio := last.Forecast * float64(len(last.Draws)) / (earlier.Forecast * float64(len(earlier.Draws)))
	return ratio > 0.4 && ratio < 3 && s.lastError() < 1.5
}

// poolsErrMost reports whether, on a space, the models have become so good that
// the last round expected less error from its draws than from its pool.
func (s *Sampler) poolsErrMost() bool {
	if len(s.rounds) == 0 || s.rounds[len(s.rounds)-1].Deals == nil {
		return false
	}
	last := &s.rounds[len(s.rounds)-1]
	gradient, settled := s.gradient(s.rounds)
	return settled && (s.models.exact() || last.Fallback == "" && math.Sqrt(last.Forecast) < floats.Norm(along(gradient, last.dealDeviations(1)), 2))
}

// pilotIsWorthKeeping reports whether the user asked for a large pilot, and its
// scouts alone give no good model. Its other draws have no say in that.
func (s *Sampler) pilotIsWorthKeeping() bool {
	pilot, scouts := s.rounds[0].Draws, 0
	for scouts < len(pilot) && pilot[scouts].Scout {
		scouts++
	}
	if len(pilot) <= s.usualPilot() {
		return false
	}
	for i := range s.Target.Quantities {
		if s.fit(i, s.reused+scouts, nil, false).R2 > 0.6 {
			return false
		}
	}
	return true
}
