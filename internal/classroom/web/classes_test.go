//go:build !js

package web

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/brakerisk/brakerisk/internal/classroom"
	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

var broken = regexp.MustCompile(`NaN|\bInf\b|\{\d\}|0 ± 0| –[ .,]`)

var twoColumns = regexp.MustCompile(`[\p{Han}，。：；？（）、]`)

var longLine = regexp.MustCompile(`(?m)^.{81}`)

// takeStep checks that a step fits a terminal of 80 × 24 in both languages, and gives what its answer says in English.
func takeStep(t *testing.T, s classroom.Settings, class classroom.Class) (Lesson, string) {
	l, err := s.Lesson(t.Context(), class)
	if err != nil {
		t.Fatal(err)
	}
	for _, language := range words.Languages {
		p := present.Pen{Language: language}
		screen := l.Screen(p)
		text := tables.Text(slices.Concat(screen.Question(p, "about 25%"), screen.Answer), false)
		tooWide := longLine.MatchString(twoColumns.ReplaceAllString(text, "xx"))
		lines := strings.Count(text, "\n") + 2 // with the prompt
		if lines > 24 || tooWide || broken.MatchString(screen.Idea+screen.Guess) || strings.Contains(tables.HTML(screen.Answer), "NaN") {
			t.Errorf("%d lines:\n%s", lines, text)
		}
	}
	var said []string
	for _, block := range l.Screen(present.Pen{}).Answer {
		paragraph, is := block.(tables.Paragraph)
		if is {
			said = append(said, string(paragraph))
		}
	}
	return l, strings.Join(said, " ")
}

// numbers reads those that a claim has matched.
func numbers(texts []string) (x []float64) {
	for _, text := range texts {
		digits, isShare := strings.CutSuffix(strings.NewReplacer(",", "", "×", "").Replace(text), "%")
		value, _ := strconv.ParseFloat(digits, 64)
		if isShare {
			value /= 100
		}
		x = append(x, value)
	}
	return x
}

// takeClass holds every sentence of every answer against the numbers of its step. It gives the controls that
// the steps offer. With the usual settings, each step must make its point.
func takeClass(t *testing.T, s classroom.Settings, class classroom.Class, usual bool) (controls []string) {
	const number = `(-?\d[\d,]*(?:\.\d+)?(?:e-?\d+)?[%×]?)`
	for s.Step = 1; s.Step <= class.Steps(); s.Step++ {
		l, text := takeStep(t, s, class)
		controls = append(controls, strings.Fields(l.Screen(present.Pen{}).Controls)...)
		left := text
		for _, c := range claims[class][s.Step-1] {
			pattern := regexp.MustCompile(strings.NewReplacer("#", number, "…", `.*?[.”](?: |$)`, "(", `\(`, ")", `\)`).Replace(c.says))
			found := pattern.FindStringSubmatch(left)
			if found == nil && usual && !c.unusual || found != nil && c.holds != nil && !c.holds(l, numbers(found[1:])) {
				t.Errorf("%s, step %d: %q is not said, or not true:\n%s", class, s.Step, c.says, tables.Text(l.Screen(present.Pen{}).Answer, false))
			}
			left = pattern.ReplaceAllString(left, "")
		}
		if strings.Trim(left, ". ") != "" || broken.MatchString(text) {
			t.Errorf("%s, step %d: nothing checks %q in:\n%s", class, s.Step, left, text)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(controls)))
}

func TestEveryStepMakesItsPointOnTwentySeeds(t *testing.T) {
	t.Parallel()
	for seed := range uint64(20) {
		if seed > 0 && testing.Short() {
			break
		}
		t.Run(fmt.Sprint(seed+1), func(t *testing.T) {
			t.Parallel()
			s := *usual()
			s.Seed = seed + 1
			takeClass(t, s, classroom.WeightsClass, true)
			takeClass(t, s, classroom.ActiveClass, true)
		})
	}
}

func TestTheClassesAreTrueAtTheEndsAndTheMiddleOfEveryControl(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	t.Parallel()
	for _, r := range []request{{tab: lessonTab}, {tab: secondTab}} {
		for _, name := range takeClass(t, *usual(), r.class(), true) {
			span := r.slider(name)
			// The last is the least move from an end, where a comparison is closest.
			for _, value := range []float64{span.from, (span.from + span.to) / 2, span.to, span.from + 2*span.step} {
				if span.log {
					value = math.Round(math.Pow(10, value))
				}
				flags := fmt.Sprint("--", name, " ", words.Round(value, 3))
				t.Run(string(r.tab)+flags, func(t *testing.T) {
					t.Parallel()
					takeClass(t, usual().With(flags), r.class(), false)
				})
			}
		}
	}
}

func TestTheSecondClassKeepsOneBudget(t *testing.T) {
	t.Parallel()
	for s := usual().With("--step 9"); s.Step <= classroom.ActiveClass.Steps(); s.Step++ {
		l, _ := takeStep(t, s, classroom.ActiveClass)
		title := l.Screen(present.Pen{}).Title
		if l.Budget != classroom.LessonDraws || strings.Contains(title, "optional") != (s.Step > 10) {
			t.Errorf("%s has a budget of %d", title, l.Budget)
		}
	}
}

func TestTheSlidesPicturesShowBothSides(t *testing.T) {
	t.Parallel()
	for query, labels := range map[string][]string{
		"view=lesson&step=7&samples=100": {"weighted-self", "defensive"},
		"view=lesson-active&step=5":      {"random", "oracle", "√(η² + σ²)"},
	} {
		_, markup := view(t, query+"&part=1")
		for _, label := range labels {
			if !strings.Contains(markup, ">"+label+"</text>") {
				t.Errorf("no picture of %s has %s", query, label)
			}
		}
	}
}
