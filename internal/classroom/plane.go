package classroom

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/brakerisk/brakerisk/internal/classroom/world"
	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/scenario"
	"github.com/brakerisk/brakerisk/tables"
)

// Bands are the part of gap × speed that pictures show. They depend on the road
// alone, so that they stay put while the proposal moves.
func (s Settings) Bands() (gap, speed study.Band) {
	const scales, deviations, beyondSafe = 4.4, 5, 1.4 // how far they reach
	const across, up = 88, 60                          // cells
	near := s.Prior.GapMin
	return study.Band{From: near, To: near + scales*s.Prior.GapScale, Cells: across},
		study.Band{Input: 1, To: max(deviations*s.Prior.SpeedSD, beyondSafe*s.Car.SafeSpeed(near)), Cells: up}
}

// plane is the empty scenario plane with the danger region.
func (s Settings) plane(p Pen, name, title string) tables.Figure {
	gap, speed := s.Bands()
	var boundary []tables.Point
	for i := range 61 {
		x := gap.From + (gap.To-gap.From)*math.Pow(float64(i)/60, 2)
		boundary = append(boundary, tables.Point{X: x, Y: s.Car.SafeSpeed(x)})
	}
	top := max(speed.To, boundary[60].Y)
	f := p.Figure(name, title, tables.Axis{Label: p.T("Gap (m)"), Min: gap.From, Max: gap.To},
		tables.Axis{Label: p.T("Closing speed (m/s)"), Max: speed.To},
		tables.Series{Label: p.T("cannot stop"), Shape: tables.Area, Look: tables.Vermilion,
			Points: append(slices.Clip(boundary), tables.Point{X: gap.To, Y: top}, tables.Point{X: gap.From, Y: top})},
		tables.Series{Look: tables.Black, Points: boundary})
	if s.Problem == BlindSpot {
		spot := world.NewBlindSpot(s.Car, s.Prior).Middle()
		// An empty square, so that the shade within it shows.
		f.Add(markers(p.T("true blind spot"), tables.Orange, tables.Point{X: spot.Gap, Y: spot.Speed, Size: 3}))
	}
	return f
}

// densities lays the proposal, as lines of equal density, over the prior's shade.
func (s Settings) densities(p Pen) tables.Figure {
	f := s.plane(p, "densities", p.T("Real traffic, and the proposal"))
	gap, speed := s.Bands()
	relative := func(t scenario.Traffic) []float64 {
		var values []float64
		for row := range speed.Cells {
			up := t.SpeedDensity(speed.At(float64(row) + 0.5))
			for column := range gap.Cells {
				values = append(values, up*t.GapDensity(gap.At(float64(column)+0.5)))
			}
		}
		return present.Shaded(values, 1)
	}
	f.Heat = &tables.Heat{Label: p.T("real traffic"), Look: tables.Sky, Columns: gap.Cells,
		Values: present.Shaded(relative(s.Prior), 0.5)}
	lines, proposal := tables.Series{Label: p.T("proposal"), Look: tables.Blue}, relative(s.Proposal())
	for _, level := range []float64{0.5, 0.1, 0.01} {
		lines.Points = append(lines.Points, present.Contour(gap, speed, proposal, level)...)
	}
	f.Series, f.Note = append(f.Series, lines), p.T("lines at 50%, 10% and 1% of its peak")
	return f
}

// shownDraws thins a run evenly. Where that leaves few hits, more are added.
func shownDraws(p Pen, sample *study.Sample, most int) (shown []study.Point, note string) {
	const fewestHits = 8
	shown = slices.Clone(present.Spaced(sample.Spread, most))
	safe := slices.DeleteFunc(slices.Clone(shown), func(d study.Point) bool { return d.Hit })
	if hits := present.Spaced(sample.Rare, fewestHits); len(hits) > len(shown)-len(safe) {
		return append(safe, hits...),
			p.T("{1} of {2} safe draws, {3} of {4} hits", count(len(safe)), count(sample.Draws-sample.Hits),
				count(len(hits)), count(sample.Hits))
	}
	return shown, p.T("{1} of {2} draws", count(len(shown)), count(sample.Draws))
}

// methodPlane shows where a method drew.
func (s Settings) methodPlane(p Pen, a study.Answer) tables.Figure {
	title, largest := cmp.Or(p.Say(a.Method.Title), present.Label(p, a.Method, a.WrongOnPurpose)), 0.0
	shown, note := shownDraws(p, a.Sample, present.MostMarkers)
	if !a.Method.Unweighted {
		title, largest = p.T("{1}: larger weighs more", title), 1.7
	}
	f := s.plane(p, "plane-"+a.Method.Name, title)
	f.Series, f.Note = append(f.Series, present.DrawSeries(p, shown, largest)...), note
	if a.Weights != nil && s.isBiased() { // it is the story, so it is always shown
		d := a.Sample.Heaviest[0]
		f.Add(heaviestMark(p, d, d.Inputs[0], d.Inputs[1], 3))
	}
	return f
}

func heaviestMark(p Pen, d study.Point, x, y, size float64) tables.Series {
	return markers(p.T("heaviest draw, w = {1}", about(d.Weight)), tables.Purple, tables.Point{X: x, Y: y, Size: size})
}

// sketch draws the scenario plane in characters.
func (s Settings) sketch(p Pen, draws []study.Point) tables.Sketch {
	const rows, columns = 8, 60
	gap, speed := s.Bands()
	gap.Cells, speed.Cells = columns, rows
	var grid [rows][columns]rune
	for row := range rows {
		for column := range columns {
			grid[row][column] = ' '
			if s.Car.Margin(scenario.Scenario{Gap: gap.At(float64(column) + 0.5),
				Speed: speed.At(float64(row) + 0.5)}) < 0 {
				grid[row][column] = '░'
			}
		}
	}
	for _, d := range draws { // one beyond the edge is shown at it
		row := min(d.Inputs[1]/speed.To*rows, rows-1)
		column := min((d.Inputs[0]-gap.From)/(gap.To-gap.From)*columns, columns-1)
		if cell := &grid[int(row)][max(int(column), 0)]; d.Hit {
			*cell = 'X'
		} else if *cell != 'X' {
			*cell = 'o'
		}
	}
	lines := tables.Sketch{p.T("Speed (m/s)") + "    ░ " + p.T("cannot stop") +
		when(draws != nil, "   o "+p.T("safe")+"   X "+p.T("dangerous"))}
	for row := rows - 1; row >= 0; row-- {
		lines = append(lines, fmt.Sprintf("%7s │%s", about(speed.At(float64(row)+0.5)),
			strings.TrimRight(string(grid[row][:]), " ")))
	}
	return append(lines, fmt.Sprintf("%9s%-30s%30s %s", "└", short(gap.From), short(gap.To), p.T("Gap (m)")))
}
