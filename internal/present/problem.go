package present

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/brakerisk/brakerisk/internal/classroom/world"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
	"github.com/brakerisk/brakerisk/tables"
)

func (p Presenter) danger() string {
	return p.T("A car closes in on an obstacle. A scenario is one gap and one speed, and it is dangerous if the car needs more room to stop than the gap gives.")
}

func (p Presenter) car(c scenario.Car) string {
	if c.Gravity != settings.Defaults().Car.Gravity {
		return p.T("The driver reacts in {1} s, the road's grip μ is {2}, and gravity is {3} m/s².", exact(c.Reaction), exact(c.Mu), exact(c.Gravity))
	}
	return p.T("The driver reacts in {1} s, and the road's grip μ is {2}.", exact(c.Reaction), exact(c.Mu))
}

// meanSpeed is that of |N(m, σ)|.
func meanSpeed(t scenario.Traffic) float64 {
	z := t.SpeedMean / t.SpeedSD
	return 2*t.SpeedSD*distuv.UnitNormal.Prob(z) + t.SpeedMean*(1-2*scenario.Below(-z))
}

func (p Presenter) traffic(t scenario.Traffic) string {
	return p.T("In real traffic gaps start at {1} m and average {2} m, and speeds average {3} m/s.", exact(t.GapMin), short(t.GapMin+t.GapScale), words.Digits(meanSpeed(t), 2))
}

func (p Presenter) proposal(t scenario.Traffic) string {
	return p.T("Biased draws come from a proposal whose gaps average {1} m, and speeds {2} m/s.", short(t.GapMin+t.GapScale), words.Digits(meanSpeed(t), 2))
}

// world describes the braking problem, and the proposal if it is used.
func (p Presenter) world(biased bool) tables.Paragraph {
	s := p.Settings
	return p.paragraph(p.danger(), p.car(s.Car), p.traffic(s.Prior),
		when(s.Prior.Extra > 0, p.T("Further inputs, which the car ignores: {1}.", count(s.Prior.Extra))),
		when(biased, cmp.Or(p.unbiased(), p.proposal(s.Proposal()))),
		when(s.HitRate > 0, p.T("That is a bias of {1}, solved from the exact hit rate: a teaching aid, which a real study would not have.", short(s.Bias))), p.seed())
}

// unbiased says so if the proposal is the prior, and is empty otherwise.
func (p Presenter) unbiased() string {
	return when(p.Settings.Proposal() == p.Settings.Prior, p.T("At these settings the proposal is real traffic: nothing is biased, and every weight is 1."))
}

// problem describes what is being estimated.
func (p Presenter) problem(problem study.Problem) tables.Paragraph {
	if problem.OnTheRoad() {
		return p.paragraph(string(p.world(slices.ContainsFunc(p.Settings.Methods, study.UsesProposal))),
			when(problem.BuiltIn == settings.BlindSpot, p.T("In one small box of gaps and speeds the sensor fails, and the car does not brake in time.")))
	}
	var inputs []string
	for _, input := range problem.Source.Inputs() {
		inputs = append(inputs, either(input.Categorical, p.T("{1} (categorical)", input.Name), titled(p.name(problem, input.Name), input.Unit)))
	}
	where := p.T("Space {1}: {2} inputs, each with its distribution.", problem.Name, count(len(inputs)))
	if problem.Table != nil {
		where = p.T("Table {1}: {2} scenarios. Inputs: {3}.", problem.Name, count(len(problem.Table.Mass)), p.List(inputs))
	}
	q, target := problem.Question, p.target(problem)
	if q.Among != "" {
		target = p.T("{1}, among the scenarios with {2}", target, q.Among)
	}
	return p.paragraph(where, when(problem.Hidden > 0, p.T("Rows that the workbook hides, as a filter does, count too: {1}. Use --among to leave rows out.", count(problem.Hidden))),
		when(q.Weight != "", p.T("Weights: {1}.", p.name(problem, q.Weight))),
		when(problem.BuiltIn == settings.AEB, p.Join(p.T("This study of automatic emergency braking has made-up parameters. The car ahead brakes while the driver looks away; glance is for how long."), p.car(p.Settings.Car))),
		when(problem.BuiltIn == settings.Curve, p.curve(p.Settings.Curve)),
		p.T("Target: {1}.", target), p.seed())
}

// name translates that of a built-in input or output. In English, and for a user's, it is the one that flags take.
func (p Presenter) name(problem study.Problem, name string) string {
	if problem.BuiltIn == "" {
		return name
	}
	names := []words.Message{words.New("gap"), words.New("speed"), words.New("distance"), words.New("deceleration"), words.New("glance"),
		words.New("margin"), words.New("impact"), words.New("impact_aeb"), words.New("reduction"), words.New("weight")}
	i := slices.IndexFunc(names, func(m words.Message) bool { return m.Template == name })
	if i < 0 {
		return name
	}
	return p.Say(names[i])
}

func (p Presenter) curve(c world.Curve) string {
	return string(p.paragraph(either(c.Straight, p.T("The made-up outcome y follows a straight line."), p.T("The made-up outcome y has a hill, and a noisy stretch.")),
		when(c.Noise != 1, p.T("Its noise is {1} times the usual.", exact(c.Noise))), when(c.Offset != 0, p.T("Every y is moved by {1}.", exact(c.Offset))),
		when(c.Signal < 1, p.T("{1} of the outcomes are shuffled.", percent(1-c.Signal)))))
}

func (p Presenter) target(problem study.Problem) string {
	q := problem.Question
	q.Of = p.name(problem, q.Of)
	switch {
	case problem.OnTheRoad():
		return p.T("Risk")
	case q.Kind == "total":
		return titled(p.T("the total of {1}", q.Of), q.Unit)
	case q.Versus != "":
		return p.T("the rate of {1} less that of {2}", q.Of, q.Versus)
	case q.Kind == "rate":
		return p.T("the rate of {1}", q.Of)
	case q.Kind == "ratio":
		return titled(p.T("the ratio {1}", q.Of), q.Unit)
	case q.Kind == "slope":
		return titled(p.T("the slope of {1}", q.Of), q.Unit)
	}
	return titled(p.T("the mean of {1}", q.Of), q.Unit)
}

func (p Presenter) truth(problem study.Problem) string {
	switch {
	case problem.OnTheRoad():
		return p.T("The exact risk is {1}.", risk(problem.Exact))
	case math.IsNaN(problem.Exact):
		return ""
	}
	return p.T("Exact value, from every row: {1}.", withUnit(notationOf(problem, 0).full(problem.Exact), problem.Question.Unit))
}

// distributions echoes a user's space, so that a mistyped parameter is seen.
func (p Presenter) distributions(problem study.Problem) []tables.Block {
	if problem.Space == nil || problem.BuiltIn != "" {
		return nil
	}
	t := endsInText(table(p.T("Input"), p.T("Median"), p.T("Central 95%, or the chances")))
	for j, input := range problem.Space.Inputs {
		d := problem.Space.Distributions[j]
		row := []string{titled(input.Name, input.Unit), words.Digits(d.At(0), 4), words.Range(d.At(-1.959964), d.At(1.959964), words.Digits)}
		if choice, is := d.(scenario.Choice); is {
			values, chances := choice.Chances()
			var parts []string
			for i, value := range values[:min(len(values), 4)] {
				parts = append(parts, inputValue(input, value)+" "+words.Percentage(chances[i], 3))
			}
			row[1], row[2] = either(input.Categorical && len(values) > 1, words.None, inputValue(input, d.At(0))), either(len(values) == 1, p.T("constant"), p.List(parts)+when(len(values) > 4, " …"))
		}
		t.Rows = append(t.Rows, row)
	}
	return []tables.Block{t}
}

func inputValue(input scenario.Input, value float64) string {
	switch {
	case !finite(value):
		return words.None
	case input.Levels != nil:
		return input.Levels[int(value)]
	}
	return short(value)
}
