package study

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/regions"
)

// Region is where the model puts one kind of failure, with the likeliest hit that was simulated there.
type Region struct {
	Condition string `json:"condition"`
	regions.Region
	Example Simulated `json:"example"`
}

// findRegions gives none where the model is poor: where it rests on few hits, is
// unsure of most failures, puts the rate far from the estimate, or is belied by the hits.
func (run *ActiveRun) findRegions(ctx context.Context) (found []Region) {
	const leastSure, mostApart = 0.5, 1.5
	target := &run.sampler.Target
	hits := run.sampler.LikeliestHits(math.MaxInt)
	if !target.IsRate() || len(hits) < importance.Enough {
		return nil
	}
	o := run.sampler.Outlook(ctx)
	pool := regions.Pool{Inputs: run.Source.Inputs(), Columns: o.Columns, Mass: slices.Clone(o.Mass),
		Risk: make([]float64, len(o.Mass))}
	note := func(i int, y []float64) {
		pool.Risk[i] = o.Mass[i] * y[0]
		if target.HasSubset() {
			pool.Mass[i] = o.Mass[i] * y[1]
		}
	}
	sure := 0.0 // the mean chance that the model gives to a failure
	for i := range o.Mass {
		eta := o.Eta(i)
		note(i, eta)
		if pool.Risk[i] > 0 {
			sure += pool.Risk[i] * pool.Risk[i] / pool.Mass[i]
		}
	}
	sure /= floats.Sum(pool.Risk)
	for _, known := range o.Runs {
		if known.Row > 0 {
			note(known.Row-1, target.Outcome(known.Outputs))
		}
	}
	apart := math.Abs(math.Log(floats.Sum(pool.Risk) / floats.Sum(pool.Mass) / run.Value))
	if o.Fallback != "" || !(sure > leastSure) || !(apart < math.Log(mostApart)) {
		return nil
	}
	for _, hit := range hits {
		pool.Hits = append(pool.Hits, hit.Inputs)
	}
	for _, r := range regions.Find(pool) {
		found = append(found, Region{r.Condition(pool.Inputs), r, simulated(hits[r.Hit])})
	}
	if slices.ContainsFunc(found, run.belies) {
		return nil
	}
	return found
}

// belies reports whether a region's share of the weighted hits is far from the one that the model claims.
func (run *ActiveRun) belies(r Region) bool {
	const tolerable, byChance = 0.1, 2 // a share, and standard errors on top
	var inside, all, squares float64
	for _, d := range run.Draws {
		if run.sampler.Target.IsHit(d.Outputs) {
			all += d.Weight
			squares += d.Weight * d.Weight
			if r.Holds(d.Inputs) {
				inside += d.Weight
			}
		}
	}
	stdError := math.Sqrt(r.ShareOfRisk*(1-r.ShareOfRisk)*squares) / all
	return math.Abs(inside/all-r.ShareOfRisk) > tolerable+byChance*stdError
}
