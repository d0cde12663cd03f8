// Package classroom is the wing that teaches: the comparison, sweep, find, the two classes,
// the homework and verify. Each keeps its computation beside its report.
package classroom

import (
	"slices"
	"strconv"

	"github.com/brakerisk/brakerisk/internal/classroom/world"
	"github.com/brakerisk/brakerisk/internal/setting"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// Settings add the built-in worlds, and the sizes of the classroom's experiments, to those of a study.
type Settings struct {
	study.Settings

	Problem Problem
	Car     scenario.Car
	Prior   scenario.Traffic
	Curve   world.Curve
	// The proposal lies Bias of the way from the prior to these three.
	BiasGapScale, BiasSpeedMean, BiasSpeedSD float64
	Bias                                     float64
	HitRate                                  float64 // if set, Resolve solves for Bias
	Scenarios                                int     // of the AEB study

	Rounds, RoundSize int // of the trial that counts hits
	Count, MostDraws  int // of a hunt
	Step              int // of a class
}

// Defaults are the settings of the published demonstration.
func Defaults() Settings {
	s := Settings{
		Settings:     study.Defaults(),
		Problem:      Braking,
		Car:          scenario.Car{Reaction: 1.1, Mu: 0.7, Gravity: 9.81},
		Prior:        scenario.Traffic{GapMin: 15, GapScale: 25, SpeedSD: 6},
		Curve:        world.Curve{Noise: 1, Signal: 1},
		BiasGapScale: 5, BiasSpeedMean: 8, BiasSpeedSD: 6, Bias: 1, Scenarios: 50_000,
		Rounds: publishedRounds, RoundSize: publishedRoundSize, Count: 100, MostDraws: 10_000_000, Step: 1,
	}
	s.Methods = []*study.Method{study.Random, study.Biased, study.WeightedSelf, study.WeightedPlain, study.Active}
	return s
}

// The groups of settings that commands offer.
var (
	CarSettings   = []string{"reaction", "mu", "gravity", "road", "driver"}
	PriorSettings = []string{"gap-min", "gap-scale", "speed-sd"}
	CurveSettings = []string{"shape", "noise", "offset", "signal"}
	// World is the braking problem and its proposal.
	World = slices.Concat(CarSettings, PriorSettings, study.ProposalSettings)
)

const (
	tiny, huge = 1e-9, 1e9 // within these no formula overflows
	mostBias   = 10
	mostSteps  = 13 // of a class
)

// List gives the settings by their names, and after them those of the study.
func (s *Settings) List() setting.List {
	preset := func(name, replaces string, value *float64, choices []string, values ...float64) setting.Setting {
		choice := setting.Choice(name, words.New("sets --{1}", replaces), value, choices, values...)
		choice.Replaces = replaces
		return choice
	}
	return append(setting.List{
		setting.Word("problem", words.New("a built-in problem"), &s.Problem, Braking, AEB, Curve, BlindSpot),

		setting.Float("reaction", words.New("Reaction time"), &s.Car.Reaction, 0, 1.1, huge).In("s"),
		setting.Float("mu", words.New("Road grip μ"), &s.Car.Mu, tiny, 0.7, huge),
		setting.Float("gravity", words.New("Gravity"), &s.Car.Gravity, tiny, 9.81, huge).In("m/s²"),
		preset("road", "mu", &s.Car.Mu, []string{"dry", "wet", "snow", "ice"}, 0.7, 0.5, 0.25, 0.1),
		preset("driver", "reaction", &s.Car.Reaction, []string{"alert", "usual", "surprised", "design"}, 0.75,
			1.1, 1.5, 2.5),

		setting.Float("gap-min", words.New("Least gap"), &s.Prior.GapMin, 0, 15, huge).In("m"),
		setting.Float("gap-scale", words.New("Mean gap beyond the least"), &s.Prior.GapScale, tiny, 25, huge).In("m"),
		setting.Float("speed-sd", words.New("Spread of the speed"), &s.Prior.SpeedSD, tiny, 6, huge).In("m/s"),
		setting.Count("extra-inputs", words.New("Inputs that do not matter"), &s.Prior.Extra, 0, scenario.MostInputs-2),

		setting.Float("bias-gap-scale", words.New("Proposal: gap beyond the least"), &s.BiasGapScale, tiny, 5,
			huge).In("m"),
		setting.Float("bias-speed-mean", words.New("Proposal: speed"), &s.BiasSpeedMean, 0, 8, huge).In("m/s"),
		setting.Float("bias-speed-sd", words.New("Proposal: spread of the speed"), &s.BiasSpeedSD, tiny, 6,
			huge).In("m/s"),
		setting.Float("bias", words.New("Bias"), &s.Bias, 0, 0.5, mostBias).
			With(words.New("0 draws from real traffic, 1 from the --bias-* proposal")),
		s.hitRate(),

		setting.Choice("shape", words.New("the curve's shape"), &s.Curve.Straight, []string{"hill", "line"},
			false, true),
		setting.Float("noise", words.New("Noise in y"), &s.Curve.Noise, 0, 2, 100).
			With(words.New("factor on the noise of --problem curve")),
		setting.Float("offset", words.New("Added to every y"), &s.Curve.Offset, -100, -2, 100).
			With(words.New("added to every y of the curve; below 0, y takes both signs")),
		setting.Float("signal", words.New("How much x tells"), &s.Curve.Signal, 0, 0.5, 1).
			With(words.New("share of the curve's outcomes that stay with their x; 0 shuffles all")),
		setting.Count("scenarios", words.New("about how many scenarios --problem aeb has"), &s.Scenarios,
			16, 5_000_000),

		setting.Count("rounds", words.New("rounds in the table of hit counts"), &s.Rounds, 1, 10_000),
		setting.Count("round-size", words.New("draws in each such round"), &s.RoundSize, 1, 1_000_000),
		setting.Count("count", words.New("dangerous scenarios to find"), &s.Count, 1, 100_000),
		setting.Count("max-draws", words.New("give up after this many simulations"), &s.MostDraws, 1,
			study.MostSamples),
		setting.Count("step", words.New("the step to start at"), &s.Step, 1, mostSteps),
	}, s.Settings.List()...)
}

func (s *Settings) hitRate() setting.Setting {
	return setting.Setting{
		Name: "hit-rate", Kind: setting.Number, Replaces: "bias",
		Label: words.New("Hit rate"), Help: words.New("sets --bias so that this share of draws hits, as in 20%"),
		Get: func() string { return when(s.HitRate > 0, exact(s.HitRate)) },
		Set: func(text string) error {
			s.HitRate = setting.ParseShare(text)
			if 0 < s.HitRate && s.HitRate < 1 {
				return nil
			}
			return words.New("--hit-rate must lie between 0% and 100%, such as 20% or 0.2; got {1}",
				strconv.Quote(text))
		},
	}
}

// With is the settings after some flags that the program itself has written, as in "--road ice".
func (s Settings) With(flags string) Settings {
	s.List().MustSet(flags)
	return s
}

// Resolve refuses settings that conflict, and works out what one implies for another.
// given names those that the user set.
func (s *Settings) Resolve(given []string) error {
	for _, one := range s.List() {
		if slices.Contains(given, one.Name) && slices.Contains(given, one.Replaces) {
			return words.New("--{1} sets --{2}, so give only one of them", one.Name, one.Replaces)
		}
	}
	err := s.Settings.Resolve(given)
	switch {
	case err != nil:
	case s.HitRate > 0:
		return s.solveHitRate()
	case !s.proposalInRange():
		return words.New("--bias {1} moves the proposal's scales outside 1e-9 to 1e9; use a smaller one", exact(s.Bias))
	}
	return err
}
