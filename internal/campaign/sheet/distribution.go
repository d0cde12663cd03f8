package sheet

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

const distributions = "normal, lognormal, gumbel, uniform, loguniform, triangular, beta, exponential, weibull, histogram, choice, constant"

// distribution reads that of an input, and its levels if it is categorical.
// What it returns means nothing once the section has an error.
func (s *section) distribution() (scenario.Distribution, []Cell) {
	kind := strings.ToLower(strings.TrimSpace(s.text("distribution", "")))
	s.defined = append(s.defined, kind)
	var d scenario.Continuous
	switch kind {
	case "normal":
		d = scenario.Normal{Mean: s.number("mean"), SD: s.positive("sd")}
	case "lognormal":
		d = scenario.LogNormal{Mean: s.positive("mean"), SD: s.positive("sd")}
	case "gumbel":
		d = scenario.Gumbel{Mean: s.number("mean"), SD: s.positive("sd")}
	case "uniform":
		least, most, shift := s.ends(s.number("min"), s.number("max"))
		return scenario.Shifted{Continuous: scenario.Uniform{Min: least, Max: most}, By: shift}, nil
	case "loguniform":
		least, most, shift := s.ends(s.positive("min"), s.number("max"))
		return scenario.Shifted{Continuous: scenario.LogUniform{Min: least, Max: most}, By: shift}, nil
	case "triangular":
		least, most, shift := s.ends(s.number("min"), s.number("max"))
		mode := s.number("mode")
		s.require(least <= mode && mode <= most, words.New("mode must lie from min to max"))
		return scenario.Triangular{Min: least + shift, Mode: mode + shift, Max: most + shift}, nil
	case "beta":
		alpha, beta := s.shape("alpha"), s.shape("beta")
		least, most, shift := s.ends(s.optional("min", 0), s.optional("max", 1))
		return scenario.Beta{Alpha: alpha, Beta: beta, Min: least + shift, Max: most + shift}, nil
	case "exponential":
		d = scenario.Exponential{Mean: s.positive("mean")}
	case "weibull":
		d = scenario.Weibull{Shape: s.positive("shape"), Scale: s.positive("scale")}
	case "histogram":
		d = s.histogram()
	case "choice":
		var values []literal
		s.decode("values", &values, words.New("values takes a list of numbers or texts, as in [\"dry\", \"wet\"]"))
		s.require(len(values) > 0 && len(values) <= MostLevels, words.New("values must list 1 to {1} numbers or texts", words.Count(MostLevels)))
		return s.choice(values, s.weights(len(values)))
	case "constant":
		values := make([]literal, 1)
		s.require(s.decode("value", &values[0], words.New("value takes a number or a text")), words.New("{1} is missing", "value"))
		return s.choice(values, []float64{1})
	default:
		s.require(false, words.New("distribution must be one of {1}; got {2}", distributions, Quote(kind)))
		s.asked = slices.Collect(maps.Keys(s.keys)) // which keys belong is unknown
		return nil, nil
	}
	return s.bounded(scenario.Shifted{Continuous: d, By: s.optional("shift", 0)}), nil
}

// ends checks those of a distribution that has two, and reads the shift that moves them.
func (s *section) ends(least, most float64) (_, _, shift float64) {
	s.require(least < most, words.New("min must be below max"))
	return least, most, s.optional("shift", 0)
}

// shape reads one of a beta distribution, whose quantiles are precise within these limits.
func (s *section) shape(key string) float64 {
	const least, most = 0.1, 1e6
	value := s.number(key)
	s.require(least <= value && value <= most, words.New("{1} must lie from 0.1 to 1e6", key))
	return value
}

func (s *section) bounds() (least, most float64) {
	least, most = s.optional("min", math.Inf(-1)), s.optional("max", math.Inf(1))
	s.require(least < most, words.New("min must be below max"))
	return least, most
}

func (s *section) bounded(whole scenario.Continuous) (d scenario.Distribution) {
	least, most := s.bounds()
	d = whole
	if s.err != nil {
		return nil
	}
	if !math.IsInf(least, 0) || !math.IsInf(most, 0) {
		truncated, ok := scenario.Truncate(whole, least, most)
		s.require(ok, words.New("next to none of its values lie between min and max, which apply after any shift"))
		d = truncated
	}
	const farthest = 12 // a score that is rarer than any risk that can be estimated
	s.require(s.err != nil || math.Abs(d.At(-farthest)) <= Largest && math.Abs(d.At(farthest)) <= Largest, words.New("its values can go beyond 1e50; check its parameters, or give it a max"))
	return d
}

func (s *section) histogram() scenario.Continuous {
	edges, _ := s.numbers("edges")
	s.require(len(edges) >= 2 && slices.IsSorted(edges) && len(slices.Compact(slices.Clone(edges))) == len(edges), words.New("edges must list two or more numbers, each above the one before"))
	if weights := s.weights(len(edges) - 1); s.err == nil {
		return scenario.NewHistogram(edges, weights)
	}
	return nil
}

// weights are equal unless they are given.
func (s *section) weights(count int) []float64 {
	weights, found := s.numbers("weights")
	if !found {
		return slices.Repeat([]float64{1}, max(count, 0))
	}
	s.require(len(weights) == count, words.New("weights must list {1} numbers, one for each value or bin; it has {2}", words.Count(count), words.Count(len(weights))))
	s.require(len(weights) > 0 && slices.Min(weights) >= 0 && slices.Max(weights) > 0, words.New("no weight may be negative, and one must be above 0"))
	return weights
}

// literal is a value of a choice.
type literal struct {
	Cell
	number  float64
	numeric bool
}

func (l *literal) UnmarshalTOML(value any) error {
	switch v := value.(type) {
	case string:
		l.Cell = Cell{v, true}
	case bool:
		l.Text = strconv.FormatBool(v)
	case int64:
		*l = literal{Cell{Text: strconv.FormatInt(v, 10)}, float64(v), true}
	case float64:
		*l = literal{NumberCell(v), v, true}
	default:
		return errors.ErrUnsupported
	}
	return nil
}

// choice is numeric if all its values are. Otherwise they are levels.
func (s *section) choice(values []literal, weights []float64) (scenario.Distribution, []Cell) {
	var levels []Cell
	var numbers []float64
	const exactUpTo = 1 << 53
	seen, numeric := map[string]bool{}, true
	s.whole = map[float64]Cell{}
	for i, value := range values {
		s.require(math.Abs(value.number) <= Largest, words.New("{1} must be a number within ±1e50", "value"))
		s.require(!seen[fold(value.Text)], words.New("the value {1} is listed twice", Quote(value.Text)))
		seen[fold(value.Text)], numeric = true, numeric && value.numeric
		if math.Abs(value.number) >= exactUpTo { // two that round alike can only be labels
			numeric = numeric && s.whole[value.number].Text == ""
			s.whole[value.number] = value.Cell
		}
		levels, numbers, s.defined = append(levels, value.Cell), append(numbers, float64(i)), append(s.defined, "value "+value.Text)
	}
	if numeric {
		return s.numericChoice(values, weights), nil
	}
	if s.err != nil {
		return nil, nil
	}
	return scenario.NewChoice(numbers, weights), levels
}

// numericChoice sorts the values, so that a higher score gives a higher one, as a correlation assumes.
func (s *section) numericChoice(values []literal, weights []float64) scenario.Distribution {
	shift := s.optional("shift", 0)
	least, most := s.bounds()
	if s.err != nil {
		return nil
	}
	var order []int
	for i, value := range values {
		slack := rounding * max(math.Abs(value.number), math.Abs(shift)) // 1.1 + 0.1 is a hair over 1.2
		if weights[i] > 0 && value.number+shift >= least-slack && value.number+shift <= most+slack {
			order = append(order, i)
		}
	}
	s.require(len(order) > 0, words.New("next to none of its values lie between min and max, which apply after any shift"))
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(values[a].number, values[b].number) })
	var kept, keptWeights []float64
	for _, i := range order {
		kept, keptWeights = append(kept, min(max(values[i].number+shift, least), most)), append(keptWeights, weights[i])
	}
	return scenario.NewChoice(kept, keptWeights)
}
