package sheet

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// Recorded is what a journal holds of its table or space.
type Recorded struct {
	Identity
	Extent
	Among     string          // that the study drew within
	Scenarios map[int]Record  // of the runs that have a result; a table's by row
	Masses    map[int]float64 // of the rows that were drawn
}

// Extent is what a report needs of a file, and its runs do not show.
type Extent struct {
	Size     int        `json:"rows_with_weight,omitempty"`
	Heaviest float64    `json:"heaviest,omitempty"` // mass
	Total    float64    `json:"total_weight,omitempty"`
	Units    []string   `json:"units,omitempty"`  // of the inputs
	Levels   [][]string `json:"levels,omitempty"` // of a table's inputs
	Unit     string     `json:"unit,omitempty"`   // of the target
	Doubt    string     `json:"doubt,omitempty"`
}

// Extent gives its own.
func (s *Source) Extent() (e Extent) {
	for _, input := range s.Inputs {
		e.Units = append(e.Units, input.Unit)
	}
	if s.Table != nil {
		e.Size = floats.Count(func(mass float64) bool { return mass > 0 }, s.Table.Mass)
		e.Heaviest, e.Total = slices.Max(s.Table.Mass), s.Table.Total
		for _, input := range s.Inputs {
			e.Levels = append(e.Levels, input.Levels)
		}
	}
	if s.Doubt != nil {
		e.Doubt = s.Doubt.Error()
	}
	e.Unit = s.Unit
	return e
}

// Source puts a question to it. A space is whole, but of a table only the recorded rows have any weight.
func (r *Recorded) Source(a Asked) (s *Source, err error) {
	if r.Rows == 0 {
		a.Categorical = nil
		s, err = readSpace(r.File, r.spaceFile(), "", a)
	} else {
		s, err = r.table(a)
	}
	if err != nil {
		return nil, err
	}
	if s.Question.Among != r.Among {
		s.Within = nil
	}
	for j, unit := range r.Units[:min(len(r.Units), len(s.Inputs))] {
		s.Inputs[j].Unit = unit
	}
	if r.Doubt != "" {
		s.Doubt = words.Plain(r.Doubt)
	}
	s.Identity = r.Identity
	return s, nil
}

func (r *Recorded) table(a Asked) (*Source, error) {
	q, err := a.parse()
	if err != nil {
		return nil, err
	}
	s := &Source{Name: r.File, Question: q, Scenario: func(run scenario.Run) Record { return r.Scenarios[run.Row] }}
	s.Table = &scenario.Table{}
	for j, name := range q.Inputs {
		input := scenario.Input{Name: name, Categorical: Find(q.Categorical, name) >= 0 || r.hasText(name)}
		if j < len(r.Levels) {
			input.Levels = slices.Clone(r.Levels[j])
		}
		values := r.values(&input)
		s.Inputs, s.Table.Columns = append(s.Inputs, input), append(s.Table.Columns, values)
	}
	for _, o := range q.Outputs {
		s.Outcomes = append(s.Outcomes, r.column(o.Column, o.of))
	}
	weights := r.column(q.Weight, func(cell string) float64 {
		weight, _ := parseNumber(words.Either(q.Weight == "", "1", cmp.Or(cell, "0")))
		return weight
	})
	if q.Among == r.Among {
		weights, s.Question.narrowed = s.narrow(weights)
	}
	s.Table.Inputs, s.Table.Mass = s.Inputs, r.masses(weights, q.Weight == "")
	s.Target = s.Question.target(r.Total)
	return s, nil
}

// masses scales the weights. For a journal that has no Extent it also works that out, on the
// safe side: a row that is not known may be as heavy as all those together.
func (r *Recorded) masses(weights []float64, equal bool) []float64 {
	total := floats.Sum(weights)
	for _, row := range slices.Sorted(maps.Keys(r.Masses)) {
		if weights[row-1] > 0 {
			total = weights[row-1] / r.Masses[row]
		}
	}
	r.Total = cmp.Or(r.Total, total, 1)
	floats.Scale(1/r.Total, weights)
	for row, mass := range r.Masses {
		weights[row-1] = mass
	}
	heaviest, size := max(slices.Max(weights), 1-floats.Sum(weights)), r.Rows
	if equal {
		heaviest, size = 1/r.Total, int(math.Round(r.Total))
	}
	r.Heaviest, r.Size = cmp.Or(r.Heaviest, heaviest), cmp.Or(r.Size, size)
	return weights
}

// column reads the recorded cells. The other rows have 0.
func (r *Recorded) column(name string, read func(cell string) float64) []float64 {
	values := make([]float64, r.Rows)
	for _, row := range slices.Sorted(maps.Keys(r.Scenarios)) {
		cell, _ := r.Scenarios[row].Get(name)
		values[row-1] = read(strings.TrimSpace(cell.Text))
	}
	return values
}

// hasText reports whether a run has had a text as the value of an input.
func (r *Recorded) hasText(name string) bool {
	for _, scenario := range r.Scenarios {
		cell, _ := scenario.Get(name)
		if cell.Quoted && !Missing(cell.Text) {
			return true
		}
	}
	return false
}

// values reads an input's, and adds any level that it lacks.
func (r *Recorded) values(input *scenario.Input) []float64 {
	return r.column(input.Name, func(cell string) float64 {
		if !input.Categorical || Missing(cell) {
			return Output{}.of(cell)
		}
		if Find(input.Levels, cell) < 0 {
			input.Levels = append(input.Levels, cell)
		}
		return float64(Find(input.Levels, cell))
	})
}
