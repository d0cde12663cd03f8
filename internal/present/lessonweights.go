package present

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/classroom/world"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
	"github.com/brakerisk/brakerisk/tables"
)

var weightsClass = []func(Presenter, study.Lesson) Screen{
	Presenter.theCar, Presenter.randomDraws, Presenter.biasedDraws, Presenter.theTrap, Presenter.weights,
	Presenter.thePrice, Presenter.theCure, Presenter.howMuchBias, Presenter.learning, Presenter.manyInputs, Presenter.takeAways,
}

func controls(list ...settings.Setting) []settings.Setting { return list }

func (p Presenter) theCar(l study.Lesson) Screen {
	s := p.Settings
	prior := p.densities()
	prior.Name, prior.Title, prior.Note, prior.Series = "danger", p.T("Where the car cannot stop"), "", prior.Series[:len(prior.Series)-1]
	return Screen{
		p.T("Can the car stop?"), p.Join(p.danger(), p.T("It needs {1}: the distance covered while the driver reacts, plus the braking distance.", stoppingFormula(s.Car, s.Prior.SpeedSD)), p.car(s.Car), p.traffic(s.Prior)),
		p.T("what share of all scenarios is dangerous?"),
		blocks(p.paragraph(p.T("{1} of them: that is the risk. What counts is how often traffic goes there. A real simulator has no formula, so we must draw scenarios and try them.", risk(l.Exact))),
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
		blocks(p.paragraph(found), p.sketch(a.Sample.Spread), p.methodPlane(a)),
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
	s, plain := p.Settings, l.Comparison.Of(settings.WeightedPlain)
	prior, proposal := s.Prior, s.Proposal()
	examples := [][]float64{{prior.GapMin + 5, 5}, {prior.GapMin + 3, 30}, plain.Sample.Heaviest[0].Inputs[:2]}
	t := table(p.T("Gap, speed"), p.T("Density in traffic"), p.T("In the proposal"), p.T("Weight"))
	var logs []float64
	for _, x := range examples {
		w := importance.Weight(&prior, &proposal, x)
		logs = append(logs, w.Log())
		t.Rows = append(t.Rows, []string{about(x[0]) + " m, " + about(x[1]) + " m/s", words.Digits(prior.Density(x).Value(), 3), words.Digits(proposal.Density(x).Value(), 3), words.Digits(w.Value(), 2)})
	}
	answer := p.Join(either(logs[0] >= logs[1], p.T("The slow one."), p.T("The fast one.")),
		p.T("The more we overdraw a scenario, the less it counts. The last row is the heaviest draw."))
	return Screen{
		p.T("Weights undo the bias"),
		p.T("Give each draw a weight w = density in real traffic / density in the proposal: how much more often the road deals it than we do. With y = 1 for a hit and else 0, the mean of w·y over the n draws, Σwy/n, is right on average (weighted-plain)."),
		p.T("which weighs more, {1} m at 5 m/s or {2} m at 30 m/s?", short(examples[0][0]), short(examples[1][0])),
		blocks(p.paragraph(either(p.unbiased() != "", p.Join(p.T("Neither."), p.unbiased()), answer)), t, p.lessonTable(l, settings.Biased, settings.WeightedPlain), p.methodPlane(plain)),
		controls(settings.Bias),
	}
}

func (p Presenter) thePrice(l study.Lesson) Screen {
	const published, huge = 9, 20
	self, plain, seeds := l.Comparison.Of(settings.WeightedSelf), l.Comparison.Of(settings.WeightedPlain), l.Seeds[0]
	low := len(slices.DeleteFunc(slices.Clone(seeds.Runs), func(run study.Answer) bool { return !(run.ESS <= published) }))
	heaviest := self.Sample.Heaviest[0].Weight
	var cause string
	switch {
	case !world.InfiniteVariance(p.Settings.Prior, p.Settings.Proposal()):
		cause = p.T("At these settings the weights have finite variance, so the ESS grows in step with the draws.")
	case heaviest < huge:
		cause = p.T("This run has met no huge weight yet, but they are out there: the weights' variance is infinite, so the interval cannot be trusted.")
	default:
		cause = p.T("The cause is a few huge weights. Their variance is infinite, so the ESS falls whenever a heavier one turns up, and the interval cannot be trusted.")
	}
	answer := blocks(p.paragraph(p.T("About {1} equal draws. The heaviest weighs {2}, which is {3} of Σw.", about(self.ESS), words.Digits(heaviest, 2), percent(self.Weights.LargestShare)), cause),
		p.paragraph(when(finite(plain.ESS), p.T("weighted-plain has an ESS of {1} on the same draws, because only its {2} hits count: a safe draw adds 0 to Σwy, however heavy.", about(plain.ESS), count(plain.Sample.Hits)))),
		p.paragraph(p.T("A published run found “40,000 draws worth 9”. Over {1} at our settings, the middle ESS is {2}, and 95% lie between {3} and {4}. It was 9 or less in {5} of them, and the interval held the exact risk in {6}.",
			p.seeds(len(seeds.Runs)), about(seeds.ESS.Median), about(seeds.ESS.Low), about(seeds.ESS.High), count(low), words.Percentage(seeds.Coverage, 2))),
		p.runningEstimate(*l.Comparison))
	return Screen{
		p.T("The price: effective sample size"),
		p.T("Many books divide by the sum of the weights instead: Σwy/Σw (weighted-self). Then every weight counts, and uneven ones waste draws. The effective sample size, ESS = (Σw)²/Σw², says how many equal draws they amount to."),
		p.T("what do our {1} weighted draws amount to?", count(self.Simulations)),
		answer, controls(settings.Bias, settings.Samples),
	}
}

func (p Presenter) theCure(l study.Lesson) Screen {
	self, cured := l.Comparison.Of(settings.WeightedSelf), l.Comparison.Of(study.Defensive)
	t := without(p.answers(l.Comparison.Estimates, l.Exact, nil), 5)
	why := p.T("At these settings the weights of this run needed no cure.")
	if cured.ESS > 2*self.ESS {
		why = p.T("Slightly fewer hits are a small price for that.")
	}
	answer := blocks(p.paragraph(p.T("It goes from {1} to {2}. The heaviest weight goes from {3} to {4}.", about(self.ESS), about(cured.ESS), words.Digits(self.Sample.Heaviest[0].Weight, 2), words.Digits(cured.Sample.Heaviest[0].Weight, 2)), why), t)
	if self.Sample.Decades != nil {
		answer = append(answer, p.weightBars(self.Sample))
	}
	return Screen{
		p.T("A cure: defensive sampling"),
		p.T("Huge weights arise where the road goes and the proposal does not. So take 1 draw in 10 from real traffic. The density that we draw from is then at least a tenth of the road's, and no weight can exceed 10."),
		p.T("what does that do to the ESS?"),
		answer, controls(settings.Bias, settings.Samples),
	}
}

func (p Presenter) howMuchBias(l study.Lesson) Screen {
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
		at.Bias = point.Value
		if world.InfiniteHitVariance(at.Car, at.Prior, at.Proposal()) {
			why = p.T("Huge weights on safe scenarios wreck only Σw. At a bias of {1} they fall on hits too, and the variance of Σwy is infinite as well.", exact(point.Value))
		}
	}
	return Screen{
		p.T("How much bias?"),
		p.T("Bias 0 is real traffic; more bias aims harder at the danger, and finds more hits. Try several, with {1} draws each.", count(p.Settings.Samples)),
		p.T("is more bias always better?"),
		slices.Concat(blocks(p.paragraph(answer, why)), p.tradeOff(sweep, nil), blocks(p.tradeOffKey(sweep, false), p.sweepFigures(sweep, true)[1])),
		controls(settings.Mu),
	}
}

func (p Presenter) learning(l study.Lesson) Screen {
	run := *l.Run
	answer := p.T("This run has too little evidence to tell.")
	if finite(run.RandomDraws) {
		answer = p.T("About {1}.", worth(run.RandomDraws))
	}
	return Screen{
		p.T("Active sampling"),
		p.T("So far we had to guess the proposal. Now let a model learn from the simulations as they come, and draw where it is unsure: along the boundary. Weights still keep the estimate right on average."),
		p.T("how many random draws are {1} worth here?", p.simulations(run.Simulations)),
		blocks(p.paragraph(answer, p.T("This toy is easy to learn; real simulators gain less.")),
			p.paragraph(p.T("The result: {1}", p.result(run, run.Estimate)), p.truth(run.Problem)), p.paragraph(p.scouts(run, 1, len(run.Rounds))), p.allDraws(run)),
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
	if !(first.ESS > 2*last.ESS) {
		answer = p.T("At these settings there are too few hits to tell.")
	}
	found := ""
	if len(run.Importance) > 1 {
		found = p.T("It finds that {1} and {2} matter most.", p.name(run.Problem, run.Importance[0].Input), p.name(run.Problem, run.Importance[1].Input))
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
