package grade

import (
	"fmt"

	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/search"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// Report is that of grade.
func (r Result) Report(p present.Pen) tables.Report {
	l, level := levels[r.Level-1], count(r.Level)
	report := p.Report(words.Either(r.Passed, p.T("Level {1}: passed", level), p.T("Level {1}: not passed", level)))
	report.Add(p.Paragraph(p.Say(l.about),
		p.T("Your program ran on {1} seeds, with a budget of {2} simulations for each. The car changes with the seed, and the risk with it, so errors are given as shares of the exact risk.",
			count(seeds), count(l.budget)), p.Say(present.Seed(r.Seed))), r.markTable(p))
	for _, f := range r.Findings {
		report.Add(tables.Warning{Mark: "→", Text: p.Say(f.Text)})
	}
	t := p.Table("Method", "Seeds", "Sims", "Mean error", "Typical error", "Coverage", "Efficiency")
	report.AddData("method", "seeds", "simulations", "bias", "rmse", "coverage", "efficiency")
	for _, m := range r.Methods {
		t.Add(m.Method.Name, count(len(m.Runs)), words.About(m.Simulations), words.Signed(percent(m.Bias)),
			percent(m.RMSE), words.Percentage(m.Coverage, 2), words.About(m.Efficiency))
		report.AddData(m.Method.Name, fmt.Sprint(len(m.Runs)), words.Exact(m.Simulations), words.Exact(m.Bias),
			words.Exact(m.RMSE), words.Exact(m.Coverage), words.Exact(m.Efficiency))
	}
	report.Add(p.Heading("Beside our own methods, on the same problems"), t, p.Paragraph(
		p.T("The typical error is the root of the mean squared error. Coverage is how often the 95% interval held."),
		p.T("Efficiency is the random draws that one simulation is worth; it is left out where most runs saw only one outcome."),
		p.T("The interval of random is an exact one, which holds even with no hit. active is slow, so it gets few seeds, and its figures are rough."),
		p.If(l.isWindy, "tuned aims at one kind of failure, which is not enough here.")))
	report.Add(r.plane(p), r.intervals(p))
	return report
}

func (r Result) markTable(p present.Pen) tables.Table {
	t, summary := p.Table("Asked for", "Yours", "Needed", "Met").EndingInText(), r.Methods[0]
	met := func(is bool) string { return words.Either(is, p.T("yes"), p.T("no")) }
	unbiased := met(r.isUnbiased)
	if r.isUnbiased && !r.isPrecise || r.isBlind() { // the errors could hide a large bias
		unbiased = p.T("cannot tell")
	}
	t.Add(p.T("Right on average: mean error"), words.Signed(percent(summary.Bias)),
		p.T("within ±{1}", percent(r.mostBias)), unbiased)
	t.Add(p.T("A small typical error"), percent(summary.RMSE), p.T("at most {1}", percent(r.mostError)),
		met(r.isPrecise))
	t.Add(p.T("Intervals that hold the risk"), count(r.held), p.T("at least {1}", count(leastHeld)), met(r.covers))
	t.Add(p.T("Intervals that say something"), "±"+percent(r.reach),
		p.T("at most {1}", "±"+percent(mostReach*r.mostError)), met(r.isInformative))
	return t
}

// plane shows the draws of the first seed. In the wind, it shows the input that bears most on each kind of failure.
func (r Result) plane(p present.Pen) tables.Figure {
	a, first := r.attempts[0], 0
	var f tables.Figure
	if a.OnTheRoad() {
		f = a.Plane.Figure(p.Language)
	} else {
		first = 1
		f = p.Figure("", "", tables.Axis{Label: p.T("Closing speed (m/s)")}, tables.Axis{Label: p.T("Wind (m/s)")})
		danger := present.Markers(p.T("where the risk lies"), tables.Grey)
		real, mass := a.real(true)
		for _, i := range search.Resample(mass, present.MostMarkers/2) {
			danger.Add(real[i].Inputs[1], real[i].Inputs[2])
		}
		f.Add(danger)
	}
	var draws []study.Point
	for _, run := range present.Spaced(a.runs, present.MostMarkers) {
		draws = append(draws, study.Point{Inputs: run.Inputs[first:], Hit: a.Target.IsHit(run.Outputs)})
	}
	f.Name, f.Title = "draws", p.T("{1} of your {2} draws on the first seed", count(len(draws)), count(len(a.runs)))
	f.Add(present.DrawSeries(p, draws, 0)...)
	return f
}

func (r Result) intervals(p present.Pen) tables.Figure {
	f := present.Intervals(p, &study.Study{Problem: study.Problem{Exact: 1, Target: r.attempts[0].Target}},
		r.Methods[0])
	f.Y = tables.Axis{Label: p.T("Estimate / exact risk")}
	return f
}
