package classroom

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/classroom/ident"
	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/scenario"
)

// with is the defaults after some flags, each as name=value.
func with(t testing.TB, flags ...string) Settings {
	s := Defaults().With(strings.ReplaceAll(strings.Join(append([]string{""}, flags...), " --"), "=", " "))
	if err := s.Resolve(nil); err != nil {
		t.Fatal(err)
	}
	return s
}

func repeated(ctx context.Context, s Settings, seeds int, methods ...*study.Method) ([]study.Summary, error) {
	s.Repeats, s.Methods = seeds, methods
	return s.overSeeds(ctx, "")
}

func compare(t *testing.T, flags ...string) Comparison {
	c, err := with(t, flags...).Compare(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// figures are those of some answers, as text that is equal if they are.
func figures(answers ...study.Answer) (text string) {
	for _, a := range answers {
		text += fmt.Sprintln(a.Method.Name, a.Simulations, a.Value, a.StdError, a.Interval, a.ESS, a.Warnings)
	}
	return text
}

// Answer keys rest on these. They are the estimates of version 0.1.0.
func TestTheClassicalMethodsKeepTheirNumbers(t *testing.T) {
	for flags, want := range map[string][]float64{
		"seed=1":                                 {0.03305, 0.034848630851, 0.343175, 0.347851408, 0.037818757216, 0.041489935178, 0.033696277738, 0.034341182571},
		"seed=141":                               {0.033225, 0.035028089533, 0.342475, 0.34714918744, 0.025123184074, 0.041803591411, 0.033264105885, 0.033889745597},
		"seed=7 road=wet bias=0.5 samples=70000": {0.051271428571, 0.052931099686, 0.14668571429, 0.14932837892, 0.050949297879, 0.052347658183, 0.050694962893, 0.05164073316},
	} {
		var got []float64
		for _, a := range compare(t, append(strings.Fields(flags), "methods=random,biased,weighted-self,weighted-plain")...).Estimates {
			got = append(got, a.Value, a.High)
		}
		if !floats.EqualApprox(got, want, 1e-10) {
			t.Errorf("%s: got %v", flags, got)
		}
	}
}

func TestActiveOnTheBrakingProblem(t *testing.T) {
	slow(t)
	const seeds = 8
	missedByRound, runs := make([]float64, 9), 0.0
	for _, flags := range []string{"gap-min=15", "gap-min=100", "gap-min=120 mu=1.2 reaction=0.75", "road=ice extra-inputs=1"} {
		s := with(t, append(strings.Fields(flags), "budget=100", "methods=active")...)
		s.Terse = true
		var answers []study.Answer
		for s.Seed = range uint64(seeds) {
			run, err := s.Study().RunActive(t.Context())
			if answers, runs = append(answers, run.Answer), runs+1; err != nil {
				t.Fatal(err)
			}
			for k, round := range run.Rounds {
				if !round.Covers(s.Risk()) {
					missedByRound[k]++
				}
			}
		}
		// An RMSE over 8 seeds has a standard error of 25%.
		if m := study.Summarise(answers, s.Risk(), 0); m.RMSE > 0.006*(1+2*0.25)*s.Risk() || m.BiasDetected {
			t.Errorf("%s: relative RMSE %v, bias %v", flags, m.RMSE/s.Risk(), m.Bias)
		}
	}
	if slices.Max(missedByRound)/runs > 0.05+3*math.Sqrt(0.0475/runs) {
		t.Errorf("of %v intervals in each round, %v miss", runs, missedByRound)
	}
}

func TestEachIntervalHasItsOwnWorth(t *testing.T) {
	s := with(t, "problem=blindspot", "methods=active", "budget=100")
	cautious, _ := s.Study().RunActive(t.Context())
	s.Smooth = true
	smooth, _ := s.Study().RunActive(t.Context())
	if cautious.NarrowWorth != smooth.RandomDraws || smooth.CautiousWorth > 200 || cautious.RandomDraws > 200 || smooth.RandomDraws < 1e5 || cautious.Verdict != study.Covers || smooth.Verdict != study.Misses {
		t.Errorf("cautious: %+v\nif smooth: %+v", cautious.Answer, smooth.Answer)
	}
}

// On a table all four figures are known. B reacts sooner and brakes less hard, so it fails some scenarios that A does not.
func TestPairedRunsGiveEachRate(t *testing.T) {
	slow(t)
	t.Parallel()
	const rows, seeds = 3000, 12
	rng, columns := rand.New(rand.NewPCG(1, 1)), make([]scenario.Column, 4)
	for range rows {
		s := scenario.Scenario{Gap: 10 + 80*rng.Float64(), Speed: 25 * rng.Float64()}
		a, b := scenario.Car{Reaction: 1.5, Mu: 0.7, Gravity: 9.81}.Margin(s), scenario.Car{Reaction: 0.7, Mu: 0.45, Gravity: 9.81}.Margin(s)
		for j, value := range []float64{s.Gap, s.Speed, a, b} {
			columns[j].Values = append(columns[j].Values, value)
		}
	}
	fails := func(output int) estimand.Condition {
		return estimand.If(estimand.Quantity{Output: output, Comparison: estimand.Below})
	}
	for _, near := range []float64{math.Inf(1), 70} {
		var first, second, onlySecond, inside float64
		for i, a := range columns[2].Values {
			b := columns[3].Values[i]
			if columns[0].Values[i] < near {
				first, second, onlySecond, inside = first+one(a < 0), second+one(b < 0), onlySecond+one(b < 0 && a >= 0), inside+1
			}
		}
		target := estimand.Versus(fails(0), fails(1))
		if near < 100 {
			target = target.Among(estimand.If(estimand.Quantity{Output: 2, Comparison: estimand.Below, Threshold: near}))
		}
		p := study.OnColumns("pair", columns[:2], slices.Repeat([]float64{1}, rows), []scenario.Column{columns[2], columns[3], columns[0]}, study.Question{}, target)
		s, held := with(t, "methods=active", "model=linear", "budget=150"), 0.0
		for s.Seed = range uint64(seeds) {
			run, _ := study.Study{Problem: p, Settings: s.Settings}.RunActive(t.Context())
			v := run.Versus
			truths := []float64{(first - second) / inside, first / inside, second / inside, onlySecond / inside, second / first}
			for k, e := range []importance.Estimate{run.Estimate, v.First, v.Second, v.OnlySecond, v.Ratio} {
				held += one(e.IfSmooth.Covers(truths[k])) / (5 * seeds)
				if !e.Cautious.Covers(truths[k]) || e.Simulations != 150 || math.Abs(e.Value-truths[k]) > 0.1 {
					t.Errorf("figure %d: %+v, want %v", k, e, truths[k])
				}
			}
			if slices.ContainsFunc(v.Examples, func(hit study.Simulated) bool { return hit.Outputs[0] < 0 || hit.Outputs[1] >= 0 }) {
				t.Errorf("not only B fails %v", v.Examples)
			}
		}
		if held < 0.95-3*math.Sqrt(0.0475/seeds) || onlySecond == 0 {
			t.Errorf("the narrow intervals hold in %v", held)
		}
	}
}

func one(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// Most failures are scattered, and the model cannot know where they lie.
func TestAPoorModelGivesNoRegions(t *testing.T) {
	t.Parallel()
	for _, scattered := range []float64{0, 0.1} {
		rng, x, y := rand.New(rand.NewPCG(1, 1)), scenario.Column{Input: scenario.Input{Name: "x"}}, scenario.Column{}
		for range 3000 {
			place := rng.Float64()
			x.Values, y.Values = append(x.Values, place), append(y.Values, 0.95-place-one(rng.Float64() < scattered))
		}
		p := study.OnColumns("line", []scenario.Column{x}, slices.Repeat([]float64{1}, 3000), []scenario.Column{y}, study.Question{}, estimand.Negative)
		s := study.Study{Problem: p, Settings: with(t, "methods=active", "model=linear", "budget=200").Settings}
		for s.Seed = 1; s.Seed <= 4; s.Seed++ {
			run, _ := s.RunActive(t.Context())
			if scattered > 0 && run.Regions != nil || scattered == 0 && (len(run.Regions) != 1 || run.Regions[0].Condition != "x>0.95" || run.Regions[0].Example.Outputs[0] >= 0) {
				t.Errorf("with %v scattered: %+v", scattered, run.Regions)
			}
		}
	}
}

func TestManyInputsCollapseTheWeights(t *testing.T) {
	few, many := compare(t, "methods=weighted-plain", "extra-inputs=2").Estimates[0], compare(t, "methods=weighted-plain", "extra-inputs=48").Estimates[0]
	if few.Warnings != nil || !many.Has(importance.Collapsed) || many.Verdict != study.Untrusted || many.ESS > few.ESS/30 {
		t.Error(figures(few, many))
	}
}

func TestAnExactModelStillDoubtsItsBoundary(t *testing.T) {
	s := Defaults().With(onTheRoad + "--methods active --budget 60 --pilot 20 --batch 20")
	run, err := s.Study().RunActive(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	m := run.Map(t.Context(), len(run.Rounds)+1)
	for gap := 20.0; gap < 90; gap += 10 {
		on, off := m.Doubt[m.CellOf([]float64{gap, s.Car.SafeSpeed(gap)})], m.Doubt[m.CellOf([]float64{gap, 2})]
		if on < 0.4 || off > 0.01 {
			t.Errorf("at %v m the doubt is %v on the boundary, and %v far from it", gap, on, off)
		}
	}
}

func TestTheFirstDrawsDoNotDependOnHowManyFollow(t *testing.T) {
	s := with(t, "methods=random,weighted-plain", "samples=200")
	s.Pictures = true
	long, _ := s.Compare(t.Context(), nil)
	s.Samples = 7
	short, _ := s.Compare(t.Context(), nil)
	for i, a := range short.Estimates {
		if !slices.Equal(a.Sample.Spread[6].Inputs, long.Estimates[i].Sample.Spread[6].Inputs) {
			t.Errorf("%s has another seventh draw", a.Method.Name)
		}
	}
}

func TestThePublishedRunDisagreesWithAWetRoad(t *testing.T) {
	for road, want := range map[string]verdict{"dry": agrees, "wet": disagrees} {
		got := with(t, "road="+road).checkMeasurements([]study.Answer{{}})[0]
		if got.Verdict != want {
			t.Errorf("on a %s road: %+v", road, got)
		}
	}
}

func TestASeedAloneFixesAMethod(t *testing.T) {
	all := compare(t, "methods="+strings.Join(study.Names(Defaults().Study().Applicable()), ","), "budget=100", "samples=70000", "jobs=3")
	for _, want := range all.Estimates {
		if got := compare(t, "methods="+want.Method.Name, "budget=100", "samples=70000", "jobs=1").Estimates[0]; figures(got) != figures(want) {
			t.Errorf("alone: %s\nwith the others: %s", figures(got), figures(want))
		}
	}
}

func TestWarningsFollowTheSettingsOnEverySeed(t *testing.T) {
	for flag, want := range map[string][2]bool{"road=dry": {true, false}, "road=wet": {true, false}, "road=snow": {true, true}, "road=ice": {true, true}, "bias-gap-scale=15": {}} {
		summaries, _ := repeated(t.Context(), with(t, flag), 20, study.WeightedSelf, study.WeightedPlain)
		for i, m := range summaries {
			for _, e := range m.Runs {
				if e.Untrusted() != want[i] || (len(e.Warnings) > 0) != want[i] {
					t.Fatalf("%s, %s: %v", flag, m.Method.Name, e.Warnings)
				}
			}
		}
	}
}

func TestEdgesAreExplained(t *testing.T) {
	for _, e := range compare(t, "speed-sd=2", "bias=0", "samples=200", "methods=random,weighted-self,weighted-plain").Estimates {
		if e.Value != 0 || e.StdError > 0 || e.Exists() != (e.Method == study.Random) || !e.Has(importance.NoHits) {
			t.Errorf("no hits: %s", figures(e))
		}
	}
	for _, e := range compare(t, "gap-min=0", "gap-scale=1e-6", "bias=0", "budget=100").Estimates {
		if !(e.Value > 0.999 && e.Value <= 1) || !e.Has(importance.OnlyHits, importance.FewUnusual) { // a scout may find the safe corner
			t.Errorf("only hits: %s", figures(e))
		}
	}
	for _, e := range compare(t, "bias-speed-mean=300", "methods=weighted-self,weighted-plain").Estimates {
		if !maths.Finite(e.Value+e.ESS) || !e.Has(importance.MissesPrior) {
			t.Errorf("far off: %s", figures(e))
		}
	}
	if c := compare(t, "gap-min=1e4", "methods=random"); len(c.Warnings) != 1 || maths.Finite(c.Estimates[0].RelativeError) {
		t.Errorf("underflow: %+v", c)
	}
}

func TestSweepRowsEqualSingleRuns(t *testing.T) {
	s := with(t, "budget=100", "seed=5")
	s.Repeats = 2
	v, _ := parseVariation("mu=0.1:0.3:0.1", CarSettings)
	sweep, err := s.Sweep(t.Context(), v, nil, nil)
	if err != nil || len(sweep.Points) != 3 {
		t.Fatal(sweep, err)
	}
	if single := compare(t, "budget=100", "seed=5", "mu=0.3"); figures(single.Estimates...) != figures(sweep.Points[2].Estimates...) || single.Exact != sweep.Points[2].Exact {
		t.Error("the row for 0.3 differs from the single run")
	}
}

// With only three finds a hunt, Σw/n would be about a third too high.
func TestHuntsEstimateWithoutBias(t *testing.T) {
	slow(t)
	const seeds = 1000
	for _, method := range []string{"biased", "tuned"} {
		s := with(t, "count=3", "methods="+method)
		var sum, squares float64
		for s.Seed = range uint64(seeds) {
			hunt, _ := s.Hunt(t.Context())
			off := hunt.Risk.Value/0.033619857813 - 1
			sum, squares = sum+off, squares+off*off
		}
		if !(math.Abs(sum) <= 3*math.Sqrt(squares)) {
			t.Errorf("%s: relative bias %v", method, sum/seeds)
		}
	}
}

// The truth is a count among four million random draws, good to 0.001.
func TestSharesOfTheRiskCover(t *testing.T) {
	const seeds = 200
	s, rng := with(t, "methods=biased"), rand.New(rand.NewPCG(1, 1))
	var crashes, gentle, covered float64
	run := scenario.NewRuns(1, 2, 0)
	for range 4_000_000 {
		s.Prior.Draw(rng, run)
		if x := scenario.Encounter(run[0].Inputs); s.Car.Margin(x) < 0 {
			if crashes++; s.Car.ImpactSpeed(x) < 5 {
				gentle++
			}
		}
	}
	for s.Seed = range uint64(seeds) {
		hunt, _ := s.Hunt(t.Context())
		if kind, truth := hunt.Kinds[0], gentle/crashes; kind.ShareLow <= truth && truth <= kind.ShareHigh {
			covered++
		}
	}
	if covered/seeds < 0.95-3*math.Sqrt(0.0475/seeds) {
		t.Errorf("coverage %v", covered/seeds)
	}
}

func TestEveryFindReplays(t *testing.T) {
	for _, flags := range [][]string{{"methods=biased"}, {"methods=random", "road=ice"}, {"methods=tuned", "gap-min=100", "seed=987654321"}, {"methods=biased", "hit-rate=0.2", "reaction=0"}} {
		hunt, err := with(t, flags...).Hunt(t.Context())
		if err != nil || len(hunt.Failures) != 100 {
			t.Fatal(flags, err)
		}
		for i, want := range hunt.Failures {
			replay, err := new(Defaults()).Replay(strings.ToUpper(want.ID), nil)
			if got := replay.Failures[0]; err != nil || got != want || !got.Dangerous || i > 0 && got.ImpactSpeed > hunt.Failures[i-1].ImpactSpeed {
				t.Fatalf("%v: got %+v, want %+v, error %v", flags, got, want, err)
			}
		}
	}
}

func TestStoredIDsOpen(t *testing.T) {
	var stored []struct {
		Failure
		Car   scenario.Car
		Prior scenario.Traffic
	}
	text, _ := os.ReadFile("../../testdata/ids-v1.json")
	if err := json.Unmarshal(text, &stored); err != nil || len(stored) == 0 {
		t.Fatal(err)
	}
	for _, want := range stored {
		o, err := ident.Parse(want.ID)
		got := failure(o, o.Car)
		if err != nil || o.Car != want.Car || o.Prior != want.Prior || math.Abs(got.Weight/want.Weight-1) > 1e-9 ||
			!reflect.DeepEqual(Failure{ID: got.ID, Gap: got.Gap, Speed: got.Speed, Weight: want.Weight, Method: got.Method, Seed: got.Seed, Draw: got.Draw}, want.Failure) {
			t.Errorf("got %+v, want %+v, error %v", o, want, err)
		}
	}
}

func TestHitRateIsSolved(t *testing.T) {
	if s := with(t, "hit-rate=20%"); math.Abs(s.exactHitRate()-0.2) > 1e-9 {
		t.Errorf("bias %v gives %v", s.Bias, s.exactHitRate())
	}
	if bias, _ := Defaults().infiniteVarianceBias(); math.Abs(bias-math.Log(2)/math.Log(5)) > 1e-9 {
		t.Errorf("the variance turns infinite at %v", bias)
	}
}

func FuzzVariation(f *testing.F) {
	f.Add("mu=0.1:1:0.1")
	f.Add("reaction=1e-300:1e300:1e-300")
	f.Fuzz(func(t *testing.T, text string) {
		if v, err := parseVariation(text, CarSettings); err == nil && (len(v.Values) == 0 || len(v.Values) > mostPoints) {
			t.Errorf("%q gives %d values", text, len(v.Values))
		}
	})
}

// slow leaves a test to make test-all.
func slow(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
}

func TestTheMapOfChancesShadesTheBoundary(t *testing.T) {
	t.Parallel()
	s := Defaults().With("--methods active --budget 100")
	run, _ := s.Study().RunActive(t.Context())
	m := run.Map(t.Context(), len(run.Rounds))
	for gap := 16.0; gap < 50; gap += 3 {
		speed := s.Car.SafeSpeed(gap)
		on, beside := m.Chance[m.CellOf([]float64{gap, speed})], m.Chance[m.CellOf([]float64{gap, speed - 3})]
		if on < 2*beside {
			t.Errorf("at %v m the boundary has the chance %.2g, and its neighbour %.2g", gap, on, beside)
		}
	}
}
