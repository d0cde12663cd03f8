// Package tables holds a report as a value, and renders it as text, Markdown,
// CSV, HTML and SVG. Every renderer treats every string as plain text.
package tables

import (
	"slices"
	"strings"
	"unicode"
)

// Report is what a command has to say.
type Report struct {
	Title    string
	Language string // a BCP 47 tag, for HTML
	Blocks   []Block
	// Data is the main result at full precision, for CSV. Its first row is the header.
	Data [][]string
}

// Add appends blocks, but no empty paragraph.
func (r *Report) Add(blocks ...Block) {
	for _, block := range blocks {
		if paragraph, ok := block.(Paragraph); !ok || paragraph != "" {
			r.Blocks = append(r.Blocks, block)
		}
	}
}

// AddData appends a row to the Data.
func (r *Report) AddData(cells ...string) { r.Data = append(r.Data, cells) }

// Figures lists the report's figures in order.
func (r Report) Figures() (figures []Figure) {
	for _, block := range r.Blocks {
		if figure, ok := block.(Figure); ok {
			figures = append(figures, figure)
		}
	}
	return figures
}

// Block is a Heading, Paragraph, Warning, Verbatim, Sketch, Table or Figure.
type Block interface{ block() }

type (
	// Heading starts a section.
	Heading string
	// Paragraph is running text.
	Paragraph string
	// Warning is a footnote. A table cell may refer to it by its Mark.
	Warning struct{ Mark, Text string }
	// Verbatim is lines to be shown in a fixed-width font, as they are.
	Verbatim []string
	// Sketch is a picture in characters, for formats that have no figures.
	Sketch []string
	// Table has formatted cells.
	Table struct {
		Columns []Column
		Rows    [][]string
	}
)

// NewTable starts a table whose first column is text, and the others numbers.
func NewTable(titles ...string) (t Table) {
	for i, title := range titles {
		t.Columns = append(t.Columns, Column{Title: title, Text: i == 0})
	}
	return t
}

// Add appends a row.
func (t *Table) Add(cells ...string) { t.Rows = append(t.Rows, cells) }

// squared fills up short rows with empty cells, and gives long ones columns with no title.
func (t Table) squared() Table {
	square := Table{Columns: slices.Clone(t.Columns)}
	for _, row := range t.Rows {
		square.Columns = append(square.Columns, make([]Column, max(len(row)-len(square.Columns), 0))...)
	}
	for _, row := range t.Rows {
		square.Add(slices.Concat(row, make([]string, len(square.Columns)-len(row)))...)
	}
	return square
}

// EndingInText marks the last column as text.
func (t Table) EndingInText() Table {
	if len(t.Columns) > 0 {
		t.Columns[len(t.Columns)-1].Text = true
	}
	return t
}

// Without is the table less one column.
func (t Table) Without(column int) Table {
	less := Table{Columns: slices.Delete(slices.Clone(t.Columns), column, column+1)}
	for _, row := range t.Rows {
		less.Add(slices.Delete(slices.Clone(row), column, column+1)...)
	}
	return less
}

// Column is a table column. It is aligned to the right unless it holds text.
type Column struct {
	Title string
	Text  bool
}

func (Heading) block()   {}
func (Paragraph) block() {}
func (Warning) block()   {}
func (Verbatim) block()  {}
func (Sketch) block()    {}
func (Table) block()     {}
func (Figure) block()    {}

// Printable turns line breaks, escape sequences and other control characters
// into spaces, so that no text can steer a terminal or leave its cell.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
