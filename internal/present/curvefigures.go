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
		line.Points = append(line.Points, tables.Point{X: m.X.At(float64(cell) + 0.5), Y: value(cell)})
	}
	return line
}

func (p Presenter) chanceStrip(m study.Map) *tables.Strip {
	return &tables.Strip{Label: "π", Look: tables.Green, Points: alongX(m, "", 0, func(cell int) float64 { return m.Chance[cell] }).Points}
}

// curveModel draws the model in its band of doubt, the runs on it, and the chances beneath.
func (p Presenter) curveModel(run study.ActiveRun, m study.Map) tables.Figure {
	f := p.canvas(run, "round-"+strconv.Itoa(m.Round)+"-predicts", p.T("The model before round {1}, and the chances π", count(m.Round)))
	band := alongX(m, p.T("doubt, ± 2σ"), tables.Blue, func(cell int) float64 { return m.Predicted[cell] + 2*m.Doubt[cell] })
	lower := alongX(m, "", tables.Blue, func(cell int) float64 { return m.Predicted[cell] - 2*m.Doubt[cell] }).Points
	slices.Reverse(lower)
	band.Shape, band.Points = tables.Area, slices.DeleteFunc(append(band.Points, lower...), func(point tables.Point) bool { return !finite(point.Y) })
	f.Series = []tables.Series{band, alongX(m, p.T("prediction η"), tables.Blue, func(cell int) float64 { return m.Predicted[cell] })}
	f.X.Min, f.X.Max, f.Beneath = m.X.From, m.X.To, p.chanceStrip(m)
	if run.Problem.Question.Kind == "mean" && !run.Problem.Target.HasSubset() { // else the two have different units
		f.Series = append(f.Series, plain(p.T("runs"), tables.Grey, 0.9, drawn(run, 1, m.Round-1)), plain(p.T("this round"), tables.Vermilion, 0.8, drawn(run, m.Round, m.Round)))
	} else {
		f.Y.Label = p.T("Effect on the estimate")
	}
	return f
}

// underRule shows the model with the chances that another rule would give.
func (p Presenter) underRule(run study.ActiveRun, rule string, size func(eta, sigma float64) float64) (tables.Figure, tables.Sketch) {
	m := run.Maps[0]
	m.Chance = nil
	for cell, eta := range m.Predicted {
		m.Chance = append(m.Chance, size(eta, m.Doubt[cell]))
	}
	f := p.curveModel(run, m)
	f.Title, f.Series = p.T("The model, and {1}", rule), f.Series[:len(f.Series)-1]
	return f, tables.Sketch{bars(rule, m.Chance)}
}

// curveDoubt draws the two terms of the paper's rule apart.
func (p Presenter) curveDoubt(run study.ActiveRun, m study.Map) tables.Figure {
	f := p.canvas(run, "round-"+strconv.Itoa(m.Round)+"-unsure", p.T("Prediction and doubt, before round {1}", count(m.Round)))
	f.Y.Label = p.T("Size")
	f.Series = []tables.Series{
		alongX(m, p.T("prediction |η|"), tables.Blue, func(cell int) float64 { return math.Abs(m.Predicted[cell]) }),
		alongX(m, p.T("doubt σ"), tables.Purple, func(cell int) float64 { return m.Doubt[cell] }),
		alongX(m, "√(η² + σ²)", tables.Green, func(cell int) float64 { return math.Hypot(m.Predicted[cell], m.Doubt[cell]) }),
		{Points: []tables.Point{{X: m.X.From}}}, // so that the axis starts at 0
	}
	return f
}

// population shows the outcome of every row of the curve, which a class may see and a sampler may not.
func (p Presenter) population(run study.ActiveRun) (tables.Figure, tables.Sketch) {
	const every = 4
	x, y := p.Settings.Curve.Rows()
	dots, sizes := markers(p.T("one scenario in four"), tables.Grey), make([]float64, barsWidth)
	for i := range x {
		sizes[i*len(sizes)/len(x)] += math.Abs(y[i])
		if i%every == 0 {
			dots.Points = append(dots.Points, tables.Point{X: x[i], Y: y[i], Size: 0.8})
		}
	}
	f := p.canvas(run, "population", p.T("The population"))
	f.X.Min, f.X.Max = run.Maps[0].X.From, run.Maps[0].X.To
	f.Series = []tables.Series{dots, p.exactLine(run.Exact, x[0], x[len(x)-1])}
	f.Series[1].Label = p.T("their mean")
	return f, tables.Sketch{bars(p.T("the size of y, along x"), sizes)}
}

// withChances shows the population with the chances of the mapped round.
func (p Presenter) withChances(run study.ActiveRun) (tables.Figure, tables.Sketch) {
	f, sketch := p.population(run)
	f.Title, f.Beneath = p.T("The population, and the chances π"), p.chanceStrip(run.Maps[0])
	return f, append(sketch, bars(p.T("chance π"), run.Maps[0].Chance))
}

const barsWidth = 50

// bars draws values along the input, in one line of characters.
func bars(label string, values []float64) string {
	levels, line := []rune("▁▂▃▄▅▆▇█"), make([]rune, barsWidth)
	shades := shaded(values, 1)
	for i := range line {
		line[i] = levels[0]
		shade := shades[(2*i+1)*len(shades)/(2*barsWidth)]
		if shade > 0 {
			line[i] = levels[min(int(shade*8), 7)]
		}
	}
	return string(line) + " " + label
}
