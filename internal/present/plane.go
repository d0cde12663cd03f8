package present

import (
	"math"
	"slices"

	"golang.org/x/exp/stats"

	"github.com/brakerisk/brakerisk/internal/classroom/world"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/scenario"
	"github.com/brakerisk/brakerisk/tables"
)

// mostMarkers keeps a picture readable, and small.
const mostMarkers = 400

func (p Presenter) figure(name, title string, x, y tables.Axis, series ...tables.Series) tables.Figure {
	return tables.Figure{Name: name, Title: title, X: x, Y: y, Series: series, Beyond: p.T("off the scale")}
}

func markers(label string, look tables.Look, points ...tables.Point) tables.Series {
	return tables.Series{Label: label, Shape: tables.Markers, Look: look, Points: points}
}

func (p Presenter) exactLine(value, from, to float64) tables.Series {
	return tables.Series{Label: p.T("exact"), Look: tables.Black, Points: []tables.Point{{X: from, Y: value}, {X: to, Y: value}}}
}

// plane is the empty scenario plane with the danger region.
func (p Presenter) plane(name, title string) tables.Figure {
	gap, speed := study.Plane(p.Settings)
	var boundary []tables.Point
	for i := range 61 {
		x := gap.From + (gap.To-gap.From)*math.Pow(float64(i)/60, 2)
		boundary = append(boundary, tables.Point{X: x, Y: p.Settings.Car.SafeSpeed(x)})
	}
	top := max(speed.To, boundary[60].Y)
	f := p.figure(name, title, tables.Axis{Label: p.T("Gap (m)"), Min: gap.From, Max: gap.To}, tables.Axis{Label: p.T("Closing speed (m/s)"), Max: speed.To},
		tables.Series{Label: p.T("cannot stop"), Shape: tables.Area, Look: tables.Vermilion, Points: append(slices.Clip(boundary), tables.Point{X: gap.To, Y: top}, tables.Point{X: gap.From, Y: top})},
		tables.Series{Look: tables.Black, Points: boundary})
	if p.Settings.Problem == settings.BlindSpot {
		spot := world.NewBlindSpot(p.Settings.Car, p.Settings.Prior).Middle()
		// An empty square, so that the shade within it shows.
		f.Series = append(f.Series, markers(p.T("true blind spot"), tables.Orange, tables.Point{X: spot.Gap, Y: spot.Speed, Size: 3}))
	}
	return f
}

// densities lays the proposal, as lines of equal density, over the prior's shade.
func (p Presenter) densities() tables.Figure {
	f := p.plane("densities", p.T("Real traffic, and the proposal"))
	gap, speed := study.Plane(p.Settings)
	relative := func(t scenario.Traffic) []float64 {
		var values []float64
		for row := range speed.Cells {
			up := t.SpeedDensity(speed.At(float64(row) + 0.5))
			for column := range gap.Cells {
				values = append(values, up*t.GapDensity(gap.At(float64(column)+0.5)))
			}
		}
		return shaded(values, 1)
	}
	f.Heat = &tables.Heat{Label: p.T("real traffic"), Look: tables.Sky, Columns: gap.Cells, Values: shaded(relative(p.Settings.Prior), 0.5)}
	lines, proposal := tables.Series{Label: p.T("proposal"), Look: tables.Blue}, relative(p.Settings.Proposal())
	for _, level := range []float64{0.5, 0.1, 0.01} {
		lines.Points = append(lines.Points, contour(gap, speed, proposal, level)...)
	}
	f.Series, f.Note = append(f.Series, lines), p.T("lines at 50%, 10% and 1% of its peak")
	return f
}

// shaded is each value over the largest, to a power.
func shaded(values []float64, power float64) []float64 {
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

// contour gives the line along which a grid of values crosses a level, in short pieces.
func contour(x, y study.Band, values []float64, level float64) (points []tables.Point) {
	corners := [5][2]int{{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}}
	for row := range y.Cells - 1 {
		for column := range x.Cells - 1 {
			var crossings []tables.Point
			for i, from := range corners[:4] {
				to := corners[i+1]
				a, b := values[(row+from[1])*x.Cells+column+from[0]], values[(row+to[1])*x.Cells+column+to[0]]
				if share := (level - a) / (b - a); a < level != (b < level) && finite(share) {
					along := func(from, to int) float64 { return 0.5 + float64(from) + share*float64(to-from) }
					crossings = append(crossings, tables.Point{X: x.At(float64(column) + along(from[0], to[0])), Y: y.At(float64(row) + along(from[1], to[1]))})
				}
			}
			for pair := range slices.Chunk(crossings, 2) {
				points = append(append(points, pair...), tables.Point{X: math.NaN()})
			}
		}
	}
	return points
}

// drawSeries shows draws as safe and dangerous. Up to the largest size, if that
// is set, the radius follows the fourth root of the weight, since weights span
// many powers of ten.
func (p Presenter) drawSeries(draws []study.Point, largest float64) []tables.Series {
	series := []tables.Series{markers(p.T("safe"), tables.Blue), markers(p.T("dangerous"), tables.Vermilion)}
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

// shownDraws thins a run evenly. Where that leaves few hits, more are added.
func (p Presenter) shownDraws(sample *study.Sample, most int) (shown []study.Point, note string) {
	const fewestHits = 8
	shown = slices.Clone(spaced(sample.Spread, most))
	safe := slices.DeleteFunc(slices.Clone(shown), func(d study.Point) bool { return d.Hit })
	if hits := spaced(sample.Rare, fewestHits); len(hits) > len(shown)-len(safe) {
		return append(safe, hits...), p.T("{1} of {2} safe draws, {3} of {4} hits", count(len(safe)), count(sample.Draws-sample.Hits), count(len(hits)), count(sample.Hits))
	}
	return shown, p.T("{1} of {2} draws", count(len(shown)), count(sample.Draws))
}

// methodPlane shows where a method drew.
func (p Presenter) methodPlane(a study.Answer) tables.Figure {
	title, largest := p.MethodTitle(a.Method), 0.0
	shown, note := p.shownDraws(a.Sample, mostMarkers)
	if !slices.Contains([]settings.Method{settings.Random, settings.Biased, settings.Control}, a.Method) {
		title, largest = p.T("{1}: larger weighs more", title), 1.7
	}
	f := p.plane("plane-"+string(a.Method), title)
	f.Series, f.Note = append(f.Series, p.drawSeries(shown, largest)...), note
	if heaviest := a.Sample.Heaviest[0]; a.Weights != nil && p.unbiased() == "" { // it is the story, so it is always shown
		f.Series = append(f.Series, p.heaviest(heaviest, heaviest.Inputs[0], heaviest.Inputs[1], 3))
	}
	return f
}

func (p Presenter) heaviest(d study.Point, x, y, size float64) tables.Series {
	return markers(p.T("heaviest draw, w = {1}", about(d.Weight)), tables.Purple, tables.Point{X: x, Y: y, Size: size})
}
