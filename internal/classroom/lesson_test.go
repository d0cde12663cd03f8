package classroom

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
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// point is what a step says with default settings, and the comparison that makes it true.
type point struct {
	step  int
	says  string
	holds func(l Lesson) bool
}

// within is a distance of four standard errors, which luck exceeds once in 16,000 runs.
func within(a study.Answer, exact float64) bool { return math.Abs(a.Value-exact) <= 4*a.StdError }

var points = map[Class][]point{
	WeightsClass: {
		{3, "at random. Each such hit", func(l Lesson) bool {
			return l.Comparison.Of(study.Biased).Low > l.Comparison.Of(study.Random).High
		}},
		{4, "No. The exact risk is", func(l Lesson) bool { return l.Comparison.Of(study.Biased).Value != l.Exact }},
		{5, "The slow one.", func(l Lesson) bool {
			plain := l.Comparison.Of(study.WeightedPlain)
			return within(plain, l.Exact) || plain.Warnings != nil
		}},
		{6, "a few huge weights", func(l Lesson) bool {
			self := l.Comparison.Of(study.WeightedSelf)
			return self.Sample.Heaviest[0].Weight > 10 && self.ESS < float64(self.Simulations)/10
		}},
		{7, "Slightly fewer hits are a small price", func(l Lesson) bool {
			self, cured := l.Comparison.Of(study.WeightedSelf), l.Comparison.Of(study.Defensive)
			return cured.ESS > self.ESS && cured.Sample.Heaviest[0].Weight <= 10 && cured.Sample.Hits <= self.Sample.Hits
		}},
		{8, "No: the error of weighted-plain is smallest", func(l Lesson) bool {
			last := l.Sweep.Points[len(l.Sweep.Points)-1].Methods[1].RMSE
			return slices.ContainsFunc(l.Sweep.Points, func(p SweepPoint) bool { return 1.5*p.Methods[1].RMSE < last })
		}},
		{9, "About ", func(l Lesson) bool { return l.Run.RandomDraws > 10*float64(l.Run.Simulations) }},
		{10, "small mismatches multiply", func(l Lesson) bool {
			return l.Sweep.Points[0].Estimates[0].ESS > l.Sweep.Points[3].Estimates[0].ESS
		}},
		{10, "matter most", func(l Lesson) bool { return l.Run.Importance[0].Place+l.Run.Importance[1].Place == 1 }},
	},
	ActiveClass: {
		{2, "the division undoes it", func(l Lesson) bool { return within(l.Run.Answer, l.Exact) }},
		{3, "a draw can count as +c or as −c", func(l Lesson) bool { return l.Rules.Oracle < l.Rules.Random/2 }},
		{4, "In the noisy stretch", func(l Lesson) bool {
			inside, outside := l.Run.Maps[0].MeanDoubt(world.NoisyFrom, world.NoisyTo)
			return inside > 1.5*outside
		}},
		{5, "Exploitation.", func(l Lesson) bool {
			r := l.Rules
			return r.DoubtShare < r.EarlyDoubtShare && r.Oracle < r.Paper && r.Paper < r.Random
		}},
		{6, "No. Where η is near 0", func(l Lesson) bool { return l.Rules.Naive > l.Rules.Random && l.Rules.TooSure > l.Rules.Paper }},
		{7, "Where x tells nothing", func(l Lesson) bool { return l.Populations.Shuffled.Paper > 0.95*l.Populations.Shuffled.Random }},
		{7, "With both signs it gains less", func(l Lesson) bool {
			lowered, asSet := l.Populations.Lowered, l.Populations.AsSet
			return lowered.Paper/lowered.Random > asSet.Paper/asSet.Random
		}},
		{7, "It beats the control variate", func(l Lesson) bool { return l.Populations.AsSet.Paper < l.Populations.AsSet.Control }},
		{7, "On a line the control variate does better", func(l Lesson) bool { return l.Populations.Line.Control < l.Populations.Line.Paper }},
		{8, "It pays to model where the errors are large", func(l Lesson) bool { return l.Rules.Aimed < min(l.Rules.Corrected, l.Rules.Paper) }},
		{9, "Closely enough.", func(l Lesson) bool { return len(l.Run.Variances) == 3 && within(l.Run.Answer, l.Exact) }},
		{10, "pilot and all", func(l Lesson) bool {
			return float64(l.Run.Simulations) < l.Run.Problem.RandomVariance/math.Pow(l.Settings.Goal.StdError, 2)/1.5
		}},
		{11, "About ", func(l Lesson) bool { return l.Run.RandomDraws > 1.5*float64(l.Run.Simulations) }},
		{12, "So the cautious interval leaves room", func(l Lesson) bool {
			runs := l.Seeds[0].Runs
			return !slices.ContainsFunc(runs, func(a study.Answer) bool { return !a.Cautious.Covers(l.Exact) }) &&
				slices.ContainsFunc(runs, func(a study.Answer) bool { return !a.IfSmooth.Covers(l.Exact) })
		}},
		{13, "simulations. An estimate may trust", func(l Lesson) bool {
			return l.Run.Limit.Side == importance.Below && l.Exact < l.Run.Limit.Limit && slices.Max(l.Run.Wealth(importance.Below, l.Run.Limit.Limit)) >= active.BelowWealth
		}},
	},
}

var twoColumns = regexp.MustCompile(`[\p{Han}，。：；？（）、]`)

var longLine = regexp.MustCompile(`(?m)^.{81}`)

// takeStep checks that a step fits a terminal of 80 × 24 in both languages, and gives its answer in English.
func takeStep(t *testing.T, s Settings, class Class) (Lesson, string) {
	l, err := s.Lesson(t.Context(), class)
	if err != nil {
		t.Fatal(err)
	}
	for _, language := range words.Languages {
		p := Pen{Language: language}
		screen := l.Screen(p)
		text := tables.Text(slices.Concat(screen.Question(p), screen.Answer), false)
		tooWide := longLine.MatchString(twoColumns.ReplaceAllString(text, "xx"))
		lines := strings.Count(text, "\n") + 2 // with the prompt
		if lines > 24 || tooWide || broken.MatchString(text) || strings.Contains(tables.HTML(screen.Answer), "NaN") {
			t.Errorf("%d lines:\n%s", lines, text)
		}
	}
	return l, flat(l.Screen(english).Answer...)
}

// takeClass holds each point that a step makes against its numbers. With default settings it must make them all.
func takeClass(t *testing.T, s Settings, class Class, from int, usual bool) {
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
			if seed > 0 {
				slow(t)
			}
			t.Parallel()
			s := Defaults()
			s.Seed, s.Jobs = seed+1, 1
			takeClass(t, s, WeightsClass, 1, true)
			takeClass(t, s, ActiveClass, 1, true)
			workHomework(t, s)
		})
	}
}

func TestTheClassesStayTrueAtOtherSettings(t *testing.T) {
	slow(t)
	t.Parallel()
	const firstOnTheRoad = 11 // the second class's earlier steps are on the curve
	ice, rare, small := Defaults(), Defaults(), Defaults()
	ice.Car.Mu, rare.Prior.GapMin, small.Samples = 0.1, 100, 20
	for name, s := range map[string]Settings{"ice": ice, "rare": rare, "small": small} {
		t.Run(name, func(t *testing.T) {
			takeClass(t, s, WeightsClass, 1, false)
			takeClass(t, s, ActiveClass, firstOnTheRoad, false)
		})
	}
}

// workHomework holds what the key says against the very commands of the exercises.
func workHomework(t *testing.T, s Settings) {
	h := s.Homework(english, true)
	for _, e := range h.Exercises {
		if e.Answer == "" || broken.MatchString(e.Question+e.Answer) || strings.Contains(e.Answer, " "+words.None) {
			t.Errorf("%+v", e)
		}
	}
	flags := func(number int) string { return strings.TrimPrefix(h.Exercises[number-1].Command, "brakerisk ") }
	run := func(number int) study.ActiveRun { return h.run(strings.TrimPrefix(flags(number), "active ")) }
	usual, unweighted, blind, proof := h.compare(flags(1)), h.compare(flags(10)), run(14), run(15)
	for claim, holds := range map[string]bool{
		"weighted-self cannot be trusted":     usual.Of(study.WeightedSelf).Untrusted(),
		"on ice, weighted-plain is warned of": h.compare(flags(5)).Of(study.WeightedPlain).Warnings != nil,
		"a milder proposal finds fewer hits":  h.compare(flags(7)).Of(study.Biased).High < usual.Of(study.Biased).Low,
		"a slower driver raises the risk":     h.compare(flags(9)).Of(study.WeightedPlain).Low > usual.Exact,
		"boxes and a control gain":            gain(unweighted.Of(study.Stratified)) > 10 && gain(unweighted.Of(study.Control)) > 1.5,
		"the curve gains":                     gain(run(12).Answer) > 2,
		"a shuffled curve gains nothing":      math.Abs(math.Log(gain(run(13).Answer))) < math.Ln2,
		"the cautious interval holds":         blind.Cautious.Covers(blind.Exact),
		"the proof ends, and takes long":      proof.Limit.Side == importance.Below && proof.Simulations > 100,
	} {
		if !holds {
			t.Errorf("the key is wrong that %s", claim)
		}
	}
}

func TestAStepFollowsTheSettings(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		class  Class
		step   int
		change func(*Settings)
		want   string
	}{
		{WeightsClass, 3, func(s *Settings) { s.Prior.GapMin = 100 }, "does not reach the danger"},
		{WeightsClass, 4, func(s *Settings) { s.Bias = 0 }, "nothing is biased"},
		{WeightsClass, 5, func(s *Settings) { s.Bias = 0 }, "Neither"},
		{WeightsClass, 5, func(*Settings) {}, `20 m, 5.0 m/s.* 0\.64 18 m, 30 m/s.* 0\.0020 `},
		{WeightsClass, 6, func(s *Settings) { s.Bias = 0.3 }, "finite variance, so the ESS grows"},
		{WeightsClass, 6, func(s *Settings) { s.Samples = 20 }, "no huge weight yet"},
		{WeightsClass, 8, func(s *Settings) { s.Car.Mu = 0.1 }, "At a bias of 1 they fall on hits too"},
		{ActiveClass, 3, func(s *Settings) { s.Curve.Offset = 20 }, "every draw gives the exact mean"},
		{ActiveClass, 4, func(s *Settings) { s.Curve.Signal = 0 }, "does not stand out"},
		{ActiveClass, 6, func(s *Settings) { s.Curve.Offset = 8 }, "At these settings it does"},
		{ActiveClass, 12, func(s *Settings) { s.Prior.GapMin = 1000 }, "no run has enough hits"},
	} {
		s := Defaults()
		s.Step, s.Samples = c.step, 500
		c.change(&s)
		_, text := takeStep(t, s, c.class)
		if !regexp.MustCompile(c.want).MatchString(text) {
			t.Errorf("%s, step %d lacks %q:\n%s", c.class, c.step, c.want, text)
		}
	}
}
