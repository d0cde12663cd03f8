package active

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/internal/search"
	"github.com/brakerisk/brakerisk/scenario"
)

// Oracle is Classic with the best chances there are. It cheats: it reads the
// outcome of every candidate before it draws, and does not pay for that.
type Oracle struct {
	Classic
	// Peek gives the true y of a scenario.
	Peek func(scenario.Run) []float64
}

// parts is πᵢ ∝ pᵢ·|gᵀyᵢ|.
func (d Oracle) parts(o *search.Outlook) []search.Part {
	guard := 0.0
	if len(o.Gradient) > 1 { // g is only an estimate, so no scenario may be ruled out by it
		guard = ClassicExplore
	}
	best := func(i int) float64 { return o.Mass[i] * math.Abs(floats.Dot(o.Gradient, d.Peek(o.Run(i)))) }
	return []search.Part{{Share: 1 - guard, Weight: best}, o.ByWeight(guard)}
}
