package active

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// normalised scales values, in place, to sum to 1. It gives nil if they cannot be.
func normalised(values []float64) []float64 {
	sum := floats.Sum(values)
	if !(sum > 0 && sum <= math.MaxFloat64) {
		return nil
	}
	for i := range values {
		values[i] /= sum
	}
	return values
}

// capAtOne turns expected counts into inclusion probabilities with the same
// sum: a unit expected once or more is taken for sure, and the others share
// what it gives up.
func capAtOne(chances []float64, size int) {
	const sure = 1 - 1e-9
	for capped := true; capped; {
		capped = false
		left, rest := float64(size), 0.0
		for i, chance := range chances {
			if chance >= sure {
				chances[i] = 1
				left--
			} else {
				rest += chance
			}
		}
		for i, chance := range chances {
			if 0 < chance && chance < 1 {
				chances[i] = chance / rest * left
				capped = capped || chances[i] >= sure
				chances[i] = min(chances[i], 1)
			}
		}
	}
}

// drawIndependently draws size candidates with replacement.
func drawIndependently(chances []float64, size int, rng *rand.Rand) []int {
	byChance, drawn := distuv.NewCategorical(chances, rng), make([]int, size)
	for i := range drawn {
		drawn[i] = int(byChance.Rand())
	}
	return drawn
}

// drawSpread draws each unit chances[unit] times on average, and never more
// than that rounded up. The draws are spread along the order like those of a
// stratified sample.
//
// This is the ordered pivotal method of Deville and Tillé: a holder carries the
// undecided chance, and duels with each next unit. While their chances sum to
// less than 1, the winner takes both. Otherwise the winner is drawn, and the
// loser holds the rest.
func drawSpread(order []int32, chances []float64, size int, rng *rand.Rand) []int {
	units := make([]int, 0, size)
	holder, held := 0, 0.0
	for _, next := range order {
		unit, chance := int(next), chances[next]
		for ; chance >= 1; chance-- {
			units = append(units, unit)
		}
		if chance == 0 {
			continue
		}
		sum, luck := held+chance, rng.Float64()
		switch {
		case sum < 1:
			if held = sum; luck*sum < chance {
				holder = unit
			}
		case luck*(2-sum) < 1-held:
			units, held = append(units, unit), sum-1
		default:
			units, holder, held = append(units, holder), unit, sum-1
		}
	}
	if len(units) < size { // rounding left the last holder just short of 1
		units = append(units, holder)
	}
	return slices.Clip(units)
}
