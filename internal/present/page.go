package present

import (
	"math"
	"slices"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// Scoreboard is each method's interval against the exact risk, for the page.
type Scoreboard struct {
	Heading string
	Scale   [3]string // at its left end, its middle and its right end
	Rows    []Score
	// Status sums up the Notes in a line or two.
	Status tables.Block
	Notes  []tables.Block
}

// Score is one method's row. Its places run from 0 to 1 along the scale, and may lie beyond.
type Score struct {
	Method, Gloss, Numbers, Verdict string
	Standing                        study.Standing // empty while it is being worked out
	Low, Value, High                float64
}

// Scoreboard has a row for each of the methods, of which some may have no answer yet.
func (p Presenter) Scoreboard(c study.Comparison, methods []settings.Method) Scoreboard {
	p.typical = c.Exact
	write, reach := chancesNear(c.Exact), 0.05
	for _, a := range c.Estimates { // the slow methods must not move the scale when they arrive
		if off := max(c.Exact-a.Low, a.High-c.Exact) / c.Exact; !a.WrongOnPurpose && !a.Method.InRounds() && off > reach {
			reach = off
		}
	}
	steps := []float64{0.1, 0.25, 0.5, 1}
	reach = steps[min(slices.IndexFunc(append(steps, math.Inf(1)), func(step float64) bool { return step >= reach }), len(steps)-1)] * c.Exact
	place := func(x float64) float64 { return 0.5 + (x-c.Exact)/reach/2 }
	board := Scoreboard{Heading: p.T("The exact risk is {1}.", risk(c.Exact)), Scale: [3]string{write(c.Exact-reach, 3), p.T("exact"), write(c.Exact+reach, 3)}}
	var notes footnotes
	notes.mark(p.warnings(c.Warnings)...)
	for _, m := range methods {
		row, nan := Score{Method: string(m), Gloss: p.Gloss(m), Verdict: p.T("working…")}, math.NaN()
		row.Low, row.Value, row.High = nan, nan, nan
		if a, done := study.Find(c.Estimates, m); done {
			row.Standing, row.Verdict, row.Low, row.Value, row.High = a.Verdict, p.standing(a)+notes.mark(p.warnings(a.Warnings)...), place(a.Low), place(a.Value), place(a.High)
			row.Numbers = write.value(a.Estimate) + when(a.Exists(), " ("+write.interval(a.Interval)+")") + " · " + either(finite(a.ESS), p.T("ESS {1}", about(a.ESS)), p.simulations(a.Simulations))
		}
		board.Rows = append(board.Rows, row)
	}
	board.Notes, board.Status = notes.blocks(), p.status(c)
	return board
}

// status is about the proposal, so it goes by the two methods that weigh its draws.
func (p Presenter) status(c study.Comparison) tables.Block {
	weighted := slices.DeleteFunc(slices.Clone(c.Estimates), func(a study.Answer) bool {
		return a.Method != settings.WeightedSelf && a.Method != settings.WeightedPlain
	})
	warned := func(a study.Answer) bool { return a.Warnings != nil }
	switch {
	case len(weighted) == 0:
		return tables.Paragraph(p.T("working…"))
	case slices.ContainsFunc(weighted, study.Answer.Untrusted):
		return tables.Warning{Mark: "⚠", Text: p.T("Do not trust {1}. The notes say why.", p.methodsWhere(weighted, study.Answer.Untrusted))}
	case slices.ContainsFunc(weighted, warned):
		return tables.Warning{Mark: "⚠", Text: p.T("See the notes on {1}.", p.methodsWhere(weighted, warned))}
	}
	return tables.Paragraph(p.T("This proposal's weights raise no warning."))
}

// Playground is the plane with the prior, the proposal and some of its draws.
func (p Presenter) Playground(c study.Comparison) tables.Figure {
	f, prior := p.densities(), p.Settings.Prior
	if p.Settings.BiasSpeedSD == prior.SpeedSD { // the ring cannot change that
		f.Series = append(f.Series, markers(p.T("ring here: no bias"), tables.Green, tables.Point{X: prior.GapMin + prior.GapScale, Size: 2.2}))
	}
	if a, done := study.Find(c.Estimates, settings.WeightedSelf); done {
		shown, note := p.shownDraws(a.Sample, 120)
		f.Series, f.Note = append(f.Series, p.drawSeries(shown, 2.5)...), p.T("{1}: larger weighs more", note)
		f.Series[len(f.Series)-2].Look = tables.Grey
		f.Title = p.T("{1} of the proposal's draws hit; ESS {2}", chancesNear(c.Exact)(float64(a.Sample.Hits)/float64(a.Sample.Draws), 3), about(a.ESS))
	}
	return f
}

// Aftermath is what the page shows below the plane and the scoreboard.
func (p Presenter) Aftermath(c study.Comparison) []tables.Block {
	list := blocks(tables.Heading(p.T("The same in numbers")), p.answers(c.Estimates, c.Exact, nil), p.paragraph(p.columnKey(c.Estimates)...), p.glosses(p.Settings.Methods), p.world(true))
	return append(list, p.comparisonFigures(c)[1:]...)
}

// DriveWords are those of the side view of a car.
type DriveWords struct {
	Outcome, Scenario, Weight string
	Reacts, Brakes            string
}

// Drive words one scenario.
func (p Presenter) Drive(d study.Drive) DriveWords {
	return DriveWords{
		Outcome:  p.outcome(d.Failure),
		Scenario: p.T("Gap {1} m, speed {2} m/s.", short(d.Gap), short(d.Speed)),
		Weight:   p.T("Weight = density in traffic / in the proposal = {1} / {2} = {3}", words.Digits(d.InTraffic, 3), words.Digits(d.Proposed, 3), either(math.IsInf(d.Weight, 0), ">1e308", words.Digits(d.Weight, 3))),
		Reacts:   p.T("reacts: {1} m", words.Digits(d.Car.UnbrakedDistance(d.Speed), 3)),
		Brakes:   p.T("brakes: {1} m", words.Digits(d.Car.BrakingDistance(d.Speed), 3)),
	}
}

// Classes shows the intervals of many seeds, as if each were one class's. Until all are in, it gives no share.
func (p Presenter) Classes(r study.Repetition, all int) (list []tables.Block) {
	for _, m := range r.Methods {
		f := p.intervals(m, r.Exact, r.Problem)
		f.X.Label, f.Note = p.T("Class"), p.T("each from {1}", p.simulations(m.Runs[0].Simulations))
		if len(m.Runs) < all {
			f.Title, f.X.Max = p.T("{1}: the first {2} of {3}…", p.method(m.Method), count(len(m.Runs)), count(all)), float64(all+1)
		}
		list = append(list, f)
	}
	return list
}

// ClassesIdea introduces them.
func (p Presenter) ClassesIdea() []tables.Block {
	return blocks(tables.Heading(p.T("A hundred classes run the same experiment")),
		p.paragraph(p.T("Each has its own seed, and gets its own 95% interval. If a method is sound, about 95 of them hold the exact risk."), p.T("The exact risk is {1}.", risk(p.Settings.Risk()))))
}

// Inside shows a run of active sampling as it stood in one of its rounds.
func (p Presenter) Inside(run study.ActiveRun, m study.Map) []tables.Block {
	p, now := p.near(run.Problem, run.Value), run.Rounds[m.Round-1]
	var notes footnotes
	list := blocks(tables.Heading(p.T("Round {1} of {2}", count(m.Round), count(len(run.Rounds)))),
		p.paragraph(p.result(run, now.Estimate)+notes.mark(p.warnings(now.Warnings)...),
			when(now.Rule == importance.CautiousRule, p.T("This is the cautious interval, with room for exceptions that no draw has met.")), p.truth(run.Problem), p.mistake(run.Method), p.scouts(run, m.Round, m.Round)))
	list = append(append(list, p.maps(run, m)...), p.paragraph(p.T("Model: {1}.", p.model(now))))
	if run.Limit != nil {
		list = append(list, p.towardsVerdict(run, m.Round)...)
	}
	return slices.Concat(list, blocks(p.convergence(run, m.Round)), notes.blocks(), p.rounds(run, m.Round), blocks(p.problem(run.Problem)))
}
