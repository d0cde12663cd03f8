package present

import (
	"math"
	"slices"
	"strconv"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// Repetition is the report of repeat.
func Repetition(p Pen, result study.Repetition) tables.Report {
	p = p.Near(result.Problem, result.Methods[len(result.Methods)-1].Estimates.Median)
	s, truth := result.Study, result.Exact
	r := p.Report(p.T("{1}, with a budget of {2} for each", p.Seeds(s.Repeats), p.Simulations(s.Budget)))
	var notes Footnotes
	r.Add(Problem(p, s), tables.Paragraph(Truth(p, result.Problem)+notes.Warn(p, result.Warnings)),
		Glosses(p, s.Methods))
	if math.IsNaN(truth) {
		r.Add(spreads(p, result, &notes)...)
	} else {
		r.Add(records(p, result, &notes)...)
	}
	r.Add(notes.Blocks()...)
	r.AddData("method", "wrong_on_purpose", "simulations", "bias", "rmse", "coverage", "efficiency", "ess_median",
		"ess_low", "ess_high", "exact", "warnings")
	for _, m := range result.Methods {
		r.AddData(m.Method.Name, strconv.FormatBool(m.WrongOnPurpose), exact(m.Simulations), exact(m.Bias),
			exact(m.RMSE), exact(m.Coverage),
			exact(m.Efficiency), exact(m.ESS.Median), exact(m.ESS.Low), exact(m.ESS.High), exact(truth),
			p.Join(tallies(p, m)...))
	}
	if s.Pictures && finite(truth) {
		r.Add(errorAgainstSimulations(p, result))
		for _, m := range result.Methods {
			r.Add(Intervals(p, s, m))
		}
	}
	return r
}

// records holds each method against the exact value.
func records(p Pen, result study.Repetition, notes *Footnotes) blocks {
	// Errors are relative for a built-in risk, and else in the target's units.
	size := func(x float64) string { return percent(x / result.Exact) }
	units, unit := p.T("Both are relative to the exact risk."), result.Question.Unit
	if !result.OnTheRoad() || result.Exact == 0 {
		size = func(x float64) string { return NotationOf(result.Problem, 0)(x, 3) }
		units = either(unit != "", p.T("Both are in {1}.", unit),
			p.T("Both are differences, written as the exact value is."))
	}
	t := p.Table("Method", "Sims", "Mean error", "RMSE", "Coverage", "Efficiency")
	ess := p.Table("Effective draws", "Median", "Central 95% of seeds")
	for _, m := range result.Methods {
		t.Add(Label(p, m.Method, m.WrongOnPurpose)+notes.Mark(tallies(p, m)...), about(m.Simulations),
			words.Signed(size(m.Bias))+when(m.BiasDetected, "*"),
			size(m.RMSE), words.Percentage(m.Coverage, 3), about(m.Efficiency))
		if finite(m.ESS.Median) {
			ess.Add(p.T("{1} of {2}", ESS(p, m.Method), m.Method.Name), about(m.ESS.Median), about(m.ESS.Low)+"–"+about(m.ESS.High))
		}
	}
	list := blocks{t, p.Paragraph(p.T("The mean error shows whether a method leans one way; a * marks more of it than luck explains. RMSE is the typical error of one run."), units,
		p.T("Coverage is how often a run had a 95% interval that held the exact value; luck alone moves it by about {1} points.",
			words.Digits(100*math.Sqrt(0.05*0.95/float64(result.Repeats)), 2)),
		p.T("Efficiency is the random draws that one simulation is worth; it is left out where most runs saw only one outcome."))}
	if ess.Rows != nil {
		list = append(list, ess)
	}
	return append(list, p.Paragraph(savings(p, result)...))
}

// spreads is for a problem whose exact value nobody knows.
func spreads(p Pen, result study.Repetition, notes *Footnotes) blocks {
	t := p.Table("Method", "Sims", "Median", "Central 95% of seeds")
	write := NotationOf(result.Problem, result.Methods[len(result.Methods)-1].Estimates.Median)
	for _, m := range result.Methods {
		t.Add(Label(p, m.Method, m.WrongOnPurpose)+notes.Mark(tallies(p, m)...), about(m.Simulations),
			write(m.Estimates.Median, 4), write.Interval(m.Estimates.Interval))
	}
	return blocks{t, p.Text("The exact value is not known, so only the spread between the seeds can be compared. A method that always misses the same danger shows a small one too.")}
}

func tallies(p Pen, m study.Summary) (texts []string) {
	for _, tally := range m.Warnings {
		texts = append(texts, p.T("In {1} of {2} runs; the first: {3}", count(tally.Runs), count(len(m.Runs)),
			Warning(p, tally.Text)))
	}
	if slices.ContainsFunc(m.Runs, func(a study.Answer) bool { return !finite(a.Value) }) {
		texts = append(texts, p.T("The errors leave out the runs that had no estimate."))
	}
	return texts
}

// savings answers "how many simulations would this have saved me?".
func savings(p Pen, result study.Repetition) (sentences []string) {
	var best study.Summary
	rounds := false
	for _, m := range result.Methods {
		if m.Method != study.Random && !m.WrongOnPurpose && !m.Method.Cheats && finite(m.Efficiency) &&
			m.Efficiency > best.Efficiency && m.Runs[0].Rule != importance.Census {
			best = m
		}
		rounds = rounds || m.Method.InRounds()
		sentences = append(sentences, p.Say(m.Method.Caveat(m.WrongOnPurpose)),
			p.If(m.Runs[0].Rule == importance.Census, "{1} simulated every row that counts, so it is exact.",
				m.Method.Name))
	}
	if best.Efficiency > 1 {
		sentences = append(sentences,
			p.T("To match the error of {1} on {2} simulations, random sampling needs about {3} draws.",
				best.Method.Name, about(best.Simulations), about(best.Simulations*best.Efficiency)))
	} else if best.Method != nil {
		sentences = append(sentences, p.T("No sound method here saves simulations over random sampling."))
	}
	return append(sentences,
		when(rounds, either(result.KnownSmooth || result.Smooth,
			p.T("Active methods are scored on the narrow interval."),
			p.T("Active methods are scored on the cautious interval."))),
		p.If(result.Table != nil,
			"Sims counts distinct rows: a row drawn again uses up budget, but no simulation. active never draws a row twice, which is part of its gain."))
}

func errorAgainstSimulations(p Pen, result study.Repetition) tables.Figure {
	f := p.Figure("error", p.T("Error against simulations, over {1}", p.Seeds(result.Repeats)),
		tables.Axis{Label: p.T("Simulations"), Log: true},
		tables.Axis{Label: p.T("Typical error / exact value"), Log: true, Percent: true})
	scale := math.Abs(result.Exact)
	if scale == 0 {
		scale, f.Y = 1, tables.Axis{Label: p.T("Typical error"), Log: true}
	}
	for i, m := range result.Methods {
		line := tables.Series{Label: Label(p, m.Method, m.WrongOnPurpose), Shape: tables.MarkedLine,
			Look: m.Method.Look}
		for _, budget := range slices.Concat([][]study.Summary{result.Methods}, result.Smaller) {
			line.AddSized(budget[i].Simulations, budget[i].RMSE/scale, 1.3)
		}
		f.Add(line)
	}
	return f
}

// Intervals shows the first seeds' intervals against the truth.
func Intervals(p Pen, s *study.Study, m study.Summary) tables.Figure {
	truth := s.Exact
	runs := m.Runs[:min(len(m.Runs), 100)]
	series := []tables.Series{{Label: Standing(p, study.Covers), Look: tables.Blue},
		{Label: Standing(p, study.Misses), Look: tables.Vermilion}, Markers("", tables.Blue),
		Markers("", tables.Vermilion)}
	for i, a := range runs {
		x, miss := float64(i+1), 1
		if a.Holds(truth) {
			miss = 0
		}
		series[miss].Points = append(series[miss].Points, tables.Point{X: x, Y: a.Low}, tables.Point{X: x, Y: a.High},
			tables.Point{X: x, Y: math.NaN()})
		series[2+miss].AddSized(x, a.Value, 0.4+0.6*float64(miss))
	}
	return p.Figure("intervals-"+m.Method.Name,
		p.T("{1}: {2} of the intervals hold", Label(p, m.Method, m.WrongOnPurpose), words.Percentage(m.Coverage, 2)),
		tables.Axis{Label: p.T("Run"), Max: float64(len(runs) + 1)},
		tables.Axis{Label: Target(p, s.Problem), Percent: s.Target.IsRate()},
		append(series, ExactLine(p, truth, 0, float64(len(runs)+1)))...)
}
