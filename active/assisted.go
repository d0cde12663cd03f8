package active

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/internal/search"
)

// Assisted uses the predictions in the estimate, and spends its draws on their
// errors. It spreads its draws, never takes a row twice, and weighs later rounds more.
type Assisted struct {
	Explore float64 // ε, the least share of the draws that ignores the model's doubt
}

// AssistedExplore is the usual ε. Less would leave a wrong model unchecked for too long.
const AssistedExplore = 0.3

// Random draws seldom get far, and the pilot soon loses its share of the estimate.
func (Assisted) scouting() float64 { return 0.75 }

// The last few rounds have most of the share.
func (Assisted) effort(progress float64) float64 { return progress * progress * progress }

// parts is mostly πᵢ ∝ pᵢ·√(gᵀΣᵢg). A share ε/2 goes by weight, so every open
// candidate has a chance, which is all that the estimate needs of them.
func (d Assisted) parts(o *search.Outlook) []search.Part { return o.Parts(d.Explore) }

// total is t̂ₖ = Σ pᵢ·ηᵢ over the pool + (1/n)·Σ pᵢ·(yᵢ − ηᵢ)/πᵢ over the draws.
// η is fixed before the draw, so this is unbiased however wrong the model is.
func (Assisted) total(r *Round) []float64 {
	t := slices.Clone(r.Base)
	for i := range r.Draws {
		floats.Add(t, r.term(i))
	}
	return t
}

func (Assisted) eta(o *search.Outlook, candidate int) []float64 {
	return slices.Clone(o.Eta(candidate))
}

func (Assisted) draw(o *search.Outlook, chances []float64, size float64, rng *rand.Rand) []int {
	floats.Scale(size, chances)
	capAtOne(chances, size)
	return drawSpread(o.Order(), chances, rng)
}

func (Assisted) start(o *search.Outlook, chances []float64) Plan {
	plan, totals := Plan{Base: make([]float64, len(o.Gradient)), Distinct: o.Rows}, o.Totals()
	for _, total := range totals {
		floats.AddScaled(plan.Base, 1/float64(len(totals)), total)
	}
	if len(totals) > 1 {
		plan.Replicates = totals
	}
	for i, chance := range chances { // Σ (pᵢ·σᵢ)²/(n·πᵢ)
		if chance > 0 && o.Settled {
			plan.Forecast += o.Mass[i] / chance * o.Mass[i] * o.Doubt[i] * o.Doubt[i] * plan.uncertain(chance)
		}
	}
	plan.setReach(o, chances, o.Eta)
	return plan
}
