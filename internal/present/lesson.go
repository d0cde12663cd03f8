package present

import (
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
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

// Lesson is the report of the given steps. Without the answers it is a handout, with a line for each guess.
func (p Presenter) Lesson(steps []study.Lesson, answers bool) tables.Report {
	r := p.report(p.ClassTitle(steps[0].Class))
	for _, l := range steps {
		screen := p.Screen(l)
		if !answers {
			screen.Answer = blocks(tables.Verbatim{strings.Repeat("_", barsWidth)})
		}
		r.Add(slices.Concat(p.Question(screen), screen.Answer)...)
	}
	return r
}

func blocks(list ...tables.Block) []tables.Block { return list }
