// Package importance estimates a target from draws whose distribution is fixed
// before they are counted: random sampling, importance sampling with its
// diagnostics, and three kinds of variance reduction. It knows no cars.
package importance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/scenario"
)

// Target is what to estimate: [Negative], or a [Mean].
type Target = estimand.Target

// Negative is the rate at which the first output is below 0.
var Negative = estimand.Negative

// Mean is the mean of an output, counted from 0.
func Mean(output int) Target { return estimand.Mean(output) }

// Drawer is anything that scenarios can be drawn from: a table, a space, traffic.
type Drawer interface {
	Draw(*rand.Rand, []scenario.Run)
}

// Experiment is all that a method may know and spend.
type Experiment struct {
	Inputs, Outputs int // how many a run has
	Target          Target
	// Simulate is called from several goroutines if Jobs is above 1.
	Simulate scenario.Simulator
	// Steer, if set, stands in for it on runs that only steer later draws.
	Steer       scenario.Simulator
	Simulations int
	Seed        uint64
	Jobs        int // never changes a result
	// NoTail leaves out the Pareto k̂ of the weights, which takes a quarter of the time.
	NoTail bool
	// Watch, if set, sees in order every draw that enters the estimate. It must
	// copy what it keeps.
	Watch func(Draw)
}

// Draw is one simulated scenario.
type Draw struct {
	scenario.Run
	Weight float64 // prior density / the density it was drawn from
}

// blockSize is how many draws share one random stream. Blocks are the unit of
// parallel work, so a result cannot depend on the number of workers.
const blockSize = 1 << 16

// batchSize is how many runs a simulator is given at a time.
const batchSize = 1 << 9

// sample draws and simulates e.Simulations scenarios. It adds each batch to the
// sums of its block, and returns the sums of all blocks in order.
func sample[Sums any](ctx context.Context, e Experiment, from Drawer, purpose string, add func(*Sums, []scenario.Run)) ([]Sums, error) {
	blocks := make([]Sums, (e.Simulations+blockSize-1)/blockSize)
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(max(e.Jobs, 1))
	if e.Watch != nil {
		group.SetLimit(1)
	}
	for i := 0; i < len(blocks) && running.Err() == nil; i++ {
		group.Go(func() error {
			var sums Sums // not in blocks, whose neighbours other workers write to
			rng, left := maths.Stream(e.Seed, purpose, i), min(blockSize, e.Simulations-i*blockSize)
			for runs := e.newRuns(min(left, batchSize)); left > 0; left -= len(runs) {
				runs = runs[:min(left, len(runs))]
				from.Draw(rng, runs)
				err := cmp.Or(ctx.Err(), e.Simulate(running, runs)) // the page pauses when ctx is asked
				if err != nil {
					return err
				}
				add(&sums, runs)
			}
			blocks[i] = sums
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return blocks, ctx.Err()
}

func (e *Experiment) newRuns(count int) []scenario.Run {
	return scenario.NewRuns(count, e.Inputs, e.Outputs)
}

// simulateAt runs the scenarios of a space that have the given scores.
func (e *Experiment) simulateAt(ctx context.Context, space scenario.Space, scores [][]float64) ([]scenario.Run, error) {
	runs := e.newRuns(len(scores))
	for i, z := range scores {
		space.At(z, runs[i].Inputs)
	}
	return runs, e.Simulate(ctx, runs)
}

// hit reports whether a run meets the condition of a rate.
func (e *Experiment) hit(run *scenario.Run) bool { return e.Target.Margin(run.Outputs) < 0 }

func (e *Experiment) show(run scenario.Run, weight float64) {
	if e.Watch != nil {
		e.Watch(Draw{run, weight})
	}
}

// check refuses an experiment that needs more simulations, or that does not fit what it draws from.
func (e Experiment) check(from Drawer, least int) error {
	lacksOutput := func(q estimand.Quantity) bool { return q.Output < 0 || q.Output >= e.Outputs }
	switch {
	case e.Simulate == nil || e.Target.Formula == nil:
		return errors.New("an experiment needs its Simulate and its Target")
	case e.Simulations < least:
		return fmt.Errorf("this method needs at least %d Simulations; got %d", least, e.Simulations)
	case slices.ContainsFunc(e.Target.Quantities, lacksOutput):
		return fmt.Errorf("the Target reads an output that is not among the %d Outputs", e.Outputs)
	}
	return checkDistribution(from, e.Inputs)
}

// checkRate is check for a method that counts hits.
func (e Experiment) checkRate(from Drawer, least int) error {
	if !e.Target.IsPlainRate() {
		return errors.New("this method needs a rate as its Target, such as Negative")
	}
	return e.check(from, least)
}

// checkDistribution lets one refuse its parameters, or the number of inputs, if it has a Check.
func checkDistribution(d any, inputs int) error {
	switch d := d.(type) {
	case nil:
		return errors.New("a distribution is nil")
	case interface{ Check(inputs int) error }:
		return d.Check(inputs)
	}
	return nil
}
