package scenario

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// Table is scenarios given one by one.
type Table struct {
	Inputs  []Input
	Columns [][]float64 // one for each input; NaN where it does not apply
	Mass    []float64   // pᵢ: the rows' weights, scaled to sum to 1
	Total   float64     // their sum before scaling
}

// NewTable takes weights on any scale. It reports false unless they are finite
// and not negative, and one is above 0. A row of weight 0 is never drawn.
func NewTable(inputs []Input, columns [][]float64, weights []float64) (Table, bool) {
	if len(weights) == 0 || !(slices.Min(weights) >= 0 && slices.Max(weights) > 0) || math.IsInf(slices.Max(weights), 0) {
		return Table{}, false
	}
	mass, heaviest := make([]float64, len(weights)), slices.Max(weights)
	for i, weight := range weights {
		mass[i] = weight / heaviest
	}
	sum := floats.SumCompensated(mass)
	floats.Scale(1/sum, mass)
	return Table{inputs, columns, mass, sum * heaviest}, true
}

// Fill makes a run stand for a row, counted from 1.
func (t Table) Fill(run *Run, row int) {
	run.Row = row
	for j, column := range t.Columns {
		run.Inputs[j] = column[row-1]
	}
}

// Draw fills the runs with rows drawn by weight, with replacement.
func (t Table) Draw(rng *rand.Rand, runs []Run) {
	byWeight := distuv.NewCategorical(t.Mass, rng)
	for i := range runs {
		t.Fill(&runs[i], 1+int(byWeight.Rand()))
	}
}

// Check refuses a table that is not as NewTable makes it, or that has another number of inputs.
func (t Table) Check(inputs int) error {
	misfits := func(column []float64) bool { return len(column) != len(t.Mass) }
	if len(t.Mass) == 0 || len(t.Columns) != inputs || slices.ContainsFunc(t.Columns, misfits) {
		return fmt.Errorf("the table needs a column for each of %d inputs, and a weight for each row", inputs)
	}
	return nil
}
