// Package importance estimates a risk from draws whose distribution is fixed
// before they are counted: random sampling, importance sampling with its
// diagnostics, and three kinds of variance reduction.
package importance

import (
	"context"
	"encoding/binary"
	"math/rand/v2"

	"golang.org/x/sync/errgroup"

	"github.com/brakerisk/brakerisk/scenario"
)

// Experiment is all that a method may know and spend.
type Experiment struct {
	Prior scenario.Prior
	// Margin is the simulator, a black box. A negative margin is dangerous.
	// With Jobs above 1 it is called from several goroutines.
	Margin      func(scenario.Scenario) float64
	Simulations int
	Seed        uint64
	Jobs        int // never changes a result
	// Watch, if set, sees in order the draws that enter the estimate. Methods
	// that work in parallel show it only their first BlockSize draws.
	Watch func(Draw)
}

// Draw is one simulated scenario.
type Draw struct {
	scenario.Scenario
	Weight    float64 // prior density / the density it was drawn from
	Dangerous bool
}

// BlockSize is how many draws share one random stream. Blocks are the unit of
// parallel work, so a result cannot depend on the number of workers.
const BlockSize = 1 << 16

// Stream returns the generator for one numbered part of one purpose (a name of
// up to 16 bytes). Streams that differ in any argument are independent.
func Stream(seed uint64, purpose string, part int) *rand.Rand {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[0:], seed)
	binary.LittleEndian.PutUint64(key[8:], uint64(part))
	copy(key[16:], purpose)
	mixer := rand.NewChaCha8(key)
	return rand.New(rand.NewPCG(mixer.Uint64(), mixer.Uint64()))
}

// inBlocks splits the experiment into blocks, runs work on each in parallel,
// and returns the results in order.
func inBlocks[T any](ctx context.Context, e Experiment, purpose string, work func(Experiment, *rand.Rand) T) ([]T, error) {
	results := make([]T, (e.Simulations+BlockSize-1)/BlockSize)
	var group errgroup.Group
	group.SetLimit(max(e.Jobs, 1))
	for i := 0; i < len(results) && ctx.Err() == nil; i++ {
		block := e
		block.Simulations = min(BlockSize, e.Simulations-i*BlockSize)
		if i > 0 {
			block.Watch = nil
		}
		group.Go(func() error {
			results[i] = work(block, Stream(e.Seed, purpose, i))
			return nil
		})
	}
	group.Wait()
	return results, ctx.Err()
}

// outcome simulates a scenario of known weight: 1 if dangerous, else 0.
func (e *Experiment) outcome(s scenario.Scenario, weight float64) float64 {
	dangerous := e.Margin(s) < 0
	if e.Watch != nil {
		e.Watch(Draw{s, weight, dangerous})
	}
	if dangerous {
		return 1
	}
	return 0
}
