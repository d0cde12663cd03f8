package active

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/active/learn"
)

// Population is the set of units that could be simulated: the rows of a table,
// or the cells of a continuous prior. Many runs may share one.
type Population struct {
	inputs   learn.Inputs
	mass     []float64 // pᵢ, the exposure weights scaled to sum to 1
	total    float64   // their sum before scaling
	fallback []float64 // the design that needs no model; it sums to 1
	order    []int32   // the units of positive mass, neighbours next to each other
	lighter  []float64 // tables only: lighter[m] is the mass outside the m heaviest units
	grid     *grid     // cells only
}

// NewTable makes a population of rows. Weights may have any scale, and a row
// of weight 0 is never drawn.
func NewTable(inputs []learn.Column, weights []float64) (*Population, error) {
	if len(inputs) == 0 || slices.ContainsFunc(inputs, func(c learn.Column) bool { return len(c.Values) != len(weights) }) {
		return nil, errors.New("a table needs at least one input, and one weight for each row")
	}
	if len(weights) == 0 || !(slices.Min(weights) >= 0 && slices.Max(weights) > 0) || math.IsInf(slices.Max(weights), 0) {
		return nil, errors.New("weights must be finite and not negative, and at least one must be above 0")
	}
	p := &Population{inputs: learn.NewInputs(inputs), mass: make([]float64, len(weights))}
	heaviest := slices.Max(weights)
	for i, weight := range weights {
		p.mass[i] = weight / heaviest
	}
	sum := floats.SumCompensated(p.mass)
	floats.Scale(1/sum, p.mass)
	p.total, p.fallback, p.order = sum*heaviest, p.mass, zOrder(p.inputs, p.mass)

	p.lighter = slices.Sorted(slices.Values(p.mass))
	floats.CumSum(p.lighter, p.lighter)
	slices.Reverse(p.lighter)
	return p, nil
}

// Size is the number of units that can be drawn.
func (p *Population) Size() int { return len(p.order) }

// finite reports whether a unit has one fixed outcome, and so can be used up.
func (p *Population) finite() bool { return p.grid == nil }

// point gives the inputs of a row, or of a random point inside a cell.
func (p *Population) point(unit int, rng *rand.Rand) []float64 {
	if p.finite() {
		return p.inputs.Row(unit)
	}
	return p.grid.point(unit, rng)
}

// zOrder sorts the units by the interleaved bits of their inputs. Draws spread
// along this order are spread over the input space, whatever the table's order.
func zOrder(inputs learn.Inputs, mass []float64) []int32 {
	width := min(inputs.Width(), 32)
	bits := min(64/width, 32)
	keys, steps := make([]uint64, len(mass)), make([]uint64, width)
	var order []int32
	for unit := range mass {
		if mass[unit] == 0 {
			continue
		}
		for j := range steps {
			steps[j] = min(uint64(math.Ldexp(inputs.Scaled(unit, j), bits)), 1<<bits-1)
		}
		for bit := bits - 1; bit >= 0; bit-- {
			for _, step := range steps {
				keys[unit] = keys[unit]<<1 | step>>bit&1
			}
		}
		order = append(order, int32(unit))
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(keys[a], keys[b]), cmp.Compare(a, b)) })
	return order
}
