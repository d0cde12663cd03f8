package importance

import "github.com/brakerisk/brakerisk/scenario"

// The second moment of the weights is ∫ prior²/proposal. Whether it is finite
// follows from the settings. No diagnostic computed from draws can tell, since
// the worst runs are those that missed the heavy weights. Like the exact risk,
// these functions belong to the yardstick: no estimate depends on them.

// InfiniteVariance reports whether w has infinite variance, which makes the
// interval of the self-normalised estimate meaningless.
func (b Biased) InfiniteVariance() bool { return b.gapGrowth() >= 0 || b.speedDiverges(0, 0) }

// InfiniteHitVariance reports the same for w·y and the plain estimate. Only
// gaps below s(v) count, so the gap's growth enters as growth·s(v).
func (b Biased) InfiniteHitVariance(car scenario.Car) bool {
	growth := max(b.gapGrowth(), 0)
	return b.speedDiverges(growth/(2*car.Deceleration()), growth*car.Reaction)
}

// gapGrowth is c in prior²/proposal ∝ exp(c·gap).
func (b Biased) gapGrowth() float64 { return 1/b.GapScale - 2/b.Prior.GapScale }

// speedDiverges reports whether ∫ exp(quadratic·v² + linear·v)·prior²/proposal dv is infinite.
func (b Biased) speedDiverges(quadratic, linear float64) bool {
	r := b.ratio()
	quadratic += r.biasedCurve - 2*r.priorCurve
	linear -= 2 * r.biasedCurve * r.speedMean
	return quadratic > 0 || quadratic == 0 && linear >= 0
}
