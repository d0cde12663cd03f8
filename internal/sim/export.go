package sim

import (
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/internal/sheet"
)

// Exported is a line of an export.
type Exported struct {
	Number            int
	Round             int     // 0 for none
	Weight            float64 // NaN for none
	Scenario, Results sheet.Record
}

// exportColumns come first. A user's column of such a name gets a prefix.
var exportColumns = []string{sheet.RowColumn, "round", "weight"}

// Export is runs under a header, with a column for each output that any of them has.
func Export(runs []Exported) [][]string {
	rows, places := [][]string{slices.Clone(exportColumns)}, map[string]int{}
	whole := func(n int) string { return strings.TrimPrefix(strconv.Itoa(n), "0") }
	for _, run := range runs {
		row := []string{whole(run.Number), whole(run.Round), sheet.NumberCell(run.Weight).String()}
		put := func(name string, cell sheet.Cell) {
			if places[name] == 0 {
				places[name], rows[0] = len(rows[0]), append(rows[0], name)
			}
			row = append(row, make([]string, len(rows[0])-len(row))...)
			row[places[name]] = cell.String()
		}
		for _, f := range run.Scenario {
			if sheet.Own(f.Name) {
				continue
			} else if sheet.Find(exportColumns, f.Name) >= 0 {
				f.Name = "input_" + f.Name
			}
			put(f.Name, f.Cell)
		}
		for _, f := range run.Results {
			given, _ := run.Scenario.Get(f.Name)
			if given.Text != "" && sheet.Same(given, f.Cell, 0) { // the simulator only echoed it
				continue
			} else if given.Text != "" || sheet.Find(exportColumns, f.Name) >= 0 {
				f.Name = "output_" + f.Name
			}
			put(f.Name, f.Cell)
		}
		rows = append(rows, row)
	}
	for i := range rows {
		rows[i] = append(rows[i], make([]string, len(rows[0])-len(rows[i]))...)
	}
	return rows
}

// Unexport takes our own columns out of a line, and gives the user's their names back.
func Unexport(line sheet.Record) (cells sheet.Record) {
	names := line.Names()
	exported := !slices.ContainsFunc(exportColumns, func(name string) bool { return sheet.Find(names, name) < 0 })
	for _, f := range line {
		if sheet.Own(f.Name) || exported && sheet.Find(exportColumns, f.Name) >= 0 {
			continue
		}
		if prefix, name, _ := strings.Cut(f.Name, "_"); exported && (prefix == "input" || prefix == "output") && sheet.Find(exportColumns, name) >= 0 {
			f.Name = name
		}
		cells = append(cells, f)
	}
	return cells
}
