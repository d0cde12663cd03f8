package present

import (
	"math"
	"slices"

	"golang.org/x/exp/stats"

	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/tables"
)

// MostMarkers keeps a picture readable, and small.
const MostMarkers = 400

// Markers is a series of them.
func Markers(label string, look tables.Look, points ...tables.Point) tables.Series {
	return tables.Series{Label: label, Shape: tables.Markers, Look: look, Points: points}
}

// ExactLine marks the true value.
func ExactLine(p Pen, value, from, to float64) tables.Series {
	return tables.Series{Label: p.T("exact"), Look: tables.Black,
		Points: []tables.Point{{X: from, Y: value}, {X: to, Y: value}}}
}

// Shaded is each value over the largest, to a power.
func Shaded(values []float64, power float64) []float64 {
	most, shades := 1e-300, make([]float64, len(values))
	for _, value := range values {
		if value > most {
			most = value
		}
	}
	for i, value := range values {
		shades[i] = math.Pow(value/most, power)
	}
	return shades
}

// Contour gives the line along which a grid of values crosses a level, in short pieces.
func Contour(x, y study.Band, values []float64, level float64) (points []tables.Point) {
	corners := [5][2]int{{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}}
	for row := range y.Cells - 1 {
		for column := range x.Cells - 1 {
			var crossings []tables.Point
			for i, from := range corners[:4] {
				to := corners[i+1]
				a, b := values[(row+from[1])*x.Cells+column+from[0]], values[(row+to[1])*x.Cells+column+to[0]]
				if share := (level - a) / (b - a); a < level != (b < level) && finite(share) {
					along := func(from, to int) float64 { return 0.5 + float64(from) + share*float64(to-from) }
					crossings = append(crossings,
						tables.Point{X: x.At(float64(column) + along(from[0], to[0])),
							Y: y.At(float64(row) + along(from[1], to[1]))})
				}
			}
			for pair := range slices.Chunk(crossings, 2) {
				points = append(append(points, pair...), tables.Point{X: math.NaN()})
			}
		}
	}
	return points
}

// DrawSeries shows draws as safe and dangerous. Up to the largest size, if that
// is set, the radius follows the fourth root of the weight, since weights span
// many powers of ten.
func DrawSeries(p Pen, draws []study.Point, largest float64) []tables.Series {
	series := []tables.Series{Markers(p.T("safe"), tables.Blue), Markers(p.T("dangerous"), tables.Vermilion)}
	weights := []float64{1}
	for _, d := range draws {
		weights = append(weights, d.Weight)
	}
	usual := max(stats.Median(weights), 1e-300)
	for _, d := range draws {
		point, s := tables.Point{X: d.Inputs[0], Y: d.Inputs[1]}, &series[0]
		if largest > 0 {
			point.Size = min(max(0.9*math.Pow(d.Weight/usual, 0.25), 0.5), largest)
		}
		if d.Hit {
			s = &series[1]
		}
		s.Points = append(s.Points, point)
	}
	return series
}
