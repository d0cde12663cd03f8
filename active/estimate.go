package active

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// Estimate is θ with its 95% interval. A figure that the draws cannot support
// is NaN. A rate is not clipped to [0, 1].
type Estimate struct {
	Value, StdError float64
	Low, High       float64
	Evidence
	// Unseen bounds, at 97.5% confidence, the share of the weight held by any
	// kind of outcome that no draw has shown.
	Unseen float64
	// Census says that every unit is simulated, so that Value is exact.
	Census bool
}

// shares are the rounds' weights aₖ, which sum to 1. The assisted method drops
// its pilot, which had no model, once the later rounds hold as many draws.
func (s *Sampler) shares(rounds []Round) []float64 {
	shares, drawn := make([]float64, len(rounds)), 0
	for k, round := range rounds {
		shares[k] = round.Weight
		drawn += len(round.Draws)
	}
	if s.settings.Method == Assisted && drawn >= 2*len(rounds[0].Draws) {
		shares[0] = 0
	}
	return normalised(shares)
}

// totals is t̂ = Σ aₖ·t̂ₖ.
func (s *Sampler) totals(rounds []Round) []float64 {
	t := make([]float64, s.target.size)
	for k, share := range s.shares(rounds) {
		floats.AddScaled(t, share, rounds[k].totals)
	}
	return t
}

func (s *Sampler) scale() float64 { return s.target.scale(s.population) }

// Estimate is the result of all rounds so far, of which there must be one.
func (s *Sampler) Estimate() Estimate { return s.EstimateAfter(len(s.rounds), s.settings.Variance) }

// EstimateAfter is the result of the first count rounds, under any estimator of
// the variance.
func (s *Sampler) EstimateAfter(count int, variance Variance) Estimate {
	rounds, nan := s.rounds[:count], math.NaN()
	e := Estimate{Value: nan, StdError: nan, Low: nan, High: nan, Evidence: s.evidence(rounds[count-1].Simulations)}
	if e.Census = s.population.finite() && e.Simulations == s.population.Size(); e.Census {
		e.Value, _ = s.population.Census(s.target, func(unit int) []float64 { return s.outputs[s.known[unit]] })
		if finite(e.Value) {
			e.StdError, e.Low, e.High = 0, e.Value, e.Value
		}
		return e
	}
	t, reach := s.totals(rounds), 0.0
	for _, round := range rounds {
		reach += round.Reach
	}
	if e.Unseen = -math.Expm1(math.Log(0.025) / reach); s.target.among && !s.target.linear() && e.InSubset > 0 {
		e.Unseen = min(1, e.Unseen/math.Abs(t[len(t)-1]))
	}
	if value := s.scale() * s.target.h(t); finite(value) && e.InSubset > 0 {
		e.Value = value
	} else {
		return e
	}

	if s.target.rate && !e.Varies {
		e.Value = float64(min(e.NonZero, 1))
	}
	if stdError, freedom := s.stdError(rounds, t, variance); e.Varies && stdError > 0 && finite(stdError) {
		return e.within(s.scale()*stdError, freedom)
	} else if s.target.rate && (!e.Varies || stdError == 0) {
		e.Low, e.High = max(0, e.Value-e.Unseen), min(1, e.Value+e.Unseen)
	}
	return e
}

// within sets the interval, with Student's t on the given degrees of freedom.
func (e Estimate) within(stdError, freedom float64) Estimate {
	e.StdError = max(stdError, 1e-12*math.Abs(e.Value)) // rounding is an error too
	reach := e.StdError * distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(0.975)
	e.Low, e.High = e.Value-reach, e.Value+reach
	return e
}

// Census is the exact θ of a table, from the outputs of every row, and the
// exact counterpart of RandomVariance. Both are NaN where θ does not exist, as
// for a mean over no rows.
func (p *Population) Census(target Target, outputs func(unit int) []float64) (value, randomVariance float64) {
	t := make([]float64, target.size)
	for unit, mass := range p.mass {
		if mass > 0 {
			floats.AddScaled(t, mass, target.y(outputs(unit)))
		}
	}
	scale, gradient := target.scale(p), target.gradient(t)
	if value = scale * target.h(t); !finite(value) {
		return math.NaN(), math.NaN()
	}
	for unit, mass := range p.mass {
		if mass > 0 {
			off := scale * (floats.Dot(gradient, target.y(outputs(unit))) - floats.Dot(gradient, t))
			randomVariance += mass * off * off
		}
	}
	return value, randomVariance
}

// RandomVariance estimates, from the first count rounds, the variance of one
// draw in proportion to the weights: Σ pᵢ·(gᵀ(yᵢ − t))². Divided by a squared
// standard error, it is the number of random draws which that precision costs.
func (s *Sampler) RandomVariance(count int) float64 {
	rounds := s.rounds[:count]
	t := s.totals(rounds)
	gradient, variance, known := s.target.gradient(t), 0.0, 0.0
	for k, share := range s.shares(rounds) {
		variance += share * known
		for i, d := range rounds[k].Draws {
			off := s.scale() * (floats.Dot(gradient, rounds[k].y[i]) - floats.Dot(gradient, t))
			if variance += share * d.Mass * off * off / d.Chance; s.distinct() {
				known += d.Mass * off * off
			}
		}
	}
	return variance
}
