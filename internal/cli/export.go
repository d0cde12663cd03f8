package cli

import (
	"cmp"
	"math"
	"slices"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/internal/journal"
	"github.com/brakerisk/brakerisk/internal/sheet"
	"github.com/brakerisk/brakerisk/internal/sim"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/tables"
)

// export writes the draws of a problem whose outcomes were at hand.
func (p *problemFlags) export(run study.ActiveRun) error {
	if p.output.export == "" {
		return nil
	}
	var lines []sim.Exported
	for i, d := range run.Draws {
		line := sim.Exported{Number: cmp.Or(d.Row, i+1), Round: d.Round, Weight: d.Weight}
		if p.source != nil {
			line.Scenario = p.source.Scenario(d.Run)
		} else {
			line.Scenario = builtInRecord(run, d)
		}
		lines = append(lines, line)
	}
	return writeWhole(p.output.export, tables.CSVFile(sim.Export(lines)))
}

func builtInRecord(run study.ActiveRun, d active.Counted) (r sheet.Record) {
	add := func(name string, value float64) {
		r = append(r, sheet.Field{Name: name, Cell: sheet.NumberCell(value)})
	}
	r = sheet.Record{{Name: "method", Cell: sheet.Cell{Text: string(run.Method), Quoted: true}}}
	for j, input := range run.Problem.Source.Inputs() {
		add(input.Name, d.Inputs[j])
	}
	for j, name := range run.Problem.Question.Outputs {
		add(name, d.Outputs[j])
	}
	if run.Problem.OnTheRoad() {
		add("dangerous", run.Problem.Target.Outcome(d.Outputs)[0])
	}
	return r
}

// exportJournal writes the reused runs, the draws, and what an unfinished round has so far.
func (j *journalFlags) exportJournal(run study.ActiveRun, record *journal.Journal) error {
	if j.output.export == "" {
		return nil
	}
	var lines []sim.Exported
	listed := map[*journal.Run]bool{}
	add := func(r *journal.Run, round int, weight float64) {
		// A table may have a column for an outcome, which the simulation overrules.
		scenario := slices.DeleteFunc(j.source.Scenario(r.Run), func(f sheet.Field) bool { return sheet.Find(record.Study.Outputs, f.Name) >= 0 })
		lines, listed[r] = append(lines, sim.Exported{Number: r.Number, Round: round, Weight: weight, Scenario: scenario, Results: r.Results}), true
	}
	for _, r := range record.Reused {
		add(r, 0, math.NaN())
	}
	for i, r := range record.Drawn(run.Draws) {
		add(r, run.Draws[i].Round, run.Draws[i].Weight)
	}
	for _, r := range record.Runs() {
		if !listed[r] && r.Outputs != nil {
			add(r, r.Round, math.NaN())
		}
	}
	return writeWhole(j.output.export, tables.CSVFile(sim.Export(lines)))
}
