package study

import (
	"context"
	"math"
	"slices"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/scenario"
)

// Versus is what the paired runs say of two systems, besides the difference of their rates.
type Versus struct {
	First  importance.Estimate `json:"first"`
	Second importance.Estimate `json:"second"`
	Ratio  importance.Estimate `json:"ratio"` // the second rate over the first
	// OnlySecond is the share of scenarios that only the second fails. Examples are the likeliest of them.
	OnlySecond importance.Estimate `json:"only_second"`
	Examples   []Simulated         `json:"only_second_examples"`
}

// compareSystems takes what is proved of the difference, so that the ratio agrees with it.
func compareSystems(s *active.Sampler, difference importance.Interval) *Versus {
	rate := estimand.Rate(estimand.If(estimand.Quantity{Comparison: estimand.Above}))
	if s.Target.HasSubset() {
		rate = rate.Among(estimand.If(estimand.Quantity{Output: 1, Comparison: estimand.Above}))
	}
	// The model foresaw only the variance of the difference. That of each rate is about as large.
	v := &Versus{
		First:      derive(s, rate, 1, func(p estimand.Paired) []float64 { return []float64{p.First, p.Inside} }),
		Second:     derive(s, rate, 1, func(p estimand.Paired) []float64 { return []float64{p.Second, p.Inside} }),
		OnlySecond: derive(s, rate, 1, func(p estimand.Paired) []float64 { return []float64{p.OnlySecond, p.Inside} }),
	}
	perSquare := 0.0
	if v.First.Value > 0 {
		perSquare = math.Pow(v.First.Value, -2)
	}
	v.Ratio = derive(s, estimand.Ratio(0, 1), perSquare, func(p estimand.Paired) []float64 { return []float64{p.Second, p.First} })
	for _, i := range []*importance.Interval{&v.Ratio.Interval, v.Ratio.Cautious, v.Ratio.IfSmooth} {
		if difference.High < 0 {
			i.Low, i.High = max(i.Low, 1), max(i.High, 1)
		} else if difference.Low > 0 {
			i.Low, i.High = min(i.Low, 1), min(i.High, 1)
		}
	}
	for _, hit := range s.LikeliestHits(mostLikeliest) {
		v.Examples = append(v.Examples, simulated(hit))
	}
	return v
}

// derive estimates another target from the same rounds, with a factor on their forecast.
// outputs gives that target's
// from a pair's, and is linear, so it serves for predictions and totals as well.
func derive(s *active.Sampler, target estimand.Target, forecast float64, outputs func(estimand.Paired) []float64) importance.Estimate {
	project := func(y []float64) []float64 {
		if y == nil {
			return nil
		}
		return outputs(estimand.PairedOf(y))[:target.Size()]
	}
	convert := func(run scenario.Run) scenario.Run {
		run.Outputs = outputs(estimand.PairedOf(s.Target.Outcome(run.Outputs)))
		return run
	}
	study := active.Study{Source: s.Source, Target: target, Outputs: 2, Design: s.Design, Settings: s.Settings}
	study.Budget, study.Goal, study.Limit = 0, active.Goal{}, nil
	for _, run := range s.Reused {
		study.Reused = append(study.Reused, convert(run))
	}
	var plans replay
	centre := 0.0 // what the round before predicted, since a bet may not depend on its own pool
	for _, round := range s.Rounds() {
		plan := round.Plan
		plan.Base, plan.Replicates, plan.Draws, plan.Forecast = project(plan.Base), nil, slices.Clone(plan.Draws), forecast*plan.Forecast
		for _, replicate := range round.Replicates {
			plan.Replicates = append(plan.Replicates, project(replicate))
		}
		for i, d := range plan.Draws {
			plan.Draws[i].Run, plan.Draws[i].Predicted = convert(d.Run), project(d.Predicted)
			if d.Bet != nil { // its companions were for the difference
				plan.Draws[i].Bet = &active.Bet{Weight: d.Bet.Weight}
			}
		}
		plan.Fresh.Rise, plan.Fresh.Fall = 0, 0
		// A chance lies between 0 and 1, so no term exceeds the largest weight.
		weight := plan.Reach.Weight
		plan.Reach = active.Reach{Weight: weight, Rise: weight, Fall: weight, High: 1, Centre: centre}
		if value := target.Value(plan.Base); maths.Finite(value) {
			centre = value
		}
		plans = append(plans, plan)
	}
	study.Memory = plans
	again := active.New(study)
	again.Run(context.Background(), func(_ context.Context, runs []scenario.Run) error { // which cannot fail
		draws := plans[len(again.Rounds())].Draws
		for i, run := range runs { // they are among the draws, in their order
			place := slices.IndexFunc(draws, func(d active.Draw) bool { return d.Row == run.Row })
			copy(run.Outputs, draws[place].Outputs)
			runs[i].Retried, draws = draws[place].Retried, draws[place+1:]
		}
		return nil
	})
	return again.EstimateAfter(len(plans), s.Variance)
}

// replay is the Memory of rounds that are all done.
type replay []active.Plan

func (r replay) Recall(round int) (plan active.Plan, found, done bool) {
	if round == len(r) {
		return plan, false, false
	}
	return r[round], true, true
}

func (replay) Remember(active.Plan) error { return nil }
