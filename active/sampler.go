package active

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/internal/search"
	"github.com/brakerisk/brakerisk/scenario"
)

// Sampler is a study in progress. Its next plan depends only on the study and
// the rounds so far.
type Sampler struct {
	Study
	ledger              // the rounds so far
	guide  search.Guide // the models that are fitted to them
}

// Run is the whole loop: plan a round, simulate it and record it, until Stop gives a reason.
// After an error the sampler holds the rounds that were completed.
func (s *Sampler) Run(ctx context.Context, simulate scenario.Simulator) error {
	for s.Stop() == "" {
		plan, err := s.plan(ctx)
		if err != nil {
			return err
		}
		err = s.play(ctx, plan, simulate)
		if err != nil {
			return err
		}
	}
	return nil
}

// plan learns from the rounds so far, and draws the next one. That has three kinds of
// draw: scouts, which look for something new; those by the design's chances π; and, on a
// space, fresh ones straight from the prior.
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
	left := float64(size-len(scouts)) - fresh.expected
	if left > 0 {
		picked = s.Design.draw(o, chances, left, rng)
	}
	for _, i := range scouts {
		chances[i] = 1
	}
	plan = s.Design.start(o, fresh.overall(chances))
	for k, i := range slices.Concat(scouts, picked) {
		d := Draw{Run: o.Run(i), Predicted: s.Design.eta(o, i), Scout: k < len(scouts)}
		d.Mass, d.Chance = fresh.balanced(i, o.Mass[i], chances[i])
		plan.Draws = append(plan.Draws, d)
	}
	fresh.fill(&plan, size)
	plan.Summary = o.Summary
	s.weigh(ctx, &plan, o.Reducible)
	return plan, ctx.Err()
}

// pooled is the estimate of the totals, t̂ = Σ aₖ·t̂ₖ: each round's own, by its share.
func pooled(rounds []Round, shares []float64, size int) []float64 {
	totals := make([]float64, size)
	for k, share := range shares {
		floats.AddScaled(totals, share, rounds[k].totals)
	}
	return totals
}
