package present

import (
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/words"
)

// Warnings words each.
func Warnings(p Pen, list []importance.Warning) (texts []string) {
	for _, w := range list {
		texts = append(texts, Warning(p, w))
	}
	return texts
}

// Warning gives the figure, the cause and a remedy.
func Warning(p Pen, w importance.Warning) string {
	part, all, more := count(w.Count), count(w.Of), p.remedy(p.T("Use more simulations."))
	milder := p.remedy(p.T("A milder bias would leave too few hits, so use the method active."))
	if w.Remedy > 0 {
		milder = either(p.OnPage, p.T("Try a bias of {1}.", exact(w.Remedy)), p.T("Try --bias {1}.", exact(w.Remedy)))
	}
	switch w.Kind {
	case importance.NoHits:
		if w.Of == 1 {
			return p.Join(p.T("The only draw was no hit, which proves nothing."), more)
		}
		if !finite(w.Figure) {
			return p.Join(p.T("No hit in {1} draws. This method then gives no upper bound: the risk may lie where its draws did not go.", all), more)
		}
		return p.Join(p.T("No hit in {1} draws. That does not make the rate 0: it could be as high as {2}.", all,
			p.Chance(w.Figure, 3)), more)
	case importance.OnlyHits:
		return p.Join(p.T("Every draw was a hit ({1} in all), so there is no spread to judge the error by.", all), more)
	case importance.FewHits:
		return p.Join(p.T("With hits in only {1} of {2} draws, the estimate is rough.", part, all), more)
	case importance.FewUnusual:
		return p.Join(p.T("The interval is rough: it rests on the draws whose outcome is not the commonest, and there are just {1}, among {2} that bear on the target.",
			part, all), more)
	case importance.AllAlike:
		return p.Join(p.T("All {1} draws that bear on the target gave the same outcome, so there is no standard error. Scenarios that differ could hold up to {2} of the weight.",
			all, words.Chance(w.Figure, 3)), more)
	case importance.NoSpread:
		return p.Join(p.T("The {1} draws show no spread that can be measured, so there is no standard error.", all), more)
	case importance.EmptySubset:
		return p.T("There is no estimate: none of {1} draws fell in the subset, which could hold up to {2} of the weight. Use more simulations, or a wider subset.",
			all, words.Chance(w.Figure, 3))
	case importance.FewInSubset:
		return p.T("The subset, or the denominator, rests on only {1} of {2} draws, so the estimate is rough. Use more simulations, or a wider subset.", part, all)
	case importance.NoDenominator:
		return p.T("There is no estimate: after {1} draws its denominator is still 0. Use more simulations, or check the columns.", all)
	case importance.Undefined:
		return p.T("The target does not exist: over all {1} rows its denominator is 0. Check --among and the columns.", all)
	case importance.Overshoot:
		return p.Join(p.T("The estimate came to {1}, which the outcomes rule out, and is cut to the nearest value that they allow. That can happen when a few draws weigh a lot.",
			words.Digits(w.Figure, 4)), more)
	case importance.Underflow:
		return p.T("The exact risk is below 1e-300, too small for the computer, and is given as 0. Relative errors are left out. Use less extreme settings to see them.")

	case importance.TooFewFar:
		return p.Join(p.T("The proposal draws far gaps too seldom, so one such draw can outweigh all the others (here the heaviest holds {1} of the sum). The weights' variance is infinite: more draws may even lower the ESS.",
			percent(w.Figure)), milder)
	case importance.TooNarrow:
		return p.Join(p.T("The proposal's speeds spread too little, so one extreme draw can outweigh all the others (here the heaviest holds {1} of the sum). The weights' variance is infinite: more draws may even lower the ESS.",
			percent(w.Figure)), milder)
	case importance.HeavyHits:
		return p.Join(p.T("Scenarios that the proposal seldom draws are dangerous too, so the weights of the hits have infinite variance, and the interval may be far too narrow."),
			p.If(finite(w.Figure), "Here the heaviest hit holds {1} of their sum.", percent(w.Figure)),
			either(w.Remedy > 0, milder, p.remedy(p.T("Use the method active."))))
	case importance.MissesPrior:
		return p.T("The draws miss most of real traffic: their mean weight is {1}, where it should be near 1, so the estimate says little. Use less bias.",
			words.Digits(w.Figure, 2))
	case importance.Collapsed:
		return p.T("The weights have collapsed. Shifting {1} inputs that do not matter wastes all but 1 draw in {2}, whatever ESS this run shows. Use less bias, or the method active, which finds the inputs that count.",
			part, about(w.Figure))
	case importance.FewEffective:
		return fewEffective(p, w)

	case importance.RuledOut:
		return p.Join(p.T("The estimate came to {1}, which the runs rule out, so a rougher one stands in. That can happen when the model is poor, or a few draws weigh a lot.",
			words.Digits(w.Figure, 4)), more)
	case importance.NoSignal:
		return p.T("The inputs predict next to nothing ({1} of the outcome's variation), so active sampling cannot help, and drew about as random sampling would. Add inputs that bear on the outcome.",
			percent(w.Figure))
	case importance.NeverRun:
		return neverRun(p, w.Levels)
	case importance.NotScouted:
		return p.T("The goal was not met: the interval is narrow enough, but the budget ended before the search for a second kind of failure did. Raise --budget.")
	case importance.FewRounds:
		return p.T("The martingale variance needs {1} rounds, and this run had {2}, so the design variance stands in. Use a smaller --batch.", all, part)
	case importance.VariancesDisagree:
		return p.Join(p.T("The ways to judge the error disagree: one gives {1} times the standard error of another, so a few draws or rounds may dominate.",
			about(w.Figure)), more)
	case importance.GoalMissed:
		return p.T("The goal was not met: the budget ended before the interval was narrow enough, on enough evidence. Raise --budget.")
	case importance.OnlySmoothMet:
		return p.T("Only the narrow interval has met the goal. The cautious one would take about {1} simulations in all. Raise --budget or, if you know that the outcome has no isolated exceptions, add --smooth.",
			about(words.Round(w.Remedy, 2)))

	case importance.GaveUp:
		return p.T("Gave up after {1} simulations, with {2} found: the proposal seldom hits. Try --methods tuned, a larger --bias or a larger --max-draws.", all, part)
	case importance.FewFinds:
		return p.T("Too few finds stand behind the risk and its shares to trust them: {1}. Use a larger --count.", part)
	}
	return ""
}

// fewEffective blames the number of the weights, unless their unevenness wastes more than half of them.
func fewEffective(p Pen, w importance.Warning) string {
	ess, needed := words.Digits(min(w.Figure, importance.LeastESS-0.1), 3), count(importance.LeastESS)
	finding := p.T("The {3} hits have a hit-ESS of {1}, and an interval needs {2}.", ess, needed, count(w.Count))
	if w.Count == w.Of {
		finding = p.T("The {3} draws have an ESS of {1}, and an interval needs {2}.", ess, needed, count(w.Count))
	}
	if 2*w.Figure > float64(w.Count) {
		return p.Join(finding, p.T("They are too few."), p.remedy(p.T("Use more simulations.")))
	}
	return p.Join(finding, p.T("Their weights are uneven."),
		p.remedy(p.T("Aim closer to the likeliest hits, or use the method active.")))
}

func neverRun(p Pen, levels []importance.Level) string {
	const mostNamed = 20
	var names []string
	for _, level := range levels[:min(len(levels), mostNamed)] {
		names = append(names, level.Input.Name+"="+InputValue(level.Input, level.Value))
	}
	return p.Join(p.T("The budget was too small to try every level. No run had {1}.", p.List(names)),
		p.If(len(levels) > mostNamed, "Further levels with no run: {1}.", count(len(levels)-mostNamed)),
		p.T("The estimate only guesses what happens there."), p.T("Use more simulations."))
}
