package importance

import (
	"cmp"
	"fmt"
	"math/rand/v2"

	"github.com/brakerisk/brakerisk/scenario"
)

// Defensive is the proposal α·prior + (1 − α)·aimed, with α its Share. Wherever the aimed
// part fails to go, the prior still does, so no weight exceeds 1/α (Hesterberg, 1995).
type Defensive struct {
	Prior, Aimed Proposal
	Share        float64
}

// Draw picks one of the two for each run.
func (d Defensive) Draw(rng *rand.Rand, runs []scenario.Run) {
	for i := range runs {
		from := d.Aimed
		if rng.Float64() < d.Share {
			from = d.Prior
		}
		from.Draw(rng, runs[i:i+1])
	}
}

// Density is that of the mixture, whichever part a draw came from.
func (d Defensive) Density(x []float64) scenario.Density {
	prior, aimed := d.Prior.Density(x), d.Aimed.Density(x)
	prior.Factor *= d.Share
	aimed.Factor *= 1 - d.Share
	return prior.Plus(aimed)
}

// Check refuses a Share outside 0 to 1, and parts that are unsound.
func (d Defensive) Check(inputs int) error {
	if !(0 <= d.Share && d.Share <= 1) {
		return fmt.Errorf("the Share is %v; it must be from 0 to 1", d.Share)
	}
	return cmp.Or(checkDistribution(d.Prior, inputs), checkDistribution(d.Aimed, inputs))
}
