package present

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/classroom/world"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// point is what a step says with default settings, and the comparison that makes it true.
type point struct {
	step  int
	says  string
	holds func(l study.Lesson) bool
}

// within is a distance of four standard errors, which luck exceeds once in 16,000 runs.
func within(a study.Answer, exact float64) bool { return math.Abs(a.Value-exact) <= 4*a.StdError }

var points = map[study.Class][]point{
	study.WeightsClass: {
		{3, "at random. Each such hit", func(l study.Lesson) bool {
			return l.Comparison.Of(settings.Biased).Low > l.Comparison.Of(settings.Random).High
		}},
		{4, "No. The exact risk is", func(l study.Lesson) bool { return l.Comparison.Of(settings.Biased).Value != l.Exact }},
		{5, "The slow one.", func(l study.Lesson) bool {
			plain := l.Comparison.Of(settings.WeightedPlain)
			return within(plain, l.Exact) || plain.Warnings != nil
		}},
		{6, "a few huge weights", func(l study.Lesson) bool {
			self := l.Comparison.Of(settings.WeightedSelf)
			return self.Sample.Heaviest[0].Weight > 10 && self.ESS < float64(self.Simulations)/10
		}},
		{7, "Slightly fewer hits are a small price", func(l study.Lesson) bool {
			self, cured := l.Comparison.Of(settings.WeightedSelf), l.Comparison.Of(study.Defensive)
			return cured.ESS > self.ESS && cured.Sample.Heaviest[0].Weight <= 10 && cured.Sample.Hits <= self.Sample.Hits
		}},
		{8, "No: the error of weighted-plain is smallest", func(l study.Lesson) bool {
			last := l.Sweep.Points[len(l.Sweep.Points)-1].Methods[1].RMSE
			return slices.ContainsFunc(l.Sweep.Points, func(p study.SweepPoint) bool { return 1.5*p.Methods[1].RMSE < last })
		}},
		{9, "About ", func(l study.Lesson) bool { return l.Run.RandomDraws > 10*float64(l.Run.Simulations) }},
		{10, "small mismatches multiply", func(l study.Lesson) bool {
			return l.Sweep.Points[0].Estimates[0].ESS > l.Sweep.Points[3].Estimates[0].ESS
		}},
		{10, "matter most", func(l study.Lesson) bool { return l.Run.Importance[0].Place+l.Run.Importance[1].Place == 1 }},
	},
	study.ActiveClass: {
		{2, "the division undoes it", func(l study.Lesson) bool { return within(l.Run.Answer, l.Exact) }},
		{3, "a draw can count as +c or as −c", func(l study.Lesson) bool { return l.Rules.Oracle < l.Rules.Random/2 }},
		{4, "In the noisy stretch", func(l study.Lesson) bool {
			inside, outside := l.Run.Maps[0].MeanDoubt(world.NoisyFrom, world.NoisyTo)
			return inside > 1.5*outside
		}},
		{5, "Exploitation.", func(l study.Lesson) bool {
			r := l.Rules
			return r.DoubtShare < l.EarlyRules.DoubtShare && r.Oracle < r.Paper && r.Paper < 0.7*r.Random
		}},
		{6, "No. Where η is near 0", func(l study.Lesson) bool { return l.Rules.Naive > l.Rules.Random && l.Rules.TooSure > l.Rules.Paper }},
		{7, "Where x tells nothing", func(l study.Lesson) bool { return l.Populations.Shuffled.Paper > 0.95*l.Populations.Shuffled.Random }},
		{7, "With both signs it gains less", func(l study.Lesson) bool {
			lowered, asSet := l.Populations.Lowered, l.Populations.AsSet
			return lowered.Paper/lowered.Random > asSet.Paper/asSet.Random
		}},
		{7, "It beats the control variate", func(l study.Lesson) bool { return l.Populations.AsSet.Paper < l.Populations.AsSet.Control }},
		{7, "about level", func(l study.Lesson) bool {
			return math.Abs(l.Populations.Line.Paper/l.Populations.Line.Control-1) < 0.15
		}},
		{8, "It pays to model where the errors are large", func(l study.Lesson) bool { return l.Rules.Aimed < min(l.Rules.Corrected, l.Rules.Paper) }},
		{9, "Closely enough.", func(l study.Lesson) bool { return len(l.Run.Variances) == 3 && within(l.Run.Answer, l.Exact) }},
		{10, "pilot and all", func(l study.Lesson) bool {
			return float64(l.Run.Simulations) < l.Run.Problem.RandomVariance/math.Pow(l.Settings.Active.Goal.StdError, 2)/1.5
		}},
		{11, "About ", func(l study.Lesson) bool { return l.Run.RandomDraws > 1.5*float64(l.Run.Simulations) }},
		{12, "So the cautious interval leaves room", func(l study.Lesson) bool {
			runs := l.Seeds[0].Runs
			return !slices.ContainsFunc(runs, func(a study.Answer) bool { return !a.Cautious.Covers(l.Exact) }) &&
				slices.ContainsFunc(runs, func(a study.Answer) bool { return !a.IfSmooth.Covers(l.Exact) })
		}},
		{13, "simulations. An estimate may trust", func(l study.Lesson) bool {
			return l.Run.Limit.Side == importance.Below && l.Exact < l.Run.Limit.Limit && slices.Max(l.Run.Wealth(importance.Below, l.Run.Limit.Limit)) >= active.BelowWealth
		}},
	},
}

var twoColumns = regexp.MustCompile(`[\p{Han}，。：；？（）、]`)

var longLine = regexp.MustCompile(`(?m)^.{81}`)

// takeStep checks that a step fits a terminal of 80 × 24 in both languages, and gives its answer in English.
func takeStep(t *testing.T, s settings.Settings, class study.Class) (study.Lesson, string) {
	l, err := study.RunLesson(t.Context(), s, class)
	if err != nil {
		t.Fatal(err)
	}
	for _, language := range words.Languages {
		p := Presenter{Language: language}
		screen := p.Screen(l)
		text := tables.Text(slices.Concat(p.Question(screen), screen.Answer), false)
		tooWide := longLine.MatchString(twoColumns.ReplaceAllString(text, "xx"))
		lines := strings.Count(text, "\n") + 2 // with the prompt
		if lines > 24 || tooWide || broken.MatchString(text) || strings.Contains(tables.HTML(screen.Answer), "NaN") {
			t.Errorf("%d lines:\n%s", lines, text)
		}
	}
	return l, flat(inEnglish(s).Screen(l).Answer...)
}

// takeClass holds each point that a step makes against its numbers. With default settings it must make them all.
func takeClass(t *testing.T, s settings.Settings, class study.Class, from int, usual bool) {
	for s.Step = from; s.Step <= class.Steps(); s.Step++ {
		l, text := takeStep(t, s, class)
		for _, p := range points[class] {
			said := strings.Contains(text, p.says)
			if p.step == s.Step && (said && !p.holds(l) || usual && !said) {
				t.Errorf("%s, step %d: %q is not said, or not true:\n%s", class, s.Step, p.says, text)
			}
		}
		if usual && regexp.MustCompile(`At these settings|too little evidence|too few hits`).MatchString(text) {
			t.Errorf("%s, step %d shows nothing:\n%s", class, s.Step, text)
		}
	}
}

func TestEveryClaimShowsOnTwentySeeds(t *testing.T) {
	t.Parallel()
	for seed := range uint64(20) {
		t.Run(fmt.Sprint(seed+1), func(t *testing.T) {
			t.Parallel()
			s := settings.Defaults()
			s.Seed, s.Jobs = seed+1, 1
			takeClass(t, s, study.WeightsClass, 1, true)
			takeClass(t, s, study.ActiveClass, 1, true)
			workHomework(t, s)
		})
	}
}

func TestTheClassesStayTrueAtOtherSettings(t *testing.T) {
	t.Parallel()
	const firstOnTheRoad = 11 // the second class's earlier steps are on the curve
	ice, rare, small := settings.Defaults(), settings.Defaults(), settings.Defaults()
	ice.Car.Mu, rare.Prior.GapMin, small.Samples = 0.1, 100, 20
	for name, s := range map[string]settings.Settings{"ice": ice, "rare": rare, "small": small} {
		t.Run(name, func(t *testing.T) {
			takeClass(t, s, study.WeightsClass, 1, false)
			takeClass(t, s, study.ActiveClass, firstOnTheRoad, false)
		})
	}
}

func workHomework(t *testing.T, s settings.Settings) {
	h, err := study.RunHomework(t.Context(), s.Seed, 1, true)
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range inEnglish(s).Exercises(h) {
		if e.Answer == "" || broken.MatchString(e.Question+e.Answer) || strings.Contains(e.Answer, " "+words.None) {
			t.Errorf("%+v", e)
		}
	}
	k := h.Key
	for claim, holds := range map[string]bool{
		"weighted-self cannot be trusted":     k.Usual.Of(settings.WeightedSelf).Untrusted(),
		"on ice, weighted-plain is warned of": k.Ice.Of(settings.WeightedPlain).Warnings != nil,
		"a milder proposal finds fewer hits":  k.Milder.Of(settings.Biased).High < k.Usual.Of(settings.Biased).Low,
		"a slower driver raises the risk":     k.Slower.Of(settings.WeightedPlain).Low > k.Usual.Exact,
		"boxes and a control gain":            gain(k.Unweighted.Of(settings.Stratified)) > 10 && gain(k.Unweighted.Of(settings.Control)) > 1.5,
		"the curve gains":                     gain(k.Curve.Answer) > 2,
		"a shuffled curve gains nothing":      math.Abs(math.Log(gain(k.Shuffled.Answer))) < math.Ln2,
		"the cautious interval holds":         k.BlindSpot.Cautious.Covers(k.BlindSpot.Exact),
		"the proof ends, and takes long":      k.Proof.Limit.Side == importance.Below && k.Proof.Simulations > 100,
	} {
		if !holds {
			t.Errorf("the key is wrong that %s", claim)
		}
	}
}

func TestAStepFollowsTheSettings(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		class  study.Class
		step   int
		change func(*settings.Settings)
		want   string
	}{
		{study.WeightsClass, 3, func(s *settings.Settings) { s.Prior.GapMin = 100 }, "does not reach the danger"},
		{study.WeightsClass, 4, func(s *settings.Settings) { s.Bias = 0 }, "nothing is biased"},
		{study.WeightsClass, 5, func(s *settings.Settings) { s.Bias = 0 }, "Neither"},
		{study.WeightsClass, 5, func(*settings.Settings) {}, `20 m, 5.0 m/s.* 0\.64 18 m, 30 m/s.* 0\.0020 `},
		{study.WeightsClass, 6, func(s *settings.Settings) { s.Bias = 0.3 }, "finite variance, so the ESS grows"},
		{study.WeightsClass, 6, func(s *settings.Settings) { s.Samples = 20 }, "no huge weight yet"},
		{study.WeightsClass, 8, func(s *settings.Settings) { s.Car.Mu = 0.1 }, "At a bias of 1 they fall on hits too"},
		{study.ActiveClass, 3, func(s *settings.Settings) { s.Curve.Offset = 20 }, "every draw gives the exact mean"},
		{study.ActiveClass, 4, func(s *settings.Settings) { s.Curve.Signal = 0 }, "does not stand out"},
		{study.ActiveClass, 6, func(s *settings.Settings) { s.Curve.Offset = 5 }, "At these settings it does"},
		{study.ActiveClass, 12, func(s *settings.Settings) { s.Prior.GapMin = 1000 }, "no run has enough hits"},
	} {
		s := settings.Defaults()
		s.Step, s.Samples = c.step, 500
		c.change(&s)
		_, text := takeStep(t, s, c.class)
		if !regexp.MustCompile(c.want).MatchString(text) {
			t.Errorf("%s, step %d lacks %q:\n%s", c.class, c.step, c.want, text)
		}
	}
}
