package present

import (
	"slices"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/study"
)

// InRound shows a run of active sampling as it stood in one of its rounds.
func InRound(p Pen, run study.ActiveRun, m study.Map) blocks {
	var notes Footnotes
	p, now := p.Near(run.Problem, run.Value), run.Rounds[m.Round-1]
	list := blocks{p.Heading("Round {1} of {2}", count(m.Round), count(len(run.Rounds))),
		p.Paragraph(Result(p, run, now.Estimate)+notes.Warn(p, now.Warnings),
			p.If(now.Rule == importance.CautiousRule,
				"This is the cautious interval, with room for exceptions that no draw has met."),
			Truth(p, run.Problem), p.Say(run.Method.Caveat(run.WrongOnPurpose)), Scouts(p, run, m.Round, m.Round))}
	return slices.Concat(list, mapFigures(p, run, m), blocks{p.Text("Model: {1}.", modelOf(p, now))},
		towardsVerdict(p, run, now),
		blocks{Convergence(p, run, m.Round)}, notes.Blocks(), roundTable(p, run, m.Round),
		blocks{Problem(p, run.Study)})
}
