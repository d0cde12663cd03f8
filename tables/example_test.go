package tables_test

import (
	"fmt"
	"strings"

	"github.com/brakerisk/brakerisk/tables"
)

var report = tables.Report{Title: "Risks", Blocks: []tables.Block{tables.Table{
	Columns: []tables.Column{{Title: "Road", Text: true}, {Title: "Risk"}},
	Rows:    [][]string{{"dry", "3.4%"}, {"ice", "24%"}},
}}}

func ExampleText() {
	fmt.Print(tables.Text(report.Blocks, false))
	// Output:
	// Road  Risk
	// ───── ─────
	// dry   3.4%
	// ice    24%
}

func ExampleMarkdown() {
	fmt.Print(tables.Markdown(report))
	// Output:
	// # Risks
	//
	// | Road | Risk |
	// | --- | ---: |
	// | dry | 3.4% |
	// | ice | 24% |
}

func ExamplePage() {
	fmt.Println(strings.Contains(tables.Page(report), "<h1>Risks</h1>"))
	// Output: true
}

// A spreadsheet would run the second cell as a formula.
func ExampleCSV() {
	fmt.Print(tables.CSV([][]string{{"-1.5", "=1+1"}}))
	// Output: -1.5,'=1+1
}

func ExampleFigure_SVG() {
	line := tables.Series{Label: "risk", Points: []tables.Point{{X: 0.1, Y: 0.24}, {X: 0.7, Y: 0.034}}}
	picture := tables.Figure{Title: "Risk against grip", Series: []tables.Series{line}}.SVG()
	fmt.Println(strings.Contains(picture, ">Risk against grip</text>"))
	// Output: true
}
