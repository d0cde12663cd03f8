package importance

import "math"

// expSteps[j] is 2^(j/1024), as bits.
var expSteps = func() (steps [1024]uint64) {
	for j := range steps {
		steps[j] = math.Float64bits(math.Exp2(float64(j) / 1024))
	}
	return steps
}()

// expEach replaces each x ≤ 0 by eˣ, to 12 digits; below e⁻⁷⁰⁰ it gives 0. Two
// calls of math.Exp would be half the cost of a weighted draw.
//
// With k the whole number nearest to x·1024/ln 2, eˣ = 2^(k/1024)·eʳ. The power
// comes from a table, and r is so small that four terms of its series are enough.
func expEach(values []float64) {
	const rounder = 3 << 51 // adding it leaves the nearest whole number in the low bits
	for i, x := range values {
		if x < -700 {
			values[i] = 0
			continue
		}
		shifted := x*(1024/math.Ln2) + rounder
		k := math.Float64bits(shifted)
		r := x - (shifted-rounder)*(math.Ln2/1024)
		values[i] = math.Float64frombits(expSteps[k%1024]+k>>10<<52) * (1 + r + r*r*(0.5+r*(1.0/6)))
	}
}
