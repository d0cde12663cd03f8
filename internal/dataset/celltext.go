package dataset

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/active/learn"
	"github.com/brakerisk/brakerisk/internal/words"
)

// cellText keeps every cell of a table as it was written, for a simulator.
type cellText struct {
	header  []string
	rows    []string // the cells, joined by a zero byte, which no cell holds
	numeric []bool   // for each column: every cell is a number or empty
	commas  []bool   // for each column: a cell has a comma
}

func newCellText(header []string) *cellText {
	t := &cellText{header: header, numeric: make([]bool, len(header)), commas: make([]bool, len(header))}
	for j := range header {
		t.numeric[j] = true
	}
	return t
}

func (t *cellText) add(record []string) {
	t.rows = append(t.rows, strings.Join(record, "\x00"))
	for j, cell := range record {
		if cell = strings.TrimSpace(cell); t.numeric[j] && cell != "" {
			_, number := parseNumber(cell)
			digits := strings.TrimLeft(cell, "+-")
			// TRUE stays a word, and 007 a name.
			t.numeric[j] = number && cell[0] <= '9' && !(len(digits) > 1 && digits[0] == '0' && digits[1] >= '0' && digits[1] <= '9')
			t.commas[j] = t.commas[j] || strings.Contains(cell, ",")
		}
	}
}

// settle decides the columns' types once the whole file is known.
func (t *cellText) settle(places []int, inputs []learn.Column, decimalCommas bool) {
	for j := range t.numeric {
		t.numeric[j] = t.numeric[j] && (decimalCommas || !t.commas[j])
	}
	for i, j := range places {
		t.numeric[j] = t.numeric[j] || !inputs[i].Categorical
	}
}

var jsonNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$`)

// cells returns a row: texts unchanged, and numbers with their own digits, in
// the notation of JSON.
func (t *cellText) cells(row int) []string {
	cells := strings.Split(t.rows[row], "\x00")
	for j := range cells {
		if !t.numeric[j] {
			continue
		}
		cells[j] = strings.Replace(strings.TrimSpace(cells[j]), ",", ".", 1)
		if value, ok := parseNumber(cells[j]); ok && !jsonNumber.MatchString(cells[j]) {
			cells[j] = words.Exact(value)
		}
	}
	return cells
}

// object is a row as one line of JSON. An empty cell among numbers is null.
func (t *cellText) object(row int) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	quote := func(text string) {
		encoder.Encode(text) // a string, to memory: it cannot fail
		out.Truncate(out.Len() - 1)
	}
	out.WriteByte('{')
	for j, cell := range t.cells(row) {
		if t.header[j] == "" {
			continue
		}
		if out.Len() > 1 {
			out.WriteByte(',')
		}
		quote(t.header[j])
		out.WriteByte(':')
		switch {
		case !t.numeric[j]:
			quote(cell)
		case cell == "":
			out.WriteString("null")
		default:
			out.WriteString(cell)
		}
	}
	return append(out.Bytes(), "}\n"...)
}

// fingerprint is a SHA-256 of the named columns' content. It survives a change
// of encoding, separator or notation. Journals store it, so it must not change.
func (t *cellText) fingerprint() string {
	hash := sha256.New()
	var line []byte
	for row := -1; row < len(t.rows); row++ {
		cells := t.header
		if line = line[:0]; row >= 0 {
			cells = strings.Split(t.rows[row], "\x00")
		}
		for j, cell := range cells {
			if t.header[j] == "" {
				continue
			}
			if value, ok := parseNumber(strings.TrimSpace(cell)); ok && row >= 0 && t.numeric[j] {
				line = strconv.AppendFloat(line, value, 'x', -1, 64)
			} else {
				line = append(line, cell...)
			}
			line = append(line, 0)
		}
		io.WriteString(hash, string(line)+"\n")
	}
	return hex.EncodeToString(hash.Sum(nil))
}
