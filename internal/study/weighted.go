package study

import (
	"context"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
	"github.com/brakerisk/brakerisk/tables"
)

// These methods share the draws from the problem's Aim.
var (
	Biased = &Method{
		Name: "biased", Title: words.New("Biased sampling"), Look: tables.Black + 3,
		Gloss:        "aims its draws at the danger, and just counts the hits",
		UsesProposal: true, Unweighted: true, applies: hasAim, run: weighted(importance.Weighted.Raw),
		isWrong: func(s *Study) bool { return s.Aim != nil && s.Aim.Proposal != s.Aim.Traffic },
		caveat:  words.New("biased is wrong on purpose: it takes a hit rate for the risk."),
	}
	WeightedSelf = &Method{
		Name: "weighted-self", Title: words.New("Weighted draws"), Look: tables.Vermilion,
		Gloss:        "weighs those draws to undo the aim: hits' weight / all weight",
		UsesProposal: true, applies: hasAim, run: weighted(importance.Weighted.SelfNormalised),
	}
	WeightedPlain = &Method{
		Name: "weighted-plain", Title: words.New("Weighted draws"), Look: tables.Green,
		Gloss:        "the same weights: hits' weight / number of draws",
		UsesProposal: true, OnlyHits: true, applies: hasAim, run: weighted(importance.Weighted.Plain),
	}
)

// Aim is a proposal, and the real traffic that it is held against.
type Aim struct {
	Traffic, Proposal scenario.Traffic
	// Warn adds to a weighted estimate the warnings that follow from the two, whatever the draws show.
	Warn func(*importance.Estimate, Settings)
}

// weighted makes the biased draws once, and derives one of their three estimates.
func weighted(derive func(importance.Weighted) importance.Estimate) func(context.Context, *trial) (importance.Estimate, error) {
	return func(ctx context.Context, t *trial) (e importance.Estimate, err error) {
		if t.weighted == nil || t.Watch != nil { // a watcher sees each method's draws
			drawn, err := importance.Weigh(ctx, t.experiment(), &t.Aim.Traffic, &t.Aim.Proposal)
			if err != nil {
				return e, err
			}
			t.weighted, t.weightedSample = &drawn, t.answer.Sample
		}
		t.answer.Sample = t.weightedSample
		e = derive(*t.weighted)
		if e.Weights != nil {
			t.Aim.Warn(&e, t.Settings)
		}
		return e, nil
	}
}
