package journal

import (
	"math"
	"slices"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
	"github.com/brakerisk/brakerisk/internal/campaign/sim"
	"github.com/brakerisk/brakerisk/internal/search"
	"github.com/brakerisk/brakerisk/scenario"
)

// apply takes in an entry, and reports whether it can follow those before it.
func (j *Journal) apply(e entry) bool {
	j.ended = e.Ended != nil
	switch {
	case j.ended:
		j.Ending = e.Ended
		if e.Ended.Rechecked > 0 {
			j.mismatch = 0
		}
		return true
	case e.Mismatch != 0:
		j.mismatch = e.Mismatch
		return true
	case e.Table != nil:
		j.Study.Identity = *e.Table
		return true
	case e.Command != nil:
		j.Simulator = e.Identity
		return true
	case e.Reused != nil:
		return len(j.order) == 0 && j.applyReused(e.Reused)
	case e.Round != nil:
		return j.waiting == 0 && e.Round.Number == len(j.plans)+1 && j.applyRound(e.Round)
	case e.Asked != nil:
		for _, run := range j.order[j.steered:] {
			run.steering = run.Outputs
		}
		j.steered = len(j.order)
		return !slices.ContainsFunc(e.Asked, func(r runEntry) bool { return j.ask(r, 0) == nil })
	case e.Result != nil:
		run := j.runs[e.Result.Row]
		if run == nil || run.Outputs != nil {
			return false
		}
		j.waiting--
		return j.complete(run, e.Result.Outputs.Record)
	case e.Correction != nil:
		run := j.runs[e.Correction.Row]
		return run != nil && run.Outputs != nil && j.correct(run, e.Correction.Outputs.Record)
	case e.Differed != 0:
		j.differed = e.Differed
		return true
	case e.Fault != nil && j.runs[e.Fault.Row] != nil:
		j.Faults = append(j.Faults, *e.Fault)
		j.runs[e.Fault.Row].Failures++
		j.runs[e.Fault.Row].Retried = true
		return true
	}
	return false
}

// newRun is nil for an entry that does not fit the table or the space.
func (j *Journal) newRun(e runEntry) *Run {
	run := &Run{Job: sim.Job{Number: e.Row, Run: scenario.Run{Inputs: e.Inputs}}}
	if table := j.Source.Table; table != nil {
		if e.Row < 1 || e.Row > len(table.Mass) {
			return nil
		}
		run.Inputs = make([]float64, len(table.Inputs))
		table.Fill(&run.Run, e.Row)
		return run
	}
	if !slices.EqualFunc(e.Inputs, j.Source.Inputs, func(value float64, input scenario.Input) bool {
		return !input.Categorical || value >= 0 && value < float64(len(input.Levels)) && value == math.Trunc(value)
	}) {
		return nil
	}
	return run
}

// ask enters a run, unless it is a row that is there already.
func (j *Journal) ask(e runEntry, round int) *Run {
	if j.Source.Space != nil && e.Row != len(j.order)+1 {
		return nil
	}
	if run := j.runs[e.Row]; run != nil {
		return run
	}
	run := j.newRun(e)
	if run != nil {
		run.Round, j.runs[e.Row], j.order = round, run, append(j.order, run)
		j.waiting++
	}
	return run
}

func (j *Journal) complete(run *Run, results sheet.Record) bool {
	outputs, lack := j.Source.Outputs(run.Run, results)
	run.Results, run.Outputs, run.Others = results, outputs, j.Source.Others(results)
	return lack == nil
}

func (j *Journal) applyRound(r *roundEntry) bool {
	// The round was planned with a slope's origin where the runs before it put it.
	for _, run := range slices.Concat(j.Reused, j.order[j.centred:]) {
		j.target = j.target.Centred(run.Outputs)
	}
	if r.Bounds == nil {
		j.upgradeReach(r)
	}
	j.centred = len(j.order)
	plan := active.Plan{Base: r.Base, Replicates: r.Deals, Distinct: r.Distinct, Weight: r.Weight, Growth: r.Growth, KeepPilot: r.KeepPilot,
		Forecast: r.Forecast, Fresh: r.Fresh,
		Summary: search.Summary{Models: r.Models, Clues: r.Clues, Fit: r.Fit, Fallback: r.Fallback}}
	misfit := func(y []float64) bool { return len(y) != j.target.Size() }
	for _, d := range r.Draws {
		run := j.ask(d.runEntry, r.Number)
		if run == nil || d.Chance <= 0 || d.Predicted != nil && misfit(d.Predicted) {
			return false
		}
		draw := active.Draw{Mass: d.Mass, Chance: d.Chance, Predicted: d.Predicted, Scout: d.Scout, Bet: d.Bet}
		draw.Run = scenario.Run{Row: run.Row, Inputs: run.Inputs}
		plan.Draws = append(plan.Draws, draw)
	}
	plan.Reach = *r.Bounds
	j.plans = append(j.plans, plan)
	return !misfit(r.Base) && !slices.ContainsFunc(r.Deals, misfit) && len(r.Draws) > 0 && r.Weight >= 0
}
