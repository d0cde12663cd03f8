package trials

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/scenario"
)

// Gate is a problem that tempts a wrong verdict. It is made anew for each seed.
type Gate struct {
	Name    string
	Problem func(seed uint64) study.Problem
}

func always(p study.Problem) func(uint64) study.Problem {
	return func(uint64) study.Problem { return p }
}

// Gates lists them.
func Gates() (gates []Gate) {
	for _, r := range Hidden {
		gates = append(gates, Gate{r.Name, always(r.Problem())})
	}
	return append(gates,
		Gate{"40 rare choices", always(rareChoices.Problem())},
		Gate{"a subset of the inputs", always(inASubset())},
		Gate{"reused runs, on a space", reusedOnASpace},
		Gate{"reused runs, in a subset of a table", always(reusedOnATable())},
		Gate{"a random simulator, on heavy rows", func(seed uint64) study.Problem { return randomOnRows(seed, 20, 14) }},
		Gate{"a random simulator, on equal rows", func(seed uint64) study.Problem { return randomOnRows(seed, 300, 1) }},
	)
}

// rareChoices fails by a margin, or if one of its first two flags is set.
var rareChoices = Reliability{
	Name: "40 rare choices", Inputs: append(uniforms(1), repeat(levels(99, 1), 40)...), Risk: 1 - 0.98*0.99*0.99,
	Margin: func(x []float64) float64 { return either(x[1]+x[2] > 0, -1, 0.98-x[0]) },
}

// inASubset is a tail and a thin band. The band fails, and is a tenth of the subset.
func inASubset() study.Problem {
	const tail, band = 0.018, 0.002
	inBand := func(x []float64) bool { return 0.5 < x[1] && x[1] < 0.5+band }
	within := func(x []float64) bool { return x[0] < tail || inBand(x) }
	question := study.Question{Kind: "rate", Of: "y<0", Among: "inside>0", Outputs: []string{"y", "inside"}}
	p := study.OnSpace("subset", Reliability{Inputs: uniforms(2)}.Space(), question, estimand.Negative.Among(subset), within)
	p.Exact = band / (tail + band - tail*band)
	p.Simulate = func(_ context.Context, runs []scenario.Run) error {
		for _, run := range runs {
			run.Outputs[0], run.Outputs[1] = either(inBand(run.Inputs), -1, 1), one(within(run.Inputs))
		}
		return nil
	}
	return p
}

// reusedOnASpace starts from runs that were picked to hide the band.
func reusedOnASpace(seed uint64) study.Problem {
	p, runs := Hidden[0].Problem(), scenario.NewRuns(200, 2, 1)
	p.Prior.Draw(rand.New(rand.NewPCG(seed, 1)), runs)
	p.Simulate(context.Background(), runs)
	p.Known = slices.DeleteFunc(runs, func(run scenario.Run) bool { return run.Outputs[0] == -1 })
	return p
}

// reusedOnATable starts from the rows outside the subset, which have no weight, and from safe ones inside.
func reusedOnATable() study.Problem {
	shape := Hidden[2].Table(6000)
	shape.Weight = func(x []float64) float64 { return one(x[1] < 0.5) }
	p := shape.Problem()
	for row, mass := range p.Table.Mass {
		runs := scenario.NewRuns(1, 2, 2)
		p.Table.Fill(&runs[0], row+1)
		p.Simulate(context.Background(), runs)
		if mass == 0 && row%4 == 0 || row < 400 && runs[0].Outputs[0] > 0 {
			p.Known = append(p.Known, runs[0])
		}
	}
	return p
}

// randomOnRows has 300 rows. Only the first few, which have the given weight, fail, and that by luck.
func randomOnRows(seed uint64, few int, weight float64) study.Problem {
	const rows, chance = 300, 0.1
	rng := rand.New(rand.NewPCG(seed, 2))
	x, y, weights := make([]float64, rows), slices.Repeat([]float64{1}, rows), slices.Repeat([]float64{1}, rows)
	for i := range x {
		x[i] = rng.Float64()
		if i < few {
			y[i], weights[i] = rng.Float64()-chance, weight
		}
	}
	p := study.OnColumns("random", []scenario.Column{{Values: x}}, weights, []scenario.Column{{Values: y}}, study.Question{Kind: "rate", Of: "y<0"}, estimand.Negative)
	p.Exact = chance * float64(few) * p.Table.Mass[0]
	return p
}
