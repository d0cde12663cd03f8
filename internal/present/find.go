package present

import (
	"strconv"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
	"github.com/brakerisk/brakerisk/tables"
)

// Hunt is the report of find.
func (p Presenter) Hunt(h study.Hunt) tables.Report {
	found := count(len(h.Failures))
	r := p.report(p.T("Dangerous scenarios, worst first: {1}", found))
	r.Add(p.world(h.Method == settings.Biased), p.paragraph(p.tuned(h.Proposal)))
	r.Data = p.failureData(h.Failures)
	var notes footnotes
	notes.mark(p.warnings(h.Warnings)...)
	if len(h.Failures) == 0 {
		r.Add(notes.blocks()...)
		return r
	}

	t := table(p.T("ID"), p.T("Gap"), p.T("Speed"), p.T("Short"), p.T("Impact"), p.T("Weight"))
	for _, f := range h.Failures {
		t.Rows = append(t.Rows, []string{f.ID, words.Digits(f.Gap, 3), words.Digits(f.Speed, 3), words.Digits(f.Short, 3), words.Digits(f.ImpactSpeed, 3), words.Digits(f.Weight, 2)})
	}
	r.Add(t, p.paragraph(p.T("Short is how much room the car lacks. It and the gap are in m; speed and impact in m/s. To see one worked out: brakerisk replay ID")))
	cost := p.T("The hunt cost {1}.", p.simulations(h.Simulations))
	if finite(h.RandomDraws) {
		cost = p.T("The hunt cost {1}; random sampling needs {2} on average for as many.", p.simulations(h.Simulations), about(h.RandomDraws))
	}
	caution := ""
	if h.Method == settings.Tuned || h.Method == settings.Biased && p.unbiased() == "" {
		caution = p.T("Its hit rate of {1} is no probability of danger: the draws were biased on purpose.", percent(float64(len(h.Failures))/float64(h.Draws)))
	}
	weighted := ""
	if h.Risk.Exists() {
		weighted = p.T("With their weights, the finds put the risk at {1} (95% interval {2}).", words.Chance(h.Risk.Value, 3), chancesNear(h.Risk.Value).interval(h.Risk.Interval))
	}
	r.Add(p.paragraph(cost, caution, weighted))

	kinds := table(p.T("Crash"), p.T("Impact (m/s)"), p.T("Found"), p.T("Share of the risk"), p.T("95% interval"))
	for _, k := range h.Kinds {
		band := exact(k.ImpactFrom) + "–" + exact(k.ImpactTo)
		if !finite(k.ImpactTo) {
			band = exact(k.ImpactFrom) + "+"
		}
		kinds.Rows = append(kinds.Rows, []string{p.phase(k.BeforeBraking), band, count(k.Count), words.Percentage(k.Share, 2), chancesNear(1).interval(importance.Interval{Low: k.ShareLow, High: k.ShareHigh})})
	}
	r.Add(tables.Heading(p.T("Kinds of crash covered")), kinds, p.paragraph(p.T("Shares are weighted. They leave out the find that ended the hunt, which would bias them. A kind with no find may still carry risk.")))
	if r.Add(notes.blocks()...); p.Settings.Pictures {
		r.Add(p.failurePlane(h.Failures))
	}
	return r
}

func (p Presenter) phase(beforeBraking bool) string {
	if beforeBraking {
		return p.T("before the brakes act")
	}
	return p.T("while braking")
}

func (p Presenter) failurePlane(failures []study.Failure) tables.Figure {
	f := p.plane("failures", p.T("The scenarios found"))
	series := []tables.Series{{Label: p.phase(false), Shape: tables.Markers, Look: tables.Vermilion}, {Label: p.phase(true), Shape: tables.Markers, Look: tables.Black}}
	for _, failure := range spaced(failures, mostMarkers) {
		s := &series[0]
		if failure.BeforeBraking {
			s = &series[1]
		}
		s.Points = append(s.Points, tables.Point{X: failure.Gap, Y: failure.Speed, Size: 1.2})
		f.X.Max, f.Y.Max = max(f.X.Max, 1.03*failure.Gap), max(f.Y.Max, 1.03*failure.Speed)
	}
	f.Series = append(f.Series, series...)
	return f
}

func (p Presenter) failureData(failures []study.Failure) [][]string {
	data := [][]string{{"id", "gap", "speed", "dangerous", "metres_short", "impact_speed", "before_braking", "weight", "method", "seed", "draw"}}
	for _, f := range failures {
		data = append(data, []string{f.ID, exact(f.Gap), exact(f.Speed), strconv.FormatBool(f.Dangerous), exact(f.Short), exact(f.ImpactSpeed),
			strconv.FormatBool(f.BeforeBraking), exact(f.Weight), string(f.Method), strconv.FormatUint(f.Seed, 10), strconv.Itoa(f.Draw)})
	}
	return data
}

// Replay is the report of replay.
func (p Presenter) Replay(replay study.Replay) tables.Report {
	f, o, car := replay.Failures[0], replay.Origin, replay.Car
	r := p.report(p.T("Scenario {1}", f.ID))
	r.Data = p.failureData(replay.Failures)
	proposal := ""
	if o.Method == settings.Biased {
		proposal = p.proposal(o.Biased)
	}
	r.Add(p.paragraph(p.T("Found by {1} with seed {2}, at draw {3}, with weight {4}.", string(o.Method), strconv.FormatUint(o.Seed, 10), count(o.Draw), words.Digits(f.Weight, 3)),
		p.traffic(o.Prior), p.car(o.Car), proposal))
	if replay.Original != nil {
		r.Add(p.paragraph(p.T("As it was found:"), p.outcome(*replay.Original)), p.paragraph(p.T("Now with your changes:"), p.car(car)))
	}
	metres := func(x float64) string { return words.Digits(x, 4) + " m" }
	speed := exact(f.Speed)
	t := table(p.T("Step"), p.T("Working"), p.T("Result"))
	t.Columns[1].Text = true
	t.Rows = [][]string{
		{p.T("Gap"), "d", exact(f.Gap) + " m"},
		{p.T("Closing speed"), "v", speed + " m/s"},
		{p.T("Reaction distance"), "v·t = " + speed + " × " + exact(car.Reaction), metres(car.ReactionDistance(f.Speed))},
		{p.T("Braking distance"), "v²/(2μg) = " + speed + "² / (2 × " + exact(car.Mu) + " × " + exact(car.Gravity) + ")", metres(car.BrakingDistance(f.Speed))},
	}
	if car.FurtherDistance(f.Speed) != 0 {
		t.Rows = append(t.Rows, []string{p.T("Further terms"), "r", metres(car.FurtherDistance(f.Speed))})
	}
	t.Rows = append(t.Rows, []string{p.T("Stopping distance"), "s = " + stoppingFormula(car, f.Speed), metres(car.StoppingDistance(f.Speed))},
		[]string{p.T("Margin"), "d − s", metres(-f.Short)})
	if f.Dangerous {
		working := "√(2μg·(s − d))"
		if f.BeforeBraking {
			working = "v"
		}
		t.Rows = append(t.Rows, []string{p.T("Impact speed"), working, words.Digits(f.ImpactSpeed, 4) + " m/s"})
	}
	r.Add(t, p.paragraph(p.outcome(f)))
	return r
}

// stoppingFormula has an r for whatever else the car's physics holds.
func stoppingFormula(car scenario.Car, speed float64) string {
	return "v·t + v²/(2μg)" + when(car.FurtherDistance(speed) != 0, " + r")
}

func (p Presenter) outcome(f study.Failure) string {
	if !f.Dangerous {
		return p.T("Safe: the car stops with {1} m to spare.", words.Digits(-f.Short, 3))
	}
	return p.T("Dangerous: the car is {1} m short, and hits at {2} m/s ({3} km/h) {4}.", words.Digits(f.Short, 3), words.Digits(f.ImpactSpeed, 3), words.Digits(3.6*f.ImpactSpeed, 3), p.phase(f.BeforeBraking))
}
