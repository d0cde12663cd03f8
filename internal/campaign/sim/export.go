package sim

import (
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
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

// Record is its cells, under the names of their columns.
func (e Exported) Record() (r sheet.Record) {
	whole := func(n int) string { return strings.TrimPrefix(strconv.Itoa(n), "0") }
	for i, text := range []string{whole(e.Number), whole(e.Round), sheet.NumberCell(e.Weight).String()} {
		r = append(r, sheet.Field{Name: exportColumns[i], Cell: sheet.Cell{Text: text}})
	}
	for _, f := range e.Scenario {
		if sheet.Own(f.Name) {
			continue
		} else if sheet.Find(exportColumns, f.Name) >= 0 {
			f.Name = "input_" + f.Name
		}
		r = append(r, f)
	}
	scenario := e.Scenario.Getter()
	for _, f := range e.Results {
		given, _ := scenario(f.Name)
		if given.Text != "" && Same(given, f.Cell, 0) { // the simulator only echoed it
			continue
		} else if given.Text != "" || sheet.Find(exportColumns, f.Name) >= 0 {
			f.Name = "output_" + f.Name
		}
		r = append(r, f)
	}
	return r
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
