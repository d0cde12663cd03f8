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
	return ratio.of(s).in(0)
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

func (r *likelihoodRatio) of(s scenario.Scenario) splitWeight {
	off := s.Speed - r.speedMean
	return splitWeight{
		exponent: r.constant + r.perGap*(s.Gap-r.gapMin) + (r.biasedCurve*off*off - r.priorCurve*s.Speed*s.Speed),
		fold:     -4 * r.biasedCurve * r.speedMean * s.Speed,
	}
}

// splitWeight is w = exp(exponent)/(1 + exp(fold)), kept in parts so that it
// can be rescaled before anything overflows.
type splitWeight struct {
	exponent float64 // log w, if the proposal's speed density were φ(v − m) alone
	fold     float64 // log φ(v + m)/φ(v − m), for its second term; at most 0
}

// in is w in units of exp(logUnit).
func (w splitWeight) in(logUnit float64) float64 {
	return math.Exp(w.exponent-logUnit) / (1 + math.Exp(w.fold))
}

func (w splitWeight) log() float64 { return w.exponent - math.Log1p(math.Exp(w.fold)) }
