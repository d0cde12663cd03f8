package tables

import (
	"encoding/csv"
	"strconv"
	"strings"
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
			if _, err := strconv.ParseFloat(cell, 64); err != nil && strings.IndexAny(strings.TrimLeft(cell, " "), "=+-@'\t\r") == 0 {
				cells[i] = "'" + cell
			}
		}
		writer.Write(cells) // to memory, which cannot fail
	}
	writer.Flush()
	return out.String()
}
