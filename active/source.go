package active

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/scenario"
)

// Source gives each round a pool of candidates: a Table or a Space. Many runs
// may share one.
type Source interface {
	// Inputs are what is known of each candidate.
	Inputs() []scenario.Input
	// Size is how many different scenarios there are to draw.
	Size() int

	// scouts picks scenarios at the edges of the inputs, for the pilot.
	scouts(count int, rng *rand.Rand) []Draw
	// aim improves where the pools are dealt, from what the model sees in trial pools.
	aim(previous importance.Mixture, look func(*pool) (*outlook, error), rng *rand.Rand) (importance.Mixture, error)
	// pool gives the candidates of a round. The pilot's follow the weights alone.
	pool(aimed importance.Mixture, stage stage, rng *rand.Rand) *pool
	// poolSize is about how many candidates that is.
	poolSize() int
	// typical is a scenario in the middle of the inputs.
	typical() []float64
	// rarity grows as a scenario gets less likely, as its squared normal scores do.
	rarity(scenario.Run) float64
	// edge is what the mass of a scenario would be, if the inputs were spread wider.
	edge(run scenario.Run, mass float64) float64
	// unknown is the share of the weight that so many draws must leave unknown.
	unknown(draws int) float64
}

// stage is how far a study has come, as far as its pools depend on that.
type stage int

const (
	piloting stage = iota
	learning
	learned // the models are exact
)

// pool is the candidates of a round. For any outcome, Σ mass·y is, or estimates
// without bias, its total t.
type pool struct {
	columns [][]float64 // one for each input
	mass    []float64
	edge    []float64
	order   []int32 // those of positive mass, neighbours next to each other
	rows    bool    // candidate i is row i + 1 of a table
	numbers []int   // the row of each candidate, in a pool of some rows only
	deals   int     // how many independent parts of equal length it has; 1 for a table
}

func (p *pool) run(i int) scenario.Run {
	run := scenario.Run{Inputs: make([]float64, len(p.columns))}
	for j, column := range p.columns {
		run.Inputs[j] = column[i]
	}
	if p.rows {
		run.Row = i + 1
	} else if p.numbers != nil {
		run.Row = p.numbers[i]
	}
	return run
}

// even spreads over a table by weight, and over a space as its pool was aimed.
func (p *pool) even() []float64 {
	if p.rows || p.numbers != nil {
		return p.mass
	}
	return slices.Repeat([]float64{1}, len(p.mass))
}

// widening is the factor on the inputs' normal scores that reaches their edges.
// With more inputs a smaller one gets as far.
func widening(inputs int) float64 { return max(1.5, min(2.5, 1+2.2/math.Sqrt(float64(inputs)))) }

// widened is how much likelier scores of this squared length become by it, up to a constant.
func widened(squares float64, inputs int) float64 {
	wide := widening(inputs)
	return math.Exp(min((squares-float64(inputs))*(1-1/(wide*wide))/2, 600))
}
