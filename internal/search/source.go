// Package search says where to look. It learns from the runs so far, makes a pool
// of candidates, and tells what it expects of each. Every rule of thumb about where
// to draw is here or in package learn. A poor rule costs simulations, but cannot
// bias the estimate: package active sees to that.
package search

import (
	"math"
	"math/rand/v2"

	"github.com/brakerisk/brakerisk/internal/learn"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/scenario"
)

// Source gives each round a pool of candidates: a Table or a Space. Many studies
// may share one.
type Source interface {
	// Inputs are what is known of each candidate.
	Inputs() []scenario.Input
	// Size is how many different scenarios there are to draw.
	Size() int
	// Mass is the p of a table's row, and 0 on a space.
	Mass(scenario.Run) float64
	// Heaviest is the largest Mass.
	Heaviest() float64
	// Rarity grows as a scenario gets less likely.
	Rarity(scenario.Run) float64
	// Unknown is the share of the weight that so many draws must leave unknown.
	Unknown(draws int) float64

	description() *inputs
	// aim improves where the pools lie, given what the models make of a trial pool.
	aim(previous maths.Mixture, look func(*Pool) *Outlook, rng *rand.Rand) maths.Mixture
	pool(aimed maths.Mixture, size int, rng *rand.Rand) *Pool
}

// inputs is what a source knows before any run.
type inputs struct {
	axes     []learn.Axis
	poolSize int  // at most
	filtered bool // scenarios outside a subset have no mass
}

// Inputs implements Source.
func (in *inputs) Inputs() (list []scenario.Input) {
	for _, axis := range in.axes {
		list = append(list, axis.Input)
	}
	return list
}

func (in *inputs) description() *inputs { return in }

// Pool is the candidates of a round. For any outcome, Σ mass·y is, or estimates
// without bias, its total t.
type Pool struct {
	Mass    []float64    // 0 for a candidate that must not be drawn
	Columns learn.Matrix // one for each input
	Rows    bool         // candidate i is row i + 1 of a table

	wide       []float64      // the masses if the inputs were spread wider
	farthest   []float64      // the largest score of each candidate's inputs
	given      []scenario.Run // the candidates, if they are not those of a source
	replicates int            // how many independent parts of equal length it has
	count      float64        // on a space, the M in its masses φ/(M·h)
}

// Run is a candidate's scenario.
func (p *Pool) Run(i int) (run scenario.Run) {
	if p.given != nil {
		return p.given[i]
	}
	for _, column := range p.Columns {
		run.Inputs = append(run.Inputs, column[i])
	}
	if p.Rows {
		run.Row = i + 1
	}
	return run
}

// newPool makes one of given scenarios.
func (in *inputs) newPool(columns learn.Matrix, mass []float64) *Pool {
	p := &Pool{Mass: mass, Columns: columns, replicates: 1, wide: make([]float64, len(mass)), farthest: make([]float64, len(mass))}
	for i := range mass {
		squares, farthest := 0.0, 0.0
		for j, column := range columns {
			score := in.axes[j].Score(column[i])
			squares += score * score
			farthest = max(farthest, math.Abs(score))
		}
		p.wide[i], p.farthest[i] = mass[i]*in.widened(squares), farthest
	}
	return p
}

// widening is the factor σ on the inputs' normal scores that reaches their edges.
func (in *inputs) widening() float64 {
	const usual, reach = 2.5, 5 // with many inputs it shrinks, or one of them would always lie too far out
	return min(usual, 1+reach/math.Sqrt(float64(len(in.axes))))
}

// widened is how much likelier that makes scores of this squared length, up to a constant.
func (in *inputs) widened(squares float64) float64 {
	const largest = 600 // an exponent that cannot overflow
	sigma := in.widening()
	return math.Exp(min(squares*(1-1/(sigma*sigma))/2, largest))
}
