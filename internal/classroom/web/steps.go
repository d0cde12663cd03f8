package web

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/brakerisk/brakerisk/internal/classroom"
	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/tables"
)

var guards = []string{"explore", "inflate"}

// latestRun is kept, since the next request is most often for its next round.
var latestRun atomic.Pointer[namedRun]

type namedRun struct {
	command string
	study.ActiveRun
}

// oneByOne shows the first draws of a comparison. They do not depend on how many follow.
func (r request) oneByOne(ctx context.Context, v *View) error {
	const beat = 150
	r.Settings = r.onTheRoad()
	s := &r.Settings
	s.Samples, s.Methods, s.Pictures = r.draw, []*study.Method{study.Random, study.Biased, study.WeightedPlain}, true
	c, err := s.Compare(ctx, nil)
	if err != nil {
		return err
	}
	v.Stepper = &Stepper{"draw", r.draw, classroom.LessonDraws, beat}
	v.show("body", c.OneByOne(r.Pen)...)
	v.fill("controls", r.stepButtons(true), r.controls(classroom.World, "gap-min", "bias"))
	r.commandSlot(v, r.command(" --methods "+strings.Join(study.Names(s.Methods), ","), []string{"samples"},
		classroom.World))
	return nil
}

// inside shows one round of active sampling.
func (r request) inside(ctx context.Context, v *View) error {
	const scenarios, budgetForVerdict, beat = 2401, 600, 900 // the first is that of the class
	s := &r.Settings
	s.Budget, s.Scenarios = classroom.LessonDraws, scenarios
	if s.Limit != nil {
		s.Budget = budgetForVerdict
	}
	used := except(slices.Concat(classroom.CarSettings, classroom.PriorSettings, classroom.CurveSettings, guards),
		s.Problem.Unused()...)
	own := []string{"problem", "methods", "model", "limit"}
	command := r.command(" active", own, except([]string{"budget", "scenarios"}, s.Problem.Unused()...), used)
	if r.part == 0 {
		moved := except([]string{"gap-min", "noise", "offset", "signal"}, s.Problem.Unused()...)
		v.fill("controls", r.stepButtons(true), r.controls(used, slices.Concat(own, moved)...))
		r.commandSlot(v, command)
		v.Next = 1
		return nil
	}
	run := latestRun.Load()
	if run == nil || run.command != command {
		result, err := s.Study().RunActive(ctx)
		if err != nil {
			return err
		}
		run = &namedRun{command, result}
		latestRun.Store(run)
	}
	usual := 2 // the first round with a model
	if s.Limit != nil {
		usual = len(run.Rounds) // that of the verdict
	}
	v.Stepper = &Stepper{"round", min(cmp.Or(r.round, usual), len(run.Rounds)), len(run.Rounds), beat}
	v.show("body", present.InRound(r.Pen, run.ActiveRun, run.Map(ctx, v.Stepper.Now))...)
	return ctx.Err()
}

// lesson shows one step of a class. The first steps are quick enough to follow a slider.
func (r request) lesson(ctx context.Context, v *View) error {
	s := r.Settings
	quick := r.tab == lessonTab && s.Step <= 5 && s.Samples <= quickSamples
	if r.part == 0 && !quick {
		v.Next = 1
		return nil
	}
	s.Limit = nil
	l, err := s.Lesson(ctx, r.class())
	if err != nil {
		return err
	}
	screen, start := l.Screen(r.Pen), " lesson"
	used := except(slices.Concat(classroom.World, classroom.CurveSettings, []string{"samples"}), l.Problem.Unused()...)
	used = slices.DeleteFunc(used, func(name string) bool {
		return named(&l.Settings, name).Get() != r.value(name)
	}) // the step has its own
	if r.tab == secondTab {
		start, used = start+" active", except(used, append([]string{"samples"}, study.ProposalSettings...)...)
	}
	if l.Run != nil {
		used = append(used, guards...)
	}
	var answer, pictures []tables.Block
	for _, block := range screen.Answer {
		_, isPicture := block.(tables.Figure)
		if isPicture {
			pictures = append(pictures, block)
		} else {
			answer = append(answer, block)
		}
	}
	v.Stepper = &Stepper{Name: "step", Now: s.Step, Last: r.class().Steps()}
	guess := element("input", "", "id", "guess", "autocomplete", "off", "maxlength", "200", "placeholder",
		r.T("your guess"), "data-step", string(r.tab)+strconv.Itoa(s.Step))
	v.show("intro", tables.Heading(screen.Title), tables.Paragraph(screen.Idea))
	v.fill("question", element("label", text(r.T("Guess: {1}", screen.Guess)), "for", "guess"),
		element("span", guess+element("button", text(r.T("Reveal the answer")), "id", "reveal")))
	v.show("body", answer...)
	v.show("more", pictures...)
	v.fill("controls", r.stepButtons(false), r.controls(used, strings.Fields(screen.Controls)...))
	r.commandSlot(v, r.command(start, []string{"step"}, classroom.World, classroom.CurveSettings,
		[]string{"samples"}, guards))
	return nil
}
