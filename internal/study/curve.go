package study

import (
	"context"
	"math"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/internal/classroom/world"
	"github.com/brakerisk/brakerisk/internal/learn"
	"github.com/brakerisk/brakerisk/internal/search"
	"github.com/brakerisk/brakerisk/internal/settings"
)

// These are the experiments on the curve that the second class and verify share.

// onTheCurve has the learner that suits it, and few rounds, which keeps a step quick.
func onTheCurve(s settings.Settings) settings.Settings {
	s.Problem, s.Methods, s.Samples = settings.Curve, []settings.Method{settings.ActiveClassic}, LessonDraws
	s.Active.Learner, s.Active.Budget, s.Active.Pilot, s.Active.Batch = learn.Spline, 300, 20, 70
	s.Terse = true
	return s
}

// mapped runs the settings' method, and maps the given rounds; 0 stands for the last.
func mapped(ctx context.Context, s settings.Settings, rounds ...int) (ActiveRun, error) {
	run, err := RunActive(ctx, BuiltIn(s), s)
	for i := 0; i < len(rounds) && err == nil; i++ {
		var m Map
		m, err = run.Map(ctx, s, (rounds[i]+len(run.Rounds)-1)%len(run.Rounds)+1)
		run.Maps = append(run.Maps, m)
	}
	return run, err
}

// The rules are judged under models that have seen so many random draws. One
// model's luck would sway the naive rule, so there are several.
const EarlyDraws, LateDraws, JudgedModels = 20, 400, 6

// judgeRules averages over the models.
func judgeRules(ctx context.Context, s settings.Settings, draws, count int) (Rules, error) {
	p := BuiltIn(s)
	x, y := s.Curve.Rows()
	rows, mass := someRows(p.Table)
	s.Active.Budget, s.Active.Pilot = draws, draws
	var models []*search.Outlook
	for range count {
		sampler := p.sampler(settings.ActiveClassic, s)
		err := sampler.Run(ctx, p.Simulate)
		if err != nil {
			return Rules{}, err
		}
		model, _ := sampler.Survey(ctx, 1, rows, mass)
		models = append(models, model)
		s.Seed += SeedStep
	}
	return newRules(x, y, models), ctx.Err()
}

// Populations are the rules on the curve as it is set, and on three changes of it.
type Populations struct {
	AsSet    Rules `json:"as_set"`
	Shuffled Rules `json:"shuffled"`
	Lowered  Rules `json:"lowered"`
	Line     Rules `json:"line"`
}

// Lowering is taken off every y, so that it has both signs.
const Lowering = 3

func comparePopulations(ctx context.Context, s settings.Settings) (p Populations, err error) {
	shuffled, lowered, line := s.Curve, s.Curve, s.Curve
	shuffled.Signal, line.Straight = 0, true
	lowered.Offset -= Lowering
	results := []*Rules{&p.AsSet, &p.Shuffled, &p.Lowered, &p.Line}
	for i, curve := range []world.Curve{s.Curve, shuffled, lowered, line} {
		s.Curve = curve
		*results[i], err = judgeRules(ctx, s, LateDraws, 1) // all but the naive rule differ little between models
		if err != nil {
			break
		}
	}
	return p, err
}

// inManyRounds is a run for the three variances. All is well in it: the model is right
// from the start, and no round outweighs the others.
func inManyRounds(s settings.Settings) settings.Settings {
	s.Curve, s.Active.Learner = world.Curve{Noise: 3, Signal: 1, Straight: true}, learn.Linear
	s.Active.Budget, s.Active.Pilot, s.Active.Batch = 400, 10, 10
	return s
}

// Agreeing is the Disagreement that the martingale's 40 rounds seldom give by luck.
const Agreeing = 1.6

// Disagreement is the largest of some standard errors over the least.
func Disagreement(views []active.VarianceView) float64 {
	least, most := math.Inf(1), 0.0
	for _, view := range views {
		least, most = min(least, view.StdError), max(most, view.StdError)
	}
	return most / least
}
