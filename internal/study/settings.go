package study

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/learn"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/setting"
	"github.com/brakerisk/brakerisk/internal/words"
)

// Settings are all that a study depends on, besides its problem.
type Settings struct {
	active.Settings // its Budget is that of every method in Repeat
	Methods         []*Method
	Samples         int // the draws of a method that has no rounds
	Repeats         int
	Explore         float64 // ε, as the user gave it; NaN if not
	// Details asks a report for the diagnostics that it would leave out.
	Details bool
	// Terse spares a study what only the report of a single run shows: the Pareto k̂
	// of the weights, the milder bias that a warning advises, and the ranking and regions of active.
	Terse bool
	// Pictures asks a study to keep, or also compute, what its figures need.
	Pictures bool
}

// Limits on size, far above what a class or a study needs.
const (
	MostSamples                        = 10_000_000_000
	mostRounds, mostRepeats, mostSeeds = 5_000, 100_000, 1e15
	mostJobs, mostInflate              = 1024, 1000
)

// Defaults have the sizes of the published demonstration, and no method.
func Defaults() Settings {
	const samples, repeats = 40_000, 200
	s := Settings{Settings: active.Defaults(), Samples: samples, Repeats: repeats, Explore: math.NaN()}
	s.Jobs = runtime.GOMAXPROCS(0)
	return s
}

// List gives the settings by their names.
func (s *Settings) List() setting.List {
	return setting.List{
		setting.Count("samples", words.New("Draws"), &s.Samples, 1,
			MostSamples).With(words.New("draws for each estimate")),
		setting.Count("budget", words.New("Simulations"), &s.Budget, 1,
			MostSamples).With(words.New("simulations for active sampling")),
		setting.Count("repeats", words.New("how many seeds"), &s.Repeats, 1, mostRepeats),
		setting.Count("seed", words.New("Seed"), &s.Seed, 0, mostSeeds).With(words.New("random seed")),
		setting.Count("jobs", words.New("parallel workers; never changes a result"), &s.Jobs, 1, mostJobs),
		setting.Count("pilot", words.New("Draws in the first round"), &s.Pilot, 2, active.MostBudget).
			With(words.New("draws in the first round (default by budget and inputs)")),
		setting.Count("batch", words.New("Draws in a round"), &s.Batch, 1, active.MostBudget).
			With(words.New("draws in a later round (default: grows with the run)")),
		setting.Float("explore", words.New("Share that explores"), &s.Explore, 0, active.AssistedExplore, 1).
			With(words.New("least share of draws that ignores the model (default 0.3; active-classic 0.1)")),
		setting.Float("inflate", words.New("Factor on the doubt"), &s.Inflate, 0, active.Defaults().Inflate,
			mostInflate).
			With(words.New("factor on the model's error variance")),
		setting.Word("variance", words.New("variance estimator"), &s.Variance, active.WithinRounds, active.Martingale,
			active.Bootstrap),
		setting.Toggle("smooth", words.New("vouch that the outcome has no isolated exceptions, for the narrower interval"), &s.Smooth),
		setting.Toggle("whole-table",
			words.New("vouch that the rows are the whole population, and the simulator is not random, so that a verdict need not allow for the table's own error"),
			&s.WholeTable),
		setting.Toggle("details", words.New("also show the diagnostics"), &s.Details),
		s.MethodsAmong(Methods...), s.model(), s.precision(), s.limit(), s.outcomes(),
	}
}

// MethodsAmong reads a comma-separated list of the allowed methods.
func (s *Settings) MethodsAmong(allowed ...*Method) setting.Setting {
	return setting.Setting{
		Name: "methods", Help: words.New("methods to run"), Choices: Names(allowed),
		Names: func() []string { return Names(s.Methods) },
		Get:   func() string { return strings.Join(Names(s.Methods), ",") },
		Set: func(text string) error {
			s.Methods = nil
			for name := range strings.SplitSeq(text, ",") {
				i, err := setting.Choose("methods", Names(allowed), name)
				if err != nil {
					return err
				}
				if !slices.Contains(s.Methods, allowed[i]) {
					s.Methods = append(s.Methods, allowed[i])
				}
			}
			return nil
		},
	}
}

func (s *Settings) model() setting.Setting {
	var names []string
	for _, learner := range learn.Learners() {
		names = append(names, learner.Name())
	}
	return setting.Setting{
		Name: "model", Label: words.New("learner"), Help: words.New("learner"), Choices: names,
		Get: func() string { return s.Learner.Name() },
		Set: func(text string) error {
			i, err := setting.Choose("model", names, text)
			s.Learner = learn.Learners()[i]
			return err
		},
	}
}

func (s *Settings) precision() setting.Setting {
	return setting.Setting{
		Name: "precision", Help: words.New("stop at this standard error, as in 0.1 or 2%"),
		Get: func() string {
			if s.Goal.Relative {
				return strconv.FormatFloat(100*s.Goal.StdError, 'g', 12, 64) + "%"
			}
			return words.When(s.Goal.StdError > 0, words.Exact(s.Goal.StdError))
		},
		Set: func(text string) error {
			s.Goal = active.Goal{StdError: setting.ParseShare(text), Relative: strings.HasSuffix(text, "%")}
			if s.Goal.StdError > 0 {
				return nil
			}
			return words.New("--precision must be a standard error above 0, such as 0.1 or 2%; got {1}",
				strconv.Quote(text))
		},
	}
}

func (s *Settings) limit() setting.Setting {
	return setting.Setting{
		Name: "limit", Kind: setting.Number, Label: words.New("Limit"),
		Help: words.New("run until the target is shown to lie below or above this, as in 1e-3 or 0.1%; exit 0 only for below"),
		Get:  func() string { return words.Exact(*cmp.Or(s.Limit, new(math.NaN()))) },
		Set: func(text string) error {
			s.Limit = new(words.Round(setting.ParseShare(text), 15)) // 0.7% is 0.007
			if maths.Finite(*s.Limit) {
				return nil
			}
			return words.New("--limit must be a number, such as 1e-3 or 0.1%; got {1}", strconv.Quote(text))
		},
	}
}

func (s *Settings) outcomes() setting.Setting {
	const largest = 1e50 // as of an output
	return setting.Setting{
		Name: "range", Help: words.New("what the outcome of a mean or a total can be, as in 0:130"),
		Get: func() string { return words.When(s.hasRange(), words.Exact(s.Range.Low)+":"+words.Exact(s.Range.High)) },
		Set: func(text string) error {
			low, high, _ := strings.Cut(text, ":")
			s.Range = importance.Interval{Low: setting.ParseNumber(low), High: setting.ParseNumber(high)}
			if s.hasRange() && max(-s.Range.Low, s.Range.High) <= largest {
				return nil
			}
			return words.New("--range takes LOW:HIGH, two numbers that rise, such as 0:130; got {1}",
				strconv.Quote(text))
		},
	}
}

func (s *Settings) hasRange() bool { return s.Range.Low < s.Range.High }

// Resolve refuses settings that conflict, and works out what one implies for another.
// given names those that the user set.
func (s *Settings) Resolve(given []string) error {
	if s.Batch == 1 && s.Variance == active.WithinRounds {
		if slices.Contains(given, "variance") {
			return words.New("--variance design needs --batch 2 or more; use martingale or bootstrap")
		}
		s.Variance = active.Martingale
	}
	if s.Pilot > s.Budget {
		return words.New("--pilot must be at most the --budget of {1}", words.Count(s.Budget))
	}
	return nil
}

// ExploreOf is the ε that a method runs with: the one given, or else its own.
func (s *Settings) ExploreOf(m *Method) float64 {
	if m.HasGuards() && !math.IsNaN(s.Explore) {
		return s.Explore
	}
	return m.explore
}

// isReckless reports whether a guard of active sampling is off, to show what it is for.
func (s *Settings) isReckless() bool {
	const leastExplore = 0.001
	return s.Inflate < 1 || s.Explore < leastExplore
}
