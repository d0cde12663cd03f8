package active

import (
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/scenario"
)

// Derived estimates another target from the same rounds. outputs gives that target's
// outputs from this one's y. They lie between 0 and 1, and it is linear, so it serves for predictions
// and totals as well. forecast is a factor on the variance that the model foresaw.
func (s *Sampler) Derived(target importance.Target, forecast float64, outputs func(y []float64) []float64) importance.Estimate {
	project := func(y []float64) []float64 {
		if y == nil {
			return nil
		}
		return outputs(y)[:target.Size()]
	}
	convert := func(run scenario.Run) scenario.Run {
		run.Outputs = outputs(s.Target.Outcome(run.Outputs))
		return run
	}
	study := Study{Source: s.Source, Target: target, Design: s.Design, Settings: s.Settings}
	for _, run := range s.Reused {
		study.Reused = append(study.Reused, convert(run))
	}
	again := New(study)
	centre := 0.0 // what the round before predicted, since a bet may not depend on its own pool
	for _, round := range s.rounds {
		plan := round.withoutPredictions() // the bets' companions were for the other target
		plan.Base, plan.Replicates = project(plan.Base), nil
		plan.Forecast *= forecast
		for _, replicate := range round.Replicates {
			plan.Replicates = append(plan.Replicates, project(replicate))
		}
		for i, d := range round.Draws {
			plan.Draws[i].Run, plan.Draws[i].Predicted = convert(d.Run), project(d.Predicted)
		}
		weight := plan.Reach.Weight // no term exceeds it
		plan.Reach = Reach{Weight: weight, Rise: weight, Fall: weight, High: 1, Centre: centre}
		if maths.Finite(target.Value(plan.Base)) {
			centre = target.Value(plan.Base)
		}
		again.record(plan)
	}
	return again.EstimateAfter(len(s.rounds), s.Variance)
}
