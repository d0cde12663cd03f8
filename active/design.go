package active

import (
	"context"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// Design is a method of active sampling: Assisted, Classic, Naive or Oracle. It
// turns beliefs into chances, and a round into a total.
type Design interface {
	// Explore is ε, the least share of its draws that ignore the model, unless Settings say otherwise.
	Explore() float64

	// chances are the πᵢ of a pool, which sum to 1.
	chances(ctx context.Context, o *outlook, explore float64) ([]float64, error)
	// draw makes the draws of a round. It scales π, in place, to the Chance of each candidate.
	draw(o *outlook, chances []float64, size int, rng *rand.Rand) Plan
	// total is t̂ₖ.
	total(r *Round) []float64
	// shares are the aₖ in t̂ = Σ aₖ·t̂ₖ, which sum to 1.
	shares(rounds []Round) []float64
}

// part is a way to spread draws, with its share of them.
type part struct {
	share   float64
	weights []float64 // on any scale
}

// mix is Σ share·weights/Σweights. A part with no weight anywhere gives its
// share to the one after it.
func mix(parts ...part) []float64 {
	chances, spare := make([]float64, len(parts[len(parts)-1].weights)), 0.0
	for _, p := range parts {
		if spare += p.share; spare > 0 && normalised(p.weights) != nil {
			floats.AddScaled(chances, spare, p.weights)
			spare = 0
		}
	}
	return normalised(chances)
}
