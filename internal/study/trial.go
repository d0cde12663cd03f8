package study

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// trial is one seed of an experiment. The biased and the weighted methods share its draws.
type trial struct {
	problem Problem
	settings.Settings
	answer Answer // of the method that is running

	weighted       *importance.Weighted
	weightedSample *Sample

	mu   sync.Mutex
	rows map[int]bool // that the method has drawn
	free int          // draws that cost no simulation: of those rows once more, or outside the subset
}

// answers runs every method of the settings once.
func (p Problem) answers(ctx context.Context, s settings.Settings) (answers []Answer, err error) {
	t := &trial{problem: p, Settings: s}
	for _, m := range s.Methods {
		t.answer, t.rows, t.free = Answer{Method: m, WrongOnPurpose: s.WrongOnPurpose(m)}, map[int]bool{}, 0
		if s.Pictures {
			t.answer.Sample = new(Sample)
		}
		if t.answer.Estimate, err = methodNamed(m).run(ctx, t); err != nil {
			return nil, err
		}
		t.answer.Simulations -= t.free
		t.answer.judge(p, p.RandomVariance)
		answers = append(answers, t.answer)
	}
	return answers, nil
}

func (t *trial) experiment() importance.Experiment {
	e := importance.Experiment{
		Inputs: len(t.problem.Source.Inputs()), Outputs: len(t.problem.Question.Outputs), Target: t.problem.Target,
		Simulate: t.simulate, Steer: t.problem.Steer, Simulations: t.Samples, Seed: t.Seed, Jobs: t.Jobs, NoTail: t.Terse,
	}
	if t.Pictures || t.Watch != nil {
		e.Watch = t.watch
	}
	return e
}

func (t *trial) simulate(ctx context.Context, runs []scenario.Run) error {
	if t.problem.Within != nil {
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
	return t.problem.Simulate(ctx, runs)
}

// skip answers for a scenario that lies outside the subset: with no outputs, it fails every test.
func (t *trial) skip(run scenario.Run) bool {
	if !t.problem.Skips(run) {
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
	if t.problem.Skips(d.Run) {
		return
	}
	if t.Pictures {
		t.answer.Sample.add(d, t.problem.IsHit(d.Run))
	}
	if t.Watch != nil {
		t.Watch(t.answer.Method, d)
	}
}

// IsHit reports whether a run counts towards a rate.
func (p *Problem) IsHit(run scenario.Run) bool { return p.Target.IsHit(run.Outputs) }

// inRounds runs a kind of active sampling to its end.
func inRounds(ctx context.Context, t *trial) (importance.Estimate, error) {
	sampler := t.problem.sampler(t.answer.Method, t.Settings)
	if err := sampler.Run(ctx, t.problem.Simulate); err != nil {
		return importance.Estimate{}, t.problem.explain(err)
	}
	if t.Pictures || t.Watch != nil {
		for _, d := range sampler.Draws() {
			t.watch(d.Draw)
		}
	}
	return sampler.Estimate(), nil
}

// explain gives words to a sampler's error that the user can mend.
func (p Problem) explain(err error) error {
	if errors.Is(err, active.ErrNoScenario) {
		return words.New("no scenario of {1} was found that meets --among {2}; if it is only very rare, bound the inputs with min and max instead", p.Name, p.Question.Among)
	}
	outside, is := errors.AsType[*active.OutOfRange](err)
	if is {
		return words.New("--range does not hold: {1} is {2} for {3}; widen the range, or mend that run", p.Question.Of, words.Exact(outside.Outcome), p.nameOf(outside.Run))
	}
	return err
}

// nameOf gives a run's row or, on a space, its inputs.
func (p Problem) nameOf(run scenario.Run) string {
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

func (p Problem) sampler(m settings.Method, s settings.Settings) *active.Sampler {
	study := active.Study{Source: p.Source, Target: p.Target, Outputs: len(p.Question.Outputs), Learned: p.Learned, Reused: p.Known, Hints: p.Hints, Settings: s.Active}
	study.Seed, study.Jobs, study.Smooth = s.Seed, s.Jobs, p.vouched(s)
	study.Range, study.WholeTable = cmp.Or(study.Range, p.Range), study.WholeTable || p.BuiltIn != ""
	switch m {
	case settings.ActiveClassic:
		study.Design = active.Classic{Explore: s.ExploreOf(m)}
	case settings.ActiveNaive:
		study.Design = active.Naive{}
	case settings.Oracle:
		study.Design, study.Target = active.Oracle{Peek: p.peek}, p.Target.Uncentred()
	default:
		study.Design = active.Assisted{Explore: s.ExploreOf(m)}
	}
	return active.New(study)
}

// peek simulates a scenario of a built-in problem, which cannot fail, without counting it.
func (p Problem) peek(run scenario.Run) []float64 {
	run.Outputs = make([]float64, len(p.Question.Outputs))
	p.Simulate(context.Background(), []scenario.Run{run})
	return p.Target.Outcome(run.Outputs)
}
