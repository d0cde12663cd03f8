package study

import (
	"context"
	"math"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/internal/dataset"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// Problem is what active sampling works on.
type Problem struct {
	Population *active.Population
	Target     active.Target
	// Outputs simulates one draw. It is nil where the simulator is the user's.
	Outputs func(active.Draw) []float64
	// Exact and RandomVariance, that of one random draw, are the yardstick. They
	// are NaN where it is not known.
	Exact, RandomVariance float64
	// Table is nil for the braking problem.
	Table *dataset.Table
}

// Braking is the braking problem, on 128 × 128 cells of its prior.
func Braking(s Settings) Problem {
	risk := s.Risk()
	return Problem{
		Population: active.NewCells(128, s.Prior.GapAt, s.Prior.SpeedAt),
		Target:     active.Mean(active.Quantity{Comparison: active.Below}),
		Outputs: func(d active.Draw) []float64 {
			return []float64{s.Car.Margin(scenario.Scenario{Gap: d.Point[0], Speed: d.Point[1]})}
		},
		Exact: risk, RandomVariance: risk * (1 - risk),
	}
}

// OnTable is the problem that a table poses. If the table holds the outcomes,
// a row's are revealed only when it is drawn.
func OnTable(table *dataset.Table) (Problem, error) {
	population, err := active.NewTable(table.Inputs, table.Weights)
	if err != nil {
		return Problem{}, words.New("{1}: every weight is 0, so no row can be drawn", table.Name)
	}
	p := Problem{Population: population, Target: table.Question.Target(), Table: table, Exact: math.NaN(), RandomVariance: math.NaN()}
	if table.Labelled {
		p.Outputs = func(d active.Draw) []float64 { return table.Outputs(d.Unit) }
		p.Exact, p.RandomVariance = population.Census(p.Target, table.Outputs)
	}
	return p, nil
}

func (p Problem) simulate(_ context.Context, draws []active.Draw) ([][]float64, error) {
	outputs := make([][]float64, len(draws))
	for i, d := range draws {
		outputs[i] = p.Outputs(d)
	}
	return outputs, nil
}
