// Package active estimates a weighted mean, rate, total, ratio or slope over a
// population whose outcomes are costly. Round by round it learns the outcomes
// from the known inputs, and simulates the units that matter most. The method
// builds on Imberg, Yang, Flannagan and Bärgman, arXiv:2212.10024.
//
// Run is the whole loop. A caller that must pause between rounds uses the
// steps of Sampler: Plan, Missing, Record and Stop.
package active

import (
	"context"
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Draw is one unit drawn in one round.
type Draw struct {
	Unit      int
	Point     []float64 // its inputs; for a cell, of a random point inside
	Mass      float64   // pᵢ
	Chance    float64   // how often the round was expected to draw it: n·πᵢ
	Predicted []float64 // ηᵢ, where the estimate uses it
}

// Plan is a round before its outcomes are known. With the outcomes it fixes the
// round's estimate, Base + Σ Mass·(y − Predicted)/Chance, with no need of a model.
type Plan struct {
	Draws    []Draw
	Base     []float64 // Σ pᵢ·ηᵢ over all units
	Weight   float64   // in the pooled estimate, relative to other rounds
	Forecast float64   // the variance that the model expects of the round's estimate
	Reach    float64   // the least Chance/Mass of any unit: what the round is worth in random draws
	Models   []string  // the learner of each quantity of the target; "constant" for none
	Fit      float64   // the least out-of-sample R² among those that beat a constant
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

// Round is a plan with the simulator's outputs for each of its draws.
type Round struct {
	Plan
	Outputs [][]float64
	// Simulations counts those of this round and all before it.
	Simulations int

	y, terms [][]float64 // for each draw: its outcome, and Mass·(y − Predicted)/Chance
	totals   []float64   // t̂ₖ
}

// Simulator returns the finite outputs of each draw.
type Simulator func(context.Context, []Draw) ([][]float64, error)

// Sampler is a run in progress. Its next plan depends only on the settings and
// the rounds recorded, so a stored run can be taken up by recording them again.
type Sampler struct {
	population *Population
	target     Target
	settings   Settings

	rounds []Round
	drawn  int
	// The draw, the outputs and the outcome y of every simulation so far.
	simulated         []Draw
	outputs, outcomes [][]float64
	known             map[int]int // for a table: a row's place in outputs
	models            models
}

// New starts a run.
func New(population *Population, target Target, settings Settings) *Sampler {
	return &Sampler{population: population, target: target, settings: settings, known: map[int]int{}}
}

// Run plans, simulates and records rounds until Stop gives a reason. After an
// error the sampler holds the rounds that were completed.
func (s *Sampler) Run(ctx context.Context, simulate Simulator) error {
	for s.Stop() == "" {
		plan, err := s.Plan(ctx)
		if err != nil {
			return err
		}
		outputs, err := simulate(ctx, s.Missing(plan))
		if err != nil {
			return err
		}
		s.Record(plan, outputs)
	}
	return nil
}

// Missing lists the draws of a plan that need a simulation: each row only
// once, and only if no earlier round simulated it.
func (s *Sampler) Missing(plan Plan) []Draw {
	var missing []Draw
	listed := map[int]bool{}
	for _, d := range plan.Draws {
		if _, known := s.known[d.Unit]; !known && !listed[d.Unit] {
			missing = append(missing, d)
			listed[d.Unit] = s.population.finite()
		}
	}
	return missing
}

// Record completes a round with the outputs of its Missing draws.
func (s *Sampler) Record(plan Plan, outputs [][]float64) {
	round := Round{Plan: plan, totals: slices.Clone(plan.Base)}
	for _, d := range plan.Draws {
		place, known := s.known[d.Unit]
		if !known {
			place = len(s.outputs)
			s.simulated, s.outputs = append(s.simulated, d), append(s.outputs, outputs[0])
			s.outcomes, outputs = append(s.outcomes, s.target.y(outputs[0])), outputs[1:]
			if s.population.finite() {
				s.known[d.Unit] = place
			}
		}
		term := slices.Clone(s.outcomes[place])
		if d.Predicted != nil {
			floats.Sub(term, d.Predicted)
		}
		floats.Scale(d.Mass/d.Chance, term)
		floats.Add(round.totals, term)
		round.Outputs, round.y = append(round.Outputs, s.outputs[place]), append(round.y, s.outcomes[place])
		round.terms = append(round.terms, term)
	}
	round.Simulations = len(s.outputs)
	s.rounds, s.drawn = append(s.rounds, round), s.drawn+len(plan.Draws)
}

// Rounds are those recorded so far.
func (s *Sampler) Rounds() []Round { return s.rounds }

// Settings are those of the run.
func (s *Sampler) Settings() Settings { return s.settings }

// distinct reports whether draws are made without replacement.
func (s *Sampler) distinct() bool { return s.settings.Method == Assisted && s.population.finite() }

// The purposes of random streams.
const (
	forDraws = iota
	forModels
	forBootstrap
)

// stream returns a generator that is independent for each purpose and round.
func (s *Sampler) stream(purpose, round int) *rand.Rand {
	var key [32]byte
	for i, word := range []uint64{s.settings.Seed, uint64(s.settings.Method), uint64(purpose), uint64(round)} {
		binary.LittleEndian.PutUint64(key[8*i:], word)
	}
	return rand.New(rand.NewChaCha8(key))
}
