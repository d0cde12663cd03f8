package study

import (
	"cmp"
	"context"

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
		return settings.MostSteps
	}
	return 11
}

// Lesson holds the results that one step of a class shows.
type Lesson struct {
	Step       int         `json:"step"`
	Exact      float64     `json:"exact"`
	Comparison *Comparison `json:"comparison,omitzero"`
	Seeds      []Summary   `json:"seeds,omitzero"`
	Sweep      *Sweep      `json:"trade_off,omitzero"`
	Run        *ActiveRun  `json:"run,omitzero"`

	Rules       Rules       `json:"rules,omitzero"`
	Populations Populations `json:"populations,omitzero"`
	EarlyRules  Rules       `json:"early_rules,omitzero"`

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
	switch l.Step {
	case 1, 2, 3:
		s.Samples = LessonDraws
	case 6:
		const drawsInAll = 1_600_000 // which keeps the step quick
		terse := *s
		terse.Terse = true
		l.Seeds, err = repeated(ctx, terse, min(max(drawsInAll/s.Samples, 10), 200), settings.WeightedSelf)
	case 7:
		s.Methods = []settings.Method{settings.WeightedSelf, Defensive}
	case 8:
		s.Repeats, s.Samples, s.Methods, s.HitRate, s.Terse = 60, 2000, s.Methods[2:], 0, true
		bias, at := settings.Variation{Setting: settings.Bias}, *s
		for _, at.Bias = range []float64{0, 0.25, 0.5, 1, 2.5} {
			if at.ProposalInRange() {
				bias.Values = append(bias.Values, at.Bias)
			}
		}
		return l.sweep(ctx, bias)
	case 9:
		*s = onTheRoadFor(*s, LessonDraws/2)
		s.Active.Pilot, s.Active.Batch = 20, 20
		return l.runOnce(ctx)
	case 10:
		s.Repeats, s.Samples, s.Methods = 1, min(s.Samples, 100_000), []settings.Method{settings.WeightedPlain}
		err = l.sweep(ctx, settings.Variation{Setting: settings.Extra, Values: []float64{0, 10, 20, 48}})
		*s = onTheRoadFor(*s, LessonDraws)
		s.Prior.Extra, s.Active.Pilot, s.Active.Batch = 10, 60, 70
		s.Terse = false // the step names the inputs that matter
		return cmp.Or(err, l.runOnce(ctx))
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

// runOnce runs the method of the settings, and maps the given rounds.
func (l *Lesson) runOnce(ctx context.Context, rounds ...int) error {
	run, err := mapped(ctx, l.Settings, rounds...)
	l.Run, l.Exact = &run, run.Exact
	return err
}
