package tables

import (
	"regexp"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"
)

// Width is the number of terminal columns that text is laid out for.
const Width = 80

// Without this, the locale would decide whether μ or ─ is two columns wide.
func init() { twwidth.SetEastAsian(false) }

// Text renders blocks for a terminal, leaving out figures.
func Text(blocks []Block, colour bool) string {
	var out strings.Builder
	paint := func(code string, lines []string) {
		for _, line := range lines {
			if colour && code != "" {
				line = "\x1b[" + code + "m" + line + "\x1b[0m"
			}
			out.WriteString(line + "\n")
		}
	}
	var previous Block
	for _, block := range blocks {
		if _, figure := block.(Figure); figure {
			continue
		}
		_, afterHeading := previous.(Heading)
		_, afterWarning := previous.(Warning)
		if _, warning := block.(Warning); previous != nil && !afterHeading && !(warning && afterWarning) {
			out.WriteString("\n")
		}
		switch b := block.(type) {
		case Heading:
			paint("1", wrap(string(b), ""))
		case Paragraph:
			paint("", wrap(string(b), ""))
		case Warning:
			paint("33", wrap(b.Mark+" "+b.Text, strings.Repeat(" ", len(b.Mark)+1)))
		case Verbatim:
			paint("", printable(b))
		case Sketch:
			paint("", printable(b))
		case Table:
			paint("", b.lines())
		}
		previous = block
	}
	return out.String()
}

func fit(lines []string) bool {
	return !slices.ContainsFunc(lines, func(line string) bool { return columns(line) > Width })
}

// Fits reports whether the table is at most Width columns wide as text.
func (t Table) Fits() bool { return fit(t.lines()) }

func printable(texts []string) []string {
	clean := make([]string, len(texts))
	for i, text := range texts {
		clean[i] = Printable(text)
	}
	return clean
}

// columns is how wide a text is in a terminal.
func columns(text string) int { return twwidth.WidthWithOptions(text, twwidth.Options{}) }

// lines narrows a table that is too wide: first its gaps, then its titles.
func (t Table) lines() []string {
	for _, gap := range []string{"  ", " "} {
		if lines := t.layout(gap, "-"); fit(lines) {
			return lines
		}
	}
	return t.layout(" ", "-\n")
}

func (t Table) layout(gap, hyphen string) []string {
	var titles []string
	var alignment tw.Alignment
	for _, c := range t.Columns {
		align := tw.AlignRight
		if c.Text {
			align = tw.AlignLeft
		}
		titles, alignment = append(titles, strings.Replace(Printable(c.Title), "-", hyphen, 1)), append(alignment, align)
	}
	var out strings.Builder
	writer := tablewriter.NewTable(&out,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders: tw.BorderNone,
			Symbols: tw.NewSymbolCustom("plain").WithRow("─").WithCenter(" ").WithColumn(" "),
		})),
		tablewriter.WithPadding(tw.Padding{Right: gap[1:], Overwrite: true}),
		tablewriter.WithAlignment(alignment),
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
	)
	// Writing to memory cannot fail.
	writer.Header(titles)
	for _, row := range t.Rows {
		writer.Append(printable(row))
	}
	writer.Render()
	var lines []string
	for line := range strings.Lines(out.String()) {
		lines = append(lines, strings.TrimRight(line, " \n"))
	}
	return lines
}

// startsWithUnit matches a digit, a space and a unit, which stay on one line.
var startsWithUnit = regexp.MustCompile(`^\d (m|s|m/s|km/h)([^\pL]|\p{Han}|$)`)

// wrap breaks text into lines at spaces and between Chinese characters, but
// never before closing punctuation or after an opening bracket.
func wrap(text, indent string) (lines []string) {
	runes := []rune(Printable(text))
	line, from := "", 0
	for i := 1; i <= len(runes); i++ {
		if i < len(runes) && (!breaksBetween(runes[i-1], runes[i]) || startsWithUnit.MatchString(string(runes[max(i-2, 0):min(i+5, len(runes))]))) {
			continue
		}
		piece := string(runes[from:i])
		from = i
		if line != "" && columns(strings.TrimRight(line+piece, " ")) > Width {
			lines, line = append(lines, strings.TrimRight(line, " ")), indent
		}
		line += piece
	}
	return append(lines, strings.TrimRight(line, " "))
}

func breaksBetween(a, b rune) bool {
	if b == ' ' || strings.ContainsRune("，。；：、？！）”", b) || strings.ContainsRune("（“", a) {
		return false
	}
	return a == ' ' || columns(string(a)) == 2 || columns(string(b)) == 2
}

// WrapCommand breaks a command before its flags, as a POSIX shell reads it back.
func WrapCommand(command string) (lines []string) {
	line := ""
	for i, part := range strings.Split(command, " --") {
		if i > 0 {
			part = " --" + part
		}
		if i > 0 && columns(line+part) > Width-2 {
			lines, line = append(lines, line+" \\"), " "
		}
		line += part
	}
	return append(lines, line)
}

// Entry lays out a term, and its explanation from the given column on.
func Entry(term string, column int, text string) []string {
	return wrap(term+strings.Repeat(" ", max(column-columns(term), 1))+text, strings.Repeat(" ", column))
}
