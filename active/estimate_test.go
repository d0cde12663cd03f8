package active

import (
	"context"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/learn"
	"github.com/brakerisk/brakerisk/scenario"
)

// A line fits all rows but one in 200, which are higher by 1.
func withExceptions(x, y, noise float64) float64 {
	return x + y + math.Floor(scenario.Below(noise)+0.005)
}

func TestTheCautiousIntervalAllowsForExceptions(t *testing.T) {
	t.Parallel()
	const seeds = 40
	tb := newTable(3000, withExceptions)
	truth := tb.targets()[0].truth
	for _, goal := range []float64{0, 0.02} {
		s := quick(mean, 200)
		s.Goal = Goal{goal, true}
		smooth, missedByRound := 0, make([]float64, 30)
		for _, run := range tb.judge(t, truth, seeds, s).runs {
			if run.Estimate().IfSmooth.Covers(truth) {
				smooth++
			}
			for k := range run.Rounds() {
				if !run.EstimateAfter(k+1, WithinRounds).Covers(truth) {
					missedByRound[k]++
				}
			}
		}
		if worst := slices.Max(missedByRound) / seeds; smooth > 0.85*seeds || worst > 0.05+3*math.Sqrt(0.0475/seeds) {
			t.Errorf("goal %v: the smooth interval holds in %d runs, and in one round %v of the cautious ones miss", goal, smooth, worst)
		}
	}
}

func TestSmoothChangesOnlyWhichIntervalCounts(t *testing.T) {
	tb, s := newTable(3000, smooth), quick(negative, 150)
	cautious := tb.run(t, s)
	s.Smooth = true
	vouched := tb.run(t, s)
	a, b := cautious.Estimate(), vouched.Estimate()
	if !reflect.DeepEqual(cautious.Draws(), vouched.Draws()) || a.Value != b.Value || a.Interval != *b.Cautious || b.Interval != *a.IfSmooth || a.High <= b.High || a.Precision <= b.Precision {
		t.Errorf("without: %+v\nwith: %+v", a, b)
	}
}

func TestTheGoalFollowsTheIntervalThatCounts(t *testing.T) {
	tb, s := newTable(20000, func(x, y, noise float64) float64 { return x + y + 0.01*noise }), quick(mean, 100)
	s.Goal = Goal{StdError: 0.01}
	e := tb.run(t, s).Estimate()
	if !e.Has(importance.OnlySmoothMet) {
		t.Fatalf("%+v", e)
	}
	foretold := e.Warnings[len(e.Warnings)-1].Remedy
	s.Budget = 5000
	run := tb.run(t, s)
	if e = run.Estimate(); run.Stop() != PrecisionMet || e.High-e.Low > 2*1.96*0.01 || math.Abs(math.Log(foretold/float64(e.Simulations))) > math.Ln2 {
		t.Errorf("%v simulations were foretold, and it stopped by %q with %+v", foretold, run.Stop(), e)
	}
	s.Smooth = true
	if run = tb.run(t, s); run.Stop() != PrecisionMet || run.Estimate().Simulations > 100 {
		t.Errorf("if smooth, it stopped by %q with %+v", run.Stop(), run.Estimate())
	}
}

// A run must stop at the first round whose reported interval meets the goal, before
// the martingale has its 20 rounds or after.
func TestStoppingAndReportingUseOneVariance(t *testing.T) {
	tb, s := newTable(3000, smooth), quick(mean, 600)
	s.Variance, s.Batch, s.Smooth = Martingale, 5, true
	for _, s.Goal.StdError = range []float64{0.07, 0.025} {
		for s.Seed = range uint64(4) {
			run := tb.run(t, s)
			for k, round := range run.rounds {
				e := run.EstimateAfter(k+1, Martingale)
				if met := round.Simulations >= 50 && e.High-e.Low <= 2*1.96*s.Goal.StdError; met != (k == len(run.rounds)-1) {
					t.Fatalf("round %d of %d: %+v", k+1, len(run.rounds), e)
				}
				if standsIn := e.StdError == run.EstimateAfter(k+1, WithinRounds).StdError; standsIn != (k+1 < MartingaleRounds) {
					t.Fatalf("round %d has the wrong variance", k+1)
				}
			}
		}
	}
}

func TestAPerfectModelChecksWhatItPredicts(t *testing.T) {
	tb, s := newTable(20000, func(x, y, _ float64) float64 { return 1.96 - x - y }), quick(negative, 200)
	truth := tb.rate(tb.weights) // about 0.12%
	for s.Seed = range uint64(5) {
		run := tb.run(t, s)
		if e := run.Estimate(); math.Abs(e.Value/truth-1) > 1e-6 || run.all.Hits < 8 || !e.Covers(truth) {
			t.Errorf("%d hits, and %+v; want %v", run.all.Hits, e, truth)
		}
	}
}

func TestACountIsNeverNegative(t *testing.T) {
	tb := newTable(3000, func(_, _, noise float64) float64 { return math.Floor(scenario.Below(noise) + 0.01) })
	s := quick(estimand.Total(0, floats.Sum(tb.weights)), 100)
	for s.Seed = range uint64(10) {
		if e := tb.run(t, s).Estimate(); !(e.Low >= 0 && e.IfSmooth.Low >= 0 && e.High > 0) {
			t.Errorf("%+v", e)
		}
	}
}

func TestTooLittleEvidenceNeverStops(t *testing.T) {
	try := func(target estimand.Target, outcome func(x, y, noise float64) float64) importance.Estimate {
		s := quick(target, 300)
		s.Goal, s.Smooth = Goal{StdError: 0.5}, true
		run := newTable(5000, outcome).run(t, s)
		if run.Stop() != BudgetSpent {
			t.Errorf("stopped by %q with %+v", run.Stop(), run.Estimate())
		}
		return run.Estimate()
	}
	// 300 random draws with no hit would bound the rate at 1.2%.
	if e := try(negative, func(_, _, noise float64) float64 { return 9 + noise }); e.Value != 0 || e.High < 0.012 || !e.Has(importance.NoHits) {
		t.Errorf("no hits: %+v", e)
	}
	if e := try(mean, func(_, _, noise float64) float64 { return max(0, math.Copysign(1, noise+2.6)) }); e.High > 1 || e.Warnings == nil {
		t.Errorf("a mean of 0s and 1s: %+v", e)
	}
	none := estimand.If(estimand.Quantity{Output: 1, Comparison: estimand.Above, Threshold: 9})
	if e := try(mean.Among(none), smooth); !math.IsNaN(e.Value) || !e.Has(importance.EmptySubset) {
		t.Errorf("an empty subset: %+v", e)
	}
}

// classicRounds records rounds of equal chances, with the given outcomes.
func classicRounds(outcomes ...[]float64) *Sampler {
	s := quick(mean, 1000)
	s.Source, s.Design = newTable(1000, smooth).source, Classic{}
	sampler := New(s)
	for _, values := range outcomes {
		plan := Plan{Base: []float64{0}}
		var runs []scenario.Run
		for _, y := range values {
			runs = append(runs, scenario.Run{Outputs: []float64{y}})
			plan.Draws = append(plan.Draws, Draw{Run: runs[len(runs)-1], Mass: 1, Chance: float64(len(values))})
		}
		sampler.record(plan)
	}
	return sampler
}

func TestTheDesignVariance(t *testing.T) {
	variance := func(s *Sampler) float64 {
		stdError, _ := s.history(len(s.rounds)).stdError(WithinRounds)
		return stdError * stdError
	}
	// Each round has a share of ½, and a sample variance of 20/3 over 4 draws.
	if got := variance(classicRounds([]float64{1, 3, 5, 7}, []float64{2, 4, 6, 8})); math.Abs(got-2*0.25*20/3/4) > 1e-12 {
		t.Errorf("got %v", got)
	}
	// A round with no hit shows no spread, but lies 2.5 from the pooled mean.
	if got := variance(classicRounds([]float64{0, 0, 0, 0}, []float64{2, 4, 6, 8})); math.Abs(got-(0.25*20/3/4+0.25*2.5*2.5/0.5)) > 1e-12 {
		t.Errorf("with a round that missed: got %v", got)
	}
}

func TestWhatElseTheVarianceHolds(t *testing.T) {
	// The draws alone give 20/3 over 4, from deviations whose (Σd²)²/Σd⁴ is 400/164.
	const draws, matter = 20.0 / 3 / 4, 400.0 / 164
	for name, c := range map[string]struct {
		change func(*Round)
		want   float64
	}{
		"the spread of the pool's replicates": {func(r *Round) { r.Replicates = [][]float64{{-1}, {1}} }, draws + 1},
		"the model's forecast":                {func(r *Round) { r.Forecast = 7 }, draws + 7/(matter+1)},
		"rows that had a chance of ¼": {func(r *Round) {
			for i := range r.Draws {
				r.Distinct, r.Draws[i].Mass, r.Draws[i].Chance = true, 1.0/16, 0.25
			}
		}, 0.75 * draws},
	} {
		s := classicRounds([]float64{1, 3, 5, 7})
		c.change(&s.rounds[0])
		if stdError, _ := s.history(len(s.rounds)).stdError(WithinRounds); math.Abs(stdError*stdError-c.want) > 1e-12 {
			t.Errorf("%s: got %v, want %v", name, stdError*stdError, c.want)
		}
	}
	s := classicRounds(append(make([]float64, 99), 1))
	if _, freedom := s.history(len(s.rounds)).stdError(WithinRounds); freedom > 2.1 {
		t.Errorf("one draw holds all the variance, and it has %v degrees of freedom", freedom)
	}
}

func TestEarlyRoundsAreCautious(t *testing.T) {
	s := quick(mean, 100)
	s.Smooth = true
	run := newTable(3000, smooth).run(t, s)
	for k, round := range run.rounds {
		if e := run.EstimateAfter(k+1, WithinRounds); (e.Interval == *e.Cautious) != (round.Simulations < 50) {
			t.Errorf("round %d: %+v", k+1, e)
		}
	}
}

func TestInflateScalesTheDoubt(t *testing.T) {
	tb, s := newTable(3000, smooth), quick(mean, 30)
	s.Pilot = 20
	doubt := func() float64 {
		survey, _ := tb.run(t, s).Survey(t.Context(), 1, []scenario.Run{{Inputs: []float64{0.5, 0.5}}}, []float64{1})
		return survey.Doubt[0]
	}
	usual := doubt()
	s.Inflate *= 4
	if got := doubt(); !(math.Abs(got/usual-2) < 1e-9) {
		t.Errorf("the doubt went from %v to %v", usual, got)
	}
}

// In the last of three rounds of 30, a quarter of the rows is unknown, against 55% before.
func TestARoundWeighsMoreAsATableRunsOut(t *testing.T) {
	s := quick(mean, 90)
	s.Pilot, s.Batch = 30, 30
	rounds := newTable(100, smooth).weighted(slices.Repeat([]float64{1}, 100)).run(t, s).rounds
	if got, want := rounds[2].Weight/rounds[1].Weight, math.Sqrt(75.0/45)*math.Pow(0.55/0.25, 2); math.Abs(got-want) > 1e-9 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestScoutsGiveTheClassicPilotNoShare(t *testing.T) {
	s := classicRounds([]float64{1, 2, 3, 4}, []float64{1, 2, 3})
	for i := range 3 {
		s.rounds[0].Draws[i].Scout = true
	}
	if got := (Classic{}).shares(s.rounds); !floats.Equal(got, []float64{0.25, 0.75}) {
		t.Errorf("got %v", got)
	}
}

// A share that followed its own round's outcomes would bias the estimate. So whatever
// a round and the later ones meet, the shares up to its own must stay the same.
func TestAShareIsFixedBeforeItsRound(t *testing.T) {
	t.Parallel()
	sharesIfChangedFrom := func(round int) []float64 {
		s := quick(negative, 100)
		s.Source, s.Outputs, s.Learner = normals(2), 1, learn.Process{}
		sampler, rng := New(s), rand.New(rand.NewPCG(1, 1))
		err := sampler.Run(t.Context(), func(_ context.Context, runs []scenario.Run) error {
			for _, run := range runs {
				run.Outputs[0] = 2 - run.Inputs[0] + math.Sin(2*run.Inputs[1])
				if len(sampler.rounds) >= round {
					run.Outputs[0] = rng.NormFloat64()
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		return sampler.history(len(sampler.rounds)).shares
	}
	usual := sharesIfChangedFrom(math.MaxInt)
	for _, round := range []int{1, 4, 6} {
		got := sharesIfChangedFrom(round)
		if !floats.Equal(got[:round+1], usual[:round+1]) || round == 1 && floats.EqualApprox(got, usual, 1e-3) || math.Abs(floats.Sum(got)-1) > 1e-12 {
			t.Errorf("changed from round %d: got %v, from %v", round, got, usual)
		}
	}
}

func TestRoundsWeighAlikeOnlyWhereTheDoubtIsNoise(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ noise, least, most float64 }{{0, 1.5, steepest}, {1, 0, 0.75}} {
		s := quick(negative, 100)
		s.Learner = learn.Process{}
		rounds := newTable(3000, func(x, y, noise float64) float64 { return 1 - 3*x + math.Sin(9*x*y) + c.noise*noise }).run(t, s).rounds
		if growth := rounds[len(rounds)-1].Growth; growth < c.least || growth > c.most {
			t.Errorf("a noise of %v gives a growth of %v", c.noise, growth)
		}
	}
}

func TestReusedRunsAreNoEvidenceForAStop(t *testing.T) {
	tb, s := newTable(3000, smooth), quick(mean, 300)
	s.Goal = Goal{StdError: 1}
	for i := range 200 {
		s.Reused = append(s.Reused, scenario.Run{Row: i + 1, Inputs: []float64{tb.x[0][i], tb.x[1][i]}, Outputs: []float64{tb.a[i], tb.b[i]}})
	}
	if run := tb.run(t, s); run.Stop() != PrecisionMet || run.Estimate().Simulations < 50 {
		t.Errorf("stopped by %q with %+v", run.Stop(), run.Estimate())
	}
}

// slow leaves a test to make test-all.
func slow(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
}

// Of 100 draws, 20 are hits that the model foresaw, and one is a surprise whose term is 0.001.
func TestTheNarrowIntervalLeavesRoomForTheNextSurprise(t *testing.T) {
	for heaviest, room := range map[float64]float64{1: 0.005, 0.002: 0.002} {
		s := quick(negative, 100)
		s.Source = normals(1)
		sampler, plan := New(s), Plan{Base: []float64{0.2}, Weight: 1, Reach: Reach{Weight: heaviest}}
		for i, run := range scenario.NewRuns(100, 1, 2) {
			run.Outputs[0] = float64(i) - 20.5
			d := Draw{Run: run, Mass: 1, Chance: 1000, Predicted: []float64{0}}
			if i < 20 {
				d.Predicted[0] = 1
			}
			plan.Draws = append(plan.Draws, d)
		}
		sampler.record(plan)
		j := sampler.judge()
		if math.Abs((j.High-j.Value)-(j.Value-j.Low)-room) > 1e-9 {
			t.Errorf("%v, in %v", j.Value, j.Interval)
		}
	}
}
