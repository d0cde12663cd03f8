package present

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/tables"
)

// sweepChart draws bars of what the setting moves: the risk, else the hit rate
// and the ESS, else a method's error.
func (p Presenter) sweepChart(sweep study.Sweep) (blocks []tables.Block) {
	chart := func(title string, value func(study.SweepPoint) float64, write func(float64) string) bool {
		var values []float64
		for _, point := range sweep.Points {
			if values = append(values, value(point)); !finite(value(point)) {
				return false
			}
		}
		least, most := slices.Min(values), slices.Max(values)
		if least == most {
			return false
		}
		length := func(v float64) float64 { return v / most }
		if least > 0 && most > 100*least {
			title, length = p.T("{1} (log scale)", title), func(v float64) float64 { return math.Log(2*v/least) / math.Log(2*most/least) }
		}
		lines := tables.Sketch{title}
		for i, v := range values {
			lines = append(lines, fmt.Sprintf("%10s │%s %s", exact(sweep.Points[i].Value), strings.Repeat("█", int(math.Round(48*length(v)))), write(v)))
		}
		blocks = append(blocks, lines)
		return true
	}
	if chart(p.T("Exact value"), func(point study.SweepPoint) float64 { return point.Exact }, func(x float64) string { return sweepNotation(sweep)(x, 4) }) {
		return blocks
	}
	chart(p.T("Hit rate"), func(point study.SweepPoint) float64 { return point.HitRate }, risk)
	for i, m := range p.Settings.Methods {
		if chart(p.T("ESS of {1}", string(m)), func(point study.SweepPoint) float64 { return point.Methods[i].ESS.Median }, about) {
			return blocks
		}
	}
	for i, m := range slices.Backward(p.Settings.Methods) {
		if blocks == nil {
			chart(p.T("Error of {1}", string(m)), func(point study.SweepPoint) float64 { return relativeRMSE(point, i) }, percent)
		}
	}
	return blocks
}

func sweepLine(sweep study.Sweep, label string, look tables.Look, value func(study.SweepPoint) float64) tables.Series {
	line := tables.Series{Label: label, Shape: tables.MarkedLine, Look: look}
	for _, point := range sweep.Points {
		line.Points = append(line.Points, tables.Point{X: point.Value, Y: value(point), Size: 1.3})
	}
	slices.SortFunc(line.Points, func(a, b tables.Point) int { return cmp.Compare(a.X, b.X) })
	return line
}

// wide reports whether positive values span enough to call for a log axis.
func wide(sweep study.Sweep, value func(study.SweepPoint) float64) bool {
	least, most := math.Inf(1), 0.0
	for _, point := range sweep.Points {
		least, most = min(least, value(point)), max(most, value(point))
	}
	return least > 0 && most >= 50*least
}

func (p Presenter) sweepFigures(sweep study.Sweep, tradeOff bool) []tables.Block {
	x := tables.Axis{Label: p.swept(sweep), Log: wide(sweep, func(point study.SweepPoint) float64 { return point.Value })}
	exactRisk := func(point study.SweepPoint) float64 { return point.Exact }
	truth := sweepLine(sweep, p.T("exact"), tables.Black, exactRisk)
	truth.Shape = tables.Line
	estimates := tables.Figure{Name: "sweep", Title: p.T("A sweep: {1}", p.swept(sweep)), X: x,
		Y: tables.Axis{Label: p.target(sweep.Problem), Percent: sweep.Problem.Target.IsRate(), Log: wide(sweep, exactRisk)}, Series: []tables.Series{truth}}
	errors := tables.Figure{Name: "sweep-error", Title: p.T("Error over {1}", p.seeds(p.Settings.Repeats)), X: x,
		Y: tables.Axis{Label: p.T("Typical error / exact value"), Percent: true, Log: true}}
	balance := tables.Figure{Name: "trade-off", Title: p.T("The trade-off: hits against effective draws"), X: x,
		Y: tables.Axis{Label: p.T("Share of the draws"), Percent: true, Log: true}}
	first, last := truth.Points[0].X, truth.Points[len(truth.Points)-1].X
	balance.Series = []tables.Series{
		{Label: p.T("advised hit rate"), Shape: tables.Area, Look: tables.Sky, Points: []tables.Point{
			{X: first, Y: study.AdvisedLow}, {X: last, Y: study.AdvisedLow}, {X: last, Y: study.AdvisedHigh}, {X: first, Y: study.AdvisedHigh}}},
		sweepLine(sweep, p.T("Hit rate"), tables.Blue, func(point study.SweepPoint) float64 { return point.HitRate }),
	}
	for i, summary := range sweep.Points[0].Methods {
		m := summary.Method
		medians := sweepLine(sweep, p.method(m), lookOf(m), func(point study.SweepPoint) float64 { return point.Methods[i].Estimates.Median })
		medians.Shape = tables.Markers
		estimates.Series = append(estimates.Series, medians)
		errors.Series = append(errors.Series, sweepLine(sweep, p.method(m), lookOf(m), func(point study.SweepPoint) float64 { return relativeRMSE(point, i) }))
		if hasESS(sweep, i) {
			balance.Series = append(balance.Series, sweepLine(sweep, p.T("ESS of {1}", string(m)), lookOf(m), func(point study.SweepPoint) float64 {
				return point.Methods[i].ESS.Median / point.Methods[i].Simulations
			}))
		}
	}
	if from := sweep.InfiniteFrom; from >= first && from <= last {
		limit := tables.Series{Label: p.T("variance turns infinite"), Shape: tables.Rule, Look: tables.Grey, Points: []tables.Point{{X: from, Y: math.NaN()}}}
		balance.Series, errors.Series = append(balance.Series, limit), append(errors.Series, limit)
	}
	blocks := []tables.Block{estimates}
	if tradeOff {
		blocks = []tables.Block{balance}
	}
	if p.Settings.Repeats > 1 {
		blocks = append(blocks, errors)
	}
	return blocks
}
