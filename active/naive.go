package active

import (
	"math"

	"github.com/brakerisk/brakerisk/internal/search"
)

// Naive is Classic with full trust in the model: Σ = 0, and no draw ignores it.
// What the model rules out is never drawn, so the method is biased.
type Naive struct{ Classic }

// parts is πᵢ ∝ pᵢ·|gᵀηᵢ|.
func (d Naive) parts(o *search.Outlook) []search.Part {
	return d.steer(o, func(i int) float64 { return math.Abs(o.Predicted[i]) })
}
