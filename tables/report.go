// Package tables holds a report as a value, and renders it as text, Markdown,
// CSV, HTML and SVG. Every renderer treats every string as plain text.
package tables

import (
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
