package active

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/brakerisk/brakerisk/importance"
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
	Seed  uint64
}

// The budget is usually enough for a rare risk. Past the limit, the models take too long.
const usualBudget, MostBudget = 300, 100_000

// Estimate finds how often a simulator's output is negative, over the scenarios of a
// space. The simulator gets the inputs in the space's order, one run at a time.
// An output of NaN is an error.
func Estimate(ctx context.Context, space scenario.Space, simulator func(inputs []float64) float64, o Options) (e importance.Estimate, err error) {
	space, err = space.Checked()
	switch {
	case err != nil:
		return e, err
	case simulator == nil:
		return e, errors.New("the simulator is nil")
	case o.Budget < 0 || o.Budget > MostBudget:
		return e, fmt.Errorf("the Budget is %d; it must be from 0 to %d", o.Budget, MostBudget)
	case o.Range != importance.Interval{} && !(o.Mean && o.Range.Exists() && o.Range.Low < o.Range.High):
		return e, fmt.Errorf("the Range is %v; it needs Mean, and must be finite and rise", o.Range)
	}
	study := Study{
		Source:   search.NewSpace(space, nil),
		Target:   importance.Negative,
		Outputs:  1,
		Design:   Assisted{AssistedExplore},
		Settings: Defaults(),
	}
	if o.Mean {
		study.Target = importance.Mean(0)
	}
	study.Budget, study.Range = cmp.Or(o.Budget, usualBudget), o.Range
	study.Smooth, study.Seed, study.Jobs = o.Smooth, o.Seed, runtime.GOMAXPROCS(0)
	s := New(study)
	err = s.Run(ctx, func(ctx context.Context, runs []scenario.Run) error {
		for _, run := range runs {
			run.Outputs[0] = simulator(slices.Clone(run.Inputs))
			_, lacks := study.Target.Lacking(run.Outputs)
			if lacks {
				return fmt.Errorf("the simulator gave %v for the inputs %v", run.Outputs[0], run.Inputs)
			}
		}
		return ctx.Err()
	})
	if err != nil {
		return e, err
	}
	return s.Estimate(), nil
}
