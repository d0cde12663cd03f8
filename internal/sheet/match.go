package sheet

import (
	"math"
	"strings"

	"github.com/brakerisk/brakerisk/scenario"
)

// SameAs finds an input whose cell in a record is not that of a run. The record
// may lack inputs, or have them with fewer digits.
func (s *Source) SameAs(run scenario.Run, r Record) (differing Field, same bool) {
	for _, f := range s.Scenario(run) {
		if cell, _ := r.Get(f.Name); cell.Text != "" && Find(s.Question.Inputs, f.Name) >= 0 && !Same(cell, f.Cell, 1) {
			return f, false
		}
	}
	return Field{}, true
}

// level is a text of a categorical input.
type level struct {
	input int
	text  string
}

func newLevel(input int, text string) level { return level{input, fold(strings.TrimLeft(text, "'"))} }

// InputsOf reads the inputs of a scenario from elsewhere. It reports false if one
// is absent, or has a value that this source cannot give it.
func (s *Source) InputsOf(r Record) (inputs []float64, complete bool) {
	if s.levels == nil {
		s.levels = map[level]float64{}
		for j, input := range s.Inputs {
			for i, text := range input.Levels {
				s.levels[newLevel(j, text)] = float64(i)
			}
		}
	}
	for j, input := range s.Inputs {
		cell, found := r.Get(input.Name)
		text := strings.TrimSpace(cell.Text)
		value, ok := parseNumber(text)
		if input.Categorical {
			value, ok = s.levels[newLevel(j, text)]
		}
		if !ok && s.Table != nil && Missing(text) {
			value, ok = math.NaN(), true
		}
		if !found || !ok || s.Space != nil && math.Abs(value) > largest {
			return nil, false
		}
		inputs = append(inputs, value)
	}
	return inputs, true
}

// InputsKey is a hash of inputs. It takes about five digits of each, so that
// one which was saved with fewer than it had nearly always keeps its key.
func InputsKey(inputs []float64) (key uint64) {
	for _, value := range inputs {
		const dropped = 36 // of the 52 bits of the fraction
		key = (key ^ (math.Float64bits(value+0)+1<<(dropped-1))>>dropped) * 0x9E3779B97F4A7C15
	}
	return key
}

// RowsByInputs lists a table's rows, from 1, under their InputsKey.
func (s *Source) RowsByInputs() map[uint64][]int {
	rows, run := map[uint64][]int{}, scenario.Run{Inputs: make([]float64, len(s.Inputs))}
	for row := 1; row <= len(s.Table.Mass); row++ {
		s.Table.Fill(&run, row)
		key := InputsKey(run.Inputs)
		rows[key] = append(rows[key], row)
	}
	return rows
}
