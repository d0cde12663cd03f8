package study

import (
	"context"

	"github.com/brakerisk/brakerisk/importance"
)

// Defensive mixes the prior into the proposal, which bounds every weight.
var Defensive = register(&Method{
	Name:         "defensive",
	Gloss:        "weighted-self, but 1 draw in 10 is real traffic, to cap weights",
	UsesProposal: true,
	applies:      hasAim,
	run: func(ctx context.Context, t *trial) (importance.Estimate, error) {
		const share = 0.1 // of the draws come from the prior. A tenth costs few hits, and keeps w below 10
		mixture := importance.Defensive{Prior: &t.Aim.Traffic, Aimed: &t.Aim.Proposal, Share: share}
		drawn, err := importance.Weigh(ctx, t.experiment(), &t.Aim.Traffic, mixture)
		return drawn.SelfNormalised(), err
	},
})
