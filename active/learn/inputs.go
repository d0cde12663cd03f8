package learn

import (
	"cmp"
	"maps"
	"slices"
)

// Column is one input over a whole population.
type Column struct {
	Values []float64
	// Categorical says that the values are labels with no order.
	Categorical bool
}

// Inputs are the known inputs of every unit of a population.
type Inputs struct {
	columns    []Column
	low, width []float64
}

// NewInputs takes one or more columns of equal length and finite values. It
// keeps them without a copy.
func NewInputs(columns []Column) Inputs {
	in := Inputs{columns: columns}
	for _, c := range columns {
		low, high := slices.Min(c.Values), slices.Max(c.Values)
		in.low, in.width = append(in.low, low), append(in.width, cmp.Or(high-low, 1))
	}
	return in
}

// Len is the number of units.
func (in Inputs) Len() int { return len(in.columns[0].Values) }

// Columns are the inputs as they were given.
func (in Inputs) Columns() []Column { return in.columns }

// Width is the number of inputs.
func (in Inputs) Width() int { return len(in.columns) }

// Row returns the inputs of one unit.
func (in Inputs) Row(unit int) []float64 {
	row := make([]float64, len(in.columns))
	for j, c := range in.columns {
		row[j] = c.Values[unit]
	}
	return row
}

// Scaled places one input of one unit in [0, 1].
func (in Inputs) Scaled(unit, column int) float64 {
	return (in.columns[column].Values[unit] - in.low[column]) / in.width[column]
}

// feature is a numeric column scaled to [0, 1], or the indicator of one level
// of a categorical column.
type feature struct {
	column int
	level  float64
	count  int
}

// features picks every numeric column, and the commonest levels among the points.
func (in Inputs) features(points [][]float64) []feature {
	const mostLevels = 100
	var numeric, levels []feature
	for j, c := range in.columns {
		if !c.Categorical {
			numeric = append(numeric, feature{column: j})
			continue
		}
		counts := map[float64]int{}
		for _, point := range points {
			counts[point[j]]++
		}
		for _, level := range slices.Sorted(maps.Keys(counts)) {
			levels = append(levels, feature{j, level, counts[level]})
		}
	}
	slices.SortStableFunc(levels, func(a, b feature) int { return b.count - a.count })
	return append(numeric, levels[:min(len(levels), mostLevels)]...)
}

// encode turns raw columns into features, reusing the memory of x.
func (in Inputs) encode(x Matrix, features []feature, raw func(column int) []float64) {
	for j, f := range features {
		x[j] = append(x[j][:0], raw(f.column)...)
		categorical, low, width := in.columns[f.column].Categorical, in.low[f.column], in.width[f.column]
		for i, value := range x[j] {
			switch {
			case !categorical:
				x[j][i] = (value - low) / width
			case value == f.level:
				x[j][i] = 1
			default:
				x[j][i] = 0
			}
		}
	}
}
