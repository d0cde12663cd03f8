package importance

import (
	"math"
	"math/rand/v2"

	"github.com/brakerisk/brakerisk/scenario"
)

// Proposal is a distribution that is drawn from in place of the prior.
type Proposal interface {
	Draw(*rand.Rand) scenario.Scenario
	// Weight is the likelihood ratio: prior density / proposal density.
	Weight(scenario.Scenario) float64
}

// Biased is a proposal of the prior's own family, with the same least gap.
type Biased struct {
	Prior                        scenario.Prior
	GapScale, SpeedMean, SpeedSD float64
}

// Traffic is the proposal as a distribution.
func (b Biased) Traffic() scenario.Traffic {
	return scenario.Traffic{GapMin: b.Prior.GapMin, GapScale: b.GapScale, SpeedMean: b.SpeedMean, SpeedSD: b.SpeedSD}
}

// Draw returns one scenario from the proposal.
func (b Biased) Draw(rng *rand.Rand) scenario.Scenario { return b.Traffic().Draw(rng) }

// Weight is the likelihood ratio of a scenario.
func (b Biased) Weight(s scenario.Scenario) float64 {
	ratio := b.ratio()
	exponent, fold := ratio.of(s)
	return math.Exp(exponent) / (1 + math.Exp(fold))
}

// Scaled moves along the path from the prior (strength 0) to b (strength 1)
// and beyond: scales change geometrically, the speed mean linearly.
func (b Biased) Scaled(strength float64) Biased {
	between := func(from, to float64) float64 { return math.Pow(from, 1-strength) * math.Pow(to, strength) }
	scaled := Biased{b.Prior, between(b.Prior.GapScale, b.GapScale), strength * b.SpeedMean, b.SpeedSD}
	if b.SpeedSD != b.Prior.SpeedSD {
		scaled.SpeedSD = between(b.Prior.SpeedSD, b.SpeedSD)
	}
	return scaled
}

// likelihoodRatio holds the constants of prior density / proposal density.
type likelihoodRatio struct {
	constant, gapMin, perGap           float64
	speedMean, priorCurve, biasedCurve float64
}

func (b Biased) ratio() likelihoodRatio {
	return likelihoodRatio{
		constant:    math.Log(2 * b.GapScale / b.Prior.GapScale * b.SpeedSD / b.Prior.SpeedSD),
		gapMin:      b.Prior.GapMin,
		perGap:      1/b.GapScale - 1/b.Prior.GapScale,
		speedMean:   math.Abs(b.SpeedMean),
		priorCurve:  1 / (2 * b.Prior.SpeedSD * b.Prior.SpeedSD),
		biasedCurve: 1 / (2 * b.SpeedSD * b.SpeedSD),
	}
}

// of gives w = exp(exponent)/(1 + exp(fold)) in parts, so that it can be
// rescaled before anything overflows. The exponent is log w as if the proposal's
// speed density were φ(v − m) alone. The fold, log φ(v + m)/φ(v − m), adds its
// second term, and is at most 0.
func (r *likelihoodRatio) of(s scenario.Scenario) (exponent, fold float64) {
	off := s.Speed - r.speedMean
	exponent = r.constant + r.perGap*(s.Gap-r.gapMin) + (r.biasedCurve*off*off - r.priorCurve*s.Speed*s.Speed)
	return exponent, -4 * r.biasedCurve * r.speedMean * s.Speed
}
