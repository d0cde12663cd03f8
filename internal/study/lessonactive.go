package study

import (
	"context"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/active/learn"
	"github.com/brakerisk/brakerisk/internal/settings"
)

// lessonSeeds is how often the second class repeats an experiment.
const lessonSeeds = 30

// ofActiveSampling works on the curve, with the learner that suits it and is quick.
func (l *Lesson) ofActiveSampling(ctx context.Context) (err error) {
	s := &l.Settings
	s.Problem, s.Samples, s.Repeats, s.Active.Learners = settings.Curve, LessonDraws, lessonSeeds, []learn.Learner{learn.Spline}
	shown, rounds := settings.ActiveClassic, []int{0}
	var repeat []settings.Method
	switch l.Step {
	case 1:
		repeat, rounds = []settings.Method{settings.Random}, nil
	case 3:
		shown, repeat = settings.Oracle, []settings.Method{settings.Random, settings.Oracle}
	case 4:
		rounds = []int{2, 0}
	case 5:
		rounds = []int{2, 4, 0}
	case 6:
		shown, repeat = settings.ActiveNaive, []settings.Method{settings.Random, settings.ActiveNaive, settings.ActiveClassic}
	case 7:
		shown, repeat = settings.Active, []settings.Method{settings.Random, settings.ActiveClassic, settings.Active}
	case 8:
		shown, rounds, s.Active.Batch = settings.Active, nil, 8
	case 9:
		s.Methods, s.Repeats, rounds = []settings.Method{settings.ActiveClassic}, lessonSeeds*2/3, nil
		err = l.sweep(ctx, settings.Variation{Setting: settings.Batch, Values: []float64{10, 45, 180}})
	case 10:
		shown, rounds, s.Active.Budget, s.Active.Goal = settings.Active, nil, 2000, active.Goal{StdError: 0.04, Relative: true}
	case 11:
		shown, s.Problem, s.Scenarios, s.Active.Budget, s.Active.Learners = settings.Active, settings.AEB, 4096, 2*LessonDraws, []learn.Learner{learn.Forest}
		rounds = nil
	case 12:
		shown, repeat, rounds, s.Problem, s.Repeats, s.Active.Budget = settings.Active, []settings.Method{settings.Active}, nil, settings.BlindSpot, lessonSeeds/2, LessonDraws/2
	}
	if repeat != nil && err == nil {
		l.Seeds, err = repeated(ctx, *s, s.Repeats, repeat...)
	}
	if l.Step == 6 && err == nil {
		bold := *s
		bold.Active.Inflate, bold.Explore = Understated, 0
		var understated []Summary
		understated, err = repeated(ctx, bold, s.Repeats, settings.ActiveClassic)
		l.Seeds = append(l.Seeds, understated...)
	}
	if err != nil {
		return err
	}
	return l.runOnce(ctx, shown, rounds...)
}

// Understated is the factor on Σ with which the class shows a model that is too sure.
const Understated = 0.01
