package active

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/internal/search"
	"github.com/brakerisk/brakerisk/scenario"
)

// Draw is one candidate drawn in one round.
type Draw struct {
	scenario.Run
	Mass      float64   // pᵢ
	Chance    float64   // how often the round was expected to draw it: n·πᵢ
	Predicted []float64 // ηᵢ, where the estimate uses it
	// Scout says that it was picked before the round's draws, to look for something
	// new. It counts only for itself.
	Scout bool
	Bet   *Bet // set on a fresh draw of a space
}

// Plan is a round before its outcomes are known. With the outcomes it fixes the
// round's total and the intervals, with no need of a model. All its numbers are finite.
type Plan struct {
	Draws []Draw
	Base  []float64 // Σ pᵢ·ηᵢ over the pool
	// Replicates holds, on a space, what Base would be from each independent part of the pool alone.
	Replicates [][]float64
	// Distinct says that the draws are rows of a table, none of them taken twice.
	Distinct bool

	// Weight and Growth set the round's share of the pooled estimate: see Assisted.shares.
	Weight, Growth float64
	// KeepPilot, in the second round, says that the pilot keeps its share for good.
	KeepPilot bool

	Forecast float64 // the variance that the model expects of the round's estimate
	Reach    Reach
	Fresh    Fresh // zero on a table

	search.Summary
}

// Round is a plan whose draws have their Outputs.
type Round struct {
	Plan
	y      [][]float64 // the outcome of each draw
	totals []float64   // t̂ₖ
	standing
}

// term is pᵢ·(yᵢ − ηᵢ)/(n·πᵢ), with a missing η as 0.
func (d Draw) term(y []float64) []float64 {
	term := slices.Clone(y)
	if d.Predicted != nil {
		floats.Sub(term, d.Predicted)
	}
	floats.Scale(d.Mass/d.Chance, term)
	return term
}

func (r *Round) term(i int) []float64 { return r.Draws[i].term(r.y[i]) }

// scouts counts those among the draws.
func (p *Plan) scouts() (count int) {
	for _, d := range p.Draws {
		if d.Scout {
			count++
		}
	}
	return count
}

// uncertain is the finite-population correction: a row that was sure to be
// drawn adds no variance.
func (p *Plan) uncertain(chance float64) float64 {
	if p.Distinct {
		return 1 - chance
	}
	return 1
}
