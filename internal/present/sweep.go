package present

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// Sweep is the report of sweep.
func (p Presenter) Sweep(sweep study.Sweep, tradeOff bool) tables.Report {
	p = p.near(rarest(sweep), 0)
	r := p.report(p.T("A sweep: {1}", p.swept(sweep)))
	r.Add(p.sweepSetting(sweep))
	var notes footnotes
	switch {
	case tradeOff && p.Settings.Repeats > 1:
		r.Add(p.tradeOff(sweep, &notes)...)
		r.Add(p.tradeOffKey(sweep, true))
	case tradeOff:
		r.Add(p.singleRuns(sweep, &notes, true)...)
		r.Add(p.tradeOffKey(sweep, true), p.paragraph(p.T("One seed cannot show where the error is smallest: add --repeats 100.")))
	case p.Settings.Repeats > 1:
		r.Add(p.repeatedRuns(sweep, &notes)...)
	default:
		r.Add(p.singleRuns(sweep, &notes, false)...)
		r.Add(p.paragraph(p.T("Each row is one noisy run: --repeats 50 gives medians and ranges. --format csv adds each run's interval and cost.")))
	}
	r.Add(p.sweepChart(sweep)...)
	if slices.ContainsFunc(sweep.Points, func(point study.SweepPoint) bool { return point.Exact == 0 }) && sweep.Problem.OnTheRoad() {
		r.Add(p.paragraph(p.T("An exact risk below 1e-300 underflows, and has no relative errors.")))
	}
	if r.Add(notes.blocks()...); p.Settings.Pictures {
		r.Add(p.sweepFigures(sweep, tradeOff)...)
	}

	r.Data = [][]string{slices.Concat([]string{sweep.Setting.Name, "exact", "hit_rate"}, answerKeys, []string{"median", "rmse", "coverage", "ess_median", "ess_low", "ess_high"})}
	for _, point := range sweep.Points {
		for i, m := range point.Methods {
			r.Data = append(r.Data, slices.Concat([]string{exact(point.Value), exact(point.Exact), exact(point.HitRate)}, p.answerData(point.Estimates[i]),
				[]string{exact(m.Estimates.Median), exact(m.RMSE), exact(m.Coverage), exact(m.ESS.Median), exact(m.ESS.Low), exact(m.ESS.High)}))
		}
	}
	return r
}

// sweepMarks gives one footnote for each kind of warning that a method raised,
// with the values at which it did.
func (p Presenter) sweepMarks(sweep study.Sweep, method int, notes *footnotes) string {
	var kinds []importance.Warning
	var places [][]string
	for _, point := range sweep.Points {
		for _, tally := range point.Methods[method].Warnings {
			i := slices.IndexFunc(kinds, func(w importance.Warning) bool { return w.Kind == tally.Text.Kind })
			if i < 0 {
				i, kinds, places = len(kinds), append(kinds, tally.Text), append(places, nil)
			}
			places[i] = append(places[i], exact(point.Value))
		}
	}
	var texts []string
	for i, kind := range kinds {
		texts = append(texts, p.T("At {1}; the first: {2}", p.List(places[i]), p.Warning(kind)))
	}
	return notes.mark(texts...)
}

func hasESS(sweep study.Sweep, method int) bool {
	return slices.ContainsFunc(sweep.Points, func(point study.SweepPoint) bool { return finite(point.Methods[method].ESS.Median) })
}

// sweepColumn is a column with a cell for each point.
type sweepColumn struct {
	title string
	cell  func(study.SweepPoint) string
}

// sweepTables lays out groups of columns beside the swept value, in as many
// tables as the terminal's width calls for.
func (p Presenter) sweepTables(sweep study.Sweep, groups ...[]sweepColumn) (blocks []tables.Block) {
	build := func(columns []sweepColumn) tables.Table {
		t := tables.Table{Columns: []tables.Column{{Title: p.swept(sweep)}}}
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

// sweepNotation is one for all the points.
func sweepNotation(sweep study.Sweep) notation { return notationOf(rarest(sweep), 0) }

// rarest is the problem with the least of the points' exact values.
func rarest(sweep study.Sweep) study.Problem {
	problem := sweep.Problem
	for _, point := range sweep.Points {
		problem.Exact = min(problem.Exact, point.Exact)
	}
	return problem
}

func (p Presenter) exactColumn(sweep study.Sweep) sweepColumn {
	return sweepColumn{p.T("Exact"), func(point study.SweepPoint) string { return sweepNotation(sweep)(point.Exact, 4) }}
}

// hitRateColumns are those about the proposal, where the problem has one.
func (p Presenter) hitRateColumns(sweep study.Sweep, tradeOff bool) (columns []sweepColumn) {
	if sweep.Problem.Traffic == nil {
		return nil
	}
	least := slices.MinFunc(sweep.Points, func(a, b study.SweepPoint) int { return cmp.Compare(a.HitRate, b.HitRate) })
	columns = []sweepColumn{{p.T("Hit rate"), func(point study.SweepPoint) string { return chancesNear(least.HitRate)(point.HitRate, 3) }}}
	if tradeOff {
		columns = append(columns, sweepColumn{p.T("Variance of w"), func(point study.SweepPoint) string { return either(point.Infinite, p.T("infinite"), p.T("finite")) }})
	}
	return columns
}

func (p Presenter) singleRuns(sweep study.Sweep, notes *footnotes, tradeOff bool) []tables.Block {
	groups := [][]sweepColumn{{p.exactColumn(sweep)}, p.hitRateColumns(sweep, tradeOff)}
	for i, m := range p.Settings.Methods {
		group := []sweepColumn{{p.method(m) + p.sweepMarks(sweep, i, notes), func(point study.SweepPoint) string { return sweepNotation(sweep)(point.Estimates[i].Value, 4) }}}
		if hasESS(sweep, i) {
			group = append(group, sweepColumn{p.T("ESS"), func(point study.SweepPoint) string { return about(point.Estimates[i].ESS) }})
		}
		groups = append(groups, group)
	}
	return p.sweepTables(sweep, groups...)
}

func (p Presenter) repeatedRuns(sweep study.Sweep, notes *footnotes) []tables.Block {
	blocks := p.sweepTables(sweep, []sweepColumn{p.exactColumn(sweep)}, p.hitRateColumns(sweep, false))
	for i, m := range p.Settings.Methods {
		columns := []sweepColumn{
			{p.T("Median"), func(point study.SweepPoint) string { return sweepNotation(sweep)(point.Methods[i].Estimates.Median, 4) }},
			{p.T("Range"), func(point study.SweepPoint) string {
				return sweepNotation(sweep).interval(rangeOf(point.Methods[i].Estimates))
			}},
			{p.T("RMSE"), func(point study.SweepPoint) string { return percent(relativeRMSE(point, i)) }},
			{p.T("Coverage"), func(point study.SweepPoint) string { return words.Percentage(point.Methods[i].Coverage, 2) }},
		}
		if hasESS(sweep, i) {
			columns = append(columns,
				sweepColumn{p.T("Median ESS"), func(point study.SweepPoint) string { return about(point.Methods[i].ESS.Median) }},
				sweepColumn{p.T("Range"), func(point study.SweepPoint) string {
					return either(finite(point.Methods[i].ESS.Low), about(point.Methods[i].ESS.Low)+"–"+about(point.Methods[i].ESS.High), words.None)
				}})
		}
		blocks = append(append(blocks, tables.Heading(p.method(m)+p.sweepMarks(sweep, i, notes))), p.sweepTables(sweep, columns[:4], columns[4:])...)
	}
	return append(blocks, p.paragraph(p.T("A range is the central 95% of {1}. RMSE is the typical error of one run, relative to the exact value. Coverage is how often its 95% interval held that.", p.seeds(p.Settings.Repeats))))
}

func relativeRMSE(point study.SweepPoint, method int) float64 {
	return point.Methods[method].RMSE / math.Abs(point.Exact)
}

// tradeOff shows hits against ESS, and stars each method's smallest error.
func (p Presenter) tradeOff(sweep study.Sweep, notes *footnotes) []tables.Block {
	groups := [][]sweepColumn{p.hitRateColumns(sweep, true)}
	for i, first := range sweep.Points[0].Methods {
		best := slices.MinFunc(sweep.Points, func(a, b study.SweepPoint) int { return cmp.Compare(a.Methods[i].RMSE, b.Methods[i].RMSE) })
		group := []sweepColumn{{p.method(first.Method) + p.sweepMarks(sweep, i, notes), func(point study.SweepPoint) string {
			return when(point.Value == best.Value && study.UsesProposal(first.Method) && point.Exact > 0, "*") + offBy(percent(relativeRMSE(point, i)))
		}}}
		if hasESS(sweep, i) {
			group = append(group, sweepColumn{p.T("ESS"), func(point study.SweepPoint) string { return about(point.Methods[i].ESS.Median) }})
		}
		groups = append(groups, group)
	}
	return p.sweepTables(sweep, groups...)
}

func (p Presenter) tradeOffKey(sweep study.Sweep, full bool) tables.Paragraph {
	return p.paragraph(
		when(p.Settings.Repeats > 1, p.T("Under each method: its typical error over {1}, relative to the exact risk; * marks the least. ESS is the median.", p.seeds(p.Settings.Repeats))),
		when(full, p.T("The published advice is a hit rate of 10–30%.")),
		when(full && finite(sweep.InfiniteFrom), p.T("The variance of the weights w turns infinite at bias {1}.", words.Digits(sweep.InfiniteFrom, 2))))
}

// swept names the setting in words, with its unit.
func (p Presenter) swept(sweep study.Sweep) string {
	return titled(p.Say(sweep.Setting.Label), sweep.Setting.Unit)
}

// sweepSetting lists the settings that stay as they are, and no other.
func (p Presenter) sweepSetting(sweep study.Sweep) tables.Paragraph {
	var staying []string
	for _, s := range slices.Concat(settings.World, []settings.Setting{settings.Extra, settings.Samples, settings.Budget, settings.Seed}) {
		_, unused := settings.Named(p.Settings.Problem.Unused(), s.Name)
		idle := s.Name == settings.Samples.Name && sweep.Problem.Traffic == nil || s.Name == settings.Extra.Name && p.Settings.Prior.Extra == 0
		if !unused && !idle && s.Replaces == "" && s.Name != sweep.Setting.Name && s.Name != sweep.Setting.Replaces {
			staying = append(staying, p.Say(s.Label)+" "+withUnit(exact(words.Round(s.Number(p.Settings), 15)), s.Unit))
		}
	}
	var mistakes []string
	for _, m := range p.Settings.Methods {
		mistakes = append(mistakes, p.mistake(m))
		if reckless := func(point study.SweepPoint) bool { a, _ := study.Find(point.Estimates, m); return a.WrongOnPurpose }; p.mistake(m) == "" && slices.ContainsFunc(sweep.Points, reckless) {
			mistakes = append(mistakes, p.T("With a factor on the doubt below 1, or nothing to explore with, {1} is wrong on purpose.", string(m)))
		}
	}
	return p.paragraph(append([]string{p.T("Problem: {1}. These stay as they are: {2}.", sweep.Problem.Name, strings.Join(staying, either(p.Language == words.Chinese, "；", "; ")))}, mistakes...)...)
}
