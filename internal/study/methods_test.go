package study

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/settings"
)

// A method that has just been registered is judged here too. Bias and coverage may each be off by three standard errors.
func TestEveryMethodIsUnbiasedAndCovers(t *testing.T) {
	t.Parallel()
	for _, m := range AllMethods() {
		// The weights of this proposal have finite variance.
		s, seeds := with(t, "bias=0.3", "samples=2000", "budget=60", "model=spline"), 300
		if m.InRounds() || !slices.Contains(BuiltIn(s).Methods(), m) {
			s.Problem, s.Active.Budget, s.Active.Batch, seeds = settings.Curve, 200, 90, 30
		}
		if s.WrongOnPurpose(m) {
			continue
		}
		t.Run(string(m), func(t *testing.T) {
			if !slices.Contains(BuiltIn(s).Methods(), m) {
				t.Fatal("it applies to neither the braking problem nor the curve")
			}
			summaries, err := repeated(t.Context(), s, seeds, m)
			if err != nil {
				t.Fatal(err)
			}
			got, exact := summaries[0], BuiltIn(s).Exact
			t.Logf("over %d seeds: mean error %+.2f%%, typical error %.2f%%, coverage %.0f%%", seeds, 100*got.Bias/exact, 100*got.RMSE/exact, 100*got.Coverage)
			if !(math.Abs(got.Bias) <= 3*got.RMSE/math.Sqrt(float64(seeds))) {
				t.Error("it is biased")
			}
			if got.Coverage < 0.95-3*math.Sqrt(0.0475/float64(seeds)) {
				t.Error("its intervals hold too seldom")
			}
		})
	}
}

func TestACollapsedEstimateNeverLooksGood(t *testing.T) {
	for _, flags := range []string{"bias-gap-scale=95 bias-speed-mean=25", "bias-gap-scale=95 bias-speed-mean=28", "gap-min=100"} {
		summaries, _ := repeated(t.Context(), with(t, strings.Fields(flags)...), 10, settings.WeightedSelf, settings.WeightedPlain)
		for _, a := range slices.Concat(summaries[0].Runs, summaries[1].Runs) {
			if a.ESS < 30 && (a.Verdict == Covers || a.RandomDraws > 0) {
				t.Errorf("%s: %s, worth %v: %s", flags, a.Verdict, a.RandomDraws, figures(a))
			}
		}
	}
}

// Under any proposal, the intervals that get no "do not trust" hold about as often as they should.
func TestTrustedIntervalsCover(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(1, 1))
	var trusted, held float64
	for seed := range uint64(1200) {
		s := with(t, "methods=weighted-self,weighted-plain,defensive", "samples=1000")
		s.Seed, s.Terse = seed, true
		s.BiasGapScale, s.BiasSpeedMean, s.Prior.GapMin = 2*math.Pow(55, rng.Float64()), 30*rng.Float64(), 15+80*rng.Float64()
		answers, _ := BuiltIn(s).answers(t.Context(), s)
		for _, a := range answers {
			trusted += one(a.Verdict == Covers || a.Verdict == Misses)
			held += one(a.Verdict == Covers)
		}
	}
	if trusted < 600 || held/trusted < 0.95-3*math.Sqrt(3*0.0475/trusted) { // up to three share a proposal
		t.Errorf("%v of %v hold", held, trusted)
	}
}

func TestOnlyAMissThatLuckExplainsIsUnlucky(t *testing.T) {
	unlucky := 0
	summaries, _ := repeated(t.Context(), with(t, "bias=0", "samples=2000"), 100, settings.Biased)
	for _, a := range summaries[0].Runs {
		if a.WrongOnPurpose || a.Unlucky != (a.Verdict == Misses) {
			t.Errorf("with no bias: %+v", a)
		}
		unlucky += int(one(a.Unlucky))
	}
	far, p := summaries[0].Runs[0], BuiltIn(settings.Defaults())
	p.Exact *= 2
	far.judge(p, 0)
	if unlucky == 0 || far.Verdict != Misses || far.Unlucky {
		t.Errorf("%d are unlucky, and one that is far off is %+v", unlucky, far)
	}
}

// Luck may leave a value outside a narrow interval, but not outside twice its reach, nor outside a cautious one on these few seeds.
func TestEveryRoundOfEveryMethodHoldsOnEveryBuiltInProblem(t *testing.T) {
	t.Parallel()
	for _, problem := range []settings.Problem{settings.Braking, settings.BlindSpot, settings.Curve, settings.AEB} {
		s := with(t, "bias=0.3", "samples=4000", "budget=150", "model=spline")
		s.Problem, s.Scenarios, s.Terse = problem, 2401, true
		p := BuiltIn(s)
		for _, m := range slices.DeleteFunc(p.Methods(), s.WrongOnPurpose) {
			s.Methods = []settings.Method{m}
			for s.Seed = 1; s.Seed <= 2; s.Seed++ {
				for k, e := range everyRound(t, p, s) {
					wide := importance.Interval{Low: 2*e.Low - e.Value - 1e-9, High: 2*e.High - e.Value + 1e-9}
					if e.Cautious != nil && !e.Approximate && (!e.Cautious.Covers(p.Exact) || !e.Cautious.Covers(e.Value)) ||
						p.Smooth && e.Exists() && !wide.Covers(p.Exact) || e.Simulations >= 100 && !(math.Abs(e.Value/p.Exact-1) < 0.75) {
						t.Errorf("%s, %s, seed %d, round %d: %+v, %v; want %v", problem, m, s.Seed, k+1, e, e.Cautious, p.Exact)
					}
				}
			}
		}
	}
}

func everyRound(t *testing.T, p Problem, s settings.Settings) (estimates []importance.Estimate) {
	if !s.Methods[0].InRounds() {
		answers, err := p.answers(t.Context(), s)
		if err != nil {
			t.Fatal(err)
		}
		return []importance.Estimate{answers[0].Estimate}
	}
	run, err := RunActive(t.Context(), p, s)
	if err != nil {
		t.Fatal(err)
	}
	for _, round := range run.Rounds {
		estimates = append(estimates, round.Estimate)
	}
	return estimates
}
