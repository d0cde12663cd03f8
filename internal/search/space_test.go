package search

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/scenario"
)

// This is all that the estimate asks of a pool.
func TestAPoolIsUnbiasedWhereverItIsAimed(t *testing.T) {
	const pools = 40
	rare := scenario.NewChoice([]float64{0, 1}, []float64{99, 1})
	space := scenario.Space{Inputs: make([]scenario.Input, 3), Distributions: []scenario.Distribution{scenario.Normal{SD: 1}, scenario.Normal{SD: 1}, rare}}
	astray := maths.Component{Share: 1, Mean: []float64{-3, 2, 1}, SD: []float64{0.2, 2, 1}}
	source, rng := NewSpace(space, func(x []float64) bool { return x[1] > 0 }), rand.New(rand.NewPCG(1, 1))
	var totals []float64
	for range pools {
		p, total := source.pool(maths.Mixture{astray}, smallestPool, rng), 0.0
		for i, mass := range p.Mass {
			if p.Columns[0][i] > 1 {
				total += mass * p.Columns[2][i]
			}
		}
		totals = append(totals, total)
	}
	got, sd := stat.MeanStdDev(totals, nil)
	want := scenario.Below(-1) * 0.5 * 0.01
	if math.Abs(got-want) > 4*stat.StdErr(sd, pools) || sd > want {
		t.Errorf("got %v with a deviation of %v, want %v", got, sd, want)
	}
}
