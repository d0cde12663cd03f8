package classroom

import (
	"context"
	"math"
	"sync"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

const firstExercise = "--methods random,biased,weighted-self,weighted-plain"

func (h *Homework) onWeights(p Pen) {
	h.addComparison(p.T("Run the comparison. Which intervals hold the exact risk? Which could you have trusted without knowing it?"),
		firstExercise, func(c Comparison) string {
			return p.T("These hold it: {1}. These could be trusted: {2}; even they miss in 1 run of 20. biased measures the proposal. The weights of weighted-self have infinite variance, so its interval cannot be trusted, whether it holds or not.",
				c.MethodsWhere(p, func(a study.Answer) bool { return a.Covers(c.Exact) }),
				c.MethodsWhere(p, func(a study.Answer) bool { return !a.WrongOnPurpose && !a.Untrusted() }))
		})
	gap, speed := h.whole(16, 45), h.whole(3, 18)
	h.add(p.T("Work out the weight of a gap of {1} m at {2} m/s. A gap d has the density exp(−(d − 15)/s)/s, with s = 25 in real traffic and 5 in the proposal. A speed v has φ(v − m) + φ(v + m), where φ is the normal density of deviation 6, with m = 0 in real traffic and 8 in the proposal.",
		exact(gap), exact(speed)),
		"", func() string {
			prior, proposal := h.settings.Prior, h.settings.Proposal()
			w := importance.Weight(&prior, &proposal, []float64{gap, speed}).Value()
			return p.T("w = ({1} × {2}) / ({3} × {4}) = {5}.", short(prior.GapDensity(gap)),
				short(prior.SpeedDensity(speed)),
				short(proposal.GapDensity(gap)), short(proposal.SpeedDensity(speed)), digits(w, 3)) + " " +
				either(w < 1, p.T("It is below 1, since the proposal draws this scenario more often than the road does."),
					p.T("It is above 1, since the proposal draws this scenario less often than the road does."))
		})
	h.addComparison(p.T("Open draws.csv in a spreadsheet. From its columns weight (w) and dangerous (y), work out Σwy/Σw, Σwy/n and the ESS."),
		"-n 1000 --methods weighted-self --export draws.csv", func(c Comparison) string {
			self := c.Estimates[0]
			sumW, sumWY := self.Sample.Total, self.Value*self.Sample.Total
			return p.T("Σw = {1}, Σwy = {2} and Σw² = {3}. So Σwy/Σw = {4}, Σwy/n = {5}, and ESS = (Σw)²/Σw² = {6}. The two estimates differ because Σw is not exactly n.",
				digits(sumW, 5), digits(sumWY, 5), digits(sumW*sumW/self.ESS, 5), chance(self.Value),
				chance(sumWY/float64(c.Samples)), about(self.ESS))
		})
	h.addComparison(p.T("Make the danger rare. How many hits does random sampling find, and what does that prove? How many draws would give 10 hits, on average?"),
		"--gap-min 60 -n 1000 --methods random", func(c Comparison) string {
			a := c.Estimates[0]
			return p.T("Hits: {1}. That only puts the risk below {2}, which is {3} times the exact {4}. Ten hits take 10 / risk = {5} draws.",
				count(a.Sample.Hits), chancesNear(c.Exact)(a.High, 3), about(a.High/c.Exact), risk(c.Exact),
				about(importance.Enough/c.Exact))
		})
	h.addComparison(p.T("Put the car on ice. Why does weighted-plain get a warning now, and which of the two methods would you use?"),
		"--road ice --methods random,weighted-plain", func(c Comparison) string {
			random, plain := c.Estimates[0], c.Estimates[1]
			return p.T("On ice far gaps are dangerous too, and the proposal seldom draws them, so hits get huge weights: the ESS is {1} of {2} draws. With a risk of {3}, danger is not rare, so use random. It gives {4}, against {5}.",
				about(plain.ESS), count(plain.Simulations), risk(c.Exact), chance(random.Value), chance(plain.Value))
		})
	h.add(p.T("Find one dangerous scenario. Would an alert driver, who reacts in 0.75 s, have stopped? Work it out with v·t + v²/(2μg), then check with brakerisk replay ID --driver alert."),
		"find --count 1", func() string {
			hunt, _ := h.settings.With("--count 1 --methods biased").Hunt(context.Background())
			alert, found := h.settings.With("--driver alert"), hunt.Failures[0]
			f, car := alert.Drive(scenario.Scenario{Gap: found.Gap, Speed: found.Speed}), alert.Car
			return p.Join(p.T("At {1} m/s the car needs {2} + {3} = {4} m, and has {5} m.", short(f.Speed),
				digits(car.UnbrakedDistance(f.Speed), 4),
				digits(car.BrakingDistance(f.Speed), 4), digits(car.StoppingDistance(f.Speed), 4), short(f.Gap)),
				f.Outcome(p))
		})
}

// onExperiments has the three of the published note, and one on two other ways to a smaller error.
func (h *Homework) onExperiments(p Pen) {
	first := sync.OnceValue(func() Comparison { return h.compare(firstExercise) })
	ess := func(c Comparison) float64 { return c.Of(study.WeightedSelf).ESS }
	h.addComparison(p.T("Aim less hard: give the proposal's gaps the scale {1} m instead of 5. Against exercise 1, what happens to the hit rate, and to the ESS of weighted-self?", "10"),
		milderProposal+" --methods biased,weighted-self", func(c Comparison) string {
			return p.Join(p.T("The hit rate goes from {1} to {2}, and the ESS from {3} to {4}.",
				words.Chance(first().Of(study.Biased).Value, 3), words.Chance(c.Of(study.Biased).Value, 3),
				about(ess(first())), about(ess(c))),
				either(ess(c) > ess(first()),
					p.T("A proposal that is closer to real traffic finds fewer hits, but has more even weights."),
					p.T("That is bad luck: on most seeds the weights get more even, and the ESS rises.")))
		})
	h.addComparison(p.T("Take ten times the draws of exercise 1. Does the ESS grow tenfold?"),
		"-n 400000 --methods weighted-self", func(c Comparison) string {
			return p.T("It goes from {1} to {2}, a factor of {3}. With weights of infinite variance that factor is a matter of luck, and mostly under ten: more draws also meet heavier weights. brakerisk verify gives the typical factor.",
				about(ess(first())), about(ess(c)), digits(ess(c)/ess(first()), 2))
		})
	h.addComparison(p.T("Let the driver take {1} s to react, instead of 1.1 s. Guess the new risk, and then check.", "1.6"),
		slowerDriver+" --methods weighted-plain", func(c Comparison) string {
			plain, write := c.Estimates[0], chancesNear(c.Exact)
			return p.T("The exact risk rises from {1} to {2}, and weighted-plain gives {3} (95% interval {4}). The extra time lengthens every stopping distance.",
				risk(c.DefaultExact), risk(c.Exact), write.Value(plain.Estimate), write.Interval(plain.Interval))
		})
	h.addComparison(p.T("Two methods need no proposal. stratified cuts the plane into boxes, and draws in each. control corrects random draws by a rough score of danger, whose mean is known. How many random draws is a simulation of each worth, and why?"),
		"--methods random,stratified,control", func(c Comparison) string {
			return p.T("stratified: {1}. A box that is all safe or all dangerous adds no error, so only those on the boundary count. control: {2}. It removes only that part of the luck which the score explains.",
				about(gain(c.Of(study.Stratified))), about(gain(c.Of(study.Control))))
		})
}

func (h *Homework) onActiveSampling(p Pen) {
	type belief struct{ eta, sigma float64 }
	beliefs := []belief{{h.whole(3, 8), 1}, {0, h.whole(2, 4)}, {h.whole(1, 2), 1}}
	each := func(write func(belief) string) string {
		return p.List([]string{write(beliefs[0]), write(beliefs[1]), write(beliefs[2])})
	}
	chances := func(size func(belief) float64) string {
		sum := size(beliefs[0]) + size(beliefs[1]) + size(beliefs[2])
		return each(func(b belief) string { return words.Percentage(size(b)/sum, 3) })
	}
	h.add(p.T("For three equally common scenarios, a model gives η ± σ = {1}. Work out their chances under π ∝ |η|, under π ∝ √(η² + σ²), and under π ∝ σ. What is wrong with the first rule?",
		each(func(b belief) string { return exact(b.eta) + " ± " + exact(b.sigma) })),
		"", func() string {
			return p.T("By |η|: {1}. By √(η² + σ²): {2}. By σ: {3}. The first rule never draws the second scenario, although the model is least sure of it, so its outcome is never counted.",
				chances(func(b belief) float64 { return b.eta }),
				chances(func(b belief) float64 { return math.Hypot(b.eta, b.sigma) }),
				chances(func(b belief) float64 { return b.sigma }))
		})
	h.addRun(p.T("Run active sampling on the curve. How many random draws is each of its simulations worth? Why can no model make that as large as we like?"),
		"--problem curve --model spline --budget 200", func(run study.ActiveRun) string {
			return p.T("{1} / {2} = {3}. The outcome has noise, which no model predicts. In the last round the model explained {4} of the variation, and the draws must still average out the rest.",
				worth(run.RandomDraws), count(run.Simulations), about(gain(run.Answer)),
				percent(max(run.Rounds[len(run.Rounds)-1].Fit, 0)))
		})
	h.addRun(p.T("Shuffle the outcomes, so that x tells nothing. What is each simulation worth now?"),
		"--problem curve --signal 0 --model spline --budget 200", func(run study.ActiveRun) string {
			return p.T("{1} / {2} = {3}. With nothing to learn, the best that a sampler can do is to equal random sampling: a worth of about 1, give or take luck.",
				worth(run.RandomDraws), count(run.Simulations), about(gain(run.Answer)))
		})
	h.addRun(p.T("Run the car with a blind spot. Which of the two intervals hold the exact risk? Which would you report for a simulator that you know little about?"),
		"--problem blindspot --model spline --budget 100 --batch 40", func(run study.ActiveRun) string {
			judged := func(i *importance.Interval) string {
				return p.T("{1} ({2})", chancesNear(run.Exact).Interval(*i),
					either(i.Covers(run.Exact), p.T("holds"), p.T("misses")))
			}
			return p.T("The exact risk is {1}. Narrow: {2}. Cautious: {3}. Report the cautious one: the other cannot allow for a failure that no draw has met.",
				risk(run.Exact), judged(run.IfSmooth), judged(run.Cautious))
		})
	h.addRun(p.T("Show that the car's risk is below {1}. How many simulations does it take? Why so many more than a good estimate?", "5%"),
		"--limit 5% --model spline --budget 1000 --batch 40", func(run study.ActiveRun) string {
			return p.Join(costOfProof(p, run),
				p.T("A fault in {1} of the scenarios would lift the risk to the limit, and only draws of real traffic can rule that out. An estimate trusts its model there.",
					percent(run.Limit.Limit-run.Exact)))
		})
}
