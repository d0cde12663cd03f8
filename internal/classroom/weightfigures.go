package classroom

import (
	"maps"
	"math"
	"slices"

	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/tables"
)

func (c Comparison) comparisonFigures(p Pen) blocks {
	list := blocks{c.densities(p)}
	var weighted study.Answer
	for _, a := range c.Estimates {
		// The two weighted methods share their draws, and a new method may show none.
		if a.Sample != weighted.Sample && a.Sample.Draws > 0 {
			list = append(list, c.methodPlane(p, a))
		}
		if a.Weights != nil && weighted.Sample == nil {
			weighted = a
		}
	}
	if weighted.Sample != nil && weighted.Sample.Decades != nil {
		list = append(list, weightBars(p, weighted))
	}
	if f := c.runningEstimate(p); len(f.Series) > 1 {
		list = append(list, f)
	}
	return list
}

// weightSteps is a share of something, for each size of weight.
func weightSteps(label string, look tables.Look, sample *study.Sample, share func(study.WeightBand) float64) tables.Series {
	const mostSteps = 60
	steps, places := tables.Series{Label: label, Look: look}, slices.Sorted(maps.Keys(sample.Decades))
	last := places[len(places)-1]
	for place := max(places[0], last-mostSteps) - 1; place <= last+1; place++ {
		steps.Add(math.Pow(10, float64(place)/2), share(sample.Decades[place]))
		steps.Add(math.Pow(10, float64(place+1)/2), share(sample.Decades[place]))
	}
	return steps
}

// weightShares shows where the sum of each method's weights lies, by their size.
func weightShares(p Pen, answers ...study.Answer) tables.Figure {
	f := p.Figure("weights", p.T("How the weights are spread"), tables.Axis{Label: p.T("Weight of a draw"), Log: true},
		tables.Axis{Label: p.T("share of all weight"), Percent: true})
	for _, a := range answers {
		f.Add(weightSteps(a.Method.Name, a.Method.Look, a.Sample, func(band study.WeightBand) float64 {
			return band.Sum / a.Sample.Total
		}))
	}
	return f
}

// weightBars adds where the draws are, and the heaviest of them.
func weightBars(p Pen, a study.Answer) tables.Figure {
	f, sample := weightShares(p, a), a.Sample
	f.Series[0].Label, f.Y.Label = f.Y.Label, p.T("Share")
	f.Add(weightSteps(p.T("share of the draws"), tables.Blue, sample, func(band study.WeightBand) float64 {
		return float64(band.Count) / float64(sample.Draws)
	}))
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
