package classroom

import (
	"slices"

	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/tables"
)

// Playground is the plane with the prior, the proposal and some of its draws.
func (c Comparison) Playground(p Pen) tables.Figure {
	f, prior := c.densities(p), c.Prior
	if c.BiasSpeedSD == prior.SpeedSD { // the ring cannot change that
		f.Add(markers(p.T("ring here: no bias"), tables.Green,
			tables.Point{X: prior.GapMin + prior.GapScale, Size: 2.2}))
	}
	a := c.Of(study.WeightedSelf)
	if a.Method != nil {
		shown, note := shownDraws(p, a.Sample, 120)
		f.Series, f.Note = append(f.Series, present.DrawSeries(p, shown, 2.5)...), p.T("{1}: larger weighs more", note)
		f.Series[len(f.Series)-2].Look = tables.Grey
		f.Title = p.T("{1} of the proposal's draws hit; ESS {2}",
			chancesNear(c.Exact)(float64(a.Sample.Hits)/float64(a.Sample.Draws), 3), about(a.ESS))
	}
	return f
}

// Aftermath is what the page shows below the plane and the scoreboard.
func (c Comparison) Aftermath(p Pen) blocks {
	list := blocks{p.Heading("The same in numbers"), c.table(p, nil), c.key(p), present.Glosses(p, c.Methods), c.world(p, true)}
	return append(list, c.comparisonFigures(p)[1:]...)
}

// OneByOne shows a comparison as of its latest draw. The pictures come first, and
// have fixed axes, so that they hold still while the draws fall.
func (c Comparison) OneByOne(p Pen) blocks {
	const timesTheRisk = 4
	p.Typical, p.Remedy = c.Exact, p.T("The tab “Compare” has more draws, and more methods.")
	running := c.runningEstimate(p)
	running.X.Max, running.Y.Max = LessonDraws, min(timesTheRisk*c.Exact, 1.05)
	running.Series[0] = present.ExactLine(p, c.Exact, 0, LessonDraws)
	running.Series[1].Look = tables.Blue // the usual grey dots are too faint to follow
	var notes present.Footnotes
	answers := c.table(p, &notes).Without(worthColumn)
	return slices.Concat(blocks{p.Heading("Draw {1} of {2}", count(c.Samples), count(LessonDraws)),
		p.Text("Press Play. A hit makes an estimate jump, and a safe draw makes it sink. A weighted hit jumps by its weight, so light hits give a smoother line."),
		running, c.falling(p, c.Of(study.Random)), c.falling(p, c.Of(study.WeightedPlain)),
		p.Text("The exact risk is {1}.", risk(c.Exact)), answers, p.Paragraph(c.effectiveDraws(p))}, notes.Blocks())
}

func (c Comparison) falling(p Pen, a study.Answer) tables.Figure {
	const largest = 2.5
	draws := a.Sample.Spread
	latest := draws[len(draws)-1]
	f := c.plane(p, "falling-"+a.Method.Name,
		p.T("{1}: hits {2}, latest weight {3}", a.Method.Name, count(a.Sample.Hits), digits(latest.Weight, 2)))
	f.Series = append(append(f.Series, present.DrawSeries(p, draws, largest)...),
		markers(p.T("latest draw"), tables.Orange, tables.Point{X: latest.Inputs[0], Y: latest.Inputs[1], Size: 3.5}))
	return f
}
