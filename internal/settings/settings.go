// Package settings holds everything that a study depends on, with the names, the
// parsing and the limits of each setting, for flags and URLs alike.
package settings

import (
	"math"
	"runtime"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/classroom/world"
	"github.com/brakerisk/brakerisk/scenario"
)

// Settings are everything that a study depends on.
type Settings struct {
	Problem Problem
	Car     scenario.Car
	Prior   scenario.Traffic
	Curve   world.Curve

	// The proposal lies Bias of the way from the prior to these three.
	BiasGapScale, BiasSpeedMean, BiasSpeedSD float64
	Bias                                     float64
	HitRate                                  float64 // if set, Resolve solves for Bias

	Samples, Rounds, RoundSize int
	Repeats                    int
	Count, MostDraws           int // for a hunt
	Scenarios                  int // for the AEB study
	Step                       int // of a class
	Methods                    []Method
	Active                     active.Settings // its Budget is the --budget of every method in repeat
	Explore                    float64         // ε, as the user gave it; NaN if not
	Seed                       uint64
	Jobs                       int

	// Details asks a report for the diagnostics that it would leave out.
	Details bool
	// Terse spares a study what only the report of a single run shows: the Pareto k̂
	// of the weights, the milder bias that a warning advises, and the ranking and regions of active.
	Terse bool
	// Pictures asks a study to keep, or also compute, what its figures need.
	Pictures bool
	// Progress, if set, is told of finished work, from any goroutine.
	Progress func(done, total int)
	// AfterPilot, if set, is told the random draws that the goal would need, while the run goes on.
	AfterPilot func(draws float64)
	// Watch, if set, sees every draw of every method in order.
	Watch func(Method, importance.Draw)
}

// Problem names a built-in problem.
type Problem string

// The built-in problems.
const (
	Braking   Problem = "braking"
	AEB       Problem = "aeb"
	Curve     Problem = "curve"
	BlindSpot Problem = "blindspot"
)

// Defaults are the settings of the published demonstration.
func Defaults() Settings {
	return Settings{
		Problem:      Braking,
		Car:          scenario.Car{Reaction: 1.1, Mu: 0.7, Gravity: 9.81},
		Prior:        scenario.Traffic{GapMin: 15, GapScale: 25, SpeedSD: 6},
		Curve:        world.Curve{Noise: 1, Signal: 1},
		BiasGapScale: 5, BiasSpeedMean: 8, BiasSpeedSD: 6, Bias: 1,
		Samples: 40000, Rounds: 20, RoundSize: 200, Repeats: 200,
		Count: 100, MostDraws: 10_000_000, Scenarios: 50000, Step: 1,
		Methods: []Method{Random, Biased, WeightedSelf, WeightedPlain, Active},
		Active:  active.Defaults(), Explore: math.NaN(), Seed: 1, Jobs: runtime.GOMAXPROCS(0),
	}
}

// Proposal is the distribution of the biased draws. It shifts every extra input,
// as someone would who did not know which inputs matter.
func (s Settings) Proposal() scenario.Traffic {
	full := s.Prior
	if full.GapScale, full.SpeedMean, full.SpeedSD = s.BiasGapScale, s.BiasSpeedMean, s.BiasSpeedSD; full.Extra > 0 {
		full.ExtraMean = 0.5
	}
	return s.Prior.Towards(full, s.Bias)
}

// Risk is the exact risk of the braking problem, or 0 where that underflows.
func (s Settings) Risk() float64 { return scenario.Risk(s.Car, s.Prior) }

// ExactHitRate is the exact share of biased draws that are dangerous.
func (s Settings) ExactHitRate() float64 { return scenario.Risk(s.Car, s.Proposal()) }

// ExploreOf is the ε that a method runs with: the one given, or else its own.
func (s Settings) ExploreOf(m Method) float64 {
	switch {
	case m.HasGuards() && !math.IsNaN(s.Explore):
		return s.Explore
	case m == Active:
		return active.AssistedExplore
	case m == ActiveClassic:
		return active.ClassicExplore
	}
	return 0
}

// Reckless reports whether a guard of active sampling is off, to show what it is for.
func (s Settings) Reckless() bool { return s.Active.Inflate < 1 || s.Explore < leastExplore }

// Tell passes on news of finished work.
func (s Settings) Tell(done, total int) {
	if s.Progress != nil {
		s.Progress(done, total)
	}
}
