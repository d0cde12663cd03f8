// Package active estimates a target whose outcomes are costly. Round by round it
// learns the outcomes from the inputs, and simulates the scenarios that matter
// most. It knows no cars. The method builds on Imberg, Yang, Flannagan and
// Bärgman, arXiv:2212.10024.
//
// This package holds what makes the answer right: the draws, their totals, and the
// intervals. What makes it quick is in the packages search and learn, and the
// estimate is unbiased whatever they do. To use it on your own simulator, call [Estimate].
package active

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/brakerisk/brakerisk/active/search"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/scenario"
)

// Study is all that a sampler may know.
type Study struct {
	Source  search.Source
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
	known         []scenario.Run // the reused runs, and then those of the rounds
	reused, drawn int
	rows          map[int][]float64 // the outputs of a table's rows that are known
	// The evidence of all those runs, and of the rounds' own.
	all, own importance.Evidence
	guide    search.Guide
}

// New starts a study.
func New(study Study) *Sampler {
	s := &Sampler{Study: study, rows: map[int][]float64{}}
	s.guide = s.newGuide()
	for _, run := range study.Reused {
		if s.rows[run.Row] == nil {
			s.know(run)
		}
	}
	s.reused = len(s.known)
	s.noteKnowledge()
	return s
}

// Run is the whole loop: plan, simulate and record, until Stop gives a reason.
// After an error the sampler holds the rounds that were completed.
func (s *Sampler) Run(ctx context.Context, simulate scenario.Simulator) error {
	for {
		var plan Plan
		var recalled, paidFor bool
		var err error
		if s.Memory != nil {
			plan, recalled, paidFor = s.Memory.Recall(len(s.rounds))
		}
		if !paidFor && s.Stop() != "" {
			return nil
		}
		if !recalled {
			plan, err = s.plan(ctx)
		}
		if err != nil {
			return err
		}
		runs := s.missing(plan)
		err = simulate(ctx, runs)
		if err != nil {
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
		if s.rows[d.Row] == nil && !listed[d.Row] {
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
		outputs := s.rows[d.Row]
		if outputs == nil {
			outputs = runs[0].Outputs
			s.own.Add(&s.Target, outputs, s.know(runs[0]))
			runs = runs[1:]
		}
		round.Draws[i].Outputs = outputs
		round.y = append(round.y, s.Target.Outcome(outputs))
	}
	s.drawn += len(plan.Draws)
	round.known, round.Simulations, round.drawn = len(s.known), len(s.known)-s.reused, s.drawn
	round.evidence, round.ownUnusual = s.all.Clone(), s.own.Unusual()
	round.totals = s.Design.total(&round)
	s.rounds = append(s.rounds, round)
	s.noteKnowledge()
}

// know takes in a run, and gives its y.
func (s *Sampler) know(run scenario.Run) []float64 {
	if run.Row > 0 {
		s.rows[run.Row] = run.Outputs
	}
	s.Target = s.Target.Centred(run.Outputs)
	y := s.Target.Outcome(run.Outputs)
	s.known = append(s.known, run)
	s.all.Add(&s.Target, run.Outputs, y)
	return y
}

// Rounds are those recorded so far.
func (s *Sampler) Rounds() []Round { return s.rounds }

func (s *Sampler) stream(purpose string) *rand.Rand {
	return importance.Stream(s.Seed, purpose, len(s.rounds))
}
