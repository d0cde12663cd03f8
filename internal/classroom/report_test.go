package classroom

import (
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

var broken = regexp.MustCompile(`NaN|\bInf\b|\{\d\}|0 ± 0`)

var english = Pen{Language: words.English}

// flat is some blocks as one line of text.
func flat(blocks ...tables.Block) string {
	return strings.Join(strings.Fields(tables.Text(blocks, false)), " ")
}

// Each claim is read back from the text, and held against the numbers.
func TestTheComparisonsClaimsAreTrue(t *testing.T) {
	t.Parallel()
	rng, checked := rand.New(rand.NewPCG(1, 1)), map[string]bool{}
	pick := func(values ...float64) float64 { return values[rng.IntN(len(values))] }
	for range 150 {
		s := Defaults()
		s.Methods, s.Samples, s.Seed = s.Methods[:4], int(pick(300, 3000)), rng.Uint64N(100)
		s.Bias, s.Car.Mu, s.Prior.GapMin = pick(0, 0.3, 1, 1, 1.5), pick(0.1, 0.7, 0.7), pick(5, 15, 60, 80)
		s.BiasSpeedSD, s.BiasGapScale = pick(3, 6, 6), pick(5, 5, 20)
		c, _ := s.Compare(t.Context(), nil)
		text := strings.ReplaceAll(flat(c.Report(english).Blocks...), ",", "")
		near := func(got, want float64) bool { return math.Abs(got/want-1) < 0.05 }
		for claim, holds := range map[string]func(x []float64) bool{
			`random rounds had (\d+) to (\d+) hits and biased ones (\d+) to (\d+)`: func(x []float64) bool {
				return slices.Equal(x, []float64{float64(c.HitCounts[0].Min), float64(c.HitCounts[0].Max), float64(c.HitCounts[1].Min), float64(c.HitCounts[1].Max)})
			},
			`is ([\d.]+) times too high`: func(x []float64) bool {
				biased := c.Of(study.Biased)
				return near(x[0], biased.Value/c.Exact) && biased.Value*float64(s.Samples) >= importance.Enough-0.5
			},
			`weighted-plain was worth ([\d.]+) random`: func(x []float64) bool {
				plain := c.Of(study.WeightedPlain)
				return near(x[0], c.Exact*(1-c.Exact)/math.Pow(plain.StdError, 2)/float64(s.Samples)) && plain.Covers(c.Exact)
			},
			`far gaps too seldom`:      func([]float64) bool { return s.Proposal().GapScale <= s.Prior.GapScale/2 },
			`speeds spread too little`: func([]float64) bool { return s.Proposal().SpeedSD < s.Prior.SpeedSD },
			`nothing is biased`: func([]float64) bool {
				return s.Proposal() == s.Prior && !strings.Contains(text, "wrong on purpose") && !strings.Contains(text, "infinite")
			},
			`No hit in (\d+) draws`: func([]float64) bool {
				return slices.ContainsFunc(c.Estimates, func(a study.Answer) bool { return a.Value == 0 })
			},
			`random \d+ [^a-df-z]* holds`:        func([]float64) bool { return c.Of(study.Random).Covers(c.Exact) },
			`random \d+ [^a-df-z]* unlucky miss`: func([]float64) bool { return !c.Of(study.Random).Covers(c.Exact) },
			`Try --bias (\d\.\d+)`: func(x []float64) bool {
				advised := s
				advised.Bias = x[0]
				after, _ := advised.Compare(t.Context(), nil)
				return !slices.ContainsFunc(after.Estimates[2:], func(a study.Answer) bool { return a.Untrusted() || a.Has(importance.NoHits, importance.FewHits) })
			},
		} {
			found := regexp.MustCompile(claim).FindStringSubmatch(text)
			if checked[claim] = checked[claim] || found != nil; found == nil {
				continue
			}
			var numbers []float64
			for _, number := range found[1:] {
				x, _ := strconv.ParseFloat(number, 64)
				numbers = append(numbers, x)
			}
			if !holds(numbers) {
				t.Errorf("%q is not true of:\n%s", found[0], text)
			}
		}
	}
	for claim, met := range checked {
		if !met {
			t.Errorf("no report says %q", claim)
		}
	}
}

func TestThinnedPicturesKeepRareHits(t *testing.T) {
	s := Defaults()
	s.Prior.GapMin, s.Methods, s.Pictures = 60, s.Methods[:3], true
	c, _ := s.Compare(t.Context(), nil)
	for _, f := range []tables.Figure{s.methodPlane(english, c.Of(study.Random)), c.Playground(english)} {
		if hits := f.Series[len(f.Series)-1]; hits.Label != "dangerous" || len(hits.Points) < c.Of(study.Random).Sample.Hits || hits.Points == nil {
			t.Errorf("%s shows %+v", f.Name, hits)
		}
	}
}

func TestEveryMethodHasItsOwnWordsAndLook(t *testing.T) {
	glosses, s := map[string]bool{}, Defaults()
	for _, m := range study.Methods {
		glosses[present.Gloss(english, m)] = true
		if m.Look < 0 || m.Look >= tables.Looks {
			t.Errorf("%s has the look %d", m.Name, m.Look)
		}
	}
	if len(glosses) != len(study.Methods) {
		t.Errorf("some methods share their description: %v", glosses)
	}
	// A method need not show its draws.
	s.Methods, s.Samples, s.Pictures = []*study.Method{study.Defensive}, 100, true
	c, _ := s.Compare(t.Context(), nil)
	c.Estimates[0].Sample = new(study.Sample)
	if !strings.Contains(tables.Page(c.Report(english)), "defensive") {
		t.Error("the page lacks the method")
	}
}

func TestEveryWarningHasWords(t *testing.T) {
	source, _ := os.ReadFile("../../importance/warning.go")
	kinds := regexp.MustCompile(`Trouble = "(.*?)"`).FindAllStringSubmatch(string(source), -1)
	if len(kinds) < 20 {
		t.Fatalf("found only %d kinds", len(kinds))
	}
	for _, found := range kinds {
		kind := importance.Trouble(found[1])
		if text := present.Warning(english, importance.Warning{Kind: kind, Count: 3, Of: 70, Figure: 0.5, Remedy: 2}); len(text) < 40 || broken.MatchString(text) {
			t.Errorf("kind %s: %q", kind, text)
		}
	}
}

// Random settings from the whole allowed range must give sound text and pictures.
func TestExtremeSettings(t *testing.T) {
	slow(t)
	t.Parallel()
	rng := rand.New(rand.NewPCG(1, 1))
	varied := slices.Concat(CarSettings[:3], PriorSettings, study.ProposalSettings[:3])
	for range 25 {
		s, flags := Defaults(), ""
		s.Methods, s.Samples, s.Budget, s.Pictures, s.Details, s.Count, s.MostDraws = s.Study().Applicable(), 40+rng.IntN(300), 1+rng.IntN(30), true, true, 5, 3000
		for range 3 {
			flags += " --" + varied[rng.IntN(len(varied))] + " " + strconv.FormatFloat(math.Pow(10, 18*rng.Float64()-9), 'g', 2, 64)
		}
		s = s.With(flags)
		c, err := s.Compare(t.Context(), nil)
		if err != nil {
			t.Fatal(flags, err)
		}
		for _, e := range c.Estimates {
			if !(e.Value >= 0 && e.Value <= 1) || e.Low > e.High || !(e.Low < e.High) && len(e.Warnings) == 0 {
				t.Errorf("%s: %s gives %v, %v to %v", flags, e.Method.Name, e.Value, e.Low, e.High)
			}
		}
		page := tables.Page(c.Report(english))
		s.Methods, s.Step = []*study.Method{HuntMethods[rng.IntN(3)]}, 1+rng.IntN(5)
		hunt, _ := s.Hunt(t.Context())
		lesson, _ := s.Lesson(t.Context(), WeightsClass)
		if page += tables.Page(hunt.Report(english)) + tables.HTML(lesson.Screen(english).Answer); broken.MatchString(page) {
			at := broken.FindStringIndex(page)[0]
			t.Errorf("%s: %s", flags, page[at-80:at+20])
		}
	}
}
