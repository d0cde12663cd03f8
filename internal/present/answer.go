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

// opening opens the report of active: the verdict, the estimate, and what can be said of its error.
func opening(p Pen, run study.ActiveRun) (list blocks) {
	if len(run.Rounds) == 0 && run.Stop != active.Exhausted {
		return blocks{p.Paragraph(p.T("No round is complete yet, so there is no estimate."), whicheverWay(p, run))}
	}
	list = blocks{p.Paragraph(verdict(p, run))}
	var notes Footnotes
	if run.Versus != nil {
		list = append(list, p.Paragraph(versusFinding(p, run)))
	}
	marks := notes.Warn(p, run.Warnings)
	list = append(list, p.Paragraph(headline(p, run)+marks, Truth(p, run.Problem),
		p.Say(run.Method.Caveat(run.WrongOnPurpose))))
	if run.Cautious != nil && run.Cautious.Exists() && run.Rule != importance.Census {
		list = append(list, twoIntervals(p, run),
			p.Paragraph(whicheverWay(p, run), whatCanHide(p, run), provable(p, run)),
			p.Paragraph(p.If(finite(run.NarrowWorth) ||
				finite(run.CautiousWorth), "Worth: the random draws that would give as narrow an interval.")))
	}
	if run.Versus != nil {
		list = append(list, versusTable(p, run, &notes))
	}
	return slices.Concat(list, notes.Blocks())
}

func headline(p Pen, run study.ActiveRun) string {
	if run.Versus != nil && run.Rule == importance.Census {
		return p.T("A's rate less B's: {1}", Result(p, run, run.Estimate))
	} else if run.Cautious == nil || !run.Exists() || run.Rule == importance.Census {
		return Result(p, run, run.Estimate)
	}
	q, cost := run.Question, p.Simulations(run.Simulations)
	digits := words.Precision(run.IfSmooth.Low, run.IfSmooth.High)
	value, of := words.WithUnit(notationFor(run)(run.Value, digits), q.Unit), Name(p, run.Problem, q.Of)
	if q.Among != "" {
		of = p.T("{1} among {2}", of, Name(p, run.Problem, q.Among))
	}
	switch {
	case run.Has(importance.NoHits):
		return p.T("No hit was found in {1}, so the estimate is 0.", cost)
	case run.OnTheRoad():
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

// Result is the estimate and its own interval, in a sentence.
func Result(p Pen, run study.ActiveRun, e importance.Estimate) string {
	write, unit, cost := notationFor(run), run.Question.Unit, p.Simulations(e.Simulations)
	switch {
	case !finite(e.Value):
		return p.T("No estimate, after {1}.", cost)
	case e.Rule == importance.Census && finite(run.Exact):
		return p.T("{1}, exactly: all {2} scenarios that count were simulated.",
			words.WithUnit(write.Full(e.Value), unit), count(run.Source.Size()))
	case e.Rule == importance.Census:
		return p.T("{1}: each of the {2} rows that count ran once. If the simulator has randomness of its own, another run would differ; a space puts that into an interval.",
			words.WithUnit(write.Full(e.Value), unit), count(run.Source.Size()))
	case !e.Exists():
		return p.T("{1}, with no interval, from {2}.", words.WithUnit(write(e.Value, 6), unit), cost)
	}
	return p.T("{1}, with the 95% interval {2}, from {3}.", words.WithUnit(write.Value(e), unit),
		words.WithUnit(write.Interval(e.Interval), unit), cost)
}

// twoIntervals gives each with its condition, and its worth.
func twoIntervals(p Pen, run study.ActiveRun) tables.Table {
	write := notationFor(run)
	t := tables.NewTable(p.T("Interval"), "95%", p.T("Worth"), p.T("It holds")).EndingInText()
	narrow := []string{p.T("narrow"), words.None, words.None, p.T("(too little evidence for one yet)")}
	if run.Narrow() != nil {
		narrow = []string{p.T("narrow"), write.Interval(*run.IfSmooth), words.Worth(run.NarrowWorth),
			narrowCondition(p, run)}
	}
	t.Rows = [][]string{narrow,
		{p.T("cautious"), write.Interval(*run.Cautious), words.Worth(run.CautiousWorth), cautiousCondition(p, run)}}
	if !finite(run.NarrowWorth) && !finite(run.CautiousWorth) {
		return t.Without(2)
	}
	if !t.Fits() {
		t.Rows[0][2] = either(run.Narrow() == nil, words.None, words.Compact(run.NarrowWorth))
	}
	return t
}

func narrowCondition(p Pen, run study.ActiveRun) string {
	return either(run.Question.Kind == "rate", p.T("if the runs met every kind of failure"),
		p.T("if the runs met every kind of outcome"))
}

func cautiousCondition(p Pen, run study.ActiveRun) string {
	switch {
	case run.Approximate:
		return p.T("approximately, with room for exceptions")
	case run.Outcomes == nil:
		return p.T("whatever the simulator does elsewhere")
	case run.Outcomes.Assumed:
		digits := words.Precision(run.Outcomes.Low, run.Outcomes.High)
		return p.T("if no outcome is outside {1}",
			exactRange(words.Round(run.Outcomes.Low, digits), words.Round(run.Outcomes.High, digits)))
	}
	return p.T("for any outcomes within {1}", exactRange(run.Outcomes.Low, run.Outcomes.High))
}

func exactRange(low, high float64) string {
	return exact(low) + either(low < 0, " … ", "–") + exact(high)
}

func whicheverWay(p Pen, run study.ActiveRun) string {
	if !run.WhicheverWay {
		return ""
	}
	interval := words.WithUnit(notationFor(run).Interval(*run.Cautious), run.Question.Unit)
	return p.T("Whichever way the runs with no result went, the 95% interval {1} holds, {2}.", interval,
		cautiousCondition(p, run))
}

// whatCanHide is the rule of three: n random draws miss 3/n of the weight one time in twenty.
func whatCanHide(p Pen, run study.ActiveRun) string {
	oneIn := words.Round(float64(run.Simulations)/3, 2)
	switch {
	case run.Outcomes != nil && run.Outcomes.Assumed:
		return p.Join(p.T("That range is assumed from the outcomes seen, and one far beyond it can hide from any method."),
			p.If(!p.OnPage, "If you know what an outcome can be, give --range."))
	case !run.Target.IsRate() || oneIn < 2 || run.Cautious.High-run.Value < 1/oneIn: // as where a table runs out
		return ""
	}
	return p.T("A fault in 1 scenario of {1} can hide from {2} runs, with any method.", count(int(math.Round(oneIn))),
		count(run.Simulations))
}
