package study

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/active/learn"
	"github.com/brakerisk/brakerisk/internal/words"
)

// Setting is one named part of Settings. The command line, sweeps and the page
// all read and write settings through it.
type Setting struct {
	Name, Help string
	Unit       string
	Numeric    bool
	Choices    []string
	Replaces   string // a setting that this one fixes, and so conflicts with
	Set        func(s *Settings, text string) error
	Get        func(s Settings) string // empty where it is not set
}

// Limits on size, far above what a class or a study needs.
const (
	MostSamples = 10_000_000_000
	MostBudget  = 100_000 // for active methods, which keep every draw
	MostRounds  = 5_000
	mostBias    = 10
	tiny, huge  = 1e-9, 1e9
)

// The settings, in the groups that commands offer.
var (
	CarSettings = []Setting{
		number("reaction", "reaction time", "s", 0, huge, func(s *Settings) *float64 { return &s.Car.Reaction }),
		number("mu", "tyre-road friction", "", tiny, huge, func(s *Settings) *float64 { return &s.Car.Mu }),
		number("gravity", "acceleration of gravity", "m/s²", tiny, huge, func(s *Settings) *float64 { return &s.Car.Gravity }),
		preset("road", "mu", []string{"dry", "wet", "snow", "ice"}, []float64{0.7, 0.5, 0.25, 0.1}, func(s *Settings) *float64 { return &s.Car.Mu }),
		preset("driver", "reaction", []string{"alert", "surprised", "design"}, []float64{0.75, 1.5, 2.5}, func(s *Settings) *float64 { return &s.Car.Reaction }),
	}
	PriorSettings = []Setting{
		number("gap-min", "least gap", "m", 0, huge, func(s *Settings) *float64 { return &s.Prior.GapMin }),
		number("gap-scale", "mean of the gap beyond --gap-min", "m", tiny, huge, func(s *Settings) *float64 { return &s.Prior.GapScale }),
		number("speed-sd", "closing speed is |N(0, sd)|", "m/s", tiny, huge, func(s *Settings) *float64 { return &s.Prior.SpeedSD }),
	}
	ProposalSettings = []Setting{
		number("bias-gap-scale", "the proposal's gap scale", "m", tiny, huge, func(s *Settings) *float64 { return &s.BiasGapScale }),
		number("bias-speed-mean", "the proposal's speed mean", "m/s", 0, huge, func(s *Settings) *float64 { return &s.BiasSpeedMean }),
		number("bias-speed-sd", "the proposal's speed sd", "m/s", tiny, huge, func(s *Settings) *float64 { return &s.BiasSpeedSD }),
		Bias, hitRate,
	}
	LearningSettings = []Setting{
		model,
		count("pilot", "draws in the first round (default by budget and inputs)", 2, MostBudget, func(s *Settings) *int { return &s.Active.Pilot }),
		count("batch", "draws in a later round (default: grows with the run)", 1, MostBudget, func(s *Settings) *int { return &s.Active.Batch }),
		number("explore", "least share of draws that ignores the model", "", 0.001, 1, func(s *Settings) *float64 { return &s.Active.Explore }),
		number("inflate", "factor on the model's error variance", "", 1, 1000, func(s *Settings) *float64 { return &s.Active.Inflate }),
		variance, precision,
	}
	Bias      = number("bias", "0 is the prior, 1 the --bias-* proposal", "", 0, mostBias, func(s *Settings) *float64 { return &s.Bias })
	Samples   = count("samples", "draws for each estimate", 1, MostSamples, func(s *Settings) *int { return &s.Samples })
	Rounds    = count("rounds", "rounds in the table of hit counts", 1, 10_000, func(s *Settings) *int { return &s.Rounds })
	RoundSize = count("round-size", "draws in each such round", 1, 1_000_000, func(s *Settings) *int { return &s.RoundSize })
	Budget    = count("budget", "simulations for active sampling", 1, MostSamples, func(s *Settings) *int { return &s.Active.Budget })
	Repeats   = count("repeats", "how many seeds", 1, 100_000, func(s *Settings) *int { return &s.Repeats })
	Count     = count("count", "dangerous scenarios to find", 1, 100_000, func(s *Settings) *int { return &s.Count })
	MostDraws = count("max-draws", "give up after this many simulations", 1, MostSamples, func(s *Settings) *int { return &s.MostDraws })
	Scenarios = count("scenarios", "about how many scenarios --problem aeb has", 16, 5_000_000, func(s *Settings) *int { return &s.Scenarios })
	Step      = count("step", "the step to start at", 1, LessonSteps, func(s *Settings) *int { return &s.Step })
	Seed      = count("seed", "random seed", 0, 1e15, func(s *Settings) *uint64 { return &s.Seed })
	Jobs      = count("jobs", "parallel workers; never changes a result", 1, 1024, func(s *Settings) *int { return &s.Jobs })
)

var decimal = regexp.MustCompile(`^[+-]?(\d+(_\d+)*\.?\d*|\.\d+)([eE][+-]?\d+)?$`)

// parseNumber takes 0.7, 4e5 and 400_000. Anything else gives NaN.
func parseNumber(text string) float64 {
	value, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	if err != nil || !decimal.MatchString(text) {
		return math.NaN()
	}
	return value + 0 // no −0
}

// parseShare also takes 20%, and reports whether it did.
func parseShare(text string) (value float64, percent bool) {
	if text, percent = strings.CutSuffix(text, "%"); percent {
		return parseNumber(text) / 100, true
	}
	return parseNumber(text), false
}

func number(name, help, unit string, least, most float64, field func(*Settings) *float64) Setting {
	return Setting{
		Name: name, Help: help, Unit: unit, Numeric: true,
		Set: func(s *Settings, text string) error {
			value := parseNumber(text)
			if !(least <= value && value <= most) {
				return words.New("--{1} must be a number from {2} to {3}, such as 0.7; got {4}", name, words.Digits(least, 1), words.Digits(most, 1), strconv.Quote(text))
			}
			*field(s) = value
			return nil
		},
		Get: func(s Settings) string { return words.Exact(*field(&s)) },
	}
}

func count[T int | uint64](name, help string, least, most T, field func(*Settings) *T) Setting {
	return Setting{
		Name: name, Help: help, Numeric: true,
		Set: func(s *Settings, text string) error {
			value := parseNumber(text)
			if !(float64(least) <= value && value <= float64(most)) || value != math.Trunc(value) {
				return words.New("--{1} must be a whole number from {2} to {3}; got {4}", name, words.Count(int(least)), words.Count(int(most)), strconv.Quote(text))
			}
			*field(s) = T(value)
			return nil
		},
		Get: func(s Settings) string {
			if *field(&s) < least {
				return ""
			}
			return words.Exact(float64(*field(&s)))
		},
	}
}

// Choose finds text among the choices of a flag.
func Choose(name string, choices []string, text string) (int, error) {
	i := slices.Index(choices, strings.ToLower(strings.TrimSpace(text)))
	if i < 0 {
		return 0, words.New("--{1} must be one of {2}; got {3}", name, strings.Join(choices, ", "), strconv.Quote(text))
	}
	return i, nil
}

func choice(name, help string, choices []string, set func(*Settings, int), get func(Settings) string) Setting {
	return Setting{
		Name: name, Help: help, Choices: choices, Get: get,
		Set: func(s *Settings, text string) error {
			i, err := Choose(name, choices, text)
			if err == nil {
				set(s, i)
			}
			return err
		},
	}
}

func preset(name, replaces string, choices []string, values []float64, field func(*Settings) *float64) Setting {
	setting := choice(name, "sets --"+replaces, choices, func(s *Settings, i int) { *field(s) = values[i] }, func(s Settings) string {
		if i := slices.Index(values, *field(&s)); i >= 0 {
			return choices[i]
		}
		return ""
	})
	setting.Replaces = replaces
	return setting
}

var hitRate = Setting{
	Name: "hit-rate", Help: "sets --bias so that this share of draws hits, as in 20%", Numeric: true, Replaces: "bias",
	Set: func(s *Settings, text string) error {
		if s.HitRate, _ = parseShare(text); !(s.HitRate > 0 && s.HitRate < 1) {
			return words.New("--hit-rate must lie between 0% and 100%, such as 20% or 0.2; got {1}", strconv.Quote(text))
		}
		return nil
	},
	Get: func(s Settings) string {
		if s.HitRate == 0 {
			return ""
		}
		return words.Exact(s.HitRate)
	},
}

var precision = Setting{
	Name: "precision", Help: "stop at this standard error, as in 0.1 or 2%",
	Set: func(s *Settings, text string) error {
		goal := &s.Active.Goal
		if goal.StdError, goal.Relative = parseShare(text); !(goal.StdError > 0) {
			return words.New("--precision must be a standard error above 0, such as 0.1 or 2%; got {1}", strconv.Quote(text))
		}
		return nil
	},
	Get: func(s Settings) string {
		switch goal := s.Active.Goal; {
		case goal.StdError == 0:
			return ""
		case goal.Relative:
			return strconv.FormatFloat(100*goal.StdError, 'g', 12, 64) + "%"
		default:
			return words.Exact(goal.StdError)
		}
	},
}

var variance = choice("variance", "variance estimator",
	[]string{active.Design.String(), active.Martingale.String(), active.Bootstrap.String()},
	func(s *Settings, i int) { s.Active.Variance = active.Variance(i) },
	func(s Settings) string { return s.Active.Variance.String() })

var model = choice("model", "learner", modelNames(),
	func(s *Settings, i int) {
		if s.Active.Learners = learn.Learners(); i > 0 {
			s.Active.Learners = s.Active.Learners[i-1 : i]
		}
	},
	func(s Settings) string {
		if len(s.Active.Learners) > 1 {
			return "auto"
		}
		return s.Active.Learners[0].Name()
	})

func modelNames() []string {
	names := []string{"auto"}
	for _, learner := range learn.Learners() {
		names = append(names, learner.Name())
	}
	return names
}
