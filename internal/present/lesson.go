package present

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
	"github.com/brakerisk/brakerisk/tables"
)

// Screen is one step of the lesson. As text it fits 80 × 24, answer included.
type Screen struct {
	Question []tables.Block // a heading, the idea, and what to guess
	Answer   []tables.Block
}

// Screen presents one step.
func (p Presenter) Screen(l study.Lesson) Screen {
	steps := [study.LessonSteps]func(Presenter, study.Lesson) step{
		Presenter.theCar, Presenter.randomDraws, Presenter.biasedDraws, Presenter.theTrap, Presenter.weights,
		Presenter.thePrice, Presenter.divideByN, Presenter.learning, Presenter.takeAways,
	}
	s := steps[l.Step-1](p, l)
	heading := tables.Heading(strconv.Itoa(l.Step) + "/" + strconv.Itoa(study.LessonSteps) + "  " + s.title)
	return Screen{[]tables.Block{heading, tables.Paragraph(s.idea), tables.Paragraph(p.T("Guess: {1}", s.guess))}, s.answer}
}

// Lesson is the report of the given steps, answers shown.
func (p Presenter) Lesson(steps []study.Lesson) tables.Report {
	r := p.report(p.T("How to estimate a rare risk"))
	for _, l := range steps {
		screen := p.Screen(l)
		r.Add(slices.Concat(screen.Question, screen.Answer)...)
	}
	return r
}

type step struct {
	title, idea, guess string
	answer             []tables.Block
}

func estimateOf(l study.Lesson, m study.Method) study.Estimate {
	e, _ := l.Comparison.Estimate(m)
	return e
}

func hits(e study.Estimate) string {
	return words.Count(int(math.Round(float64(e.Value) * float64(e.Simulations))))
}

func (p Presenter) theCar(l study.Lesson) step {
	s := p.Settings
	plane := p.plane("danger", p.T("Where the car cannot stop"))
	return step{
		p.T("Can the car stop?"),
		p.Join(p.T("A car closes in on an obstacle at speed v. It needs v·t to react and v²/(2μg) to brake. If the gap is shorter than the sum, the scenario is dangerous."), p.car(s.Car), p.prior(s.Prior)),
		p.T("what share of all scenarios is dangerous?"),
		[]tables.Block{
			p.sketch(nil),
			p.paragraph(p.T("The risk is {1}: what counts is not the size of the region, but how often traffic goes there. Here an integral gives the answer; a real simulator has no formula, so we must sample.", risk(l.Exact))),
			plane,
		},
	}
}

// sketch draws the scenario plane in characters.
func (p Presenter) sketch(draws []importance.Draw) tables.Verbatim {
	const rows, columns = 8, 60
	plane := p.plane("", "")
	near, width, height := p.Settings.Prior.GapMin, plane.X.Max-p.Settings.Prior.GapMin, plane.Y.Max
	var grid [rows][columns]rune
	for row := range rows {
		for column := range columns {
			grid[row][column] = ' '
			if p.Settings.Car.Margin(scenario.Scenario{Gap: near + width*(float64(column)+0.5)/columns, Speed: height * (float64(row) + 0.5) / rows}) < 0 {
				grid[row][column] = '░'
			}
		}
	}
	for _, d := range draws {
		if row, column := d.Speed/height*rows, (d.Gap-near)/width*columns; row < rows && column < columns {
			if cell := &grid[int(row)][int(column)]; d.Dangerous {
				*cell = 'X'
			} else if *cell != 'X' {
				*cell = 'o'
			}
		}
	}
	lines := tables.Verbatim{p.T("Speed (m/s)") + "    ░ " + p.T("cannot stop")}
	if draws != nil {
		lines[0] += "   o " + p.T("safe") + "   X " + p.T("dangerous")
	}
	for row := rows - 1; row >= 0; row-- {
		lines = append(lines, fmt.Sprintf("%7s │%s", about(height*(float64(row)+0.5)/rows), strings.TrimRight(string(grid[row][:]), " ")))
	}
	return append(lines, fmt.Sprintf("%9s%-30s%30s %s", "└", short(near), short(near+width), p.T("Gap (m)")))
}

func (p Presenter) randomDraws(l study.Lesson) step {
	e := estimateOf(l, study.Random)
	return step{
		p.T("Random sampling"),
		p.T("Draw {1} scenarios as traffic would deal them, and simulate each. This is what driving many miles does.", words.Count(study.LessonDraws)),
		p.T("how many are dangerous?"),
		[]tables.Block{
			p.sketch(e.Draws),
			p.paragraph(p.T("{1} of them. That only puts the risk within {2} (95% interval).", hits(e), chances.interval(e.Low, e.High)),
				p.T("Miles prove little: even with no crash in {1} draws, the risk could be {2}. A risk 1,000 times rarer takes 1,000 times the miles.", words.Count(study.LessonDraws), words.Chance(importance.Binomial(0, study.LessonDraws).High, 2))),
			p.methodPlane(e),
		},
	}
}

func (p Presenter) biasedDraws(l study.Lesson) step {
	e := estimateOf(l, study.Biased)
	found := p.T("{1}, against {2} at random. Each is a test case that an engineer can replay and fix.", hits(e), hits(estimateOf(l, study.Random)))
	if e.Value == 0 {
		found = p.T("None, against {1} at random. This proposal does not reach the danger: it needs more bias, or a better aim.", hits(estimateOf(l, study.Random)))
	}
	return step{
		p.T("Biased sampling"),
		p.Join(p.T("Draw from a proposal instead: a distribution that we aim at the danger."), p.proposal(p.Settings.Proposal().Traffic())),
		p.T("how many of {1} are dangerous now?", words.Count(study.LessonDraws)),
		[]tables.Block{
			p.sketch(e.Draws),
			p.paragraph(found),
			p.methodPlane(e),
		},
	}
}

// lessonTable gives estimates with their intervals and costs.
func (p Presenter) lessonTable(l study.Lesson, methods ...study.Method) tables.Table {
	var estimates []study.Estimate
	for _, m := range methods {
		estimates = append(estimates, estimateOf(l, m))
	}
	t := p.estimates(estimates, nil)
	t.Columns = t.Columns[:5]
	for i, m := range methods {
		if t.Rows[i] = t.Rows[i][:5]; estimateOf(l, m).Untrusted {
			t.Rows[i][3] = p.T("{1} (unreliable)", t.Rows[i][3])
		}
	}
	return t
}

func (p Presenter) theTrap(l study.Lesson) step {
	e := estimateOf(l, study.Biased)
	return step{
		p.T("The trap"),
		p.T("Of {1} biased draws, {2} are dangerous.", words.Count(e.Simulations), words.Chance(float64(e.Value), 3)),
		p.T("may we report that as the risk?"),
		[]tables.Block{
			p.lessonTable(l, study.Random, study.Biased),
			p.paragraph(cmp.Or(p.unbiased(), p.T("No. The exact risk is {1}. A hit rate describes the proposal that we chose, not the road. More draws only narrow the interval around the wrong number.", risk(l.Exact)))),
		},
	}
}

func (p Presenter) weights(l study.Lesson) step {
	s, self := p.Settings, estimateOf(l, study.WeightedSelf)
	prior, proposal := s.Prior.Traffic(), s.Proposal()
	examples := []scenario.Scenario{{Gap: s.Prior.GapMin + 5, Speed: 5}, {Gap: s.Prior.GapMin + 3, Speed: 30}, slices.MaxFunc(self.Draws, byWeight).Scenario}
	t := table(p.T("Gap, speed"), p.T("Prior: gap × speed"), p.T("Proposal: gap × speed"), p.T("Weight"))
	for _, x := range examples {
		densities := func(t scenario.Traffic) string {
			return words.Digits(t.GapDensity(x.Gap), 3) + " × " + words.Digits(t.SpeedDensity(x.Speed), 3)
		}
		t.Rows = append(t.Rows, []string{about(x.Gap) + " m, " + about(x.Speed) + " m/s", densities(prior), densities(proposal.Traffic()), words.Digits(proposal.Weight(x), 2)})
	}
	return step{
		p.T("Likelihood-ratio weighting"),
		p.T("Give each draw the weight w = prior density / proposal density: how much more often traffic deals it than we do. With y = 1 for a dangerous draw, estimate the risk as Σwy/Σw."),
		p.T("which weighs more, {1} m at 5 m/s or {2} m at 30 m/s?", short(examples[0].Gap), short(examples[1].Gap)),
		[]tables.Block{
			t,
			p.paragraph(cmp.Or(p.unbiased(), p.T("What we draw too often counts for little. The last row is this run's heaviest draw: it stands for all the scenarios like it that we skipped."))),
			p.lessonTable(l, study.Biased, study.WeightedSelf),
			p.methodPlane(self),
		},
	}
}

func (p Presenter) thePrice(l study.Lesson) step {
	const published = 9
	self, seeds := estimateOf(l, study.WeightedSelf), l.Seeds[0]
	low := 0
	for _, run := range seeds.Runs {
		if run.ESS <= published {
			low++
		}
	}
	verdict := p.T("At these settings the weights have finite variance, so the ESS grows in step with the draws.")
	if p.Settings.Proposal().InfiniteVariance() {
		verdict = p.T("The cause is a few huge weights, not the many tiny ones. Their variance is infinite, so the ESS grows far slower than the draws, and the interval cannot be trusted.")
	}
	return step{
		p.T("The price: effective sample size"),
		p.T("Uneven weights waste draws. ESS = (Σw)²/Σw² says how many equal draws they are worth."),
		p.T("what are our {1} weighted draws worth?", words.Count(self.Simulations)),
		[]tables.Block{
			p.paragraph(p.T("About {1} equal draws. One single draw holds {2} of all the weight.", about(self.ESS), percent(self.Weights.LargestShare))),
			p.paragraph(p.T("A published run found “40,000 draws worth 9”. Over {1} seeds at our settings, the median ESS is {2}, the central 95% run from {3} to {4}, and {5} seeds are at 9 or below. The 95% interval held the exact risk in {6} of them.",
				words.Count(len(seeds.Runs)), about(seeds.ESS.Median), about(seeds.ESS.Low), about(seeds.ESS.High), words.Count(low), percent(seeds.Coverage))),
			p.paragraph(verdict),
			p.runningEstimate(l.Comparison),
		},
	}
}

func (p Presenter) divideByN(l study.Lesson) step {
	sweep := *l.TradeOff
	p.Settings.Repeats, p.Settings.Bias = l.TradeOffSeeds, 1
	why := p.T("Here the huge weights fall on safe scenarios, where y = 0: they wreck Σw, but never enter Σwy.")
	if p.Settings.Proposal().InfiniteHitVariance(p.Settings.Car) {
		why = p.T("At these settings huge weights fall on dangerous scenarios too, so Σwy suffers as well: a proposal must suit its problem.")
	}
	return step{
		p.T("Divide by n instead"),
		p.T("The weights average 1, so Σwy/n (weighted-plain) is unbiased, and needs no Σw. Bias 0 draws from the prior; more bias aims harder at the danger."),
		p.T("is more bias always better?"),
		slices.Concat(p.tradeOff(sweep, nil), []tables.Block{p.tradeOffKey(sweep), p.paragraph(why)}, p.sweepFigures(sweep, true)),
	}
}

func (p Presenter) learning(l study.Lesson) step {
	e := estimateOf(l, study.Active)
	t := table(p.T("Method"), p.T("Sims"), p.T("Bias"), p.T("RMSE"), p.T("Coverage"))
	for _, m := range l.Seeds {
		t.Rows = append(t.Rows, []string{p.method(m.Method), about(m.Simulations), words.Signed(percent(float64(m.Bias) / l.Exact)), percent(float64(m.RMSE) / l.Exact), percent(m.Coverage)})
	}
	return step{
		p.T("Active sampling"),
		p.T("Let a model learn the outcome from the simulations so far, and draw where it is unsure: along the boundary. Weights keep the estimate unbiased. active-naive trusts its model fully, and draws only where it predicts danger."),
		p.T("what goes wrong if the model is a little off?"),
		[]tables.Block{
			p.paragraph(p.T("Give both a straight line for the curved boundary. Danger that the line misses is never drawn by active-naive, so never counted. Over {1} seeds:", words.Count(len(l.Seeds[0].Runs)))),
			t,
			p.paragraph(p.T("Left to choose its own model, active gives {1} (95% interval {2}) from {3} simulations. The exact risk is {4}.", chance(e.Value), chances.interval(e.Low, e.High), words.Count(e.Simulations), risk(l.Exact))),
			p.methodPlane(e),
		},
	}
}

func (p Presenter) takeAways(l study.Lesson) step {
	return step{
		p.T("What to take away"),
		p.T("A colleague reports: “{1} of our test scenarios ended in a crash.”", words.Chance(float64(estimateOf(l, study.Biased).Value), 2)),
		p.T("what do you ask first?"),
		[]tables.Block{
			p.paragraph(p.T("“How were they drawn?” Bias the draws to find bugs, and weigh them to report a rate.")),
			p.paragraph(p.T("Always give an interval and the ESS with a weighted estimate.")),
			p.paragraph(p.T("Keep every scenario replayable: try brakerisk find, then brakerisk replay.")),
			p.paragraph(p.T("This toy has two independent inputs, a known prior and one smooth boundary. Real scenarios have many linked inputs and separate kinds of failure. Their prior is itself an estimate, and the simulator may be wrong. No interval here covers that.")),
		},
	}
}
