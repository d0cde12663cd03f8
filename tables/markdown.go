package tables

import (
	"regexp"
	"strings"
)

var markdownSpecial = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~$#]")

func escapeMarkdown(text string) string {
	return markdownSpecial.ReplaceAllString(Printable(text), `\$0`)
}

// Markdown renders a report as GitHub-flavoured Markdown, leaving out figures.
func Markdown(r Report) string {
	parts := []string{"# " + escapeMarkdown(r.Title)}
	for _, block := range r.Blocks {
		switch b := block.(type) {
		case Heading:
			parts = append(parts, "## "+escapeMarkdown(string(b)))
		case Paragraph:
			parts = append(parts, escapeMarkdown(string(b)))
		case Warning:
			parts = append(parts, "> "+escapeMarkdown(b.Mark+" "+b.Text))
		case Verbatim: // indented, so that no line can end the block
			parts = append(parts, "    "+strings.Join(printable(b), "\n    "))
		case Sketch:
			parts = append(parts, "    "+strings.Join(printable(b), "\n    "))
		case Table:
			titles, rule := "|", "|"
			for _, c := range b.Columns {
				titles += " " + escapeMarkdown(c.Title) + " |"
				if c.Text {
					rule += " --- |"
				} else {
					rule += " ---: |"
				}
			}
			lines := []string{titles, rule}
			for _, row := range b.Rows {
				line := "|"
				for _, cell := range row {
					line += " " + escapeMarkdown(cell) + " |"
				}
				lines = append(lines, line)
			}
			parts = append(parts, strings.Join(lines, "\n"))
		}
	}
	return strings.Join(parts, "\n\n") + "\n"
}
