// Package active estimates a target whose outcomes are costly. Round by round it
// learns the outcomes from the inputs, and simulates the scenarios that matter
// most. It knows no cars. The method builds on Imberg, Yang, Flannagan and
// Bärgman, arXiv:2212.10024.
package active

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/scenario"
)

// Study is all that a sampler may know.
type Study struct {
	Source  Source
	Target  importance.Target
	Outputs int   // how many a run has
	Learned []int // the inputs that the models may use; nil for all
	// Reused are runs that were paid for earlier. They train the models, and a
	// table's are never simulated again.
	Reused []scenario.Run
	Memory Memory // nil for none
	Design Design
	Settings
}

// Sampler is a study in progress. Its next plan depends only on the study and
// the rounds so far.
type Sampler struct {
	Study
	rounds        []Round
	drawn, reused int
	// Every run that is known, with its y and the mass that it stood for.
	known     []scenario.Run
	outcomes  [][]float64
	standsFor []float64
	places    map[int]int // of a table's rows in known
	evidence  importance.Evidence
	models    models
}

// New starts a study.
func New(study Study) *Sampler {
	s := &Sampler{Study: study, places: map[int]int{}}
	if math.IsNaN(s.Explore) {
		s.Explore = s.Design.Explore()
	}
	for _, run := range study.Reused {
		if _, twice := s.places[run.Row]; !twice {
			s.know(run, 0)
		}
	}
	s.reused = len(s.known)
	return s
}

// Run is the whole loop: plan, simulate and record, until Stop gives a reason.
// After an error the sampler holds the rounds that were completed.
func (s *Sampler) Run(ctx context.Context, simulate scenario.Simulator) error {
	for {
		var plan Plan
		var recalled, paidFor bool
		if s.Memory != nil {
			plan, recalled, paidFor = s.Memory.Recall(len(s.rounds))
		}
		if !paidFor && s.Stop() != "" {
			return nil
		}
		if !recalled {
			var err error
			if plan, err = s.plan(ctx); err == nil && s.Memory != nil {
				err = s.Memory.Remember(plan)
			}
			if err != nil {
				return err
			}
		}
		runs := s.missing(plan)
		if err := simulate(ctx, runs); err != nil {
			return err
		}
		s.record(plan, runs)
	}
}

// missing lists the runs that a plan needs: each row only once, and only if it
// is not known yet.
func (s *Sampler) missing(plan Plan) (runs []scenario.Run) {
	listed := map[int]bool{}
	for _, d := range plan.Draws {
		if _, known := s.places[d.Row]; !known && !listed[d.Row] {
			runs = append(runs, scenario.Run{Row: d.Row, Inputs: d.Inputs, Outputs: make([]float64, s.Outputs)})
			listed[d.Row] = d.Row > 0
		}
	}
	return runs
}

// record completes a round with the runs that were missing.
func (s *Sampler) record(plan Plan, runs []scenario.Run) {
	round := Round{Plan: plan}
	round.Draws = slices.Clone(plan.Draws)
	for i, d := range round.Draws {
		place, known := s.places[d.Row]
		if !known {
			place = len(s.known)
			s.know(runs[0], d.Mass/d.Chance*float64(len(plan.Draws)))
			runs = runs[1:]
		}
		round.Draws[i].Outputs, round.y = s.known[place].Outputs, append(round.y, s.outcomes[place])
	}
	round.known, round.Simulations = len(s.known), len(s.known)-s.reused
	round.totals, round.evidence = s.Design.total(&round), s.evidence.Plus(importance.Evidence{})
	s.rounds, s.drawn = append(s.rounds, round), s.drawn+len(plan.Draws)
}

func (s *Sampler) know(run scenario.Run, standsFor float64) {
	if run.Row > 0 {
		s.places[run.Row] = len(s.known)
	}
	s.Target = s.Target.Centred(run.Outputs)
	y := s.Target.Outcome(run.Outputs)
	s.known, s.outcomes, s.standsFor = append(s.known, run), append(s.outcomes, y), append(s.standsFor, max(standsFor, 1e-100))
	s.evidence.Add(&s.Target, run.Outputs, y)
}

// knownAfter counts the runs that were known after so many rounds.
func (s *Sampler) knownAfter(rounds int) int {
	if rounds == 0 {
		return s.reused
	}
	return s.rounds[rounds-1].known
}

// Rounds are those recorded so far.
func (s *Sampler) Rounds() []Round { return s.rounds }

// The purposes of random streams.
const (
	forDraws     = "draws"
	forModels    = "models"
	forAiming    = "aiming"
	forBootstrap = "bootstrap"
	forRanking   = "ranking"
)

func (s *Sampler) stream(purpose string, part int) *rand.Rand {
	return importance.Stream(s.Seed, purpose, part)
}
