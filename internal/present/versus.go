package present

import (
	"math"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// versusFinding says how the two systems compare, and whether the runs show it.
func versusFinding(p Pen, run study.ActiveRun) string {
	v, q := run.Versus, run.Question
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
	return p.Join(p.T("A fails where {1}, and B where {2}.", q.Of, q.Versus), finding, doubt)
}

// versusTable gives what follows from the same runs as the difference.
func versusTable(p Pen, run study.ActiveRun, notes *Footnotes) tables.Table {
	v, rates := run.Versus, notationFor(run)
	t := p.Table("From the same runs", "Estimate", "Narrow", "Cautious")
	add := func(name string, e importance.Estimate, write Notation) {
		value, narrow, cautious := write.both(e)
		t.Add(name+notes.Warn(p, e.Warnings), value, narrow, either(e.Rule == importance.Census, words.None, cautious))
	}
	add(p.T("A fails"), v.First, rates)
	add(p.T("B fails"), v.Second, rates)
	add(p.T("only B fails"), v.OnlySecond, rates)
	add(p.T("B / A (approximate)"), v.Ratio, words.Digits)
	return t
}
