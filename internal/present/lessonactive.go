package present

import (
	"slices"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
)

var activeClass = []func(Presenter, study.Lesson) Screen{
	Presenter.thePopulation, Presenter.unequalChances, Presenter.bestChances, Presenter.theModel, Presenter.theRule, Presenter.tooSure,
	Presenter.whenItPays, Presenter.usingPredictions,
	Presenter.threeVariances, Presenter.stopping, Presenter.emergencyBraking, Presenter.noPromise, Presenter.proving,
}

func (p Presenter) threeVariances(l study.Lesson) Screen {
	run, ratio := *l.Run, study.Disagreement(l.Run.Variances)
	return Screen{
		p.T("How wide is the interval?"),
		p.T("A real study cannot look at every y, so it must estimate its own typical error, the standard error. There are three ways: by the spread within each round (design), by the spread between rounds (martingale), or by redrawing from our own draws (bootstrap). Try them where all is well, on a noisy straight line."),
		p.T("do the three agree?"),
		blocks(p.paragraph(either(ratio < study.Agreeing, p.T("Closely enough."), p.T("Not well, on this seed.")),
			p.T("Over {1} rounds, the largest is {2} times the smallest. The martingale has only one number for each round, so it is the roughest, and needs {3} rounds.", count(len(run.Rounds)), words.Digits(ratio, 3), count(active.MartingaleRounds)), p.truth(run.Problem)),
			p.variances(run), p.convergence(run, len(run.Rounds))),
		nil,
	}
}

func (p Presenter) stopping(l study.Lesson) Screen {
	run, goal := *l.Run, p.Settings.Active.Goal.StdError
	needed := worth(run.Problem.RandomVariance / goal / goal)
	answer := p.T("{1}, pilot and all.", p.simulations(run.Simulations))
	if run.Stop != active.PrecisionMet {
		answer = p.T("More than its budget of {1}.", count(run.Simulations))
	}
	return Screen{
		p.T("Planning and stopping"),
		p.T("Say beforehand how precise the answer must be: here, a standard error of {1}. Then stop as soon as the interval is that narrow. Random sampling needs about {2} draws for that.", exact(goal), needed),
		p.T("how many does active need?"),
		blocks(p.paragraph(answer, p.T("A narrow interval after a few draws is most often luck, so a run also waits for enough evidence before it stops.")),
			p.paragraph(p.T("The result: {1}", p.result(run, run.Estimate)), p.truth(run.Problem)), p.convergence(run, len(run.Rounds))),
		controls(settings.Noise, settings.Explore),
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
		p.T("By how much does automatic emergency braking (AEB) cut the impact speed, in the scenarios that crash without it? In {1} made-up scenarios, the car ahead brakes while the driver looks away, for a time called the glance. One model learns which crash, and one how much AEB helps. In the paper's rule, √((gᵀη)² + gᵀΣg), g says how much each moves the answer.", count(run.Problem.Source.Size())),
		p.T("how many random draws are {1} worth here?", p.simulations(run.Simulations)),
		blocks(p.paragraph(answer, p.T("Of these simulations, {1} were crashes. The others tell the model where crashes begin.", count(crashes))),
			p.paragraph(p.T("The result: {1}", p.result(run, run.Estimate)), p.truth(run.Problem)), p.convergence(run, len(run.Rounds))),
		controls(settings.Reaction),
	}
}

func (p Presenter) noPromise(l study.Lesson) Screen {
	runs, write := l.Seeds[0].Runs, chancesNear(l.Exact)
	held := func(interval func(study.Answer) *importance.Interval) (held int) {
		for _, run := range runs {
			if interval(run) != nil && interval(run).Covers(l.Exact) {
				held++
			}
		}
		return held
	}
	smooth, cautious := held(func(a study.Answer) *importance.Interval { return a.Narrow() }), held(func(a study.Answer) *importance.Interval { return a.Cautious })
	t := table(p.T("Interval"), p.T("On the first seed"), p.T("Holds, of {1}", p.seeds(len(runs))))
	narrow, answer := words.None, p.T("At these settings no run has enough hits for a narrow interval.")
	if runs[0].Narrow() != nil {
		narrow = write.interval(*runs[0].Narrow())
	}
	if slices.ContainsFunc(runs, func(a study.Answer) bool { return a.Narrow() != nil }) {
		answer = p.T("It did on {1} of {2}. The exact risk is {3}.", count(smooth), p.seeds(len(runs)), risk(l.Exact))
	}
	t.Rows = [][]string{{p.T("narrow"), narrow, count(smooth)}, {p.T("cautious"), write.interval(*runs[0].Cautious), count(cautious)}}
	return Screen{
		p.T("What no sampler can promise"),
		p.T("Back to the car. Now its sensor fails in one small box of gaps and speeds, and nothing around the box hints at it. The model fits the rest perfectly."),
		p.T("will the narrow interval hold the exact risk?"),
		blocks(p.paragraph(answer,
			p.T("No method knows of what none of its draws has met. So the cautious interval leaves room for that. It comes with a proof: it holds whatever the simulator does elsewhere.")),
			t, p.allDraws(*l.Run)),
		controls(settings.GapMin),
	}
}

func (p Presenter) proving(l study.Lesson) Screen {
	run, limit := *l.Run, l.Run.Limit.Limit
	written, wealth := words.Percentage(limit, 2), l.Run.Wealth(importance.Below, limit)
	answer := p.T("This run has not shown it, after {1}.", p.simulations(run.Simulations))
	if run.Limit.Side == importance.Below {
		answer = p.T("{1}.", p.simulations(run.Simulations))
	}
	t := table(p.T("Sims"), p.T("Estimate"), p.T("Wealth"))
	for _, round := range spaced(run.Rounds[min(2, len(run.Rounds)-1):], 4) {
		t.Rows = append(t.Rows, []string{count(round.Simulations), chancesNear(l.Exact)(round.Value, 3), about(wealth[round.Round-1])})
	}
	return Screen{
		p.T("Estimating is not proving"),
		p.T("The car's exact risk is {1}. To show that it is below {2}, let a gambler with 1 coin bet on that, draw by draw. Were it false, no bet would be in his favour, and he would reach 25 coins at most 1 time in 25.", risk(l.Exact), written),
		p.T("how many simulations does that take?"),
		blocks(p.paragraph(answer, p.T("An estimate may trust its model. A proof must rule out a fault that hides where the model sees none, and that takes about 4 / (limit − risk) draws of real traffic.")),
			t, p.wealth(run)),
		controls(settings.GapMin),
	}
}
