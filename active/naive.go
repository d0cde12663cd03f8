package active

import (
	"context"
	"math"
	"slices"
)

// Naive is Classic with full trust in the model: Σ = 0, and no draw ignores it.
// What the model rules out is never drawn, so the method is biased.
type Naive struct{ Classic }

// Explore implements Design.
func (Naive) Explore() float64 { return 0 }

// chances is πᵢ ∝ pᵢ·|gᵀηᵢ|.
func (Naive) chances(_ context.Context, o *outlook, _ float64) ([]float64, error) {
	best := make([]float64, len(o.mass))
	for i := 0; i < len(best) && o.fallback == ""; i++ {
		best[i] = o.mass[i] * math.Abs(o.predicted[i])
	}
	return mix(part{1, best}, part{0, slices.Clone(o.mass)}), nil
}
