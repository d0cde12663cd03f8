package present

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/internal/search"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// ActiveRun is the report of active. Any checks follow its first paragraph.
func ActiveRun(p Pen, run study.ActiveRun, checks ...tables.Block) tables.Report {
	title := cmp.Or(p.Say(run.Method.Title), Label(p, run.Method, run.WrongOnPurpose))
	r := p.Report(either(run.Method.InRounds(), p.T("{1}, round by round", title), title))
	p = p.Near(run.Problem, run.Value)
	r.Add(opening(p, run)...)
	for _, doubt := range run.Doubts {
		checks = append(checks, tables.Warning{Mark: "[!]", Text: p.T("In doubt: {1}.", p.Say(doubt))})
	}
	first, rest := r.Blocks[:1:1], r.Blocks[1:]
	r.Blocks = first
	r.Add(slices.Concat(checks, rest)...)
	r.Add(p.Heading("The study"), Problem(p, run.Study))
	r.Add(distributions(p, run.Problem)...)
	addRoundData(p, &r, run)
	if len(run.Rounds) == 0 && run.Stop != active.Exhausted {
		return r
	}
	if run.Method.InRounds() && len(run.Rounds) > 0 {
		r.Add(roundTable(p, run)...)
	}
	r.Add(p.Paragraph(ending(p, run), Tuned(p, run.Proposal)))
	r.Add(learned(p, run)...)
	if run.Details && run.Variances != nil {
		r.Add(p.Heading("Details"), Variances(p, run))
	}
	if run.Pictures && len(run.Rounds) > 0 {
		r.Add(activeFigures(p, run)...)
	}
	return r
}

// ending says why the run stopped, and what its goal would have cost at random.
func ending(p Pen, run study.ActiveRun) string {
	var atRandom string
	if finite(run.DrawsForGoal) {
		atRandom = p.Say(DrawsForGoal(run.DrawsForGoal))
	} else if run.Goal.StdError > 0 && run.Stop != active.Exhausted && run.Method.InRounds() {
		atRandom = p.T("The pilot saw too little to tell how many random draws the goal would need.")
	}
	return p.Join(p.If(run.Stop == active.PrecisionMet, "The goal of precision is met."),
		p.If(run.Stop == active.BudgetSpent, "The budget is spent."), atRandom)
}

func addRoundData(p Pen, r *tables.Report, run study.ActiveRun) {
	r.AddData("round", "draws", "simulations", "estimate", "std_error", "low", "high", "models", "fit", "fallback",
		"warnings", "interval_method")
	for _, round := range run.Rounds {
		warnings := when(round.Round == len(run.Rounds), p.Join(Warnings(p, run.Warnings)...))
		r.AddData(strconv.Itoa(round.Round), strconv.Itoa(round.Draws), strconv.Itoa(round.Simulations),
			exact(round.Value), exact(round.StdError),
			exact(round.Low), exact(round.High), strings.Join(round.Models, "+"), exact(round.Fit),
			string(round.Fallback), warnings, string(round.Rule))
	}
}

// DrawsForGoal says what the goal of precision would cost at random.
func DrawsForGoal(draws float64) words.Message {
	return words.New("Judged by the pilot, random sampling would need about {1} draws to reach the goal.",
		about(max(draws, 1)))
}

// roundTable shows a few of them, unless the details are wanted.
func roundTable(p Pen, run study.ActiveRun) blocks {
	const few, onPage = 5, 30
	shown := run.Rounds
	if p.OnPage {
		shown = Spaced(shown, onPage)
	} else if !run.Details {
		shown = Spaced(shown, few)
	}
	t := p.Table("Round", "Sims", "Estimate", "Narrow", "Cautious", "Fit", "Model").EndingInText()
	write := notationFor(run)
	t.Columns[0].Text = false
	for _, round := range shown {
		fit := either(finite(round.Fit), fmt.Sprintf("%.1f%%", 100*round.Fit), words.None)
		estimate, narrow, cautious := write.both(round.Estimate)
		t.Add(count(round.Round), count(round.Simulations), estimate, narrow, cautious, fit, modelOf(p, round))
	}
	leftOut := p.If(len(shown) < len(run.Rounds) && !p.OnPage, "--details shows all {1} rounds.", count(len(run.Rounds)))
	if run.Method.Cheats { // it has no use for the model
		return blocks{t.Without(6).Without(5), p.Paragraph(leftOut)}
	}
	switch { // where there is no room for both intervals
	case t.Fits() || p.OnPage:
	case run.Smooth:
		t = t.Without(4)
	default:
		t = t.Without(3)
	}
	return blocks{t, p.Paragraph(p.T("Each round a model learns from the simulations so far, and steers the next. Fit is how much of the outcome's variation it predicts, on runs that it has not seen."),
		p.If(p.OnPage, "The narrow interval holds {1}, and the cautious one {2}.", narrowCondition(p, run),
			cautiousCondition(p, run)), leftOut)}
}

// modelOf names the model of a round, or says why it had none.
func modelOf(p Pen, round study.Round) string {
	switch round.Fallback {
	case search.Pilot:
		return p.T("none yet: the pilot")
	case search.FewInSubset:
		return p.T("none: subset too thin")
	case search.NoVariation:
		return p.T("none: outcomes alike")
	case search.Elsewhere:
		return p.T("aimed elsewhere")
	case search.NoSignal:
		return p.T("none predicts well")
	}
	var names []string
	for _, name := range round.Models {
		if name != "constant" && !slices.Contains(names, Learner(p, name)) {
			names = append(names, Learner(p, name))
		}
	}
	return either(len(names) > 1, p.T("several kinds"), p.List(names))
}

// Learner names a learner in words.
func Learner(p Pen, name string) string {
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

// Variances is the table of the estimators that apply.
func Variances(p Pen, run study.ActiveRun) tables.Table {
	t, write := p.Table("Variance", "Std error", "95% interval"), notationFor(run)
	for _, v := range run.Variances {
		name := either(v.Name == string(active.Martingale), p.T("martingale"), p.T("bootstrap"))
		t.Add(either(v.Name == string(active.WithinRounds), p.T("design"), name), write(v.StdError, 2), write.Interval(v.Interval))
	}
	return t
}
