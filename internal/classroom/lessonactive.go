package classroom

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

var activeClass = []step{
	{peek, thePopulation},
	{averageRuns, unequalChances},
	{peek, bestChances},
	{running(onTheCurve), theModel},
	{judgeTheRule, theRule},
	{judgeTheMistakes, tooSure},
	{changePopulation, whenItPays},
	{judgeOurs, usingPredictions},
	{running(onTheRoad + "--budget 200 --precision 1%"), stopping},
	{missTheBlindSpot, noPromise},
	{running(inManyRounds), optional(threeVariances)},
	{running("--methods active --problem aeb --scenarios 2401 --model forest --budget 200 --batch 45"),
		optional(emergencyBraking)},
	{runToAVerdict, optional(proving)},
}

// optional marks a step that 50 minutes leave no time for.
func optional(show func(Pen, Lesson) Screen) func(Pen, Lesson) Screen {
	return func(p Pen, l Lesson) Screen {
		screen := show(p, l)
		screen.Title = p.T("{1} (optional)", screen.Title)
		return screen
	}
}

func threeVariances(p Pen, l Lesson) Screen {
	run, ratio := *l.Run, disagreement(l.Run.Variances)
	return Screen{
		p.T("How wide is the interval?"),
		p.T("There are three ways to work out a standard error: by the spread within each round (design), by the spread between rounds (martingale), or by redrawing from our own draws (bootstrap). Try them where all is well, on a noisy straight line."),
		p.T("do the three agree?"),
		blocks{p.Paragraph(either(ratio < agreeing, p.T("Closely enough."), p.T("Not well, on this seed.")),
			p.T("Over {1} rounds, the largest is {2} times the smallest. The martingale has only one number for each round, so it is the roughest, and needs {3} rounds.",
				count(len(run.Rounds)), digits(ratio, 3), count(active.MartingaleRounds)),
			present.Truth(p, run.Problem)),
			present.Variances(p, run), present.Convergence(p, run, run.Simulations)},
		"",
	}
}

func stopping(p Pen, l Lesson) Screen {
	run, goal := *l.Run, l.Goal.At(l.Exact)
	needed := worth(run.RandomVariance / goal / goal)
	answer := p.T("{1}, pilot and all.", p.Simulations(run.Simulations))
	if run.Stop != active.PrecisionMet {
		answer = p.T("More than its budget of {1}.", count(run.Simulations))
	}
	return Screen{
		p.T("Planning and stopping"),
		p.T("A real study cannot look at every y. It estimates its own typical error from its draws: that is its standard error. Say beforehand how small that must be, and stop once it is. For the car, let it be {1} of the risk. Random sampling needs about {2} draws for that.",
			percent(l.Goal.StdError), needed),
		p.T("how many does active need?"),
		blocks{p.Paragraph(answer,
			p.T("A narrow interval after a few draws is most often luck, so a run also waits for enough hits, and until draws in odd places bring no surprise.")),
			resultOf(p, run), present.Convergence(p, run, run.Simulations)},
		"gap-min",
	}
}

func emergencyBraking(p Pen, l Lesson) Screen {
	run, crashes := *l.Run, 0
	for _, d := range run.Draws {
		if run.Target.Includes(d.Outputs) {
			crashes++
		}
	}
	return Screen{
		p.T("A real question: emergency braking"),
		p.T("By how much does automatic emergency braking (AEB) cut the impact speed, in the scenarios that crash without it? In {1} made-up scenarios, the car ahead brakes while the driver looks away, for a time called the glance. One model learns which crash, and one how much AEB helps. The chances weigh each model by how much it moves the answer.",
			count(run.Source.Size())),
		p.T("how many random draws are {1} worth here?", p.Simulations(run.Simulations)),
		blocks{p.Paragraph(worthOf(p, run),
			p.T("Of these simulations, {1} were crashes.", count(crashes)),
			p.If(crashes < run.Simulations, "The others tell the model where crashes begin.")),
			resultOf(p, run), present.Convergence(p, run, run.Simulations)},
		"reaction",
	}
}

func missTheBlindSpot(ctx context.Context, l *Lesson) (err error) {
	const flags = onTheRoad + "--problem blindspot --budget 200 --pilot 20 --batch 60 --repeats 5"
	l.Seeds, err = l.overSeeds(ctx, flags)
	return cmp.Or(err, running(flags)(ctx, l))
}

func noPromise(p Pen, l Lesson) Screen {
	runs, write := l.Seeds[0].Runs, chancesNear(l.Exact)
	held := func(interval func(study.Answer) *importance.Interval) (held int) {
		for _, run := range runs {
			if interval(run) != nil && interval(run).Covers(l.Exact) {
				held++
			}
		}
		return held
	}
	smooth := held(func(a study.Answer) *importance.Interval { return a.Narrow() })
	cautious := held(func(a study.Answer) *importance.Interval { return a.Cautious })
	t := tables.NewTable(p.T("Interval"), p.T("On the first seed"), p.T("Holds, of {1}", p.Seeds(len(runs))))
	narrow, answer := words.None, p.T("No run gave a narrow interval.")
	if runs[0].Narrow() != nil {
		narrow = write.Interval(*runs[0].Narrow())
	}
	if slices.ContainsFunc(runs, func(a study.Answer) bool { return a.Narrow() != nil }) {
		answer = p.T("It did on {1} of {2}. The exact risk is {3}.", count(smooth), p.Seeds(len(runs)), risk(l.Exact))
	}
	t.Rows = [][]string{{p.T("narrow"), narrow, count(smooth)},
		{p.T("cautious"), write.Interval(*runs[0].Cautious), count(cautious)}}
	return Screen{
		p.T("What no sampler can promise"),
		p.T("Now the car's sensor fails in one small box of gaps and speeds, and nothing around the box hints at it. The model fits the rest perfectly."),
		p.T("will the narrow interval hold the exact risk?"),
		blocks{p.Paragraph(answer,
			p.T("No method knows of what none of its draws has met. So the cautious interval leaves room for that. It comes with a proof: it holds whatever the simulator does elsewhere.")),
			t, present.AllDraws(p, *l.Run)},
		"gap-min",
	}
}

func runToAVerdict(ctx context.Context, l *Lesson) error {
	const gap, share = 0.04, 0.5 // a limit so far above the risk can be proved within the budget
	l.Limit = new(min(math.Ceil(100*(l.Exact+max(gap, share*l.Exact))), 99) / 100)
	return running(onTheRoad+"--budget 200 --batch 20")(ctx, l)
}

func proving(p Pen, l Lesson) Screen {
	run, limit := *l.Run, l.Run.Limit.Limit
	written, wealth := words.Percentage(limit, 2), l.Run.Wealth(importance.Below, limit)
	t := p.Table("Sims", "Estimate", "Wealth")
	for _, round := range present.Spaced(run.Rounds[min(2, len(run.Rounds)-1):], 4) {
		t.Add(count(round.Simulations), chancesNear(l.Exact)(round.Value, 3), digits(wealth[round.Round-1], 3))
	}
	return Screen{
		p.T("Estimating is not proving"),
		p.T("The car's exact risk is {1}. To show that it is below {2}, let a gambler with 1 coin bet on that, draw by draw. Were it false, no bet would be in his favour, and he would reach 25 coins at most 1 time in 25.",
			risk(l.Exact), written),
		p.T("how many simulations does that take?"),
		blocks{p.Paragraph(costOfProof(p, run),
			p.T("An estimate may trust its model. A proof must rule out a fault that hides where the model sees none."),
			p.T("For a small risk, that takes about 5 / (limit − risk) runs.")),
			t, present.Wealth(p, run, run.Simulations)},
		"gap-min",
	}
}

func costOfProof(p Pen, run study.ActiveRun) string {
	cost := p.Simulations(run.Simulations)
	return either(run.Limit.Side == importance.Below, p.T("{1}.", cost),
		p.T("This run has not shown it, after {1}.", cost))
}

func worthOf(p Pen, run study.ActiveRun) string {
	return either(finite(run.RandomDraws), p.T("About {1}.", worth(run.RandomDraws)),
		p.T("This run cannot tell."))
}

// resultOf gives a run's estimate beside the truth.
func resultOf(p Pen, run study.ActiveRun) tables.Paragraph {
	return p.Paragraph(p.T("The result: {1}", present.Result(p, run, run.Estimate)), present.Truth(p, run.Problem))
}
