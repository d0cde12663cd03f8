package tables

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// CSV renders rows for a spreadsheet. Text that it would run as a formula, or
// that starts with an apostrophe, gets an apostrophe in front.
func CSV(rows [][]string) string {
	var out strings.Builder
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = asCell(cell)
		}
		out.WriteString(strings.Join(cells, ",") + "\n")
	}
	return out.String()
}

// asCell also quotes a semicolon or a tab, which encoding/csv cannot be made to do:
// many a spreadsheet would start a new cell there, and run what follows.
func asCell(text string) string {
	value, err := strconv.ParseFloat(text, 64)
	isNumber := err == nil && !math.IsInf(value, 0)
	if !isNumber && strings.IndexAny(strings.TrimLeft(text, " "), "=+-@'\t\r") == 0 {
		text = "'" + text
	}
	if strings.ContainsAny(text, ",;\"\t\r\n") || strings.HasPrefix(text, " ") {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

// AsFile gives CSV a byte order mark, unless it is all ASCII. Without the
// mark Excel takes the file to be in the local code page.
func AsFile(text string) string {
	if len(text) > utf8.RuneCountInString(text) {
		return "\uFEFF" + text
	}
	return text
}
