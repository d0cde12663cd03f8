package study

import (
	"context"

	"github.com/brakerisk/brakerisk/importance"
)

// Defensive mixes the prior into the proposal, which bounds every weight.
const Defensive = "defensive"

// DefensiveShare of its draws come from the prior. A tenth costs few hits, and keeps w below 10.
const DefensiveShare = 0.1

func init() {
	register(method{
		name:         Defensive,
		gloss:        "weighted-self, but 1 draw in 10 is real traffic, to cap weights",
		applies:      hasDensity,
		usesProposal: true,
		run:          defensive,
	})
}

func defensive(ctx context.Context, t *trial) (importance.Estimate, error) {
	prior := t.problem.Traffic
	mixture := importance.Defensive{Prior: prior, Aimed: new(t.Proposal()), Share: DefensiveShare}
	drawn, err := importance.Weigh(ctx, t.experiment(), prior, mixture)
	return drawn.SelfNormalised(), err
}
