package importance

import (
	"context"
	"math/rand/v2"
)

// Random draws from the prior and counts the dangerous scenarios.
func Random(ctx context.Context, e Experiment) (Estimate, error) {
	traffic := e.Prior.Traffic()
	counts, err := inBlocks(ctx, e, "random", func(block Experiment, rng *rand.Rand) (hits int) {
		for range block.Simulations {
			hits += int(block.outcome(traffic.Draw(rng), 1))
		}
		return hits
	})
	hits := 0
	for _, count := range counts {
		hits += count
	}
	return Binomial(hits, e.Simulations), err
}
