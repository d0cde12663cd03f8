package classroom

import (
	"context"
	"math"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/internal/classroom/world"
	"github.com/brakerisk/brakerisk/internal/search"
	"github.com/brakerisk/brakerisk/internal/study"
)

// These are the experiments on the curve that the second class and verify share.

const (
	// onTheCurve has the learner that suits it, and few rounds, which keeps a step quick.
	onTheCurve = "--problem curve --methods active-classic --model spline --budget 300 --pilot 20 --batch 70 "
	// inManyRounds is a run for the three variances. All is well in it: the model is right
	// from the start, and no round outweighs the others.
	inManyRounds = onTheCurve +
		"--shape line --noise 3 --offset 0 --signal 1 --model linear --budget 400 --pilot 10 --batch 10"
)

// The rules are judged under models that have seen so many random draws. One
// model's luck would sway the naive rule, so there are several.
const earlyDraws, lateDraws, judgedModels = 20, 400, 6

// judgeRules averages over the models.
func (s Settings) judgeRules(ctx context.Context, draws, count int) (Rules, error) {
	curve := s.With(onTheCurve).Study()
	x, y := s.Curve.Rows()
	rows, mass := study.SomeRows(curve.Table)
	curve.Budget, curve.Pilot = draws, draws
	var models []*search.Outlook
	for range count {
		sampler := curve.Sampler(study.ActiveClassic)
		err := sampler.Run(ctx, curve.Simulate)
		if err != nil {
			return Rules{}, err
		}
		model, _ := sampler.Survey(ctx, 1, rows, mass)
		models = append(models, model)
		curve.Seed += study.SeedStep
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

// lowering is taken off every y, so that it has both signs.
const lowering = 3

func (s Settings) comparePopulations(ctx context.Context) (p Populations, err error) {
	shuffled, lowered, line := s.Curve, s.Curve, s.Curve
	shuffled.Signal, line.Straight = 0, true
	lowered.Offset -= lowering
	results := []*Rules{&p.AsSet, &p.Shuffled, &p.Lowered, &p.Line}
	for i, curve := range []world.Curve{s.Curve, shuffled, lowered, line} {
		s.Curve = curve
		*results[i], err = s.judgeRules(ctx, lateDraws, 1) // all but the naive rule differ little between models
		if err != nil {
			break
		}
	}
	return p, err
}

// agreeing is the disagreement that the martingale's 40 rounds seldom give by luck.
const agreeing = 1.6

// disagreement is the largest of some standard errors over the least.
func disagreement(views []active.VarianceView) float64 {
	least, most := math.Inf(1), 0.0
	for _, view := range views {
		least, most = min(least, view.StdError), max(most, view.StdError)
	}
	return most / least
}
