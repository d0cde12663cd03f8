package classroom

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// Eight exercises have something to work out. The other three ask for a judgement.

func (h *Homework) onWeights(p Pen) {
	h.add(p.T("Find one dangerous scenario. Would an alert driver, who reacts in 0.75 s, have stopped? Work it out with v·t + v²/(2μg), then check with brakerisk replay ID --driver alert."),
		"find --count 1", func() string {
			hunt, _ := h.settings.With("--count 1 --methods biased").Hunt(context.Background())
			alert, found := h.settings.With("--driver alert"), hunt.Failures[0]
			f, car := alert.Drive(scenario.Scenario{Gap: found.Gap, Speed: found.Speed}), alert.Car
			return p.Join(p.T("At {1} m/s the car needs {2} + {3} = {4} m, and has {5} m.", digits(f.Speed, 6),
				digits(car.UnbrakedDistance(f.Speed), 4),
				digits(car.BrakingDistance(f.Speed), 4), digits(car.StoppingDistance(f.Speed), 4), short(f.Gap)),
				f.Outcome(p))
		})
	oneIn := h.whole(2, 90) * 1000
	h.add(p.T("One scenario in {1} is dangerous. What is the chance that 1,000 random draws find no hit? How many draws find at least one, 19 times in 20?", about(oneIn)),
		"", func() string {
			const draws, missed = 1000, 0.05
			return p.T("Each draw is safe with the chance s = 1 − 1/{1}, so all are with s^1000 = {2}. sⁿ = 0.05 gives n = ln 0.05 / ln s = {3}: about 3 / risk.",
				about(oneIn), chance(math.Pow(1-1/oneIn, draws)), about(math.Log(missed)/math.Log(1-1/oneIn)))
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
	rare, aimed := h.whole(1, 5)/100, h.whole(2, 8)/10
	h.add(p.T("Suppose that there are only two scenarios. The dangerous one has the chance p = {1} on the road, and q = {2} in the proposal. Work out the mean and the variance of w·y for one draw. How many random draws is it worth? Which q would be ideal?",
		exact(rare), exact(aimed)), "", func() string {
		w := rare / aimed
		variance := aimed*w*w - rare*rare
		return p.T("w·y is p/q = {1} with the chance q, and else 0. So its mean is q·w = {2}, the risk, and its variance is q·w² − p² = {3}. A random draw has p·(1 − p) = {4}, which is {5} times that. With q = 1, w·y is always p, and the variance is 0.",
			short(w), short(aimed*w), short(variance), short(rare*(1-rare)), digits(rare*(1-rare)/variance, 3))
	})
	h.addComparison(p.T("Open draws.csv in a spreadsheet. From its columns weight (w) and dangerous (y), work out Σwy/Σw, Σwy/n and the ESS."),
		"-n 1000 --methods weighted-self --export draws.csv", func(c Comparison) string {
			self := c.Estimates[0]
			sumW, sumWY := self.Sample.Total, self.Value*self.Sample.Total
			return p.T("Σw = {1}, Σwy = {2} and Σw² = {3}. So Σwy/Σw = {4}, Σwy/n = {5}, and ESS = (Σw)²/Σw² = {6}. The two estimates differ because Σw is not exactly n.",
				digits(sumW, 5), digits(sumWY, 6), digits(sumW*sumW/self.ESS, 5), chance(self.Value),
				chance(sumWY/float64(c.Samples)), digits(self.ESS, 4))
		})
	h.addComparison(p.T("Run the comparison. Which intervals hold the exact risk? Which could you have trusted without knowing it?"),
		"--methods random,biased,weighted-self,weighted-plain", func(c Comparison) string {
			return p.T("These hold it: {1}. These could be trusted: {2}; even they miss in 1 run of 20. biased measures the proposal. The weights of weighted-self have infinite variance, so its interval cannot be trusted, whether it holds or not.",
				c.MethodsWhere(p, func(a study.Answer) bool { return a.Covers(c.Exact) }),
				c.MethodsWhere(p, func(a study.Answer) bool { return !a.WrongOnPurpose && !a.Untrusted() }))
		})
	h.addComparison(p.T("Put the car on ice. Why does weighted-plain get a warning now, and which of the two methods would you use?"),
		"--road ice --methods random,weighted-plain", func(c Comparison) string {
			random, plain := c.Estimates[0], c.Estimates[1]
			return p.T("On ice far gaps are dangerous too, and the proposal seldom draws them, so hits get huge weights: the hit-ESS is {1}, from {2} draws. With a risk of {3}, danger is not rare, so use random. It gives {4}, and weighted-plain {5}.",
				about(plain.ESS), count(plain.Simulations), risk(c.Exact), chance(random.Value), chance(plain.Value))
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
		return each(func(b belief) string {
			return short(size(b)) + "/" + short(sum) + " = " + words.Percentage(size(b)/sum, 3)
		})
	}
	h.add(p.T("For three equally common scenarios, a model gives η ± σ = {1}. Work out their chances under π ∝ |η|, under π ∝ √(η² + σ²), and under π ∝ σ. What is wrong with the first rule?",
		each(func(b belief) string { return exact(b.eta) + " ± " + exact(b.sigma) })),
		"", func() string {
			return p.T("By |η|: {1}. By √(η² + σ²): {2}. By σ: {3}. The first rule never draws the second scenario, although the model is least sure of it, so its outcome is never counted.",
				chances(func(b belief) float64 { return b.eta }),
				chances(func(b belief) float64 { return math.Hypot(b.eta, b.sigma) }),
				chances(func(b belief) float64 { return b.sigma }))
		})
	first, second, likelier := h.whole(6, 12), h.whole(1, 4), h.whole(6, 8)/10
	h.add(p.T("Two equally common scenarios have y = {1} and {2}, and a model predicts η = {3} and {2}. We draw one: the first with the chance π = {4}. For each possible draw, work out y/(Nπ), and the mean of η plus (y − η)/(Nπ). Is each estimate right on average? Which varies less?",
		exact(first), exact(second), exact(first-1), exact(likelier)), "", func() string {
		const rows = 2
		predicted := (first - 1 + second) / rows
		plain := []float64{first / rows / likelier, second / rows / (1 - likelier)}
		assisted := []float64{predicted + 1/(rows*likelier), predicted}
		working := func(x []float64) string {
			mean, deviation := stat.PopMeanStdDev(x, []float64{likelier, 1 - likelier})
			return p.T("{1} or {2}, with the mean {3} and the deviation {4}", short(x[0]), short(x[1]), short(mean), digits(deviation, 2))
		}
		return p.Join(p.T("The first estimate is {1}. The second is {2}. Both means are the true one.",
			working(plain), working(assisted)), either(math.Abs(plain[0]-plain[1]) > assisted[0]-assisted[1],
			p.T("The second varies less: it leaves only the model's error to chance."),
			p.T("The first varies no more, since here π is nearly in proportion to y.")))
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
	limit := h.whole(5, 40) / 1000
	h.add(p.T("A gambler with 1 coin bets all that he has, draw by draw, that a random scenario is safe. The odds are fair if the risk is {1}. By what factor does a safe draw multiply his wealth? How many in a row bring him to 25 coins, and what does that prove?",
		percent(limit)), "", func() string {
		return p.T("Fair odds keep the mean wealth at 1, so the factor is 1/(1 − {1}) = {2}. It takes ln 25 / ln {2} = {3} draws, rounded up. With a risk of {1} or more, that happens at most 1 time in 25. So the risk is shown to be lower.",
			exact(limit), digits(1/(1-limit), 6), exact(math.Ceil(math.Log(active.BelowWealth)/-math.Log(1-limit))))
	})
}
