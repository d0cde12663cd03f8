package active

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/search"
	"github.com/brakerisk/brakerisk/scenario"
)

// Options are those of [Estimate]. The zero value works.
type Options struct {
	Budget int  // the most simulations; 0 for 300
	Mean   bool // estimate the output's mean, and not how often it is negative
	// Smooth vouches that the output has no isolated exceptions. The estimate's
	// interval is then the narrow one, and otherwise the cautious one.
	Smooth bool
	// Range is what the output can be, for a Mean. If it is zero, the cautious
	// interval assumes that of the outputs seen.
	Range importance.Interval
	// Limit, if set, stops the study once the value is shown to lie below or above it. The
	// estimate's Limit then holds the verdict. A risk takes about 5/(limit − risk) runs.
	Limit *float64
	Jobs  int // how many simulations run at once; 0 for one. It never changes the result
	Seed  uint64
}

// The budget is usually enough for a rare risk. Past the limit, the models take too long.
const usualBudget, MostBudget = 300, 100_000

// Simulator turns the inputs of one scenario, in the space's order, into its output.
type Simulator interface {
	func(inputs []float64) float64 | func(inputs []float64) (float64, error)
}

// Estimate finds how often a simulator's output is negative, over the scenarios of a space.
// An error of the simulator, or an output of NaN, ends the study with no estimate: to
// leave that run out would be to drop the very ones that are likeliest to be dangerous.
func Estimate[S Simulator](ctx context.Context, space scenario.Space, simulator S, o Options) (e importance.Estimate, err error) {
	if space.Inputs == nil {
		for j := range space.Distributions {
			space.Inputs = append(space.Inputs, scenario.Input{Name: fmt.Sprint("x", j+1)})
		}
	}
	err = cmp.Or(space.Check(len(space.Inputs)), o.check())
	if simulator == nil {
		err = errors.New("the simulator is nil")
	}
	if err != nil {
		return e, err
	}
	study := Study{Source: search.NewSpace(space, nil), Target: importance.Negative, Outputs: 1,
		Design: Assisted{AssistedExplore}, Settings: Defaults()}
	if o.Mean {
		study.Target = importance.Mean(0)
	}
	study.Budget, study.Range, study.Limit = cmp.Or(o.Budget, usualBudget), o.Range, o.Limit
	study.Smooth, study.Seed, study.Jobs = o.Smooth, o.Seed, runtime.GOMAXPROCS(0)
	s := New(study)
	err = s.Run(ctx, func(ctx context.Context, runs []scenario.Run) error {
		group, running := errgroup.WithContext(ctx)
		group.SetLimit(max(o.Jobs, 1))
		for _, run := range runs {
			group.Go(func() error { return simulate(running, simulator, run, &study.Target) })
		}
		return group.Wait()
	})
	if err != nil {
		return e, err
	}
	return s.Estimate(), nil
}

func (o Options) check() error {
	hasRange := o.Range != importance.Interval{}
	switch {
	case o.Budget < 0 || o.Budget > MostBudget:
		return fmt.Errorf("the Budget is %d; it must be from 0 to %d", o.Budget, MostBudget)
	case o.Jobs < 0:
		return fmt.Errorf("the number of Jobs is %d; it must not be negative", o.Jobs)
	case hasRange && !(o.Mean && o.Range.Exists() && o.Range.Low < o.Range.High):
		return fmt.Errorf("the Range is %v; it needs Mean, and must be finite and rise", o.Range)
	case o.Limit == nil:
	case o.Mean && !(hasRange && maths.Finite(*o.Limit)):
		return errors.New("the Limit of a Mean must be finite, and needs a Range: one huge output could outweigh all others")
	case !o.Mean && !(0 < *o.Limit && *o.Limit < 1):
		return fmt.Errorf("the Limit is %v; that of a risk must lie between 0 and 1", *o.Limit)
	}
	return nil
}

// simulate makes one run, unless the study has ended.
func simulate[S Simulator](ctx context.Context, simulator S, run scenario.Run, target *importance.Target) error {
	err := ctx.Err()
	if err != nil {
		return err
	}
	switch simulator := any(simulator).(type) {
	case func([]float64) float64:
		run.Outputs[0] = simulator(slices.Clone(run.Inputs))
	case func([]float64) (float64, error):
		run.Outputs[0], err = simulator(slices.Clone(run.Inputs))
	}
	_, lacks := target.Lacking(run.Outputs)
	switch {
	case err != nil:
		return fmt.Errorf("the simulator failed for the inputs %v: %w", run.Inputs, err)
	case lacks:
		return fmt.Errorf("the simulator gave %v for the inputs %v", run.Outputs[0], run.Inputs)
	}
	return nil
}
