package study

import (
	"context"
	"math"
	"slices"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/classroom/world"
	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/scenario"
)

// BuiltIn is the problem that the settings name.
func BuiltIn(s settings.Settings) (p Problem) {
	switch s.Problem {
	case settings.AEB:
		columns := AEBColumns(s)
		p = OnColumns(string(s.Problem), columns[:4], columns[4].Values, []Column{columns[7], columns[5]},
			Question{Kind: "mean", Of: "reduction", Among: "impact>0", Weight: "weight", Unit: "km/h"},
			estimand.Mean(0).Among(estimand.If(estimand.Quantity{Output: 1, Comparison: estimand.Above})))
	case settings.Curve:
		x, y := s.Curve.Rows()
		p = OnColumns(string(s.Problem), []Column{{Input: scenario.Input{Name: "x"}, Values: x}}, slices.Repeat([]float64{1}, len(x)),
			[]Column{{Input: scenario.Input{Name: "y"}, Values: y}}, Question{Kind: "mean", Of: "y"}, estimand.Mean(0))
	case settings.BlindSpot:
		car := world.NewBlindSpot(s.Car, s.Prior)
		p = onTheRoad(s, car.Simulate, car.Risk(s.Prior))
	default:
		p = onTheRoad(s, s.Car.Simulate, s.Risk())
		p.Traffic = &s.Prior
	}
	return p.AsBuiltIn(s.Problem)
}

// AsBuiltIn marks a problem as a built-in one. All are smooth but the blind spot.
func (p Problem) AsBuiltIn(name settings.Problem) Problem {
	p.BuiltIn, p.Smooth = name, name != settings.BlindSpot
	if p.Target.NeedsRange() {
		p.Range = p.wholeRange()
	}
	return p
}

// wholeRange is the whole numbers around all the outcomes of a built-in table.
func (p Problem) wholeRange() importance.Interval {
	runs := scenario.NewRuns(1, len(p.Table.Inputs), len(p.Question.Outputs))
	least, most := math.Inf(1), math.Inf(-1)
	for row := range p.Table.Mass {
		p.Table.Fill(&runs[0], row+1)
		p.Simulate(context.Background(), runs)
		outcome := p.Target.Quantities[0].Of(runs[0].Outputs)
		least, most = min(least, outcome), max(most, outcome)
	}
	least = math.Floor(least)
	return importance.Interval{Low: least, High: max(math.Ceil(most), least+1)}
}

// OnTheRoad reports whether the first two inputs are the gap and the speed of the built-in car.
func (p Problem) OnTheRoad() bool {
	return p.BuiltIn == settings.Braking || p.BuiltIn == settings.BlindSpot
}

func onTheRoad(s settings.Settings, car scenario.Simulator, risk float64) Problem {
	p := OnSpace(string(s.Problem), s.Prior.Space(), Question{Kind: "rate", Of: "margin<0", Outputs: []string{"margin"}}, estimand.Negative, nil)
	p.Prior, p.Simulate, p.Exact, p.RandomVariance = s.Prior, car, risk, risk*(1-risk)
	p.Controls = func() importance.Controls {
		return importance.Controls{Count: 1, Of: func(inputs, c []float64) { c[0] = s.Prior.FastAndClose(scenario.Encounter(inputs)) }}
	}
	return p
}

// Column is a named column of numbers.
type Column struct {
	scenario.Input
	Values []float64
}

// OnColumns is the problem of a table whose outputs are at hand, and whose weights are sound.
func OnColumns(name string, inputs []Column, weights []float64, outputs []Column, q Question, target estimand.Target) Problem {
	var names []scenario.Input
	var columns [][]float64
	for _, input := range inputs {
		names, columns = append(names, input.Input), append(columns, input.Values)
	}
	for _, output := range outputs {
		q.Outputs = append(q.Outputs, output.Name)
	}
	table, _ := scenario.NewTable(names, columns, weights)
	p := OnTable(name, table, q, target)
	p.Simulate = func(_ context.Context, runs []scenario.Run) error {
		for _, run := range runs {
			for j, output := range outputs {
				run.Outputs[j] = output.Values[run.Row-1]
			}
		}
		return nil
	}
	return p.WithCensus(context.Background())
}

// AEBColumns simulates the whole grid of the AEB study: four inputs, the weight,
// and three outputs.
func AEBColumns(s settings.Settings) []Column {
	const kmh = 3.6
	system := world.AEB{Trigger: 1.2, Delay: 0.2}
	conflicts, weights := world.RearEndGrid(int(math.Round(math.Pow(float64(s.Scenarios), 0.25))))
	var columns []Column
	for _, input := range []scenario.Input{
		{Name: "speed", Unit: "km/h"}, {Name: "distance", Unit: "m"}, {Name: "deceleration", Unit: "m/s²"}, {Name: "glance", Unit: "s"}, {Name: "weight"},
		{Name: "impact", Unit: "km/h"}, {Name: "impact_aeb", Unit: "km/h"}, {Name: "reduction", Unit: "km/h"},
	} {
		columns = append(columns, Column{input, make([]float64, len(conflicts))})
	}
	for i, c := range conflicts {
		without, with := system.ImpactSpeeds(s.Car, c)
		for j, value := range [...]float64{kmh * c.Speed, c.Distance, c.Deceleration, c.Glance, weights[i], kmh * without, kmh * with, kmh * (without - with)} {
			columns[j].Values[i] = value
		}
	}
	return columns
}
