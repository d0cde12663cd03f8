package settings

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/learn"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/words"
)

// Limits on size, far above what a class or a study needs.
const (
	MostSamples  = 10_000_000_000
	MostBudget   = active.MostBudget // for active methods, which keep every draw
	MostRounds   = 5_000
	MostSteps    = 13 // of a class
	mostBias     = 10
	leastExplore = 0.001
	tiny, huge   = 1e-9, 1e9
)

// The settings.
var (
	Reaction = number(Setting{Name: "reaction", Label: words.New("Reaction time"), Unit: "s"}, 0, 1.1, huge, func(s *Settings) *float64 { return &s.Car.Reaction })
	Mu       = number(Setting{Name: "mu", Label: words.New("Road grip μ")}, tiny, 0.7, huge, func(s *Settings) *float64 { return &s.Car.Mu })
	Gravity  = number(Setting{Name: "gravity", Label: words.New("Gravity"), Unit: "m/s²"}, tiny, 9.81, huge, func(s *Settings) *float64 { return &s.Car.Gravity })
	Road     = preset("road", Mu, []string{"dry", "wet", "snow", "ice"}, []float64{0.7, 0.5, 0.25, 0.1})
	Driver   = preset("driver", Reaction, []string{"alert", "usual", "surprised", "design"}, []float64{0.75, 1.1, 1.5, 2.5})

	GapMin   = number(Setting{Name: "gap-min", Label: words.New("Least gap"), Unit: "m"}, 0, 15, huge, func(s *Settings) *float64 { return &s.Prior.GapMin })
	GapScale = number(Setting{Name: "gap-scale", Label: words.New("Mean gap beyond the least"), Unit: "m"}, tiny, 25, huge, func(s *Settings) *float64 { return &s.Prior.GapScale })
	SpeedSD  = number(Setting{Name: "speed-sd", Label: words.New("Spread of the speed"), Unit: "m/s"}, tiny, 6, huge, func(s *Settings) *float64 { return &s.Prior.SpeedSD })
	Extra    = count(Setting{Name: "extra-inputs", Label: words.New("Inputs that do not matter")}, 0, 48, func(s *Settings) *int { return &s.Prior.Extra })

	BiasGapScale  = number(Setting{Name: "bias-gap-scale", Label: words.New("Proposal: gap beyond the least"), Unit: "m"}, tiny, 5, huge, func(s *Settings) *float64 { return &s.BiasGapScale })
	BiasSpeedMean = number(Setting{Name: "bias-speed-mean", Label: words.New("Proposal: speed"), Unit: "m/s"}, 0, 8, huge, func(s *Settings) *float64 { return &s.BiasSpeedMean })
	BiasSpeedSD   = number(Setting{Name: "bias-speed-sd", Label: words.New("Proposal: spread of the speed"), Unit: "m/s"}, tiny, 6, huge, func(s *Settings) *float64 { return &s.BiasSpeedSD })
	Bias          = number(Setting{Name: "bias", Label: words.New("Bias"), Help: words.New("0 draws from real traffic, 1 from the --bias-* proposal")}, 0, 0.5, mostBias, func(s *Settings) *float64 { return &s.Bias })

	Noise  = number(Setting{Name: "noise", Label: words.New("Noise in y"), Help: words.New("factor on the noise of --problem curve")}, 0, 2, 100, func(s *Settings) *float64 { return &s.Curve.Noise })
	Offset = number(Setting{Name: "offset", Label: words.New("Added to every y"), Help: words.New("added to every y of the curve; below 0, y takes both signs")}, -100, -2, 100, func(s *Settings) *float64 { return &s.Curve.Offset })
	Signal = number(Setting{Name: "signal", Label: words.New("How much x tells"), Help: words.New("share of the curve's outcomes that stay with their x; 0 shuffles all")}, 0, 0.5, 1, func(s *Settings) *float64 { return &s.Curve.Signal })

	Pilot      = count(Setting{Name: "pilot", Label: words.New("Draws in the first round"), Help: words.New("draws in the first round (default by budget and inputs)")}, 2, MostBudget, func(s *Settings) *int { return &s.Active.Pilot })
	Batch      = count(Setting{Name: "batch", Label: words.New("Draws in a round"), Help: words.New("draws in a later round (default: grows with the run)")}, 1, MostBudget, func(s *Settings) *int { return &s.Active.Batch })
	Explore    = number(Setting{Name: "explore", Label: words.New("Share that explores"), Help: words.New("least share of draws that ignores the model (default 0.3; active-classic 0.1)")}, 0, 0.3, 1, func(s *Settings) *float64 { return &s.Explore })
	Inflate    = number(Setting{Name: "inflate", Label: words.New("Factor on the doubt"), Help: words.New("factor on the model's error variance")}, 0, 1.5, 1000, func(s *Settings) *float64 { return &s.Active.Inflate })
	Smooth     = toggle("smooth", words.New("vouch that the outcome has no isolated exceptions, for the narrower interval"), func(s *Settings) *bool { return &s.Active.Smooth })
	WholeTable = toggle("whole-table", words.New("vouch that the rows are the whole population, and the simulator is not random, so that a verdict need not allow for the table's own error"), func(s *Settings) *bool { return &s.Active.WholeTable })
	Details    = toggle("details", words.New("also show the diagnostics"), func(s *Settings) *bool { return &s.Details })

	Samples   = count(Setting{Name: "samples", Label: words.New("Draws"), Help: words.New("draws for each estimate")}, 1, MostSamples, func(s *Settings) *int { return &s.Samples })
	Rounds    = count(Setting{Name: "rounds", Label: words.New("rounds in the table of hit counts")}, 1, 10_000, func(s *Settings) *int { return &s.Rounds })
	RoundSize = count(Setting{Name: "round-size", Label: words.New("draws in each such round")}, 1, 1_000_000, func(s *Settings) *int { return &s.RoundSize })
	Budget    = count(Setting{Name: "budget", Label: words.New("Simulations"), Help: words.New("simulations for active sampling")}, 1, MostSamples, func(s *Settings) *int { return &s.Active.Budget })
	Repeats   = count(Setting{Name: "repeats", Label: words.New("how many seeds")}, 1, 100_000, func(s *Settings) *int { return &s.Repeats })
	Count     = count(Setting{Name: "count", Label: words.New("dangerous scenarios to find")}, 1, 100_000, func(s *Settings) *int { return &s.Count })
	MostDraws = count(Setting{Name: "max-draws", Label: words.New("give up after this many simulations")}, 1, MostSamples, func(s *Settings) *int { return &s.MostDraws })
	Scenarios = count(Setting{Name: "scenarios", Label: words.New("about how many scenarios --problem aeb has")}, 16, 5_000_000, func(s *Settings) *int { return &s.Scenarios })
	Step      = count(Setting{Name: "step", Label: words.New("the step to start at")}, 1, MostSteps, func(s *Settings) *int { return &s.Step })
	Seed      = count(Setting{Name: "seed", Label: words.New("Seed"), Help: words.New("random seed")}, 0, 1e15, func(s *Settings) *uint64 { return &s.Seed })
	Jobs      = count(Setting{Name: "jobs", Label: words.New("parallel workers; never changes a result")}, 1, 1024, func(s *Settings) *int { return &s.Jobs })
)

// The groups that commands offer.
var (
	CarSettings      = []Setting{Reaction, Mu, Gravity, Road, Driver}
	PriorSettings    = []Setting{GapMin, GapScale, SpeedSD}
	ProposalSettings = []Setting{BiasGapScale, BiasSpeedMean, BiasSpeedSD, Bias, HitRate}
	CurveSettings    = []Setting{Shape, Noise, Offset, Signal}
	LearningSettings = []Setting{Model, Pilot, Batch, Explore, Inflate, Variance, Precision, Smooth, Range}
	// World is the braking problem and its proposal.
	World = slices.Concat(CarSettings, PriorSettings, ProposalSettings)
)

// Unused lists the settings that a problem has no use for. One that is not built
// in, such as the empty one, uses none of them.
func (p Problem) Unused() []Setting {
	switch p {
	case Braking:
		return append([]Setting{Scenarios}, CurveSettings...)
	case BlindSpot:
		return slices.Concat([]Setting{Scenarios}, ProposalSettings, CurveSettings)
	case AEB:
		return slices.Concat(PriorSettings, ProposalSettings, CurveSettings, []Setting{Extra})
	case Curve:
		return slices.Concat(World, []Setting{Extra, Scenarios})
	}
	return slices.Concat(World, CurveSettings, []Setting{Extra, Scenarios})
}

var problems = []Problem{Braking, AEB, Curve, BlindSpot}

// BuiltIn chooses a problem.
var BuiltIn = Choice("problem", words.New("a built-in problem"), Names(problems),
	func(s *Settings, i int) { s.Problem = problems[i] }, func(s Settings) string { return string(s.Problem) })

// Shape chooses that of the curve.
var Shape = Choice("shape", words.New("the curve's shape"), []string{"hill", "line"},
	func(s *Settings, i int) { s.Curve.Straight = i == 1 },
	func(s Settings) string {
		if s.Curve.Straight {
			return "line"
		}
		return "hill"
	})

// HitRate asks for the bias that gives a share of hits.
var HitRate = Setting{Name: "hit-rate", Label: words.New("Hit rate"), Help: words.New("sets --bias so that this share of draws hits, as in 20%"), Replaces: "bias"}.numeric(
	func(text string) float64 { share, _ := parseShare(text); return share },
	func(s Settings) float64 {
		if s.HitRate == 0 {
			return math.NaN()
		}
		return s.HitRate
	},
	func(s *Settings, value float64) bool { s.HitRate = value; return value > 0 && value < 1 },
	func(got string) error {
		return words.New("--hit-rate must lie between 0% and 100%, such as 20% or 0.2; got {1}", got)
	})

// Precision is the goal at which to stop.
var Precision = Setting{
	Name: "precision", Help: words.New("stop at this standard error, as in 0.1 or 2%"),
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

// Limit is the value to give a verdict against.
var Limit = Setting{Name: "limit", Help: words.New("run until the target is shown to lie below or above this, as in 1e-3 or 0.1%; exit 0 only for below")}.numeric(
	func(text string) float64 {
		share, _ := parseShare(text)
		return words.Round(share, 15) // 0.7% is 0.007
	},
	func(s Settings) float64 {
		if s.Active.Limit == nil {
			return math.NaN()
		}
		return *s.Active.Limit
	},
	func(s *Settings, value float64) bool {
		s.Active.Limit = &value
		return maths.Finite(value)
	},
	func(got string) error {
		return words.New("--limit must be a number, such as 1e-3 or 0.1%; got {1}", got)
	})

// Range is what an outcome can be.
var Range = Setting{
	Name: "range", Help: words.New("what the outcome of a mean or a total can be, as in 0:130"),
	Set: func(s *Settings, text string) error {
		const largest = 1e50 // as of an output
		low, high, _ := strings.Cut(text, ":")
		given := importance.Interval{Low: parseNumber(low), High: parseNumber(high)}
		if !(-largest <= given.Low && given.Low < given.High && given.High <= largest) {
			return words.New("--range takes LOW:HIGH, two numbers that rise, such as 0:130; got {1}", strconv.Quote(text))
		}
		s.Active.Range = given
		return nil
	},
	Get: func(s Settings) string {
		if s.Active.Range == (importance.Interval{}) {
			return ""
		}
		return words.Exact(s.Active.Range.Low) + ":" + words.Exact(s.Active.Range.High)
	},
}

// Variance chooses the estimator of the variance.
var Variance = Choice("variance", words.New("variance estimator"),
	[]string{active.WithinRounds.String(), active.Martingale.String(), active.Bootstrap.String()},
	func(s *Settings, i int) { s.Active.Variance = active.Variance(i) },
	func(s Settings) string { return s.Active.Variance.String() })

// Model chooses the learner.
var Model = Choice("model", words.New("learner"), modelNames(),
	func(s *Settings, i int) { s.Active.Learner = learn.Learners()[i] },
	func(s Settings) string { return s.Active.Learner.Name() })

func modelNames() (names []string) {
	for _, learner := range learn.Learners() {
		names = append(names, learner.Name())
	}
	return names
}
