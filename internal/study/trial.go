package study

import (
	"context"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// trial is one seed of a study. The biased and the weighted methods share its draws.
type trial struct {
	*Study
	answer Answer // of the method that is running

	weighted       *importance.Weighted
	weightedSample *Sample

	mu   sync.Mutex
	rows map[int]bool // that the method has drawn
	free int          // draws that cost no simulation: of those rows once more, or outside the subset
}

// Answers runs every method of the settings once.
func (s *Study) Answers(ctx context.Context) (answers []Answer, err error) {
	t := &trial{Study: s}
	for _, m := range s.Methods {
		t.answer, t.rows, t.free = Answer{Method: m, WrongOnPurpose: s.IsWrong(m)}, map[int]bool{}, 0
		if s.Pictures {
			t.answer.Sample = new(Sample)
		}
		run := m.run
		if m.InRounds() {
			run = inRounds
		}
		t.answer.Estimate, err = run(ctx, t)
		if err != nil {
			return nil, err
		}
		t.answer.Simulations -= t.free
		t.answer.Judge(&s.Problem, s.RandomVariance)
		answers = append(answers, t.answer)
	}
	return answers, nil
}

func (t *trial) experiment() importance.Experiment {
	e := importance.Experiment{
		Inputs: len(t.Source.Inputs()), Outputs: len(t.Question.Outputs), Target: t.Target,
		Simulate: t.simulate, Steer: t.Steer, Simulations: t.Samples, Seed: t.Seed, Jobs: t.Jobs, NoTail: t.Terse,
	}
	if t.Pictures || t.Watch != nil {
		e.Watch = t.watch
	}
	return e
}

func (t *trial) simulate(ctx context.Context, runs []scenario.Run) error {
	if t.Within != nil {
		runs = slices.DeleteFunc(slices.Clone(runs), t.skip)
	}
	t.mu.Lock()
	for i := 0; i < len(runs) && runs[i].Row > 0; i++ {
		if t.rows[runs[i].Row] {
			t.free++
		}
		t.rows[runs[i].Row] = true
	}
	t.mu.Unlock()
	return t.Simulate(ctx, runs)
}

// skip answers for a scenario that lies outside the subset: with no outputs, it fails every test.
func (t *trial) skip(run scenario.Run) bool {
	if !t.Skips(run) {
		return false
	}
	for j := range run.Outputs {
		run.Outputs[j] = math.NaN()
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.free++
	return true
}

func (t *trial) watch(d importance.Draw) {
	if t.Skips(d.Run) {
		return
	}
	if t.Pictures {
		t.answer.Sample.add(d, t.Target.IsHit(d.Outputs))
	}
	if t.Watch != nil {
		t.Watch(t.answer.Method, d)
	}
}

// inRounds runs a kind of active sampling to its end.
func inRounds(ctx context.Context, t *trial) (importance.Estimate, error) {
	sampler := t.Sampler(t.answer.Method)
	if err := sampler.Run(ctx, t.Simulate); err != nil {
		return importance.Estimate{}, t.explain(err)
	}
	if t.Pictures || t.Watch != nil {
		for _, d := range sampler.Draws() {
			t.watch(d.Draw)
		}
	}
	return sampler.Estimate(), nil
}

// explain gives words to a sampler's error that the user can mend.
func (p *Problem) explain(err error) error {
	if errors.Is(err, active.ErrNoScenario) {
		return words.New("no scenario of {1} was found that meets --among {2}; if it is only very rare, bound the inputs with min and max instead",
			p.Name, p.Question.Among)
	}
	outside, is := errors.AsType[*active.OutOfRange](err)
	if is {
		return words.New("--range does not hold: {1} is {2} for {3}; widen the range, or mend that run", p.Question.Of,
			words.Exact(outside.Outcome), p.nameOf(outside.Run))
	}
	return err
}

// nameOf gives a run's row or, on a space, its inputs.
func (p *Problem) nameOf(run scenario.Run) string {
	if run.Row > 0 {
		return "row=" + strconv.Itoa(run.Row)
	}
	var parts []string
	for j, input := range p.Source.Inputs() {
		value := words.Digits(run.Inputs[j], 6)
		if input.Levels != nil {
			value = input.Levels[int(run.Inputs[j])]
		}
		parts = append(parts, input.Name+"="+value)
	}
	return strings.Join(parts, " ")
}
