package cli

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/campaign/journal"
	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
	"github.com/brakerisk/brakerisk/internal/campaign/sim"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
	"github.com/brakerisk/brakerisk/tables"
)

// export writes the file of --export, if one is wanted. It goes through the lines twice,
// so that they need not all be in memory: first for the columns that any of them has.
func (c *command) export(lines iter.Seq[sheet.Record]) error {
	if c.output.export == "" {
		return nil
	}
	var header []string
	places := map[string]int{}
	for line := range lines {
		for _, f := range line {
			_, known := places[f.Name]
			if !known {
				places[f.Name], header = len(header), append(header, f.Name)
			}
		}
	}
	if header == nil {
		header = sim.Exported{}.Record().Names()
	}
	var text strings.Builder
	rows := [][]string{header}
	for line := range lines {
		const rowsAtOnce = 1000
		cells := make([]string, len(header))
		for _, f := range line {
			cells[places[f.Name]] = f.String()
		}
		rows = append(rows, cells)
		if len(rows) == rowsAtOnce {
			text.WriteString(tables.CSV(rows))
			rows = nil
		}
	}
	return writeWhole(c.output.export, tables.AsFile(text.String()+tables.CSV(rows)))
}

func number(name string, value float64) sheet.Field {
	return sheet.Field{Name: name, Cell: sheet.NumberCell(value)}
}

// builtInRecord is a run of a built-in problem.
func builtInRecord(p *study.Problem, inputs []scenario.Input, m settings.Method, run scenario.Run) sheet.Record {
	r := sheet.Record{{Name: "method", Cell: sheet.Cell{Text: string(m), Quoted: true}}}
	for j, input := range inputs {
		r = append(r, number(input.Name, run.Inputs[j]))
	}
	for j, name := range p.Question.Outputs {
		r = append(r, number(name, run.Outputs[j]))
	}
	if p.OnTheRoad() {
		r = append(r, number("dangerous", p.Target.Outcome(run.Outputs)[0]))
	}
	return r
}

// watchDraws gives the lines of a comparison, once that has run.
func (c *command) watchDraws() (iter.Seq[sheet.Record], error) {
	const mostRows = 1_000_000 // a spreadsheet holds little more
	if c.output.export == "" {
		return nil, nil
	}
	total := 0
	for _, m := range c.settings.Methods {
		if m.InRounds() {
			total += c.settings.Active.Budget
		} else {
			total += c.settings.Samples
		}
	}
	if total > mostRows {
		return nil, words.New("--export takes at most {1} draws, and these methods make {2}; use a smaller -n, or fewer --methods", words.Count(mostRows), words.Count(total))
	}
	var methods []settings.Method
	var draws []importance.Draw
	c.settings.Watch = func(m settings.Method, d importance.Draw) {
		d.Inputs, d.Outputs = slices.Clone(d.Inputs), slices.Clone(d.Outputs)
		methods, draws = append(methods, m), append(draws, d)
	}
	problem := study.BuiltIn(c.settings)
	inputs := problem.Source.Inputs()
	return func(yield func(sheet.Record) bool) {
		for i, d := range draws {
			yield(append(builtInRecord(&problem, inputs, methods[i], d.Run), number("weight", d.Weight)))
		}
	}, nil
}

// drawLines are those of a problem whose outcomes were at hand.
func (p *problemFlags) drawLines(run study.ActiveRun) iter.Seq[sheet.Record] {
	return func(yield func(sheet.Record) bool) {
		for i, d := range run.Draws {
			line := sim.Exported{Number: cmp.Or(d.Row, i+1), Round: d.Round, Weight: d.Weight}
			if p.source != nil {
				line.Scenario = p.source.Scenario(d.Run)
			} else {
				line.Scenario = builtInRecord(&run.Problem, run.Problem.Source.Inputs(), run.Method, d.Run)
			}
			yield(line.Record())
		}
	}
}

// journalLines are the reused runs, the draws, and what an unfinished round has so far.
func (j *journalFlags) journalLines(run study.ActiveRun, record *journal.Journal) iter.Seq[sheet.Record] {
	return func(yield func(sheet.Record) bool) {
		listed := map[*journal.Run]bool{}
		add := func(r *journal.Run, round int, weight float64) {
			// A table may have a column for an outcome, which the simulation overrules.
			scenario := slices.DeleteFunc(j.source.Scenario(r.Run), func(f sheet.Field) bool { return sheet.Find(record.Study.Outputs, f.Name) >= 0 })
			listed[r] = true
			yield(sim.Exported{Number: r.Number, Round: round, Weight: weight, Scenario: scenario, Results: r.Results}.Record())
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
	}
}
