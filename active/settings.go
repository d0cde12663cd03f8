package active

import (
	"math"

	"github.com/brakerisk/brakerisk/active/learn"
)

// Method is a variant of the sampling loop.
type Method int

const (
	// Assisted uses the predictions in the estimate, spends its draws on their
	// errors, never draws a row twice, and weighs later rounds more.
	Assisted Method = iota
	// Classic is the method of Imberg et al. (2024): the predictions only steer
	// the draws, which are made with replacement.
	Classic
	// Naive is Classic with no error variance and no guards. It is biased.
	Naive
	// Random draws in proportion to the weights, with replacement, in one round.
	Random
)

// Settings control a run. Start from Defaults.
type Settings struct {
	Method   Method
	Learners []learn.Learner // of several, cross-validation picks one
	Budget   int             // the most draws; a repeated draw counts, but is not simulated again
	Pilot    int             // draws in the first round; 0 for a tenth of the budget, up to 16 + 2 an input
	Batch    int             // draws in a later round; 0 for a fifth of those so far, at least 10
	Explore  float64         // ε, the least share of the draws that ignores the model
	Inflate  float64         // the factor on the model's error variance
	Variance Variance
	Goal     Goal
	Seed     uint64
	Jobs     int // never changes a result
}

// Defaults are the settings that suit a problem of unknown shape.
func Defaults() Settings {
	return Settings{Learners: learn.Learners(), Budget: 2000, Explore: 0.1, Inflate: 1.5, Seed: 1}
}

// Goal is a standard error at which to stop. The zero value never stops a run.
type Goal struct {
	StdError float64
	Relative bool // to the estimate
}

// At is the goal in absolute units, for a given estimate.
func (g Goal) At(estimate float64) float64 {
	if g.Relative {
		return g.StdError * math.Abs(estimate)
	}
	return g.StdError
}

// roundSize is the size of the next round. It never depends on an outcome.
func (s Settings) roundSize(drawn, inputs int) int {
	left, size := s.Budget-drawn, s.Batch
	switch {
	case s.Method == Random:
		return left
	case drawn == 0 && s.Pilot > 0:
		size = s.Pilot
	case drawn == 0:
		size = max(min(s.Budget/10, 16+2*inputs), 10)
	case size == 0:
		if size = max(drawn/5, 10); left < size+size/2 {
			return left
		}
	}
	if left < size || left == size+1 && s.Batch != 1 { // a round of one has no variance
		return left
	}
	return size
}
