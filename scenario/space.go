package scenario

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Space is scenarios given by distributions. Each input is a function of a
// standard normal score, so to a sampler every space is N(0, I).
type Space struct {
	Inputs        []Input // their names and units; may be left out
	Distributions []Distribution
	mixing        *mat.TriDense // L, where L·Lᵀ is the correlation of the scores; nil for none
}

// MostInputs is the limit on those of a space.
const MostInputs = 50

// Check refuses a space that cannot be drawn from, or that has another number of inputs.
func (s Space) Check(inputs int) error {
	count := len(s.Distributions)
	switch {
	case count == 0 || count > MostInputs:
		return fmt.Errorf("the space has %d distributions; it needs 1 to %d", count, MostInputs)
	case inputs != count || s.mixing != nil && s.mixing.RawTriangular().N != count:
		return fmt.Errorf("the space has %d distributions, but the Inputs or the correlations are for another number", count)
	}
	for j, d := range s.Distributions {
		if !sound(d) {
			return fmt.Errorf("input x%d: %#v is no distribution; check its parameters", j+1, d)
		}
	}
	return nil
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
		mean, sd := s.given(scores[:j])
		inputs[j] = d.At(mean + sd*scores[j])
	}
}

// given is the distribution of an input's score, given the independent scores before it.
func (s Space) given(earlier []float64) (mean, sd float64) {
	if s.mixing == nil {
		return 0, 1
	}
	lower, j := s.mixing.RawTriangular(), len(earlier)
	return floats.Dot(lower.Data[j*lower.Stride:][:j], earlier), s.mixing.At(j, j)
}

// Balanced is like At, but a rare value of a choice comes up more often than it occurs.
// The weight is the likelihood ratio that undoes this. Each of k choices is even one
// time in k + 1, so the weight is at most (1 + 1/k)^k, which is less than e.
func (s Space) Balanced(scores, inputs []float64) (weight float64) {
	choices := 0.0
	for _, d := range s.Distributions {
		if choice, is := d.(Choice); is && len(choice.values) > 1 {
			choices++
		}
	}
	scores, weight = slices.Clone(scores), 1
	for j, d := range s.Distributions {
		mean, sd := s.given(scores[:j])
		if choice, is := d.(Choice); is {
			var ratio float64
			scores[j], ratio = choice.balance(scores[j], mean, sd, 1/(choices+1))
			weight *= ratio
		}
		inputs[j] = d.At(mean + sd*scores[j])
	}
	return weight
}

// Draw fills the runs with random scenarios.
func (s Space) Draw(rng *rand.Rand, runs []Run) {
	scores := make([]float64, len(s.Distributions))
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
		mean, sd := s.given(scores[:j])
		scores[j] = (ScoreAt(d, inputs[j]) - mean) / sd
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
