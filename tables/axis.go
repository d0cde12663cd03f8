package tables

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
)

func (a Axis) shows(value float64) bool {
	return math.Abs(value) < 1e300 && (!a.Log || value > 1e-300)
}

// apply sets up one of the library's axes.
func (a Axis) apply(to *plot.Axis, series []Series, coordinate func(Point) float64) {
	to.Padding, to.Tick.Marker = 0, ticker(a)
	if a.Log {
		to.Scale = plot.LogScale{}
	}
	if to.Min, to.Max = a.Min, a.Max; a.Min < a.Max {
		return
	}
	low, high := math.Inf(1), math.Inf(-1)
	for _, s := range series {
		for _, point := range s.Points {
			if value := coordinate(point); a.shows(value) && s.Shape != Area {
				low, high = min(low, value), max(high, value)
			}
		}
	}
	if low > high {
		low, high = 1, 1
	}
	if a.Log {
		margin := max(math.Pow(high/low, 0.04), math.Sqrt(6*low/high)) // wide enough for two ticks
		to.Min, to.Max = low/margin, high*margin
		return
	}
	margin := cmp.Or(max(0.04*(high-low), 1e-6*math.Abs(high)), 0.01)
	if to.Min, to.Max = low-margin, high+margin; low >= 0 {
		to.Min = max(to.Min, 0)
	}
}

// ticker labels at most about six round values.
type ticker Axis

func (a ticker) Ticks(low, high float64) (ticks []plot.Tick) {
	add := func(value float64) {
		if value >= low && value <= high {
			ticks = append(ticks, plot.Tick{Value: value, Label: a.label(value, high)})
		}
	}
	if a.Log {
		decades := math.Log10(high / low)
		for exponent := math.Floor(math.Log10(low)); exponent <= math.Log10(high); exponent += math.Ceil(decades / 6) {
			add(math.Pow(10, exponent))
			if decades < 2 {
				add(2 * math.Pow(10, exponent))
				add(5 * math.Pow(10, exponent))
			}
		}
		return ticks
	}
	step := math.Pow(10, math.Floor(math.Log10((high-low)/6)))
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > 6.5 {
			step *= factor
		}
	}
	for i := range 8 {
		add((math.Ceil(low/step)+float64(i))*step + 0) // adding 0 turns −0 into 0
	}
	return ticks
}

func (a ticker) label(value, high float64) string {
	unit := ""
	if a.Percent && high >= 1e-4 && (!a.Log || value >= 1e-5) {
		value, unit = 100*value, "%"
	}
	format := byte('g')
	if size := math.Abs(value); size >= 1e-3 && size < 1e6 {
		format = 'f'
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 9, 64), 64)
	return strings.NewReplacer("e-0", "e-", "e+0", "e", "e+", "e").Replace(strconv.FormatFloat(rounded, format, -1, 64)) + unit
}
