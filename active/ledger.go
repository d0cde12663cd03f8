package active

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/search"
	"github.com/brakerisk/brakerisk/scenario"
)

// ledger is all that has been simulated. A result follows from it alone.
type ledger struct {
	rounds         []Round
	unfinished     Plan           // the last that went to the simulator
	known          []scenario.Run // the reused runs, and then those of the rounds
	lessons        []scenario.Run // those that the models learn from
	drawn, retries int
	rows           map[int]scenario.Run // those of a table that are known
	sure, retried  rows                 // sums over them
	salt           uint64               // of the random streams
	// The evidence of all the known runs, and of the rounds' own.
	all, own estimand.Evidence
}

// standing tells of a round and all before it. Only known and evidence include reused runs.
type standing struct {
	Simulations              int
	drawn, known, ownUnusual int
	evidence                 estimand.Evidence
	// Of a table's rows: those whose outcome is sure after this round, and those that were retried before it.
	sure, retried rows
}

// Rounds are those recorded so far.
func (s *Sampler) Rounds() []Round { return s.rounds }

func (s *Sampler) stream(purpose string) *rand.Rand {
	return maths.Stream(s.Seed^s.salt, purpose, len(s.rounds))
}

// open starts the ledger with the runs that were paid for earlier.
func (s *Sampler) open(reused []scenario.Run) {
	// They may come from the same seed, and a draw must be new to the model.
	for _, run := range slices.Concat(reused, s.Hints) {
		s.salt = maths.Stream(s.salt^math.Float64bits(run.Inputs[0]), "earlier", run.Row).Uint64()
	}
	s.rows = map[int]scenario.Run{}
	for _, run := range reused {
		switch {
		case run.Row > 0 && s.Source.Mass(run) == 0: // it lies outside the subset
			s.Hints = append(slices.Clip(s.Hints), run)
		case !s.isKnown(run):
			s.know(run)
		}
	}
	s.Reused = slices.Clip(s.known)
	s.lessons = slices.Clone(s.known)
}

func (s *Sampler) isKnown(run scenario.Run) bool { return s.rows[run.Row].Outputs != nil }

// play simulates a plan and records it. It runs a table's row only once.
func (s *Sampler) play(ctx context.Context, plan Plan, simulate scenario.Simulator) error {
	var runs []scenario.Run
	var places []int // of the runs among the draws
	listed := map[int]bool{}
	for i, d := range plan.Draws {
		if !s.isKnown(d.Run) && !listed[d.Row] {
			d.Outputs = slices.Repeat([]float64{math.NaN()}, s.Outputs)
			runs = append(runs, d.Run)
			places = append(places, i)
			listed[d.Row] = d.Row > 0
		}
	}
	err := simulate(ctx, runs)
	plan.Draws = slices.Clone(plan.Draws)
	for k, i := range places {
		plan.Draws[i].Run = runs[k]
	}
	s.unfinished = plan
	err = cmp.Or(s.checkRange(runs), err)
	if err == nil {
		s.record(plan)
	}
	return err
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

// record adds a round whose new draws have their outputs.
func (s *Sampler) record(plan Plan) {
	round, added := s.complete(plan)
	for _, i := range added {
		run := round.Draws[i].Run
		s.own.Add(&s.Target, run.Outputs, round.y[i])
		if !s.isDull(&round, i) {
			s.lessons = append(s.lessons, run)
		}
	}
	s.drawn += len(plan.Draws)
	round.known, round.drawn = len(s.known), s.drawn
	round.Simulations = len(s.known) - len(s.Reused)
	round.evidence, round.ownUnusual = s.all.Clone(), s.own.Unusual()
	round.totals = s.Design.total(&round)
	s.rounds = append(s.rounds, round)
	s.noteKnowledge()
}

// complete gives each draw its outcome, and lists those that were not known before.
func (s *Sampler) complete(plan Plan) (round Round, added []int) {
	round.Plan, round.retried = plan, s.retried
	for i, d := range plan.Draws {
		if s.isKnown(d.Run) {
			plan.Draws[i].Run = s.rows[d.Row]
		} else {
			s.know(d.Run)
			added = append(added, i)
		}
	}
	for _, d := range plan.Draws {
		round.y = append(round.y, s.Target.Outcome(d.Outputs))
	}
	round.sure = s.sure
	return round, added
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

// noteKnowledge tells the guide what is known now. Until enough draws lie in the
// subset, g points at the denominator, so that the draws go where there is one.
func (s *Sampler) noteKnowledge() {
	h := s.history(len(s.rounds))
	g := h.gradient
	settled := len(g) == 1 || s.all.InSubset >= importance.Enough && maths.Finite(floats.Sum(g))
	if !settled {
		clear(g)
		g[len(g)-1] = 1
	}
	k := search.Knowledge{
		Target:   s.Target,
		Runs:     s.known,
		Lessons:  s.lessons,
		Evidence: s.all.Clone(),
		Gradient: g,
		Settled:  settled,
		IsPilot:  s.isPilot(),
		Effort:   s.Design.effort(s.progress()),
	}
	k.Outcomes, k.Centre = h.outcomes.Interval, h.centre()
	s.guide.History = append(s.guide.History, k)
}
