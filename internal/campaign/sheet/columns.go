package sheet

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// columns collects what a question uses of a table, row by row.
type columns struct {
	*Reader
	question Question
	target   estimand.Target
	labelled bool

	inputs   []inputColumn
	outputs  []outputColumn
	weight   int // its place, or −1
	weights  []float64
	row      []float64 // the outputs of the current row
	text     *cellText
	sketches sketches
}

type outputColumn struct {
	place  int // −1 where a simulator gives it
	values []float64
	texts  []string // the first few different ones, for a test on text
}

func newColumns(r *Reader, q Question, t Table) *columns {
	c := &columns{Reader: r, question: q, target: q.target(1), labelled: t.Labelled, weight: -1, row: make([]float64, len(q.Outputs))}
	for _, name := range q.Inputs {
		j, named := Find(r.Header, name), Find(q.Categorical, name) >= 0
		c.inputs = append(c.inputs, inputColumn{Input: scenario.Input{Name: name, Unit: r.Units[j], Categorical: named}, place: j, named: named})
	}
	for _, o := range q.Outputs {
		place := -1
		if t.Labelled || o.Known {
			place = Find(r.Header, o.Column)
		}
		c.outputs = append(c.outputs, outputColumn{place: place})
	}
	if q.Weight != "" {
		c.weight = Find(r.Header, q.Weight)
	}
	if !t.Labelled { // a simulator gets every column
		r.needed, c.sketches = nil, make(sketches, len(r.Header))
	}
	if !t.Labelled || t.Keep {
		c.text = newCellText(r.Header, c.inputs)
	}
	return c
}

func (c *columns) readRow() error {
	if !slices.ContainsFunc(c.inputs, func(input inputColumn) bool { return !Missing(c.Cell(input.place)) }) {
		err := c.doubt(words.New("{1}, row {2} has a value in none of --inputs, so it is no scenario. Delete it or, if it is one, add a column that it fills to --inputs", c.Name, strconv.Itoa(c.current.number)))
		if err != nil {
			return err
		}
	}
	for i := range c.inputs {
		if err := c.inputs[i].read(c.Reader); err != nil {
			return err
		}
	}
	weight, err := c.readWeight()
	if err != nil {
		return err
	}
	c.weights = append(c.weights, weight)
	if err := c.readOutputs(weight > 0); err != nil {
		return err
	}
	if c.text != nil {
		c.text.add(c.current.cells)
		c.sketches.add(len(c.weights), c.text, c.current.cells)
	}
	return nil
}

func (c *columns) readWeight() (float64, error) {
	if c.weight < 0 {
		return 1, nil
	}
	switch weight, err := c.number(c.weight); {
	case c.Cell(c.weight) == "":
		return 0, c.Fault(c.weight, words.New("the cell is empty"))
	case !maths.Finite(weight):
		return 0, c.Fault(c.weight, words.New("{1} is not a finite number", c.quoted(c.weight)))
	case weight < 0:
		return 0, c.Fault(c.weight, words.New("the weight {1} is negative", c.Cell(c.weight)))
	case weight > Largest && c.question.Kind == Total:
		return 0, c.Fault(c.weight, words.New("{1} is beyond the limit of 1e50", c.quoted(c.weight)))
	default:
		return weight, err
	}
}

// readOutputs lets a cell be without a number as long as the target does not need it.
func (c *columns) readOutputs(counts bool) error {
	for j, o := range c.question.Outputs {
		column := &c.outputs[j]
		if column.place < 0 {
			continue
		}
		cell := c.Cell(column.place)
		if o.Text == "" {
			if _, err := c.number(column.place); err != nil {
				return err
			}
		} else if len(column.texts) < 10 && cell != "" && !slices.Contains(column.texts, cell) {
			column.texts = append(column.texts, cell)
		}
		c.row[j] = o.of(cell)
		column.values = append(column.values, c.row[j])
		if o.Known && math.IsNaN(c.row[j]) && !Missing(cell) {
			return c.Fault(column.place, whyLacking(cell, c.row[j]))
		}
	}
	if !c.labelled || !counts {
		return nil
	}
	if j, lacks := c.target.Lacking(c.row); lacks {
		return c.Fault(c.outputs[j].place, whyLacking(c.Cell(c.outputs[j].place), c.row[j]))
	}
	return nil
}

// source ends the reading.
func (c *columns) source() (*Source, error) {
	s := &Source{Name: c.Name, Question: c.question, Hidden: c.Hidden, Doubt: c.Doubt, text: c.text}
	var values [][]float64
	for _, input := range c.inputs {
		if err := input.check(c.Reader); err != nil {
			return nil, err
		}
		s.Inputs, values = append(s.Inputs, input.Input), append(values, input.values)
	}
	for j, o := range c.question.Outputs {
		column := c.outputs[j]
		if o.Text != "" && column.place >= 0 && !slices.Contains(column.values, 1) {
			return nil, neverHolds(c.Name, o, column.texts)
		}
		s.Outcomes = append(s.Outcomes, column.values)
	}
	if j := Find(c.Header, c.question.Outputs[0].Column); j >= 0 {
		s.Unit = c.question.unit(c.Units[j])
	}
	if c.text != nil {
		c.text.settle(c.marks.comma.seen() || c.separator == ';')
		s.Scenario = c.text.scenario
	}
	return s, s.weigh(values, c.weights, c.labelled)
}

// inputColumn is categorical if --categorical says so, or else if its first value is a text.
type inputColumn struct {
	scenario.Input
	place    int
	values   []float64
	named    bool   // in --categorical
	first    string // the first cell with a value
	firstRow int
	levels   map[string]float64
}

func (c *inputColumn) read(r *Reader) error {
	cell := r.Cell(c.place)
	value, numeric := parseNumber(cell)
	if !numeric && Missing(cell) {
		c.values = append(c.values, math.NaN())
		return nil
	}
	if c.first == "" {
		c.Categorical, c.first, c.firstRow = c.named || !numeric, cell, r.current.number
	}
	switch {
	case c.Categorical && numeric && !c.named:
		return r.Fault(c.place, words.New("{1} is a number, but {2} in row {3} is text; correct one, or name the column in --categorical", Quote(cell), Quote(c.first), strconv.Itoa(c.firstRow)))
	case c.Categorical:
		return c.readLevel(r, cell)
	case !numeric:
		return r.Fault(c.place, words.New("{1} is text in a column of numbers; correct it, or name the column in --categorical", Quote(cell)))
	case math.Abs(value) > Largest && !math.IsInf(value, 0):
		return r.Fault(c.place, words.New("{1} is beyond the limit of 1e50", Quote(cell)))
	}
	c.values = append(c.values, value)
	return r.marks.note(r, c.place)
}

func (c *inputColumn) readLevel(r *Reader, cell string) error {
	if c.levels == nil {
		c.levels = map[string]float64{}
	}
	level, known := c.levels[cell]
	if !known {
		level, known = c.levels[fold(cell)]
		if !known {
			if len(c.Levels) == MostLevels {
				return r.Fault(c.place, words.New("it has more than {1} different texts; leave an ID out of --inputs", words.Count(MostLevels)))
			}
			level, c.Levels = float64(len(c.Levels)), append(c.Levels, strings.Clone(cell))
		}
		c.levels[strings.Clone(cell)], c.levels[strings.Clone(fold(cell))] = level, level
	}
	c.values = append(c.values, level)
	return nil
}

// dressedNumber matches a number with a unit, a currency or grouped digits.
var dressedNumber = regexp.MustCompile(`^[^\pL\pN]{0,2}\pN[\pN\pZ.,'’]*\PN{0,8}$`)

// check refuses a column that would silently teach the model nothing.
func (c *inputColumn) check(r *Reader) error {
	if c.first == "" {
		return words.New("{1}, column {2}: every cell is empty; leave it out of --inputs", r.Name, Quote(c.Name))
	}
	if !c.named && len(c.Levels) > 12 && !slices.ContainsFunc(c.Levels, func(level string) bool { return !dressedNumber.MatchString(level) }) {
		return r.doubt(words.New("{1}, row {2}, column {3}: {4} and the cells below look like numbers with a unit or a sign added; write them as plain numbers, or name the column in --categorical",
			r.Name, strconv.Itoa(c.firstRow), Quote(c.Name), Quote(c.first)))
	}
	return nil
}
