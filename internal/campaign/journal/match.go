package journal

import (
	"math"
	"strings"

	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
	"github.com/brakerisk/brakerisk/internal/campaign/sim"
	"github.com/brakerisk/brakerisk/scenario"
)

// changedInput finds an input whose cell in a record is not that of a run. The record
// may lack inputs, or have them with fewer digits.
func (j *Journal) changedInput(run *Run, r sheet.Record) (input sheet.Field, found bool) {
	handed, given := j.Source.Scenario(run.Run).Getter(), r.Getter()
	for _, name := range j.Source.Question.Inputs {
		was, _ := handed(name)
		cell, _ := given(name)
		if cell.Text != "" && !sim.Same(cell, was, 1) {
			return sheet.Field{Name: name, Cell: was}, true
		}
	}
	return input, false
}

// level is a text of a categorical input, as a simulator gets it and with no guard against spreadsheets.
func level(text string) string {
	truth := sheet.Find([]string{"false", "true"}, text)
	if truth >= 0 {
		return sheet.NumberCell(float64(truth)).Text
	}
	return strings.TrimLeft(text, "'")
}

func levelFinder(input scenario.Input) func(string) int {
	var levels []string
	for _, text := range input.Levels {
		levels = append(levels, level(text))
	}
	return sheet.Finder(levels)
}

// inputsOf reads the inputs of a scenario from elsewhere. It reports false if one
// is absent, or has a value that this study's source cannot give it.
func (j *Journal) inputsOf(r sheet.Record) (inputs []float64, complete bool) {
	get := r.Getter()
	for i, input := range j.Source.Inputs {
		if i == len(j.levels) {
			j.levels = append(j.levels, levelFinder(input))
		}
		cell, found := get(input.Name)
		text := strings.TrimSpace(cell.Text)
		value, ok := cell.Number()
		if input.Categorical {
			value = float64(j.levels[i](level(text)))
			ok = value >= 0
		}
		if !ok && j.Source.Table != nil && sheet.Missing(text) {
			value, ok = math.NaN(), true
		}
		if !found || !ok || j.Source.Space != nil && math.Abs(value) > sheet.Largest {
			return nil, false
		}
		inputs = append(inputs, value)
	}
	return inputs, true
}

// inputsKey is a hash of inputs. It takes about five digits of each, so that
// one which was saved with fewer than it had nearly always keeps its key.
func inputsKey(inputs []float64) (key uint64) {
	for _, value := range inputs {
		const dropped = 36 // of the 52 bits of the fraction
		key = (key ^ (math.Float64bits(value+0)+1<<(dropped-1))>>dropped) * 0x9E3779B97F4A7C15
	}
	return key
}

// rowsByInputs lists a table's rows, from 1, under their inputsKey.
func rowsByInputs(table *scenario.Table) map[uint64][]int {
	rows, run := map[uint64][]int{}, scenario.Run{Inputs: make([]float64, len(table.Inputs))}
	for row := 1; row <= len(table.Mass); row++ {
		table.Fill(&run, row)
		key := inputsKey(run.Inputs)
		rows[key] = append(rows[key], row)
	}
	return rows
}
