package present

import (
	"math"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// versusFinding says how the two systems compare, and whether the runs show it.
func (p Presenter) versusFinding(run study.ActiveRun) string {
	v, q := run.Versus, run.Problem.Question
	change := math.Abs(v.Ratio.Value - 1)
	var finding string
	switch {
	case !finite(v.Ratio.Value) || v.Ratio.Value > 2 && v.First.Has(importance.NoHits) || run.Has(importance.RuledOut):
	case change < 5e-4:
		finding = p.T("B fails about as often as A.")
	case v.Ratio.Value < 1:
		finding = p.T("B fails about {1} less often than A.", percent(change))
	case v.Ratio.Value < 2:
		finding = p.T("B fails about {1} more often than A.", percent(change))
	default:
		finding = p.T("B fails about {1} times as often as A.", words.Digits(v.Ratio.Value, 2))
	}
	var doubt string
	switch {
	case run.Rule == importance.Census || !run.Cautious.Exists() || !run.Cautious.Covers(0):
	case run.IfSmooth.Covers(0):
		doubt = p.T("The runs do not show that the two differ: the intervals of the difference hold 0.")
	default:
		doubt = p.T("Only the narrow interval shows that the two differ.")
	}
	return string(p.paragraph(p.T("A fails where {1}, and B where {2}.", q.Of, q.Versus), finding, doubt))
}

// versusTable gives what follows from the same runs as the difference.
func (p Presenter) versusTable(run study.ActiveRun, notes *footnotes) tables.Table {
	v, rates := run.Versus, notationOf(run.Problem, run.Value)
	t := table(p.T("From the same runs"), p.T("Estimate"), p.T("Narrow"), p.T("Cautious"))
	add := func(name string, e importance.Estimate, write notation) {
		narrow, cautious := words.None, words.None
		if e.Narrow() != nil {
			narrow = write.interval(*e.IfSmooth)
		}
		if e.Rule != importance.Census {
			cautious = write.interval(*e.Cautious)
		}
		value := write(e.Value, words.Precision(e.IfSmooth.Low, e.IfSmooth.High))
		t.Rows = append(t.Rows, []string{name + notes.mark(p.warnings(e.Warnings)...), value, narrow, cautious})
	}
	add(p.T("A fails"), v.First, rates)
	add(p.T("B fails"), v.Second, rates)
	add(p.T("only B fails"), v.OnlySecond, rates)
	add(p.T("B / A (approximate)"), v.Ratio, words.Digits)
	return t
}
