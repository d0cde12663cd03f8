package present

import (
	"fmt"
	"math"

	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
	"github.com/brakerisk/brakerisk/tables"
)

// Seed is a sentence that gives it.
func Seed(seed uint64) words.Message { return words.New("Seed {1}.", fmt.Sprint(seed)) }

// Problem describes what is being estimated.
func Problem(p Pen, s *study.Study) tables.Paragraph {
	problem := s.Problem
	if problem.OnTheRoad() {
		return p.Paragraph(p.Says(problem.About...))
	}
	var inputs []string
	for _, input := range problem.Source.Inputs() {
		inputs = append(inputs, either(input.Categorical, p.T("{1} (categorical)", input.Name),
			words.Titled(Name(p, problem, input.Name), input.Unit)))
	}
	where := p.T("Space {1}: {2} inputs, each with its distribution.", problem.Name, count(len(inputs)))
	if problem.Table != nil {
		where = p.T("Table {1}: {2} scenarios. Inputs: {3}.", problem.Name, count(len(problem.Table.Mass)),
			p.List(inputs))
	}
	if problem.BuiltIn {
		where = p.T("There are {1} scenarios. Inputs: {2}.", count(problem.Source.Size()), p.List(inputs))
	}
	q, target := problem.Question, Target(p, problem)
	if q.Among != "" {
		target = p.T("{1}, among the scenarios with {2}", target, Name(p, problem, q.Among))
	}
	return p.Paragraph(where, p.If(q.Weight != "" && !problem.BuiltIn, "Weights: {1}.", q.Weight), p.Says(problem.About...),
		p.T("Target: {1}.", target), p.Say(Seed(s.Seed)))
}

// Name translates that of a built-in input or output. In English, and for a user's, it is the one that flags take.
func Name(p Pen, problem study.Problem, name string) string {
	return either(problem.BuiltIn, p.Say(words.Message{Template: name}), name)
}

// Target names it.
func Target(p Pen, problem study.Problem) string {
	q := problem.Question
	q.Of = Name(p, problem, q.Of)
	switch {
	case problem.OnTheRoad():
		return p.T("Risk")
	case q.Kind == "total":
		return words.Titled(p.T("the total of {1}", q.Of), q.Unit)
	case q.Versus != "":
		return p.T("the rate of {1} less that of {2}", q.Of, q.Versus)
	case q.Kind == "rate":
		return p.T("the rate of {1}", q.Of)
	case q.Kind == "ratio":
		return words.Titled(p.T("the ratio {1}", q.Of), q.Unit)
	case q.Kind == "slope":
		return words.Titled(p.T("the slope of {1}", q.Of), q.Unit)
	}
	return words.Titled(p.T("the mean of {1}", q.Of), q.Unit)
}

// Truth gives the exact value, if that is known.
func Truth(p Pen, problem study.Problem) string {
	switch {
	case problem.OnTheRoad():
		return p.T("The exact risk is {1}.", words.Risk(problem.Exact))
	case math.IsNaN(problem.Exact):
		return ""
	}
	return p.T("Exact value, from every row: {1}.",
		words.WithUnit(NotationOf(problem, 0).Full(problem.Exact), problem.Question.Unit))
}

// distributions echoes a user's space, so that a mistyped parameter is seen.
func distributions(p Pen, problem study.Problem) blocks {
	if problem.Space == nil || problem.BuiltIn {
		return nil
	}
	t := p.Table("Input", "Median", "Central 95%, or the chances").EndingInText()
	for j, input := range problem.Space.Inputs {
		d := problem.Space.Distributions[j]
		row := []string{words.Titled(input.Name, input.Unit), words.Digits(d.At(0), 4),
			words.Range(d.At(-1.959964), d.At(1.959964), words.Digits)}
		if choice, is := d.(scenario.Choice); is {
			values, chances := choice.Chances()
			var parts []string
			for i, value := range values[:min(len(values), 4)] {
				parts = append(parts, InputValue(input, value)+" "+words.Percentage(chances[i], 3))
			}
			row[1], row[2] = either(input.Categorical && len(values) > 1, words.None, InputValue(input, d.At(0))),
				either(len(values) == 1, p.T("constant"), p.List(parts)+when(len(values) > 4, " …"))
		}
		t.Add(row...)
	}
	return blocks{t}
}

// InputValue writes a number, or the level that it stands for.
func InputValue(input scenario.Input, value float64) string {
	switch {
	case !finite(value):
		return words.None
	case input.Levels != nil:
		return input.Levels[int(value)]
	}
	return words.Short(value)
}

// OutputValue writes one, which may be infinite.
func OutputValue(value float64, digits int) string {
	return either(math.IsInf(value, 0), either(value > 0, "∞", "-∞"), words.Digits(value, digits))
}
