// Package study runs the experiments: values in, values out. It touches no
// file, and makes no report.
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
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/scenario"
)

// Problem is what every method works on: where scenarios come from, a
// simulator, a target, and the truth where it is known.
type Problem struct {
	Name     string
	Hidden   int              // rows that the user's workbook hides
	BuiltIn  settings.Problem // empty for a user's
	Question Question

	Source   search.Source
	Prior    importance.Drawer // the same scenarios, at random
	Simulate scenario.Simulator
	Target   estimand.Target
	// Exact and RandomVariance, that of one random draw, are the yardstick. They
	// are NaN where it is not known.
	Exact, RandomVariance float64
	// Smooth says that the outcome is known to have no isolated exceptions.
	Smooth bool
	// Range is what the outcome of a built-in mean or total can be. Otherwise it is zero.
	Range importance.Interval

	Memory  active.Memory      // nil for none
	Known   []scenario.Run     // paid for earlier
	Hints   []scenario.Run     // of another simulator
	Steer   scenario.Simulator // nil, or see importance.Experiment
	Learned []int              // the inputs that a model may use; nil for all
	// Within, if set, is false of scenarios that lie outside the subset, and need no simulation.
	Within func(inputs []float64) bool

	// Some methods need more, and apply only where it is set.
	Table    *scenario.Table
	Space    *scenario.Space
	Traffic  *scenario.Traffic // the prior, as a density that the proposal can be held against
	Controls func() importance.Controls

	census bool // the truth was worked out from every row
}

// Question describes the target as the user put it.
type Question struct {
	Kind, Of, Versus, Among, Weight string
	Unit                            string   // of the target
	Outputs                         []string // the names of a run's outputs
}

// OnTable is the problem that a table poses. It still needs its simulator.
func OnTable(name string, table scenario.Table, q Question, target estimand.Target) Problem {
	return Problem{
		Name: name, Question: q, Source: search.NewTable(table), Prior: table, Target: target, Exact: math.NaN(), RandomVariance: math.NaN(),
		Table: &table, Controls: func() importance.Controls { return importance.InputsAsControls(table) },
	}
}

// OnSpace is the problem that a space poses. It still needs its simulator. within may be nil.
func OnSpace(name string, space scenario.Space, q Question, target estimand.Target, within func(inputs []float64) bool) Problem {
	return Problem{
		Name: name, Question: q, Source: search.NewSpace(space, within), Prior: space, Target: target, Exact: math.NaN(), RandomVariance: math.NaN(),
		Space: &space, Within: within,
	}
}

// WithCensus works out the truth of a table whose simulator costs nothing. It
// stays NaN where the target does not exist, as for a mean over no rows.
func (p Problem) WithCensus(ctx context.Context) Problem {
	target, run := p.Target, scenario.NewRuns(1, len(p.Table.Inputs), len(p.Question.Outputs))
	eachRow := func(use func(mass float64, y []float64)) {
		for row, mass := range p.Table.Mass {
			if p.Table.Fill(&run[0], row+1); mass > 0 && p.Simulate(ctx, run) == nil {
				target = target.Centred(run[0].Outputs)
				use(mass, target.Outcome(run[0].Outputs))
			}
		}
	}
	t := make([]float64, target.Size())
	eachRow(func(mass float64, y []float64) { floats.AddScaled(t, mass, y) })
	if p.census = true; !maths.Finite(target.Value(t)) {
		return p
	}
	gradient, variance := target.Gradient(t), 0.0
	eachRow(func(mass float64, y []float64) {
		variance += mass * math.Pow(floats.Dot(gradient, y)-floats.Dot(gradient, t), 2)
	})
	p.Exact, p.RandomVariance = target.Value(t), variance
	return p
}

// Skips reports whether a scenario needs no simulation.
func (p *Problem) Skips(run scenario.Run) bool { return p.Within != nil && !p.Within(run.Inputs) }

// vouched reports whether the narrow interval counts. Beside a verdict, that needs the user's own word.
func (p Problem) vouched(s settings.Settings) bool {
	return s.Active.Smooth || p.Smooth && s.Active.Limit == nil
}

// Methods lists those that apply.
func (p Problem) Methods() []settings.Method {
	return slices.DeleteFunc(AllMethods(), func(m settings.Method) bool { return !methodNamed(m).applies(p) })
}

// UsualMethods are those to compare if none is named.
func (p Problem) UsualMethods() []settings.Method {
	if p.Traffic == nil {
		return []settings.Method{settings.Random, settings.Active}
	}
	return slices.DeleteFunc(p.Methods(), func(m settings.Method) bool { return m == settings.Oracle })
}

func (p Problem) offer() settings.Offer {
	space, isSpace := p.Source.(*search.Space)
	return settings.Offer{
		Name: p.Name, Methods: p.Methods(), Size: p.Source.Size(), BuiltIn: p.BuiltIn != "", Undefined: p.census && math.IsNaN(p.Exact),
		Table: p.Table != nil, Target: p.Target, TooRare: isSpace && space.TooRare,
	}
}

// doubts are the warnings about the yardstick itself.
func (p Problem) doubts() []importance.Warning {
	if p.Exact == 0 && !p.census {
		return []importance.Warning{{Kind: importance.Underflow}}
	}
	return nil
}
