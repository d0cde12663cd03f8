package classroom

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/internal/classroom/world"
	"github.com/brakerisk/brakerisk/internal/study"
)

// These are the experiments on the curve that the second class and verify share.

const (
	// onTheCurve has the learner that suits it, and LessonDraws for its budget.
	onTheCurve = "--problem curve --methods active-classic --model spline --budget 200 "
	// inManyRounds is a run for the three variances. All is well in it: the model is right
	// from the start, and no round outweighs the others.
	inManyRounds = onTheCurve +
		"--shape line --noise 3 --offset 0 --signal 1 --model linear --pilot 10 --batch 5"
)

// judgeDoubt fills in Σσ²/Σ(η² + σ²), of the first model and of the last, on average over some runs.
func (s Settings) judgeDoubt(ctx context.Context, r *Rules) error {
	const firstModelled = 2 // the round after the pilot
	share := func(m study.Map) float64 {
		return 1 / (1 + floats.Dot(m.Predicted, m.Predicted)/floats.Dot(m.Doubt, m.Doubt))
	}
	curve := s.With(onTheCurve).Study()
	for range judgedRuns {
		run, err := curve.RunActive(ctx)
		if err != nil {
			return err
		}
		r.EarlyDoubtShare += share(run.Map(ctx, firstModelled)) / judgedRuns
		r.DoubtShare += share(run.Map(ctx, len(run.Rounds))) / judgedRuns
		curve.Seed += study.SeedStep
	}
	return ctx.Err()
}

// Populations are the rules on the curve as it is set, and on three changes of it.
type Populations struct {
	AsSet    Rules `json:"as_set"`
	Shuffled Rules `json:"shuffled"`
	Lowered  Rules `json:"lowered"`
	Line     Rules `json:"line"`
}

// lowering is taken off every y, so that the usual curve has much of both signs.
const lowering = 3

func (s Settings) comparePopulations(ctx context.Context) (p Populations, err error) {
	shuffled, lowered, line := s.Curve, s.Curve, s.Curve
	shuffled.Signal, line.Straight = 0, true
	lowered.Offset -= lowering
	results := []*Rules{&p.AsSet, &p.Shuffled, &p.Lowered, &p.Line}
	for i, curve := range []world.Curve{s.Curve, shuffled, lowered, line} {
		s.Curve = curve
		err = s.judge(ctx, results[i], &results[i].Paper)
		if err != nil {
			break
		}
	}
	return p, err
}

// agreeing is the disagreement that the martingale's 39 rounds seldom give by luck.
const agreeing = 1.6

// disagreement is the largest of some standard errors over the least.
func disagreement(views []active.VarianceView) float64 {
	least, most := math.Inf(1), 0.0
	for _, view := range views {
		least, most = min(least, view.StdError), max(most, view.StdError)
	}
	return most / least
}
