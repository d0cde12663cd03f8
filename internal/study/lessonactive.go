package study

import (
	"cmp"
	"context"
	"math"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/internal/learn"
	"github.com/brakerisk/brakerisk/internal/settings"
)

// ofActiveSampling works out a step of the second class.
func (l *Lesson) ofActiveSampling(ctx context.Context) (err error) {
	l.Settings = onTheCurve(l.Settings)
	s := &l.Settings
	switch l.Step {
	case 1, 3:
		s.Methods = []settings.Method{settings.Oracle}
		x, y := s.Curve.Rows()
		l.Rules = newRules(x, y, nil)
	case 2:
		s.Active.Pilot, s.Active.Batch = 100, 100 // so that the first model has met the hill
	case 5:
		l.EarlyRules, err = judgeRules(ctx, *s, EarlyDraws, JudgedModels)
		fallthrough
	case 6, 8:
		var late error
		l.Rules, late = judgeRules(ctx, *s, LateDraws, JudgedModels)
		err = cmp.Or(err, late)
	case 7:
		l.Exact = BuiltIn(*s).Exact
		l.Populations, err = comparePopulations(ctx, *s)
		return err
	case 9:
		*s = inManyRounds(*s)
		return l.runOnce(ctx)
	case 10:
		s.Methods, s.Active.Batch, s.Active.Budget = []settings.Method{settings.Active}, 0, 1500
		s.Active.Goal = active.Goal{StdError: 0.06}
		return l.runOnce(ctx)
	case 11:
		*s = onTheRoadFor(*s, 3*LessonDraws)
		s.Problem, s.Scenarios, s.Active.Learner, s.Active.Batch = settings.AEB, 2401, learn.Forest, 100
		return l.runOnce(ctx)
	case 12:
		const seeds, budget = 5, 80
		*s = onTheRoadFor(*s, budget)
		s.Problem, s.Active.Pilot, s.Active.Batch = settings.BlindSpot, 20, 30
		l.Seeds, err = repeated(ctx, *s, seeds, settings.Active)
		return cmp.Or(err, l.runOnce(ctx))
	case 13:
		// A limit so far above the risk takes a few hundred runs to prove.
		const gap, share, budget = 0.015, 0.125, 800
		*s = onTheRoadFor(*s, budget)
		s.Active.Batch = 40
		s.Active.Limit = new(min(math.Ceil(100*(s.Risk()+max(gap, share*s.Risk()))), 99) / 100)
		return l.runOnce(ctx)
	}
	return cmp.Or(err, l.runOnce(ctx, 0))
}

// onTheRoadFor sets up active on the car. Smooth curves fit its margin, and are quick.
func onTheRoadFor(s settings.Settings, budget int) settings.Settings {
	s.Problem, s.Methods, s.Active.Learner = settings.Braking, []settings.Method{settings.Active}, learn.Spline
	s.Active.Budget, s.Active.Pilot, s.Active.Batch, s.Terse = budget, 0, 0, true
	return s
}
