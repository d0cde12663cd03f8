package scenario

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"
)

// Traffic is a distribution of scenarios. The gap is GapMin plus an
// exponential with mean GapScale. The speed is |N(SpeedMean, SpeedSD)|,
// independent of the gap.
type Traffic struct {
	GapMin, GapScale   float64
	SpeedMean, SpeedSD float64
}

// Draw returns one random scenario.
func (t Traffic) Draw(rng *rand.Rand) Scenario {
	var one [1]Scenario
	t.Fill(one[:], rng)
	return one[0]
}

// Fill draws many scenarios, faster than one by one.
func (t Traffic) Fill(scenarios []Scenario, rng *rand.Rand) {
	for i := range scenarios {
		scenarios[i].Gap = t.GapMin + t.GapScale*rng.ExpFloat64()
		scenarios[i].Speed = math.Abs(t.SpeedMean + t.SpeedSD*rng.NormFloat64())
	}
}

// GapDensity is exp(−(d − min)/scale)/scale, and 0 below the minimum.
func (t Traffic) GapDensity(gap float64) float64 {
	return distuv.Exponential{Rate: 1 / t.GapScale}.Prob(gap - t.GapMin)
}

// SpeedDensity has two terms, because both v and −v fold onto the speed v.
func (t Traffic) SpeedDensity(speed float64) float64 {
	if speed < 0 {
		return 0
	}
	normal := distuv.Normal{Mu: t.SpeedMean, Sigma: t.SpeedSD}
	return normal.Prob(speed) + normal.Prob(-speed)
}

// Density is the joint density of gap and speed.
func (t Traffic) Density(s Scenario) float64 {
	return t.GapDensity(s.Gap) * t.SpeedDensity(s.Speed)
}
