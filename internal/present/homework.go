package present

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// exercise is a question, the command that it needs, and its worked answer.
type exercise struct {
	question, command string
	answer            func(k *study.Key) string
}

// Exercise is one of the homework, in words.
type Exercise struct {
	Class    study.Class `json:"class"`
	Question string      `json:"question"`
	Command  string      `json:"command,omitempty"`
	Answer   string      `json:"answer,omitempty"`
}

// Exercises lists those of both classes, with their answers if there is a key.
func (p Presenter) Exercises(h study.Homework) (list []Exercise) {
	flags := "--seed " + strconv.FormatUint(p.Settings.Seed, 10) + when(p.Language != words.English, " --lang "+string(p.Language))
	add := func(class study.Class, exercises []exercise) {
		for _, e := range exercises {
			worded := Exercise{Class: class, Question: e.question, Command: when(e.command != "", e.command+" "+flags)}
			if h.Key != nil {
				worded.Answer = e.answer(h.Key)
			}
			list = append(list, worded)
		}
	}
	add(study.WeightsClass, slices.Concat(p.weightsHomework(h), p.experiments()))
	add(study.ActiveClass, p.activeHomework(h))
	return list
}

// Homework is the report of homework.
func (p Presenter) Homework(h study.Homework) tables.Report {
	seed, exercises := strconv.FormatUint(p.Settings.Seed, 10), p.Exercises(h)
	r := p.report(either(h.Key == nil, p.T("Homework for seed {1}", seed), p.T("Answer key for seed {1}", seed)))
	r.Data = [][]string{{"number", "question", "command", "answer"}}
	for i, e := range exercises {
		if i == 0 || e.Class != exercises[i-1].Class {
			r.Add(tables.Heading(p.ClassTitle(e.Class)))
		}
		r.Add(tables.Paragraph(strconv.Itoa(i+1) + ". " + e.Question))
		if e.Command != "" {
			r.Add(tables.Verbatim(tables.WrapCommand(e.Command)))
		}
		if e.Answer != "" {
			r.Add(tables.Warning{Mark: "→", Text: e.Answer})
		}
		r.Data = append(r.Data, []string{strconv.Itoa(i + 1), e.Question, e.Command, e.Answer})
	}
	return r
}

func (p Presenter) methodsWhere(answers []study.Answer, wanted func(study.Answer) bool) string {
	var names []string
	for _, a := range answers {
		if wanted(a) {
			names = append(names, string(a.Method))
		}
	}
	return cmp.Or(p.List(names), p.T("none"))
}

func (p Presenter) weightsHomework(h study.Homework) []exercise {
	draws, x := strconv.Itoa(study.HomeworkDraws), h.Weighed
	prior, proposal := settings.Defaults().Prior, settings.Defaults().Proposal()
	return []exercise{
		{p.T("Run the comparison. Which intervals hold the exact risk? Which could you have trusted without knowing it?"), "brakerisk --methods random,biased,weighted-self,weighted-plain", func(k *study.Key) string {
			return p.T("These hold it: {1}. These could be trusted: {2}; even they miss in 1 run of 20. biased measures the proposal. The weights of weighted-self have infinite variance, so its interval cannot be trusted, whether it holds or not.",
				p.methodsWhere(k.Usual.Estimates, func(a study.Answer) bool { return a.Covers(k.Usual.Exact) }),
				p.methodsWhere(k.Usual.Estimates, func(a study.Answer) bool { return !a.WrongOnPurpose && !a.Untrusted() }))
		}},
		{p.T("Work out the weight of a gap of {1} m at {2} m/s. A gap d has the density exp(−(d − 15)/s)/s, with s = 25 in real traffic and 5 in the proposal. A speed v has φ(v − m) + φ(v + m), where φ is the normal density of deviation 6, with m = 0 in real traffic and 8 in the proposal.", exact(x.Gap), exact(x.Speed)), "", func(k *study.Key) string {
			return p.T("w = ({1} × {2}) / ({3} × {4}) = {5}.", short(prior.GapDensity(x.Gap)), short(prior.SpeedDensity(x.Speed)), short(proposal.GapDensity(x.Gap)), short(proposal.SpeedDensity(x.Speed)), words.Digits(k.Weight, 3)) + " " +
				either(k.Weight < 1, p.T("It is below 1, since the proposal draws this scenario more often than the road does."), p.T("It is above 1, since the proposal draws this scenario less often than the road does."))
		}},
		{p.T("Open draws.csv in a spreadsheet. From its columns weight (w) and dangerous (y), work out Σwy/Σw, Σwy/n and the ESS."), "brakerisk -n " + draws + " --methods weighted-self --export draws.csv", func(k *study.Key) string {
			self, plain := k.Small.Of(settings.WeightedSelf), k.Small.Of(settings.WeightedPlain)
			sum := self.Sample.Total
			return p.T("Σw = {1}, Σwy = {2} and Σw² = {3}. So Σwy/Σw = {4}, Σwy/n = {5}, and ESS = (Σw)²/Σw² = {6}. The two estimates differ because Σw is not exactly n.",
				words.Digits(sum, 5), words.Digits(self.Value*sum, 5), words.Digits(sum*sum/self.ESS, 5), chance(self.Value), chance(plain.Value), about(self.ESS))
		}},
		{p.T("Make the danger rare. How many hits does random sampling find, and what does that prove? How many draws would give 10 hits, on average?"), "brakerisk --gap-min " + strconv.Itoa(study.HomeworkGap) + " -n " + draws + " --methods random", func(k *study.Key) string {
			a := k.Rare.Of(settings.Random)
			return p.T("Hits: {1}. That only puts the risk below {2}, which is {3} times the exact {4}. Ten hits take 10 / risk = {5} draws.",
				exact(math.Round(a.Value*study.HomeworkDraws)), chancesNear(k.Rare.Exact)(a.High, 3), about(a.High/k.Rare.Exact), risk(k.Rare.Exact), about(importance.Enough/k.Rare.Exact))
		}},
		{p.T("Put the car on ice. Why does weighted-plain get a warning now, and which of the two methods would you use?"), "brakerisk --road ice --methods random,weighted-plain", func(k *study.Key) string {
			random, plain := k.Ice.Of(settings.Random), k.Ice.Of(settings.WeightedPlain)
			return p.T("On ice far gaps are dangerous too, and the proposal seldom draws them, so hits get huge weights: the ESS is {1} of {2} draws. With a risk of {3}, danger is not rare, so use random. It gives {4}, against {5}.",
				about(plain.ESS), count(plain.Simulations), risk(k.Ice.Exact), chance(random.Value), chance(plain.Value))
		}},
		{p.T("Find one dangerous scenario. Would an alert driver, who reacts in 0.75 s, have stopped? Work it out with v·t + v²/(2μg), then check with brakerisk replay ID --driver alert."), "brakerisk find --count 1", func(k *study.Key) string {
			f, car := k.Alert.Failures[0], k.Alert.Car
			return p.Join(p.T("At {1} m/s the car needs {2} + {3} = {4} m, and has {5} m.", short(f.Speed), words.Digits(car.UnbrakedDistance(f.Speed), 4), words.Digits(car.BrakingDistance(f.Speed), 4), words.Digits(car.StoppingDistance(f.Speed), 4), short(f.Gap)), p.outcome(f))
		}},
	}
}

// experiments are the three of the published note, and one on two other ways to a smaller error.
func (p Presenter) experiments() []exercise {
	ess := func(c study.Comparison) float64 { return c.Of(settings.WeightedSelf).ESS }
	write := chancesNear(settings.Defaults().Risk())
	return []exercise{
		{p.T("Aim less hard: give the proposal's gaps the scale {1} m instead of 5. Against exercise 1, what happens to the hit rate, and to the ESS of weighted-self?", exact(study.MilderGapScale)), "brakerisk --bias-gap-scale " + exact(study.MilderGapScale) + " --methods biased,weighted-self", func(k *study.Key) string {
			return p.Join(p.T("The hit rate goes from {1} to {2}, and the ESS from {3} to {4}.", write(k.Usual.Of(settings.Biased).Value, 3), write(k.Milder.Of(settings.Biased).Value, 3), about(ess(k.Usual)), about(ess(k.Milder))),
				either(ess(k.Milder) > ess(k.Usual), p.T("A proposal that is closer to real traffic finds fewer hits, but has more even weights."), p.T("That is bad luck: on most seeds the weights get more even, and the ESS rises.")))
		}},
		{p.T("Take ten times the draws of exercise 1. Does the ESS grow tenfold?"), "brakerisk -n " + strconv.Itoa(study.LongerDraws) + " --methods weighted-self", func(k *study.Key) string {
			return p.T("It goes from {1} to {2}, a factor of {3}. With weights of infinite variance that factor is a matter of luck, and mostly under ten: more draws also meet heavier weights. brakerisk verify gives the typical factor.",
				about(ess(k.Usual)), about(ess(k.Longer)), words.Digits(ess(k.Longer)/ess(k.Usual), 2))
		}},
		{p.T("Let the driver take {1} s to react, instead of 1.1 s. Guess the new risk, and then check.", exact(study.SlowerReaction)), "brakerisk --reaction " + exact(study.SlowerReaction) + " --methods weighted-plain", func(k *study.Key) string {
			plain := k.Slower.Of(settings.WeightedPlain)
			return p.T("The exact risk rises from {1} to {2}, and weighted-plain gives {3} (95% interval {4}). The extra time lengthens every stopping distance.", risk(k.Usual.Exact), risk(k.Slower.Exact), write.value(plain.Estimate), write.interval(plain.Interval))
		}},
		{p.T("Two methods need no proposal. stratified cuts the plane into boxes, and draws in each. control corrects random draws by a rough score of danger, whose mean is known. How many random draws is a simulation of each worth, and why?"), "brakerisk --methods random,stratified,control", func(k *study.Key) string {
			return p.T("stratified: {1}. A box that is all safe or all dangerous adds no error, so only those on the boundary count. control: {2}. It removes only that part of the luck which the score explains.",
				about(gain(k.Unweighted.Of(settings.Stratified))), about(gain(k.Unweighted.Of(settings.Control))))
		}},
	}
}

func (p Presenter) activeHomework(h study.Homework) []exercise {
	var beliefs []string
	for _, b := range h.Beliefs {
		beliefs = append(beliefs, exact(b.Mean)+" ± "+exact(math.Sqrt(b.Variance)))
	}
	chances := func(values [3]float64) string {
		return p.List([]string{words.Percentage(values[0], 3), words.Percentage(values[1], 3), words.Percentage(values[2], 3)})
	}
	limit := words.Percentage(study.HomeworkLimit, 1)
	batch := " --batch " + strconv.Itoa(study.HomeworkBatch)
	spline := func(budget int) string { return " --model spline --budget " + strconv.Itoa(budget) }
	return []exercise{
		{p.T("For three equally common scenarios, a model gives η ± σ = {1}. Work out their chances under π ∝ |η|, under π ∝ √(η² + σ²), and under π ∝ σ. What is wrong with the first rule?", p.List(beliefs)), "", func(k *study.Key) string {
			return p.T("By |η|: {1}. By √(η² + σ²): {2}. By σ: {3}. The first rule never draws the second scenario, although the model is least sure of it, so its outcome is never counted.", chances(k.Naive), chances(k.Classic), chances(k.Active))
		}},
		{p.T("Run active sampling on the curve. How many random draws is each of its simulations worth? Why can no model make that as large as we like?"), "brakerisk active --problem curve" + spline(study.LessonDraws), func(k *study.Key) string {
			return p.T("{1} / {2} = {3}. The outcome has noise, which no model predicts. In the last round the model explained {4} of the variation, and the draws must still average out the rest.",
				worth(k.Curve.RandomDraws), count(k.Curve.Simulations), about(gain(k.Curve.Answer)), percent(max(k.Curve.Rounds[len(k.Curve.Rounds)-1].Fit, 0)))
		}},
		{p.T("Shuffle the outcomes, so that x tells nothing. What is each simulation worth now?"), "brakerisk active --problem curve --signal 0" + spline(study.LessonDraws), func(k *study.Key) string {
			return p.T("{1} / {2} = {3}. With nothing to learn, the best that a sampler can do is to equal random sampling: a worth of about 1, give or take luck.",
				worth(k.Shuffled.RandomDraws), count(k.Shuffled.Simulations), about(gain(k.Shuffled.Answer)))
		}},
		{p.T("Run the car with a blind spot. Which of the two intervals hold the exact risk? Which would you report for a simulator that you know little about?"), "brakerisk active --problem blindspot" + spline(study.LessonDraws/2) + batch, func(k *study.Key) string {
			run := k.BlindSpot
			verdict := func(i *importance.Interval) string {
				return p.T("{1} ({2})", chancesNear(run.Exact).interval(*i), either(i.Covers(run.Exact), p.Standing(study.Covers), p.Standing(study.Misses)))
			}
			return p.T("The exact risk is {1}. Narrow: {2}. Cautious: {3}. Report the cautious one: the other cannot allow for a failure that no draw has met.", risk(run.Exact), verdict(run.IfSmooth), verdict(run.Cautious))
		}},
		{p.T("Show that the car's risk is below {1}. How many simulations does it take? Why so many more than a good estimate?", limit), "brakerisk active --limit " + limit + spline(study.HomeworkProof) + batch, func(k *study.Key) string {
			run := k.Proof
			return p.Join(either(run.Limit.Side == importance.Below, p.T("{1}.", p.simulations(run.Simulations)), p.T("This run has not shown it, after {1}.", p.simulations(run.Simulations))),
				p.T("A fault in {1} of the scenarios would lift the risk to the limit, and only draws of real traffic can rule that out. An estimate trusts its model there.", percent(study.HomeworkLimit-run.Exact)))
		}},
	}
}
