package present

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/internal/dataset"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// problem describes what is being estimated.
func (p Presenter) problem(problem study.Problem) tables.Paragraph {
	if problem.Table == nil {
		return p.world(slices.ContainsFunc(p.Settings.Methods, study.Method.UsesProposal))
	}
	t, q := problem.Table, problem.Table.Question
	inputs := slices.Clone(q.Inputs)
	for i, input := range t.Inputs {
		if input.Categorical {
			inputs[i] = p.T("{1} (categorical)", inputs[i])
		}
	}
	sentences := []string{p.T("Table {1}: {2} scenarios. Inputs: {3}.", t.Name, words.Count(len(t.Weights)), strings.Join(inputs, ", "))}
	if q.Weight != "" {
		sentences = append(sentences, p.T("Weights: {1}.", q.Weight))
	}
	if t.BuiltIn {
		sentences = append(sentences, p.T("This study of automatic emergency braking has illustrative parameters; its speeds are in km/h."), p.car(p.Settings.Car))
	}
	target := p.target(q)
	if q.Among != "" {
		target = p.T("{1}, among the scenarios with {2}", target, q.Among)
	}
	return p.paragraph(append(sentences, p.T("Target: {1}.", target), p.T("Seed {1}.", strconv.FormatUint(p.Settings.Seed, 10)))...)
}

func (p Presenter) target(q dataset.Question) string {
	switch q.Kind {
	case dataset.Total:
		return p.T("the total of {1}", q.Of)
	case dataset.Rate:
		return p.T("the rate of {1}", q.Of)
	case dataset.Ratio:
		return p.T("the ratio {1}", q.Of)
	case dataset.Slope:
		return p.T("the slope of {1}", q.Of)
	}
	return p.T("the mean of {1}", q.Of)
}

func (p Presenter) truth(problem study.Problem) string {
	if problem.Table == nil {
		return p.T("Exact risk, by quadrature: {1}.", risk(problem.Exact))
	}
	if math.IsNaN(problem.Exact) {
		return ""
	}
	return p.T("Exact value, from every row: {1}.", notationOf(problem).full(problem.Exact))
}

// ActiveRun is the report of active.
func (p Presenter) ActiveRun(run study.ActiveRun) tables.Report {
	r := p.report(p.T("{1}, round by round", p.methodTitle(run.Method)))
	r.Add(p.problem(run.Problem))
	r.Data = [][]string{{"round", "draws", "simulations", "estimate", "std_error", "low", "high", "models", "fit", "fallback", "warnings"}}
	if len(run.Rounds) == 0 {
		r.Add(p.paragraph(p.T("No round is complete yet, so there is no estimate.")))
		return r
	}
	r.Add(p.rounds(run.Rounds, notationOf(run.Problem))...)
	if goal := p.Settings.Active.Goal; run.DrawsForGoal.Exists() {
		r.Add(p.paragraph(p.DrawsForGoal(float64(run.DrawsForGoal))))
	} else if goal.StdError > 0 && run.Stop != active.Exhausted {
		r.Add(p.paragraph(p.T("The pilot saw too little to tell how many random draws the goal would need.")))
	}
	r.Add(p.activeResult(run)...)
	if p.Settings.Pictures {
		r.Add(p.activeFigures(run)...)
	}
	for _, round := range run.Rounds {
		r.Data = append(r.Data, []string{strconv.Itoa(round.Round), strconv.Itoa(round.Draws), strconv.Itoa(round.Simulations), exact(round.Value), exact(round.StdError),
			exact(round.Low), exact(round.High), strings.Join(round.Models, "+"), exact(round.Fit), string(round.Fallback), ""})
	}
	last := r.Data[len(r.Data)-1]
	last[len(last)-1] = p.Join(p.sayAll(run.Warnings)...)
	return r
}

// DrawsForGoal says what the goal of precision would cost at random.
func (p Presenter) DrawsForGoal(draws float64) string {
	return p.T("Judged by the pilot, random sampling would need about {1} draws to reach the goal.", about(draws))
}

func (p Presenter) rounds(rounds []study.Round, write notation) []tables.Block {
	t := table(p.T("Round"), p.T("Sims"), p.T("Estimate"), p.T("Std error"), p.T("Fit R²"), p.T("Model, or why none"))
	t.Columns[0].Text, t.Columns[5].Text = false, true
	shown := spaced(rounds, 40)
	for _, round := range shown {
		fit := words.None
		if round.Fit.Exists() {
			fit = strconv.FormatFloat(float64(round.Fit), 'f', 3, 64)
		}
		t.Rows = append(t.Rows, []string{words.Count(round.Round), words.Count(round.Simulations), write.value(round.Value, round.Low, round.High), write(float64(round.StdError), 2), fit, p.model(round)})
	}
	note := p.T("Fit is judged out of sample. A round with no model draws by the fall-back design. A dash is a figure that the draws cannot support yet.")
	if len(shown) < len(rounds) {
		note = p.Join(note, p.T("Some rounds are left out; --format csv has all {1}.", words.Count(len(rounds))))
	}
	return []tables.Block{t, tables.Paragraph(note)}
}

func (p Presenter) model(round study.Round) string {
	switch round.Fallback {
	case active.Pilot:
		return p.T("none: pilot")
	case active.FewInSubset:
		return p.T("none: subset or denominator too thin")
	case active.NoVariation:
		return p.T("none: outcomes too few or alike")
	case active.NoSignal:
		return p.T("none: no better than a constant")
	}
	return strings.Join(round.Models, " + ")
}

func (p Presenter) activeResult(run study.ActiveRun) []tables.Block {
	write, sims := notationOf(run.Problem), words.Count(run.Simulations)
	var notes footnotes
	var result string
	switch {
	case !run.Value.Exists():
		result = p.T("No estimate, after {1} simulations.", sims)
	case run.Stop == active.Exhausted:
		result = p.T("{1}, exactly: all {2} scenarios that count were simulated.", write.full(float64(run.Value)), sims)
	case !run.Low.Exists():
		result = p.T("{1}, with no interval, from {2} simulations.", write(float64(run.Value), 6), sims)
	default:
		result = p.T("{1}, with the 95% interval {2}, from {3} simulations.", write.value(run.Value, run.Low, run.High), write.interval(run.Low, run.High), sims)
	}
	sentences := []string{result + notes.mark(p.sayAll(run.Warnings)...)}
	switch run.Stop {
	case active.PrecisionMet:
		sentences = append(sentences, p.T("The goal of precision is met."))
	case active.BudgetSpent:
		sentences = append(sentences, p.T("The budget is spent."))
	}
	sentences = append(sentences, p.truth(run.Problem))
	if run.RandomDraws.Exists() {
		sentences = append(sentences, p.T("The same standard error would cost about {1} random draws.", about(run.RandomDraws)))
	}
	if run.WrongOnPurpose {
		sentences = append(sentences, p.naive())
	}
	blocks := []tables.Block{tables.Heading(p.T("Result")), p.paragraph(sentences...)}
	if len(run.Variances) > 0 {
		t := table(p.T("Variance"), p.T("Std error"), p.T("95% interval"))
		for _, v := range run.Variances {
			t.Rows = append(t.Rows, []string{v.Name, write(float64(v.StdError), 2), write.interval(v.Low, v.High)})
		}
		blocks = append(blocks, t)
	}
	return append(blocks, notes.blocks()...)
}

// JournaledRun is the report of active with the user's simulator.
func (p Presenter) JournaledRun(run study.JournaledRun) tables.Report {
	r := p.ActiveRun(run.ActiveRun)
	r.Add(p.paragraph(p.T("Journal: {1}", run.Journal)))
	return r
}

// Pending says what a journaled run still needs, if anything.
func (p Presenter) Pending(run study.JournaledRun) (blocks []tables.Block) {
	const mostFaults = 5
	for _, fault := range run.Faults[:min(len(run.Faults), mostFaults)] {
		blocks = append(blocks, tables.Heading(p.T("Scenario row {1} failed twice: {2}", strconv.Itoa(fault.Row), fault.Cause)))
		if fault.Stderr != "" {
			blocks = append(blocks, tables.Verbatim(strings.Split(fault.Stderr, "\n")))
		}
	}
	missing, round := words.Count(run.Missing), words.Count(len(run.Rounds)+1)
	switch {
	case run.Stop == study.Faulted:
		var rows []string
		for _, fault := range run.Faults {
			rows = append(rows, strconv.Itoa(fault.Row))
		}
		blocks = append(blocks, p.paragraph(p.T("Round {1} lacks these rows: {2}. None is counted as safe, and none is dropped. Run the same command to retry them, or give their outcomes with --results.", round, strings.Join(rows, ", "))))
	case run.Batch != "":
		blocks = append(blocks, p.paragraph(p.T("Round {1} needs {2} simulations. Fill in the empty columns of {3}, then run this command again with --results {3}", round, missing, run.Batch)))
	case run.Missing > 0:
		blocks = append(blocks, p.paragraph(p.T("Round {1} needs {2} simulations. Add --next FILE to get their rows.", round, missing)))
	}
	return blocks
}
