package tables

import (
	"cmp"
	"math"
	"strconv"
	"strings"
)

func (a Axis) shows(value float64) bool {
	return math.Abs(value) < 1e300 && (!a.Log || value > 1e-300)
}

// fitted takes the axis's ends from the data, unless they are set.
func (a Axis) fitted(series []Series, coordinate func(Point) float64) Axis {
	if a.Min < a.Max && a.shows(a.Min) && a.shows(a.Max) {
		return a
	}
	low, high := math.Inf(1), math.Inf(-1)
	for _, s := range series {
		for _, point := range s.Points {
			if value := coordinate(point); a.shows(value) {
				low, high = min(low, value), max(high, value)
			}
		}
	}
	if low > high {
		low, high = 1, 1
	}
	if a.Log {
		margin := max(math.Exp(0.04*(math.Log(high)-math.Log(low))), math.Sqrt(6*low/high)) // wide enough for two ticks
		a.Min, a.Max = low/margin, high*margin
		return a
	}
	margin := cmp.Or(max(0.04*(high-low), 1e-6*math.Abs(high)), 0.01)
	a.Min, a.Max = low-margin, high+margin
	if low >= 0 && a.Names == nil {
		a.Min = max(a.Min, 0)
	}
	return a
}

// share says how far along the axis a value lies: 0 at Min, and 1 at Max.
func (a Axis) share(value float64) float64 {
	if a.Log {
		return (math.Log(value) - math.Log(a.Min)) / (math.Log(a.Max) - math.Log(a.Min))
	}
	return (value - a.Min) / (a.Max - a.Min)
}

type tick struct {
	value float64
	label string
}

// ticks labels at most about six round values.
func (a Axis) ticks() (ticks []tick) {
	add := func(value float64, label string) {
		if value >= a.Min && value <= a.Max {
			ticks = append(ticks, tick{value, label})
		}
	}
	switch {
	case a.Names != nil:
		for i := 0; i < len(a.Names); i += 1 + len(a.Names)/7 {
			letters := []rune(Printable(a.Names[i]))
			add(float64(i), string(letters[:min(len(letters), 10)]))
		}
	case a.Log:
		decades := math.Log10(a.Max) - math.Log10(a.Min)
		for exponent := math.Floor(math.Log10(a.Min)); exponent <= math.Log10(a.Max); exponent += math.Ceil(decades / 6) {
			for _, digit := range []float64{1, 2, 5} {
				if value := digit * math.Pow(10, exponent); digit == 1 || decades < 2 {
					add(value, a.label(value))
				}
			}
		}
	default:
		step := math.Pow(10, math.Floor(math.Log10((a.Max-a.Min)/6)))
		for _, factor := range []float64{2, 2.5, 2, 2} {
			// Long labels need more room.
			if steps := (a.Max - a.Min) / step; steps > 6.5 || steps > 4.5 && len(a.label(math.Floor(a.Max/step)*step)) > 6 {
				step *= factor
			}
		}
		for i := range 8 {
			value := (math.Ceil(a.Min/step)+float64(i))*step + 0 // adding 0 turns −0 into 0
			add(value, a.label(value))
		}
	}
	return ticks
}

func (a Axis) label(value float64) string {
	unit := ""
	if a.Percent && a.Max >= 1e-4 && (!a.Log || a.Min >= 1e-6) {
		value, unit = 100*value, "%"
	}
	format := byte('g')
	if size := math.Abs(value); size >= 1e-3 && size < 1e6 {
		format = 'f'
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 9, 64), 64)
	return strings.NewReplacer("e-0", "e-", "e+0", "e", "e+", "e").Replace(strconv.FormatFloat(rounded, format, -1, 64)) + unit
}
