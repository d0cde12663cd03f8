package search

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/internal/learn"
	"github.com/brakerisk/brakerisk/scenario"
)

// Outlook is what the models believe of a pool, as it bears on the target.
type Outlook struct {
	*Pool
	Knowledge
	Summary
	Reducible float64 // the share of the doubt that more runs can remove

	Predicted []float64 // gᵀηᵢ; gᵀyᵢ for a row that is known
	Doubt     []float64 // √(gᵀΣᵢg); 0 for a row that is known
	// LongTailed is the doubt of the side of a threshold, if errors have long tails.
	LongTailed []float64
	Open       []bool    // the candidate has mass, and has not been simulated
	Typical    []float64 // η of a scenario in the middle

	*inputs
	bounds
	known     map[int][]float64 // the y of a table's rows
	typical   float64           // gᵀ·Typical
	beliefs   [][]learn.Belief  // for each quantity, of each candidate
	values, y []float64         // room to work in
}

// Look gives the outlook on a new pool.
func (g *Guide) Look(ctx context.Context, rng *rand.Rand) *Outlook {
	now := g.catchUp(ctx)
	return g.look(ctx, now, g.Source.pool(g.aim, g.poolSize(now), rng))
}

// LookAt gives the outlook on given scenarios, as if they were the pool.
func (g *Guide) LookAt(ctx context.Context, runs []scenario.Run, mass []float64) *Outlook {
	var points learn.Matrix
	for _, run := range runs {
		points = append(points, run.Inputs)
	}
	p := g.Source.description().newPool(learn.Transposed(points), mass)
	p.given = runs
	return g.look(ctx, g.catchUp(ctx), p)
}

func (g *Guide) look(ctx context.Context, k Knowledge, p *Pool) *Outlook {
	size := len(p.Mass)
	o := &Outlook{Pool: p, Knowledge: k, inputs: g.Source.description(), Open: make([]bool, size)}
	o.Predicted, o.Doubt, o.LongTailed = make([]float64, size), make([]float64, size), make([]float64, size)
	o.values, o.y = make([]float64, len(k.Target.Quantities)), make([]float64, k.Target.Size())
	o.Summary, o.Reducible = g.summary()
	if k.IsPilot {
		o.Summary, o.Reducible = Summary{Fallback: Pilot}, 0
	}

	middle := &Pool{Mass: []float64{1}}
	for _, axis := range o.axes {
		middle.Columns = append(middle.Columns, []float64{axis.Median})
	}
	for j := range g.models {
		o.beliefs = append(o.beliefs, g.beliefs(ctx, &g.models[j], p))
		o.values[j] = g.beliefs(ctx, &g.models[j], middle)[0].Mean
	}
	o.Typical = slices.Clone(o.y)
	if !o.filtered {
		k.Target.Combine(o.values, o.Typical)
	}
	o.typical = floats.Dot(k.Gradient, o.Typical)

	o.known = map[int][]float64{}
	for _, run := range k.Runs {
		if p.Rows {
			o.known[run.Row] = k.Target.Outcome(run.Outputs)
		}
	}
	for i, mass := range p.Mass {
		eta := o.known[i+1]
		if eta == nil {
			o.Open[i], eta = mass > 0, o.Eta(i)
		}
		o.Predicted[i] = floats.Dot(k.Gradient, eta)
		if o.Open[i] {
			o.Doubt[i] = o.doubtOf(i, eta[0])
			o.LongTailed[i] = o.deviation(i, func(b learn.Belief) float64 { return b.LongTailed })
		}
	}
	o.setBounds()
	return o
}

// Totals gives Σ pᵢ·ηᵢ, as each replicate of the pool estimates it, with y for η in a row
// that is known. The masses of a space's pool sum to 1 only on average, so the sums are
// taken around the Typical η, which needs no estimate.
func (o *Outlook) Totals() (totals [][]float64) {
	for i, mass := range o.Mass {
		if i%(len(o.Mass)/o.replicates) == 0 {
			totals = append(totals, slices.Clone(o.Typical))
		}
		eta := o.known[i+1]
		if eta == nil {
			eta = o.Eta(i)
		}
		for j := range eta {
			totals[len(totals)-1][j] += float64(o.replicates) * mass * (eta[j] - o.Typical[j])
		}
	}
	return totals
}

// Order has like candidates next to each other, for the draws to be spread along. Errors
// tend to follow the prediction, but a huge pool would take too long to sort by that.
func (o *Outlook) Order() []int {
	const hugePool = 200_000
	keys := make([]float64, len(o.Mass))
	if len(keys) > hugePool {
		return Order(keys)
	}
	for i, predicted := range o.Predicted {
		keys[i] = withoutLastBits(predicted)
	}
	return Order(keys)
}

// withoutLastBits rounds to about 8 digits, so that what ties on one processor ties on all.
func withoutLastBits(x float64) float64 {
	const steps = 1 << 28
	fraction, exponent := math.Frexp(x)
	return math.Ldexp(math.Round(fraction*steps)/steps, exponent)
}

// Eta is the predicted outcome of a candidate. The next call overwrites it.
func (o *Outlook) Eta(candidate int) []float64 {
	for j, beliefs := range o.beliefs {
		o.values[j] = beliefs[candidate].Mean
	}
	o.Target.Combine(o.values, o.y)
	return o.y
}

// doubtOf takes the quantities to err independently. But the models of two systems mostly err
// together, and then their difference is as unsure as a yes or no of the chance |η|.
func (o *Outlook) doubtOf(candidate int, eta float64) float64 {
	const together = 0.8
	independent := o.deviation(candidate, func(b learn.Belief) float64 { return b.Doubt })
	if !o.Target.IsVersus() {
		return independent
	}
	chance := min(math.Abs(eta), 1)
	return math.Hypot(o.Gradient[0]*math.Sqrt(together*chance*(1-chance)), math.Sqrt(1-together)*independent)
}

// deviation is that of gᵀy over every combination of mean ± doubt of the
// quantities, which is exact for sums and products of independent ones.
func (o *Outlook) deviation(candidate int, doubt func(learn.Belief) float64) float64 {
	corners, variance := 1<<len(o.beliefs), 0.0
	for corner := range corners {
		for j, beliefs := range o.beliefs {
			side := float64(corner>>j&1*2 - 1)
			o.values[j] = beliefs[candidate].Mean + side*doubt(beliefs[candidate])
		}
		o.Target.Combine(o.values, o.y)
		off := floats.Dot(o.Gradient, o.y) - o.Predicted[candidate]
		variance += off * off / float64(corners)
	}
	return math.Sqrt(variance)
}
