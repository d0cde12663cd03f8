package world

import "github.com/brakerisk/brakerisk/scenario"

// The second moment of the weights is ∫ prior²/proposal. Whether it is finite
// follows from the settings. No diagnostic computed from draws can tell, since
// the worst runs are those that missed the heavy weights. Like the exact risk,
// these functions belong to the yardstick: no estimate depends on them.

// InfiniteVariance reports whether w has infinite variance, which makes the
// interval of the self-normalised estimate meaningless.
func InfiniteVariance(prior, proposal scenario.Traffic) bool {
	return TooFewFar(prior, proposal) || speedDiverges(prior, proposal, 0)
}

// TooFewFar reports whether the far gaps alone make the variance of w infinite.
func TooFewFar(prior, proposal scenario.Traffic) bool { return gapGrowth(prior, proposal) >= 0 }

// InfiniteHitVariance reports the same for w·y and the plain estimate. Only
// gaps below s(v) count, so the gap's growth enters as growth·s(v).
func InfiniteHitVariance(car scenario.Car, prior, proposal scenario.Traffic) bool {
	const fast = 1e50 // only the v² in s(v) counts here
	growth := max(gapGrowth(prior, proposal), 0)
	return speedDiverges(prior, proposal, growth*car.StoppingDistance(fast)/(fast*fast))
}

// gapGrowth is c in prior²/proposal ∝ exp(c·gap).
func gapGrowth(prior, proposal scenario.Traffic) float64 {
	return 1/proposal.GapScale - 2/prior.GapScale
}

// speedDiverges reports whether ∫ exp(quadratic·v²)·prior²/proposal dv is infinite.
func speedDiverges(prior, proposal scenario.Traffic, quadratic float64) bool {
	variance := proposal.SpeedSD * proposal.SpeedSD
	quadratic += 1/(2*variance) - 1/(prior.SpeedSD*prior.SpeedSD)
	return quadratic > 0 || quadratic == 0 && proposal.SpeedMean == 0
}
