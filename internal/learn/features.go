package learn

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/interp"
	"gonum.org/v1/gonum/stat"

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
	// correlation is that of its scores with those of the earlier input twin, if it is nearly ±1, and else 0.
	twin        int
	correlation float64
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

// FindTwins notes each number that nearly repeats an earlier one, in a sample of the inputs' columns.
func FindTwins(axes []Axis, sample Matrix) {
	const nearly = 0.9
	scores := make(Matrix, len(axes))
	for j := range axes {
		for _, value := range sample[j] {
			scores[j] = append(scores[j], axes[j].Score(value))
		}
		for twin := range j {
			correlation := stat.Correlation(scores[j], scores[twin], nil)
			if math.Abs(correlation) > max(nearly, math.Abs(axes[j].correlation)) {
				axes[j].twin, axes[j].correlation = twin, correlation
			}
		}
	}
}

// Feature is one number that a model learns from, made of a row of the inputs' columns.
type Feature func(inputs Matrix, row int, asScore bool) float64

// Features gives one for each number, one for each level, and one that says where
// an optional input is missing. learned lists the inputs to use, or is nil for all.
func Features(axes []Axis, learned []int) (features []Feature) {
	levels := 0
	for j, a := range axes {
		if learned != nil && !slices.Contains(learned, j) {
			continue
		}
		switch {
		case a.correlation != 0 && (learned == nil || slices.Contains(learned, a.twin)):
			features = append(features, beyond(a.number(j), axes[a.twin].number(a.twin), a.correlation))
		case a.spread > 0:
			features = append(features, a.number(j))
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

func (a *Axis) number(input int) Feature {
	return func(inputs Matrix, row int, asScore bool) float64 {
		value := inputs[input][row]
		if asScore || !maths.Finite(value) {
			return a.Score(value)
		}
		return (value - a.Median) / a.spread
	}
}

// beyond is what a number adds to its twin, (x − ρ·twin)/√(1 − ρ²). Otherwise a margin that turns
// on their small difference, as on that of two speeds, would be a cliff to the model.
func beyond(number, twin Feature, rho float64) Feature {
	const least = 1e-3 // a smaller difference may be only rounding
	spread := max(math.Sqrt(max(1-rho*rho, 0)), least)
	return func(inputs Matrix, row int, asScore bool) float64 {
		return (number(inputs, row, asScore) - rho*twin(inputs, row, asScore)) / spread
	}
}

// indicator is ±1, so that it varies about as much as a score does.
func indicator(input int, holds func(float64) bool) Feature {
	return func(inputs Matrix, row int, _ bool) float64 {
		if holds(inputs[input][row]) {
			return 1
		}
		return -1
	}
}

// encode turns the inputs' columns, from one row up to another, into features.
func encode(features []Feature, asScores bool, inputs Matrix, from, to int) (x Matrix) {
	for _, feature := range features {
		column := make([]float64, to-from)
		for i := range column {
			column[i] = feature(inputs, from+i, asScores)
		}
		x = append(x, column)
	}
	return x
}
