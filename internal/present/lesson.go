package present

import (
	"slices"
	"strconv"

	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// Screen is one step of a class. As text it fits 80 × 24, answer included.
type Screen struct {
	Title, Idea, Guess string
	// Answer starts with a paragraph that answers the guess.
	Answer []tables.Block
	// Controls are the settings that the step is about.
	Controls []settings.Setting
}

// Screen presents one step.
func (p Presenter) Screen(l study.Lesson) Screen {
	steps := weightsClass
	if l.Class == study.ActiveClass {
		steps = activeClass
	}
	p.Settings = l.Settings
	screen := steps[l.Step-1](p, l)
	screen.Title = strconv.Itoa(l.Step) + "/" + strconv.Itoa(len(steps)) + "  " + screen.Title
	for i, block := range screen.Answer {
		if figure, is := block.(tables.Figure); is { // steps share names, and each needs a file
			figure.Name = "step-" + strconv.Itoa(l.Step) + "-" + figure.Name
			screen.Answer[i] = figure
		}
	}
	return screen
}

// Question is a screen before its answer.
func (p Presenter) Question(s Screen) []tables.Block {
	return []tables.Block{tables.Heading(s.Title), tables.Paragraph(s.Idea), tables.Paragraph(p.T("Guess: {1}", s.Guess))}
}

// ClassTitle names a class.
func (p Presenter) ClassTitle(class study.Class) string {
	return either(class == study.ActiveClass, p.T("How active sampling works"), p.T("How to estimate a rare risk"))
}

// Lesson is the report of the given steps, answers shown.
func (p Presenter) Lesson(steps []study.Lesson) tables.Report {
	r := p.report(p.ClassTitle(steps[0].Class))
	for _, l := range steps {
		screen := p.Screen(l)
		r.Add(slices.Concat(p.Question(screen), screen.Answer)...)
	}
	return r
}

func blocks(list ...tables.Block) []tables.Block { return list }

// overSeeds gives each method's record, relative to the exact value.
func (p Presenter) overSeeds(l study.Lesson) tables.Table {
	t := table(p.T("Method, over {1}", p.seeds(len(l.Seeds[0].Runs))), p.T("Typical error"), p.T("Worst error"), p.T("Intervals that hold"))
	for _, m := range l.Seeds {
		t.Rows = append(t.Rows, []string{p.method(m.Method), percent(m.RMSE / l.Exact), percent(worstError(m)), words.Percentage(m.Coverage, 2)})
	}
	return t
}

func worstError(m study.Summary) (worst float64) {
	for _, run := range m.Runs {
		worst = max(worst, run.RelativeError, -run.RelativeError)
	}
	return worst
}

// versus compares two methods' errors. A ratio near 1 is within the luck of a few seeds.
func (p Presenter) versus(a, b study.Summary) string {
	ratio := a.RMSE / b.RMSE
	switch {
	case ratio > 1.25 && finite(ratio):
		return p.T("Here {1} errs {2} times as much as {3}.", string(a.Method), about(ratio), string(b.Method))
	case ratio < 0.8:
		return p.T("Here {1} has only {2} of the error of {3}.", string(a.Method), percent(ratio), string(b.Method))
	}
	return p.T("Here these seeds show no clear difference between {1} and {2}.", string(a.Method), string(b.Method))
}
