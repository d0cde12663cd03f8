package present

import (
	"math"
	"slices"
	"strconv"

	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/tables"
)

// These pictures are for a problem with one input.

func alongX(m study.Map, label string, look tables.Look, value func(cell int) float64) tables.Series {
	line := tables.Series{Label: label, Look: look}
	for cell := range m.X.Cells {
		line.Add(m.X.At(float64(cell)+0.5), value(cell))
	}
	return line
}

// ChanceStrip shows π along the input.
func ChanceStrip(m study.Map) *tables.Strip {
	return &tables.Strip{Label: "π", Look: tables.Green, Points: alongX(m, "", 0, func(cell int) float64 {
		return m.Chance[cell]
	}).Points}
}

// CurveModel draws the model in its band of doubt, the runs on it, and the chances beneath.
func CurveModel(p Pen, run study.ActiveRun, m study.Map) tables.Figure {
	f := Canvas(p, run, "round-"+strconv.Itoa(m.Round)+"-predicts",
		p.T("The model before round {1}, and the chances π", count(m.Round)))
	band := alongX(m, p.T("doubt, ± 2σ"), tables.Blue, func(cell int) float64 {
		return m.Predicted[cell] + 2*m.Doubt[cell]
	})
	lower := alongX(m, "", tables.Blue, func(cell int) float64 { return m.Predicted[cell] - 2*m.Doubt[cell] }).Points
	slices.Reverse(lower)
	band.Shape = tables.Area
	band.Points = slices.DeleteFunc(append(band.Points, lower...), func(point tables.Point) bool {
		return !finite(point.Y)
	})
	f.Series = []tables.Series{band, alongX(m, p.T("prediction η"), tables.Blue, func(cell int) float64 {
		return m.Predicted[cell]
	})}
	f.X.Min, f.X.Max, f.Beneath = m.X.From, m.X.To, ChanceStrip(m)
	if run.Question.Kind == "mean" && !run.Target.HasSubset() { // else the two have different units
		f.Add(plain(p.T("runs"), tables.Grey, 0.9, drawn(run, 1, m.Round-1)))
		f.Add(roundSeries(p, run, m.Round, m.Round, p.T("this round"))...)
	} else {
		f.Y.Label = p.T("Effect on the estimate")
	}
	return f
}

// curveDoubt draws the two terms of the paper's rule apart.
func curveDoubt(p Pen, run study.ActiveRun, m study.Map) tables.Figure {
	f := Canvas(p, run, "round-"+strconv.Itoa(m.Round)+"-unsure",
		p.T("Prediction and doubt, before round {1}", count(m.Round)))
	f.Y.Label = p.T("Size")
	f.Series = []tables.Series{
		alongX(m, p.T("prediction |η|"), tables.Blue, func(cell int) float64 { return math.Abs(m.Predicted[cell]) }),
		alongX(m, p.T("doubt σ"), tables.Purple, func(cell int) float64 { return m.Doubt[cell] }),
		alongX(m, "√(η² + σ²)", tables.Green, func(cell int) float64 {
			return math.Hypot(m.Predicted[cell], m.Doubt[cell])
		}),
		{Points: []tables.Point{{X: m.X.From}}}, // so that the axis starts at 0
	}
	return f
}
