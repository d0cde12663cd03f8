package active

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Variance is an estimator of the variance of the estimate.
type Variance int

const (
	// Design adds up the spread of the terms within each round.
	Design Variance = iota
	// Martingale uses the spread between the rounds' estimates. It needs
	// MartingaleRounds of them, and gives NaN before.
	Martingale
	// Bootstrap resamples the draws, each with its own term.
	Bootstrap
)

// MartingaleRounds is the fewest rounds that the martingale estimator accepts.
const MartingaleRounds = 20

func (v Variance) String() string { return [...]string{"design", "martingale", "bootstrap"}[v] }

// stdError is √(gᵀΨg), with the degrees of freedom of its t quantile.
//
// When the model is nearly right, a few draws hold all the observed variance,
// and it is usually too small. Two things allow for that. The degrees of
// freedom are twice the number of deviations that matter, (Σd²)²/Σd⁴. And the variance that
// the model foresaw joins in, as one more such deviation.
func (s *Sampler) stdError(rounds []Round, t []float64, estimator Variance) (stdError, freedom float64) {
	shares := s.shares(rounds)
	var deviations [][]float64
	if estimator != Martingale {
		deviations = s.withinRounds(rounds, shares, t)
	} else if len(rounds) >= MartingaleRounds {
		for k, round := range rounds {
			deviations = append(deviations, fromPooled(round, shares[k], t))
		}
	} else {
		return math.NaN(), 0
	}

	gradient := s.target.gradient(t)
	sizes := make([]float64, len(deviations))
	for i, d := range deviations {
		sizes[i] = floats.Dot(gradient, d)
	}
	observed, count := floats.Norm(sizes, 2), 1.0
	if observed > 0 {
		fourths := 0.0
		for _, size := range sizes {
			ratio := size / observed
			fourths += ratio * ratio * ratio * ratio
		}
		count = 1 / fourths
	}
	if estimator == Bootstrap {
		observed = s.bootstrap(deviations, t, len(rounds))
	}
	foreseen := 0.0
	for k, round := range rounds {
		foreseen += shares[k] * shares[k] * round.Forecast
	}
	hindsight := 0.0
	if estimator != Martingale {
		hindsight = s.fallbackVariance(rounds, shares, t)
	}
	return math.Hypot(observed, math.Sqrt(foreseen/(count+1)+hindsight)), max(1, min(2*count, float64(len(deviations)-1)))
}

// inHindsight reports whether round k's variance is judged by the draws of all
// rounds. The classic methods keep their pilot at full weight, and a pilot with
// no hit shows no spread of its own although it holds most of the error.
func (s *Sampler) inHindsight(rounds []Round, k int) bool {
	return s.settings.Method != Assisted && rounds[k].Fallback != "" && rounds[len(rounds)-1].Fallback == ""
}

// fallbackVariance is Σ aₖ²·V/nₖ over those rounds. One draw from the fall-back
// design f has the variance V = Σ (pᵢ·gᵀyᵢ)²/fᵢ − (gᵀt)².
func (s *Sampler) fallbackVariance(rounds []Round, shares, t []float64) float64 {
	gradient := s.target.gradient(t)
	one, factor := -math.Pow(floats.Dot(gradient, t), 2), 0.0
	for k, round := range rounds {
		if s.inHindsight(rounds, k) {
			factor += shares[k] * shares[k] / float64(len(round.Draws))
		}
		for i, d := range round.Draws {
			one += shares[k] * math.Pow(d.Mass*floats.Dot(gradient, round.y[i]), 2) / s.population.fallback[d.Unit] / d.Chance
		}
	}
	if factor == 0 {
		return 0
	}
	return factor * max(one, 0)
}

// withinRounds returns vectors d with Σ d·dᵀ = Σ aₖ²·Sₖ/nₖ: each draw's term,
// less the mean of its round.
func (s *Sampler) withinRounds(rounds []Round, shares, t []float64) (deviations [][]float64) {
	for k, round := range rounds {
		mean, total, count := make([]float64, len(t)), 0.0, 0.0
		for i, d := range round.Draws {
			if left := s.uncertain(d.Chance); left > 0 {
				floats.AddScaled(mean, left, round.terms[i])
				total, count = total+left, count+1
			}
		}
		if shares[k] == 0 || count == 0 || s.inHindsight(rounds, k) {
			continue
		}
		if count == 1 { // a lone draw can only be compared with other rounds
			deviations = append(deviations, fromPooled(round, shares[k], t))
			continue
		}
		for i, d := range round.Draws {
			deviation := slices.Clone(round.terms[i])
			floats.AddScaled(deviation, -1/total, mean)
			floats.Scale(shares[k]*math.Sqrt(s.uncertain(d.Chance)*count/(count-1)), deviation)
			deviations = append(deviations, deviation)
		}
	}
	return deviations
}

// fromPooled is aₖ·(t̂ₖ − t̂), enlarged because t̂ leans towards t̂ₖ by aₖ.
func fromPooled(round Round, share float64, t []float64) []float64 {
	deviation := floats.SubTo(make([]float64, len(t)), round.totals, t)
	floats.Scale(share/math.Sqrt(max(1-share, 1e-9)), deviation)
	return deviation
}

// bootstrap is the standard deviation of h over resamples of the deviations.
func (s *Sampler) bootstrap(deviations [][]float64, t []float64, round int) float64 {
	rng := s.stream(forBootstrap, round)
	values, resampled := make([]float64, 400), make([]float64, len(t))
	for b := range values {
		copy(resampled, t)
		for range deviations {
			for j, d := range deviations[rng.IntN(len(deviations))] {
				resampled[j] += d
			}
		}
		values[b] = s.target.h(resampled)
	}
	return stat.StdDev(values, nil)
}
