package search

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/brakerisk/brakerisk/internal/learn"
	"github.com/brakerisk/brakerisk/scenario"
)

// Influence is how much one input matters to the target.
type Influence struct {
	Input string  `json:"input"`
	Share float64 `json:"share"`
	Place int     `json:"-"` // among the inputs
}

// Ranking lists the inputs, the most influential first, or none if the runs cannot
// tell. An input's share follows how much the model's prediction changes when it
// alone is drawn anew (its total effect, in Sobol's sense).
func (g *Guide) Ranking(ctx context.Context, rng *rand.Rand) (ranking []Influence) {
	const sampleSize = 1000 // gives a share to about a point
	o := g.Look(ctx, rng)
	unusual := o.Mix(Part{1, o.unusual})
	if o.Fallback != "" || unusual == nil || !o.Settled || o.Evidence.Unusual() == 0 {
		return nil
	}
	// With f the prediction less the typical one, the total effect is
	// E[f·(f − f′)]. Drawing by mass·|f| leaves the mean of sign(f)·(f − f′).
	matter, others := Resample(unusual, sampleSize), learn.Pick(Resample(o.Mass, sampleSize), rng.Perm(sampleSize))
	predict := func(anew int) []float64 {
		var runs []scenario.Run
		for k, i := range matter {
			runs = append(runs, o.Run(i))
			if anew >= 0 {
				runs[k].Inputs[anew] = o.Columns[anew][others[k]]
			}
		}
		return g.LookAt(ctx, runs, make([]float64, sampleSize)).Predicted
	}
	before, effects := predict(-1), make([]float64, len(o.axes))
	for j := range effects {
		for i, after := range predict(j) {
			effects[j] += math.Copysign(1, before[i]-o.typical) * (before[i] - after)
		}
		effects[j] = max(effects[j], 0)
	}
	for j, share := range Normalised(effects) {
		ranking = append(ranking, Influence{o.axes[j].Name, share, j})
	}
	slices.SortStableFunc(ranking, func(a, b Influence) int { return cmp.Compare(b.Share, a.Share) })
	return ranking
}
