// Package trials holds problems whose answers are known, for the tests and the
// benchmarks. The program does not use it.
package trials

import (
	"context"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/scenario"
)

// Reliability is a margin over a space. The risk is the chance that it is negative.
type Reliability struct {
	Name   string
	Inputs []scenario.Distribution
	Margin func(x []float64) float64
	Risk   float64
	// Peer is the relative RMSE of the best sampler of OpenTURNS, on 300 simulations.
	Peer float64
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
	{"RP8", append(repeat(scenario.LogNormal{Mean: 120, SD: 12}, 4), scenario.LogNormal{Mean: 50, SD: 10}, scenario.LogNormal{Mean: 40, SD: 8}),
		func(x []float64) float64 { return x[0] + 2*x[1] + 2*x[2] + x[3] - 5*x[4] - 5*x[5] }, 7.898e-4, 0.096},
	{"RP22", normals(2), func(x []float64) float64 { return 2.5 - (x[0]+x[1])/math.Sqrt2 + 0.1*square(x[0]-x[1]) }, 4.2073e-3, 0.068},
	{"RP25", normals(2), func(x []float64) float64 { return max(x[0]*x[0]-8*x[1]+16, -16*x[0]+x[1]+32) }, 4.148e-5, 0.207},
	{"RP28", []scenario.Distribution{scenario.Normal{Mean: 78064, SD: 11710}, scenario.Normal{Mean: 0.0104, SD: 0.00156}},
		func(x []float64) float64 { return x[0]*x[1] - 146.14 }, 1.4533e-7, 0.145},
	{"RP31", normals(2), func(x []float64) float64 { return 2 - x[1] + 256*square(square(x[0])) }, 3.2267e-3, 0.168},
	{"RP33", normals(3), func(x []float64) float64 { return min(3*math.Sqrt(3)-floats.Sum(x), 3-x[2]) }, 2.575e-3, 0.256},
	{"RP53", []scenario.Distribution{scenario.Normal{Mean: 1.5, SD: 1}, scenario.Normal{Mean: 2.5, SD: 1}},
		func(x []float64) float64 { return math.Sin(2.5*x[0]) + 2 - (x[0]*x[0]+4)*(x[1]-1)/20 }, 3.1324e-2, 0.151},
	{"RP54", repeat(scenario.Exponential{Mean: 1}, 20), func(x []float64) float64 { return floats.Sum(x) - 8.951 }, 9.906e-4, 0.394},
	{"RP75", normals(2), func(x []float64) float64 { return 3 - x[0]*x[1] }, 9.8193e-3, 0.248},
	{"RP110", normals(2), func(x []float64) float64 {
		return min(either(x[0] <= 3.5, 0.85-0.1*x[0], 4-x[0]), either(x[1] <= 2, 2.3-x[1], 0.5-0.1*x[1]))
	}, 3.1958e-5, 0.026},
	{"four-branch", normals(2), func(x []float64) float64 {
		return min(3+0.1*square(x[0]-x[1])-math.Abs(x[0]+x[1])/math.Sqrt2, 7/math.Sqrt2-math.Abs(x[0]-x[1]))
	}, 2.2228e-3, 0.219},
	{"twosided", normals(3), func(x []float64) float64 { return min(2.6-x[0], 8*(2.6+x[1])) }, 9.3006e-3, 0.175},
	{"brake30", scenario.Traffic{GapMin: 60, GapScale: 25, SpeedSD: 6, Extra: 28}.Space().Distributions,
		func(x []float64) float64 { return x[0] - 1.1*x[1] - x[1]*x[1]/(2*0.7*9.81) }, 4.6896e-5, 0.999},
}

// Others are problems of the same kinds, whose risks have closed forms.
var Others = []Reliability{
	{"three branches", normals(5), func(x []float64) float64 { return min(3.2-x[0], 2*(3.4+x[2]), 0.5*(3-x[4])) },
		1 - scenario.Below(3.2)*scenario.Below(3.4)*scenario.Below(3), math.NaN()},
	{"a corner of uniforms", repeat(scenario.Uniform{Max: 1}, 4), func(x []float64) float64 { return floats.Sum(x) - 0.3 }, math.Pow(0.3, 4) / 24, math.NaN()},
	{"a product of lognormals", repeat(scenario.LogNormal{Mean: math.Exp(0.125), SD: math.Exp(0.125) * math.Sqrt(math.Expm1(0.25))}, 4),
		func(x []float64) float64 { return floats.Prod(x) - math.Exp(-3.5) }, scenario.Below(-3.5), math.NaN()},
	{"the weakest of three", repeat(scenario.Weibull{Shape: 2, Scale: 1}, 3), func(x []float64) float64 { return floats.Min(x) - 0.02 }, -math.Expm1(-3 * 0.0004), math.NaN()},
	{"an island", repeat(scenario.Uniform{Max: 1}, 2), func(x []float64) float64 { return math.Hypot(x[0]-0.4, x[1]-0.6) - 0.02 }, math.Pi * 0.0004, math.NaN()},
	{"a ring", normals(2), func(x []float64) float64 { return 4 - math.Hypot(x[0], x[1]) }, math.Exp(-8), math.NaN()},
	{"a risk of 1e-12", normals(10), func(x []float64) float64 { return math.Exp(0.7) - math.Exp((x[1]+x[4]-x[7]+x[8])/20) }, scenario.Below(-7), math.NaN()},
	{"a noisy simulator", normals(3), func(x []float64) float64 { return 3 - x[0] + 0.3*hashedNormal(x) }, scenario.Below(-3 / math.Sqrt(1.09)), math.NaN()},
}

// hashedNormal is a standard normal number that no model can predict from x.
func hashedNormal(x []float64) float64 {
	bits := math.Float64bits(floats.Sum(x)) * 0x9e3779b97f4a7c15
	bits = (bits ^ bits>>32) * 0xbf58476d1ce4e5b9
	return scenario.ScoreOf((float64(bits>>12) + 0.5) / (1 << 52))
}

// Named finds a problem of the Suite or among the Others.
func Named(name string) Reliability {
	all := slices.Concat(Suite, Others)
	return all[slices.IndexFunc(all, func(r Reliability) bool { return r.Name == name })]
}

// Space names the inputs x1, x2, …
func (r Reliability) Space() scenario.Space {
	space := scenario.Space{Distributions: r.Inputs}
	for j := range r.Inputs {
		space.Inputs = append(space.Inputs, scenario.Input{Name: "x" + strconv.Itoa(j+1)})
	}
	return space
}

// Problem is the risk over the space.
func (r Reliability) Problem() study.Problem {
	p := study.OnSpace(r.Name, r.Space(), study.Question{Kind: "rate", Of: "y<0", Outputs: []string{"y"}}, study.Negative)
	p.Exact, p.RandomVariance = r.Risk, r.Risk*(1-r.Risk)
	p.Simulate = func(_ context.Context, runs []scenario.Run) error {
		for _, run := range runs {
			run.Outputs[0] = r.Margin(run.Inputs)
		}
		return nil
	}
	return p
}

// Table is the rate among so many rows drawn from the space.
func (r Reliability) Table(rows int) Shape {
	return Shape{Name: r.Name, Rows: rows, Inputs: r.Inputs, Target: study.Negative, Y: func(x []float64, _ Luck) float64 { return r.Margin(x) }}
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
