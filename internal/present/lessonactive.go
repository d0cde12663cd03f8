package present

import (
	"cmp"
	"math"
	"slices"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

var activeClass = []func(Presenter, study.Lesson) Screen{
	Presenter.thePopulation, Presenter.unequalChances, Presenter.bestChances, Presenter.theModel, Presenter.theRule, Presenter.tooSure,
	Presenter.usingPredictions, Presenter.threeVariances, Presenter.batchSize, Presenter.stopping, Presenter.emergencyBraking, Presenter.noPromise,
}

// bars draws values along the input, in one line of characters.
func bars(label string, values []float64) string {
	const width = 50
	levels, line := []rune("▁▂▃▄▅▆▇█"), make([]rune, width)
	shades := shaded(values, 1)
	for i := range line {
		line[i] = levels[0]
		if shade := shades[(2*i+1)*len(shades)/(2*width)]; shade > 0 {
			line[i] = levels[min(int(shade*8), 7)]
		}
	}
	return string(line) + " " + label
}

// population gives the outcome of every row, which a class may see and a sampler may not.
func (p Presenter) population(run study.ActiveRun) (tables.Figure, tables.Sketch) {
	x, y := study.CurveRows()
	dots, means := markers(p.T("one scenario in ten"), tables.Grey), make([]float64, 50)
	for i := range x {
		if means[i*len(means)/len(x)] += y[i]; i%10 == 0 {
			dots.Points = append(dots.Points, tables.Point{X: x[i], Y: y[i], Size: 0.8})
		}
	}
	f := p.canvas(run, "population", p.T("The population"))
	f.Series = []tables.Series{dots, p.exactLine(run.Exact, x[0], x[len(x)-1])}
	f.Series[1].Label = p.T("their mean")
	return f, tables.Sketch{bars(p.T("y along x"), means)}
}

func (p Presenter) thePopulation(l study.Lesson) Screen {
	figure, sketch := p.population(*l.Run)
	random := l.Seeds[0]
	return Screen{
		p.T("A finite population"),
		p.T("We have a list of {1} scenarios. Each has a known input x, and an outcome y that costs one simulation. We want the mean of y, and can pay for {2}. First draw them at random, each with the same chance.", count(l.Run.Problem.Source.Size()), count(study.LessonDraws)),
		p.T("by how many percent will the mean of the draws typically be off?"),
		blocks(p.paragraph(p.T("By about {1}. The true mean is {2}. Most of the error is luck in how many draws land on the two hills. We know x beforehand, and have not used it yet.", percent(random.RMSE/l.Exact), words.Digits(l.Exact, 4))),
			sketch, p.overSeeds(l), p.paragraph(p.T("The typical error is the root of the mean squared error, or RMSE.")), figure),
		nil,
	}
}

func (p Presenter) unequalChances(l study.Lesson) Screen {
	run, sum := *l.Run, 0.0
	for _, d := range run.Draws {
		sum += d.Outputs[0]
	}
	last := slices.DeleteFunc(slices.Clone(run.Draws), func(d active.Counted) bool { return d.Round < len(run.Rounds) })
	slices.SortFunc(last, func(a, b active.Counted) int { return cmp.Compare(a.Weight, b.Weight) })
	t := table("x", "y", p.T("Chance / an equal chance"), p.T("Counts as"))
	for _, d := range spaced(last, 3) {
		t.Rows = append(t.Rows, []string{words.Digits(d.Inputs[0], 3), words.Digits(d.Outputs[0], 3), words.Digits(1/d.Weight, 3), words.Digits(d.Weight*d.Outputs[0], 3)})
	}
	return Screen{
		p.T("Unequal chances"),
		p.T("Now give each scenario its own chance π, higher on the hills. To make up for that, divide each y by how many times an equal chance it had: the estimate is the mean of y/(Nπ), with N scenarios in all."),
		p.T("does favouring the hills push the estimate up?"),
		blocks(p.paragraph(p.T("Not on average: the division undoes it. The plain mean of these draws is {1}, the divided one {2}, and the truth {3}. Any chances will do, as long as none is 0.",
			words.Digits(sum/float64(len(run.Draws)), 3), words.Digits(run.Value, 3), words.Digits(l.Exact, 3))),
			tables.Sketch{bars(p.T("chance π"), run.Maps[0].Chance)}, t, p.curveChances(run, run.Maps[0])),
		nil,
	}
}

func (p Presenter) bestChances(l study.Lesson) Screen {
	run := *l.Run
	return Screen{
		p.T("The best chances"),
		p.T("Suppose that we knew every y. Then we could take π in proportion to |y|, so that every y/(Nπ) has the same size. The method oracle does so. It cheats, and only shows what there is to gain."),
		p.T("how much of random sampling's error is left?"),
		blocks(p.paragraph(p.T("{1} of it. If no y were negative, every draw would give the exact mean, and nothing would be left. Here some are, in the valleys.", percent(l.Seeds[1].RMSE/l.Seeds[0].RMSE))),
			tables.Sketch{bars(p.T("chance π"), run.Maps[0].Chance)}, p.overSeeds(l), p.curveChances(run, run.Maps[0])),
		nil,
	}
}

func meanOf(values []float64) (mean float64) {
	for _, value := range values {
		mean += value / float64(len(values))
	}
	return mean
}

// knownBefore counts the simulations that a round's model had.
func knownBefore(run study.ActiveRun, m study.Map) int { return run.Rounds[m.Round-2].Simulations }

func (p Presenter) theModel(l study.Lesson) Screen {
	run := *l.Run
	early, late := run.Maps[0], run.Maps[1]
	return Screen{
		p.T("A model stands in for the oracle"),
		p.T("Work in rounds. Start with a few random draws, the pilot. Before each later round, fit a model to what is known. For every scenario it gives a prediction η, and a doubt σ: how far off it has been on runs that it had not seen."),
		p.T("does the doubt go to 0 as the rounds go on?"),
		blocks(p.paragraph(p.T("No. It averages {1} after {2}, and {3} after {4}. The model learns the curve, but never the noise around it.",
			words.Digits(meanOf(early.Doubt), 2), p.simulations(knownBefore(run, early)), words.Digits(meanOf(late.Doubt), 2), count(knownBefore(run, late)))),
			tables.Sketch{bars(p.T("η before round {1}", count(early.Round)), early.Predicted), bars(p.T("η before round {1}", count(late.Round)), late.Predicted)},
			p.curveModel(run, early), p.curveModel(run, late)),
		controls(settings.Inflate),
	}
}

func (p Presenter) theRule(l study.Lesson) Screen {
	run := *l.Run
	t := table(p.T("Round"), p.T("Sims before it"), p.T("Prediction's part"), p.T("Doubt's part"))
	for _, m := range run.Maps {
		t.Rows = append(t.Rows, []string{count(m.Round), count(knownBefore(run, m)), percent(1 - m.DoubtShare), percent(m.DoubtShare)})
	}
	early, late := run.Maps[0], run.Maps[len(run.Maps)-1]
	answer := either(late.DoubtShare < early.DoubtShare, p.T("The prediction: doubt gives way to it, from {1} to {2}.", percent(early.DoubtShare), percent(late.DoubtShare)),
		p.T("Usually the prediction. On this seed the first model was already sure of itself, and doubt goes from {1} to {2}.", percent(early.DoubtShare), percent(late.DoubtShare)))
	return Screen{
		p.T("The paper's rule"),
		p.T("Imberg and others (2024) draw with π ∝ √((gᵀη)² + gᵀΣg), the method active-classic. Σ is the doubt squared, and g says how much each outcome moves the target. For a plain mean g = 1, so π ∝ √(η² + σ²): draw where y may be large."),
		p.T("which of the two terms gains as the rounds go on?"),
		blocks(p.paragraph(answer, p.T("Where η is near 0, only the doubt keeps the chance up.")), t,
			tables.Sketch{bars(p.T("prediction |η|"), absolute(late.Predicted)), bars(p.T("doubt σ"), late.Doubt)}, p.curveDoubt(run, early), p.curveDoubt(run, late)),
		controls(settings.Inflate),
	}
}

func absolute(values []float64) (sizes []float64) {
	for _, value := range values {
		sizes = append(sizes, math.Abs(value))
	}
	return sizes
}

func (p Presenter) tooSure(l study.Lesson) Screen {
	run, t := *l.Run, p.overSeeds(l)
	t.Rows[3][0] = p.T("the same, σ/{1} (wrong)", about(1/math.Sqrt(study.Understated)))
	return Screen{
		p.T("A model that is too sure"),
		p.T("active-naive drops the doubt, and draws with π ∝ |η|. Where η is near 0 it hardly ever draws, although y is not 0 there."),
		p.T("does it still beat random sampling?"),
		blocks(p.paragraph(p.versus(l.Seeds[1], l.Seeds[0]), p.T("A rare draw in a valley is divided by a tiny chance, and throws the estimate off. Understating σ has the same risk. So the doubt is enlarged a little, and a share of the draws ignores the model.")),
			t, p.curveChances(run, run.Maps[0])),
		controls(settings.Inflate),
	}
}

func (p Presenter) usingPredictions(l study.Lesson) Screen {
	run := *l.Run
	return Screen{
		p.T("Use the predictions too"),
		p.T("Our method, active, starts from the mean of η over all scenarios, which is free. Its draws only estimate the model's error: it adds the mean of (y − η)/(Nπ). That is right on average, however wrong the model is."),
		p.T("where should it draw now?"),
		blocks(p.paragraph(p.T("Where the error y − η may be large: π ∝ σ. The first term of the rule drops out, since what is predicted need not be drawn."), p.versus(l.Seeds[2], l.Seeds[1])),
			tables.Sketch{bars(p.T("chance π"), run.Maps[0].Chance)}, p.overSeeds(l), p.curveChances(run, run.Maps[0])),
		controls(settings.Explore),
	}
}

func (p Presenter) threeVariances(l study.Lesson) Screen {
	run := *l.Run
	byError := func(a, b active.VarianceView) int { return cmp.Compare(a.StdError, b.StdError) }
	ratio := slices.MaxFunc(run.Variances, byError).StdError / slices.MinFunc(run.Variances, byError).StdError
	return Screen{
		p.T("How wide is the interval?"),
		p.T("The standard error is how far the estimate typically strays. There are three ways to judge it: by the spread within each round (design), by the spread between rounds (martingale), or by redrawing from our own draws (bootstrap)."),
		p.T("do the three agree?"),
		blocks(p.paragraph(either(ratio < 1.5, p.T("Closely enough."), p.T("Not well, on this seed.")),
			p.T("Over {1} rounds, the largest is {2} times the smallest. The martingale has only one number for each round, so it is the roughest, and needs {3} rounds.", count(len(run.Rounds)), words.Digits(ratio, 3), count(active.MartingaleRounds)), p.truth(run.Problem)),
			p.variances(run), p.convergence(run, len(run.Rounds))),
		nil,
	}
}

func (p Presenter) batchSize(l study.Lesson) Screen {
	points, pilot := l.Sweep.Points, l.Run.Rounds[0].Draws
	t := table(p.T("Draws in a round"), p.T("Rounds"), p.T("Typical error"), p.T("Intervals that hold"))
	for _, point := range points {
		t.Rows = append(t.Rows, []string{exact(point.Value), exact(1 + math.Ceil(float64(study.LessonDraws-pilot)/point.Value)), percent(point.Methods[0].RMSE / l.Exact), words.Percentage(point.Methods[0].Coverage, 2)})
	}
	small, large := points[0], points[len(points)-1]
	return Screen{
		p.T("How large a round?"),
		p.T("Small rounds let the model learn often. Large rounds let many simulations run side by side. The budget stays at {1}.", count(study.LessonDraws)),
		p.T("how much error do large rounds cost?"),
		blocks(p.paragraph(p.T("Rounds of {1} have {2} times the error of rounds of {3}. Over {4}, luck alone moves that by about {5}. What matters is that a good model comes early, so by default the rounds start small, and grow.",
			exact(large.Value), words.Digits(large.Methods[0].RMSE/small.Methods[0].RMSE, 2), exact(small.Value), p.seeds(p.Settings.Repeats), percent(1/math.Sqrt(float64(p.Settings.Repeats))))),
			t, p.sweepFigures(*l.Sweep, false)[1]),
		nil,
	}
}

func (p Presenter) stopping(l study.Lesson) Screen {
	run, goal := *l.Run, p.Settings.Active.Goal
	needed := run.Problem.RandomVariance / math.Pow(goal.At(l.Exact), 2)
	answer := p.T("{1}, against {2} random draws.", p.simulations(run.Simulations), about(needed))
	if run.Stop != active.PrecisionMet {
		answer = p.T("More than its budget of {1}, against {2} random draws.", count(run.Simulations), about(needed))
	}
	return Screen{
		p.T("Planning and stopping"),
		p.Join(p.T("Say beforehand how precise the answer must be: here, a standard error of {1} of the estimate. Then stop as soon as the interval is that narrow.", percent(goal.StdError)),
			when(finite(run.DrawsForGoal), p.DrawsForGoal(run.DrawsForGoal))),
		p.T("how many does active need?"),
		blocks(p.paragraph(answer, p.T("The pilot is small, so its plan is rough. A narrow interval after a few draws is most often luck, so a run also waits for enough evidence before it stops.")),
			p.paragraph(p.T("The result: {1}", p.result(run, run.Estimate)), p.truth(run.Problem)), p.convergence(run, len(run.Rounds))),
		controls(settings.Explore),
	}
}

func (p Presenter) emergencyBraking(l study.Lesson) Screen {
	run, crashes := *l.Run, 0
	for _, d := range run.Draws {
		if run.Problem.Target.Includes(d.Outputs) {
			crashes++
		}
	}
	answer := p.T("This run has too little evidence to tell.")
	if finite(run.RandomDraws) {
		answer = p.T("About {1}.", worth(run.RandomDraws))
	}
	return Screen{
		p.T("A real question: emergency braking"),
		p.T("By how much does automatic emergency braking (AEB) cut the impact speed, in the scenarios that crash without it? There are {1} made-up scenarios with four inputs, some far more common than others. One model learns which crash, and one by how much AEB helps; g weighs the two.", count(run.Problem.Source.Size())),
		p.T("how many random draws are {1} worth here?", p.simulations(run.Simulations)),
		blocks(p.paragraph(answer, p.T("Of these simulations, {1} were crashes. The others tell the model where crashes begin.", count(crashes))),
			p.paragraph(p.T("The result: {1}", p.result(run, run.Estimate)), p.truth(run.Problem)), p.allDraws(run), p.convergence(run, len(run.Rounds))),
		controls(settings.Reaction),
	}
}

func (p Presenter) noPromise(l study.Lesson) Screen {
	runs, write := l.Seeds[0].Runs, chancesNear(l.Exact)
	held := func(interval func(study.Answer) *importance.Interval) (held int) {
		for _, run := range runs {
			if interval(run).Covers(l.Exact) {
				held++
			}
		}
		return held
	}
	smooth, cautious := held(func(a study.Answer) *importance.Interval { return a.IfSmooth }), held(func(a study.Answer) *importance.Interval { return a.Cautious })
	t := table(p.T("Interval"), p.T("On the first seed"), p.T("Holds, of {1}", p.seeds(len(runs))))
	t.Rows = [][]string{{p.T("narrow"), write.interval(*runs[0].IfSmooth), count(smooth)}, {p.T("cautious"), write.interval(*runs[0].Cautious), count(cautious)}}
	return Screen{
		p.T("What no sampler can promise"),
		p.T("Back to the car. Now its sensor fails in one small box of gaps and speeds, and nothing around the box hints at it. The model fits the rest perfectly."),
		p.T("will the narrow interval hold the exact risk?"),
		blocks(p.paragraph(p.T("It did on {1} of {2}. The exact risk is {3}.", count(smooth), p.seeds(len(runs)), risk(l.Exact)),
			p.T("No method knows of what none of its draws has met. So the cautious interval leaves room for that. It comes with a proof: it holds whatever the simulator does elsewhere.")),
			t, p.allDraws(*l.Run)),
		controls(settings.GapMin),
	}
}
