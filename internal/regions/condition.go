package regions

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// Test compares an input with a number, or with the place of a level.
type Test struct {
	Input      int
	Comparison estimand.Comparison
	Value      float64
}

const above, under, equal, unequal = estimand.Above, estimand.Below, estimand.Equal, estimand.Unequal

func (t Test) holds(value float64) bool {
	switch t.Comparison {
	case above:
		return value > t.Value
	case under:
		return value < t.Value
	}
	return (value == t.Value) == (t.Comparison == equal)
}

// below is the nearest multiple of 10^power that is less than the value.
func below(value, power float64) float64 {
	const rounding = 1e-9
	step := math.Pow(10, power)
	return words.Round((math.Ceil(value/step-rounding)-1)*step, 12) + 0
}

var plainText = regexp.MustCompile(`^\pL[\pL\pN_]*$`)

// writable reports whether --among could read the test.
func writable(input scenario.Input, t Test) bool {
	if strings.ContainsAny(input.Name, "<>=!&|") || !maths.Finite(t.Value) {
		return false
	}
	return !input.Categorical || int(t.Value) < len(input.Levels) && !strings.Contains(input.Levels[int(t.Value)], `"`)
}

// Condition is the region as --among takes it.
func (r Region) Condition(inputs []scenario.Input) string {
	var parts []string
	for _, t := range r.Tests {
		input, value := inputs[t.Input], words.Exact(t.Value+0)
		if input.Categorical {
			value = input.Levels[int(t.Value)]
			_, isTruth := strconv.ParseBool(value)
			if !plainText.MatchString(value) || isTruth == nil {
				value = `"` + value + `"`
			}
		}
		parts = append(parts, input.Name+string(t.Comparison)+value)
	}
	return strings.Join(parts, " and ")
}
