package active

import (
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Assisted uses the predictions in the estimate, and spends its draws on their
// errors. It spreads its draws, never takes a row twice, and weighs later rounds more.
type Assisted struct{}

// Explore implements Design.
func (Assisted) Explore() float64 { return 0.3 }

// chances is πᵢ ∝ pᵢ·√(gᵀΣᵢg), but for a share ε that looks for surprises.
func (Assisted) chances(_ context.Context, o *outlook, explore float64) ([]float64, error) {
	open := func(weights []float64) []float64 {
		for _, row := range o.known {
			weights[row] = 0
		}
		return weights
	}
	// The model is trusted only as far as it explains the outcomes.
	doubt, check, edges := (1-explore)*o.trust, explore/6*o.trust, explore/3*o.trust
	if o.fallback != Pilot && (o.sparse || o.fallback == NoVariation) { // go and find something
		edges += (1 - o.trust) * (1 - explore/2) / 2
	}
	wary := 0.0
	if o.margins {
		wary = doubt / 4
	}
	return mix(
		part{doubt - 2*wary, stakes(o.mass, o.variance)},
		part{wary, stakes(o.even(), o.wary)}, // so that no candidate is beyond doubt
		part{wary, stakes(o.edge, o.wary)},
		part{check, open(o.unusual())},          // a predicted failure is checked
		part{edges, open(slices.Clone(o.edge))}, // a second kind of failure shows there first
		part{1 - doubt - check - edges, open(slices.Clone(o.mass))},
	), nil
}

// total is t̂ₖ = Σ pᵢ·ηᵢ over the pool + (1/n)·Σ pᵢ·(yᵢ − ηᵢ)/πᵢ over the draws.
// η is fixed before the draw, so this is unbiased however wrong the model is.
func (Assisted) total(r *Round) []float64 {
	t := slices.Clone(r.Base)
	for i := range r.Draws {
		floats.Add(t, r.term(i))
	}
	return t
}

func (Assisted) draw(o *outlook, chances []float64, size int, rng *rand.Rand) Plan {
	floats.Scale(float64(size), chances)
	capAtOne(chances, size)
	plan := Plan{Base: make([]float64, len(o.gradient)), Distinct: o.rows}
	for _, deal := range o.deals {
		floats.AddScaled(plan.Base, 1/float64(len(o.deals)), deal)
	}
	if len(o.deals) > 1 {
		plan.Deals = o.deals
	}
	for _, i := range drawSpread(o.order, chances, size, rng) {
		plan.Draws = append(plan.Draws, Draw{Run: o.run(i), Mass: o.mass[i], Chance: chances[i], Predicted: slices.Clone(o.eta(i))})
	}
	for i, chance := range chances { // Σ (pᵢ·σᵢ)²/(n·πᵢ)
		if chance > 0 {
			plan.Forecast += o.mass[i] / chance * o.mass[i] * o.variance[i] * plan.uncertain(chance)
		}
	}
	return plan
}
