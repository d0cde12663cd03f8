// Package study runs the experiments: settings in, results out. It holds the
// one list of methods and the one list of settings.
package study

import (
	"encoding/json"
	"math"
	"runtime"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/scenario"
)

// Settings are everything that a study depends on.
type Settings struct {
	Car   scenario.Car
	Prior scenario.Prior

	// The proposal lies Bias of the way from the prior to these three.
	BiasGapScale, BiasSpeedMean, BiasSpeedSD float64
	Bias                                     float64
	HitRate                                  float64 // if set, Resolve solves for Bias

	Samples, Rounds, RoundSize int
	Repeats                    int
	Count, MostDraws           int // for Find
	Scenarios                  int // for the AEB study
	Step                       int // of the lesson
	Methods                    []Method
	Active                     active.Settings // its Budget is the --budget of every method in Repeat
	Seed                       uint64
	Jobs                       int

	// Pictures asks a study to keep, or also compute, what its figures need.
	Pictures bool
	// Progress, if set, is told of finished work, from any goroutine.
	Progress func(done, total int)
	// AfterPilot, if set, is told the random draws that the goal would need, while the run goes on.
	AfterPilot func(draws float64)
}

// Defaults are the settings of the published demonstration.
func Defaults() Settings {
	return Settings{
		Car:          scenario.Car{Reaction: 1.1, Mu: 0.7, Gravity: 9.81},
		Prior:        scenario.Prior{GapMin: 15, GapScale: 25, SpeedSD: 6},
		BiasGapScale: 5, BiasSpeedMean: 8, BiasSpeedSD: 6, Bias: 1,
		Samples: 40000, Rounds: 20, RoundSize: 200, Repeats: 200,
		Count: 100, MostDraws: 10_000_000, Scenarios: 50000, Step: 1,
		Methods: []Method{Random, Biased, WeightedSelf, WeightedPlain, Active},
		Active:  active.Defaults(), Seed: 1, Jobs: runtime.GOMAXPROCS(0),
	}
}

// Proposal is the distribution of the biased draws.
func (s Settings) Proposal() importance.Biased {
	full := importance.Biased{Prior: s.Prior, GapScale: s.BiasGapScale, SpeedMean: s.BiasSpeedMean, SpeedSD: s.BiasSpeedSD}
	return full.Scaled(s.Bias)
}

// Risk is the exact risk, or 0 where that underflows.
func (s Settings) Risk() float64 { return scenario.Risk(s.Car, s.Prior.Traffic()) }

// ExactHitRate is the exact share of biased draws that are dangerous.
func (s Settings) ExactHitRate() float64 { return scenario.Risk(s.Car, s.Proposal().Traffic()) }

func (s Settings) progress(done, total int) {
	if s.Progress != nil {
		s.Progress(done, total)
	}
}

// Number is a figure that may not exist: NaN in Go, null in JSON.
type Number float64

var none = Number(math.NaN())

// Exists reports whether n is finite.
func (n Number) Exists() bool { return !math.IsNaN(float64(n)) && !math.IsInf(float64(n), 0) }

// MarshalJSON implements json.Marshaler.
func (n Number) MarshalJSON() ([]byte, error) {
	if !n.Exists() {
		return []byte("null"), nil
	}
	return json.Marshal(float64(n))
}
