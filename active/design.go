package active

import (
	"math/rand/v2"

	"github.com/brakerisk/brakerisk/active/search"
)

// Design is a method of active sampling: Assisted, Classic, Naive or Oracle. It
// turns beliefs into chances, and a round into a total.
type Design interface {
	// scouting is the share of its pilot that is scouts.
	scouting() float64
	// chances are the πᵢ of a pool, which sum to 1. They are nil if nothing can be drawn.
	chances(o *search.Outlook) []float64
	// draw makes the draws of a round. It scales π, in place, to the Chance of each candidate.
	draw(o *search.Outlook, chances []float64, size int, rng *rand.Rand) Plan
	// total is t̂ₖ.
	total(r *Round) []float64
	// shares are the aₖ in t̂ = Σ aₖ·t̂ₖ, which sum to 1.
	shares(rounds []Round) []float64
}
