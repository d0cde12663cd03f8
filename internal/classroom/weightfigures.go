package classroom

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/tables"
)

func (c Comparison) comparisonFigures(p Pen) blocks {
	list := blocks{c.densities(p)}
	var weighted *study.Sample
	for _, a := range c.Estimates {
		// The two weighted methods share their draws, and a new method may show none.
		if a.Sample != weighted && a.Sample.Draws > 0 {
			list = append(list, c.methodPlane(p, a))
		}
		if a.Weights != nil {
			weighted = cmp.Or(weighted, a.Sample)
		}
	}
	if weighted != nil && weighted.Decades != nil {
		list = append(list, weightBars(p, weighted))
	}
	if f := c.runningEstimate(p); len(f.Series) > 1 {
		list = append(list, f)
	}
	return list
}

// weightBars shows, by size of weight, where the draws are and where their sum is.
func weightBars(p Pen, sample *study.Sample) tables.Figure {
	draws := tables.Series{Label: p.T("share of the draws"), Shape: tables.Area, Look: tables.Blue}
	sums := tables.Series{Label: p.T("share of all weight"), Look: tables.Vermilion}
	places := append(slices.Sorted(maps.Keys(sample.Decades)), 0)
	last := places[max(len(places)-2, 0)]
	for place := max(places[0], last-60) - 1; place <= last+1; place++ {
		band := sample.Decades[place]
		for _, edge := range []float64{math.Pow(10, float64(place)/2), math.Pow(10, float64(place+1)/2)} {
			draws.Add(edge, float64(band.Count)/float64(sample.Draws))
			sums.Add(edge, band.Sum/sample.Total)
		}
	}
	f := p.Figure("weights", p.T("How the weights are spread"), tables.Axis{Label: p.T("Weight of a draw"), Log: true},
		tables.Axis{Label: p.T("Share"), Percent: true},
		draws, tables.Series{Look: tables.Blue, Points: draws.Points}, sums)
	heavy, held := sample.Heaviest[:min(len(sample.Heaviest), max(sample.Draws/400, 1))], 0.0
	dots := markers("", tables.Purple)
	for _, d := range heavy {
		held += d.Weight / sample.Total
		dots.Add(d.Weight, d.Weight/sample.Total)
	}
	dots.Label = p.T("the heaviest {1} of {2} hold {3}", count(len(heavy)), count(sample.Draws), percent(held))
	f.Add(dots)
	return f
}

// runningEstimate shows the estimates as the draws come in.
func (c Comparison) runningEstimate(p Pen) tables.Figure {
	n := float64(c.Samples)
	f := p.Figure("running-estimate", p.T("The estimate as the draws come in"),
		tables.Axis{Label: p.T("Simulations"), Max: n},
		tables.Axis{Label: p.T("Risk"), Percent: true, Max: min(2*c.Exact, 1.05)}, present.ExactLine(p, c.Exact, 0, n))
	for _, a := range c.Estimates {
		if a.Method != study.Random && a.Weights == nil || a.Sample.Draws == 0 {
			continue
		}
		running := func(d study.Point) float64 {
			if a.Weights != nil && a.HitWeights == nil {
				return d.SumWY / d.SumW
			}
			return d.SumWY / float64(d.Number)
		}
		heaviest, line := a.Sample.Heaviest[0], tables.Series{Label: a.Method.Name, Look: a.Method.Look}
		for _, d := range slices.SortedFunc(slices.Values(append(slices.Clip(a.Sample.Spread), heaviest)), func(a, b study.Point) int {
			return a.Number - b.Number
		}) {
			line.Add(float64(d.Number), running(d))
		}
		line.Add(n, a.Value)
		f.Y.Max = max(f.Y.Max, min(1.5*a.Value, 1.05)) // a far-off estimate stays in the frame
		f.Add(line)
		if a.Method == study.WeightedSelf && c.isBiased() {
			f.Add(heaviestMark(p, heaviest, float64(heaviest.Number), running(heaviest), 1.8))
		}
	}
	return f
}
