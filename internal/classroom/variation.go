package classroom

import (
	"math"
	"slices"
	"strings"

	"github.com/brakerisk/brakerisk/internal/setting"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
)

// mostPoints bounds the values of a sweep.
const mostPoints = 200

// Variation is a numeric setting and the values to give it.
type Variation struct {
	Name   string
	Values []float64
}

// ofBias reports whether it moves along the trade-off between hits and ESS.
func (v Variation) ofBias() bool { return v.Name == "bias" || v.Name == "hit-rate" }

// Vary reads a variation of one of the offered settings. The methods and the
// repeats that suit it stand in, unless they are among the given settings.
func (s *Settings) Vary(text string, offered, given []string) (Variation, error) {
	const tradeOffRepeats = 100
	v, err := parseVariation(text, slices.DeleteFunc(slices.Clone(offered), func(name string) bool {
		return name == "repeats" || slices.Contains(s.UnusedInSweep(), name) ||
			s.List().Named(name).Kind != setting.Number
	}))
	switch {
	case slices.Contains(given, "methods"):
	case v.ofBias():
		s.Methods = []*study.Method{study.WeightedSelf, study.WeightedPlain}
	case slices.Contains(study.LearningSettings, v.Name) || s.Problem != Braking:
		s.Methods = []*study.Method{study.Random, study.ActiveClassic, study.Active}
	}
	if v.ofBias() && !slices.Contains(given, "repeats") {
		s.Repeats = tradeOffRepeats
	}
	return v, err
}

// UnusedInSweep names the settings that a sweep of the problem has no use for.
func (s *Settings) UnusedInSweep() []string {
	if s.Problem == Braking {
		return Braking.Unused()
	}
	return append(s.Problem.Unused(), "samples") // every method spends the budget
}

// IdleInSweep tells of given settings that none of the methods reads.
func (s *Settings) IdleInSweep(v Variation, given []string) []words.Message {
	names := study.LearningSettings
	if s.Problem == Braking {
		names = append(slices.Clip(names), "budget", "samples")
	}
	return s.Idle(append(given, v.Name), names...)
}

// parseVariation reads NAME=FROM:TO:STEP or NAME=A,B,C.
func parseVariation(text string, offered []string) (v Variation, err error) {
	usage := words.New("--vary takes NAME=FROM:TO:STEP or NAME=A,B,C, as in reaction=0.5:2.5:0.25")
	name, values, _ := strings.Cut(strings.ReplaceAll(text, " ", ""), "=")
	name = strings.TrimLeft(name, "-")
	if name == "" {
		return v, usage
	}
	i, err := setting.Choose("vary", offered, either(name == "n", "samples", name))
	if err != nil {
		return v, err
	}
	v.Name = offered[i]
	separator := either(strings.Contains(values, ":"), ":", ",")
	for part := range strings.SplitSeq(values, separator) {
		v.Values = append(v.Values, setting.ParseShare(part))
	}
	switch {
	case slices.ContainsFunc(v.Values, math.IsNaN) || separator == ":" && len(v.Values) != 3:
		return v, usage
	case separator == ":":
		v.Values, err = steps(v.Values[0], v.Values[1], v.Values[2])
	}
	if len(v.Values) > mostPoints {
		return v, words.New("--vary gives more than {1} values; use a larger step or fewer values",
			words.Count(mostPoints))
	}
	return v, err
}

// steps stops one past mostPoints.
func steps(from, to, step float64) (values []float64, err error) {
	if step <= 0 {
		return nil, words.New("--vary needs a step above 0; got {1}", words.Exact(step))
	}
	if to < from {
		return nil, words.New("--vary needs a range that rises; got {1} to {2}", words.Exact(from), words.Exact(to))
	}
	for i := 0.0; i <= (to-from)/step+1e-9 && len(values) <= mostPoints; i++ {
		values = append(values, words.Round(from+i*step, 14)) // 0.3, not 0.30000000000000004
	}
	return values, nil
}

// points gives the settings at each value. given names those that the user set.
func (v Variation) points(s Settings, given []string) ([]Settings, error) {
	if slices.Contains(given, v.Name) {
		return nil, words.New("--vary sets --{1}, so give only one of them", v.Name)
	}
	points := slices.Repeat([]Settings{s}, len(v.Values))
	for i, value := range v.Values {
		err := points[i].List().Named(v.Name).Set(exact(value))
		if err != nil {
			return nil, words.New("--vary: {0}").Because(err)
		}
		err = points[i].Resolve(append(slices.Clip(given), v.Name))
		if err != nil {
			return nil, err
		}
	}
	return points, nil
}
