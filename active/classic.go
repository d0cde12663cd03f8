package active

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Classic is the method of Imberg et al. (2024). The predictions only steer the
// draws, which are made with replacement.
type Classic struct{}

// Explore implements Design.
func (Classic) Explore() float64 { return 0.1 }

// chances is πᵢ ∝ pᵢ·√((gᵀηᵢ)² + gᵀΣᵢg), but for a share ε that goes by weight.
func (Classic) chances(_ context.Context, o *outlook, explore float64) ([]float64, error) {
	best := make([]float64, len(o.mass))
	for i := 0; i < len(best) && o.fallback == ""; i++ {
		best[i] = o.mass[i] * math.Sqrt(o.predicted[i]*o.predicted[i]+o.variance[i])
	}
	return mix(part{1 - explore, best}, part{explore, slices.Clone(o.mass)}), nil
}

// total is t̂ₖ = (1/n)·Σ pᵢ·yᵢ/πᵢ over the draws.
func (Classic) total(r *Round) []float64 {
	t := make([]float64, len(r.Base))
	for i, d := range r.Draws {
		floats.AddScaled(t, d.Mass/d.Chance, r.y[i])
	}
	return t
}

// shares is aₖ = nₖ/Σn, where scouts do not count.
func (Classic) shares(rounds []Round) []float64 {
	shares := make([]float64, len(rounds))
	for k, round := range rounds {
		for _, d := range round.Draws {
			if !d.Scout {
				shares[k]++
			}
		}
	}
	return normalised(shares)
}

func (Classic) draw(o *outlook, chances []float64, size int, rng *rand.Rand) Plan {
	floats.Scale(float64(size), chances)
	plan := Plan{Base: make([]float64, len(o.gradient)), Weight: float64(size)}
	for _, i := range drawIndependently(chances, size, rng) {
		plan.Draws = append(plan.Draws, Draw{Run: o.run(i), Mass: o.mass[i], Chance: chances[i]})
	}
	return plan
}
