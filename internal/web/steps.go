package web

import (
	"context"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/tables"
)

// latestRun is kept, since the next request is most often for its next round.
var latestRun atomic.Pointer[namedRun]

type namedRun struct {
	command string
	study.ActiveRun
}

// inside shows one round of active sampling.
func (r request) inside(ctx context.Context, v *View) error {
	const scenarios = 4096 // of the AEB study
	s := &r.Settings
	s.Active.Budget, s.Scenarios = study.LessonDraws, scenarios
	used := slices.DeleteFunc(slices.Concat(settings.CarSettings, settings.PriorSettings, settings.CurveSettings, []settings.Setting{settings.Scenarios}), func(setting settings.Setting) bool {
		_, unused := settings.Named(s.Problem.Unused(), setting.Name)
		return unused
	})
	command := r.command(" active", []settings.Setting{settings.BuiltIn, settings.Budget, method, settings.Model, settings.Explore, settings.Inflate}, used)
	if r.part == 0 {
		controls := []settings.Setting{settings.BuiltIn, method, settings.Model}
		for _, setting := range []settings.Setting{settings.GapMin, settings.Noise, settings.Offset, settings.Signal} {
			_, matters := settings.Named(used, setting.Name)
			if matters {
				controls = append(controls, setting)
			}
		}
		v.fill("controls", r.stepButtons(true), r.controls(controls...))
		r.commandSlot(v, command)
		v.Next = 1
		return nil
	}
	run := latestRun.Load()
	if run == nil || run.command != command {
		result, err := study.RunActive(ctx, study.BuiltIn(*s), *s)
		if err != nil {
			return err
		}
		run = &namedRun{command, result}
		latestRun.Store(run)
	}
	v.Stepper = &Stepper{"round", min(r.round, len(run.Rounds)), len(run.Rounds)}
	survey, err := run.Map(ctx, *s, v.Stepper.Now)
	if err == nil {
		v.fill("body", tables.HTML(r.Inside(run.ActiveRun, survey)))
	}
	return err
}

// lesson shows one step of a class. The first steps are quick enough to follow a slider.
func (r request) lesson(ctx context.Context, v *View) error {
	s := r.Settings
	if quick := r.tab == lessonTab && s.Step <= 5 && s.Samples <= quickSamples; r.part == 0 && !quick {
		v.Next = 1
		return nil
	}
	s.Active.Learners, s.Samples = usual().Active.Learners, min(s.Samples, 4*quickSamples)
	l, err := study.RunLesson(ctx, s, r.class())
	if err != nil {
		return err
	}
	screen, start := r.Screen(l), " lesson"
	if r.tab == secondTab {
		start += " active"
	}
	v.Stepper = &Stepper{"step", s.Step, r.class().Steps()}
	guess := element("label", text(r.T("Guess: {1}", screen.Guess)), "for", "guess") +
		element("input", "", "id", "guess", "autocomplete", "off", "maxlength", "200") + element("button", text(r.T("Reveal the answer")), "id", "reveal")
	v.fill("intro", tables.HTML([]tables.Block{tables.Heading(screen.Title), tables.Paragraph(screen.Idea)}))
	v.fill("question", element("form", guess, "data-step", string(r.tab)+strconv.Itoa(s.Step)))
	v.fill("body", element("p", text(r.T("Your guess:"))+" "+element("b", ""), "id", "guessed"), tables.HTML(screen.Answer))
	v.fill("controls", r.stepButtons(false), r.controls(screen.Controls...))
	r.Settings = s
	r.commandSlot(v, r.command(start, []settings.Setting{settings.Step}, settings.World, settings.CurveSettings, []settings.Setting{settings.Samples, settings.Explore, settings.Inflate}))
	return nil
}
