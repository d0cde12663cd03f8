package classroom

import (
	"math"

	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/tables"
)

// underRule shows the model with the chances that another rule would give.
func (l Lesson) underRule(p Pen, rule string, size func(eta, sigma float64) float64) (tables.Figure, tables.Sketch) {
	m := l.Run.Maps[0]
	m.Chance = nil
	for cell, eta := range m.Predicted {
		m.Chance = append(m.Chance, size(eta, m.Doubt[cell]))
	}
	f := present.CurveModel(p, *l.Run, m)
	f.Title, f.Series = p.T("The model, and {1}", rule), f.Series[:len(f.Series)-2] // without the round's own draws
	return f, tables.Sketch{bars(rule, m.Chance)}
}

// population shows the outcome of every row of the curve, which a class may see and a sampler may not.
func (l Lesson) population(p Pen) (tables.Figure, tables.Sketch) {
	const every = 4
	run := *l.Run
	x, y := l.Curve.Rows()
	dots, sizes := markers(p.T("one scenario in four"), tables.Grey), make([]float64, barsWidth)
	for i := range x {
		sizes[i*len(sizes)/len(x)] += math.Abs(y[i])
		if i%every == 0 {
			dots.AddSized(x[i], y[i], 0.8)
		}
	}
	f := present.Canvas(p, run, "population", p.T("The population"))
	f.X.Min, f.X.Max = run.Maps[0].X.From, run.Maps[0].X.To
	f.Series = []tables.Series{dots, present.ExactLine(p, run.Exact, x[0], x[len(x)-1])}
	f.Series[1].Label = p.T("their mean")
	return f, tables.Sketch{bars(p.T("the size of y, along x"), sizes)}
}

// withChances shows the population with the chances of the mapped round.
func (l Lesson) withChances(p Pen) (tables.Figure, tables.Sketch) {
	f, sketch := l.population(p)
	f.Title, f.Beneath = p.T("The population, and the chances π"), present.ChanceStrip(l.Run.Maps[0])
	return f, append(sketch, bars(p.T("chance π"), l.Run.Maps[0].Chance))
}

const barsWidth = 50

// bars draws values along the input, in one line of characters.
func bars(label string, values []float64) string {
	levels, line := []rune("▁▂▃▄▅▆▇█"), make([]rune, barsWidth)
	shades := present.Shaded(values, 1)
	for i := range line {
		line[i] = levels[0]
		shade := shades[(2*i+1)*len(shades)/(2*barsWidth)]
		if shade > 0 {
			line[i] = levels[min(int(shade*8), 7)]
		}
	}
	return string(line) + " " + label
}
