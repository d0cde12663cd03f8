package present

import (
	"slices"
	"strconv"

	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

func (p Presenter) activeFigures(run study.ActiveRun) []tables.Block {
	blocks := []tables.Block{p.convergence(run, len(run.Rounds))}
	last := len(run.Rounds)
	for _, round := range slices.Compact([]int{1, min(2, last), max(min(2, last), last/2), last}) {
		blocks = append(blocks, p.whereItLooks(run, round))
	}
	return blocks
}

// ActiveStep shows a run as it stood after one of its rounds.
func (p Presenter) ActiveStep(run study.ActiveRun, round int) []tables.Block {
	now := run.Rounds[round-1]
	heading := p.T("After {1} simulations: {2}, with the 95% interval {3}", words.Count(now.Simulations), chances.value(now.Value, now.Low, now.High), chances.interval(now.Low, now.High))
	blocks := []tables.Block{tables.Heading(heading), p.paragraph(p.truth(run.Problem)), p.whereItLooks(run, round), p.convergence(run, round)}
	var notes footnotes
	notes.mark(p.sayAll(run.Warnings)...)
	return slices.Concat(blocks, p.rounds(run.Rounds[:round], chances), notes.blocks())
}

// whereItLooks shows one round's draws over those before it: on the scenario
// plane or, for a table, on its first two inputs.
func (p Presenter) whereItLooks(run study.ActiveRun, number int) tables.Figure {
	round := run.Rounds[number-1]
	name, title := "round-"+strconv.Itoa(number), p.T("Where round {1} of {2} looks", words.Count(number), words.Count(len(run.Rounds)))
	points := func(rounds []study.Round, size float64) (points []tables.Point) {
		for _, r := range rounds {
			for _, d := range r.Drawn {
				point := tables.Point{X: d.Point[0], Y: float64(r.Round), Size: size}
				if len(d.Point) > 1 {
					point.Y = d.Point[1]
				}
				points = append(points, point)
			}
		}
		return spaced(points, mostMarkers)
	}
	earlier := tables.Series{Label: p.T("earlier rounds"), Shape: tables.Markers, Look: tables.Grey, Points: points(run.Rounds[:number-1], 0.7)}
	if run.Problem.Table == nil {
		f := p.plane(name, title)
		f.Series = slices.Concat(f.Series, []tables.Series{earlier}, p.drawSeries(spaced(round.Scenarios, mostMarkers), 0))
		return f
	}
	labels := append(slices.Clip(run.Problem.Table.Question.Inputs), p.T("Round"))
	return tables.Figure{
		Name: name, Title: title, X: tables.Axis{Label: labels[0]}, Y: tables.Axis{Label: labels[1]},
		Series: []tables.Series{earlier, {Label: p.T("this round"), Shape: tables.Markers, Look: tables.Blue, Points: points(run.Rounds[number-1:number], 1.1)}},
	}
}

// convergence shows the estimate and its interval over the first rounds. The
// axis follows the later rounds, since the first intervals dwarf them.
func (p Presenter) convergence(run study.ActiveRun, rounds int) tables.Figure {
	line := tables.Series{Label: p.T("estimate"), Shape: tables.MarkedLine, Look: tables.Blue}
	band := tables.Series{Label: p.T("95% interval"), Shape: tables.Area, Look: tables.Blue}
	for _, r := range spaced(run.Rounds[:rounds], 100) {
		x := float64(r.Simulations)
		if line.Points = append(line.Points, tables.Point{X: x, Y: float64(r.Value)}); r.Low.Exists() {
			band.Points = slices.Concat([]tables.Point{{X: x, Y: float64(r.Low)}}, band.Points, []tables.Point{{X: x, Y: float64(r.High)}})
		}
	}
	first, last := float64(run.Rounds[0].Simulations), float64(run.Simulations)
	f := tables.Figure{
		Name: "estimate", Title: p.T("The estimate, round by round"), Series: []tables.Series{band, line},
		X: tables.Axis{Label: p.T("Simulations"), Log: true, Min: first / 2.1, Max: last * 1.3},
		Y: tables.Axis{Label: p.T("Estimate"), Percent: run.Problem.Target.IsRate()},
	}
	if r := run.Rounds[min(len(run.Rounds)-1, max(2, len(run.Rounds)/5))]; r.StdError > 0 && run.Value.Exists() {
		f.Y.Min, f.Y.Max = float64(run.Value-5*r.StdError), float64(run.Value+5*r.StdError)
		if f.Y.Percent {
			f.Y.Min, f.Y.Max = max(f.Y.Min, 0), min(f.Y.Max, 1)
		}
	}
	if table := run.Problem.Table; table != nil {
		f.Y.Label = p.target(table.Question)
	}
	if run.Exact.Exists() {
		f.Series = append(f.Series, p.exactLine(float64(run.Exact), f.X.Min, f.X.Max))
	}
	return f
}
