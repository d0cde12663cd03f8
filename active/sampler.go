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
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/search"
	"github.com/brakerisk/brakerisk/scenario"
)

// Study is all that a sampler may know.
type Study struct {
	Source  search.Source
	Target  estimand.Target
	Outputs int   // how many a run has
	Learned []int // the inputs that the models may use; nil for all
	// Reused are runs that were paid for earlier. They train the models, and a
	// table's are never simulated again.
	Reused []scenario.Run
	// Hints are runs that may be wrong. They only train the models.
	Hints  []scenario.Run
	Memory Memory // nil for none
	Design Design
	Settings
}

// Sampler is a study in progress. Its next plan depends only on the study and
// the rounds so far.
type Sampler struct {
	Study
	rounds                 []Round
	unfinished             Plan           // the last that went to the simulator
	pending                []scenario.Run // its runs
	known                  []scenario.Run // the reused runs, and then those of the rounds
	lessons                []scenario.Run // those that the models learn from
	reused, drawn, retries int
	rows                   map[int]scenario.Run // those of a table that are known
	sure, retried          rows                 // sums over them
	salt                   uint64               // of the random streams
	// The evidence of all those runs, and of the rounds' own.
	all, own estimand.Evidence
	guide    search.Guide
}

// New starts a study.
func New(study Study) *Sampler {
	s := &Sampler{Study: study, rows: map[int]scenario.Run{}}
	s.Reused, s.Hints = nil, slices.Clip(s.Hints)
	for _, run := range study.Reused {
		switch {
		case run.Row > 0 && s.Source.Mass(run) == 0: // it lies outside the subset
			s.Hints = append(s.Hints, run)
		case s.rows[run.Row].Outputs == nil:
			s.Reused = append(s.Reused, run)
			s.know(run)
		}
	}
	s.guide = s.newGuide()
	// Earlier runs may come from the same seed, and a draw must be new to the model.
	for _, run := range slices.Concat(study.Reused, study.Hints) {
		s.salt = maths.Stream(s.salt^math.Float64bits(run.Inputs[0]), "earlier", run.Row).Uint64()
	}
	s.reused, s.lessons = len(s.known), slices.Clone(s.known)
	s.noteKnowledge()
	return s
}

// Run is the whole loop: plan, simulate and record, until Stop gives a reason.
// After an error the sampler holds the rounds that were completed.
func (s *Sampler) Run(ctx context.Context, simulate scenario.Simulator) error {
	err := s.checkRange(s.Reused)
	for err == nil {
		var plan Plan
		var recalled, paidFor bool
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
		runs := s.missing(&plan)
		s.unfinished, s.pending = plan, runs
		err = simulate(ctx, runs)
		err = cmp.Or(s.checkRange(runs), err)
		if err == nil {
			s.record(plan, runs)
		}
	}
	return err
}

// missing lists the runs that a plan needs: each row only once, and only if it is not
// known yet. Their Outputs, which start as NaN, become those of the plan's draws.
func (s *Sampler) missing(plan *Plan) (runs []scenario.Run) {
	plan.Draws = slices.Clone(plan.Draws)
	listed := map[int][]float64{}
	for i, d := range plan.Draws {
		d.Outputs = s.rows[d.Row].Outputs
		if d.Outputs == nil && d.Row > 0 {
			d.Outputs = listed[d.Row]
		}
		if d.Outputs == nil {
			d.Outputs = slices.Repeat([]float64{math.NaN()}, s.Outputs)
			runs, listed[d.Row] = append(runs, d.Run), d.Outputs
		}
		plan.Draws[i] = d
	}
	return runs
}

// OutOfRange is the error for a run whose outcome the Range rules out.
type OutOfRange struct {
	scenario.Run
	Outcome float64
}

func (e *OutOfRange) Error() string {
	return fmt.Sprintf("the outcome %v, for the inputs %v, lies outside the range", e.Outcome, e.Inputs)
}

func (s *Sampler) checkRange(runs []scenario.Run) error {
	for _, run := range runs {
		outcome := s.Target.Quantities[0].Of(run.Outputs)
		if s.Range.Low < s.Range.High && s.Target.Bears(0, run.Outputs) && !s.Range.Covers(outcome) {
			return &OutOfRange{run, outcome}
		}
	}
	return nil
}

// record completes a round with the runs that were missing.
func (s *Sampler) record(plan Plan, runs []scenario.Run) {
	round := s.complete(plan, runs)
	for i, run := range runs {
		s.own.Add(&s.Target, run.Outputs, s.Target.Outcome(run.Outputs))
		if run.Row > 0 || !s.isDull(&round, i) {
			s.lessons = append(s.lessons, run)
		}
	}
	s.drawn += len(plan.Draws)
	round.known, round.Simulations, round.drawn = len(s.known), len(s.known)-s.reused, s.drawn
	round.evidence, round.ownUnusual = s.all.Clone(), s.own.Unusual()
	round.totals = s.Design.total(&round)
	s.rounds = append(s.rounds, round)
	s.noteKnowledge()
}

// complete takes in a plan's runs, and gives each draw its outcome.
func (s *Sampler) complete(plan Plan, runs []scenario.Run) Round {
	round := Round{Plan: plan, retried: s.retried}
	for _, run := range runs {
		s.know(run)
	}
	for i, d := range plan.Draws {
		run := s.rows[d.Row]
		if d.Row == 0 {
			run = runs[i]
		}
		round.Draws[i].Retried = run.Retried
		round.y = append(round.y, s.Target.Outcome(d.Outputs))
	}
	round.sure = s.sure
	return round
}

// know takes in a run.
func (s *Sampler) know(run scenario.Run) {
	s.Target = s.Target.Centred(run.Outputs)
	y := s.Target.Outcome(run.Outputs)
	s.known = append(s.known, run)
	s.all.Add(&s.Target, run.Outputs, y)
	sums := &s.sure
	if run.Retried {
		sums = &s.retried
		s.retries++
	}
	if run.Row > 0 {
		s.rows[run.Row] = run
		sums.add(s.Source.Mass(run), y)
	}
}

// Rounds are those recorded so far.
func (s *Sampler) Rounds() []Round { return s.rounds }

func (s *Sampler) stream(purpose string) *rand.Rand {
	return maths.Stream(s.Seed^s.salt, purpose, len(s.rounds))
}
