// Package present turns the results of studies into reports, figures and JSON,
// in the reader's language. It computes no estimate.
package present

import (
	"math"
	"slices"
	"strconv"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// Presenter knows the language, and the settings that gave the results.
type Presenter struct {
	words.Language
	Settings settings.Settings
	// OnPage says that the reader has sliders, and no flags.
	OnPage bool

	typical float64 // the size of the risk at hand, which sets the notation of every chance beside it
}

// near is the presenter for a problem's exact value or, where that is not known, for an estimate.
func (p Presenter) near(problem study.Problem, estimate float64) Presenter {
	if !problem.Target.IsRate() {
		return p
	}
	p.typical = estimate
	if finite(problem.Exact) {
		p.typical = problem.Exact
	}
	return p
}

// chance writes one in the notation of the risk at hand.
func (p Presenter) chance(x float64, digits int) string {
	if p.typical > 0 {
		return chancesNear(p.typical)(x, digits)
	}
	return words.Chance(x, digits)
}

func (p Presenter) report(title string) tables.Report {
	return tables.Report{Title: title, Language: string(p.Language)}
}

func (p Presenter) paragraph(sentences ...string) tables.Paragraph {
	return tables.Paragraph(p.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" })...))
}

// when is the text if the condition holds, and else empty.
func when(holds bool, text string) string { return either(holds, text, "") }

func either(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}

// table starts a table whose first column is text, and the others numbers.
func table(titles ...string) tables.Table {
	var t tables.Table
	for i, title := range titles {
		t.Columns = append(t.Columns, tables.Column{Title: title, Text: i == 0})
	}
	return t
}

// endsInText marks the last column as text too.
func endsInText(t tables.Table) tables.Table {
	t.Columns[len(t.Columns)-1].Text = true
	return t
}

// without drops a column.
func without(t tables.Table, column int) tables.Table {
	less := tables.Table{Columns: slices.Delete(slices.Clone(t.Columns), column, column+1)}
	for _, row := range t.Rows {
		less.Rows = append(less.Rows, slices.Delete(slices.Clone(row), column, column+1))
	}
	return less
}

// footnotes numbers warnings, and gives a repeated one its first number.
type footnotes []string

// mark notes the texts, and returns their marks for a table cell. A nil f is for
// tables that flag their trouble in another way.
func (f *footnotes) mark(texts ...string) (marks string) {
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

func (f footnotes) blocks() (blocks []tables.Block) {
	for i, text := range f {
		blocks = append(blocks, tables.Warning{Mark: "[" + strconv.Itoa(i+1) + "]", Text: text})
	}
	return blocks
}

var (
	about   = words.About
	percent = words.Percent
	exact   = words.Exact
	count   = words.Count
	finite  = maths.Finite
)

// short rounds to four digits, and drops trailing zeros.
func short(x float64) string { return exact(words.Round(x, 4)) }

// worth writes a rough number of runs.
func worth(x float64) string { return about(words.Round(max(x, 1), 2)) }

func chance(x float64) string { return words.Chance(x, 4) }

// risk writes an exact risk, which is 0 only by underflow.
func risk(x float64) string { return either(x == 0, "<1e-300", chance(x)) }

func withUnit(text, unit string) string {
	return text + when(unit != "" && text != words.None, " "+unit)
}

func titled(name, unit string) string { return name + when(unit != "", " ("+unit+")") }

// notation writes all the values of a target in one way.
type notation func(x float64, digits int) string

// chancesNear is percentages or, for chances as small as this one, powers of ten.
func chancesNear(typical float64) notation {
	if typical > 0 && typical < 1e-4 {
		return words.Scientific
	}
	return words.Percentage
}

// notationOf goes by the exact value, if it is known, or else by an estimate.
func notationOf(problem study.Problem, estimate float64) notation {
	switch {
	case problem.Target.IsVersus(): // a difference may be near 0 where the rates are not
		return words.Percentage
	case !problem.Target.IsRate():
		return words.Digits
	case finite(problem.Exact):
		return chancesNear(problem.Exact)
	}
	return chancesNear(estimate)
}

func (n notation) value(e importance.Estimate) string {
	return n(e.Value, max(4, words.Precision(e.Low, e.High)))
}

// full is for a value with no sampling error: six digits, and at least two decimals.
func (n notation) full(x float64) string {
	return n(x, int(min(max(6, math.Log10(math.Abs(x))+3), 12)))
}

func (n notation) interval(i importance.Interval) string { return words.Range(i.Low, i.High, n) }

// spaced picks at most count items, evenly.
func spaced[T any](items []T, count int) []T {
	if len(items) <= count {
		return items
	}
	picked := make([]T, count)
	for i := range picked {
		picked[i] = items[i*(len(items)-1)/(count-1)]
	}
	return picked
}

func (p Presenter) simulations(n int) string {
	return either(n == 1, p.T("1 simulation"), p.T("{1} simulations", count(n)))
}

func (p Presenter) seeds(n int) string {
	return either(n == 1, p.T("1 seed"), p.T("{1} seeds", count(n)))
}

func (p Presenter) seed() string { return p.T("Seed {1}.", strconv.FormatUint(p.Settings.Seed, 10)) }
