// Package present holds what both wings print: numbers, warnings, and the reports of one
// run and of many seeds. It computes no estimate.
package present

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// Pen writes for one reader.
type Pen struct {
	words.Language
	// OnPage says that the reader has sliders, and no flags.
	OnPage bool
	// Remedy, if set, stands in for the remedies that this reader does not have.
	Remedy string
	// Typical is the size of the risk at hand, which sets the notation of every chance beside it.
	Typical float64
}

type blocks = []tables.Block

var (
	about, percent, exact, count = words.About, words.Percent, words.Exact, words.Count
	when, either, finite         = words.When, words.Either, maths.Finite
)

func (p Pen) remedy(usual string) string { return cmp.Or(p.Remedy, usual) }

// Report starts one, with a title that is already in words.
func (p Pen) Report(title string) tables.Report {
	return tables.Report{Title: title, Language: string(p.Language)}
}

// Paragraph joins sentences, and leaves out the empty ones.
func (p Pen) Paragraph(sentences ...string) tables.Paragraph {
	return tables.Paragraph(p.Join(sentences...))
}

// Says joins messages in the same way.
func (p Pen) Says(messages ...words.Message) (text string) {
	for _, m := range messages {
		text = p.Join(text, p.Say(m))
	}
	return text
}

// Text is T as a paragraph.
func (p Pen) Text(template string, values ...string) tables.Paragraph {
	return tables.Paragraph(p.T(template, values...))
}

// Heading is T as a heading.
func (p Pen) Heading(template string, values ...string) tables.Heading {
	return tables.Heading(p.T(template, values...))
}

// If is T where the condition holds, and else empty.
func (p Pen) If(holds bool, template string, values ...string) string {
	return when(holds, p.T(template, values...))
}

// Table starts one, and translates its literal titles.
func (p Pen) Table(titles ...string) tables.Table {
	for i, title := range titles {
		titles[i] = p.T(title)
	}
	return tables.NewTable(titles...)
}

// Figure starts one.
func (p Pen) Figure(name, title string, x, y tables.Axis, series ...tables.Series) tables.Figure {
	return tables.Figure{Name: name, Title: title, X: x, Y: y, Series: series, Beyond: p.T("off the scale")}
}

// Simulations counts them in words.
func (p Pen) Simulations(n int) string {
	return either(n == 1, p.T("1 simulation"), p.T("{1} simulations", count(n)))
}

// Seeds counts them in words.
func (p Pen) Seeds(n int) string { return either(n == 1, p.T("1 seed"), p.T("{1} seeds", count(n))) }

// Footnotes numbers warnings, and gives a repeated one its first number.
type Footnotes []string

// Mark notes the texts, and returns their marks for a table cell. A nil f is for
// tables that flag their trouble in another way.
func (f *Footnotes) Mark(texts ...string) (marks string) {
	if f == nil {
		return ""
	}
	for _, text := range texts {
		if !slices.Contains(*f, text) {
			*f = append(*f, text)
		}
		marks += "[" + strconv.Itoa(slices.Index(*f, text)+1) + "]"
	}
	return when(marks != "", " "+marks)
}

// Warn is Mark for warnings.
func (f *Footnotes) Warn(p Pen, warnings []importance.Warning) string {
	return f.Mark(Warnings(p, warnings)...)
}

// Blocks are the notes themselves.
func (f Footnotes) Blocks() (list blocks) {
	for i, text := range f {
		list = append(list, tables.Warning{Mark: "[" + strconv.Itoa(i+1) + "]", Text: text})
	}
	return list
}
