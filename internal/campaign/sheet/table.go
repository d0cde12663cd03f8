package sheet

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// Limits on a table.
const (
	MostRows   = 5_000_000
	MostInputs = 100
	MostLevels = 10_000 // of a categorical input
)

// Table says how to read one.
type Table struct {
	Format
	// Labelled says that it holds the outcomes.
	Labelled bool
	// Keep keeps every cell of a labelled table, as is done for any other.
	Keep bool
}

// Open reads a table from a file.
func (t Table) Open(ctx context.Context, path string, a Asked) (*Source, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, Unreadable(path, err)
	}
	defer file.Close()
	q, err := a.parse()
	if err != nil { // it is of no use to name the columns of a file that has none
		_, wrongKind := checkKind(path, file)
		return nil, cmp.Or(wrongKind, err)
	}
	return t.read(ctx, path, file, q)
}

// wanted lists the columns to read: the inputs, the outputs that the table holds, and the weight.
func (t Table) wanted(q Question) []string {
	names := slices.Clone(q.Inputs)
	for _, o := range q.Outputs {
		if t.Labelled || o.Known {
			names = append(names, o.Column)
		}
	}
	if q.Weight != "" {
		names = append(names, q.Weight)
	}
	return names
}

func (t Table) read(ctx context.Context, name string, file io.Reader, q Question) (*Source, error) {
	hash := sha256.New()
	if !t.Labelled {
		file = io.TeeReader(file, hash)
	}
	r, err := NewReader(name, file, t.Format, t.wanted(q))
	if err != nil {
		return nil, err
	}
	_, err = r.Locate(t.wanted(q)...)
	isAbsent := func(name string) bool { return Find(r.Header, name) < 0 }
	if err != nil && t.Labelled && slices.ContainsFunc(q.Simulated(), isAbsent) {
		return nil, words.New("{0}. If the outcomes are not known yet, give active a simulator after --, or --next FILE").Because(err)
	} else if err != nil {
		return nil, err
	}
	c := newColumns(r, q, t)
	for err = r.Next(); err == nil; err = r.Next() {
		if len(c.weights) == MostRows {
			return nil, words.New("{1} has more than the limit of {2} rows", name, words.Count(MostRows))
		}
		if len(c.weights)%4096 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err := c.readRow(); err != nil {
			return nil, err
		}
	}
	if err != io.EOF {
		return nil, err
	}
	if len(c.weights) == 0 {
		return nil, words.New("{1} has no rows below its header", name)
	}
	s, err := c.source()
	if err == nil && !t.Labelled {
		s.Identity = Identity{filepath.Base(name), len(c.weights), hex.EncodeToString(hash.Sum(nil)), c.sketches.columns(r.Header)}
	}
	return s, err
}

// FromColumns makes a labelled table of columns that are at hand. The question
// must name a weight.
func FromColumns(name string, columns []scenario.Column, a Asked) (*Source, error) {
	q, err := a.parse()
	if err != nil {
		return nil, err
	}
	var header []string
	for _, c := range columns {
		header = append(header, c.Name)
	}
	if _, err := locate(name, header, Table{Labelled: true}.wanted(q)...); err != nil {
		return nil, err
	}
	named := func(name string) scenario.Column { return columns[Find(header, name)] }
	s := &Source{Name: name, Question: q, Scenario: func(run scenario.Run) (r Record) {
		for _, c := range columns {
			r = append(r, Field{c.Name, NumberCell(c.Values[run.Row-1])})
		}
		return r
	}}
	var values [][]float64
	for _, input := range q.Inputs {
		s.Inputs = append(s.Inputs, scenario.Input{Name: input, Unit: named(input).Unit, Categorical: Find(q.Categorical, input) >= 0})
		values = append(values, named(input).Values)
	}
	for _, o := range q.Outputs {
		s.Outcomes = append(s.Outcomes, named(o.Column).Values)
		if o.Text != "" {
			return nil, neverHolds(name, o, nil)
		}
	}
	s.Unit = q.unit(named(q.Outputs[0].Column).Unit)
	return s, s.weigh(values, slices.Clone(named(q.Weight).Values), true)
}

// unit is the target's, given that of its first column.
func (q Question) unit(first string) string {
	if q.Kind == Mean || q.Kind == Total {
		return first
	}
	return ""
}

func neverHolds(file string, o Output, texts []string) error {
	if len(texts) == 0 {
		return words.New("{1} has no text in {2}, so it never equals {3}; compare it with a number", file, Quote(o.Column), Quote(o.Text))
	}
	return words.New("in {1}, {2} is never {3}; its values include: {4}", file, Quote(o.Column), Quote(o.Text), List(texts))
}

// weigh completes the source of a table.
func (s *Source) weigh(columns [][]float64, weights []float64, labelled bool) error {
	if slices.Max(weights) == 0 {
		return words.New("{1}: every weight is 0, so no row can be drawn", s.Name)
	}
	if narrowed, whole := s.narrow(weights); slices.Max(narrowed) > 0 {
		weights, s.Question.narrowed = narrowed, whole
	} else if !labelled {
		return words.New("{1} has no row with weight that meets --among {2}, so there is nothing to simulate", s.Name, s.Question.Among)
	}
	if !labelled && (s.Question.among == nil || s.Question.narrowed) {
		if err := s.checkOperands(weights); err != nil {
			return err
		}
	}
	table, ok := scenario.NewTable(s.Inputs, columns, weights)
	if !ok {
		return words.New("{1}: the weights must be finite, and none negative", s.Name)
	}
	s.Table, s.Target = &table, s.Question.target(table.Total)
	return nil
}

// checkOperands finds out before any simulation that the target needs an input which a row lacks.
func (s *Source) checkOperands(weights []float64) error {
	for _, j := range s.Question.operands {
		for row, value := range s.Outcomes[j] {
			if weights[row] > 0 && !maths.Finite(value) {
				return words.New("{1}, scenario {2}, column {3}: {0}", s.Name, strconv.Itoa(row+1), Quote(s.Question.Outputs[j].Column)).Because(whyLacking("", value))
			}
		}
	}
	return nil
}

// narrow gives weight 0 to the rows that known columns put outside the subset,
// so that no simulation is spent on them. whole says that no other test is left.
func (s *Source) narrow(weights []float64) (narrowed []float64, whole bool) {
	q := s.Question
	if q.among == nil {
		return weights, false
	}
	possible, whole := q.knownTests()
	narrowed, outputs := slices.Clone(weights), slices.Repeat([]float64{math.NaN()}, len(q.Outputs))
	for row := range narrowed {
		for j, o := range q.Outputs {
			if o.Known {
				outputs[j] = s.Outcomes[j][row]
			}
		}
		if !(possible.Margin(outputs) < 0) {
			narrowed[row] = 0
		}
	}
	return narrowed, whole
}
