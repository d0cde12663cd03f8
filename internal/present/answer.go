package present

import (
	"math"
	"slices"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// answer opens the report of active: the verdict, the estimate, and what can be said of its error.
func (p Presenter) answer(run study.ActiveRun) (list []tables.Block) {
	if len(run.Rounds) == 0 && run.Stop != active.Exhausted {
		return blocks(p.paragraph(p.T("No round is complete yet, so there is no estimate."), p.whicheverWay(run)))
	}
	if run.Limit != nil {
		list = append(list, p.paragraph(p.verdictOnLimit(run)...))
	}
	var notes footnotes
	if run.Versus != nil {
		list = append(list, p.paragraph(p.versusFinding(run)))
	}
	marks := notes.mark(p.warnings(run.Warnings)...)
	list = append(list, p.paragraph(p.headline(run)+marks, p.truth(run.Problem), p.mistake(run.Method)))
	if run.Cautious != nil && run.Cautious.Exists() && run.Rule != importance.Census {
		list = append(list, p.twoIntervals(run), p.paragraph(p.whicheverWay(run), p.whatCanHide(run), p.provable(run)),
			p.paragraph(when(finite(run.NarrowWorth) || finite(run.CautiousWorth), p.T("Worth: the random draws that would give as narrow an interval."))))
	}
	if run.Versus != nil {
		list = append(list, p.versusTable(run, &notes))
	}
	return slices.Concat(list, notes.blocks())
}

func (p Presenter) headline(run study.ActiveRun) string {
	if run.Versus != nil && run.Rule == importance.Census {
		return p.T("A's rate less B's: {1}", p.result(run, run.Estimate))
	} else if run.Cautious == nil || !run.Exists() || run.Rule == importance.Census {
		return p.result(run, run.Estimate)
	}
	q, cost := run.Problem.Question, p.simulations(run.Simulations)
	digits := words.Precision(run.IfSmooth.Low, run.IfSmooth.High)
	value, of := withUnit(notationOf(run.Problem, run.Value)(run.Value, digits), q.Unit), p.name(run.Problem, q.Of)
	if q.Among != "" {
		of = p.T("{1} among {2}", of, q.Among)
	}
	switch {
	case run.Has(importance.NoHits):
		return p.T("No hit was found in {1}, so the estimate is 0.", cost)
	case run.Problem.OnTheRoad():
		return p.T("The risk is about {1}, from {2}.", value, cost)
	case q.Versus != "":
		return p.T("A's rate less B's is about {1}, from {2}.", value, cost)
	case q.Kind == "rate":
		return p.T("The rate of {3} is about {1}, from {2}.", value, cost, of)
	case q.Kind == "total":
		return p.T("The total of {3} is about {1}, from {2}.", value, cost, of)
	case q.Kind == "ratio":
		return p.T("The ratio {3} is about {1}, from {2}.", value, cost, of)
	case q.Kind == "slope":
		return p.T("The slope of {3} is about {1}, from {2}.", value, cost, of)
	}
	return p.T("The mean of {3} is about {1}, from {2}.", value, cost, of)
}

// result is the estimate and its own interval, in a sentence.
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

// twoIntervals gives each with its condition, and its worth.
func (p Presenter) twoIntervals(run study.ActiveRun) tables.Table {
	write := notationOf(run.Problem, run.Value)
	t := endsInText(table(p.T("Interval"), "95%", p.T("Worth"), p.T("It holds")))
	narrow := []string{p.T("narrow"), words.None, words.None, p.T("(too little evidence for one yet)")}
	if run.Narrow() != nil {
		narrow = []string{p.T("narrow"), write.interval(*run.IfSmooth), worth(run.NarrowWorth), p.narrowCondition(run)}
	}
	t.Rows = [][]string{narrow, {p.T("cautious"), write.interval(*run.Cautious), worth(run.CautiousWorth), p.cautiousCondition(run)}}
	if !finite(run.NarrowWorth) && !finite(run.CautiousWorth) {
		return without(t, 2)
	}
	if !t.Fits() {
		t.Rows[0][2] = either(run.Narrow() == nil, words.None, words.Compact(run.NarrowWorth))
	}
	return t
}

func (p Presenter) narrowCondition(run study.ActiveRun) string {
	return either(run.Problem.Question.Kind == "rate", p.T("if the runs met every kind of failure"), p.T("if the runs met every kind of outcome"))
}

func (p Presenter) cautiousCondition(run study.ActiveRun) string {
	switch {
	case run.Approximate:
		return p.T("approximately, with room for exceptions")
	case run.Outcomes == nil:
		return p.T("whatever the simulator does elsewhere")
	case run.Outcomes.Assumed:
		digits := words.Precision(run.Outcomes.Low, run.Outcomes.High)
		return p.T("if no outcome is outside {1}", exactRange(words.Round(run.Outcomes.Low, digits), words.Round(run.Outcomes.High, digits)))
	}
	return p.T("for any outcomes within {1}", exactRange(run.Outcomes.Low, run.Outcomes.High))
}

func exactRange(low, high float64) string {
	return exact(low) + either(low < 0, " … ", "–") + exact(high)
}

func (p Presenter) whicheverWay(run study.ActiveRun) string {
	if !run.WhicheverWay {
		return ""
	}
	interval := withUnit(notationOf(run.Problem, run.Value).interval(*run.Cautious), run.Problem.Question.Unit)
	return p.T("Whichever way the runs with no result went, the 95% interval {1} holds, {2}.", interval, p.cautiousCondition(run))
}

// whatCanHide is the rule of three: n random draws miss 3/n of the weight one time in twenty.
func (p Presenter) whatCanHide(run study.ActiveRun) string {
	oneIn := words.Round(float64(run.Simulations)/3, 2)
	switch {
	case run.Outcomes != nil && run.Outcomes.Assumed:
		return p.Join(p.T("That range is assumed from the outcomes seen, and one far beyond it can hide from any method."), when(!p.OnPage, p.T("If you know what an outcome can be, give --range.")))
	case !run.Problem.Target.IsRate() || oneIn < 2 || run.Cautious.High-run.Value < 1/oneIn: // as where a table runs out
		return ""
	}
	return p.T("A fault in 1 scenario of {1} can hide from {2} runs, with any method.", count(int(math.Round(oneIn))), count(run.Simulations))
}
