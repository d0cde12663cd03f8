package present

import (
	"cmp"
	"math"
	"slices"

	"golang.org/x/exp/stats"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// mostMarkers keeps a picture readable, and small.
const mostMarkers = 400

// plane is the empty scenario plane with the danger region. Its axes depend on
// the settings alone, so that the pictures of a report can be compared.
func (p Presenter) plane(name, title string) tables.Figure {
	s := p.Settings
	proposal := s.Proposal()
	near, far := s.Prior.GapMin, s.Prior.GapMin+4.4*s.Prior.GapScale
	fastest := max(5*s.Prior.SpeedSD, proposal.SpeedMean+3.5*proposal.SpeedSD, 1.4*s.Car.SafeSpeed(near))
	var boundary []tables.Point
	for i := range 61 {
		gap := near + (far-near)*math.Pow(float64(i)/60, 2)
		boundary = append(boundary, tables.Point{X: gap, Y: s.Car.SafeSpeed(gap)})
	}
	top := max(fastest, boundary[60].Y)
	return tables.Figure{
		Name: name, Title: title,
		X: tables.Axis{Label: p.T("Gap (m)"), Min: near - (far-near)/50, Max: far},
		Y: tables.Axis{Label: p.T("Closing speed (m/s)"), Max: fastest},
		Series: []tables.Series{
			{Label: p.T("cannot stop"), Shape: tables.Area, Look: tables.Vermilion, Points: append(slices.Clip(boundary), tables.Point{X: far, Y: top}, tables.Point{X: near, Y: top})},
			{Look: tables.Black, Points: boundary},
		},
	}
}

// spaced picks at most count items, evenly.
func spaced[T any](items []T, count int) []T {
	if len(items) <= count {
		return items
	}
	picked := make([]T, count)
	for i := range picked {
		picked[i] = items[i*(len(items)-1)/(count-1)]
	}
	return picked
}

// drawSeries shows draws as safe and dangerous. Up to the largest size, if that
// is set, the radius follows the fourth root of the weight, since weights span
// many powers of ten.
func (p Presenter) drawSeries(draws []importance.Draw, largest float64) []tables.Series {
	safe := tables.Series{Label: p.T("safe"), Shape: tables.Markers, Look: tables.Blue}
	dangerous := tables.Series{Label: p.T("dangerous"), Shape: tables.Markers, Look: tables.Vermilion}
	weights := []float64{1}
	for _, d := range draws {
		weights = append(weights, d.Weight)
	}
	usual := max(stats.Median(weights), 1e-300)
	for _, d := range draws {
		point := tables.Point{X: d.Gap, Y: d.Speed}
		if largest > 0 {
			point.Size = min(max(0.9*math.Pow(d.Weight/usual, 0.25), 0.5), largest)
		}
		if d.Dangerous {
			dangerous.Points = append(dangerous.Points, point)
		} else {
			safe.Points = append(safe.Points, point)
		}
	}
	return []tables.Series{safe, dangerous}
}

func byWeight(a, b importance.Draw) int { return cmp.Compare(a.Weight, b.Weight) }

// methodPlane shows where a method drew.
func (p Presenter) methodPlane(e study.Estimate) tables.Figure {
	shown, title := spaced(e.Draws, mostMarkers), p.methodTitle(e.Method)
	largest := 1.7
	if slices.Contains([]study.Method{study.Random, study.Biased, study.Control}, e.Method) {
		largest = 0
	} else {
		title = p.T("{1}: larger weighs more", title)
	}
	if e.Weights != nil { // the heaviest draw is the story, so it is always shown
		shown, largest = append(slices.Clip(shown[1:]), slices.MaxFunc(e.Draws, byWeight)), 6
	}
	f := p.plane("plane-"+string(e.Method), title)
	f.Series = append(f.Series, p.drawSeries(shown, largest)...)
	f.Note = p.T("{1} of {2} draws", words.Count(len(shown)), words.Count(e.Simulations))
	return f
}

func (p Presenter) comparisonFigures(c study.Comparison) (blocks []tables.Block) {
	_, self := c.Estimate(study.WeightedSelf)
	for _, e := range c.Estimates {
		if !self || e.Method != study.WeightedPlain { // the two share their draws
			blocks = append(blocks, p.methodPlane(e))
		}
	}
	if f := p.runningEstimate(c); len(f.Series) > 1 {
		blocks = append(blocks, f)
	}
	return blocks
}

// runningEstimate shows the estimates as the draws come in.
func (p Presenter) runningEstimate(c study.Comparison) tables.Figure {
	n := min(p.Settings.Samples, importance.BlockSize)
	f := tables.Figure{
		Name: "running-estimate", Title: p.T("The estimate as the draws come in"),
		X:      tables.Axis{Label: p.T("Simulations"), Max: float64(n)},
		Y:      tables.Axis{Label: p.T("Risk"), Percent: true, Max: min(2*c.Exact, 1.05)},
		Series: []tables.Series{p.exactLine(c.Exact, 0, float64(n))},
	}
	for _, e := range c.Estimates {
		if e.Method != study.Random && e.Weights == nil {
			continue
		}
		line := tables.Series{Label: string(e.Method), Look: lookOf(e.Method)}
		heaviest := slices.Index(e.Draws, slices.MaxFunc(e.Draws, byWeight))
		running := study.Running(e)
		if top := 1.5 * running[len(running)-1]; top > f.Y.Max { // a far-off estimate stays in the frame
			f.Y.Max = min(top, 1.05)
		}
		for i, value := range running {
			if i%(n/300+1) == 0 || i >= heaviest-1 && i <= heaviest || i == n-1 {
				line.Points = append(line.Points, tables.Point{X: float64(i + 1), Y: value})
			}
		}
		if f.Series = append(f.Series, line); e.Method == study.WeightedSelf {
			f.Series = append(f.Series, tables.Series{
				Label: p.T("heaviest draw, w = {1}", about(e.Draws[heaviest].Weight)), Shape: tables.Markers, Look: tables.Purple,
				Points: []tables.Point{{X: float64(heaviest + 1), Y: running[heaviest], Size: 1.8}},
			})
		}
	}
	return f
}

func (p Presenter) exactLine(value, from, to float64) tables.Series {
	return tables.Series{Label: p.T("exact"), Look: tables.Black, Points: []tables.Point{{X: from, Y: value}, {X: to, Y: value}}}
}

// lookOf gives a method the same look in every picture.
func lookOf(m study.Method) tables.Look {
	order := []study.Method{study.Active, study.WeightedSelf, study.WeightedPlain, study.Tuned, study.Stratified, study.Control, study.Random,
		"", study.ActiveClassic, study.ActiveNaive, study.Biased, study.Ratio}
	return tables.Look(slices.Index(order, m))
}
