package study

import (
	"context"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// Tuned finds its own proposal.
var Tuned = &Method{
	Name: "tuned", Title: words.New("Tuned proposal"), Look: tables.Purple,
	Gloss:   "finds its own aim from trial draws, and weighs them",
	applies: hasMargin, least: importance.MinSimulations, runsAlone: true, twoIntervals: true,
	run: func(ctx context.Context, t *trial) (importance.Estimate, error) {
		e, proposal, pilot, err := importance.Tuned(ctx, t.experiment(), *t.Space)
		if err != nil {
			return e, err
		}
		t.answer.Proposal = t.Describe(proposal, pilot)
		return e.WithRoom(proposal.PriorShare*float64(t.Samples-pilot), t.vouched()), nil
	},
}

// Proposal is what the tuned method found.
type Proposal struct {
	// Centre is its median scenario, whose first two inputs are also given by name.
	Centre           []float64 `json:"centre"`
	Gap              float64   `json:"gap,omitzero"`
	Speed            float64   `json:"speed,omitzero"`
	PriorShare       float64   `json:"prior_share"`
	PilotSimulations int       `json:"pilot_simulations"`
}

// Describe puts a tuned proposal into the problem's own terms.
func (p *Problem) Describe(tuned importance.Shifted, pilot int) *Proposal {
	found := &Proposal{Centre: make([]float64, len(tuned.Shift)), PriorShare: tuned.PriorShare, PilotSimulations: pilot}
	p.Space.At(tuned.Shift, found.Centre)
	if p.OnTheRoad() {
		found.Gap, found.Speed = found.Centre[0], found.Centre[1]
	}
	return found
}
