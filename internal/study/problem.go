// Package study is what the classroom and a campaign both need: a problem, the methods,
// one run, and many seeds. It touches no file, and makes no report.
package study

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/search"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// Study is a problem, with the settings to work on it.
type Study struct {
	Problem
	Settings
	Listener
}

// Listener hears of a study while it runs. Any of its functions may be nil.
type Listener struct {
	Progress Progress
	// AfterPilot is told the random draws that the goal would need.
	AfterPilot func(draws float64)
	// Watch sees every draw of every method, in order. It must copy what it keeps.
	Watch func(*Method, importance.Draw)
}

// Progress is told of finished work, from any goroutine.
type Progress func(done, total int)

// Tell may be called on a nil Progress.
func (p Progress) Tell(done, total int) {
	if p != nil {
		p(done, total)
	}
}

// Problem is what every method works on: where scenarios come from, a
// simulator, a target, and the truth where it is known.
type Problem struct {
	Name     string
	About    []words.Message // what else a report says of it
	Question Question
	Source   search.Source
	Prior    importance.Drawer // the same scenarios, at random
	Simulate scenario.Simulator
	Target   estimand.Target
	// Exact and RandomVariance, that of one random draw, are the yardstick. They
	// are NaN where it is not known.
	Exact, RandomVariance float64

	// Some methods need more, and apply only where it is set.
	Table    *scenario.Table
	Space    *scenario.Space
	Aim      *Aim
	Controls func() importance.Controls

	// These are of a built-in problem.
	BuiltIn     bool
	KnownSmooth bool                // its outcome has no isolated exceptions
	KnownRange  importance.Interval // of the outcome of a mean or a total
	Plane       *Plane              // if it is on the road

	// These are of a user's.
	Memory         active.Memory      // nil for none
	SecondQuestion bool               // the Memory is of a study with another target
	Known          []scenario.Run     // paid for earlier
	Hints          []scenario.Run     // of another simulator
	Steer          scenario.Simulator // nil, or see importance.Experiment
	Learned        []int              // the inputs that a model may use; nil for all
	// Within, if set, is false of scenarios that lie outside the subset, and need no simulation.
	Within func(inputs []float64) bool

	census bool // the truth was worked out from every row
}

// Question describes the target as the user put it.
type Question struct {
	Inputs, Categorical             []string
	Kind, Of, Versus, Among, Weight string
	Unit                            string   // of the target
	Outputs                         []string // the names of a run's outputs
}

// OnTable is the problem that a table poses. It still needs its simulator.
func OnTable(name string, table scenario.Table, q Question, target estimand.Target) Problem {
	return Problem{
		Name: name, Question: q, Source: search.NewTable(table), Prior: table, Target: target, Table: &table,
		Exact: math.NaN(), RandomVariance: math.NaN(),
		Controls: func() importance.Controls { return importance.InputsAsControls(table) },
	}
}

// OnSpace is the problem that a space poses. It still needs its simulator. within may be nil.
func OnSpace(name string, space scenario.Space, q Question, target estimand.Target, within func(inputs []float64) bool) Problem {
	return Problem{
		Name: name, Question: q, Source: search.NewSpace(space, within), Prior: space, Target: target, Space: &space,
		Exact: math.NaN(), RandomVariance: math.NaN(), Within: within,
	}
}

// OnColumns is the problem of a table whose outputs are at hand, and whose weights are sound.
func OnColumns(name string, inputs []scenario.Column, weights []float64, outputs []scenario.Column, q Question, target estimand.Target) Problem {
	var names []scenario.Input
	var columns, outcomes [][]float64
	for _, input := range inputs {
		names = append(names, input.Input)
		columns = append(columns, input.Values)
	}
	for _, output := range outputs {
		q.Outputs = append(q.Outputs, output.Name)
		outcomes = append(outcomes, output.Values)
	}
	table, _ := scenario.NewTable(names, columns, weights)
	return OnTable(name, table, q, target).WithOutcomes(outcomes)
}

// WithOutcomes gives a table the columns of its outputs, in place of a simulator, and works out
// its truth. That stays NaN where the target does not exist, as for a mean over no rows.
func (p Problem) WithOutcomes(columns [][]float64) Problem {
	lookUp := func(row int, outputs []float64) {
		for j, column := range columns {
			outputs[j] = column[row]
		}
	}
	p.census = true
	p.Simulate = func(_ context.Context, runs []scenario.Run) error {
		for _, run := range runs {
			lookUp(run.Row-1, run.Outputs)
		}
		return nil
	}
	target, outputs := p.Target, make([]float64, len(columns))
	eachRow := func(use func(mass float64, y []float64)) {
		for row, mass := range p.Table.Mass {
			if mass > 0 {
				lookUp(row, outputs)
				target = target.Centred(outputs)
				use(mass, target.Outcome(outputs))
			}
		}
	}
	t := make([]float64, target.Size())
	eachRow(func(mass float64, y []float64) { floats.AddScaled(t, mass, y) })
	if !maths.Finite(target.Value(t)) {
		return p
	}
	gradient := target.Gradient(t)
	p.Exact, p.RandomVariance = target.Value(t), 0
	eachRow(func(mass float64, y []float64) {
		p.RandomVariance += mass * math.Pow(floats.Dot(gradient, y)-floats.Dot(gradient, t), 2)
	})
	return p
}

// AsBuiltIn marks a table as a built-in one. It is smooth, and the range of its mean
// or total is the whole numbers around all its outcomes.
func (p Problem) AsBuiltIn(about []words.Message) Problem {
	p.BuiltIn, p.KnownSmooth, p.About = true, true, about
	if !p.Target.NeedsRange() {
		return p
	}
	runs := scenario.NewRuns(1, 0, len(p.Question.Outputs))
	least, most := math.Inf(1), math.Inf(-1)
	for row := range p.Table.Mass {
		runs[0].Row = row + 1
		p.Simulate(context.Background(), runs)
		outcome := p.Target.Quantities[0].Of(runs[0].Outputs)
		least, most = min(least, outcome), max(most, outcome)
	}
	least = math.Floor(least)
	p.KnownRange = importance.Interval{Low: least, High: max(math.Ceil(most), least+1)}
	return p
}

// OnTheRoad reports whether the first two inputs are the gap and the speed of the built-in car.
func (p *Problem) OnTheRoad() bool { return p.Plane != nil }

// Skips reports whether a scenario needs no simulation.
func (p *Problem) Skips(run scenario.Run) bool { return p.Within != nil && !p.Within(run.Inputs) }

// Applicable lists the methods that apply.
func (p *Problem) Applicable() []*Method {
	return slices.DeleteFunc(slices.Clone(Methods), func(m *Method) bool { return !m.applies(p) })
}

// Underflow warns if the yardstick itself is too small to be worked out.
func (p *Problem) Underflow() []importance.Warning {
	if p.Exact == 0 && !p.census {
		return []importance.Warning{{Kind: importance.Underflow}}
	}
	return nil
}

// vouched reports whether the narrow interval counts. Beside a verdict, that needs the user's own word.
func (s *Study) vouched() bool { return s.Smooth || s.KnownSmooth && s.Limit == nil }
