package campaign

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/brakerisk/brakerisk/internal/campaign/files"
	"github.com/brakerisk/brakerisk/internal/campaign/journal"
	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
	"github.com/brakerisk/brakerisk/internal/campaign/sim"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/scenario"
	"github.com/brakerisk/brakerisk/tables"
)

// export writes the file of --export, if one is wanted. It goes through the lines twice,
// so that they need not all be in memory: first for the columns that any of them has.
func (c *campaign) export(r Result) error {
	if c.Export == "" {
		return nil
	}
	eachLine := c.eachDraw
	if c.record != nil {
		eachLine = c.eachRun
	}
	header, places := []string{}, map[string]int{}
	addColumns := func(line sim.Exported) {
		for _, f := range line.Record() {
			_, known := places[f.Name]
			if !known {
				places[f.Name] = len(header)
				header = append(header, f.Name)
			}
		}
	}
	addColumns(sim.Exported{})
	eachLine(r, addColumns)
	var text strings.Builder
	eachLine(r, func(line sim.Exported) {
		cells := make([]string, len(header))
		for _, f := range line.Record() {
			cells[places[f.Name]] = f.String()
		}
		text.WriteString(tables.CSV([][]string{cells}))
	})
	return files.WriteWhole(c.Export, tables.AsFile(tables.CSV([][]string{header})+text.String()))
}

// eachDraw goes through those of a problem whose outcomes were at hand.
func (c *campaign) eachDraw(r Result, use func(sim.Exported)) {
	for i, d := range r.Draws {
		line := sim.Exported{Number: cmp.Or(d.Row, i+1), Round: d.Round, Weight: d.Weight}
		if c.source != nil {
			line.Scenario = c.source.Scenario(d.Run)
		} else {
			line.Scenario = builtInRecord(r.ActiveRun, d.Run)
		}
		use(line)
	}
}

func builtInRecord(r study.ActiveRun, run scenario.Run) sheet.Record {
	record := sheet.Record{{Name: "method", Cell: sheet.Cell{Text: r.Method.Name, Quoted: true}}}
	add := func(name string, value float64) {
		record = append(record, sheet.Field{Name: name, Cell: sheet.NumberCell(value)})
	}
	for j, input := range r.Source.Inputs() {
		add(input.Name, run.Inputs[j])
	}
	add(r.Question.Outputs[0], run.Outputs[0])
	if r.OnTheRoad() {
		add("dangerous", r.Target.Outcome(run.Outputs)[0])
	}
	return record
}

// eachRun goes through the reused runs, the draws, and what an unfinished round has so far.
func (c *campaign) eachRun(r Result, use func(sim.Exported)) {
	listed := map[*journal.Run]bool{}
	add := func(run *journal.Run, round int, weight float64) {
		// A table may have a column for an outcome, which the simulation overrules.
		scenario := slices.DeleteFunc(c.source.Scenario(run.Run), func(f sheet.Field) bool {
			return sheet.Find(c.record.Study.Outputs, f.Name) >= 0
		})
		listed[run] = true
		use(sim.Exported{Number: run.Number, Round: round, Weight: weight, Scenario: scenario, Results: run.Results})
	}
	for _, run := range c.record.Reused {
		add(run, 0, math.NaN())
	}
	for i, run := range c.record.Drawn(r.Draws) {
		add(run, r.Draws[i].Round, r.Draws[i].Weight)
	}
	for _, run := range c.record.Runs() {
		if !listed[run] && run.Outputs != nil {
			add(run, run.Round, math.NaN())
		}
	}
}
