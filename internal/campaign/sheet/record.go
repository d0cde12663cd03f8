package sheet

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/brakerisk/brakerisk/internal/words"
)

// Cell is one value, as it is written. The zero Cell is empty.
type Cell struct {
	Text string
	// Quoted says that it is a text. Any other is JSON as it stands, mostly a number.
	Quoted bool
}

// NumberCell writes x in full. JSON has no word for infinity, but 1e999 overflows to it.
func NumberCell(x float64) Cell {
	if math.IsInf(x, 0) {
		return Cell{Text: words.Exact(math.Copysign(1, x)) + "e999"}
	}
	return Cell{Text: words.Exact(x)}
}

// String is the cell as a table shows it.
func (c Cell) String() string {
	if !c.Quoted && strings.TrimPrefix(c.Text, "-") == "1e999" {
		return strings.Replace(c.Text, "1e999", "inf", 1)
	}
	return c.Text
}

// Number is its value, if it has one.
func (c Cell) Number() (float64, bool) { return parseNumber(strings.TrimSpace(c.Text)) }

// Field is a cell under its name.
type Field struct {
	Name string
	Cell
}

// Record is a scenario, or the outputs of a run. As JSON it is an object that keeps its order.
type Record []Field

// Names lists those of the fields.
func (r Record) Names() []string {
	names := make([]string, len(r))
	for i, f := range r {
		names[i] = f.Name
	}
	return names
}

// Get finds a field as Find does a column.
func (r Record) Get(name string) (cell Cell, found bool) {
	return r.at(Find(r.Names(), name))
}

func (r Record) at(place int) (Cell, bool) {
	if place < 0 {
		return Cell{}, false
	}
	return r[place].Cell, true
}

// With returns a copy in which the given fields are added or replaced.
func (r Record) With(fields Record) Record {
	r, find := slices.Clone(r), Finder(r.Names())
	for _, f := range fields {
		if i := find(f.Name); i >= 0 {
			r[i].Cell = f.Cell
		} else {
			r = append(r, f)
		}
	}
	return r
}

// Getter is Get for many names, in time that does not grow with their number.
func (r Record) Getter() func(name string) (Cell, bool) {
	find := Finder(r.Names())
	return func(name string) (Cell, bool) { return r.at(find(name)) }
}

// JSON is one line of ASCII, which reads the same in every code page.
func (r Record) JSON() []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	quote := func(text string) {
		encoder.Encode(text) // a string, to memory: it cannot fail
		out.Truncate(out.Len() - 1)
	}
	for i, f := range r {
		if i > 0 {
			out.WriteByte(',')
		}
		quote(f.Name)
		out.WriteByte(':')
		switch {
		case f.Quoted:
			quote(f.Text)
		case f.Text == "":
			out.WriteString("null")
		default:
			out.WriteString(f.Text)
		}
	}
	ascii := []byte{'{'}
	for _, letter := range out.String() {
		if letter < utf8.RuneSelf {
			ascii = append(ascii, byte(letter))
			continue
		}
		for _, half := range utf16.AppendRune(nil, letter) {
			ascii = fmt.Appendf(ascii, `\u%04x`, half)
		}
	}
	return append(ascii, '}')
}

func (r Record) MarshalJSON() ([]byte, error) { return r.JSON(), nil }

// UnmarshalJSON keeps the last of two fields of one name, as other readers of JSON do.
func (r *Record) UnmarshalJSON(text []byte) error {
	decoder, places := json.NewDecoder(bytes.NewReader(text)), map[string]int{}
	if start, _ := decoder.Token(); start != json.Delim('{') {
		return errors.New("no JSON object")
	}
	for *r = (Record{}); decoder.More(); {
		key, _ := decoder.Token()
		name, _ := key.(string)
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return err
		}
		if _, seen := places[name]; !seen {
			places[name], *r = len(*r), append(*r, Field{Name: name})
		}
		(*r)[places[name]].Cell = cellOf(value)
	}
	return nil
}

// cellOf takes valid JSON.
func cellOf(value json.RawMessage) (c Cell) {
	var list []json.RawMessage
	switch {
	case value[0] == '[' && json.Unmarshal(value, &list) == nil && len(list) == 1 && list[0][0] != '[' && list[0][0] != '{':
		return cellOf(list[0]) // R writes every value as a list
	case value[0] == '"':
		c.Quoted = json.Unmarshal(value, &c.Text) == nil
	case value[0] != 'n':
		var text bytes.Buffer
		json.Compact(&text, value)
		c.Text = strings.ToValidUTF8(text.String(), "\uFFFD")
	}
	return c
}
