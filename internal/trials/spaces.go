// Package trials holds problems whose answers are known, for the tests and the
// benchmarks. The program does not use it.
package trials

import (
	"context"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/scenario"
)

// Reliability is a margin over a space. The risk is the chance that it is negative.
type Reliability struct {
	Name   string
	Inputs []scenario.Distribution
	Margin func(x []float64) float64
	Risk   float64
	// Simulate, if it is set, gives several named Outputs in place of the Margin. The Event
	// says which runs fail, or is nil for those whose first output is negative.
	Simulate    func(x []float64) []float64
	Outputs     []string
	Event       estimand.Condition
	Correlation float64 // of the first two inputs
	// Peer is the relative RMSE of the best sampler of OpenTURNS, on 300 simulations.
	Peer float64
	// Variance, if it is set, makes the target the mean of Margin. Then Risk is that
	// mean, and Variance that of one random draw.
	Variance float64
}

func normals(count int) []scenario.Distribution { return repeat(scenario.Normal{SD: 1}, count) }

func repeat(d scenario.Distribution, count int) []scenario.Distribution {
	return slices.Repeat([]scenario.Distribution{d}, count)
}

func square(x float64) float64 { return x * x }

func either(first bool, a, b float64) float64 {
	if first {
		return a
	}
	return b
}

// Suite is the field's standard problems. Those named RP are from TNO's
// reliability problem repository, as listed in otbenchmark. The risks are good to 0.1%.
var Suite = []Reliability{
	{Name: "RP8", Inputs: append(repeat(scenario.LogNormal{Mean: 120, SD: 12}, 4), scenario.LogNormal{Mean: 50, SD: 10}, scenario.LogNormal{Mean: 40, SD: 8}),
		Margin: func(x []float64) float64 { return x[0] + 2*x[1] + 2*x[2] + x[3] - 5*x[4] - 5*x[5] }, Risk: 7.898e-4, Peer: 0.096},
	{Name: "RP22", Inputs: normals(2), Margin: func(x []float64) float64 { return 2.5 - (x[0]+x[1])/math.Sqrt2 + 0.1*square(x[0]-x[1]) }, Risk: 4.2073e-3, Peer: 0.068},
	{Name: "RP25", Inputs: normals(2), Margin: func(x []float64) float64 { return max(x[0]*x[0]-8*x[1]+16, -16*x[0]+x[1]+32) }, Risk: 4.148e-5, Peer: 0.207},
	{Name: "RP28", Inputs: []scenario.Distribution{scenario.Normal{Mean: 78064, SD: 11710}, scenario.Normal{Mean: 0.0104, SD: 0.00156}},
		Margin: func(x []float64) float64 { return x[0]*x[1] - 146.14 }, Risk: 1.4533e-7, Peer: 0.145},
	{Name: "RP31", Inputs: normals(2), Margin: func(x []float64) float64 { return 2 - x[1] + 256*square(square(x[0])) }, Risk: 3.2267e-3, Peer: 0.168},
	{Name: "RP33", Inputs: normals(3), Margin: func(x []float64) float64 { return min(3*math.Sqrt(3)-floats.Sum(x), 3-x[2]) }, Risk: 2.575e-3, Peer: 0.256},
	{Name: "RP53", Inputs: []scenario.Distribution{scenario.Normal{Mean: 1.5, SD: 1}, scenario.Normal{Mean: 2.5, SD: 1}},
		Margin: func(x []float64) float64 { return math.Sin(2.5*x[0]) + 2 - (x[0]*x[0]+4)*(x[1]-1)/20 }, Risk: 3.1324e-2, Peer: 0.151},
	{Name: "RP54", Inputs: repeat(scenario.Exponential{Mean: 1}, 20), Margin: func(x []float64) float64 { return floats.Sum(x) - 8.951 }, Risk: 9.906e-4, Peer: 0.394},
	{Name: "RP75", Inputs: normals(2), Margin: func(x []float64) float64 { return 3 - x[0]*x[1] }, Risk: 9.8193e-3, Peer: 0.248},
	{Name: "RP110", Inputs: normals(2), Margin: func(x []float64) float64 {
		return min(either(x[0] <= 3.5, 0.85-0.1*x[0], 4-x[0]), either(x[1] <= 2, 2.3-x[1], 0.5-0.1*x[1]))
	}, Risk: 3.1958e-5, Peer: 0.026},
	{Name: "four-branch", Inputs: normals(2), Margin: func(x []float64) float64 {
		return min(3+0.1*square(x[0]-x[1])-math.Abs(x[0]+x[1])/math.Sqrt2, 7/math.Sqrt2-math.Abs(x[0]-x[1]))
	}, Risk: 2.2228e-3, Peer: 0.219},
	{Name: "twosided", Inputs: normals(3), Margin: func(x []float64) float64 { return min(2.6-x[0], 8*(2.6+x[1])) }, Risk: 9.3006e-3, Peer: 0.175},
	{Name: "brake30", Inputs: scenario.Traffic{GapMin: 60, GapScale: 25, SpeedSD: 6, Extra: 28}.Space().Distributions,
		Margin: func(x []float64) float64 { return x[0] - 1.1*x[1] - x[1]*x[1]/(2*0.7*9.81) }, Risk: 4.6896e-5, Peer: 0.999},
}

// Others are problems of the same kinds, whose risks have closed forms.
var Others = []Reliability{
	{Name: "three branches", Inputs: normals(5), Margin: func(x []float64) float64 { return min(3.2-x[0], 2*(3.4+x[2]), 0.5*(3-x[4])) },
		Risk: 1 - scenario.Below(3.2)*scenario.Below(3.4)*scenario.Below(3)},
	{Name: "a corner of uniforms", Inputs: repeat(scenario.Uniform{Max: 1}, 4), Margin: func(x []float64) float64 { return floats.Sum(x) - 0.3 }, Risk: math.Pow(0.3, 4) / 24},
	{Name: "a product of lognormals", Inputs: repeat(scenario.LogNormal{Mean: math.Exp(0.125), SD: math.Exp(0.125) * math.Sqrt(math.Expm1(0.25))}, 4),
		Margin: func(x []float64) float64 { return floats.Prod(x) - math.Exp(-3.5) }, Risk: scenario.Below(-3.5)},
	{Name: "the weakest of three", Inputs: repeat(scenario.Weibull{Shape: 2, Scale: 1}, 3), Margin: func(x []float64) float64 { return floats.Min(x) - 0.02 }, Risk: -math.Expm1(-3 * 0.0004)},
	{Name: "an island", Inputs: repeat(scenario.Uniform{Max: 1}, 2), Margin: func(x []float64) float64 { return math.Hypot(x[0]-0.4, x[1]-0.6) - 0.02 }, Risk: math.Pi * 0.0004},
	{Name: "a ring", Inputs: normals(2), Margin: func(x []float64) float64 { return 4 - math.Hypot(x[0], x[1]) }, Risk: math.Exp(-8)},
	{Name: "a risk of 1e-12", Inputs: normals(10), Margin: func(x []float64) float64 { return math.Exp(0.7) - math.Exp((x[1]+x[4]-x[7]+x[8])/20) }, Risk: scenario.Below(-7)},
	{Name: "a noisy simulator", Inputs: normals(3), Margin: func(x []float64) float64 { return 3 - x[0] + 0.3*hashedNormal(x) }, Risk: scenario.Below(-3 / math.Sqrt(1.09))},
}

// hashedNormal is a standard normal number that no model can predict from x.
func hashedNormal(x []float64) float64 {
	bits := math.Float64bits(floats.Sum(x)) * 0x9e3779b97f4a7c15
	bits = (bits ^ bits>>32) * 0xbf58476d1ce4e5b9
	return scenario.ScoreOf((float64(bits>>12) + 0.5) / (1 << 52))
}

// All lists every problem on a space.
func All() []Reliability {
	return slices.Concat(Suite, Others, Written, Traps, Hidden, Driving, Blind, Awkward, Unseen)
}

// Named finds one of them.
func Named(name string) Reliability {
	all := All()
	return all[slices.IndexFunc(all, func(r Reliability) bool { return r.Name == name })]
}

// Space names the inputs x1, x2, …
func (r Reliability) Space() scenario.Space {
	space := scenario.Space{Distributions: r.Inputs}
	for j, d := range r.Inputs {
		_, categorical := d.(scenario.Choice)
		space.Inputs = append(space.Inputs, scenario.Input{Name: "x" + strconv.Itoa(j+1), Categorical: categorical})
	}
	if r.Correlation != 0 {
		correlations := mat.NewSymDense(len(r.Inputs), nil)
		for j := range r.Inputs {
			correlations.SetSym(j, j, 1)
		}
		correlations.SetSym(0, 1, r.Correlation)
		space, _ = space.Correlated(correlations)
	}
	return space
}

// Problem is the risk over the space.
func (r Reliability) Problem() study.Problem {
	name := "y"
	if r.Outputs != nil {
		name = r.Outputs[0]
	}
	p := study.OnSpace(r.Name, r.Space(), study.Question{Kind: "rate", Of: name + "<0", Outputs: []string{name}}, estimand.Negative, nil)
	p.Exact, p.RandomVariance = r.Risk, r.Risk*(1-r.Risk)
	if r.Variance > 0 {
		p.Question.Kind, p.Question.Of = "mean", "y"
		p.Target, p.RandomVariance = mean, r.Variance
	}
	if r.Event != nil {
		p.Target = estimand.Rate(r.Event)
	}
	p.Simulate = func(_ context.Context, runs []scenario.Run) error {
		for i, run := range runs {
			if r.Simulate == nil {
				run.Outputs[0] = r.Margin(run.Inputs)
				continue
			}
			outputs := r.Simulate(run.Inputs)
			run.Outputs[0], runs[i].Others = outputs[0], nil
			for j := 1; j < len(outputs); j++ {
				runs[i].Others = append(runs[i].Others, scenario.Output{Name: r.Outputs[j], Value: outputs[j]})
			}
		}
		return nil
	}
	return p
}

// Table is the rate among so many rows drawn from the space.
func (r Reliability) Table(rows int) Shape {
	return Shape{Name: r.Name, Rows: rows, Inputs: r.Inputs, Target: estimand.Negative, Y: func(x []float64, _ Luck) float64 { return r.Margin(x) }}
}

// Spoilt passes the margin through what a simulator might make of it.
func (r Reliability) Spoilt(name string, spoil func(margin float64) float64) Reliability {
	margin := r.Margin
	r.Name, r.Margin = r.Name+", "+name, func(x []float64) float64 { return spoil(margin(x)) }
	return r
}

// Spoilings keep the sign of a margin, and ruin the rest.
var Spoilings = []struct {
	Name  string
	Spoil func(margin float64) float64
}{
	{"1e9 beyond 2", func(m float64) float64 { return either(m > 2, 1e9, m) }},
	{"a plateau at 1", func(m float64) float64 { return min(m, 1) }},
	{"a jump once negative", func(m float64) float64 { return either(m < 0, 5*m-30, m) }},
}
