package dataset

import (
	"context"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/active/learn"
	"github.com/brakerisk/brakerisk/internal/words"
)

// Limits on a table.
const (
	MostRows   = 5_000_000
	MostInputs = 100
	MostLevels = 10_000 // of a categorical input
)

// Table is the part of a table that a question uses.
type Table struct {
	Name     string
	Question Question
	Inputs   []learn.Column
	Weights  []float64
	// Labelled says that the table holds the outcomes.
	Labelled bool
	// BuiltIn says that it comes from the program, and not from a file.
	BuiltIn bool

	outputs [][]float64 // a column for each of Question.Outputs; nil where a simulator gives it
	text    *cellText   // only without outcomes
}

// Column is a named column of numbers.
type Column struct {
	Name   string
	Values []float64
}

// Outputs gives the Question.Outputs of a row of a labelled table.
func (t *Table) Outputs(row int) []float64 { return t.Complete(row, nil) }

// Complete gives the Question.Outputs of a row, given its Question.Simulated ones.
func (t *Table) Complete(row int, simulated []float64) []float64 {
	outputs := make([]float64, len(t.outputs))
	for j, column := range t.outputs {
		if column != nil {
			outputs[j] = column[row]
		} else {
			outputs[j], simulated = simulated[0], simulated[1:]
		}
	}
	return outputs
}

// FromColumns makes a labelled table of columns that are at hand. The question
// must name a weight.
func FromColumns(name string, columns []Column, q Question) (*Table, error) {
	var header []string
	for _, c := range columns {
		header = append(header, c.Name)
	}
	places, err := locate(name, header, slices.Concat(q.Inputs, q.Outputs, []string{q.Weight})...)
	if err != nil {
		return nil, err
	}
	t := &Table{Name: name, Question: q, Labelled: true, BuiltIn: true, Weights: columns[places[len(places)-1]].Values}
	for i, input := range q.Inputs {
		t.Inputs = append(t.Inputs, learn.Column{Values: columns[places[i]].Values, Categorical: find(q.Categorical, input) >= 0})
	}
	for i := range q.Outputs {
		t.outputs = append(t.outputs, columns[places[len(q.Inputs)+i]].Values)
	}
	return t, t.narrow()
}

// narrow gives weight 0 to the rows that a known column puts outside the
// subset, so that no simulation is spent on them.
func (t *Table) narrow() error {
	q := &t.Question
	if q.Among == "" || !q.known(q.Outputs[q.subset().Output]) {
		return nil
	}
	weights, outputs, condition := slices.Clone(t.Weights), make([]float64, len(q.Outputs)), q.subset()
	for row, value := range t.outputs[condition.Output] {
		outputs[condition.Output] = value
		weights[row] *= condition.Of(outputs)
	}
	if slices.Max(weights) > 0 {
		t.Weights, q.narrowed = weights, true
	} else if !t.Labelled {
		return words.New("{1} has no row with weight that meets --among {2}, so there is nothing to simulate", t.Name, q.Among)
	}
	return nil
}

// Open reads a table from a file. A labelled one must hold the outcomes. Of
// any other, every cell is kept as text, to be handed to a simulator.
func Open(ctx context.Context, path string, q Question, labelled bool) (*Table, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fileError(path, err)
	}
	defer file.Close()
	return read(ctx, path, file, q, labelled)
}

func read(ctx context.Context, name string, file io.Reader, q Question, labelled bool) (*Table, error) {
	t := &Table{Name: name, Question: q, Labelled: labelled, outputs: make([][]float64, len(q.Outputs))}
	var readers []*columnReader
	var wanted []string
	add := func(name string, r columnReader) {
		wanted, readers = append(wanted, name), append(readers, &r)
	}
	t.Inputs = make([]learn.Column, len(q.Inputs))
	for i, input := range q.Inputs {
		t.Inputs[i].Categorical = find(q.Categorical, input) >= 0
		add(input, columnReader{values: &t.Inputs[i].Values, categorical: &t.Inputs[i].Categorical, named: t.Inputs[i].Categorical, most: largest})
	}
	for i, output := range q.Outputs {
		if labelled || q.known(output) {
			add(output, columnReader{values: &t.outputs[i], most: largest})
		}
	}
	if q.Weight != "" {
		add(q.Weight, columnReader{values: &t.Weights, weight: true, most: math.MaxFloat64})
		if q.Kind == Total {
			readers[len(readers)-1].most = largest
		}
	}

	s, err := openSheet(name, file, wanted)
	if err != nil {
		return nil, err
	}
	places, err := locate(name, s.header, wanted...)
	if err != nil && labelled && slices.ContainsFunc(q.Outputs, func(output string) bool { return find(s.header, output) < 0 }) {
		return nil, words.New("{1}. If the outcomes are not known yet, give active a simulator after --, or --next FILE", err.Error())
	} else if err != nil {
		return nil, err
	}
	if !labelled {
		t.text = newCellText(s.header)
	}
	rows := 0
	for err = s.next(); err == nil; err = s.next() {
		if rows++; rows > MostRows {
			return nil, words.New("{1} has more than the limit of {2} rows", name, words.Count(MostRows))
		}
		if rows%4096 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for i, r := range readers {
			if err := r.read(s, places[i]); err != nil {
				return nil, err
			}
		}
		if !labelled {
			t.text.add(s.record)
		}
	}
	if err != io.EOF {
		return nil, err
	}
	if rows == 0 {
		return nil, words.New("{1} has no rows below its header", name)
	}
	if q.Weight == "" {
		t.Weights = slices.Repeat([]float64{1}, rows)
	}
	if !labelled {
		t.text.settle(places[:len(q.Inputs)], t.Inputs, s.marks.comma || s.reader.Comma == ';')
	}
	return t, t.narrow()
}

// columnReader collects one column.
type columnReader struct {
	values      *[]float64
	most        float64
	weight      bool
	categorical *bool  // for an input: set by --categorical or else by its first cell
	named       bool   // in --categorical
	first       string // the first cell, and its row
	levels      map[string]float64
}

func (r *columnReader) read(s *sheet, column int) error {
	cell := s.cell(column)
	if cell == "" {
		return s.fault(column, "the cell is empty")
	}
	if r.categorical != nil && !r.named && (*r.categorical || len(*r.values) == 0) {
		_, numeric := parseNumber(cell)
		if len(*r.values) == 0 {
			*r.categorical, r.first = !numeric, s.quoted(column)+" in row "+strconv.Itoa(s.line)
		} else if numeric {
			return s.fault(column, s.quoted(column)+" is a number, but "+r.first+" is text; correct one, or name the column in --categorical")
		}
	}
	if r.categorical != nil && *r.categorical {
		return r.readLevel(s, column)
	}
	value, err := s.number(column, r.most)
	if err != nil && r.categorical != nil {
		if _, numeric := parseNumber(cell); !numeric {
			return s.fault(column, s.quoted(column)+" is text in a column of numbers; correct it, or name the column in --categorical")
		}
	}
	if r.weight && value < 0 {
		return s.fault(column, "the weight "+cell+" is negative")
	}
	*r.values = append(*r.values, value)
	return err
}

func (r *columnReader) readLevel(s *sheet, column int) error {
	if r.levels == nil {
		r.levels = map[string]float64{}
	}
	name := fold(s.cell(column))
	level, known := r.levels[name]
	if !known {
		if len(r.levels) == MostLevels {
			return s.fault(column, "more than "+strconv.Itoa(MostLevels)+" different texts; leave an ID out of --inputs")
		}
		level = float64(len(r.levels))
		r.levels[strings.Clone(name)] = level
	}
	*r.values = append(*r.values, level)
	return nil
}
