package classroom

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/internal/classroom/world"
	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// These are the steps of the second class that compare rules for the chances, on the curve.

// rule is a row of such a comparison.
type rule struct {
	name  string
	error float64
}

// ruleTable puts them under random sampling.
func ruleTable(p Pen, l Lesson, rules ...rule) tables.Table {
	t := tables.NewTable(p.T("Chances, for {1} draws", count(LessonDraws)), p.T("Typical error"), p.T("Against random"))
	for _, r := range append([]rule{{p.T("equal (random)"), l.Rules.Random}}, rules...) {
		t.Add(r.name, offBy(digits(r.error, 2)), times(r.error/l.Rules.Random))
	}
	return t
}

// contest shows the chances under one rule, and the errors of several between random's and the oracle's.
func (l Lesson) contest(p Pen, shown string, size func(eta, sigma float64) float64, rules ...rule) blocks {
	const farthest = 2 // times random's error
	level := func(label string, look tables.Look, error float64) tables.Series {
		return tables.Series{Label: label, Shape: tables.Rule, Look: look, Points: []tables.Point{{X: error / l.Rules.Random}}}
	}
	errors := p.Figure("errors", p.T("Error against random's"), tables.Axis{Max: farthest},
		tables.Axis{Min: -float64(len(rules)), Max: 1, Names: []string{""}},
		level(study.Oracle.Name, tables.Black, l.Rules.Oracle), level(study.Random.Name, tables.Grey, l.Rules.Random))
	errors.Low = true
	for i, r := range rules {
		errors.Add(markers(r.name, tables.Vermilion+tables.Look(i),
			tables.Point{X: r.error / l.Rules.Random, Y: -float64(i), Size: 2}))
	}
	model, sketch := l.underRule(p, "π ∝ "+shown, size)
	return blocks{sketch, ruleTable(p, l, rules...), model, errors}
}

const papersRule = "√(η² + σ²)"

// offBy marks an error, so that it is not taken for an estimate.
func offBy(size string) string { return when(size != words.None, "±") + size }

func times(ratio float64) string {
	return either(finite(ratio), strconv.FormatFloat(ratio, 'f', 2, 64)+"×", words.None)
}

func peek(ctx context.Context, l *Lesson) error {
	l.Rules = l.plainRules()
	return running(onTheCurve+"--methods oracle")(ctx, l)
}

// averagedRuns leave a fifth of one run's luck.
const averagedRuns = 25

// averageRuns has a large pilot, so that the first model has met the hill.
func averageRuns(ctx context.Context, l *Lesson) error {
	const flags = onTheCurve + "--pilot 100 --batch 100"
	curve := l.With(flags).Study()
	for range averagedRuns {
		run, err := curve.RunActive(ctx)
		if err != nil {
			return err
		}
		for _, d := range run.Draws {
			l.PlainMean += d.Outputs[0] / LessonDraws / averagedRuns
		}
		l.DividedMean += run.Value / averagedRuns
		curve.Seed += study.SeedStep
	}
	return running(flags)(ctx, l)
}

func judgeTheRule(ctx context.Context, l *Lesson) error {
	r := &l.Rules
	return cmp.Or(l.judge(ctx, r, &r.Paper), l.judgeDoubt(ctx, r), running(onTheCurve)(ctx, l))
}

func judgeTheMistakes(ctx context.Context, l *Lesson) error {
	r := &l.Rules
	return cmp.Or(l.judge(ctx, r, &r.Paper, &r.TooSure, &r.Naive), running(onTheCurve)(ctx, l))
}

func judgeOurs(ctx context.Context, l *Lesson) error {
	r := &l.Rules
	return cmp.Or(l.judge(ctx, r, &r.Paper, &r.Corrected, &r.Aimed), running(onTheCurve)(ctx, l))
}

func changePopulation(ctx context.Context, l *Lesson) (err error) {
	l.Settings = l.With(onTheCurve)
	l.Exact = l.Study().Exact
	l.Populations, err = l.comparePopulations(ctx)
	return err
}

func thePopulation(p Pen, l Lesson) Screen {
	figure, sketch := l.population(p)
	return Screen{
		p.T("A finite population"),
		p.Join(p.T("We have a list of {1} scenarios. Each has a known input x, and an outcome y that costs one simulation. We want the mean of y, and can pay for {2}. First draw them at random, each with the same chance.",
			count(l.Run.Source.Size()), count(LessonDraws)),
			p.Says(aboutCurve(l.Curve)...)),
		p.T("the true mean is {1}. How far will the mean of the draws typically be off?", digits(l.Exact, 3)),
		blocks{p.Text("By {1}. That is luck in where the draws land. We know x beforehand, and have not used it yet.",
			digits(l.Rules.Random, 2)), sketch,
			p.Text("The typical error is the root of the mean squared error, or RMSE. This class may look at every y, so it works such errors out exactly, with no luck in them."), figure},
		"noise",
	}
}

func unequalChances(p Pen, l Lesson) Screen {
	run := *l.Run
	last := slices.DeleteFunc(slices.Clone(run.Draws), func(d active.Counted) bool { return d.Round < len(run.Rounds) })
	slices.SortFunc(last, func(a, b active.Counted) int { return cmp.Compare(a.Weight, b.Weight) })
	t := tables.NewTable("x", "y", p.T("Chance / an equal chance"), p.T("Counts as"))
	for _, d := range present.Spaced(last, 3) {
		t.Add(digits(d.Inputs[0], 3), digits(d.Outputs[0], 3), digits(1/d.Weight, 3), digits(d.Weight*d.Outputs[0], 3))
	}
	figure, sketch := l.withChances(p)
	return Screen{
		p.T("Unequal chances"),
		p.T("Give each of the N scenarios its own chance π, higher where we expect a large y. To make up for that, divide each y by how many times an equal chance it had: take the mean of y/(Nπ). That is the Horvitz–Thompson idea."),
		p.T("does favouring large y push the estimate up?"),
		blocks{p.Text("Not on average: the division undoes it. Over {1} runs of {2} draws, the plain mean averages {3}, and the divided one {4}. The truth is {5}. Any chances will do, as long as none is 0.",
			count(averagedRuns), count(LessonDraws), digits(l.PlainMean, 3), digits(l.DividedMean, 3), digits(l.Exact, 3)), sketch, t, figure},
		"",
	}
}

func bestChances(p Pen, l Lesson) Screen {
	figure, sketch := l.withChances(p)
	_, y := l.Curve.Rows()
	why := p.T("Every y has the same sign, so every draw gives the exact mean.")
	if slices.Min(y) < 0 && slices.Max(y) > 0 {
		why = p.T("If every y had the same sign, every draw would give the exact mean. Here they do not, so a draw can count as +c or as −c.")
	}
	return Screen{
		p.T("The best chances"),
		p.T("Suppose that we knew every y. Then we could take π in proportion to |y|, so that every y/(Nπ) has the same size c. No chances do better. The method oracle does so. It cheats, and only shows what there is to gain."),
		p.T("how much of random sampling's error is left?"),
		blocks{p.Paragraph(p.T("{1} of it.", percent(words.Round(l.Rules.Oracle/l.Rules.Random+1, 5)-1)), why), sketch,
			ruleTable(p, l, rule{"|y| (oracle)", l.Rules.Oracle}), figure},
		"noise offset",
	}
}

func theModel(p Pen, l Lesson) Screen {
	run, m := *l.Run, l.Run.Maps[0]
	inside, outside := m.MeanDoubt(world.NoisyFrom, world.NoisyTo)
	noisy := clearly(inside, outside) && l.Curve.Noise > 0 && !l.Curve.Straight
	answer := p.Join(p.If(noisy, "In the noisy stretch."), p.If(l.Curve.Noise == 0, "No stretch is noisy now."),
		p.T("From x = {1} to {2}, σ averages {3}, and elsewhere {4}.", exact(world.NoisyFrom), exact(world.NoisyTo),
			digits(inside, 2), digits(outside, 2)),
		p.If(noisy, "A model can learn a curve, but never the noise around it."))
	return Screen{
		p.T("A model stands in for the oracle"),
		p.T("Work in rounds. Start with a few random draws, the pilot. Before each later round, fit a model to what is known. For every scenario it gives a prediction η, and a doubt σ: how far off it was on similar scenarios, before it saw their y."),
		p.T("before the last round of our {1} draws, where is the doubt largest?", count(LessonDraws)),
		blocks{p.Paragraph(answer),
			tables.Sketch{bars(p.T("prediction η"), m.Predicted), "", bars(p.T("doubt σ"), m.Doubt)},
			present.CurveModel(p, run, m)},
		"noise signal",
	}
}

func theRule(p Pen, l Lesson) Screen {
	early, late := l.Rules.EarlyDoubtShare, l.Rules.DoubtShare
	return Screen{
		p.T("The paper's rule"),
		p.T("Imberg and others (2024) draw with π ∝ √(η² + σ²), as active-classic does. The term η² is exploitation: draw where y is thought to be large. The term σ² is exploration: draw where it might be."),
		p.T("which of the two gains as the model learns?"),
		append(blocks{p.Paragraph(either(clearly(early, late), p.T("Exploitation."), p.If(level(early, late), "Neither, by much.")),
			p.T("The doubt's part of η² + σ² is {1} after the pilot, and {2} before the last round, on average. The errors are those of whole runs, so the draws that train the model are paid for. The oracle's is {3} random's.",
				percent(early), percent(late), times(l.Rules.Oracle/l.Rules.Random)))},
			l.contest(p, papersRule, math.Hypot, rule{papersRule, l.Rules.Paper})...),
		"noise signal",
	}
}

func tooSure(p Pen, l Lesson) Screen {
	r, answer := l.Rules, p.T("The two are about level.")
	switch {
	case clearly(r.Random, r.Naive):
		answer = p.T("At these settings it does.")
	case clearly(r.Naive, r.Random):
		answer = p.T("No. Where η is near 0 it hardly draws: over {1} runs, as little as 1/{2} of an equal chance. But y is not 0 there, and divided by so tiny a chance it throws a run far off.",
			count(judgedRuns), worth(r.Starved))
	}
	return Screen{
		p.T("A model that is too sure"),
		p.T("active-naive only exploits: it drops the doubt, and draws with π ∝ |η|."),
		p.T("does it still beat random sampling?"),
		append(blocks{p.Paragraph(answer,
			p.T("To be safe, our methods enlarge the doubt a little, and let a share of the draws ignore the model."))},
			l.contest(p, "|η|", func(eta, _ float64) float64 { return math.Abs(eta) }, rule{papersRule, r.Paper},
				rule{p.T("the same, σ/{1} (wrong)", count(understated)), r.TooSure},
				rule{p.T("{1} (wrong)", "|η|"), r.Naive})...),
		"noise offset",
	}
}

func whenItPays(p Pen, l Lesson) Screen {
	all := l.Populations
	t := tables.NewTable(p.T("Error against random's"), papersRule, p.T("Control variate"))
	names := []string{p.T("as it is"), p.T("y shuffled"), p.T("y lowered by {1}", count(lowering)), p.T("a straight line")}
	for i, r := range []Rules{all.AsSet, all.Shuffled, all.Lowered, all.Line} {
		t.Add(names[i], times(r.Paper/r.Random), times(r.Control/r.Random))
	}
	gains := all.AsSet.Paper / all.AsSet.Random
	return Screen{
		p.T("When does it pay?"),
		p.T("Change the population: shuffle y, so that x tells nothing; lower y; or make it a straight line. Compare with a control variate, which corrects random draws by a straight line through x."),
		p.T("where does the paper's rule gain nothing?"),
		blocks{p.Paragraph(p.T("Where x tells nothing: there is nothing to learn."),
			p.If(clearly(all.Lowered.Paper/all.Lowered.Random, gains) && all.Lowered.Oracle > all.AsSet.Oracle,
				"Where many y are negative it gains less, since chances can even out sizes, but not signs."),
			p.If(clearly(all.AsSet.Control, all.AsSet.Paper) && !l.Curve.Straight,
				"It beats the control variate on a curve, which no line fits."),
			p.If(level(all.Line.Paper, all.Line.Control), "On a line the two are about level."),
			p.If(clearly(all.Line.Paper, all.Line.Control),
				"On a line the control variate does better: it has the right shape from the first draw.")), t},
		"noise",
	}
}

func usingPredictions(p Pen, l Lesson) Screen {
	r := l.Rules
	return Screen{
		p.T("Draw where the model is unsure"),
		p.T("Our method, active, starts from the mean of η over all scenarios, which is free. Its draws only estimate the model's error: it adds the mean of (y − η)/(Nπ). That is right on average, however wrong the model is."),
		p.T("where should it draw now?"),
		append(blocks{p.Paragraph(p.T("Where the error y − η may be large: π ∝ σ. What is predicted need not be drawn."),
			p.If(clearly(r.Corrected, r.Aimed), "It pays to model where the errors are large: that saves {1} of the draws.",
				percent(1-math.Pow(r.Aimed/r.Corrected, 2))),
			p.If(r.Aimed < r.Oracle, "It even beats the oracle, whose estimate uses no prediction."))},
			l.contest(p, "σ", func(_, sigma float64) float64 { return sigma }, rule{papersRule, r.Paper},
				rule{p.T("equal, for y − η"), r.Corrected}, rule{p.T("σ, for y − η (active)"), r.Aimed})...),
		"noise offset",
	}
}
