package present

import (
	"slices"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/study"
)

// InRound shows a run of active sampling as it stood in one of its rounds.
func InRound(p Pen, run study.ActiveRun, m study.Map) blocks {
	var notes Footnotes
	rounds, end := len(run.Rounds), run.Simulations
	run = run.Until(m.Round)
	p, now := p.Near(run.Problem, run.Value), run.Rounds[m.Round-1]
	list := blocks{p.Heading("Round {1} of {2}", count(m.Round), count(rounds)), p.Paragraph(verdict(p, run)),
		p.Paragraph(Result(p, run, now.Estimate)+notes.Warn(p, now.Warnings),
			p.If(now.Rule == importance.CautiousRule,
				"This is the cautious interval, with room for exceptions that no draw has met."),
			p.If(now.Rule == importance.SmoothRule, "This is the narrow interval, which trusts the draws to have met every kind of outcome."),
			Truth(p, run.Problem), p.Say(run.Method.Caveat(run.WrongOnPurpose)), Scouts(p, run, m.Round, m.Round))}
	list = append(list, mapFigures(p, run, m)...)
	list = append(list, Convergence(p, run, end), p.Paragraph(p.If(!run.Method.Cheats, "Model: {1}.", modelOf(p, now)),
		p.If(!run.WrongOnPurpose && !run.Method.Cheats, "Some draws ignore the model, in case it is wrong.")))
	if run.Limit != nil {
		list = append(list, p.Text("Two gamblers start with 1 coin each, and bet on opposite sides of the limit. One who is wrong reaches 25 coins at most 1 time in 25. So 25 coins show “below”. “Above” takes 100, so that the two err 1/25 + 1/100 = 5% of the time."),
			Wealth(p, run, end))
	}
	return slices.Concat(list, notes.Blocks(), roundTable(p, run),
		blocks{Problem(p, run.Study)})
}
