package present

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/active/search"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// ActiveRun is the report of active.
func (p Presenter) ActiveRun(run study.ActiveRun) tables.Report {
	r := p.report(either(run.Method.InRounds(), p.T("{1}, round by round", p.MethodTitle(run.Method)), p.MethodTitle(run.Method)))
	r.Add(p.problem(run.Problem))
	r.Add(p.distributions(run.Problem)...)
	r.Data = p.roundData(run)
	if len(run.Rounds) == 0 && run.Stop != active.Exhausted {
		r.Add(p.paragraph(p.T("No round is complete yet, so there is no estimate.")))
		return r
	}
	if run.Method.InRounds() && len(run.Rounds) > 0 {
		r.Add(p.rounds(run, len(run.Rounds))...)
	}
	if goal := p.Settings.Active.Goal; finite(run.DrawsForGoal) {
		r.Add(p.paragraph(p.DrawsForGoal(run.DrawsForGoal)))
	} else if goal.StdError > 0 && run.Stop != active.Exhausted && run.Method.InRounds() {
		r.Add(p.paragraph(p.T("The pilot saw too little to tell how many random draws the goal would need.")))
	}
	r.Add(p.activeResult(run)...)
	r.Add(p.learned(run)...)
	if p.Settings.Details && run.Variances != nil {
		r.Add(tables.Heading(p.T("Details")), p.variances(run))
	}
	if p.Settings.Pictures && len(run.Rounds) > 0 {
		r.Add(p.activeFigures(run)...)
	}
	return r
}

func (p Presenter) roundData(run study.ActiveRun) [][]string {
	data := [][]string{{"round", "draws", "simulations", "estimate", "std_error", "low", "high", "models", "fit", "fallback", "warnings"}}
	for i, round := range run.Rounds {
		data = append(data, []string{strconv.Itoa(round.Round), strconv.Itoa(round.Draws), strconv.Itoa(round.Simulations), exact(round.Value), exact(round.StdError),
			exact(round.Low), exact(round.High), strings.Join(round.Models, "+"), exact(round.Fit), string(round.Fallback), when(i == len(run.Rounds)-1, p.Join(p.warnings(run.Warnings)...))})
	}
	return data
}

// DrawsForGoal says what the goal of precision would cost at random.
func (p Presenter) DrawsForGoal(draws float64) string {
	return p.T("Judged by the pilot, random sampling would need about {1} draws to reach the goal.", about(max(draws, 1)))
}

func (p Presenter) rounds(run study.ActiveRun, upTo int) []tables.Block {
	t, write := endsInText(table(p.T("Round"), p.T("Sims"), p.T("Estimate"), p.T("95% interval"), p.T("Fit"), p.T("Model"))), notationOf(run.Problem, run.Value)
	t.Columns[0].Text = false
	shown := spaced(run.Rounds[:upTo], 30)
	for _, round := range shown {
		fit := words.None
		if finite(round.Fit) {
			fit = strconv.FormatFloat(100*round.Fit, 'f', 1, 64) + "%"
		}
		t.Rows = append(t.Rows, []string{count(round.Round), count(round.Simulations), write.value(round.Estimate), write.interval(round.Interval), fit, p.model(round)})
	}
	if run.Method == settings.Oracle { // it has no use for the model
		return []tables.Block{without(without(t, 5), 4)}
	}
	return []tables.Block{t, p.paragraph(p.T("Each round a model learns from the simulations so far, and steers the next. Fit is how much of the outcome's variation it predicts, on runs that it has not seen."),
		when(run.Smooth && run.Rounds[0].Rule == importance.CautiousRule, p.T("Until there is evidence enough, the interval is the cautious one.")),
		when(len(shown) < upTo, p.T("Some rounds are left out; --format csv has all {1}.", count(upTo))))}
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

// result is the estimate in a sentence.
func (p Presenter) result(run study.ActiveRun, e importance.Estimate) string {
	write, unit, cost := notationOf(run.Problem, run.Value), run.Problem.Question.Unit, p.simulations(e.Simulations)
	switch {
	case !finite(e.Value):
		return p.T("No estimate, after {1}.", cost)
	case e.Rule == importance.Census && finite(run.Exact):
		return p.T("{1}, exactly: all {2} scenarios that count were simulated.", withUnit(write.full(e.Value), unit), count(run.Problem.Source.Size()))
	case e.Rule == importance.Census:
		return p.T("{1}: each of the {2} rows that count ran once. If the simulator has randomness of its own, another run would differ; a space puts that into an interval.", withUnit(write.full(e.Value), unit), count(run.Problem.Source.Size()))
	case !e.Exists():
		return p.T("{1}, with no interval, from {2}.", withUnit(write(e.Value, 6), unit), cost)
	}
	return p.T("{1}, with the 95% interval {2}, from {3}.", withUnit(write.value(e), unit), withUnit(write.interval(e.Interval), unit), cost)
}

func (p Presenter) activeResult(run study.ActiveRun) []tables.Block {
	var notes footnotes
	blocks := []tables.Block{tables.Heading(p.T("Result")), p.paragraph(p.result(run, run.Estimate),
		when(run.Stop == active.PrecisionMet, p.T("The goal of precision is met.")), when(run.Stop == active.BudgetSpent, p.T("The budget is spent.")), p.truth(run.Problem),
		when(finite(run.RandomDraws), p.T("As narrow an interval would cost about {1} random draws.", about(max(run.RandomDraws, 1)))), p.mistake(run.Method), p.tuned(run.Proposal)) +
		tables.Paragraph(notes.mark(p.warnings(run.Warnings)...))}
	return slices.Concat(blocks, p.twoIntervals(run), notes.blocks())
}

// twoIntervals gives both, and says which is in force, and why.
func (p Presenter) twoIntervals(run study.ActiveRun) []tables.Block {
	if run.Cautious == nil || !run.Cautious.Exists() || run.Rule == importance.Census {
		return nil
	}
	write := notationOf(run.Problem, run.Value)
	t := endsInText(table(p.T("Interval"), "95%", p.T("What it allows for")))
	t.Rows = [][]string{
		{p.T("cautious"), write.interval(*run.Cautious), p.T("also exceptions that no draw has met")},
		{p.T("if smooth"), write.interval(*run.IfSmooth), p.T("only errors like those that were seen")},
	}
	var why string
	switch {
	case *run.Cautious == *run.IfSmooth:
		why = p.T("The two are the same here: there is too little evidence for a narrower one.")
	case run.Problem.Smooth:
		why = p.T("The second is in force: this built-in problem is taken to be smooth, with no isolated exceptions.")
	case run.Smooth:
		why = p.T("The second is in force, because you vouched that the outcome is smooth. If a small, isolated group of scenarios behaves differently, it may miss.")
	default:
		why = p.Join(p.T("The cautious one is in force."), when(!p.OnPage, p.T("If you know that the outcome has no isolated exceptions, --smooth takes the other.")))
	}
	return []tables.Block{t, p.paragraph(why, when(!run.Problem.Target.IsRate(), p.T("Neither allows for a rare outcome far beyond those seen so far.")))}
}

func (p Presenter) variances(run study.ActiveRun) tables.Table {
	t, write := table(p.T("Variance"), p.T("Std error"), p.T("95% interval")), notationOf(run.Problem, run.Value)
	for _, v := range run.Variances {
		t.Rows = append(t.Rows, []string{v.Name, write(v.StdError, 2), write.interval(v.Interval)})
	}
	return t
}

// learned ranks the inputs, and lists the likeliest hits.
func (p Presenter) learned(run study.ActiveRun) (blocks []tables.Block) {
	const mostInputs = 6
	inputs := run.Problem.Source.Inputs()
	var places []int
	if len(run.Importance) > 1 {
		var parts []string
		rest := 0.0
		for i, input := range run.Importance {
			if i < mostInputs && (i < 2 || input.Share >= 0.005) {
				parts, places = append(parts, input.Input+" "+strconv.FormatFloat(100*input.Share, 'f', 0, 64)+"%"), append(places, input.Place)
			} else {
				rest += input.Share
			}
		}
		blocks = append(blocks, p.paragraph(p.T("How much each input matters, by the model: {1}.", p.List(parts)),
			when(len(parts) < len(inputs), p.T("All others together: {1}%.", strconv.FormatFloat(100*rest, 'f', 0, 64)))))
	}
	if run.Likeliest != nil {
		for j := 0; run.Importance == nil && j < min(len(inputs), mostInputs) || len(inputs) == 1 && j == 0; j++ {
			places = append(places, j)
		}
		blocks = append(blocks, p.paragraph(p.T("The likeliest hits among the scenarios that were simulated:")), p.hits(run, places))
	}
	if blocks == nil {
		return nil
	}
	return append([]tables.Block{tables.Heading(p.T("What was learned"))}, blocks...)
}

// hits shows as many of the inputs as fit, and then the outputs.
func (p Presenter) hits(run study.ActiveRun, places []int) (t tables.Table) {
	inputs := run.Problem.Source.Inputs()
	add := func(title string, cell func(study.Simulated) string) {
		t.Columns = append(t.Columns, tables.Column{Title: title})
		for i, hit := range run.Likeliest {
			t.Rows[i] = append(t.Rows[i], cell(hit))
		}
	}
	t.Rows = make([][]string, len(run.Likeliest))
	if run.Likeliest[0].Row > 0 {
		add(p.T("Row"), func(hit study.Simulated) string { return strconv.Itoa(hit.Row) })
	}
	for _, j := range places {
		add(titled(inputs[j].Name, inputs[j].Unit), func(hit study.Simulated) string { return inputValue(inputs[j], hit.Inputs[j]) })
	}
	last := len(t.Columns) - 1
	for j, name := range run.Problem.Question.Outputs {
		add(titled(name, when(run.Problem.OnTheRoad(), "m")), func(hit study.Simulated) string {
			if math.IsInf(hit.Outputs[j], 0) {
				return either(hit.Outputs[j] > 0, "∞", "-∞")
			}
			return words.Digits(hit.Outputs[j], 3)
		})
	}
	for ; !t.Fits() && last > 1; last-- {
		t = without(t, last)
	}
	return t
}
