package active

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/search"
)

// ErrNoScenario says that a space's pool held no scenario of the subset.
var ErrNoScenario = errors.New("no scenario of the space meets the condition")

// plan learns from the rounds so far, draws the next one, and has the Memory keep it.
func (s *Sampler) plan(ctx context.Context) (plan Plan, err error) {
	rng, size := s.stream("draws"), s.roundSize()
	forExtremes, atLeast := s.scoutsWanted(size)
	fresh := s.planFresh(ctx, size-atLeast)
	o := s.guide.Look(ctx, rng)
	if ctx.Err() != nil {
		return plan, ctx.Err()
	}
	fresh.join(o)
	scouts := o.Scouts(min(forExtremes, max(size-int(fresh.expected)-1, atLeast)), atLeast, rng)
	chances := fresh.rest(o)
	if chances == nil {
		return plan, ErrNoScenario
	}
	var picked []int
	if left := float64(size-len(scouts)) - fresh.expected; left > 0 {
		picked = s.Design.draw(o, chances, left, rng)
	}
	for _, i := range scouts {
		chances[i] = 1
	}
	plan = s.Design.start(o, fresh.overall(chances))
	for k, i := range slices.Concat(scouts, picked) {
		mass, chance := fresh.balanced(i, o.Mass[i], chances[i])
		d := Draw{Run: o.Run(i), Mass: mass, Chance: chance, Predicted: s.Design.eta(o, i), Scout: k < len(scouts)}
		plan.Draws = append(plan.Draws, d)
	}
	fresh.fill(&plan, size)
	plan.Summary = o.Summary
	s.weigh(ctx, &plan, o.Reducible)
	if ctx.Err() != nil || s.Memory == nil {
		return plan, ctx.Err()
	}
	return plan, s.Memory.Remember(plan)
}

// parts are the design's, with some of the draws moved to settle a limit.
func (s *Sampler) parts(o *search.Outlook) []search.Part {
	if s.Limit == nil {
		return s.Design.parts(o)
	}
	// Only on a table, and with η in the total, does a prediction leave less room to surprise.
	byWeight := !s.seemsNearTheEnd(s.roundSize()) && (!o.Rows || s.Design.eta(o, 0) == nil)
	return o.Settling(s.Design.parts(o), *s.Limit/s.Target.Scale(), byWeight)
}

func (s *Sampler) newGuide() search.Guide {
	return search.Guide{Source: s.Source, Learners: s.Learners, Learned: s.Learned, Hints: s.Hints,
		Inflate: s.Inflate, Seed: s.Seed, Jobs: s.Jobs}
}

// noteKnowledge tells the guide what is known now. Until enough draws lie in the
// subset, g points at the denominator, so that the draws go where there is one.
func (s *Sampler) noteKnowledge() {
	h := s.history(len(s.rounds))
	g := h.gradient
	settled := len(g) == 1 || s.all.InSubset >= importance.Enough && maths.Finite(floats.Sum(g))
	if !settled {
		clear(g)
		g[len(g)-1] = 1
	}
	k := search.Knowledge{
		Target:   s.Target,
		Runs:     s.known,
		Lessons:  s.lessons,
		Evidence: s.all.Clone(),
		Gradient: g,
		Settled:  settled,
		IsPilot:  s.isPilot(),
	}
	k.Outcomes, k.Centre = h.outcomes.Interval, h.centre()
	s.guide.History = append(s.guide.History, k)
}

const (
	fewestDraws = 10  // in a round; fewer would spend the time on refitting
	pilotPart   = 10  // the pilot is at most a tenth of the budget, as it soon loses its share
	batchPart   = 5   // a round adds a fifth to the draws, so the model is never far behind
	limitBatch  = 200 // the largest round on the way to a verdict, so that it stops soon after it knows
	totalsPart  = 20  // where a round is one bet, it adds only a twentieth, so that there are many
)

func (s *Sampler) isPilot() bool { return len(s.rounds) == 0 && s.reused < s.usualPilot() }

func (s *Sampler) usualPilot() int {
	return max(min(s.Budget/pilotPart, s.fullPilot()), fewestDraws)
}

// fullPilot is enough to fit a parabola along each input, with runs to spare.
func (s *Sampler) fullPilot() int {
	const spare = 16
	return 2*len(s.Source.Inputs()) + spare
}

// roundSize is the size of the next round. Without a limit, it never depends on an outcome.
func (s *Sampler) roundSize() int {
	left, size := s.Budget-s.drawn, s.Batch
	switch {
	case s.isPilot() && s.Pilot > 0:
		size = s.Pilot
	case s.isPilot():
		size = s.usualPilot()
	case size == 0:
		size = max(s.drawn/batchPart, fewestDraws)
		if s.Limit != nil {
			size = s.limitedSize(size)
		}
		if left < size+size/2 {
			return left
		}
	}
	if left < size || left == size+1 && s.Batch != 1 { // a round of one has no variance
		return left
	}
	return size
}

// limitedSize is that of a round on the way to a verdict.
func (s *Sampler) limitedSize(usual int) int {
	if !s.onTable() && s.seemsNearTheEnd(smallRound(s.drawn)) {
		return smallRound(s.drawn)
	}
	return min(usual, limitBatch)
}

// smallRound is the size of one that is a single bet, after so many draws.
func smallRound(drawn int) int { return min(max(drawn/totalsPart, fewestDraws), limitBatch) }

// scoutsWanted is how many of a round's draws may go to extremes that no run has had,
// and how many scouts it has at least: those of the pilot, or those that a stop waits for.
func (s *Sampler) scoutsWanted(size int) (forExtremes, atLeast int) {
	size = min(size, s.Source.Size()-len(s.rows))
	count := min(int(s.Design.scouting()*float64(size)), size-2) // two draws give a spread
	lacking := s.scoutsLacking()
	switch {
	case s.isPilot():
		return min(count, s.fullPilot()), min(count, s.fullPilot())
	case s.drawn < s.Budget/2: // the rest of the budget is for the estimate
		forExtremes = min(count, size/2)
	}
	for atLeast < size/2 && float64(atLeast) < lacking {
		atLeast++
	}
	return forExtremes, atLeast
}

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

	// A large pilot is kept if no model would help. Only its scouts, which get no
	// weight, have a say in that.
	const helpfulFit = 0.6
	if len(s.rounds) == 1 && s.rounds[0].Fallback == search.Pilot && s.drawn > s.usualPilot() {
		scouted := s.newGuide()
		known := s.guide.History[0]
		known.Runs, known.IsPilot = s.known[:s.reused+s.rounds[0].scouts()], false
		known.Lessons = known.Runs
		scouted.History = []search.Knowledge{known}
		plan.KeepPilot = scouted.Look(ctx, s.stream("pilot")).Fit < helpfulFit
	}
}

// steepest is about how fast the variance of a draw falls on simulators with no noise.
const steepest = 3
