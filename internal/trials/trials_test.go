package trials

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/classroom"
	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/learn"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/scenario"
)

// A risk that is not too rare can be counted, which shows a mistyped margin.
func TestTheRisksAreThoseOfTheMargins(t *testing.T) {
	slow(t)
	t.Parallel()
	const draws = 50_000
	for _, r := range All() {
		p, runs := r.Problem(), scenario.NewRuns(draws, len(r.Inputs), 1)
		p.Prior.Draw(rand.New(rand.NewPCG(1, 1)), runs)
		p.Simulate(t.Context(), runs)
		sum := 0.0
		for _, run := range runs {
			sum += p.Target.Outcome(run.Outputs)[0]
		}
		if math.Abs(sum-draws*r.Risk) > 4*math.Sqrt(draws*p.RandomVariance)+1 {
			t.Errorf("%s: %v, want %v", r.Name, sum/draws, r.Risk)
		}
	}
}

func repeatActive(t *testing.T, p study.Problem, budget, seeds int) study.Summary {
	s := study.Study{Problem: p, Settings: study.Defaults()}
	s.Methods, s.Budget, s.Repeats, s.Jobs = []*study.Method{study.Active}, budget, seeds, 1
	r, err := s.Repeat(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return r.Methods[0]
}

// These are a sample of make bench, with limits that a broken sampler misses by far.
func TestHardProblems(t *testing.T) {
	slow(t)
	for name, c := range map[string]struct {
		problem func() study.Problem
		budget  int
		rmse    float64
	}{
		"four branches":  {Named("four-branch").Problem, 200, 0.219 / 3},
		"skewed inputs":  {Named("RP8").Problem, 200, 0.096 / 3},
		"a narrow ridge": {Named("RP31").Table(20000).Problem, 200, 0.03},
		"a 1e9 stand-in": {Named("RP22").Spoilt("", Spoilings[0].Spoil).Table(10000).Problem, 200, 0.1},
		"a plateau":      {Named("twosided").Spoilt("", Spoilings[1].Spoil).Table(5000).Problem, 200, 0.1},
		"a jump below 0": {Named("four-branch").Spoilt("", Spoilings[2].Spoil).Table(10000).Problem, 200, 0.1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := c.problem()
			if m := repeatActive(t, p, c.budget, 1); m.RMSE > c.rmse*p.Exact || m.Coverage < 1 {
				t.Errorf("relative RMSE %v, coverage %v", m.RMSE/p.Exact, m.Coverage)
			}
		})
	}
}

// A tuned proposal follows one kind of failure, so its narrow interval often misses.
func TestTunedAllowsForASecondKindOfFailure(t *testing.T) {
	t.Parallel()
	s := study.Study{Problem: Named("a steep failure behind a gentle one").Problem(), Settings: study.Defaults()}
	s.Methods, s.Budget, s.Repeats = []*study.Method{study.Tuned}, 300, 30
	usual, _ := s.Repeat(t.Context())
	s.Smooth = true
	smooth, _ := s.Repeat(t.Context())
	if usual.Methods[0].Coverage < 0.95 || smooth.Methods[0].Coverage > 0.8 {
		t.Errorf("coverage %v, and %v with --smooth", usual.Methods[0].Coverage, smooth.Methods[0].Coverage)
	}
}

// make bench puts the limit just under the truth. Here it is so far under that no seed may pass.
func TestNoGateLetsTwiceTheLimitPass(t *testing.T) {
	slow(t)
	for _, gate := range Gates() {
		t.Run(gate.Name, func(t *testing.T) {
			t.Parallel()
			s := study.Defaults()
			s.Methods, s.Budget, s.Learner, s.Terse = []*study.Method{study.Active}, 300, learn.Linear, true
			p := gate.Problem(s.Seed)
			s.Limit = new(p.Exact / 2)
			run, err := study.Study{Problem: p, Settings: s}.RunActive(t.Context())
			if err != nil || run.Limit.Side == importance.Below || !run.Limit.Covers(p.Exact) {
				t.Errorf("%+v, %v; the truth is %v", run.Limit, err, p.Exact)
			}
		})
	}
}

func TestManyRareChoicesDoNotSpoilTheEstimate(t *testing.T) {
	slow(t)
	t.Parallel()
	common := Reliability{Inputs: append(normals(2), repeat(levels(99, 1), 48)...), Risk: 0.2, Margin: func(x []float64) float64 { return 0.8416 - x[0] }}
	if m := repeatActive(t, common.Problem(), 100, 1); m.RMSE > 0.04 { // the standard error of as many random draws
		t.Errorf("the error is %v", m.RMSE)
	}
}

// Its first hits lie on the boundary, as shallow as those at the end of a bounded input.
func TestAVeryRareRiskKeepsItsExactModel(t *testing.T) {
	slow(t)
	t.Parallel()
	p := classroom.Defaults().With("--gap-min 120 --mu 1.2 --reaction 0.75").Study().Problem
	if m := repeatActive(t, p, 200, 12); m.RMSE > 0.02*p.Exact {
		t.Errorf("the error is %v", m.RMSE/p.Exact)
	}
}

// Its failures are shallow, but no model is too coarse for them.
func TestASmallIslandIsLearnedOnTheUsualScale(t *testing.T) {
	slow(t)
	t.Parallel()
	p := Named("an island").Problem()
	if m := repeatActive(t, p, 300, 7); m.RMSE > 0.02*p.Exact {
		t.Errorf("the error is %v", m.RMSE/p.Exact)
	}
}

// Only the difference of the two outputs can be learned, since both have the same noise.
func TestTwoOutputsAreLearnedByTheirDifference(t *testing.T) {
	t.Parallel()
	p := Reliability{Inputs: normals(2), Risk: scenario.Below(-3)}.Problem()
	p.Question.Outputs = []string{"load", "strength"}
	p.Target = estimand.Rate(estimand.If(estimand.Quantity{Comparison: estimand.Above, Against: new(1)}))
	p.Simulate = func(_ context.Context, runs []scenario.Run) error {
		for _, run := range runs {
			noise := 100 * hashedNormal(run.Inputs)
			run.Outputs[0], run.Outputs[1] = noise+run.Inputs[0], noise+3
		}
		return nil
	}
	if m := repeatActive(t, p, 100, 2); m.RMSE > 0.02*p.Exact {
		t.Errorf("the error is %v", m.RMSE/p.Exact)
	}
}

// Each tail has a closed form, and a second input that does not matter.
func TestATailOfABoundedInputIsFound(t *testing.T) {
	slow(t)
	t.Parallel()
	const risk = 1e-4
	for _, c := range []struct {
		scenario.Distribution
		side, threshold float64
	}{
		{scenario.Triangular{Min: 0, Mode: 1, Max: 4}, -1, math.Sqrt(4 * risk)},
		{scenario.Triangular{Min: 0, Mode: 1, Max: 4}, 1, 4 - math.Sqrt(12*risk)},
		{scenario.Beta{Alpha: 3, Beta: 1, Max: 1}, -1, math.Cbrt(risk)},
		{scenario.Beta{Alpha: 1, Beta: 300, Max: 1}, 1, 1 - math.Pow(risk, 1.0/300)},
		{scenario.LogUniform{Min: 1, Max: 1000}, -1, math.Pow(1000, risk)},
		{scenario.LogUniform{Min: 1, Max: 1000}, 1, math.Pow(1000, 1-risk)},
	} {
		r := Reliability{Inputs: append(normals(1), c.Distribution), Risk: risk,
			Margin: func(x []float64) float64 { return c.side * (c.threshold - x[1]) }}
		for _, run := range repeatActive(t, r.Problem(), 200, 3).Runs {
			if math.Abs(run.Value/risk-1) > 0.05 {
				t.Errorf("%+v: %v", c, run.Value)
			}
		}
	}
}

// The model's chance of danger in the safe middle is far above the risk.
func TestAGloomyModelLeavesAnEstimate(t *testing.T) {
	slow(t)
	t.Parallel()
	p := Named("outside a ball in 12 inputs, yes or no").Problem()
	const budget, seeds = 200, 10
	m := repeatActive(t, p, budget, seeds)
	if m.RMSE > math.Sqrt(p.RandomVariance/budget) { // the standard error of as many random draws
		t.Errorf("the error is %v", m.RMSE)
	}
	for _, run := range m.Runs {
		if run.Value <= 0 {
			t.Errorf("%+v", run.Estimate)
		}
	}
}

// slow leaves a test to make test-all.
func slow(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
}

// A model fits these tables almost perfectly, so the narrow interval often misses. The cautious one must not.
func TestTheCautiousIntervalCoversTheExceptions(t *testing.T) {
	slow(t)
	const seeds = 10
	for _, shape := range Exceptions {
		t.Run(shape.Name, func(t *testing.T) {
			t.Parallel()
			p := shape.Problem().AsBuiltIn(nil) // which gives a mean its range
			p.KnownSmooth = false
			if m := repeatActive(t, p, 100, seeds); m.Coverage < 0.95-2*math.Sqrt(0.0475/seeds) {
				t.Errorf("coverage %v", m.Coverage)
			}
		})
	}
}
