package present

import (
	"slices"

	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// OneByOne shows a comparison as of its latest draw. The pictures come first, and
// have fixed axes, so that they hold still while the draws fall.
func (p Presenter) OneByOne(c study.Comparison) []tables.Block {
	const timesTheRisk = 4
	p.typical = c.Exact
	running := p.runningEstimate(c)
	running.X.Max, running.Y.Max = study.LessonDraws, min(timesTheRisk*c.Exact, 1.05)
	running.Series[0] = p.exactLine(c.Exact, 0, study.LessonDraws)
	running.Series[1].Look = tables.Blue // the usual grey dots are too faint to follow
	var notes footnotes
	answers := without(p.answers(c.Estimates, c.Exact, &notes), 5)
	return slices.Concat(blocks(tables.Heading(p.T("Draw {1} of {2}", count(p.Settings.Samples), count(study.LessonDraws))),
		p.paragraph(p.T("Press Play. A hit makes an estimate jump, and a safe draw makes it sink. A weighted hit jumps by its weight, so light hits give a smoother line.")),
		running, p.falling(c.Of(settings.Random)), p.falling(c.Of(settings.WeightedPlain)), p.paragraph(p.T("The exact risk is {1}.", risk(c.Exact))), answers), notes.blocks())
}

func (p Presenter) falling(a study.Answer) tables.Figure {
	const largest = 2.5
	draws := a.Sample.Spread
	latest := draws[len(draws)-1]
	f := p.plane("falling-"+string(a.Method), p.T("{1}: hits {2}, latest weight {3}", string(a.Method), count(a.Sample.Hits), words.Digits(latest.Weight, 2)))
	f.Series = append(append(f.Series, p.drawSeries(draws, largest)...), markers(p.T("latest draw"), tables.Orange, tables.Point{X: latest.Inputs[0], Y: latest.Inputs[1], Size: 3.5}))
	return f
}
