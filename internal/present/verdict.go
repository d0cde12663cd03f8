package present

import (
	"math"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
)

// verdictOnLimit gives the verdict, what it rests on, and what an undecided one would take.
func (p Presenter) verdictOnLimit(run study.ActiveRun) []string {
	v, limit := run.Limit, p.limit(run, run.Limit.Limit)
	finding, remedy := p.T("Verdict: undecided, against the limit of {1}.", limit), p.whatItTakes(run)
	switch {
	case run.Stop == study.Withheld:
		return []string{finding, p.T("The runs would show that it is below, but they may not answer the question that you meant.")}
	case v.Side == importance.Below:
		finding, remedy = p.T("Verdict: below the limit of {1}.", limit), ""
	case v.Side == importance.Above:
		finding, remedy = p.T("Verdict: above the limit of {1}.", limit), ""
	}
	return []string{finding, when(run.Problem.Target.IsVersus(), p.T("That is about A's rate less B's.")), p.proved(run), p.tablesError(run),
		when(v.Retried > 0, p.T("Runs that failed and were tried again count against a verdict, since the crash may be the very failure: {1}.", count(v.Retried))), remedy}
}

// proved gives the interval that the verdict follows from.
func (p Presenter) proved(run study.ActiveRun) string {
	v, write, unit := run.Limit, notationOf(run.Problem, run.Value), run.Problem.Question.Unit
	beside := func(end float64) string { // with digits enough to tell it from the limit
		digits := 3
		for (words.Round(end, digits)-v.Limit)*(end-v.Limit) <= 0 && digits < 12 {
			digits++
		}
		return withUnit(write(end, digits), unit)
	}
	switch {
	case !v.Exists() || run.IsExact() && v.EqualRows == 0:
		return ""
	case v.Side == importance.Below:
		return p.T("At 95% confidence the value is at most {1}, {2}.", beside(v.High), p.cautiousCondition(run))
	case v.Side == importance.Above:
		return p.T("At 95% confidence the value is at least {1}, {2}.", beside(v.Low), p.cautiousCondition(run))
	}
	return p.T("All that is proved, at 95% confidence, is {1}.", withUnit(write.interval(v.Interval), unit))
}

func (p Presenter) tablesError(run study.ActiveRun) string {
	v := run.Limit
	switch {
	case run.Problem.Table == nil || run.Problem.BuiltIn != "" || !v.Exists():
		return ""
	case p.Settings.Active.WholeTable:
		return p.T("It takes your word that the rows are the whole population, and that the simulator is not random.")
	}
	return p.Join(p.T("That allows for the rows being a sample, or the simulator random. The table counts as {1} rows of equal weight.", count(int(math.Round(v.EqualRows)))),
		p.T("The figures below are of the rows alone."),
		when(v.Side == importance.Undecided, p.T("If they are the whole population, and the simulator is not random, add --whole-table.")))
}

func (p Presenter) whatItTakes(run study.ActiveRun) string {
	v, more := run.Limit, run.Limit.MoreRuns
	switch {
	case math.IsInf(more, 0) && v.EqualRows > 0:
		return p.T("Otherwise more runs are unlikely to help: it takes more rows, or a space.")
	case run.IsExact():
		return p.T("The value equals it.")
	case run.Stop == active.Exhausted:
		return ""
	case !finite(more):
		return p.Join(p.T("There is no telling yet how many more runs it would take."),
			when(run.Stop == active.BudgetSpent && !p.OnPage, p.T("The same command goes on with a larger --budget.")))
	case more > float64(settings.MostBudget-run.Simulations):
		return p.T("It would take about {1} more runs, but a study has at most {2}.", worth(more), count(settings.MostBudget))
	}
	return p.Join(p.T("If the estimate is right, it takes about {1} more runs.", worth(more)),
		when(run.Stop == active.BudgetSpent && !p.OnPage, p.T("The same command goes on with a larger budget, such as --budget {1}.", p.budgetFor(run, more))))
}

func (p Presenter) provable(run study.ActiveRun) string {
	v := run.Provable
	if v == nil || p.Settings.Active.Smooth || v.Side != importance.Undecided {
		return ""
	}
	affordable := v.MoreRuns <= float64(settings.MostBudget-run.Simulations) // false if there is no forecast
	if !affordable {
		return ""
	}
	return p.T("To show that the rate is below {1} takes about {2} more: --limit {1} --budget {3}", p.limit(run, v.Limit), worth(v.MoreRuns), p.budgetFor(run, v.MoreRuns))
}

// limit writes one with no more digits than it has.
func (p Presenter) limit(run study.ActiveRun, limit float64) string {
	digits := 1
	for words.Round(limit, digits) != limit {
		digits++
	}
	return withUnit(notationOf(run.Problem, run.Value)(limit, digits), run.Problem.Question.Unit)
}

// budgetFor is generous: the forecast is rough, and a run stops as soon as it knows.
func (p Presenter) budgetFor(run study.ActiveRun, more float64) string {
	const leeway = 2
	return exact(min(words.Round(leeway*(float64(len(run.Draws))+more), 1), settings.MostBudget))
}
