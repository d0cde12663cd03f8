package tables

import (
	"encoding/csv"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// CSV renders rows for a spreadsheet. Text that it would run as a formula, or
// that starts with an apostrophe, gets an apostrophe in front.
func CSV(rows [][]string) string {
	var out strings.Builder
	writer := csv.NewWriter(&out)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = cell
			if value, err := strconv.ParseFloat(cell, 64); (err != nil || math.IsInf(value, 0)) && strings.IndexAny(strings.TrimLeft(cell, " "), "=+-@'\t\r") == 0 {
				cells[i] = "'" + cell
			}
		}
		writer.Write(cells) // to memory, which cannot fail
	}
	writer.Flush()
	return out.String()
}

// AsFile gives CSV a byte order mark, unless it is all ASCII. Without the
// mark Excel takes the file to be in the local code page.
func AsFile(text string) string {
	if len(text) > utf8.RuneCountInString(text) {
		return "\uFEFF" + text
	}
	return text
}
