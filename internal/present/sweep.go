package present

import (
	"cmp"
	"slices"
	"strings"

	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// Sweep is the report of sweep.
func (p Presenter) Sweep(sweep study.Sweep, tradeOff bool) tables.Report {
	r := p.report(p.T("A sweep of --{1}", sweep.Setting.Name))
	r.Add(p.paragraph(p.T("The other settings stay as they are."), string(p.world(true))))
	var notes footnotes
	switch {
	case tradeOff && p.Settings.Repeats > 1:
		r.Add(p.tradeOff(sweep, &notes)...)
		r.Add(p.tradeOffKey(sweep))
	case tradeOff:
		r.Add(p.singleRuns(sweep, &notes, true)...)
		r.Add(p.tradeOffKey(sweep), p.paragraph(p.T("One seed cannot show where the error is smallest: add --repeats 100.")))
	case p.Settings.Repeats > 1:
		r.Add(p.repeatedRuns(sweep, &notes)...)
	default:
		r.Add(p.singleRuns(sweep, &notes, false)...)
		r.Add(p.paragraph(p.T("Each row is one noisy run: --repeats 50 gives medians and ranges. --format csv adds each run's interval and cost.")))
	}
	r.Add(p.sweepChart(sweep)...)
	if slices.ContainsFunc(sweep.Points, func(point study.SweepPoint) bool { return point.Exact == 0 }) {
		r.Add(p.paragraph(p.T("An exact risk below 1e-300 underflows, and has no relative errors.")))
	}
	if r.Add(notes.blocks()...); p.Settings.Pictures {
		r.Add(p.sweepFigures(sweep, tradeOff)...)
	}

	r.Data = [][]string{slices.Concat([]string{sweep.Setting.Name, "exact", "hit_rate"}, estimateKeys, []string{"median", "rmse", "coverage", "ess_median", "ess_low", "ess_high"})}
	for _, point := range sweep.Points {
		for i, m := range point.Methods {
			r.Data = append(r.Data, slices.Concat([]string{exact(point.Value), exact(point.Exact), exact(point.HitRate)}, p.estimateData(point.Estimates[i]),
				[]string{exact(m.Estimates.Median), exact(m.RMSE), exact(m.Coverage), exact(m.ESS.Median), exact(m.ESS.Low), exact(m.ESS.High)}))
		}
	}
	return r
}

// sweepMarks gives one footnote for each kind of warning that a method raised,
// with the values at which it did.
func (p Presenter) sweepMarks(sweep study.Sweep, method int, notes *footnotes) string {
	var kinds []words.Message
	var places [][]string
	for _, point := range sweep.Points {
		for _, tally := range point.Methods[method].Warnings {
			i := slices.IndexFunc(kinds, func(m words.Message) bool { return m.Template == tally.Text.Template })
			if i < 0 {
				i, kinds, places = len(kinds), append(kinds, tally.Text), append(places, nil)
			}
			places[i] = append(places[i], exact(point.Value))
		}
	}
	var texts []string
	for i, kind := range kinds {
		texts = append(texts, p.T("At {1}; the first: {2}", strings.Join(places[i], ", "), p.Say(kind)))
	}
	return notes.mark(texts...)
}

func hasESS(sweep study.Sweep, method int) bool {
	return slices.ContainsFunc(sweep.Points, func(point study.SweepPoint) bool { return point.Methods[method].ESS.Median.Exists() })
}

// sweepColumn is a column with a cell for each point.
type sweepColumn struct {
	title string
	cell  func(study.SweepPoint) string
}

// sweepTables lays out groups of columns beside the swept value, in as many
// tables as the terminal's width calls for.
func sweepTables(sweep study.Sweep, groups ...[]sweepColumn) (blocks []tables.Block) {
	build := func(columns []sweepColumn) tables.Table {
		t := tables.Table{Columns: []tables.Column{{Title: sweep.Setting.Name}}}
		for _, c := range columns {
			t.Columns = append(t.Columns, tables.Column{Title: c.title})
		}
		for _, point := range sweep.Points {
			row := []string{exact(point.Value)}
			for _, c := range columns {
				row = append(row, c.cell(point))
			}
			t.Rows = append(t.Rows, row)
		}
		return t
	}
	var columns []sweepColumn
	for _, group := range groups {
		if columns != nil && !build(slices.Concat(columns, group)).Fits() {
			blocks, columns = append(blocks, build(columns)), nil
		}
		columns = append(columns, group...)
	}
	return append(blocks, build(columns))
}

func (p Presenter) exactColumn() sweepColumn {
	return sweepColumn{p.T("Exact"), func(point study.SweepPoint) string { return risk(point.Exact) }}
}

// hitRateColumn may flag the advised band with +, and infinite variance with ∞.
func (p Presenter) hitRateColumn(flagged bool) sweepColumn {
	return sweepColumn{p.T("Hit rate"), func(point study.SweepPoint) string {
		flags := ""
		if flagged && point.Infinite {
			flags += "∞ "
		}
		if flagged && study.AdvisedLow <= point.HitRate && point.HitRate <= study.AdvisedHigh {
			flags += "+ "
		}
		return flags + words.Chance(point.HitRate, 3)
	}}
}

func (p Presenter) singleRuns(sweep study.Sweep, notes *footnotes, flagged bool) []tables.Block {
	groups := [][]sweepColumn{{p.exactColumn(), p.hitRateColumn(flagged)}}
	for i, m := range p.Settings.Methods {
		group := []sweepColumn{{p.method(m) + p.sweepMarks(sweep, i, notes), func(point study.SweepPoint) string { return chance(point.Estimates[i].Value) }}}
		if hasESS(sweep, i) {
			group = append(group, sweepColumn{p.T("ESS"), func(point study.SweepPoint) string { return about(point.Estimates[i].ESS) }})
		}
		groups = append(groups, group)
	}
	return sweepTables(sweep, groups...)
}

func (p Presenter) repeatedRuns(sweep study.Sweep, notes *footnotes) []tables.Block {
	blocks := sweepTables(sweep, []sweepColumn{p.exactColumn(), p.hitRateColumn(false)})
	for i, m := range p.Settings.Methods {
		columns := []sweepColumn{
			{p.T("Median"), func(point study.SweepPoint) string { return chance(point.Methods[i].Estimates.Median) }},
			{p.T("Range"), func(point study.SweepPoint) string {
				return chances.interval(point.Methods[i].Estimates.Low, point.Methods[i].Estimates.High)
			}},
			{p.T("RMSE"), func(point study.SweepPoint) string { return percent(relativeRMSE(point, i)) }},
		}
		if hasESS(sweep, i) {
			columns = append(columns,
				sweepColumn{p.T("Median ESS"), func(point study.SweepPoint) string { return about(point.Methods[i].ESS.Median) }},
				sweepColumn{p.T("Range"), func(point study.SweepPoint) string {
					return about(point.Methods[i].ESS.Low) + "–" + about(point.Methods[i].ESS.High)
				}})
		}
		blocks = append(append(blocks, tables.Heading(p.method(m)+p.sweepMarks(sweep, i, notes))), sweepTables(sweep, columns)...)
	}
	return append(blocks, p.paragraph(p.T("A range is the central 95% of {1} seeds. RMSE is relative to the exact risk.", words.Count(p.Settings.Repeats))))
}

func relativeRMSE(point study.SweepPoint, method int) float64 {
	return float64(point.Methods[method].RMSE) / point.Exact
}

// tradeOff shows hits against ESS, and stars each method's smallest error.
func (p Presenter) tradeOff(sweep study.Sweep, notes *footnotes) []tables.Block {
	groups := [][]sweepColumn{{p.hitRateColumn(true)}}
	for i, first := range sweep.Points[0].Methods {
		best := slices.MinFunc(sweep.Points, func(a, b study.SweepPoint) int { return cmp.Compare(a.Methods[i].RMSE, b.Methods[i].RMSE) })
		group := []sweepColumn{{p.method(first.Method) + p.sweepMarks(sweep, i, notes), func(point study.SweepPoint) string {
			if point.Value == best.Value && first.Method.UsesProposal() && point.Exact > 0 {
				return "* " + percent(relativeRMSE(point, i))
			}
			return percent(relativeRMSE(point, i))
		}}}
		if hasESS(sweep, i) {
			group = append(group, sweepColumn{p.T("ESS"), func(point study.SweepPoint) string { return about(point.Methods[i].ESS.Median) }})
		}
		groups = append(groups, group)
	}
	return sweepTables(sweep, groups...)
}

func (p Presenter) tradeOffKey(sweep study.Sweep) tables.Paragraph {
	var sentences []string
	if p.Settings.Repeats > 1 {
		sentences = append(sentences, p.T("Under each method stands its RMSE over {1} seeds, relative to the exact risk of {2}; * marks its smallest. ESS is the median.", words.Count(p.Settings.Repeats), risk(sweep.Points[0].Exact)))
	}
	sentences = append(sentences, p.T("+ marks the advised band of 10–30% hits, and ∞ weights of infinite variance."))
	if sweep.InfiniteFrom.Exists() {
		sentences = append(sentences, p.T("The variance turns infinite at bias {1}.", words.Digits(float64(sweep.InfiniteFrom), 2)))
	}
	return p.paragraph(sentences...)
}
