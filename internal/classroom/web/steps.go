package web

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/tables"
)

var guards = []settings.Setting{settings.Explore, settings.Inflate}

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
	s.Samples, s.Methods, s.Pictures = r.draw, []settings.Method{settings.Random, settings.Biased, settings.WeightedPlain}, true
	c, err := study.Compare(ctx, *s)
	if err != nil {
		return err
	}
	v.Stepper = &Stepper{"draw", r.draw, study.LessonDraws, beat}
	v.fill("body", tables.HTML(r.OneByOne(c)))
	v.fill("controls", r.stepButtons(true), r.controls(settings.World, settings.GapMin, settings.Bias))
	r.commandSlot(v, r.command(" --methods "+strings.Join(settings.Names(s.Methods), ","), []settings.Setting{settings.Samples}, settings.World))
	return nil
}

// inside shows one round of active sampling.
func (r request) inside(ctx context.Context, v *View) error {
	const scenarios, budgetForVerdict, beat = 4096, 600, 900 // the first is the size of the AEB study
	s := &r.Settings
	s.Active.Budget, s.Scenarios = study.LessonDraws, scenarios
	if s.Active.Limit != nil {
		s.Active.Budget = budgetForVerdict
	}
	used := except(slices.Concat(settings.CarSettings, settings.PriorSettings, settings.CurveSettings, guards), s.Problem.Unused()...)
	own := []settings.Setting{settings.BuiltIn, method, settings.Model, settings.Limit}
	command := r.command(" active", own, except([]settings.Setting{settings.Budget, settings.Scenarios}, s.Problem.Unused()...), used)
	if r.part == 0 {
		moved := except([]settings.Setting{settings.GapMin, settings.Noise, settings.Offset, settings.Signal}, s.Problem.Unused()...)
		v.fill("controls", r.stepButtons(true), r.controls(used, slices.Concat(own, moved)...))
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
	v.Stepper = &Stepper{"round", min(r.round, len(run.Rounds)), len(run.Rounds), beat}
	survey, err := run.Map(ctx, *s, v.Stepper.Now)
	if err == nil {
		v.fill("body", tables.HTML(r.Inside(run.ActiveRun, survey)))
	}
	return err
}

// lesson shows one step of a class. The first steps are quick enough to follow a slider.
func (r request) lesson(ctx context.Context, v *View) error {
	s := r.Settings
	quick := r.tab == lessonTab && s.Step <= 5 && s.Samples <= quickSamples
	if r.part == 0 && !quick {
		v.Next = 1
		return nil
	}
	s.Active.Learner, s.Active.Limit = usual().Active.Learner, nil
	l, err := study.RunLesson(ctx, s, r.class())
	if err != nil {
		return err
	}
	screen, start := r.Screen(l), " lesson"
	used := except(slices.Concat(settings.World, settings.CurveSettings, []settings.Setting{settings.Samples}), l.Settings.Problem.Unused()...)
	used = slices.DeleteFunc(used, func(setting settings.Setting) bool { return setting.Get(l.Settings) != setting.Get(s) }) // the step has its own
	if r.tab == secondTab {
		start, used = start+" active", except(used, settings.ProposalSettings...)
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
	guess := element("input", "", "id", "guess", "autocomplete", "off", "maxlength", "200", "placeholder", r.T("your guess"), "data-step", string(r.tab)+strconv.Itoa(s.Step))
	v.fill("intro", tables.HTML([]tables.Block{tables.Heading(screen.Title), tables.Paragraph(screen.Idea)}))
	v.fill("question", element("label", text(r.T("Guess: {1}", screen.Guess)), "for", "guess"), element("span", guess+element("button", text(r.T("Reveal the answer")), "id", "reveal")))
	v.fill("body", tables.HTML(answer))
	v.fill("more", tables.HTML(pictures))
	v.fill("controls", r.stepButtons(false), r.controls(used, screen.Controls...))
	r.commandSlot(v, r.command(start, []settings.Setting{settings.Step}, settings.World, settings.CurveSettings, []settings.Setting{settings.Samples}, guards))
	return nil
}
