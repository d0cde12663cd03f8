package active

import (
	"context"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/brakerisk/brakerisk/scenario"
)

// onNormals runs a study on a space of standard normal inputs.
func onNormals(t *testing.T, inputs int, s Study, outcome func(x []float64) float64) *Sampler {
	s.Source, s.Outputs = NewSpace(scenario.Space{Inputs: make([]scenario.Input, inputs), Distributions: slices.Repeat([]scenario.Distribution{scenario.Normal{SD: 1}}, inputs)}), 1
	sampler, calls := New(s), 0
	err := sampler.Run(t.Context(), func(_ context.Context, runs []scenario.Run) error {
		for _, run := range runs {
			run.Outputs[0] = outcome(run.Inputs)
			calls++
		}
		return nil
	})
	if err != nil || calls != s.Budget || sampler.Estimate().Simulations != calls {
		t.Fatalf("%d calls, error %v", calls, err)
	}
	return sampler
}

// With the exact model, all the error is that of the pools.
func TestARareRiskInALowerTail(t *testing.T) {
	t.Parallel()
	truth, s := distuv.UnitNormal.CDF(-7), quick(negative, 80)
	s.Smooth = true
	r := judge(t, truth, 20, func(seed uint64) *Sampler {
		s.Seed = seed
		return onNormals(t, 6, s, func(x []float64) float64 { return 35 + 3*x[1] + 4*x[4] })
	})
	if r.rmse > 0.02*truth || r.stdError > 2*r.rmse {
		t.Errorf("relative RMSE %v, standard error %v", r.rmse/truth, r.stdError/truth)
	}
	ranking, _ := r.runs[0].Ranking(t.Context())
	if ranking[0].Place != 4 || ranking[1].Place != 1 || ranking[2].Share > 0.02 {
		t.Errorf("ranked %+v", ranking)
	}
	// The likeliest dangerous scenario has the scores −4.2 and −5.6.
	if hit := r.runs[0].LikeliestHits(5)[0]; hit.Outputs[0] >= 0 || math.Hypot(hit.Inputs[1]+4.2, hit.Inputs[4]+5.6) > 2 {
		t.Errorf("the likeliest hit is %+v", hit)
	}
}

// The scouts meet values of 1e5 and more, which must not be all that the model learns.
func TestASkewedOutcome(t *testing.T) {
	t.Parallel()
	s := curved(mean, 100)
	s.Smooth = true
	for s.Seed = range uint64(3) {
		// Random draws would have a standard error of 5.4.
		if e := onNormals(t, 2, s, func(x []float64) float64 { return math.Exp(2 * x[0]) }).Estimate(); e.StdError > 0.54 || math.Abs(e.Value-math.Exp(2)) > 4*e.StdError || e.Warnings != nil {
			t.Errorf("%+v", e)
		}
	}
}

// A straight line cannot follow these outcomes, so the draws must make up for it.
func TestAWrongModelLeavesNoBias(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		Study
		truth   float64
		outcome func(x []float64) float64
	}{
		{quick(mean, 100), math.Exp(0.125) + 1, func(x []float64) float64 { return math.Exp(x[0]/2) + x[1]*x[1] }},
		{quick(negative, 100), 1 - math.Pow(distuv.UnitNormal.CDF(1.5), 2), func(x []float64) float64 { return 1.5 - max(x[0], x[1]) }},
	} {
		judge(t, c.truth, 16, func(seed uint64) *Sampler {
			c.Seed = seed
			return onNormals(t, 2, c.Study, c.outcome)
		})
	}
}
