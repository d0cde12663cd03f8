package present

import (
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/internal/search"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// ActiveRun is the report of active.
func (p Presenter) ActiveRun(run study.ActiveRun) tables.Report {
	r := p.report(either(run.Method.InRounds(), p.T("{1}, round by round", p.MethodTitle(run.Method)), p.MethodTitle(run.Method)))
	p = p.near(run.Problem, run.Value)
	r.Add(p.answer(run)...)
	for i, doubt := range run.Doubts {
		r.Blocks = slices.Insert(r.Blocks, 1+i, tables.Block(tables.Warning{Mark: "[!]", Text: p.T("In doubt: {1}.", p.Say(doubt))}))
	}
	r.Add(tables.Heading(p.T("The study")), p.problem(run.Problem))
	r.Add(p.distributions(run.Problem)...)
	r.Data = p.roundData(run)
	if len(run.Rounds) == 0 && run.Stop != active.Exhausted {
		return r
	}
	if run.Method.InRounds() && len(run.Rounds) > 0 {
		r.Add(p.rounds(run, len(run.Rounds))...)
	}
	r.Add(p.paragraph(p.ending(run), p.tuned(run.Proposal)))
	r.Add(p.learned(run)...)
	if p.Settings.Details && run.Variances != nil {
		r.Add(tables.Heading(p.T("Details")), p.variances(run))
	}
	if p.Settings.Pictures && len(run.Rounds) > 0 {
		r.Add(p.activeFigures(run)...)
	}
	return r
}

// ending says why the run stopped, and what its goal would have cost at random.
func (p Presenter) ending(run study.ActiveRun) string {
	var atRandom string
	if finite(run.DrawsForGoal) {
		atRandom = p.DrawsForGoal(run.DrawsForGoal)
	} else if p.Settings.Active.Goal.StdError > 0 && run.Stop != active.Exhausted && run.Method.InRounds() {
		atRandom = p.T("The pilot saw too little to tell how many random draws the goal would need.")
	}
	return string(p.paragraph(when(run.Stop == active.PrecisionMet, p.T("The goal of precision is met.")), when(run.Stop == active.BudgetSpent, p.T("The budget is spent.")), atRandom))
}

func (p Presenter) roundData(run study.ActiveRun) [][]string {
	data := [][]string{{"round", "draws", "simulations", "estimate", "std_error", "low", "high", "models", "fit", "fallback", "warnings", "interval_method"}}
	for i, round := range run.Rounds {
		data = append(data, []string{strconv.Itoa(round.Round), strconv.Itoa(round.Draws), strconv.Itoa(round.Simulations), exact(round.Value), exact(round.StdError),
			exact(round.Low), exact(round.High), strings.Join(round.Models, "+"), exact(round.Fit), string(round.Fallback), when(i == len(run.Rounds)-1, p.Join(p.warnings(run.Warnings)...)),
			string(round.Rule)})
	}
	return data
}

// DrawsForGoal says what the goal of precision would cost at random.
func (p Presenter) DrawsForGoal(draws float64) string {
	return p.T("Judged by the pilot, random sampling would need about {1} draws to reach the goal.", about(max(draws, 1)))
}

// rounds is the table of the first upTo of them: a few, unless the details are wanted.
func (p Presenter) rounds(run study.ActiveRun, upTo int) []tables.Block {
	const few, onPage = 5, 30
	shown := run.Rounds[:upTo]
	if p.OnPage {
		shown = spaced(shown, onPage)
	} else if !p.Settings.Details {
		shown = spaced(shown, few)
	}
	t, write := endsInText(table(p.T("Round"), p.T("Sims"), p.T("Estimate"), p.T("Narrow"), p.T("Cautious"), p.T("Fit"), p.T("Model"))), notationOf(run.Problem, run.Value)
	t.Columns[0].Text = false
	for _, round := range shown {
		fit, narrow := words.None, words.None
		if finite(round.Fit) {
			fit = strconv.FormatFloat(100*round.Fit, 'f', 1, 64) + "%"
		}
		if round.Narrow() != nil {
			narrow = write.interval(*round.IfSmooth)
		}
		estimate := write(round.Value, words.Precision(round.IfSmooth.Low, round.IfSmooth.High))
		t.Rows = append(t.Rows, []string{count(round.Round), count(round.Simulations), estimate, narrow, write.interval(*round.Cautious), fit, p.model(round)})
	}
	leftOut := when(len(shown) < upTo && !p.OnPage, p.T("--details shows all {1} rounds.", count(upTo)))
	if run.Method == settings.Oracle { // it has no use for the model
		return []tables.Block{without(without(t, 6), 5), p.paragraph(leftOut)}
	}
	switch { // where there is no room for both intervals
	case t.Fits() || p.OnPage:
	case run.Smooth:
		t = without(t, 4)
	default:
		t = without(t, 3)
	}
	return []tables.Block{t, p.paragraph(p.T("Each round a model learns from the simulations so far, and steers the next. Fit is how much of the outcome's variation it predicts, on runs that it has not seen."),
		when(p.OnPage, p.T("The narrow interval holds {1}, and the cautious one {2}.", p.narrowCondition(run), p.cautiousCondition(run))), leftOut)}
}

func (p Presenter) model(round study.Round) string {
	switch round.Fallback {
	case search.Pilot:
		return p.T("none yet: the pilot")
	case search.FewInSubset:
		return p.T("none: subset too thin")
	case search.NoVariation:
		return p.T("none: outcomes alike")
	case search.NoSignal:
		return p.T("none predicts well")
	}
	var names []string
	for _, name := range round.Models {
		if name != "constant" && !slices.Contains(names, p.Learner(name)) {
			names = append(names, p.Learner(name))
		}
	}
	return either(len(names) > 1, p.T("several kinds"), p.List(names))
}

// Learner names a learner in words.
func (p Presenter) Learner(name string) string {
	switch name {
	case "linear":
		return p.T("straight line")
	case "spline":
		return p.T("smooth curves")
	case "forest":
		return p.T("forest of trees")
	case "boosting":
		return p.T("boosted trees")
	case "gp":
		return p.T("Gaussian process")
	}
	return p.T("automatic")
}

func (p Presenter) variances(run study.ActiveRun) tables.Table {
	t, write := table(p.T("Variance"), p.T("Std error"), p.T("95% interval")), notationOf(run.Problem, run.Value)
	for _, v := range run.Variances {
		t.Rows = append(t.Rows, []string{v.Name, write(v.StdError, 2), write.interval(v.Interval)})
	}
	return t
}
