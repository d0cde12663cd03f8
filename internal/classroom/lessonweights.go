package classroom

import (
	"cmp"
	"context"
	"slices"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/classroom/world"
	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

var weightsClass = []step{
	{comparing("--samples 200"), theCar},
	{comparing("--samples 200"), randomDraws},
	{comparing("--samples 200"), biasedDraws},
	{comparing(""), theTrap},
	{comparing(""), theWeights},
	{repeatWeights, thePrice},
	{comparing("--methods weighted-self,defensive"), theCure},
	{sweepBias, howMuchBias},
	{comparing(rareWorld), aRareRisk},
	{runOnTheRoad, learning},
	{addInputs, manyInputs},
	{comparing(""), takeAways},
}

func theCar(p Pen, l Lesson) Screen {
	s := l.Settings
	prior := l.densities(p)
	prior.Name = "danger"
	prior.Title = p.T("Where the car cannot stop")
	prior.Note = ""
	prior.Series = prior.Series[:len(prior.Series)-1]
	return Screen{
		p.T("Can the car stop?"),
		p.Join(p.Say(danger), p.T("It needs {1}: the distance covered while the driver reacts, plus the braking distance.",
			stoppingFormula(s.Car, s.Prior.SpeedSD)), p.Says(aboutCar(s.Car), aboutTraffic(s.Prior))),
		p.T("what share of all scenarios is dangerous?"),
		blocks{p.Text("{1} of them: that is the risk. What counts is how often traffic goes there. A real simulator has no formula, so we must draw scenarios and try them.",
			risk(l.Exact)),
			l.sketch(p, nil), prior},
		"reaction mu",
	}
}

func randomDraws(p Pen, l Lesson) Screen {
	a := l.Comparison.Of(study.Random)
	return Screen{
		p.T("Random sampling"),
		p.T("Draw {1} scenarios as real traffic would deal them, and simulate each. This is what driving many miles does.",
			count(LessonDraws)),
		p.T("how many are dangerous?"),
		blocks{p.Paragraph(p.T("{1} of them. That only puts the risk within {2}: the 95% interval.",
			count(a.Sample.Hits), chancesNear(l.Exact).Interval(a.Interval)),
			p.T("Miles prove little: even with no crash in {1} draws, the risk could be {2}. A risk 1,000 times rarer takes 1,000 times the miles.",
				count(LessonDraws), chancesNear(l.Exact)(importance.Binomial(0, LessonDraws).High, 2))),
			l.sketch(p, a.Sample.Spread), l.methodPlane(p, a)},
		"gap-min",
	}
}

func biasedDraws(p Pen, l Lesson) Screen {
	a, random := l.Comparison.Of(study.Biased), count(l.Comparison.Of(study.Random).Sample.Hits)
	found := p.T("{1}, against {2} at random. Each such hit is a test case that an engineer can replay and fix.",
		count(a.Sample.Hits), random)
	if a.Sample.Hits == 0 {
		found = p.T("None; at random there were {1}. This proposal does not reach the danger: it needs more bias, or a better aim.", random)
	}
	return Screen{
		p.T("Biased sampling"),
		p.Join(p.T("Draw from a proposal instead: made-up traffic that we aim at the danger."), p.Say(l.aboutBias())),
		p.T("how many of {1} are dangerous now?", count(LessonDraws)),
		blocks{p.Paragraph(found), l.sketch(p, a.Sample.Spread), l.methodPlane(p, a)},
		"bias",
	}
}

// shortTable gives some methods' estimates with their intervals, costs and verdicts.
func (l Lesson) shortTable(p Pen, methods ...*study.Method) tables.Table {
	c := Comparison{Exact: l.Exact}
	for _, m := range methods {
		c.Estimates = append(c.Estimates, l.Comparison.Of(m))
	}
	return c.table(p, nil).Without(worthColumn)
}

// warningOf gives an answer's first, if it has any.
func warningOf(p Pen, a study.Answer) tables.Paragraph {
	if a.Warnings == nil {
		return ""
	}
	return p.Text("On {1}: {2}", a.Method.Name, present.Warning(p, a.Warnings[0]))
}

func theTrap(p Pen, l Lesson) Screen {
	a := l.Comparison.Of(study.Biased)
	return Screen{
		p.T("The trap"),
		p.T("Of {1} biased draws, {2} are dangerous.", count(a.Simulations), chancesNear(l.Exact)(a.Value, 3)),
		p.T("may we report that as the risk?"),
		blocks{p.Paragraph(either(!l.isBiased(), p.Join(p.T("Only this once."), p.Say(unbiased)),
			p.T("No. The exact risk is {1}. A hit rate describes the proposal that we chose, not the road. More draws only narrow the interval around the wrong number.",
				risk(l.Exact)))),
			l.shortTable(p, study.Random, study.Biased)},
		"bias samples",
	}
}

func theWeights(p Pen, l Lesson) Screen {
	s, plain := l.Settings, l.Comparison.Of(study.WeightedPlain)
	prior, proposal := s.Prior, s.Proposal()
	examples := [][]float64{{prior.GapMin + 5, 5}, {prior.GapMin + 3, 30}}
	t := p.Table("Gap, speed", "Traffic p", "Proposal q", "Weight")
	var logs []float64
	for _, x := range examples {
		w := importance.Weight(&prior, &proposal, x)
		logs = append(logs, w.Log())
		t.Add(about(x[0])+" m, "+about(x[1])+" m/s", digits(prior.Density(x).Value(), 3),
			digits(proposal.Density(x).Value(), 3), digits(w.Value(), 2))
	}
	answer := p.Join(either(logs[0] >= logs[1], p.T("The slow one."), p.T("The fast one.")),
		p.T("The more we overdraw a scenario, the less it counts."))
	return Screen{
		p.T("Weights undo the bias"),
		p.T("Give each draw a weight w = p/q: its density p in real traffic, over its density q in the proposal. With y = 1 for a hit and else 0, weighted-plain is the mean of w·y over the n draws, Σwy/n."),
		p.T("which weighs more, {1} m at 5 m/s or {2} m at 30 m/s?", short(examples[0][0]), short(examples[1][0])),
		blocks{p.Paragraph(either(!l.isBiased(), p.Join(p.T("Neither."), p.Say(unbiased)), answer)), t,
			p.Paragraph(p.T("It is right on average, as q cancels: the mean of w·y is ∫q·(p/q)·y = ∫p·y, the risk."),
				p.T("The ideal q is p·y/risk: every w·y then equals the risk. But it needs the answer.")),
			l.shortTable(p, study.WeightedPlain), l.methodPlane(p, plain)},
		"bias",
	}
}

func repeatWeights(ctx context.Context, l *Lesson) (err error) {
	const drawsInAll, fewest, most = 1_600_000, 10, 200 // seeds, which keep the step quick
	l.Repeats = min(max(drawsInAll/l.Samples, fewest), most)
	l.Seeds, err = l.overSeeds(ctx, "--methods weighted-self")
	return cmp.Or(err, comparing("")(ctx, l))
}

func thePrice(p Pen, l Lesson) Screen {
	self, plain, seeds := l.Comparison.Of(study.WeightedSelf), l.Comparison.Of(study.WeightedPlain), l.Seeds[0]
	share := self.Weights.LargestShare
	answer := blocks{p.Paragraph(p.T("About {1} equal draws. The heaviest weighs {2}: that is {3} of Σw, and {4} of Σw².",
		about(self.ESS), digits(self.Sample.Heaviest[0].Weight, 2), percent(share), percent(share*share*self.ESS)),
		either(world.InfiniteVariance(l.Prior, l.Proposal()),
			p.T("The weights' variance is infinite: ever heavier ones will turn up, and cut the ESS. So the interval cannot be trusted."),
			p.T("At these settings the weights have finite variance, so the ESS grows in step with the draws."))),
		p.Paragraph(p.If(finite(plain.ESS),
			"weighted-plain uses only its {2} hits: a safe draw adds 0 to Σwy, however heavy. The same formula on them is the hit-ESS, here {1}.",
			about(plain.ESS), count(plain.Sample.Hits))),
		p.Text("The ESS is itself luck. Over {1}, the middle one is {2}, and 95% lie between {3} and {4}. The interval held the exact risk in {5} of them.",
			p.Seeds(len(seeds.Runs)), about(seeds.ESS.Median), about(seeds.ESS.Low), about(seeds.ESS.High),
			words.Percentage(seeds.Coverage, 2)),
		l.Comparison.runningEstimate(p)}
	return Screen{
		p.T("The price: effective sample size"),
		p.T("Many books divide by the sum of the weights instead: Σwy/Σw (weighted-self). Then every weight counts, and uneven ones waste draws. The effective sample size, ESS = (Σw)²/Σw², says how many equal draws they amount to."),
		p.T("what do our {1} weighted draws amount to?", count(self.Simulations)),
		answer, "bias samples",
	}
}

func theCure(p Pen, l Lesson) Screen {
	self, cured := l.Comparison.Of(study.WeightedSelf), l.Comparison.Of(study.Defensive)
	answer := blocks{p.Paragraph(p.T("It goes from {1} to {2}. The heaviest weight goes from {3} to {4}, and the hits from {5} to {6}.",
		about(self.ESS), about(cured.ESS), digits(self.Sample.Heaviest[0].Weight, 2),
		digits(cured.Sample.Heaviest[0].Weight, 2), count(self.Sample.Hits), count(cured.Sample.Hits))),
		l.shortTable(p, study.WeightedSelf, study.Defensive), warningOf(p, cured)}
	if self.Sample.Decades != nil && cured.Sample.Decades != nil {
		answer = append(answer, weightShares(p, self, cured))
	}
	return Screen{
		p.T("A cure: defensive sampling"),
		p.T("Huge weights arise where the road goes and the proposal does not. So take 1 draw in 10 from real traffic. The density that we draw from is then at least a tenth of the road's, and no weight can exceed 10."),
		p.T("what does that do to the ESS?"),
		answer, "bias samples",
	}
}

func sweepBias(ctx context.Context, l *Lesson) error {
	l.Settings = l.With("--methods weighted-self,weighted-plain --repeats 60 --samples 2000")
	l.HitRate, l.Terse = 0, true
	biases := slices.DeleteFunc([]float64{0, 0.25, 0.5, 1, 2.5}, func(bias float64) bool {
		return !l.With("--bias " + exact(bias)).proposalInRange()
	})
	sweep, err := l.Settings.Sweep(ctx, Variation{"bias", biases}, nil, nil)
	l.Sweep = &sweep
	return err
}

func howMuchBias(p Pen, l Lesson) Screen {
	sweep := *l.Sweep
	best := slices.MinFunc(sweep.Points, func(a, b SweepPoint) int {
		return cmp.Compare(a.Methods[1].RMSE, b.Methods[1].RMSE)
	})
	least, last := best.Methods[1].RMSE, sweep.Points[len(sweep.Points)-1].Methods[1].RMSE
	answer := p.Join(p.If(clearly(last, least), "No."),
		p.T("Of those tried, a bias of {1} gives weighted-plain its least error.", exact(best.Value)))
	if least > l.Exact/2 { // the order of such errors is luck
		answer = p.T("At every bias tried, weighted-plain errs by more than half the risk.")
	}
	why := ""
	for _, point := range slices.Backward(sweep.Points) {
		at := l.Settings
		at.Bias = point.Value
		if world.InfiniteHitVariance(at.Car, at.Prior, at.Proposal()) {
			why = p.T("Huge weights on safe scenarios wreck only Σw. At a bias of {1} they fall on hits too, and the variance of Σwy is infinite as well.",
				exact(point.Value))
		}
	}
	return Screen{
		p.T("How much bias?"),
		p.T("Bias 0 is real traffic; more bias aims harder at the danger. Try several, with {1} draws each.",
			count(l.Samples)),
		p.T("is more bias always better?"),
		slices.Concat(blocks{p.Paragraph(answer, why)}, tradeOffTables(p, sweep, nil),
			blocks{tradeOffKey(p, sweep, false), sweepFigures(p, sweep)[1]}),
		"mu",
	}
}

// rareWorld has the usual car, long gaps, and a proposal that is aimed at them by hand.
const rareWorld = "--reaction 1.1 --mu 0.7 --gravity 9.81 --gap-min 100 --gap-scale 25 --speed-sd 6 " +
	"--bias 1 --bias-gap-scale 15 --bias-speed-mean 30 --bias-speed-sd 6"

func aRareRisk(p Pen, l Lesson) Screen {
	random, plain := l.Comparison.Of(study.Random), l.Comparison.Of(study.WeightedPlain)
	return Screen{
		p.T("A really rare risk"),
		p.T("Let the usual car keep gaps of at least {1} m. The exact risk falls to {2}: 1 scenario in {3}. Only the very fast are dangerous now, so we aim the proposal at {4} m/s.",
			exact(l.Prior.GapMin), risk(l.Exact), worth(1/l.Exact), exact(l.BiasSpeedMean)),
		p.T("how many hits does each method find in {1} draws?", count(l.Samples)),
		blocks{p.Paragraph(p.T("Random sampling finds {1}, and can only say that the risk is below {2}. The proposal finds {3}.",
			count(random.Sample.Hits), words.Chance(random.High, 2), count(plain.Sample.Hits)),
			p.If(plain.Verdict == study.Covers, "Their tiny weights give the risk to ±{1}, which would take {2} random draws.",
				percent(plain.HalfWidth()/l.Exact), worth(plain.RandomDraws))),
			l.shortTable(p, study.Random, study.WeightedPlain), warningOf(p, plain), l.methodPlane(p, plain)},
		"samples",
	}
}

func runOnTheRoad(ctx context.Context, l *Lesson) error {
	l.Terse = true
	return running(onTheRoad+"--budget 100 --pilot 20 --batch 20")(ctx, l)
}

func learning(p Pen, l Lesson) Screen {
	run := *l.Run
	return Screen{
		p.T("Active sampling"),
		p.T("So far we had to guess the proposal. Now let a model learn from the simulations as they come, and draw more where it is unsure: along the boundary. Other draws follow traffic, in case it is wrong. Weights keep the estimate right on average."),
		p.T("how many random draws are {1} worth here?", p.Simulations(run.Simulations)),
		blocks{p.Paragraph(worthOf(p, run), p.T("This toy is far easier to learn than a real simulator.")),
			resultOf(p, run), p.Paragraph(present.Scouts(p, run, 1, len(run.Rounds))), present.AllDraws(p, run)},
		"gap-min",
	}
}

func addInputs(ctx context.Context, l *Lesson) error {
	const mostSamples = 100_000 // which keeps the step quick
	l.Samples = min(l.Samples, mostSamples)
	sweep, err := l.With("--methods weighted-plain --repeats 1").Sweep(ctx,
		Variation{"extra-inputs", []float64{0, 10, 20, 48}}, nil, nil)
	l.Sweep = &sweep
	return cmp.Or(err, running(onTheRoad+"--extra-inputs 10 --budget 200 --pilot 60 --batch 70")(ctx, l))
}

func manyInputs(p Pen, l Lesson) Screen {
	run, points, write := *l.Run, l.Sweep.Points, chancesNear(l.Exact)
	t := p.Table("Extra inputs", "Estimate", "95% interval", "hit-ESS", "Verdict").EndingInText()
	for _, point := range points {
		a := point.Estimates[0]
		t.Add(exact(point.Value), write.Value(a.Estimate), write.Interval(a.Interval), about(a.ESS),
			present.StandingOf(p, a))
	}
	first, last := points[0].Estimates[0], points[len(points)-1].Estimates[0]
	most := l.With("--extra-inputs " + exact(points[len(points)-1].Value))
	why := p.T("A weight is a product with one factor for each input, so small mismatches multiply: in the long run they divide the hit-ESS by {1}.",
		about(most.extraCost()))
	found := ""
	if len(run.Importance) > 1 {
		found = p.T("It finds that {1} and {2} matter most.", present.Name(p, run.Problem, run.Importance[0].Input),
			present.Name(p, run.Problem, run.Importance[1].Input))
	}
	return Screen{
		p.T("Many inputs"),
		p.T("Real scenarios have dozens of inputs. Add some that the car ignores, and let the proposal shift each a little, as we would if we did not know which matter."),
		p.T("what do {1} such inputs do to the hit-ESS of weighted-plain?", exact(points[len(points)-1].Value)),
		blocks{p.Paragraph(p.If(finite(first.ESS+last.ESS), "It goes from {1} to {2}.", about(first.ESS), about(last.ESS)),
			either(most.isBiased(), why, p.Say(unbiased))), t,
			p.Paragraph(p.T("With {1} extra inputs, active gives {2}", count(l.Prior.Extra),
				present.Result(p, run, run.Estimate)), found, present.Truth(p, run.Problem))},
		"bias",
	}
}

func takeAways(p Pen, l Lesson) Screen {
	return Screen{
		p.T("What to take away"),
		p.T("A colleague reports: “{1} of our test scenarios ended in a crash.”",
			words.Chance(l.Comparison.Of(study.Biased).Value, 2)),
		p.T("what do you ask first?"),
		blocks{p.Text("“How were they drawn?” Bias the draws to find faults, and weigh them to report a rate."),
			p.Text("Always give an interval and the ESS with a weighted estimate."),
			p.Text("Keep every scenario replayable: try brakerisk find, then brakerisk replay."),
			p.Text("This toy has known traffic and one smooth boundary. Real scenarios have separate kinds of failure, their traffic is itself an estimate, and the simulator may be wrong. The second class looks inside active sampling.")},
		"",
	}
}
