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
`, html.EscapeString(r.Language), html.EscapeString(r.Title), Style, HTML(r.Blocks))
}

// HTML renders blocks as a part of a page, with figures as inline SVG.
func HTML(blocks []Block) string {
	var out strings.Builder
	element := func(tag, attributes, text string) {
		fmt.Fprintf(&out, "<%s%s>%s</%[1]s>\n", tag, attributes, html.EscapeString(text))
	}
	for _, block := range blocks {
		switch b := block.(type) {
		case Heading:
			element("h2", "", string(b))
		case Paragraph:
			element("p", "", string(b))
		case Warning:
			element("p", ` class="warning"`, b.Mark+" "+b.Text)
		case Verbatim:
			element("pre", "", strings.Join(b, "\n"))
		case Figure:
			svg := b.SVG()
			fmt.Fprintf(&out, `<figure role="img" aria-label="%s">%s</figure>`, html.EscapeString(b.Title), svg[strings.Index(svg, "<svg"):])
		case Table:
			row := func(tag string, cell func(column int) string) {
				out.WriteString("<tr>")
				for j, c := range b.Columns {
					if c.Text {
						element(tag, ` class="text"`, cell(j))
					} else {
						element(tag, "", cell(j))
					}
				}
				out.WriteString("</tr>\n")
			}
			out.WriteString(`<div class="table" tabindex="0"><table><thead>`)
			row("th", func(j int) string { return b.Columns[j].Title })
			out.WriteString("</thead><tbody>")
			for _, cells := range b.Rows {
				row("td", func(j int) string { return cells[j] })
			}
			out.WriteString("</tbody></table></div>\n")
		}
	}
	return out.String()
}
