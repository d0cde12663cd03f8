package present

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
	"github.com/brakerisk/brakerisk/tables"
)

var weightsClass = []func(Presenter, study.Lesson) Screen{
	Presenter.theCar, Presenter.randomDraws, Presenter.biasedDraws, Presenter.theTrap, Presenter.weights,
	Presenter.thePrice, Presenter.divideByN, Presenter.learning, Presenter.manyInputs, Presenter.takeAways,
}

func controls(list ...settings.Setting) []settings.Setting { return list }

func (p Presenter) theCar(l study.Lesson) Screen {
	s := p.Settings
	prior := p.densities()
	prior.Name, prior.Title, prior.Note, prior.Series = "danger", p.T("Where the car cannot stop"), "", prior.Series[:len(prior.Series)-1]
	return Screen{
		p.T("Can the car stop?"), p.Join(p.danger(), p.car(s.Car), p.traffic(s.Prior)),
		p.T("what share of all scenarios is dangerous?"),
		blocks(p.paragraph(p.T("{1} of them: that is the risk. What counts is not the size of the region, but how often traffic goes there. Here a formula gives the answer. A real simulator has none, so we must draw scenarios and try them.", risk(l.Exact))),
			p.sketch(nil), prior),
		controls(settings.Reaction, settings.Mu),
	}
}

// sketch draws the scenario plane in characters.
func (p Presenter) sketch(draws []study.Point) tables.Sketch {
	const rows, columns = 8, 60
	gap, speed := study.Plane(p.Settings)
	gap.Cells, speed.Cells = columns, rows
	var grid [rows][columns]rune
	for row := range rows {
		for column := range columns {
			grid[row][column] = ' '
			if p.Settings.Car.Margin(scenario.Scenario{Gap: gap.At(float64(column) + 0.5), Speed: speed.At(float64(row) + 0.5)}) < 0 {
				grid[row][column] = '░'
			}
		}
	}
	for _, d := range draws { // one beyond the edge is shown at it
		row, column := min(d.Inputs[1]/speed.To*rows, rows-1), min((d.Inputs[0]-gap.From)/(gap.To-gap.From)*columns, columns-1)
		if cell := &grid[int(row)][max(int(column), 0)]; d.Hit {
			*cell = 'X'
		} else if *cell != 'X' {
			*cell = 'o'
		}
	}
	lines := tables.Sketch{p.T("Speed (m/s)") + "    ░ " + p.T("cannot stop") + when(draws != nil, "   o "+p.T("safe")+"   X "+p.T("dangerous"))}
	for row := rows - 1; row >= 0; row-- {
		lines = append(lines, fmt.Sprintf("%7s │%s", about(speed.At(float64(row)+0.5)), strings.TrimRight(string(grid[row][:]), " ")))
	}
	return append(lines, fmt.Sprintf("%9s%-30s%30s %s", "└", short(gap.From), short(gap.To), p.T("Gap (m)")))
}

func (p Presenter) randomDraws(l study.Lesson) Screen {
	a := l.Comparison.Of(settings.Random)
	return Screen{
		p.T("Random sampling"),
		p.T("Draw {1} scenarios as real traffic would deal them, and simulate each. This is what driving many miles does.", count(study.LessonDraws)),
		p.T("how many are dangerous?"),
		blocks(p.paragraph(p.T("{1} of them. That only puts the risk within {2}: the 95% interval.", count(a.Sample.Hits), chancesNear(l.Exact).interval(a.Interval)),
			p.T("Miles prove little: even with no crash in {1} draws, the risk could be {2}. A risk 1,000 times rarer takes 1,000 times the miles.", count(study.LessonDraws), words.Chance(importance.Binomial(0, study.LessonDraws).High, 2))),
			p.sketch(a.Sample.Spread), p.methodPlane(a)),
		controls(settings.GapMin),
	}
}

func (p Presenter) biasedDraws(l study.Lesson) Screen {
	a, random := l.Comparison.Of(settings.Biased), count(l.Comparison.Of(settings.Random).Sample.Hits)
	found := p.T("{1}, against {2} at random. Each such hit is a test case that an engineer can replay and fix.", count(a.Sample.Hits), random)
	if a.Sample.Hits == 0 {
		found = p.T("None; at random there were {1}. This proposal does not reach the danger: it needs more bias, or a better aim.", random)
	}
	return Screen{
		p.T("Biased sampling"),
		p.Join(p.T("Draw from a proposal instead: made-up traffic that we aim at the danger."), cmp.Or(p.unbiased(), p.proposal(p.Settings.Proposal()))),
		p.T("how many of {1} are dangerous now?", count(study.LessonDraws)),
		blocks(p.paragraph(found), p.sketch(a.Sample.Spread), p.densities(), p.methodPlane(a)),
		controls(settings.Bias),
	}
}

// lessonTable gives estimates with their intervals, costs and verdicts.
func (p Presenter) lessonTable(l study.Lesson, methods ...settings.Method) tables.Table {
	var answers []study.Answer
	for _, m := range methods {
		answers = append(answers, l.Comparison.Of(m))
	}
	return without(without(p.answers(answers, l.Exact, nil), 5), 4)
}

func (p Presenter) theTrap(l study.Lesson) Screen {
	a := l.Comparison.Of(settings.Biased)
	return Screen{
		p.T("The trap"),
		p.T("Of {1} biased draws, {2} are dangerous.", count(a.Simulations), chancesNear(l.Exact)(a.Value, 3)),
		p.T("may we report that as the risk?"),
		blocks(p.paragraph(either(p.unbiased() != "", p.Join(p.T("Only this once."), p.unbiased()),
			p.T("No. The exact risk is {1}. A hit rate describes the proposal that we chose, not the road. More draws only narrow the interval around the wrong number.", risk(l.Exact)))),
			p.lessonTable(l, settings.Random, settings.Biased)),
		controls(settings.Bias, settings.Samples),
	}
}

func (p Presenter) weights(l study.Lesson) Screen {
	s, self := p.Settings, l.Comparison.Of(settings.WeightedSelf)
	prior, proposal := s.Prior, s.Proposal()
	examples := [][]float64{{prior.GapMin + 5, 5}, {prior.GapMin + 3, 30}, self.Sample.Heaviest[0].Inputs[:2]}
	t := table(p.T("Gap, speed"), p.T("Density in traffic"), p.T("In the proposal"), p.T("Weight"))
	var logs []float64
	for _, x := range examples {
		w := importance.Weight(&prior, &proposal, x)
		logs = append(logs, w.Log())
		t.Rows = append(t.Rows, []string{about(x[0]) + " m, " + about(x[1]) + " m/s", words.Digits(prior.Density(x).Value(), 3), words.Digits(proposal.Density(x).Value(), 3), words.Digits(w.Value(), 2)})
	}
	answer := p.Join(either(logs[0] >= logs[1], p.T("The slow one."), p.T("The fast one.")),
		p.T("The more we overdraw a scenario, the less it counts. The last row is this run's heaviest draw: it stands for all like it that we skipped."))
	return Screen{
		p.T("Weights undo the bias"),
		p.T("Give each draw a weight w = density in real traffic / density in the proposal: how much more often the road deals it than we do. With y = 1 for a hit and else 0, estimate the risk as Σwy/Σw (weighted-self)."),
		p.T("which weighs more, {1} m at 5 m/s or {2} m at 30 m/s?", short(examples[0][0]), short(examples[1][0])),
		blocks(p.paragraph(either(p.unbiased() != "", p.Join(p.T("Neither."), p.unbiased()), answer)), t, p.lessonTable(l, settings.Biased, settings.WeightedSelf), p.methodPlane(self)),
		controls(settings.Bias),
	}
}

func (p Presenter) thePrice(l study.Lesson) Screen {
	const published = 9
	self, seeds := l.Comparison.Of(settings.WeightedSelf), l.Seeds[0]
	low := len(slices.DeleteFunc(slices.Clone(seeds.Runs), func(run study.Answer) bool { return !(run.ESS <= published) }))
	verdict := p.T("At these settings the weights have finite variance, so the ESS grows in step with the draws.")
	if scenario.InfiniteVariance(p.Settings.Prior, p.Settings.Proposal()) {
		verdict = p.T("The cause is a few huge weights, not the many tiny ones. Their variance is infinite, so the ESS grows far slower than the draws, and falls whenever a heavier one turns up. The interval cannot be trusted.")
	}
	answer := blocks(p.paragraph(p.T("About {1} equal draws. The heaviest single draw holds {2} of all the weight.", about(self.ESS), percent(self.Weights.LargestShare))),
		p.paragraph(p.T("A published run found “40,000 draws worth 9”. Over {1} at our settings, the middle ESS is {2}, and 95% lie between {3} and {4}. It was 9 or less in {5} of them, and the interval held the exact risk in {6}.",
			p.seeds(len(seeds.Runs)), about(seeds.ESS.Median), about(seeds.ESS.Low), about(seeds.ESS.High), count(low), words.Percentage(seeds.Coverage, 2))),
		p.paragraph(verdict), p.runningEstimate(*l.Comparison))
	if self.Sample.Decades != nil {
		answer = append(answer, p.weightBars(self.Sample))
	}
	return Screen{
		p.T("The price: effective sample size"),
		p.T("Uneven weights waste draws. The effective sample size, ESS = (Σw)²/Σw², says how many equal draws they amount to."),
		p.T("what do our {1} weighted draws amount to?", count(self.Simulations)),
		answer, controls(settings.Bias, settings.Samples),
	}
}

func (p Presenter) divideByN(l study.Lesson) Screen {
	sweep := *l.Sweep
	best := slices.MinFunc(sweep.Points, func(a, b study.SweepPoint) int { return cmp.Compare(a.Methods[1].RMSE, b.Methods[1].RMSE) })
	answer := p.T("No: the error of weighted-plain is smallest at a bias of {1}.", exact(best.Value))
	if best.Value == sweep.Points[len(sweep.Points)-1].Value {
		answer = p.T("Here it is, as far as we tried: weighted-plain does best at {1}.", exact(best.Value))
	}
	if !(best.Methods[1].RMSE < l.Exact/2) {
		answer = p.T("At these settings there are too few hits to tell.")
	}
	why := p.T("Up to a bias of {1}, huge weights fall almost only on safe scenarios, where y = 0: they wreck Σw, but spare Σwy.", exact(sweep.Points[len(sweep.Points)-1].Value))
	for _, point := range slices.Backward(sweep.Points) {
		at := p.Settings
		if at.Bias = point.Value; scenario.InfiniteHitVariance(at.Car, at.Prior, at.Proposal()) {
			why = p.T("Huge weights on safe scenarios wreck only Σw. At a bias of {1} they fall on hits too, and the variance of Σwy is infinite as well.", exact(point.Value))
		}
	}
	return Screen{
		p.T("Divide by n instead"),
		p.T("The weights average 1, so Σwy/n (weighted-plain) is right on average, and needs no Σw. Bias 0 is real traffic; more bias aims harder at the danger."),
		p.T("is more bias always better?"),
		slices.Concat(blocks(p.paragraph(answer, why)), p.tradeOff(sweep, nil), blocks(p.tradeOffKey(sweep, false)), p.sweepFigures(sweep, true)),
		controls(settings.Mu),
	}
}

func (p Presenter) learning(l study.Lesson) Screen {
	run, t := *l.Run, p.overSeeds(l)
	t.Columns[3].Title = p.T("Mean error")
	for i, m := range l.Seeds {
		t.Rows[i][3] = words.Signed(percent(m.Bias / l.Exact))
	}
	why := p.T("Danger that its line misses is never drawn by active-naive, so never counted. active would still draw it now and then.")
	if l.Seeds[0].RMSE < 1.25*l.Seeds[1].RMSE {
		why = p.T("A poor model makes active noisy. But it stays right on average, while active-naive never counts the danger that its line misses.")
	}
	return Screen{
		p.T("Active sampling"),
		p.T("Let a model learn from the simulations so far, and draw where it is unsure: along the boundary. Weights keep the estimate right on average. active-naive trusts its model fully, and draws only where that predicts danger."),
		p.T("with a straight line for the curved boundary, which does better on {1}?", p.simulations(study.LessonDraws)),
		blocks(p.paragraph(p.versus(l.Seeds[0], l.Seeds[1]), why),
			t, p.paragraph(p.T("With a model of its own choice, active gives {1}", p.result(run, run.Estimate)), p.truth(run.Problem)), p.allDraws(run)),
		controls(settings.GapMin),
	}
}

func (p Presenter) manyInputs(l study.Lesson) Screen {
	run, points, write := *l.Run, l.Sweep.Points, chancesNear(l.Exact)
	t := endsInText(table(p.T("Extra inputs"), p.T("Estimate"), p.T("95% interval"), p.T("ESS"), p.T("Verdict")))
	for _, point := range points {
		a := point.Estimates[0]
		t.Rows = append(t.Rows, []string{exact(point.Value), write.value(a.Estimate), write.interval(a.Interval), about(a.ESS), p.standing(a)})
	}
	first, last := points[0].Estimates[0], points[len(points)-1].Estimates[0]
	answer := p.T("It goes from {1} to {2}. A weight is a product with one factor for each input, so small mismatches multiply.", about(first.ESS), about(last.ESS))
	if math.IsNaN(first.ESS + last.ESS) {
		answer = p.T("At these settings there are too few hits to tell.")
	}
	found := ""
	if len(run.Importance) > 1 {
		found = p.T("It finds that {1} and {2} matter most.", run.Importance[0].Input, run.Importance[1].Input)
	}
	return Screen{
		p.T("Many inputs"),
		p.T("Real scenarios have dozens of inputs. Add some that the car ignores, and let the proposal shift each a little, as we would if we did not know which matter."),
		p.T("what do {1} such inputs do to the ESS of weighted-plain?", exact(points[len(points)-1].Value)),
		blocks(p.paragraph(either(p.unbiased() != "", p.Join(p.T("Nothing, but for luck."), p.unbiased()), answer)), t,
			p.paragraph(p.T("With {1} extra inputs, active gives {2}", count(p.Settings.Prior.Extra), p.result(run, run.Estimate)), found, p.truth(run.Problem))),
		controls(settings.Bias),
	}
}

func (p Presenter) takeAways(l study.Lesson) Screen {
	return Screen{
		p.T("What to take away"),
		p.T("A colleague reports: “{1} of our test scenarios ended in a crash.”", words.Chance(l.Comparison.Of(settings.Biased).Value, 2)),
		p.T("what do you ask first?"),
		blocks(p.paragraph(p.T("“How were they drawn?” Bias the draws to find faults, and weigh them to report a rate.")),
			p.paragraph(p.T("Always give an interval and the ESS with a weighted estimate.")),
			p.paragraph(p.T("Keep every scenario replayable: try brakerisk find, then brakerisk replay.")),
			p.paragraph(p.T("This toy has known traffic and one smooth boundary. Real scenarios have separate kinds of failure, their traffic is itself an estimate, and the simulator may be wrong. The second class looks inside active sampling."))),
		nil,
	}
}
