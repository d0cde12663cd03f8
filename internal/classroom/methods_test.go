package classroom

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/study"
)

func TestACollapsedEstimateNeverLooksGood(t *testing.T) {
	for _, flags := range []string{"bias-gap-scale=95 bias-speed-mean=25", "bias-gap-scale=95 bias-speed-mean=28", "gap-min=100"} {
		summaries, _ := repeated(t.Context(), with(t, strings.Fields(flags)...), 10, study.WeightedSelf, study.WeightedPlain)
		for _, a := range slices.Concat(summaries[0].Runs, summaries[1].Runs) {
			if a.ESS < 30 && (a.Verdict == study.Covers || a.RandomDraws > 0) {
				t.Errorf("%s: %s, worth %v: %s", flags, a.Verdict, a.RandomDraws, figures(a))
			}
		}
	}
}

// Under any proposal, the intervals that get no "do not trust" hold about as often as they should.
func TestTrustedIntervalsCover(t *testing.T) {
	slow(t)
	t.Parallel()
	rng := rand.New(rand.NewPCG(1, 1))
	var trusted, held float64
	for seed := range uint64(1200) {
		s := with(t, "methods=weighted-self,weighted-plain,defensive", "samples=1000")
		s.Seed, s.Terse = seed, true
		s.BiasGapScale, s.BiasSpeedMean, s.Prior.GapMin = 2*math.Pow(55, rng.Float64()), 30*rng.Float64(), 15+80*rng.Float64()
		answers, _ := s.Study().Answers(t.Context())
		for _, a := range answers {
			trusted += one(a.Verdict == study.Covers || a.Verdict == study.Misses)
			held += one(a.Verdict == study.Covers)
		}
	}
	if trusted < 600 || held/trusted < 0.95-3*math.Sqrt(3*0.0475/trusted) { // up to three share a proposal
		t.Errorf("%v of %v hold", held, trusted)
	}
}

func TestOnlyAMissThatLuckExplainsIsUnlucky(t *testing.T) {
	unlucky := 0
	summaries, _ := repeated(t.Context(), with(t, "bias=0", "samples=2000"), 100, study.Biased)
	for _, a := range summaries[0].Runs {
		if a.WrongOnPurpose || a.Unlucky != (a.Verdict == study.Misses) {
			t.Errorf("with no bias: %+v", a)
		}
		unlucky += int(one(a.Unlucky))
	}
	far, p := summaries[0].Runs[0], Defaults().Study()
	p.Exact *= 2
	far.Judge(&p.Problem, 0)
	if unlucky == 0 || far.Verdict != study.Misses || far.Unlucky {
		t.Errorf("%d are unlucky, and one that is far off is %+v", unlucky, far)
	}
}

// Luck may leave a value outside a narrow interval, but not outside twice its reach, nor outside a cautious one on these few seeds.
func TestEveryRoundOfEveryMethodHoldsOnEveryBuiltInProblem(t *testing.T) {
	slow(t)
	t.Parallel()
	for _, problem := range []Problem{Braking, BlindSpot, Curve, AEB} {
		s := with(t, "bias=0.3", "samples=4000", "budget=150", "model=spline")
		s.Problem, s.Scenarios, s.Terse = problem, 2401, true
		p := s.Study()
		for _, m := range slices.DeleteFunc(p.Applicable(), p.IsWrong) {
			p.Methods = []*study.Method{m}
			for p.Seed = 1; p.Seed <= 2; p.Seed++ {
				for k, e := range everyRound(t, p) {
					wide := importance.Interval{Low: 2*e.Low - e.Value - 1e-9, High: 2*e.High - e.Value + 1e-9}
					if e.Cautious != nil && !e.Approximate && (!e.Cautious.Covers(p.Exact) || !e.Cautious.Covers(e.Value)) ||
						p.KnownSmooth && e.Exists() && !wide.Covers(p.Exact) || e.Simulations >= 100 && !(math.Abs(e.Value/p.Exact-1) < 0.75) {
						t.Errorf("%s, %s, seed %d, round %d: %+v, %v; want %v", problem, m.Name, p.Seed, k+1, e, e.Cautious, p.Exact)
					}
				}
			}
		}
	}
}

func everyRound(t *testing.T, s *study.Study) (estimates []importance.Estimate) {
	if !s.Methods[0].InRounds() {
		answers, err := s.Answers(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return []importance.Estimate{answers[0].Estimate}
	}
	run, err := s.RunActive(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, round := range run.Rounds {
		estimates = append(estimates, round.Estimate)
	}
	return estimates
}

func TestOneRuleJudgesTheESS(t *testing.T) {
	t.Parallel()
	causes := map[string]bool{}
	for _, proposal := range []string{"", "--gap-min 85", "--bias-gap-scale 105 --bias-speed-mean 29", "--bias 0"} {
		for _, draws := range []string{"27", "60", "200", "1000", "40000"} {
			c, _ := Defaults().With("--methods weighted-plain --samples "+draws+" "+proposal).Compare(t.Context(), nil)
			a := c.Estimates[0]
			if a.Exists() && a.Untrusted() != (a.ESS < importance.LeastESS) {
				t.Errorf("%s, %s draws: a hit-ESS of %.1f gives %q", proposal, draws, a.ESS, a.Verdict)
			}
			if a.Has(importance.FewEffective) {
				text, hits := present.Warning(english, a.Warnings[0]), float64(a.Warnings[0].Count)
				uneven := strings.Contains(text, "uneven")
				causes[fmt.Sprint(uneven)] = true
				if uneven == (a.ESS > hits/2) || !strings.Contains(text, fmt.Sprintf("hit-ESS of %.3g", a.ESS)) {
					t.Errorf("%v hits with a hit-ESS of %.1f: %s", hits, a.ESS, text)
				}
			}
		}
	}
	if len(causes) != 2 {
		t.Errorf("the causes met are %v", causes)
	}
}
