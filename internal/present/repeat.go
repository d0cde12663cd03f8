package present

import (
	"math"
	"slices"
	"strconv"

	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// Repetition is the report of repeat.
func (p Presenter) Repetition(result study.Repetition) tables.Report {
	s, truth := p.Settings, float64(result.Exact)
	r := p.report(p.T("Seeds: {1}. Budget of simulations for each: {2}", words.Count(s.Repeats), words.Count(s.Active.Budget)))
	var notes footnotes
	r.Add(p.problem(result.Problem), tables.Paragraph(p.truth(result.Problem)+notes.mark(p.sayAll(result.Warnings)...)))

	// Errors are relative for the braking risk, and in the target's units on a table.
	size, units := func(x study.Number) string { return percent(x / result.Exact) }, p.T("Bias and RMSE are relative to the exact value.")
	if result.Problem.Table != nil || truth == 0 {
		size, units = func(x study.Number) string { return words.Digits(float64(x), 3) }, p.T("Bias and RMSE are absolute; a rate counts as a fraction.")
	}
	t := table(p.T("Method"), p.T("Sims"), p.T("Bias"), p.T("RMSE"), p.T("Coverage"), p.T("Efficiency"))
	ess := table(p.T("Method"), p.T("Median ESS"), p.T("Central 95% of seeds"))
	r.Data = [][]string{{"method", "wrong_on_purpose", "simulations", "bias", "rmse", "coverage", "efficiency", "ess_median", "ess_low", "ess_high", "exact", "warnings"}}
	for _, m := range result.Methods {
		bias := words.Signed(size(m.Bias))
		if m.BiasDetected {
			bias += "*"
		}
		t.Rows = append(t.Rows, []string{p.method(m.Method) + notes.mark(p.tallies(m)...), words.Count(int(math.Round(m.Simulations))), bias, size(m.RMSE), words.Chance(m.Coverage, 3), about(m.Efficiency)})
		if m.ESS.Median.Exists() {
			ess.Rows = append(ess.Rows, []string{string(m.Method), about(m.ESS.Median), about(m.ESS.Low) + "–" + about(m.ESS.High)})
		}
		r.Data = append(r.Data, []string{string(m.Method), strconv.FormatBool(m.WrongOnPurpose), exact(m.Simulations), exact(m.Bias), exact(m.RMSE), exact(m.Coverage),
			exact(m.Efficiency), exact(m.ESS.Median), exact(m.ESS.Low), exact(m.ESS.High), exact(truth), p.Join(p.tallies(m)...)})
	}
	if r.Add(t); len(ess.Rows) > 0 {
		r.Add(ess)
	}
	r.Add(p.paragraph(p.savings(result)...), p.paragraph(units,
		p.T("A * marks a bias beyond 3·RMSE/√seeds."),
		p.T("Coverage is how often a run had a 95% interval that held the exact value; chance alone moves it by about {1} points.", words.Digits(100*math.Sqrt(0.05*0.95/float64(s.Repeats)), 2)),
		p.T("Efficiency is the random draws that one simulation is worth; it is left out where most runs saw only one outcome.")))
	r.Add(notes.blocks()...)
	if s.Pictures {
		r.Add(p.errorAgainstSimulations(result))
		for _, m := range result.Methods {
			r.Add(p.intervals(m, truth, result.Problem.Target.IsRate()))
		}
	}
	return r
}

func (p Presenter) tallies(m study.Summary) (texts []string) {
	for _, tally := range m.Warnings {
		texts = append(texts, p.T("In {1} of {2} runs; the first: {3}", words.Count(tally.Runs), words.Count(p.Settings.Repeats), p.Say(tally.Text)))
	}
	if slices.ContainsFunc(m.Runs, func(e study.Estimate) bool { return !e.Value.Exists() }) {
		texts = append(texts, p.T("Bias and RMSE leave out the runs that had no estimate."))
	}
	return texts
}

// savings answers "how many simulations would this have saved me?".
func (p Presenter) savings(result study.Repetition) (sentences []string) {
	var best study.Summary
	for _, m := range result.Methods {
		if m.Method != study.Random && !m.WrongOnPurpose && m.Efficiency.Exists() && m.Efficiency > best.Efficiency {
			best = m
		}
		if result.Problem.Table != nil && int(m.Simulations) == result.Problem.Population.Size() {
			sentences = append(sentences, p.T("{1} simulated every row that counts, so it is exact.", string(m.Method)))
		}
		if m.Method == study.ActiveNaive {
			sentences = append(sentences, p.naive())
		} else if m.WrongOnPurpose {
			sentences = append(sentences, p.T("biased is wrong on purpose: it takes a hit rate for the risk."))
		}
	}
	if best.Efficiency > 1 {
		sentences = append(sentences, p.T("To match the error of {1} on {2} simulations, random sampling needs about {3} draws.", string(best.Method), about(best.Simulations), about(best.Simulations*float64(best.Efficiency))))
	} else if best.Method != "" {
		sentences = append(sentences, p.T("No method here saves simulations over random sampling."))
	}
	if result.Problem.Table != nil {
		sentences = append(sentences, p.T("Sims counts distinct rows: a row drawn again uses up budget, but no simulation. active never draws a row twice, which is part of its gain."))
	}
	return sentences
}

func (p Presenter) errorAgainstSimulations(result study.Repetition) tables.Figure {
	f := tables.Figure{
		Name: "error", Title: p.T("Error against simulations, over {1} seeds", words.Count(p.Settings.Repeats)),
		X: tables.Axis{Label: p.T("Simulations"), Log: true}, Y: tables.Axis{Label: p.T("RMSE / exact value"), Log: true, Percent: true},
	}
	scale := math.Abs(float64(result.Exact))
	if scale == 0 {
		scale, f.Y = 1, tables.Axis{Label: p.T("RMSE"), Log: true}
	}
	for i, m := range result.Methods {
		line := tables.Series{Label: p.method(m.Method), Shape: tables.MarkedLine, Look: lookOf(m.Method)}
		for _, budget := range slices.Concat([][]study.Summary{result.Methods}, result.Smaller) {
			line.Points = append(line.Points, tables.Point{X: budget[i].Simulations, Y: float64(budget[i].RMSE) / scale, Size: 1.3})
		}
		f.Series = append(f.Series, line)
	}
	return f
}

// intervals shows the first seeds' intervals against the truth.
func (p Presenter) intervals(m study.Summary, truth float64, rate bool) tables.Figure {
	runs := m.Runs[:min(len(m.Runs), 50)]
	series := []tables.Series{
		{Label: p.T("holds the exact value"), Look: tables.Blue}, {Label: p.T("misses it"), Look: tables.Vermilion},
		{Shape: tables.Markers, Look: tables.Blue}, {Shape: tables.Markers, Look: tables.Vermilion},
	}
	for i, e := range runs {
		x, miss := float64(i+1), 1
		if e.Covers(truth) {
			miss = 0
		}
		series[miss].Points = append(series[miss].Points, tables.Point{X: x, Y: float64(e.Low)}, tables.Point{X: x, Y: float64(e.High)}, tables.Point{X: x, Y: math.NaN()})
		series[2+miss].Points = append(series[2+miss].Points, tables.Point{X: x, Y: float64(e.Value), Size: 0.8 + 0.6*float64(miss)})
	}
	return tables.Figure{
		Name: "intervals-" + string(m.Method), Title: p.T("{1}: 95% intervals, of which {2} hold", p.method(m.Method), words.Chance(m.Coverage, 3)),
		X: tables.Axis{Label: p.T("Run"), Max: float64(len(runs) + 1)}, Y: tables.Axis{Label: p.T("Estimate"), Percent: rate},
		Series: append(series, p.exactLine(truth, 0, float64(len(runs)+1))),
	}
}
