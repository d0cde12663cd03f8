package learn

import (
	"maps"
	"math"
	"slices"

	"github.com/brakerisk/brakerisk/scenario"
)

// feature is one column of a Matrix, made from one input.
type feature struct {
	input int
	kind  featureKind
	// A number is (value − low)/width, or usual where the input does not apply.
	low, width, usual float64
	level             float64
	count             int
}

type featureKind int

const (
	number    featureKind = iota
	logarithm             // of a positive input that spans powers of ten
	isLevel               // 1 for one level of a categorical input
	isMissing             // 1 where an input does not apply
)

// chooseFeatures scales every numeric input to the range of the points, and
// picks the commonest levels of the categorical ones. With logs, a positive
// input that spans a power of ten is taken by its logarithm.
func chooseFeatures(task Task, points [][]float64, logs bool) []feature {
	const mostLevels = 100
	var numeric, levels []feature
	for j, input := range task.Inputs {
		if task.Learned != nil && !slices.Contains(task.Learned, j) {
			continue
		}
		var values []float64
		for _, point := range points {
			if !math.IsNaN(point[j]) {
				values = append(values, point[j])
			}
		}
		if len(values) < len(points) {
			numeric = append(numeric, feature{input: j, kind: isMissing})
		}
		if slices.Sort(values); input.Categorical {
			levels = append(levels, levelsOf(j, values)...)
		} else if len(values) > 0 && values[0] < values[len(values)-1] {
			numeric = append(numeric, numberOf(j, values, logs))
		}
	}
	slices.SortStableFunc(levels, func(a, b feature) int { return b.count - a.count })
	return append(numeric, levels[:min(len(levels), mostLevels)]...)
}

func numberOf(input int, sorted []float64, logs bool) feature {
	f, low, middle, high := feature{input: input}, sorted[0], sorted[len(sorted)/2], sorted[len(sorted)-1]
	if logs && low > 0 && high > 10*low {
		f.kind, low, middle, high = logarithm, math.Log(low), math.Log(middle), math.Log(high)
	}
	f.low, f.width, f.usual = low, high-low, (middle-low)/(high-low)
	return f
}

func levelsOf(input int, values []float64) (levels []feature) {
	counts := map[float64]int{}
	for _, value := range values {
		counts[value]++
	}
	for _, level := range slices.Sorted(maps.Keys(counts)) {
		levels = append(levels, feature{input: input, kind: isLevel, level: level, count: counts[level]})
	}
	return levels
}

func (f *feature) of(value float64) float64 {
	missing := math.IsNaN(value)
	switch {
	case f.kind == number && !missing:
		return (value - f.low) / f.width
	case f.kind == logarithm && !missing:
		return (math.Log(max(value, 1e-300)) - f.low) / f.width
	case f.kind == isMissing && missing, f.kind == isLevel && value == f.level:
		return 1
	}
	return f.usual
}

// encode turns the inputs' columns, from one row up to another, into features.
// It reuses the memory of x.
func encode(x Matrix, features []feature, columns [][]float64, from, to int) Matrix {
	for j := range features {
		x[j] = append(x[j][:0], columns[features[j].input][from:to]...)
		for i, value := range x[j] {
			x[j][i] = features[j].of(value)
		}
	}
	return x
}

// Columns turns rows of inputs into one column for each input.
func Columns(inputs []scenario.Input, points [][]float64) [][]float64 {
	columns := make([][]float64, len(inputs))
	for j := range columns {
		columns[j] = make([]float64, len(points))
		for i, point := range points {
			columns[j][i] = point[j]
		}
	}
	return columns
}

// rows picks some rows of the matrix.
func (x Matrix) rows(picked []int) Matrix {
	part := make(Matrix, len(x))
	for j, column := range x {
		part[j] = pick(column, picked)
	}
	return part
}

func pick[T any](all []T, picked []int) []T {
	part := make([]T, len(picked))
	for i, row := range picked {
		part[i] = all[row]
	}
	return part
}
