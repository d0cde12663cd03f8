package scenario

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Prior is the traffic that the car really meets. Its speed is |N(0, SpeedSD)|.
//
// Its quantiles are addressed by normal score: the score z stands for the
// quantile Φ(z). Unlike a probability near 1, a score stays precise far out
// in the tail.
type Prior struct {
	GapMin, GapScale float64
	SpeedSD          float64
}

// Traffic is the prior as a distribution to draw from.
func (p Prior) Traffic() Traffic {
	return Traffic{GapMin: p.GapMin, GapScale: p.GapScale, SpeedSD: p.SpeedSD}
}

// GapAt is the gap with the given normal score.
func (p Prior) GapAt(score float64) float64 {
	return p.GapMin - p.GapScale*math.Log(distuv.UnitNormal.CDF(-score))
}

// SpeedAt is the speed with the given normal score.
func (p Prior) SpeedAt(score float64) float64 {
	return math.Abs(p.SpeedSD * distuv.UnitNormal.Quantile(distuv.UnitNormal.CDF(-score)/2))
}

// At is the scenario with the given normal scores.
func (p Prior) At(gapScore, speedScore float64) Scenario {
	return Scenario{Gap: p.GapAt(gapScore), Speed: p.SpeedAt(speedScore)}
}

// Scores is the inverse of At. Scores end at ±8 below and 37 above, where
// float64 can no longer tell quantiles apart.
func (p Prior) Scores(s Scenario) (gapScore, speedScore float64) {
	score := func(above float64) float64 {
		return -distuv.UnitNormal.Quantile(min(max(above, 1e-300), 1-1e-15))
	}
	return score(math.Exp((p.GapMin - s.Gap) / p.GapScale)),
		score(2 * distuv.UnitNormal.CDF(-s.Speed/p.SpeedSD))
}
