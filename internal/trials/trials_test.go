package trials

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/scenario"
)

// A risk that is not too rare can be counted, which shows a mistyped margin.
func TestTheRisksAreThoseOfTheMargins(t *testing.T) {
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
	s := settings.Defaults()
	s.Methods, s.Active.Budget, s.Repeats, s.Jobs = []settings.Method{settings.Active}, budget, seeds, 1
	r, err := study.Repeat(t.Context(), p, s)
	if err != nil {
		t.Fatal(err)
	}
	return r.Methods[0]
}

// These are a sample of make bench, with limits that a broken sampler misses by far.
func TestHardProblems(t *testing.T) {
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
	s, p := settings.Defaults(), Named("a steep failure behind a gentle one").Problem()
	s.Methods, s.Active.Budget, s.Repeats = []settings.Method{settings.Tuned}, 300, 30
	usual, _ := study.Repeat(t.Context(), p, s)
	s.Active.Smooth = true
	smooth, _ := study.Repeat(t.Context(), p, s)
	if usual.Methods[0].Coverage < 0.95 || smooth.Methods[0].Coverage > 0.8 {
		t.Errorf("coverage %v, and %v with --smooth", usual.Methods[0].Coverage, smooth.Methods[0].Coverage)
	}
}
