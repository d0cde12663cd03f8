package classroom

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// Class is one of the two guided classes.
type Class string

// The classes.
const (
	WeightsClass Class = "weights"
	ActiveClass  Class = "active"
)

// step is one screen of a class: the experiment that it runs, and what it says of the results.
type step struct {
	work work
	show func(Pen, Lesson) Screen
}

type work func(context.Context, *Lesson) error

func (c Class) steps() []step {
	if c == ActiveClass {
		return activeClass
	}
	return weightsClass
}

// Steps is the number of its screens.
func (c Class) Steps() int { return len(c.steps()) }

func (c Class) title(p Pen) string {
	return either(c == ActiveClass, p.T("How active sampling works"), p.T("How to estimate a rare risk"))
}

// Lesson holds the results that one step of a class shows.
type Lesson struct {
	Settings `json:"-"` // that the step ran with

	Step       int              `json:"step"`
	Exact      float64          `json:"exact"`
	Comparison *Comparison      `json:"comparison,omitzero"`
	Seeds      []study.Summary  `json:"seeds,omitzero"`
	Sweep      *Sweep           `json:"trade_off,omitzero"`
	Run        *study.ActiveRun `json:"run,omitzero"`

	// These are of the draws, over some runs: as they are, and divided by their chances.
	PlainMean   float64 `json:"plain_mean,omitzero"`
	DividedMean float64 `json:"divided_mean,omitzero"`

	Rules       Rules       `json:"rules,omitzero"`
	Populations Populations `json:"populations,omitzero"`

	class Class
}

// LessonDraws is the size of the small samples in both classes.
const LessonDraws = 200

// Lesson works out the step of the settings.
func (s Settings) Lesson(ctx context.Context, class Class) (l Lesson, err error) {
	if s.Step > class.Steps() {
		return l, words.New("--step must be at most {1} in this class", count(class.Steps()))
	}
	s.Problem, s.Pictures, s.Terse = Braking, false, class == ActiveClass
	l = Lesson{Settings: s, Step: s.Step, Exact: s.Risk(), class: class}
	err = class.steps()[s.Step-1].work(ctx, &l)
	return l, err
}

// comparing runs the four classical methods, or those that the flags name.
func comparing(flags string) work {
	return func(ctx context.Context, l *Lesson) error {
		l.Settings = l.With("--methods random,biased,weighted-self,weighted-plain " + flags)
		l.Pictures = true
		c, err := l.Compare(ctx, nil)
		l.Comparison, l.Exact = &c, c.Exact
		return err
	}
}

// running runs one method with the flags. On the curve it also maps the last round.
func running(flags string) work {
	return func(ctx context.Context, l *Lesson) error {
		l.Settings = l.With(flags)
		run, err := l.Study().RunActive(ctx)
		if err == nil && l.Problem == Curve {
			run.Maps = []study.Map{run.Map(ctx, len(run.Rounds))}
		}
		l.Run, l.Exact = &run, run.Exact
		return cmp.Or(err, ctx.Err())
	}
}

// onTheRoad is active on the car. Smooth curves fit its margin, and are quick.
const onTheRoad = "--methods active --model spline "

// overSeeds runs the methods of some flags over many seeds.
func (s Settings) overSeeds(ctx context.Context, flags string) ([]study.Summary, error) {
	s.Terse = true
	return s.With(flags).Study().OverSeeds(ctx)
}

// Screen is one step of a class. As text it fits 80 × 24, answer included.
type Screen struct {
	Title, Idea, Guess string
	// Answer starts with a paragraph that answers the guess.
	Answer blocks
	// Controls name the settings that the step is about, with spaces between.
	Controls string
}

// Screen presents the step.
func (l Lesson) Screen(p Pen) Screen {
	screen := l.class.steps()[l.Step-1].show(p, l)
	screen.Title = fmt.Sprintf("%d/%d  %s", l.Step, l.class.Steps(), screen.Title)
	screen.Answer = slices.DeleteFunc(screen.Answer, func(block tables.Block) bool { return block == tables.Paragraph("") })
	for i, block := range screen.Answer {
		figure, is := block.(tables.Figure)
		if is { // steps share names, and each needs a file
			figure.Name = fmt.Sprint("step-", l.Step, "-", figure.Name)
			screen.Answer[i] = figure
		}
	}
	return screen
}

// Question is a screen before its answer, with the guess that a student has typed, if any.
func (s Screen) Question(p Pen, typed string) blocks {
	return blocks{tables.Heading(s.Title), tables.Paragraph(s.Idea),
		p.Paragraph(p.T("Guess: {1}", s.Guess), p.If(typed != "", "You said: {1}", typed))}
}

// Course is the steps of a class, from that of the settings on.
type Course struct {
	Steps []Lesson `json:"steps"`
}

// Course works them all out.
func (s Settings) Course(ctx context.Context, class Class, progress study.Progress) (c Course, err error) {
	for ; err == nil && (c.Steps == nil || s.Step <= class.Steps()); s.Step++ {
		var l Lesson
		l, err = s.Lesson(ctx, class)
		c.Steps = append(c.Steps, l)
		progress.Tell(s.Step, class.Steps())
	}
	return c, err
}

// Report is that of lesson. Without the answers it is a handout, with a line for each guess.
func (c Course) Report(p Pen, answers bool) tables.Report {
	r := p.Report(c.Steps[0].class.title(p))
	for _, l := range c.Steps {
		screen := l.Screen(p)
		r.Add(screen.Question(p, "")...)
		if answers {
			r.Add(screen.Answer...)
		} else {
			r.Add(tables.Verbatim{strings.Repeat("_", barsWidth)})
		}
	}
	return r
}
