package scenario

import (
	"math"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat/distuv"
)

// SmallestRisk is the least risk that Risk can tell from 0.
const SmallestRisk = 1e-300

// Risk is the exact chance that a scenario from the traffic is dangerous:
// ∫ f(v)·P(gap < s(v)) dv. It is the yardstick, and no sampler may read it.
// The true risk is never 0; Risk returns 0 where it is below SmallestRisk.
func Risk(car Car, traffic Traffic) float64 {
	risk := normalTerm(car, traffic, traffic.SpeedMean) + normalTerm(car, traffic, -traffic.SpeedMean)
	if risk < SmallestRisk {
		return 0
	}
	return min(risk, 1)
}

// normalTerm integrates one of the two terms of the speed density, in
// standard deviations from its mean.
func normalTerm(car Car, traffic Traffic, mean float64) float64 {
	const reach = 39 // the normal density underflows beyond this
	slowest := max(car.SafeSpeed(traffic.GapMin), mean-reach*traffic.SpeedSD)
	start := (slowest - mean) / traffic.SpeedSD

	integrand := func(x float64) float64 {
		overshoot := max(car.StoppingDistance(slowest+x*traffic.SpeedSD)-traffic.GapMin, 0)
		return distuv.UnitNormal.Prob(start+x) * -math.Expm1(-overshoot/traffic.GapScale)
	}

	// P(gap < s(v)) may rise from 0 as steeply as it likes, so the panels
	// start tiny and double in width.
	sum := 0.0
	for from, width := 0.0, 0x1p-50; start+from < reach; from, width = from+width, min(2*width, 0.25) {
		sum += quad.Fixed(integrand, from, from+width, 16, quad.Legendre{}, 0)
	}
	return sum
}
