package active

import (
	"math/rand/v2"

	"github.com/brakerisk/brakerisk/internal/search"
)

// Design is a method of active sampling: Assisted, Classic, Naive or Oracle. It
// turns beliefs into chances, and a round into a total.
type Design interface {
	// scouting is the share of its pilot that is scouts.
	scouting() float64
	// effort is what a round's pool deserves, from 0 to 1, if so much of the study is done after it.
	effort(progress float64) float64
	// parts are the ways to spread a round's draws, whose Mix is π. The last goes by weight.
	parts(o *search.Outlook) []search.Part
	// draw picks size candidates, on average. It scales π, in place, to how often it expects each.
	draw(o *search.Outlook, chances []float64, size float64, rng *rand.Rand) []int
	// start is a round's plan with no draws yet, given each candidate's Chance.
	start(o *search.Outlook, chances []float64) Plan
	// eta is the η of a candidate that the total uses, or nil for none.
	eta(o *search.Outlook, candidate int) []float64
	// total is t̂ₖ.
	total(r *Round) []float64
	// shares are the aₖ in t̂ = Σ aₖ·t̂ₖ, which sum to 1.
	shares(rounds []Round) []float64
}
