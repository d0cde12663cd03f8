package present

import (
	"math"
	"slices"
	"strconv"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// Repetition is the report of repeat.
func (p Presenter) Repetition(result study.Repetition) tables.Report {
	p = p.near(result.Problem, result.Methods[len(result.Methods)-1].Estimates.Median)
	s, truth := p.Settings, result.Exact
	r := p.report(p.T("{1}, with a budget of {2} for each", p.seeds(s.Repeats), p.simulations(s.Active.Budget)))
	var notes footnotes
	r.Add(p.problem(result.Problem), tables.Paragraph(p.truth(result.Problem)+notes.mark(p.warnings(result.Warnings)...)), p.glosses(s.Methods))
	if math.IsNaN(truth) {
		r.Add(p.spreads(result, &notes)...)
	} else {
		r.Add(p.records(result, &notes)...)
	}
	r.Add(notes.blocks()...)
	r.Data = [][]string{{"method", "wrong_on_purpose", "simulations", "bias", "rmse", "coverage", "efficiency", "ess_median", "ess_low", "ess_high", "exact", "warnings"}}
	for _, m := range result.Methods {
		r.Data = append(r.Data, []string{string(m.Method), strconv.FormatBool(m.WrongOnPurpose), exact(m.Simulations), exact(m.Bias), exact(m.RMSE), exact(m.Coverage),
			exact(m.Efficiency), exact(m.ESS.Median), exact(m.ESS.Low), exact(m.ESS.High), exact(truth), p.Join(p.tallies(m)...)})
	}
	if s.Pictures && finite(truth) {
		r.Add(p.errorAgainstSimulations(result))
		for _, m := range result.Methods {
			r.Add(p.intervals(m, truth, result.Problem))
		}
	}
	return r
}

// records holds each method against the exact value.
func (p Presenter) records(result study.Repetition, notes *footnotes) []tables.Block {
	// Errors are relative for a built-in risk, and else in the target's units.
	size, units := func(x float64) string { return percent(x / result.Exact) }, p.T("Both are relative to the exact risk.")
	if unit := result.Problem.Question.Unit; !result.Problem.OnTheRoad() || result.Exact == 0 {
		size, units = func(x float64) string { return notationOf(result.Problem, 0)(x, 3) }, either(unit != "", p.T("Both are in {1}.", unit), p.T("Both are differences, written as the exact value is."))
	}
	t := table(p.T("Method"), p.T("Sims"), p.T("Mean error"), p.T("RMSE"), p.T("Coverage"), p.T("Efficiency"))
	ess := table(p.T("Method"), p.T("Median ESS"), p.T("Central 95% of seeds"))
	for _, m := range result.Methods {
		t.Rows = append(t.Rows, []string{p.method(m.Method) + notes.mark(p.tallies(m)...), about(m.Simulations), words.Signed(size(m.Bias)) + when(m.BiasDetected, "*"),
			size(m.RMSE), words.Percentage(m.Coverage, 3), about(m.Efficiency)})
		if finite(m.ESS.Median) {
			ess.Rows = append(ess.Rows, []string{string(m.Method), about(m.ESS.Median), about(m.ESS.Low) + "–" + about(m.ESS.High)})
		}
	}
	list := blocks(t, p.paragraph(p.T("The mean error shows whether a method leans one way; a * marks more of it than luck explains. RMSE is the typical error of one run."), units,
		p.T("Coverage is how often a run had a 95% interval that held the exact value; luck alone moves it by about {1} points.", words.Digits(100*math.Sqrt(0.05*0.95/float64(p.Settings.Repeats)), 2)),
		p.T("Efficiency is the random draws that one simulation is worth; it is left out where most runs saw only one outcome.")))
	if ess.Rows != nil {
		list = append(list, ess)
	}
	return append(list, p.paragraph(p.savings(result)...))
}

// spreads is for a problem whose exact value nobody knows.
func (p Presenter) spreads(result study.Repetition, notes *footnotes) []tables.Block {
	t, write := table(p.T("Method"), p.T("Sims"), p.T("Median"), p.T("Central 95% of seeds")), notationOf(result.Problem, result.Methods[len(result.Methods)-1].Estimates.Median)
	for _, m := range result.Methods {
		t.Rows = append(t.Rows, []string{p.method(m.Method) + notes.mark(p.tallies(m)...), about(m.Simulations), write(m.Estimates.Median, 4), write.interval(rangeOf(m.Estimates))})
	}
	return blocks(t, p.paragraph(p.T("The exact value is not known, so only the spread between the seeds can be compared. A method that always misses the same danger shows a small one too.")))
}

func rangeOf(s study.Spread) importance.Interval {
	return importance.Interval{Low: s.Low, High: s.High}
}

func (p Presenter) tallies(m study.Summary) (texts []string) {
	for _, tally := range m.Warnings {
		texts = append(texts, p.T("In {1} of {2} runs; the first: {3}", count(tally.Runs), count(p.Settings.Repeats), p.Warning(tally.Text)))
	}
	if slices.ContainsFunc(m.Runs, func(a study.Answer) bool { return !finite(a.Value) }) {
		texts = append(texts, p.T("The errors leave out the runs that had no estimate."))
	}
	return texts
}

// savings answers "how many simulations would this have saved me?".
func (p Presenter) savings(result study.Repetition) (sentences []string) {
	var best study.Summary
	rounds := false
	for _, m := range result.Methods {
		if m.Method != settings.Random && p.mistake(m.Method) == "" && finite(m.Efficiency) && m.Efficiency > best.Efficiency && m.Runs[0].Rule != importance.Census {
			best = m
		}
		rounds = rounds || m.Method.InRounds()
		sentences = append(sentences, p.mistake(m.Method), when(m.Runs[0].Rule == importance.Census, p.T("{1} simulated every row that counts, so it is exact.", string(m.Method))))
	}
	if best.Efficiency > 1 {
		sentences = append(sentences, p.T("To match the error of {1} on {2} simulations, random sampling needs about {3} draws.", string(best.Method), about(best.Simulations), about(best.Simulations*best.Efficiency)))
	} else if best.Method != "" {
		sentences = append(sentences, p.T("No sound method here saves simulations over random sampling."))
	}
	return append(sentences,
		when(rounds, either(result.Problem.Smooth || p.Settings.Active.Smooth, p.T("Active methods are scored on the narrow interval."), p.T("Active methods are scored on the cautious interval."))),
		when(result.Problem.Table != nil, p.T("Sims counts distinct rows: a row drawn again uses up budget, but no simulation. active never draws a row twice, which is part of its gain.")))
}

func (p Presenter) errorAgainstSimulations(result study.Repetition) tables.Figure {
	f := p.figure("error", p.T("Error against simulations, over {1}", p.seeds(p.Settings.Repeats)),
		tables.Axis{Label: p.T("Simulations"), Log: true}, tables.Axis{Label: p.T("Typical error / exact value"), Log: true, Percent: true})
	scale := math.Abs(result.Exact)
	if scale == 0 {
		scale, f.Y = 1, tables.Axis{Label: p.T("Typical error"), Log: true}
	}
	for i, m := range result.Methods {
		line := tables.Series{Label: p.method(m.Method), Shape: tables.MarkedLine, Look: lookOf(m.Method)}
		for _, budget := range slices.Concat([][]study.Summary{result.Methods}, result.Smaller) {
			line.Points = append(line.Points, tables.Point{X: budget[i].Simulations, Y: budget[i].RMSE / scale, Size: 1.3})
		}
		f.Series = append(f.Series, line)
	}
	return f
}

// intervals shows the first seeds' intervals against the truth.
func (p Presenter) intervals(m study.Summary, truth float64, problem study.Problem) tables.Figure {
	runs := m.Runs[:min(len(m.Runs), 100)]
	series := []tables.Series{{Label: p.Standing(study.Covers), Look: tables.Blue}, {Label: p.Standing(study.Misses), Look: tables.Vermilion}, markers("", tables.Blue), markers("", tables.Vermilion)}
	for i, a := range runs {
		x, miss := float64(i+1), 1
		if a.Holds(truth) {
			miss = 0
		}
		series[miss].Points = append(series[miss].Points, tables.Point{X: x, Y: a.Low}, tables.Point{X: x, Y: a.High}, tables.Point{X: x, Y: math.NaN()})
		series[2+miss].Points = append(series[2+miss].Points, tables.Point{X: x, Y: a.Value, Size: 0.4 + 0.6*float64(miss)})
	}
	return p.figure("intervals-"+string(m.Method), p.T("{1}: {2} of the intervals hold", p.method(m.Method), words.Percentage(m.Coverage, 2)),
		tables.Axis{Label: p.T("Run"), Max: float64(len(runs) + 1)}, tables.Axis{Label: p.target(problem), Percent: problem.Target.IsRate()},
		append(series, p.exactLine(truth, 0, float64(len(runs)+1)))...)
}
