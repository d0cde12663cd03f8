package study

import (
	"context"

	"github.com/brakerisk/brakerisk/active/learn"
	"github.com/brakerisk/brakerisk/internal/settings"
)

// Class is one of the two guided classes.
type Class string

// The classes.
const (
	WeightsClass Class = "weights"
	ActiveClass  Class = "active"
)

// Steps is the number of its screens.
func (c Class) Steps() int {
	if c == ActiveClass {
		return 12
	}
	return 10
}

// Lesson holds the results that one step of a class shows.
type Lesson struct {
	Step       int         `json:"step"`
	Exact      float64     `json:"exact"`
	Comparison *Comparison `json:"comparison,omitzero"`
	Seeds      []Summary   `json:"seeds,omitzero"`
	Sweep      *Sweep      `json:"trade_off,omitzero"`
	Run        *ActiveRun  `json:"run,omitzero"`

	Class Class `json:"-"`
	// Settings are those that the step ran with.
	Settings settings.Settings `json:"-"`
}

// LessonDraws is the size of the small samples in both classes.
const LessonDraws = 200

// RunLesson computes the step of the settings.
func RunLesson(ctx context.Context, s settings.Settings, class Class) (Lesson, error) {
	s.Pictures, s.Progress, s.Active.Budget = false, nil, LessonDraws
	l := Lesson{Class: class, Step: s.Step, Settings: s}
	compute := l.ofWeights
	if class == ActiveClass {
		compute = l.ofActiveSampling
	}
	err := compute(ctx)
	return l, err
}

func (l *Lesson) ofWeights(ctx context.Context) (err error) {
	s := &l.Settings
	l.Exact, s.Problem = s.Risk(), settings.Braking
	s.Methods = []settings.Method{settings.Random, settings.Biased, settings.WeightedSelf, settings.WeightedPlain}
	// Fewer seeds keep a step quick when there are many draws.
	seeds := min(max(4_000_000/s.Samples, 10), 200)
	switch l.Step {
	case 1, 2, 3:
		s.Samples = LessonDraws
	case 6:
		l.Seeds, err = repeated(ctx, *s, seeds, settings.WeightedSelf)
	case 7:
		s.Repeats, s.Methods, s.HitRate = max(seeds/4, 5), s.Methods[2:], 0
		bias, at := settings.Variation{Setting: settings.Bias}, *s
		for _, at.Bias = range []float64{0, 0.25, 0.5, 1, 1.5} {
			if at.ProposalInRange() {
				bias.Values = append(bias.Values, at.Bias)
			}
		}
		return l.sweep(ctx, bias)
	case 8:
		straight := *s
		straight.Active.Learners = []learn.Learner{learn.Linear} // a model that is a little wrong
		if l.Seeds, err = repeated(ctx, straight, 10, settings.ActiveNaive, settings.Active); err != nil {
			return err
		}
		return l.runOnce(ctx, settings.Active)
	case 9:
		s.Repeats, s.Samples, s.Methods = 1, min(s.Samples, 100_000), []settings.Method{settings.WeightedPlain}
		if err := l.sweep(ctx, settings.Variation{Setting: settings.Extra, Values: []float64{0, 10, 20, 48}}); err != nil {
			return err
		}
		s.Prior.Extra, s.Active.Learners = 20, []learn.Learner{learn.Spline}
		return l.runOnce(ctx, settings.Active)
	}
	if err != nil {
		return err
	}
	s.Pictures = true
	c, err := Compare(ctx, *s)
	l.Comparison = &c
	return err
}

func (l *Lesson) sweep(ctx context.Context, v settings.Variation) error {
	sweep, err := RunSweep(ctx, l.Settings, v, nil)
	l.Sweep = &sweep
	return err
}

// runOnce runs a method, and maps the given rounds; 0 stands for the last.
func (l *Lesson) runOnce(ctx context.Context, m settings.Method, rounds ...int) error {
	s := l.Settings
	s.Methods = []settings.Method{m}
	run, err := RunActive(ctx, BuiltIn(s), s)
	for i := 0; i < len(rounds) && err == nil; i++ {
		var survey Map
		survey, err = run.Map(ctx, s, (rounds[i]+len(run.Rounds)-1)%len(run.Rounds)+1)
		run.Maps = append(run.Maps, survey)
	}
	l.Run, l.Exact = &run, run.Exact
	return err
}
