package present

import (
	"math"
	"slices"
	"strconv"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/search"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

func activeFigures(p Pen, run study.ActiveRun) blocks {
	last := len(run.Rounds)
	list := blocks{Convergence(p, run, run.Simulations)}
	for _, round := range slices.Compact([]int{1, min(2, last), max(min(2, last), last/2), last}) {
		list = append(list, whereItLooks(p, run, round))
	}
	for _, m := range run.Maps {
		list = append(append(list, p.Heading("Inside round {1}", count(m.Round))), mapFigures(p, run, m)...)
	}
	return list
}

// Canvas is an empty figure over the two inputs that matter most or, if there is
// only one, over it and the first output.
func Canvas(p Pen, run study.ActiveRun, name, title string) tables.Figure {
	if run.OnTheRoad() {
		f := run.Plane.Figure(p.Language)
		f.Name, f.Title = name, title
		return f
	}
	axis := func(j int) tables.Axis {
		if j < 0 {
			return tables.Axis{Label: Name(p, run.Problem, run.Question.Outputs[0])}
		}
		input := run.Source.Inputs()[j]
		return tables.Axis{Label: words.Titled(Name(p, run.Problem, input.Name), input.Unit), Names: input.Levels}
	}
	x, y := run.Axes()
	return p.Figure(name, title, axis(x), axis(y))
}

// drawn gives the draws of the rounds from first to last, on the canvas.
func drawn(run study.ActiveRun, first, last int) []study.Point {
	return placed(run, func(d active.Counted) bool { return first <= d.Round && d.Round <= last })
}

func placed(run study.ActiveRun, wanted func(active.Counted) bool) (points []study.Point) {
	x, y := run.Axes()
	for _, d := range run.Draws {
		if wanted(d) {
			place := []float64{d.Inputs[x], d.Outputs[0]}
			if y >= 0 {
				place[1] = d.Inputs[y]
			}
			points = append(points, study.Point{Inputs: place, Hit: run.Target.IsHit(d.Outputs)})
		}
	}
	return Spaced(points, MostMarkers)
}

func plain(label string, look tables.Look, size float64, draws []study.Point) tables.Series {
	s := Markers(label, look)
	for _, d := range draws {
		s.AddSized(d.Inputs[0], d.Inputs[1], size)
	}
	return s
}

// roundSeries shows the draws of some rounds: as hits and others, where the target is a rate.
// Scouts stand apart, since their hits hardly move the estimate.
func roundSeries(p Pen, run study.ActiveRun, first, last int, label string) []tables.Series {
	those := func(scout bool) []study.Point {
		return placed(run, func(d active.Counted) bool {
			return first <= d.Round && d.Round <= last && d.Scout == scout
		})
	}
	series := []tables.Series{plain(label, tables.Vermilion, 1, those(false))}
	if run.Target.IsRate() {
		series = DrawSeries(p, those(false), 0)
	}
	if run.Target.IsRate() && !run.OnTheRoad() {
		series[0].Label, series[1].Label = p.T("no hit"), p.T("hit")
	}
	return append(series, plain(p.T("scout"), tables.Black, 1.5, those(true)))
}

// Scouts explains those of a round, if it has any.
func Scouts(p Pen, run study.ActiveRun, first, last int) string {
	scouts := placed(run, func(d active.Counted) bool { return first <= d.Round && d.Round <= last && d.Scout })
	return p.If(scouts != nil,
		"Scouts (+) are sent to odd places to teach the model. They stand for no other scenario, so their hits hardly move the estimate.")
}

// whereItLooks shows one round's draws over those before it.
func whereItLooks(p Pen, run study.ActiveRun, round int) tables.Figure {
	f := Canvas(p, run, "round-"+strconv.Itoa(round),
		p.T("Where round {1} looks", count(round)))
	f.Series = slices.Concat(f.Series,
		[]tables.Series{plain(p.T("earlier rounds"), tables.Grey, 0.7, drawn(run, 1, round-1))},
		roundSeries(p, run, round, round, p.T("this round")))
	return f
}

// AllDraws shows where a whole run drew.
func AllDraws(p Pen, run study.ActiveRun) tables.Figure {
	f := Canvas(p, run, "draws", p.T("Where {1} drew", run.Method.Name))
	f.Add(roundSeries(p, run, 1, len(run.Rounds), p.T("simulated"))...)
	return f
}

// mapFigures shows what the model predicts before a round, how unsure it is, and where it will draw.
func mapFigures(p Pen, run study.ActiveRun, m study.Map) blocks {
	noModel := run.Method.Cheats || run.Rounds[m.Round-1].Fallback == search.Pilot
	if m.Y.Input < 0 && noModel {
		f := whereItLooks(p, run, m.Round)
		f.X.Min, f.X.Max, f.Beneath = m.X.From, m.X.To, ChanceStrip(m)
		return blocks{f}
	}
	if m.Y.Input < 0 {
		return blocks{CurveModel(p, run, m), curveDoubt(p, run, m)}
	}
	start := func(name, title, label string, look tables.Look, shades []float64) tables.Figure {
		f := Canvas(p, run, "round-"+strconv.Itoa(m.Round)+"-"+name, title)
		if run.OnTheRoad() { // the shade takes the place of the danger's tint
			f.Series = f.Series[1:]
			f.Series[0].Label = p.T("true boundary")
		}
		f.X.Min, f.X.Max, f.Y.Min, f.Y.Max = m.X.From, m.X.To, m.Y.From, m.Y.To
		if len(run.Source.Inputs()) > 2 {
			f.Note = either(run.Table == nil, p.T("other inputs at their medians"),
				p.T("averaged over the other inputs"))
		}
		f.Heat = &tables.Heat{Label: label, Look: look, Columns: m.X.Cells, Values: shades}
		return f
	}
	predicts := start("predicts", p.T("What the model predicts"), p.T("raises the estimate"), tables.Orange,
		above(m.Predicted))
	if run.Target.IsPlainRate() {
		predicts.Heat.Label, predicts.Heat.Values = p.T("chance of a hit"), m.Predicted
		predicts.Add(tables.Series{Label: p.T("model's boundary"), Look: tables.Blue,
			Points: Contour(m.X, m.Y, m.Predicted, 0.5)})
	}
	if m.Round == len(run.Rounds) {
		predicts.Add(regionOutlines(p, run, m)...)
	}
	predicts.Add(plain(p.T("simulated so far"), tables.Grey, 0.7, drawn(run, 1, m.Round-1)))
	unsure := start("unsure", p.T("How unsure it is"), p.T("most unsure"), tables.Purple, Shaded(m.Doubt, 0.5))
	if run.Rounds[m.Round-1].Fit > 1-1e-6 && run.Target.IsPlainRate() {
		unsure.Note = p.T("it fits exactly, so it doubts only its boundary")
	}
	if run.OnTheRoad() && run.Plane.BlindSpot != nil {
		const faint = 0.1
		unsure.Note = p.If(unsure.Heat.Values[m.CellOf(run.Plane.BlindSpot)] < faint,
			"no shade at the blind spot: it suspects nothing")
	}
	draws := start("draws", p.T("Where it will draw"), p.T("likeliest draws"), tables.Green, Shaded(m.Chance, 0.4))
	if run.OnTheRoad() { // the line would hide the shade along it
		draws.Series = draws.Series[1:]
	}
	draws.Add(roundSeries(p, run, m.Round, m.Round, p.T("this round"))...)
	if noModel {
		return blocks{draws}
	}
	return blocks{predicts, unsure, draws}
}

// above shades values by how far they lie above the least.
func above(values []float64) []float64 {
	least, excess := math.Inf(1), slices.Clone(values)
	for _, value := range values {
		if value < least {
			least = value
		}
	}
	for i := range excess {
		excess[i] -= least
	}
	return Shaded(excess, 1)
}

// Convergence shows the estimate and its interval over the rounds, on an axis of so many simulations.
// The other axis holds the latest half of them, since the first intervals dwarf the rest.
func Convergence(p Pen, run study.ActiveRun, simulations int) tables.Figure {
	rounds := len(run.Rounds)
	line := tables.Series{Label: p.T("estimate"), Shape: tables.MarkedLine, Look: tables.Blue}
	band := tables.Series{Label: p.T("95% interval"), Shape: tables.Area, Look: tables.Blue}
	now := run.Rounds[rounds-1]
	if now.Cautious != nil {
		band.Label = either(now.Rule == importance.SmoothRule, p.T("narrow 95% interval"), p.T("cautious 95% interval"))
	}
	low, high := math.Inf(1), math.Inf(-1)
	include := func(values ...float64) {
		for _, value := range values {
			if finite(value) {
				low, high = min(low, value), max(high, value)
			}
		}
	}
	for _, r := range Spaced(run.Rounds, 100) {
		x := float64(max(r.Simulations, 1))
		line.Add(x, r.Value)
		if r.Exists() && r.Rule == now.Rule {
			band.Points = slices.Concat([]tables.Point{{X: x, Y: r.Low}}, band.Points,
				[]tables.Point{{X: x, Y: r.High}})
		}
		if 2*r.Round >= rounds && r.Rule == now.Rule {
			include(r.Value, r.Low, r.High)
		}
	}
	include(run.Exact)
	x := tables.Axis{Label: p.T("Simulations"), Log: true, Min: line.Points[0].X / 2.1,
		Max: float64(max(simulations, 1)) * 1.3}
	y := tables.Axis{Label: Target(p, run.Problem), Percent: run.Question.Kind == "rate", Min: low - (high-low)/4,
		Max: high + (high-low)/4}
	if run.Target.IsRate() {
		y.Min, y.Max = max(y.Min, 0), min(y.Max, 1)
	}
	f := p.Figure("estimate", p.T("The estimate, round by round"), x, y, band, line)
	if now.Exists() { // a band of one round has no width
		f.Add(tables.Series{Look: tables.Blue,
			Points: []tables.Point{{X: float64(now.Simulations), Y: now.Low},
				{X: float64(now.Simulations), Y: now.High}}})
	}
	if finite(run.Exact) {
		f.Add(ExactLine(p, run.Exact, x.Min, x.Max))
	}
	return f
}
