package trials

import (
	"context"
	"slices"

	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/scenario"
)

// Pair is two releases of a system. The second has another margin, on the first's inputs.
type Pair struct {
	Name   string
	First  Reliability
	Second func(x []float64) float64
}

// Pairs are releases that differ a little, and last two that do not differ.
var Pairs = []Pair{
	{"following, with a mean delay of 0.7 and 0.6 s", Written[0], func(x []float64) float64 {
		x = slices.Clone(x)
		x[4] = lognormal(0.6, 0.2).At(scenario.LogNormal{Mean: 0.7, SD: 0.2}.Score(x[4]))
		return Written[0].Margin(x)
	}},
	{"damper, and one that bears 3% more", Written[4], func(x []float64) float64 { return damper(x) + 0.03*x[6] }},
	{"a cut-in, with quicker but weaker brakes", Driving[0], func(x []float64) float64 {
		return cutIn([]float64{x[0], x[1], x[2], x[3], x[4] - 0.1, 0.93 * x[5]})
	}},
	{"following, against itself", Written[0], Written[0].Margin},
}

// Problem is the difference of the two risks. It has no exact value yet.
func (pair Pair) Problem() study.Problem {
	fails := func(output int) estimand.Condition {
		return estimand.If(estimand.Quantity{Output: output, Comparison: estimand.Below})
	}
	question := study.Question{Kind: "rate", Of: "a<0", Versus: "b<0", Outputs: []string{"a", "b"}}
	p := study.OnSpace(pair.Name, pair.First.Space(), question, estimand.Versus(fails(0), fails(1)), nil)
	p.Simulate = func(_ context.Context, runs []scenario.Run) error {
		for _, run := range runs {
			run.Outputs[0], run.Outputs[1] = pair.First.Margin(run.Inputs), pair.Second(run.Inputs)
		}
		return nil
	}
	return p
}
