package active

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/scenario"
)

// Oracle is Classic with the best chances there are. It cheats: it reads the
// outcome of every candidate before it draws, and does not pay for that.
type Oracle struct {
	Classic
	// Peek gives the true y of a scenario.
	Peek func(context.Context, scenario.Run) ([]float64, error)
}

// Explore implements Design.
func (Oracle) Explore() float64 { return 0 }

// chances is πᵢ ∝ pᵢ·|gᵀyᵢ|.
func (d Oracle) chances(ctx context.Context, o *outlook, _ float64) ([]float64, error) {
	best := make([]float64, len(o.mass))
	for i := 0; i < len(best) && o.fallback != FewInSubset; i++ {
		y, err := d.Peek(ctx, o.run(i))
		if err != nil {
			return nil, err
		}
		best[i] = o.mass[i] * math.Abs(floats.Dot(o.gradient, y))
	}
	if len(o.gradient) > 1 { // g is only an estimate, so no scenario may be ruled out by it
		return mix(part{0.95, best}, part{0.05, slices.Clone(o.mass)}), nil
	}
	return mix(part{1, best}, part{0, slices.Clone(o.mass)}), nil
}
