package tables

import (
	_ "embed"
	"fmt"
	"html"
	"strings"
)

// Style is the style sheet for the markup of HTML.
//
//go:embed report.css
var Style string

// Page renders a report as one HTML file that needs no other.
func Page(r Report) string {
	return fmt.Sprintf(`<!doctype html>
<html lang="%s">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>
<style>%s</style>
<main>
<h1>%[2]s</h1>
%[4]s</main>
</html>
`, escapeHTML(r.Language), escapeHTML(r.Title), Style, HTML(r.Blocks))
}

// HTML renders blocks as a part of a page, with figures as inline SVG.
func HTML(blocks []Block) string {
	var out strings.Builder
	element := func(tag, attributes, text string) {
		fmt.Fprintf(&out, "<%s%s>%s</%[1]s>\n", tag, attributes, escapeHTML(text))
	}
	for _, block := range blocks {
		switch b := block.(type) {
		case Heading:
			element("h2", "", string(b))
		case Paragraph:
			if b != "" {
				element("p", "", string(b))
			}
		case Warning:
			element("p", ` class="warning"`, b.Mark+" "+b.Text)
		case Verbatim:
			element("pre", "", strings.Join(b, "\n"))
		case Figure:
			fmt.Fprintf(&out, `<figure data-name="%s" role="img" aria-label="%s">%s</figure>`, escapeHTML(b.Name), escapeHTML(b.Title), b.SVG())
		case Table:
			b.squared().writeHTML(&out)
		}
	}
	return out.String()
}

// writeHTML gives each cell its column's title, so that on a narrow screen a row
// of a wide table can wrap into a card.
func (t Table) writeHTML(out *strings.Builder) {
	width := 0
	for j, c := range t.Columns {
		longest := min(columns(c.Title), 8)
		for _, cells := range t.Rows {
			longest = max(longest, columns(cells[j]))
		}
		width += longest + 2
	}
	class := "narrow"
	if width > 42 && len(t.Columns) > 2 {
		class = "wide"
	}
	cell := func(tag string, c Column, text string) {
		kind := "number"
		if c.Text {
			kind = "text"
		}
		fmt.Fprintf(out, `<%s class="%s" data-title="%s">%s</%[1]s>`, tag, kind, escapeHTML(c.Title), escapeHTML(text))
	}
	fmt.Fprintf(out, `<div class="table %s" style="--stretch:%.1f;--letters:%d"><table><thead><tr>`, class, max(1, float64(width)/75), width)
	for _, c := range t.Columns {
		cell("th", c, c.Title)
	}
	out.WriteString("</tr></thead><tbody>\n")
	for _, cells := range t.Rows {
		out.WriteString("<tr>")
		for j, c := range t.Columns {
			cell("td", c, cells[j])
		}
		out.WriteString("</tr>\n")
	}
	out.WriteString("</tbody></table></div>\n")
}

// escapeHTML also takes out control characters, but for the line breaks of verbatim text.
func escapeHTML(text string) string {
	return html.EscapeString(strings.Join(printable(strings.Split(text, "\n")), "\n"))
}
