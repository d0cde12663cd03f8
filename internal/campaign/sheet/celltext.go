package sheet

import (
	"crypto/sha256"
	"encoding/hex"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/scenario"
)

// cellText keeps every cell of a table as it was written, for a simulator.
type cellText struct {
	header  []string
	rows    []string       // the cells, joined by a zero byte, which no cell holds
	inputs  []*inputColumn // for each column; nil where it is no input
	numeric []bool         // for each column: every cell is a plain number or empty, as FingerprintV1 asks
	values  []bool         // for each column: every cell would be a number, or missing, in an input
	commas  []bool         // for each column: a cell has a comma
	line    []byte
}

// asRead stands for a decimal number that its input's column holds already.
// Keeping its digits too would triple the memory that a table needs.
const asRead = "."

func newCellText(header []string, inputs []inputColumn) *cellText {
	all := slices.Repeat([]bool{true}, len(header))
	t := &cellText{header: header, numeric: all, values: slices.Clone(all),
		inputs: make([]*inputColumn, len(all)), commas: make([]bool, len(all))}
	for i := range inputs {
		t.inputs[inputs[i].place] = &inputs[i]
	}
	return t
}

// number gives the value of a cell in a numeric input, from 0.
func (t *cellText) number(row, column int) (value float64, isInput bool) {
	if input := t.inputs[column]; input != nil && !input.Categorical {
		return input.values[row], true
	}
	return 0, false
}

func (t *cellText) add(cells []string) {
	t.line = t.line[:0]
	for j, cell := range cells {
		trimmed := strings.TrimSpace(cell)
		if _, isInput := t.number(len(t.rows), j); isInput {
			if strings.IndexByte(cell, '.') >= 0 && strings.IndexByte(cell, '%') < 0 {
				cell = asRead
			}
		} else if t.values[j] && trimmed != "" {
			_, isNumber := parseNumber(trimmed)
			t.values[j] = isNumber && !zeroPadded(trimmed) || Missing(trimmed)
			t.numeric[j], t.commas[j] = t.numeric[j] && isNumeral(trimmed), t.commas[j] || strings.Contains(cell, ",")
		}
		t.line = append(append(t.line, cell...), 0)
	}
	t.rows = append(t.rows, string(t.line[:len(t.line)-1]))
}

// isNumeral reports whether a cell that may be anything is a number. TRUE stays a word, and 007 a name.
func isNumeral(cell string) bool {
	_, number := plainNumber(cell)
	return number && cell[0] <= '9' && !zeroPadded(cell)
}

func zeroPadded(cell string) bool {
	digits := strings.TrimLeft(cell, "+-")
	return len(digits) > 1 && digits[0] == '0' && digits[1] >= '0' && digits[1] <= '9'
}

// settle decides the columns' types once the whole file is known.
func (t *cellText) settle(decimalCommas bool) {
	for j, commas := range t.commas {
		if commas && !decimalCommas {
			t.numeric[j], t.values[j] = false, false
		}
	}
}

var jsonNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$`)

// numeral puts a number into the notation of JSON, with its own digits where it can.
func numeral(cell string) Cell {
	cell = strings.Replace(strings.TrimSpace(cell), ",", ".", 1)
	value, ok := parseNumber(cell)
	switch {
	case !ok:
		return Cell{}
	case jsonNumber.MatchString(cell):
		return Cell{Text: cell}
	}
	return NumberCell(value)
}

// scenario gives the named columns of a row: texts unchanged, numbers as numbers, and truth values as 1 and 0.
func (t *cellText) scenario(run scenario.Run) (r Record) {
	for j, text := range strings.Split(t.rows[run.Row-1], "\x00") {
		cell := Cell{text, true}
		if value, isInput := t.number(run.Row-1, j); isInput && text == asRead {
			cell = NumberCell(value)
			if !strings.ContainsAny(cell.Text, ".e") {
				cell.Text += ".0" // in Python, 70.0 and 70 differ in type
			}
		} else if t.values[j] || Find([]string{"true", "false"}, text) >= 0 {
			cell = numeral(text)
		}
		if t.header[j] != "" {
			r = append(r, Field{t.header[j], cell})
		}
	}
	return r
}

// FingerprintV1 is what a version 1 journal knows its table by: a SHA-256 of
// the named columns, with numbers by their value. It must not change.
func (s *Source) FingerprintV1() string {
	t, hash := s.text, sha256.New()
	if t == nil {
		return ""
	}
	var line []byte
	for row := -1; row < len(t.rows); row++ {
		cells := t.header
		line = line[:0]
		if row >= 0 {
			cells = strings.Split(t.rows[row], "\x00")
		}
		for j, cell := range cells {
			if t.header[j] == "" {
				continue
			}
			value, ok := plainNumber(strings.TrimSpace(cell))
			if read, isInput := t.number(max(row, 0), j); isInput && cell == asRead && !math.IsInf(read, 0) {
				value, ok = read, true
			}
			if ok && row >= 0 && t.numeric[j] {
				line = strconv.AppendFloat(line, value, 'x', -1, 64)
			} else {
				line = append(line, cell...)
			}
			line = append(line, 0)
		}
		hash.Write(append(line, '\n'))
	}
	return hex.EncodeToString(hash.Sum(nil))
}
