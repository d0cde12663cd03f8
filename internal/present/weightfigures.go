package present

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/tables"
)

func (p Presenter) comparisonFigures(c study.Comparison) []tables.Block {
	blocks := []tables.Block{p.densities()}
	var weighted *study.Sample
	for _, a := range c.Estimates {
		// The two weighted methods share their draws, and a new method may show none.
		if a.Sample != weighted && a.Sample.Draws > 0 {
			blocks = append(blocks, p.methodPlane(a))
		}
		if a.Weights != nil {
			weighted = cmp.Or(weighted, a.Sample)
		}
	}
	if weighted != nil && weighted.Decades != nil {
		blocks = append(blocks, p.weightBars(weighted))
	}
	if f := p.runningEstimate(c); len(f.Series) > 1 {
		blocks = append(blocks, f)
	}
	return blocks
}

// weightBars shows, by size of weight, where the draws are and where their sum is.
func (p Presenter) weightBars(sample *study.Sample) tables.Figure {
	draws, sums := tables.Series{Label: p.T("share of the draws"), Shape: tables.Area, Look: tables.Blue}, tables.Series{Label: p.T("share of all weight"), Look: tables.Vermilion}
	places := append(slices.Sorted(maps.Keys(sample.Decades)), 0)
	last := places[max(len(places)-2, 0)]
	for place := max(places[0], last-60) - 1; place <= last+1; place++ {
		band := sample.Decades[place]
		for _, edge := range []float64{math.Pow(10, float64(place)/2), math.Pow(10, float64(place+1)/2)} {
			draws.Points = append(draws.Points, tables.Point{X: edge, Y: float64(band.Count) / float64(sample.Draws)})
			sums.Points = append(sums.Points, tables.Point{X: edge, Y: band.Sum / sample.Total})
		}
	}
	f := p.figure("weights", p.T("How the weights are spread"), tables.Axis{Label: p.T("Weight of a draw"), Log: true}, tables.Axis{Label: p.T("Share"), Percent: true},
		draws, tables.Series{Look: tables.Blue, Points: draws.Points}, sums)
	heavy, held := sample.Heaviest[:min(len(sample.Heaviest), max(sample.Draws/400, 1))], 0.0
	dots := markers("", tables.Purple)
	for _, d := range heavy {
		held, dots.Points = held+d.Weight/sample.Total, append(dots.Points, tables.Point{X: d.Weight, Y: d.Weight / sample.Total})
	}
	dots.Label = p.T("the heaviest {1} of {2} hold {3}", count(len(heavy)), count(sample.Draws), percent(held))
	f.Series = append(f.Series, dots)
	return f
}

// runningEstimate shows the estimates as the draws come in.
func (p Presenter) runningEstimate(c study.Comparison) tables.Figure {
	n := float64(p.Settings.Samples)
	f := p.figure("running-estimate", p.T("The estimate as the draws come in"), tables.Axis{Label: p.T("Simulations"), Max: n},
		tables.Axis{Label: p.T("Risk"), Percent: true, Max: min(2*c.Exact, 1.05)}, p.exactLine(c.Exact, 0, n))
	for _, a := range c.Estimates {
		if a.Method != settings.Random && a.Weights == nil || a.Sample.Draws == 0 {
			continue
		}
		running := func(d study.Point) float64 {
			if a.Weights != nil && a.HitWeights == nil {
				return d.SumWY / d.SumW
			}
			return d.SumWY / float64(d.Number)
		}
		heaviest, line := a.Sample.Heaviest[0], tables.Series{Label: string(a.Method), Look: lookOf(a.Method)}
		for _, d := range slices.SortedFunc(slices.Values(append(slices.Clip(a.Sample.Spread), heaviest)), func(a, b study.Point) int { return a.Number - b.Number }) {
			line.Points = append(line.Points, tables.Point{X: float64(d.Number), Y: running(d)})
		}
		line.Points = append(line.Points, tables.Point{X: n, Y: a.Value})
		f.Y.Max = max(f.Y.Max, min(1.5*a.Value, 1.05)) // a far-off estimate stays in the frame
		if f.Series = append(f.Series, line); a.Method == settings.WeightedSelf && p.unbiased() == "" {
			f.Series = append(f.Series, p.heaviest(heaviest, float64(heaviest.Number), running(heaviest), 1.8))
		}
	}
	return f
}
