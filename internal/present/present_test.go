package present

import (
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

var broken = regexp.MustCompile(`NaN|\bInf\b|\{\d\}|0 ± 0`)

func TestLessonScreensFit(t *testing.T) {
	t.Parallel()
	s := study.Defaults()
	for step := 1; step <= study.LessonSteps; step++ {
		l, err := study.RunLesson(t.Context(), s, step)
		if err != nil {
			t.Fatal(err)
		}
		for _, language := range []words.Language{words.English, words.Chinese} {
			screen := Presenter{language, s}.Screen(l)
			text := tables.Text(slices.Concat(screen.Question, screen.Answer), false)
			if lines := strings.Count(text, "\n") + 2; lines > 24 || broken.MatchString(text) { // 2 for the prompt
				t.Errorf("%d lines:\n%s", lines, text)
			}
			if step == 5 && !regexp.MustCompile(`(?s)20 m, 5.0 m/s.* 0\.64\n18 m, 30 m/s.* 0\.0020\n`).MatchString(text) {
				t.Errorf("the worked weights are wrong:\n%s", text)
			}
		}
	}
}

func TestLessonFollowsTheSettings(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		step             int
		bias, mu, gapMin float64
		want             string
	}{
		{3, 1, 0.7, 100, "does not reach the danger"}, {4, 0, 0.7, 15, "nothing is biased"}, {7, 0.2, 0.1, 15, "Σwy suffers"},
	} {
		s := study.Defaults()
		s.Samples, s.Bias, s.Car.Mu, s.Prior.GapMin = 500, c.bias, c.mu, c.gapMin
		l, err := study.RunLesson(t.Context(), s, c.step)
		if text := tables.HTML(Presenter{words.English, s}.Screen(l).Answer); err != nil || !strings.Contains(text, c.want) {
			t.Errorf("%+v: %v\n%.600s", c, err, text)
		}
	}
}

// Random settings from the whole allowed range must give sound text and pictures.
func TestExtremeSettings(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(1, 1))
	settings := slices.Concat(study.CarSettings[:3], study.PriorSettings, study.ProposalSettings[:3])
	for range 40 {
		s, flags := study.Defaults(), ""
		s.Methods, s.Samples, s.Active.Budget, s.Pictures, s.Count, s.MostDraws = study.BrakingMethods(), 40+rng.IntN(300), 1+rng.IntN(30), true, 5, 3000
		for range 3 {
			setting, value := settings[rng.IntN(len(settings))], strconv.FormatFloat(math.Pow(10, 18*rng.Float64()-9), 'g', 2, 64)
			if err := setting.Set(&s, value); err != nil {
				t.Fatal(err)
			}
			flags += " --" + setting.Name + " " + value
		}
		c, err := study.Compare(t.Context(), s)
		if err != nil {
			t.Fatal(flags, err)
		}
		for _, e := range c.Estimates {
			if !(e.Value >= 0 && e.Value <= 1) || e.Low > e.High || !(e.Low < e.High) && len(e.Warnings) == 0 {
				t.Errorf("%s: %s gives %v, %v to %v", flags, e.Method, e.Value, e.Low, e.High)
			}
		}
		p := Presenter{words.English, s}
		page := tables.Page(p.Comparison(c))
		s.Methods = []study.Method{study.HuntMethods[rng.IntN(3)]}
		hunt, _ := study.Find(t.Context(), s)
		lesson, _ := study.RunLesson(t.Context(), s, 1+rng.IntN(5))
		if page += tables.Page(p.Hunt(hunt)) + tables.Page(p.Lesson([]study.Lesson{lesson})); broken.MatchString(page) {
			at := broken.FindStringIndex(page)[0]
			t.Errorf("%s: %s", flags, page[at-80:at+20])
		}
	}
}
