package active

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/scenario"
)

// Draw is one candidate drawn in one round.
type Draw struct {
	scenario.Run
	Mass      float64   // pᵢ; 0 for a scout on a space, which only trains the model
	Chance    float64   // how often the round was expected to draw it: n·πᵢ
	Predicted []float64 // ηᵢ, where the estimate uses it
	Scout     bool      // it was sent to the edges of the inputs, apart from the pilot's random draws
}

// Plan is a round before its outcomes are known. With the outcomes it fixes the
// round's total and the intervals, with no need of a model. All its numbers are finite.
type Plan struct {
	Draws []Draw
	Base  []float64 // Σ pᵢ·ηᵢ over the pool
	// Deals holds, on a space, what Base would be from each independent part of the pool alone.
	Deals [][]float64
	// Distinct says that the draws are rows of a table, none of them taken twice.
	Distinct bool

	// Weight and Growth set the round's share of the pooled estimate: see shares.
	Weight, Growth float64
	// KeepPilot, in the second round, says that the pilot keeps its share for good.
	KeepPilot bool

	Forecast float64 // the variance that the model expects of the round's estimate
	// ReachUp and ReachDown are what the round is worth in random draws, where it
	// draws least among the candidates that could raise the estimate, or lower it.
	ReachUp, ReachDown float64

	Models   []string // the learner of each quantity of the target; "constant" for none
	Fit      float64  // the least out-of-sample R² among those that beat a constant
	Fallback Fallback
}

// Fallback is the reason why a round ignored the model, or empty.
type Fallback string

// The reasons.
const (
	Pilot       Fallback = "pilot"
	FewInSubset Fallback = "few-in-subset" // a denominator rests on too few draws
	NoVariation Fallback = "no-variation"  // too few outcomes, or all alike
	NoSignal    Fallback = "no-signal"     // no model beats a constant
)

// Round is a plan whose draws have their Outputs.
type Round struct {
	Plan
	// Simulations counts those of this round and all before it.
	Simulations int

	known    int                 // how many runs were known after it, reused ones included
	y        [][]float64         // the outcome of each draw
	totals   []float64           // t̂ₖ
	evidence importance.Evidence // of all runs known after it
}

// term is pᵢ·(yᵢ − ηᵢ)/(n·πᵢ) for one of the draws, with a missing η as 0.
func (r *Round) term(i int) []float64 {
	d, term := r.Draws[i], slices.Clone(r.y[i])
	if d.Predicted != nil {
		floats.Sub(term, d.Predicted)
	}
	floats.Scale(d.Mass/d.Chance, term)
	return term
}

// uncertain is the finite-population correction: a row that was sure to be
// drawn adds no variance.
func (p *Plan) uncertain(chance float64) float64 {
	if p.Distinct {
		return 1 - chance
	}
	return 1
}

// Memory keeps plans, so that a study that is taken up again makes the same
// draws, whichever version of the program or kind of processor planned them.
type Memory interface {
	// Recall gives the plan of a round, from 0, if it has been made. Its draws
	// have Row and Inputs, but no Outputs. done says that all their results are in.
	Recall(round int) (plan Plan, found, done bool)
	// Remember is told each new plan before any of it is simulated.
	Remember(Plan) error
}

// Counted is a draw with its round, from 1. Its Weight is p/π: the prior's chance
// of the scenario over the round's.
type Counted struct {
	importance.Draw
	Round int
}

// Draws lists those of all rounds.
func (s *Sampler) Draws() (draws []Counted) {
	for k, round := range s.rounds {
		for _, d := range round.Draws {
			draws = append(draws, Counted{importance.Draw{Run: d.Run, Weight: d.Mass / d.Chance * float64(len(round.Draws))}, k + 1})
		}
	}
	return draws
}
