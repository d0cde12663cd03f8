package campaign

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
)

// doubtTests looks for tests that no run could have met, since any system would pass those.
func doubtTests(run study.ActiveRun) (doubts []words.Message) {
	runs, names := slices.Clone(run.Known), run.Question.Outputs
	for _, d := range run.Draws {
		runs = append(runs, d.Run)
	}
	event := ordered(names, run.Target.Event())
	if run.Target.IsVersus() && reflect.DeepEqual(event, ordered(names, run.Target.Second())) {
		doubts = append(doubts, words.New("--versus repeats the condition of --rate; give that of the second system"))
	}
	for _, all := range event {
		for i, test := range all {
			var values []float64
			name, alone := compared(names, test)
			for _, r := range runs {
				if r.Outputs != nil && !math.IsNaN(test.Of(r.Outputs)) {
					values = append(values, value(test, r.Outputs))
				}
			}
			doubts = append(doubts, outOfReach(name, alone, values, test.Against != nil)...)
			if slices.ContainsFunc(all[:i], func(other estimand.Quantity) bool { return excludes(names, test, other) }) {
				column, _, _ := strings.Cut(name, "==")
				doubts = append(doubts, words.New("no value of {1} can meet both of its tests; join them with or in place of and", column))
			}
		}
	}
	return doubts
}

// ordered is the same condition, with two compared columns in the order of their names: b>a becomes a<b.
func ordered(names []string, c estimand.Condition) (same estimand.Condition) {
	mirror := strings.NewReplacer("<", ">", ">", "<")
	for _, all := range c {
		all = slices.Clone(all)
		for i, test := range all {
			if test.Against != nil && names[*test.Against] < names[test.Output] {
				all[i].Output, all[i].Against = *test.Against, &test.Output
				all[i].Comparison = estimand.Comparison(mirror.Replace(string(test.Comparison)))
			}
		}
		same = append(same, all)
	}
	return same
}

// compared names the one value that a test holds against its threshold, and gives the test of that value alone.
func compared(names []string, test estimand.Quantity) (name string, alone estimand.Quantity) {
	name = names[test.Output]
	if test.Against != nil {
		name += "-" + names[*test.Against]
	}
	test.Output, test.Against = 0, nil
	return name, test
}

// value is that one.
func value(test estimand.Quantity, outputs []float64) float64 {
	if test.Against != nil {
		return test.Excess(outputs)
	}
	return outputs[test.Output]
}

func meets(alone estimand.Quantity, value float64) bool { return alone.Of([]float64{value}) == 1 }

// outOfReach doubts a test that no value has met, if the output never varies, is cut off at the
// threshold, or has to equal it. One that is always 0 or 1 is the yes or no of a system that has not failed.
func outOfReach(name string, test estimand.Quantity, values []float64, isDifference bool) []words.Message {
	if len(values) < 2 || test.Comparison == estimand.Unequal || slices.ContainsFunc(values, func(value float64) bool {
		return meets(test, value)
	}) {
		return nil
	}
	least, most := slices.Min(values), slices.Max(values)
	switch {
	case least == most && isDifference:
		return []words.Message{words.New("every run gave {1} = {2}, as if the simulator had not read its scenario", name, words.Exact(least))}
	case least == most && least != 0 && least != 1 && maths.Finite(least):
		return []words.Message{words.New("every run gave {1} = {2}, as if the simulator had not read its scenario. If that is right, name the safe value instead, as in '{1}!={2}'",
			name, words.Exact(least))}
	case least < most && (test.Comparison == estimand.Equal || slices.Contains(values, test.Threshold)):
		return []words.Message{words.New("no run has met {1}, and perhaps none can: {2} went from {3} to {4}. Check the test. If it is right, compare with < or > against a number that no run has",
			name+string(test.Comparison)+words.Exact(test.Threshold), name, strconv.FormatFloat(least, 'g', 4, 64),
			strconv.FormatFloat(most, 'g', 4, 64))}
	}
	return nil
}

// excludes reports whether two tests of one column cannot both hold.
func excludes(names []string, a, b estimand.Quantity) bool {
	nameA, a := compared(names, a)
	nameB, b := compared(names, b)
	columnA, textA, onTextA := strings.Cut(nameA, "==")
	columnB, textB, onTextB := strings.Cut(nameB, "==")
	if columnA != columnB || onTextA != onTextB {
		return false
	}
	if textA != textB { // each output says whether the column holds its text
		return meets(a, 1) && meets(b, 1)
	}
	candidates := []float64{math.Inf(-1), a.Threshold, (a.Threshold + b.Threshold) / 2, b.Threshold, math.Inf(1)}
	return !slices.ContainsFunc(candidates, func(value float64) bool { return meets(a, value) && meets(b, value) })
}
