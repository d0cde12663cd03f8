package trials

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/scenario"
)

// Shape is a generated table.
type Shape struct {
	Name   string
	Rows   int
	Inputs []scenario.Distribution // a Choice is categorical
	// The Target reads the outputs Y and, if it is set, Second.
	Y, Second func(x []float64, luck Luck) float64
	Weight    func(x []float64) float64 // nil for equal weights
	Target    estimand.Target
}

// Luck is what a row's inputs do not tell.
type Luck struct{ Uniform, Normal float64 }

// EachRow generates the rows, always the same.
func (s Shape) EachRow(use func(x []float64, luck Luck)) {
	rng, space, run := rand.New(rand.NewPCG(7, 7)), Reliability{Inputs: s.Inputs}.Space(), scenario.NewRuns(1, len(s.Inputs), 0)
	for range s.Rows {
		space.Draw(rng, run)
		use(run[0].Inputs, Luck{rng.Float64(), rng.NormFloat64()})
	}
}

// Problem is the target over the table.
func (s Shape) Problem() study.Problem {
	var inputs []scenario.Column
	for _, input := range (Reliability{Inputs: s.Inputs}).Space().Inputs {
		inputs = append(inputs, scenario.Column{Input: input})
	}
	outputs := []scenario.Column{{Input: scenario.Input{Name: "y"}}, {Input: scenario.Input{Name: "second"}}}
	var weights []float64
	s.EachRow(func(x []float64, luck Luck) {
		for j, value := range x {
			inputs[j].Values = append(inputs[j].Values, value)
		}
		second, weight := 0.0, 1.0
		if s.Second != nil {
			second = s.Second(x, luck)
		}
		if s.Weight != nil {
			weight = s.Weight(x)
		}
		outputs[0].Values, outputs[1].Values, weights = append(outputs[0].Values, s.Y(x, luck)), append(outputs[1].Values, second), append(weights, weight)
	})
	return study.OnColumns(s.Name, inputs, weights, outputs, study.Question{Kind: "mean", Of: "y"}, s.Target)
}

func uniforms(count int) []scenario.Distribution { return repeat(scenario.Uniform{Max: 1}, count) }

func withLevels(weights ...float64) []scenario.Distribution {
	return append(uniforms(3), levels(weights...))
}

func one(holds bool) float64 { return either(holds, 1, 0) }

var (
	mean     = estimand.Mean(0)
	positive = estimand.Rate(estimand.If(estimand.Quantity{Comparison: estimand.Above}))
	subset   = estimand.If(estimand.Quantity{Output: 1, Comparison: estimand.Above})
)

func skewed(x []float64) float64 { return math.Exp(-3 * x[0]) }

func regions(x []float64, _ Luck) float64 {
	return min(math.Hypot(x[0]-0.1, x[1]-0.7)-0.07, math.Hypot(x[0]-0.6, x[2]-0.2)-0.05, math.Hypot(x[1]-0.1, x[2]-0.9)-0.06)
}

// Ordinary are outcomes that a model can learn in part, and then pure noise.
var Ordinary = []Shape{
	{Name: "three danger regions, from a margin", Rows: 20000, Inputs: uniforms(3), Target: estimand.Negative, Y: regions},
	{Name: "the same, from 0 or 1", Rows: 20000, Inputs: uniforms(3), Target: mean, Y: func(x []float64, l Luck) float64 { return one(regions(x, l) < 0) }},
	{Name: "steps", Rows: 20000, Inputs: uniforms(3), Target: mean, Y: func(x []float64, l Luck) float64 {
		return math.Floor(3*x[0]) + 2*math.Floor(x[1]+x[2]) + 0.3*l.Normal
	}},
	{Name: "20 inputs, 17 of them noise", Rows: 20000, Inputs: uniforms(20), Target: mean, Y: func(x []float64, l Luck) float64 {
		return 4*x[2]*x[13] + math.Cos(6*x[17]) + 0.5*l.Normal
	}},
	{Name: "pure noise", Rows: 20000, Inputs: uniforms(3), Target: mean, Y: func(_ []float64, l Luck) float64 { return 1 + l.Normal }},
	{Name: "pure noise, a 5% rate", Rows: 20000, Inputs: uniforms(3), Target: estimand.Negative, Y: func(_ []float64, l Luck) float64 { return 1.645 + l.Normal }},
}

// RareAndNoisy is a rate of about 1%, which the inputs predict only in part.
var RareAndNoisy = Shape{Name: "a rare noisy rate", Rows: 2000, Inputs: normals(2), Target: estimand.Negative,
	Y: func(x []float64, l Luck) float64 { return 2.8 - x[0]/2 - x[1]/2 + l.Normal }}

// Exceptions are outcomes that a model fits almost perfectly, but for a few rows.
var Exceptions = []Shape{
	{Name: "one level fails, and 1% of other rows", Rows: 5000, Inputs: withLevels(1, 1, 1, 1, 1), Target: positive,
		Y: func(x []float64, l Luck) float64 { return one(x[3] == 0 || l.Uniform < 0.01) }},
	{Name: "a + b, plus 1 in 0.5% of rows", Rows: 5000, Inputs: uniforms(3), Target: mean,
		Y: func(x []float64, l Luck) float64 { return x[0] + x[1] + one(l.Uniform < 0.005) }},
	{Name: "a² + b, plus 50 in a corner", Rows: 5000, Inputs: uniforms(3), Target: mean,
		Y: func(x []float64, l Luck) float64 {
			return x[0]*x[0] + x[1] + 0.02*l.Normal + 50*one(max(x[0], x[1]) < 0.07)
		}},
	{Name: "an island of danger, weighted", Rows: 5000, Inputs: uniforms(3), Target: estimand.Negative, Weight: skewed,
		Y: func(x []float64, _ Luck) float64 {
			return either(math.Hypot(x[0]-0.3, x[1]-0.4) < 0.05, -1, 1.6-x[0]-x[1])
		}},
	{Name: "a safe hole in the danger", Rows: 5000, Inputs: uniforms(3), Target: estimand.Negative,
		Y: func(x []float64, _ Luck) float64 { return either(math.Hypot(x[0]-0.8, x[1]-0.5) < 0.05, 1, 0.6-x[0]) }},
	{Name: "a line that is capped at its top", Rows: 5000, Inputs: uniforms(3), Target: mean, Weight: skewed,
		Y: func(x []float64, _ Luck) float64 { return min(x[0]+x[1]+x[2], 2.4) }},
	{Name: "a rare level adds 3, in a subset", Rows: 5000, Inputs: withLevels(50, 49.5, 0.5), Target: mean.Among(subset),
		Y: func(x []float64, _ Luck) float64 { return x[0] + 2*x[1] + 3*one(x[3] == 2) }, Second: func(x []float64, _ Luck) float64 { return x[2] - 0.6 }},
	{Name: "a rate in a subset, 1% flipped, weighted", Rows: 5000, Inputs: uniforms(3), Target: estimand.Negative.Among(subset), Weight: skewed,
		Y:      func(x []float64, l Luck) float64 { return either(l.Uniform < 0.01, -0.2, 0.8-x[1]) },
		Second: func(x []float64, _ Luck) float64 { return x[2] - 0.5 }},
	{Name: "failures over successes, both 0 or 1", Rows: 5000, Inputs: uniforms(3), Target: estimand.Ratio(0, 1),
		Y: func(x []float64, l Luck) float64 { return one(x[0]+0.1*l.Normal > 0.8) }, Second: func(x []float64, l Luck) float64 { return one(x[0]+0.1*l.Normal <= 0.8) }},
}

// FarOutliers is a mean that rests on a few rows, far beyond all others.
var FarOutliers = Shape{Name: "a + b, plus 200 in 0.2% of rows", Rows: 5000, Inputs: uniforms(3), Target: mean,
	Y: func(x []float64, l Luck) float64 { return x[0] + x[1] + 200*one(l.Uniform < 0.002) }}

// Hidden are risks of which a part lies where nothing else hints at it.
var Hidden = []Reliability{
	hiding("a band", func(x []float64) bool { return x[1] > 0.3 && x[1] < 0.32 }),
	hiding("an island", func(x []float64) bool { return math.Hypot(x[0]-0.3, x[1]-0.4) < math.Sqrt(0.02*0.98/math.Pi) }),
	hiding("scattered faults", func(x []float64) bool { return scenario.Below(hashedNormal(x)) < 0.02 }),
}

// hiding fails in 2% of the scenarios by a smooth margin, and in 2% of the others by the fault.
func hiding(name string, fault func(x []float64) bool) Reliability {
	return Reliability{Name: name, Inputs: uniforms(2), Risk: 0.02 + 0.02*0.98, Margin: func(x []float64) float64 {
		return either(fault(x), -1, 0.98-x[0])
	}}
}

// ShapeNamed finds a shape.
func ShapeNamed(name string) Shape {
	all := slices.Concat(Ordinary, Exceptions)
	return all[slices.IndexFunc(all, func(s Shape) bool { return s.Name == name })]
}
