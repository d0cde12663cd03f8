package scenario

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Space is scenarios given by distributions. Each input is a function of a
// standard normal score, so to a sampler every space is N(0, I).
type Space struct {
	Inputs        []Input
	Distributions []Distribution
	mixing        *mat.TriDense // L, where L·Lᵀ is the correlation of the scores; nil for none
}

// Correlated gives the inputs' scores a correlation matrix. It reports false if
// no inputs can be correlated so.
func (s Space) Correlated(correlation mat.Symmetric) (Space, bool) {
	var factors mat.Cholesky
	if !factors.Factorize(correlation) {
		return s, false
	}
	s.mixing = new(mat.TriDense)
	factors.LTo(s.mixing)
	return s, true
}

// At fills in the inputs of the scenario that has the given independent scores.
func (s Space) At(scores, inputs []float64) {
	for j, d := range s.Distributions {
		score := scores[j]
		if s.mixing != nil {
			lower := s.mixing.RawTriangular()
			score = floats.Dot(lower.Data[j*lower.Stride:][:j+1], scores[:j+1])
		}
		inputs[j] = d.At(score)
	}
}

// Draw fills the runs with random scenarios.
func (s Space) Draw(rng *rand.Rand, runs []Run) {
	scores := make([]float64, len(s.Inputs))
	for _, run := range runs {
		for j := range scores {
			scores[j] = rng.NormFloat64()
		}
		s.At(scores, run.Inputs)
	}
}

// Rarity is the squared length of a scenario's independent scores: 0 in the
// middle of the space, and larger the less likely the scenario is. A choice
// adds −2·log of its chance over that of the likeliest one.
func (s Space) Rarity(inputs []float64) (rarity float64) {
	scores := make([]float64, len(inputs))
	for j, d := range s.Distributions {
		if choice, is := d.(Choice); is {
			rarity -= 2 * math.Log(choice.odds(inputs[j]))
			continue
		}
		scores[j] = ScoreAt(d, inputs[j])
		if s.mixing != nil {
			lower := s.mixing.RawTriangular()
			scores[j] = (scores[j] - floats.Dot(lower.Data[j*lower.Stride:][:j], scores[:j])) / s.mixing.At(j, j)
		}
	}
	return rarity + floats.Dot(scores, scores)
}

// ScoreAt reads any rising distribution backwards, by bisection.
func ScoreAt(d Distribution, value float64) float64 {
	low, high := -38.0, 38.0
	for range 30 {
		if middle := (low + high) / 2; d.At(middle) < value {
			low = middle
		} else {
			high = middle
		}
	}
	return high
}
