package classroom

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/tables"
)

// The hit rates that the published note advises.
const advisedLow, advisedHigh = 0.1, 0.3

// sweepChart draws bars of what the setting moves: the risk, else the hit rate
// and the ESS, else a method's error.
func sweepChart(p Pen, sweep Sweep) (list blocks) {
	chart := func(title string, value func(SweepPoint) float64, write func(float64) string) bool {
		var values []float64
		for _, point := range sweep.Points {
			values = append(values, value(point))
			if !finite(value(point)) {
				return false
			}
		}
		least, most := slices.Min(values), slices.Max(values)
		if least == most {
			return false
		}
		length := func(v float64) float64 { return v / most }
		if least > 0 && most > 100*least {
			title = p.T("{1} (log scale)", title)
			length = func(v float64) float64 {
				return math.Log(2*v/least) / math.Log(2*most/least)
			}
		}
		lines := tables.Sketch{title}
		for i, v := range values {
			lines = append(lines, fmt.Sprintf("%10s │%s %s", exact(sweep.Points[i].Value),
				strings.Repeat("█", int(math.Round(48*length(v)))), write(v)))
		}
		list = append(list, lines)
		return true
	}
	if chart(p.T("Exact value"), func(point SweepPoint) float64 { return point.Exact }, func(x float64) string {
		return sweepNotation(sweep)(x, 4)
	}) {
		return list
	}
	chart(p.T("Hit rate"), func(point SweepPoint) float64 { return point.HitRate }, risk)
	for i, m := range sweep.Methods {
		if chart(p.T("{1} of {2}", present.ESS(p, m), m.Name), func(point SweepPoint) float64 {
			return point.Methods[i].ESS.Median
		}, about) {
			return list
		}
	}
	for i, m := range slices.Backward(sweep.Methods) {
		if list == nil {
			chart(p.T("Error of {1}", m.Name), func(point SweepPoint) float64 {
				return relativeRMSE(point, i)
			}, percent)
		}
	}
	return list
}

func sweepLine(sweep Sweep, label string, look tables.Look, value func(SweepPoint) float64) tables.Series {
	line := tables.Series{Label: label, Shape: tables.MarkedLine, Look: look}
	for _, point := range sweep.Points {
		line.AddSized(point.Value, value(point), 1.3)
	}
	slices.SortFunc(line.Points, func(a, b tables.Point) int { return cmp.Compare(a.X, b.X) })
	return line
}

// wide reports whether positive values span enough to call for a log axis.
func wide(sweep Sweep, value func(SweepPoint) float64) bool {
	least, most := math.Inf(1), 0.0
	for _, point := range sweep.Points {
		least, most = min(least, value(point)), max(most, value(point))
	}
	return least > 0 && most >= 50*least
}

func sweepFigures(p Pen, sweep Sweep) blocks {
	x := tables.Axis{Label: swept(p, sweep), Log: wide(sweep, func(point SweepPoint) float64 { return point.Value })}
	exactRisk := func(point SweepPoint) float64 { return point.Exact }
	truth := sweepLine(sweep, p.T("exact"), tables.Black, exactRisk)
	truth.Shape = tables.Line
	estimates := tables.Figure{Name: "sweep", Title: p.T("A sweep: {1}", swept(p, sweep)), X: x,
		Y: tables.Axis{Label: present.Target(p, sweep.Problem), Percent: sweep.Target.IsRate(),
			Log: wide(sweep, exactRisk)}, Series: []tables.Series{truth}}
	errors := tables.Figure{Name: "sweep-error", Title: p.T("Error over {1}", p.Seeds(sweep.Repeats)), X: x,
		Y: tables.Axis{Label: p.T("Typical error / exact value"), Percent: true, Log: true}}
	balance := tables.Figure{Name: "trade-off", Title: p.T("The trade-off: hits against effective draws"), X: x,
		Y: tables.Axis{Label: p.T("Share of the draws"), Percent: true, Log: true}}
	first, last := truth.Points[0].X, truth.Points[len(truth.Points)-1].X
	balance.Series = []tables.Series{
		{Label: p.T("advised hit rate"), Shape: tables.Area, Look: tables.Sky, Points: []tables.Point{
			{X: first, Y: advisedLow}, {X: last, Y: advisedLow}, {X: last, Y: advisedHigh},
			{X: first, Y: advisedHigh}}},
		sweepLine(sweep, p.T("Hit rate"), tables.Blue, func(point SweepPoint) float64 { return point.HitRate }),
	}
	for i, summary := range sweep.Points[0].Methods {
		m := summary.Method
		medians := sweepLine(sweep, present.Label(p, m, sweep.IsWrong(m)), m.Look, func(point SweepPoint) float64 {
			return point.Methods[i].Estimates.Median
		})
		medians.Shape = tables.Markers
		estimates.Add(medians)
		errors.Add(sweepLine(sweep, present.Label(p, m, sweep.IsWrong(m)), m.Look, func(point SweepPoint) float64 {
			return relativeRMSE(point, i)
		}))
		if hasESS(sweep, i) {
			balance.Add(sweepLine(sweep, p.T("{1} of {2}", present.ESS(p, m), m.Name), m.Look, func(point SweepPoint) float64 {
				return point.Methods[i].ESS.Median / point.Methods[i].Simulations
			}))
		}
	}
	if from := sweep.InfiniteFrom; from >= first && from <= last {
		limit := tables.Series{Label: p.T("variance turns infinite"), Shape: tables.Rule, Look: tables.Grey,
			Points: []tables.Point{{X: from, Y: math.NaN()}}}
		balance.Series, errors.Series = append(balance.Series, limit), append(errors.Series, limit)
	}
	list := blocks{estimates}
	if sweep.tradeOff {
		list = blocks{balance}
	}
	if sweep.Repeats > 1 {
		list = append(list, errors)
	}
	return list
}
