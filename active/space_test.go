package active

import (
	"context"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/learn"
	"github.com/brakerisk/brakerisk/internal/search"
	"github.com/brakerisk/brakerisk/scenario"
)

func space(distributions ...scenario.Distribution) scenario.Space {
	s := scenario.Space{Inputs: make([]scenario.Input, len(distributions)), Distributions: distributions}
	for j, d := range distributions {
		_, s.Inputs[j].Categorical = d.(scenario.Choice)
	}
	return s
}

func normals(inputs int) *search.Space {
	return search.NewSpace(space(slices.Repeat([]scenario.Distribution{scenario.Normal{SD: 1}}, inputs)...), nil)
}

// on runs a study on a space, and checks that every simulation is counted.
func on(t *testing.T, source *search.Space, s Study, outcome func(x []float64) float64) *Sampler {
	s.Source, s.Outputs = source, 2
	sampler, calls := New(s), 0
	err := sampler.Run(t.Context(), func(_ context.Context, runs []scenario.Run) error {
		for _, run := range runs {
			run.Outputs[0], run.Outputs[1] = outcome(run.Inputs), run.Inputs[0]
			calls++
		}
		return nil
	})
	if err != nil || calls > s.Budget || sampler.Estimate().Simulations != calls {
		t.Fatalf("%d calls, error %v", calls, err)
	}
	return sampler
}

func usual(target estimand.Target, budget int) Study {
	s := quick(target, budget)
	s.Learner = learn.Auto{}
	return s
}

// With the exact model, all the error is that of the pools.
func TestARareRiskInALowerTail(t *testing.T) {
	slow(t)
	t.Parallel()
	truth, s := distuv.UnitNormal.CDF(-7), quick(negative, 80)
	s.Smooth = true
	r := judge(t, truth, 20, func(seed uint64) *Sampler {
		s.Seed = seed
		return on(t, normals(6), s, func(x []float64) float64 { return 35 + 3*x[1] + 4*x[4] })
	})
	if r.rmse > 0.02*truth || r.stdError > 2*r.rmse {
		t.Errorf("relative RMSE %v, standard error %v", r.rmse/truth, r.stdError/truth)
	}
	ranking := r.runs[0].Ranking(t.Context())
	if ranking[0].Place*ranking[1].Place != 4*1 || ranking[2].Share > 0.02 {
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
	s := usual(mean, 100)
	s.Smooth = true
	for s.Seed = range uint64(3) {
		// Random draws would have a standard error of 5.4.
		if e := on(t, normals(2), s, func(x []float64) float64 { return math.Exp(2 * x[0]) }).Estimate(); e.StdError > 0.54 || math.Abs(e.Value-math.Exp(2)) > 4*e.StdError || e.Warnings != nil {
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
			return on(t, normals(2), c.Study, c.outcome)
		})
	}
}

func TestARareLevelIsTriedWhereverItIsListed(t *testing.T) {
	t.Parallel()
	capacities, weights := []float64{20, 9, 18}, []float64{59.9, 0.1, 40}
	truth := 0.0
	for level, capacity := range capacities {
		truth += weights[level] / 100 * distuv.Normal{Mu: 10, Sigma: 2}.Survival(capacity)
	}
	for _, order := range [][]int{{0, 1, 2}, {1, 0, 2}, {0, 2, 1}} {
		source := search.NewSpace(space(scenario.NewChoice([]float64{0, 1, 2}, learn.Pick(weights, order)), scenario.Normal{Mean: 10, SD: 2}), nil)
		run := on(t, source, usual(negative, 100), func(x []float64) float64 { return capacities[order[int(x[0])]] - x[1] })
		inPilot := slices.ContainsFunc(run.rounds[0].Draws, func(d Draw) bool { return order[int(d.Inputs[0])] == 1 })
		if e := run.Estimate(); !inPilot || math.Abs(e.Value/truth-1) > 0.05 || e.Has(importance.NeverRun) {
			t.Errorf("in the order %v: %+v, want %v", order, e, truth)
		}
	}
}

func TestLevelsThatWereNeverRunAreNamed(t *testing.T) {
	const levels = 40
	choice := scenario.NewChoice(floats.Span(make([]float64, levels), 0, levels-1), floats.LogSpan(make([]float64, levels), 1, 1e-6))
	for _, budget := range []int{20, 160} {
		run := on(t, search.NewSpace(space(choice, scenario.Normal{SD: 1}), nil), quick(mean, budget), floats.Sum)
		times := make([]float64, levels)
		for _, known := range run.known {
			times[int(known.Inputs[0])] = 1
		}
		for _, warning := range run.Estimate().Warnings {
			for _, level := range warning.Levels {
				times[int(level.Value)]++
			}
		}
		if slices.Min(times) != 1 || slices.Max(times) != 1 || run.Estimate().Has(importance.NeverRun) != (budget < levels) {
			t.Errorf("a budget of %d: each level must be run or named, and not both: %v", budget, times)
		}
	}
}

func TestBothTailsOfEachInputAreTriedEarly(t *testing.T) {
	pilot := on(t, normals(4), quick(negative, 240), func([]float64) float64 { return 1 }).rounds[0]
	for j := range 4 {
		for _, side := range []float64{-1, 1} {
			if !slices.ContainsFunc(pilot.Draws, func(d Draw) bool { return side*d.Inputs[j] > 3.4 }) {
				t.Errorf("input %d has no run on the side %v", j, side)
			}
		}
	}
}

// Beyond 5.5 deviations lies less than a ten-thousandth of a risk of 3e-4.
func TestNoDrawGoesWhereItCannotMatter(t *testing.T) {
	t.Parallel()
	for name, margin := range map[string]func(x []float64) float64{
		"a risk of 3e-4":           func(x []float64) float64 { return 3.43 - x[1] },
		"danger 36 deviations out": func(x []float64) float64 { return 36 - x[0] },
		"no danger":                func([]float64) float64 { return 1 },
	} {
		run := on(t, normals(2), usual(negative, 200), margin)
		for _, known := range run.known {
			if floats.Norm(known.Inputs, math.Inf(1)) > 5.5 {
				t.Errorf("%s: a run at %v", name, known.Inputs)
			}
		}
		if value := run.Estimate().Value; value != 0 && value < 1e-4 {
			t.Errorf("%s: an estimate of %v", name, value)
		}
	}
}

// The second kind holds two thirds of the risk, and no trace of it lies near the first.
func TestASmoothStopLooksForASecondKindOfFailure(t *testing.T) {
	slow(t)
	t.Parallel()
	truth, s := 1-scenario.Below(3)*scenario.Below(2.8), usual(negative, 150)
	s.Goal, s.Smooth = Goal{0.05, true}, true
	for s.Seed = range uint64(2) {
		run := on(t, normals(10), s, func(x []float64) float64 { return min(3-x[0], 10*(2.8+floats.Sum(x[1:5])/2)) })
		if e := run.Estimate(); run.Stop() == PrecisionMet && math.Abs(e.Value/truth-1) > 4*0.05 {
			t.Errorf("stopped with %+v, want %v", e, truth)
		}
	}
	// With one kind it stops, after the 3/Φ(−3.82/2.5) = 47 scouts that rule out another.
	run, scouts := on(t, normals(2), s, func(x []float64) float64 { return 3 - x[0] }), 0
	for _, round := range run.rounds {
		scouts += round.scouts()
	}
	if run.Stop() != PrecisionMet || scouts < 47 {
		t.Errorf("stopped by %q after %d scouts", run.Stop(), scouts)
	}
}

func TestASubsetOfTheInputsCostsNoRunOutsideIt(t *testing.T) {
	t.Parallel()
	for _, least := range []float64{0, 3.5} {
		source := search.NewSpace(space(scenario.Normal{SD: 1}, scenario.Normal{SD: 1}), func(x []float64) bool { return x[0] > least })
		s := quick(negative.Among(estimand.If(estimand.Quantity{Output: 1, Comparison: estimand.Above, Threshold: least})), 80)
		s.Smooth = true
		r := judge(t, scenario.Below(-2), 8, func(seed uint64) *Sampler {
			s.Seed = seed
			return on(t, source, s, func(x []float64) float64 {
				if x[0] <= least {
					t.Errorf("a run at %v", x)
				}
				return 2 - x[1]
			})
		})
		if r.rmse > 0.05*scenario.Below(-2) {
			t.Errorf("above %v the RMSE is %v", least, r.rmse)
		}
	}
}

// The values of these inputs span hundreds of powers of ten, which a model's arithmetic cannot bear.
func TestAModelThatBreaksDownSpoilsNoPlan(t *testing.T) {
	t.Parallel()
	for _, d := range []scenario.Weibull{{Shape: 0.15, Scale: 6000}, {Shape: 0.1, Scale: 1}} {
		const threshold = 1e-20
		truth, s := -math.Expm1(-math.Pow(threshold/d.Scale, d.Shape)), usual(negative, 150)
		run := on(t, search.NewSpace(space(d), nil), s, func(x []float64) float64 { return x[0] - threshold })
		if e := run.Estimate(); !(math.Abs(e.Value-truth) < 4*e.StdError) || e.StdError > truth/2 {
			t.Errorf("%+v: %+v, want %v", d, e, truth)
		}
	}
}

// The pilot's fresh draws stand for the whole space, so a hit that only its scouts met adds nothing.
func TestAPilotsScoutsHaveNoWeight(t *testing.T) {
	t.Parallel()
	s := usual(negative, 20)
	s.Pilot = 20
	run := on(t, normals(2), s, func(x []float64) float64 { return 3.4 - x[0] })
	hit := slices.ContainsFunc(run.Draws(), func(d Counted) bool { return d.Scout && d.Outputs[0] < 0 })
	if e := run.Estimate(); !hit || e.Value != 0 || !e.Cautious.Covers(distuv.UnitNormal.CDF(-3.4)) {
		t.Errorf("a scout hit: %v; %+v", hit, e)
	}
}

// The pilot has no share in the estimate, but the gambler bets on it. Here all its draws are made hits.
func TestANarrowIntervalOutsideTheCautiousOneIsWithheld(t *testing.T) {
	s := on(t, search.NewSpace(space(scenario.Normal{SD: 1}), nil), quick(negative, 100), func(x []float64) float64 { return 2 - x[0] })
	s.Smooth = true
	for _, y := range s.rounds[0].y {
		y[0] = 1
	}
	e := s.Estimate()
	if !e.Has(importance.RuledOut) || e.Interval != *e.Cautious || e.StdError < e.Value-scenario.Below(-2) {
		t.Errorf("%+v", e)
	}
}

// A twentieth of the mean lies beyond the largest of 50,000 random draws.
func TestTheMeanOfAHeavyTail(t *testing.T) {
	slow(t)
	t.Parallel()
	source := search.NewSpace(space(scenario.LogNormal{Mean: 1, SD: 20}, scenario.Uniform{Max: 1}), nil)
	for s := usual(mean, 200); s.Seed <= 3; s.Seed++ {
		e := on(t, source, s, func(x []float64) float64 { return x[0] }).Estimate()
		if !e.IfSmooth.Covers(1) || e.IfSmooth.HalfWidth() > 0.1 {
			t.Errorf("%v, in %v", e.Value, e.IfSmooth)
		}
	}
}
