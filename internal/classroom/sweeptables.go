package classroom

import (
	"cmp"
	"math"
	"slices"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// sweepMarks gives one footnote for each kind of warning that a method raised,
// with the values at which it did.
func sweepMarks(p Pen, sweep Sweep, method int, notes *present.Footnotes) string {
	var kinds []importance.Warning
	var places [][]string
	for _, point := range sweep.Points {
		for _, tally := range point.Methods[method].Warnings {
			i := slices.IndexFunc(kinds, func(w importance.Warning) bool { return w.Kind == tally.Text.Kind })
			if i < 0 {
				i = len(kinds)
				kinds = append(kinds, tally.Text)
				places = append(places, nil)
			}
			places[i] = append(places[i], exact(point.Value))
		}
	}
	var texts []string
	for i, kind := range kinds {
		texts = append(texts, p.T("At {1}; the first: {2}", p.List(places[i]), present.Warning(p, kind)))
	}
	return notes.Mark(texts...)
}

func hasESS(sweep Sweep, method int) bool {
	return slices.ContainsFunc(sweep.Points, func(point SweepPoint) bool {
		return finite(point.Methods[method].ESS.Median)
	})
}

// sweepColumn is a column with a cell for each point.
type sweepColumn struct {
	title string
	cell  func(SweepPoint) string
}

// sweepTables lays out groups of columns beside the swept value, in as many
// tables as the terminal's width calls for.
func sweepTables(p Pen, sweep Sweep, groups ...[]sweepColumn) (list blocks) {
	build := func(columns []sweepColumn) tables.Table {
		t := tables.Table{Columns: []tables.Column{{Title: swept(p, sweep)}}}
		for _, c := range columns {
			t.Columns = append(t.Columns, tables.Column{Title: c.title})
		}
		for _, point := range sweep.Points {
			row := []string{exact(point.Value)}
			for _, c := range columns {
				row = append(row, c.cell(point))
			}
			t.Add(row...)
		}
		return t
	}
	var columns []sweepColumn
	for _, group := range groups {
		if columns != nil && !build(slices.Concat(columns, group)).Fits() {
			list = append(list, build(columns))
			columns = nil
		}
		columns = append(columns, group...)
	}
	return append(list, build(columns))
}

// sweepNotation is one for all the points.
func sweepNotation(sweep Sweep) present.Notation { return present.NotationOf(rarest(sweep), 0) }

// rarest is the problem with the least of the points' exact values.
func rarest(sweep Sweep) study.Problem {
	problem := sweep.Problem
	problem.Exact = math.Inf(1)
	for _, point := range sweep.Points {
		problem.Exact = min(problem.Exact, point.Exact)
	}
	return problem
}

func exactColumn(p Pen, sweep Sweep) sweepColumn {
	return sweepColumn{p.T("Exact"), func(point SweepPoint) string { return sweepNotation(sweep)(point.Exact, 4) }}
}

// hitRateColumns are those about the proposal, where the problem has one.
func hitRateColumns(p Pen, sweep Sweep) (columns []sweepColumn) {
	if sweep.Aim == nil {
		return nil
	}
	least := slices.MinFunc(sweep.Points, func(a, b SweepPoint) int { return cmp.Compare(a.HitRate, b.HitRate) })
	columns = []sweepColumn{{p.T("Hit rate"), func(point SweepPoint) string {
		return chancesNear(least.HitRate)(point.HitRate, 3)
	}}}
	if sweep.tradeOff {
		columns = append(columns, sweepColumn{p.T("Variance of w"), func(point SweepPoint) string {
			return either(point.Infinite, p.T("infinite"), p.T("finite"))
		}})
	}
	return columns
}

func singleRuns(p Pen, sweep Sweep, notes *present.Footnotes) blocks {
	groups := [][]sweepColumn{{exactColumn(p, sweep)}, hitRateColumns(p, sweep)}
	for i, m := range sweep.Methods {
		group := []sweepColumn{{present.Label(p, m, sweep.IsWrong(m)) + sweepMarks(p, sweep, i, notes),
			func(point SweepPoint) string {
				return sweepNotation(sweep)(point.Estimates[i].Value, 4)
			}}}
		if hasESS(sweep, i) {
			group = append(group, sweepColumn{present.ESS(p, m), func(point SweepPoint) string {
				return about(point.Estimates[i].ESS)
			}})
		}
		groups = append(groups, group)
	}
	return sweepTables(p, sweep, groups...)
}

func repeatedRuns(p Pen, sweep Sweep, notes *present.Footnotes) blocks {
	list := sweepTables(p, sweep, []sweepColumn{exactColumn(p, sweep)}, hitRateColumns(p, sweep))
	for i, m := range sweep.Methods {
		columns := []sweepColumn{
			{p.T("Median"), func(point SweepPoint) string {
				return sweepNotation(sweep)(point.Methods[i].Estimates.Median, 4)
			}},
			{p.T("Range"), func(point SweepPoint) string {
				return sweepNotation(sweep).Interval(point.Methods[i].Estimates.Interval)
			}},
			{p.T("RMSE"), func(point SweepPoint) string { return percent(relativeRMSE(point, i)) }},
			{p.T("Coverage"), func(point SweepPoint) string { return words.Percentage(point.Methods[i].Coverage, 2) }},
		}
		if hasESS(sweep, i) {
			columns = append(columns,
				sweepColumn{p.T("Median {1}", present.ESS(p, m)), func(point SweepPoint) string {
					return about(point.Methods[i].ESS.Median)
				}},
				sweepColumn{p.T("Range"), func(point SweepPoint) string {
					return either(finite(point.Methods[i].ESS.Low),
						about(point.Methods[i].ESS.Low)+"–"+about(point.Methods[i].ESS.High), words.None)
				}})
		}
		list = append(append(list,
			tables.Heading(present.Label(p, m, sweep.IsWrong(m))+sweepMarks(p, sweep, i, notes))),
			sweepTables(p, sweep, columns[:4], columns[4:])...)
	}
	return append(list, p.Text("A range is the central 95% of {1}. RMSE is the typical error of one run, relative to the exact value. Coverage is how often its 95% interval held that.",
		p.Seeds(sweep.Repeats)))
}

func relativeRMSE(point SweepPoint, method int) float64 {
	return point.Methods[method].RMSE / math.Abs(point.Exact)
}

// tradeOffTables shows hits against ESS, and stars each method's smallest error.
func tradeOffTables(p Pen, sweep Sweep, notes *present.Footnotes) blocks {
	groups := [][]sweepColumn{hitRateColumns(p, sweep)}
	for i, first := range sweep.Points[0].Methods {
		best := slices.MinFunc(sweep.Points, func(a, b SweepPoint) int {
			return cmp.Compare(a.Methods[i].RMSE, b.Methods[i].RMSE)
		})
		group := []sweepColumn{{present.Label(p, first.Method, sweep.IsWrong(first.Method)) +
			sweepMarks(p, sweep, i, notes), func(point SweepPoint) string {
			return when(point.Value == best.Value && first.Method.UsesProposal && point.Exact > 0, "*") +
				offBy(percent(relativeRMSE(point, i)))
		}}}
		if hasESS(sweep, i) {
			group = append(group, sweepColumn{present.ESS(p, first.Method), func(point SweepPoint) string {
				return about(point.Methods[i].ESS.Median)
			}})
		}
		groups = append(groups, group)
	}
	return sweepTables(p, sweep, groups...)
}

func tradeOffKey(p Pen, sweep Sweep, full bool) tables.Paragraph {
	return p.Paragraph(
		p.If(sweep.Repeats > 1, "Under each method: its typical error over {1}, relative to the exact risk; * marks the least. An ESS is the median.",
			p.Seeds(sweep.Repeats)),
		p.If(full, "The published advice is a hit rate of 10–30%."),
		p.If(full && finite(sweep.InfiniteFrom), "The variance of the weights w turns infinite at bias {1}.",
			digits(sweep.InfiniteFrom, 2)))
}
