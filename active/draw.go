package active

import (
	"math/rand/v2"
)

// sure is a chance that is 1 but for rounding.
const sure = 1 - 1e-9

// capAtOne turns expected counts into inclusion probabilities: a unit expected once
// or more is taken for sure, and the others share what it gives up.
func capAtOne(chances []float64, size float64) {
	for capped := true; capped; {
		left, rest := size, 0.0
		for i, chance := range chances {
			if chance >= sure {
				chances[i] = 1
				left--
			} else {
				rest += chance
			}
		}
		capped = false
		for i, chance := range chances {
			if 0 < chance && chance < 1 {
				chances[i] = chance / rest * left
				capped = capped || chances[i] >= sure
			}
		}
	}
}

// drawSpread draws each unit chances[unit] times on average, and never more
// than that rounded up. The draws are spread along the order
// like those of a stratified sample.
//
// This is the ordered pivotal method of Deville and Tillé: a holder carries the
// undecided chance, and duels with each next unit. While their chances sum to
// less than 1, the winner takes both. Otherwise the winner is drawn, and the
// loser holds the rest.
func drawSpread(order []int, chances []float64, rng *rand.Rand) (units []int) {
	holder, held := 0, 0.0
	for _, unit := range order {
		chance := chances[unit]
		for ; chance >= 1; chance-- {
			units = append(units, unit)
		}
		sum, luck := held+chance, rng.Float64()
		switch {
		case sum < 1 && luck*sum < chance:
			holder, held = unit, sum
		case sum < 1:
			held = sum
		case luck*(2-sum) < 1-held:
			units = append(units, unit)
			held = sum - 1
		default:
			units = append(units, holder)
			holder, held = unit, sum-1
		}
	}
	if rng.Float64() < held { // the chances may not sum to a whole number
		units = append(units, holder)
	}
	return units
}
