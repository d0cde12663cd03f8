package study

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/brakerisk/brakerisk/scenario"
)

func with(t testing.TB, flags ...string) Settings {
	s, offered := Defaults(), slices.Concat(CarSettings, PriorSettings, ProposalSettings, []Setting{Samples, Budget, Seed, Jobs, Count, MethodsSetting("", AllMethods())})
	for _, flag := range flags {
		name, value, _ := strings.Cut(flag, "=")
		if err := offered[slices.IndexFunc(offered, func(o Setting) bool { return o.Name == name })].Set(&s, value); err != nil {
			t.Fatal(err)
		}
	}
	if err := s.Resolve(nil); err != nil {
		t.Fatal(err)
	}
	return s
}

func compare(t *testing.T, flags ...string) Comparison {
	c, err := Compare(t.Context(), with(t, flags...))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func encoded[T Estimate | []Estimate | Failure](value T) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func TestActiveOnTheBrakingProblem(t *testing.T) {
	const seeds = 60
	for flag, target := range map[string]float64{"gap-min=15": 0.044, "gap-min=60": 0.065, "gap-min=100": 0.1, "road=ice": 0.1, "reaction=0": 0.1, "speed-sd=2": 0.1} {
		s := with(t, flag, "budget=200")
		summaries, err := s.repeated(t.Context(), seeds, Active)
		if m := summaries[0]; err != nil || float64(m.RMSE) > target*s.Risk() || m.BiasDetected || m.Coverage < 0.95-3*math.Sqrt(0.0475/seeds) {
			t.Errorf("%s: relative RMSE %v, bias %v, coverage %v", flag, float64(m.RMSE)/s.Risk(), m.Bias, m.Coverage)
		}
	}
}

func TestASeedAloneFixesAMethod(t *testing.T) {
	all := compare(t, "methods="+strings.Join(names(BrakingMethods()), ","), "budget=100", "samples=70000", "jobs=3")
	for _, want := range all.Estimates {
		if got := compare(t, "methods="+string(want.Method), "budget=100", "samples=70000", "jobs=1").Estimates[0]; encoded(got) != encoded(want) {
			t.Errorf("alone: %s\nwith the others: %s", encoded(got), encoded(want))
		}
	}
}

func TestWarningsFollowTheSettingsOnEverySeed(t *testing.T) {
	for flag, want := range map[string][2]bool{"road=dry": {true, false}, "road=wet": {true, false}, "road=snow": {true, true}, "road=ice": {true, true}, "bias-gap-scale=15": {}} {
		summaries, _ := with(t, flag).repeated(t.Context(), 20, WeightedSelf, WeightedPlain)
		for i, m := range summaries {
			for _, e := range m.Runs {
				if e.Untrusted != want[i] || (len(e.Warnings) > 0) != want[i] {
					t.Fatalf("%s, %s: %v", flag, m.Method, e.Warnings)
				}
			}
		}
	}
}

func TestEdgesAreExplained(t *testing.T) {
	for _, e := range compare(t, "speed-sd=2", "bias=0", "samples=200", "methods=random,weighted-self,weighted-plain").Estimates {
		if e.Value != 0 || e.StdError.Exists() || e.High.Exists() != (e.Method == Random) || !strings.Contains(e.Warnings[0].Error(), "None of 200") {
			t.Errorf("no hits: %s", encoded(e))
		}
	}
	for _, e := range compare(t, "gap-min=0", "gap-scale=1e-6", "bias=0", "budget=100").Estimates {
		if !(e.Value > 0.999 && e.Value <= 1) || len(e.Warnings) == 0 {
			t.Errorf("only hits: %s", encoded(e))
		}
	}
	for _, e := range compare(t, "bias-speed-mean=300", "methods=weighted-self,weighted-plain").Estimates {
		if !e.Value.Exists() || !e.ESS.Exists() || !strings.Contains(encoded(e), "miss the prior") {
			t.Errorf("far off: %s", encoded(e))
		}
	}
	if c := compare(t, "gap-min=1e4", "methods=random"); len(c.Warnings) != 1 || c.Estimates[0].RelativeError.Exists() {
		t.Errorf("underflow: %+v", c)
	}
}

func TestHitRateIsSolved(t *testing.T) {
	if s := with(t, "hit-rate=20%"); math.Abs(s.ExactHitRate()-0.2) > 1e-9 {
		t.Errorf("bias %v gives %v", s.Bias, s.ExactHitRate())
	}
	if bias, _ := Defaults().infiniteVarianceBias(); math.Abs(bias-math.Log(2)/math.Log(5)) > 1e-9 {
		t.Errorf("the variance turns infinite at %v", bias)
	}
}

func TestSweepRowsEqualSingleRuns(t *testing.T) {
	s := with(t, "budget=100", "seed=5")
	s.Repeats = 2
	v, _ := ParseVariation("mu=0.1:0.3:0.1", CarSettings)
	sweep, err := RunSweep(t.Context(), s, v, nil)
	if err != nil || len(sweep.Points) != 3 {
		t.Fatal(sweep, err)
	}
	if single := compare(t, "budget=100", "seed=5", "mu=0.3"); encoded(single.Estimates) != encoded(sweep.Points[2].Estimates) || single.Exact != sweep.Points[2].Exact {
		t.Error("the row for 0.3 differs from the single run")
	}
}

// With only three finds a hunt, Σw/n would be about a third too high.
func TestHuntsEstimateWithoutBias(t *testing.T) {
	const seeds = 1500
	for _, method := range []string{"biased", "tuned"} {
		s := with(t, "count=3", "methods="+method)
		var sum, squares float64
		for s.Seed = range uint64(seeds) {
			hunt, _ := Find(t.Context(), s)
			off := float64(hunt.Risk.Value)/0.033619857813 - 1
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
	for range 4_000_000 {
		if x := s.Prior.Traffic().Draw(rng); s.Car.Margin(x) < 0 {
			if crashes++; s.Car.ImpactSpeed(x) < 5 {
				gentle++
			}
		}
	}
	for s.Seed = range uint64(seeds) {
		hunt, _ := Find(t.Context(), s)
		if kind, truth := hunt.Kinds[0], Number(gentle/crashes); kind.ShareLow <= truth && truth <= kind.ShareHigh {
			covered++
		}
	}
	if covered/seeds < 0.95-3*math.Sqrt(0.0475/seeds) {
		t.Errorf("coverage %v", covered/seeds)
	}
}

func TestEveryFindReplays(t *testing.T) {
	for _, flags := range [][]string{{"methods=biased"}, {"methods=random", "road=ice"}, {"methods=tuned", "gap-min=100", "seed=987654321"}, {"methods=biased", "hit-rate=0.2", "reaction=0"}} {
		hunt, err := Find(t.Context(), with(t, flags...))
		if err != nil || len(hunt.Failures) != 100 {
			t.Fatal(flags, err)
		}
		for i, want := range hunt.Failures {
			origin, err := ParseID(strings.ToUpper(want.ID))
			if got := origin.Replay(origin.Car).Failures[0]; err != nil || got != want || !got.Dangerous || i > 0 && got.ImpactSpeed > hunt.Failures[i-1].ImpactSpeed {
				t.Fatalf("%v: got %+v, want %+v, error %v", flags, got, want, err)
			}
		}
	}
}

func TestStoredIDsOpen(t *testing.T) {
	var stored []struct {
		Failure
		Car   scenario.Car
		Prior scenario.Prior
	}
	text, _ := os.ReadFile("../../testdata/ids-v1.json")
	if err := json.Unmarshal(text, &stored); err != nil || len(stored) == 0 {
		t.Fatal(err)
	}
	for _, want := range stored {
		o, err := ParseID(want.ID)
		got := o.failure(o.Car)
		if err != nil || o.Car != want.Car || o.Biased.Prior != want.Prior || math.Abs(float64(got.Weight/want.Weight)-1) > 1e-9 ||
			!reflect.DeepEqual(Failure{ID: got.ID, Gap: got.Gap, Speed: got.Speed, Weight: want.Weight, Method: got.Method, Seed: got.Seed, Draw: got.Draw}, want.Failure) {
			t.Errorf("got %+v, want %+v, error %v", o, want, err)
		}
	}
}

func TestEveryTypoIsRefused(t *testing.T) {
	const id = "b10zkf25g7gajj41r2084xykdy"
	if _, err := ParseID(id); err != nil {
		t.Fatal(err)
	}
	for i := range id {
		typos := []string{id[:i], id[:i] + id[i+1:], id[:max(i-1, 0)] + id[i:i+1] + id[max(i-1, 0):i] + id[i+1:]}
		for _, c := range "0123456789abcdefghijklmnopqrstuvwxyz" {
			typos = append(typos, id[:i]+string(c)+id[i+1:], id[:i+1]+string(c)+id[i+1:])
		}
		for _, typo := range typos {
			if _, err := ParseID(typo); err == nil && typo != id {
				t.Errorf("%s was accepted", typo)
			}
		}
	}
}

func FuzzID(f *testing.F) {
	f.Add("b10zkf25g7gajj41r2084xykdy")
	f.Fuzz(func(t *testing.T, text string) {
		if o, err := ParseID(text); err == nil && !strings.EqualFold(o.ID(), strings.TrimSpace(text)) {
			t.Errorf("%q was read as %s", text, o.ID())
		}
	})
}

func FuzzVariation(f *testing.F) {
	f.Add("mu=0.1:1:0.1")
	f.Add("reaction=1e-300:1e300:1e-300")
	f.Fuzz(func(t *testing.T, text string) {
		if v, err := ParseVariation(text, CarSettings); err == nil && (len(v.Values) == 0 || len(v.Values) > MostPoints) {
			t.Errorf("%q gives %d values", text, len(v.Values))
		}
	})
}
