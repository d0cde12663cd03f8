package present

import (
	"math"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// verdict gives the verdict, what it rests on, and what an undecided one would take.
func verdict(p Pen, run study.ActiveRun) string {
	if run.Limit == nil {
		return ""
	}
	v, limit := run.Limit, limitText(p, run, run.Limit.Limit)
	finding, remedy := p.T("Verdict: undecided, against the limit of {1}.", limit), whatItTakes(p, run)
	switch {
	case run.Stop == study.Withheld:
		return p.Join(finding, p.T("The runs would show that it is below, but they may not answer the question that you meant."))
	case v.Side == importance.Below:
		finding, remedy = p.T("Verdict: below the limit of {1}.", limit), ""
	case v.Side == importance.Above:
		finding, remedy = p.T("Verdict: above the limit of {1}.", limit), ""
	}
	return p.Join(finding, p.If(run.Target.IsVersus(), "That is about A's rate less B's."), proved(p, run),
		tablesError(p, run),
		p.If(v.Retried > 0, "Runs that failed and were tried again count against a verdict, since the crash may be the very failure: {1}.",
			count(v.Retried)), remedy)
}

// proved gives the interval that the verdict follows from.
func proved(p Pen, run study.ActiveRun) string {
	v, write, unit := run.Limit, notationFor(run), run.Question.Unit
	beside := func(end float64) string { // with digits enough to tell it from the limit
		digits := 3
		for (words.Round(end, digits)-v.Limit)*(end-v.Limit) <= 0 && digits < 12 {
			digits++
		}
		return words.WithUnit(write(end, digits), unit)
	}
	switch {
	case !v.Exists() || run.IsExact() && v.EqualRows == 0:
		return ""
	case v.Side == importance.Below:
		return p.T("At 95% confidence the value is at most {1}, {2}.", beside(v.High), cautiousCondition(p, run))
	case v.Side == importance.Above:
		return p.T("At 95% confidence the value is at least {1}, {2}.", beside(v.Low), cautiousCondition(p, run))
	}
	return p.T("All that is proved, at 95% confidence, is {1}.", words.WithUnit(write.Interval(v.Interval), unit))
}

func tablesError(p Pen, run study.ActiveRun) string {
	v := run.Limit
	switch {
	case run.Table == nil || run.BuiltIn || !v.Exists():
		return ""
	case run.WholeTable:
		return p.T("It takes your word that the rows are the whole population, and that the simulator is not random.")
	}
	return p.Join(p.T("That allows for the rows being a sample, or the simulator random. The table counts as {1} rows of equal weight.",
		count(int(math.Round(v.EqualRows)))),
		p.T("The figures below are of the rows alone."),
		p.If(v.Side == importance.Undecided,
			"If they are the whole population, and the simulator is not random, add --whole-table."))
}

func whatItTakes(p Pen, run study.ActiveRun) string {
	v, more := run.Limit, run.Limit.MoreRuns
	switch {
	case math.IsInf(more, 0) && v.EqualRows > 0:
		return p.T("Otherwise more runs are unlikely to help: it takes more rows, or a space.")
	case run.IsExact():
		return p.T("The value equals it.")
	case run.Stop == active.Exhausted || run.Stop == "" && p.OnPage: // or there are more rounds to show
		return ""
	case !finite(more):
		return p.Join(p.T("There is no telling yet how many more runs it would take."),
			p.If(run.Stop == active.BudgetSpent && !p.OnPage && !run.SecondQuestion, "The study goes on with a larger --budget."))
	case more > float64(active.MostBudget-run.Simulations):
		return p.T("It would take about {1} more runs, but a study has at most {2}.", words.Worth(more),
			count(active.MostBudget))
	}
	return p.Join(p.T("If the estimate is right, it takes about {1} more runs.", words.Worth(more)),
		p.If(run.Stop == active.BudgetSpent &&
			!p.OnPage, "The study goes on with a larger budget, such as --budget {1}.", budgetFor(run, more)))
}

func provable(p Pen, run study.ActiveRun) string {
	v := run.Provable
	if v == nil || run.Settings.Smooth || v.Side != importance.Undecided {
		return ""
	}
	affordable := v.MoreRuns <= float64(active.MostBudget-run.Simulations) // false if there is no forecast
	if !affordable {
		return ""
	}
	return p.T("To show that the rate is below {1} takes about {2} more: --limit {1} --budget {3}",
		limitText(p, run, v.Limit), words.Worth(v.MoreRuns), budgetFor(run, v.MoreRuns))
}

// limitText writes one with no more digits than it has.
func limitText(p Pen, run study.ActiveRun, limit float64) string {
	digits := 1
	for words.Round(limit, digits) != limit {
		digits++
	}
	return words.WithUnit(notationFor(run)(limit, digits), run.Question.Unit)
}

// budgetFor is generous: the forecast is rough, and a run stops as soon as it knows.
func budgetFor(run study.ActiveRun, more float64) string {
	const leeway = 2
	return exact(min(words.Round(leeway*(float64(len(run.Draws))+more), 1), active.MostBudget))
}

// Wealth shows the gamblers who bet on either side of the run's limit, on an axis of so many simulations.
func Wealth(p Pen, run study.ActiveRun, simulations int) tables.Figure {
	const least, most = 0.01, 500
	limit, end := notationFor(run)(run.Limit.Limit, 3), float64(max(simulations, 1))*1.04
	f := p.Figure("wealth", p.T("Two gamblers, and the limit {1}", limit),
		tables.Axis{Label: p.T("Simulations"), Max: end},
		tables.Axis{Label: p.T("Wealth"), Log: true, Min: least, Max: most})
	for i, side := range []importance.Side{importance.Below, importance.Above} {
		line := tables.Series{Label: either(side == importance.Below, p.T("bets on below"), p.T("bets on above")),
			Shape: tables.MarkedLine, Look: tables.Look(i), Points: []tables.Point{{Y: 1}}}
		for k, wealth := range run.Wealth(side, run.Limit.Limit) {
			line.Add(float64(run.Rounds[k].Simulations), max(wealth, least/2))
		}
		f.Add(line)
	}
	enough := active.BelowWealth
	if run.Value > run.Limit.Limit {
		enough = active.AboveWealth
	}
	proof := ExactLine(p, float64(enough), 0, end)
	proof.Label = p.T("{1}: shown", count(enough))
	f.Add(proof)
	return f
}
