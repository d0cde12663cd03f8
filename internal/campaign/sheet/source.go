package sheet

import (
	"math"
	"slices"
	"strings"

	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// Source is a user's scenarios, a table or a space, with the question put to them.
type Source struct {
	Name     string
	Question Question
	Target   estimand.Target
	Inputs   []scenario.Input
	// Unit is that of a mean or a total, if the file gives it.
	Unit     string
	Identity Identity
	Hidden   int   // rows that a workbook hides; they count like any other
	Doubt    error // what would refuse the table, had an earlier release not accepted it

	Table      *scenario.Table // nil for a space
	Space      *scenario.Space // nil for a table
	Definition Definition
	Learned    []int // the inputs of a space that the model may use; nil for all
	// Within, if set, is false of the scenarios of a space that their inputs put outside the subset.
	Within func(inputs []float64) bool

	// Scenario gives all that the file says of a run. Of a labelled table it needs Table.Keep.
	Scenario func(scenario.Run) Record

	Outcomes [][]float64 // of a table: a column for each of Question.Outputs that it holds
	text     *cellText
}

// Definition is a space in the words of its file.
type Definition struct {
	Distributions []string // of each input
	Correlations  []Correlation
}

// Correlation is that of two inputs' normal scores.
type Correlation struct {
	First, Second string
	Rho           float64
}

// Lack is an output that the target needs, and a run did not give.
type Lack struct {
	Column string
	Why    words.Message
}

// Outputs gives those of a run, from the scenario and from what its simulation said.
func (s *Source) Outputs(run scenario.Run, results Record) ([]float64, *Lack) {
	outputs, cells := make([]float64, len(s.Question.Outputs)), make([]string, len(s.Question.Outputs))
	for j, o := range s.Question.Outputs {
		from := results
		if o.Known && s.Table != nil {
			outputs[j] = s.Outcomes[j][run.Row-1]
			continue
		} else if o.Known {
			from = s.Scenario(run)
		}
		cell, _ := from.Get(o.Column)
		cells[j] = strings.TrimSpace(cell.Text)
		if o.Text != "" || !strings.Contains(cells[j], ",") { // only a whole file tells what a comma means
			outputs[j] = o.of(cells[j])
		} else {
			outputs[j] = math.NaN()
		}
	}
	if j, lacks := s.Target.Lacking(outputs); lacks {
		return outputs, &Lack{s.Question.Outputs[j].Column, whyLacking(cells[j], outputs[j])}
	}
	return outputs, nil
}

// mostOthers is how many of a run's other outputs the models look at.
const mostOthers = 100

// Others are the numbers among a run's results that the target does not read.
func (s *Source) Others(results Record) (others []scenario.Output) {
	isRead := Finder(slices.Concat(s.Question.Simulated(), s.Question.Inputs))
	for _, f := range results {
		value := Output{}.of(strings.TrimSpace(f.Text))
		if !math.IsNaN(value) && isRead(f.Name) < 0 && len(others) < mostOthers {
			others = append(others, scenario.Output{Name: f.Name, Value: value})
		}
	}
	return others
}

func whyLacking(cell string, value float64) words.Message {
	switch {
	case math.IsInf(value, 0):
		return words.New("the value is infinite or beyond 1e50, which only a condition can use; leave such scenarios out with --among")
	case Missing(cell):
		return words.New("the value is empty or NaN, but the target needs it in this scenario")
	}
	return words.New("{1} is not a number", Quote(cell))
}
