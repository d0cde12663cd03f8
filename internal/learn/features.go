package learn

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/interp"

	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/scenario"
)

const (
	// An input's scores are tabulated this far out, beyond any risk that is sought,
	// and in steps so fine that the lines between them err by about 1e-4.
	lastScore, scoreStep = 12.0, 1.0 / 16
	// mostLevels bounds the features that stand for levels, since each costs time.
	mostLevels = 100
)

// Axis is what is known of an input before any run.
type Axis struct {
	scenario.Input
	Values   []float64 // if it has a list of them; the commonest first
	Optional bool      // it does not apply in every scenario
	Median   float64

	spread float64 // 0 unless it is a number that varies
	scores interp.PiecewiseLinear
}

// NewAxis tabulates an input's distribution.
func NewAxis(input scenario.Input, d scenario.Distribution) Axis {
	a := Axis{Input: input, Median: d.At(0)}
	var values, scores []float64
	first := -lastScore // the least score that gives the same value as z
	for z := first; z <= lastScore; z += scoreStep {
		if z == lastScore || d.At(z+scoreStep) > d.At(first) {
			middle := scenario.ScoreOf((scenario.Below(first) + scenario.Below(z)) / 2)
			values = append(values, d.At(first))
			scores = append(scores, min(max(middle, first), z))
			first = z + scoreStep
		}
	}
	if len(values) > 1 && !input.Categorical {
		a.spread = cmp.Or((d.At(2)-d.At(-2))/4, slices.Max(values)-values[0])
		a.scores.Fit(values, scores)
	}
	return a
}

// Score is the normal score of a value: 0 at the median, and 0 for a level.
func (a *Axis) Score(value float64) float64 {
	if a.spread == 0 || !maths.Finite(value) {
		return 0
	}
	return a.scores.Predict(value)
}

// Feature is one number that a model learns from, made of one input.
type Feature struct {
	input int
	of    func(value float64, asScore bool) float64
}

// Features gives one for each number, one for each level, and one that says where
// an optional input is missing. learned lists the inputs to use, or is nil for all.
func Features(axes []Axis, learned []int) (features []Feature) {
	levels := 0
	for j, a := range axes {
		if learned != nil && !slices.Contains(learned, j) {
			continue
		}
		if a.spread > 0 {
			features = append(features, Feature{j, a.number})
		}
		if a.Optional {
			features = append(features, indicator(j, maths.Finite))
		}
		for _, level := range a.Values {
			if a.Categorical && levels < mostLevels {
				features = append(features, indicator(j, func(value float64) bool { return value == level }))
				levels++
			}
		}
	}
	return features
}

func (a *Axis) number(value float64, asScore bool) float64 {
	if asScore || !maths.Finite(value) {
		return a.Score(value)
	}
	return (value - a.Median) / a.spread
}

// indicator is ±1, so that it varies about as much as a score does.
func indicator(input int, holds func(float64) bool) Feature {
	return Feature{input, func(value float64, _ bool) float64 {
		if holds(value) {
			return 1
		}
		return -1
	}}
}

// encode turns the inputs' columns, from one row up to another, into features.
func encode(features []Feature, asScores bool, inputs Matrix, from, to int) (x Matrix) {
	for _, f := range features {
		column := slices.Clone(inputs[f.input][from:to])
		for i, value := range column {
			column[i] = f.of(value, asScores)
		}
		x = append(x, column)
	}
	return x
}
