package classroom

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
)

func numbersIn(text string) (x []float64) {
	for _, digits := range regexp.MustCompile(`\d[\d,]*(\.\d+)?(e-\d+)?`).FindAllString(text, -1) {
		value, _ := strconv.ParseFloat(strings.ReplaceAll(digits, ",", ""), 64)
		x = append(x, value)
	}
	return x
}

// Each working is done again, from the numbers that the question and the key print.
func TestTheKeysWorkingIsRight(t *testing.T) {
	t.Parallel()
	normal := func(x float64) float64 { return math.Exp(-x * x / 72) }
	workings := map[int]func(q, a []float64) (printed, right []float64){
		1: func(_, a []float64) (_, _ []float64) { return a[3:4], []float64{0.75*a[0] + a[0]*a[0]/13.734} },
		2: func(q, a []float64) (_, _ []float64) {
			return []float64{a[4], a[len(a)-2]}, []float64{100 * math.Exp(-1000/q[0]), 2.996 * q[0]}
		},
		3: func(q, a []float64) (_, _ []float64) {
			return a[4:5], []float64{math.Exp((q[0]-15)*(0.2-0.04)) / 5 * 2 * normal(q[1]) / (normal(q[1]-8) + normal(q[1]+8))}
		},
		4: func(q, a []float64) (_, _ []float64) {
			return []float64{a[2], a[6]}, []float64{q[0], (1 - q[0]) / (q[0]/q[1] - q[0])}
		},
		5: func(_, a []float64) (_, _ []float64) {
			return a[3:6], []float64{100 * a[1] / a[0], a[1] / 10, a[0] * a[0] / a[2]}
		},
		8: func(q, a []float64) (_, _ []float64) {
			return []float64{a[2], a[23]}, []float64{100 * q[0] / (q[0] + q[4]), 100 * q[3] / (q[3] + 2)}
		},
		9: func(q, a []float64) (_, _ []float64) {
			return []float64{a[0], a[2], a[5], a[6]}, []float64{q[0] / 2 / q[4], (q[0] + q[1]) / 2, (q[2] + q[3]) / 2, (q[0] + q[1]) / 2}
		},
		11: func(q, a []float64) (_, _ []float64) {
			draws := 0.0
			for wealth := 1.0; wealth < 25; wealth /= 1 - q[1]/100 {
				draws++
			}
			return a[7:8], []float64{draws}
		},
	}
	for seed := range uint64(20) {
		if seed > 1 && testing.Short() {
			break
		}
		s := Defaults()
		s.Seed = seed
		h := s.Homework(english, true)
		for i, e := range h.Exercises {
			if e.Answer == "" || broken.MatchString(e.Question+e.Answer) || strings.Contains(e.Answer, " "+words.None) {
				t.Errorf("%+v", e)
			}
			if workings[i+1] == nil {
				continue
			}
			printed, right := workings[i+1](numbersIn(e.Question), numbersIn(e.Answer))
			for k := range right {
				if math.Abs(printed[k]/right[k]-1) > 0.005 {
					t.Errorf("%v should be %v in %+v", printed, right, e)
				}
			}
		}
		flags := func(number int) string { return strings.TrimPrefix(h.Exercises[number-1].Command, "brakerisk ") }
		blind := h.run(strings.TrimPrefix(flags(10), "active "))
		if !h.compare(flags(6)).Of(study.WeightedSelf).Untrusted() || h.compare(flags(7)).Of(study.WeightedPlain).Warnings == nil || !blind.Cautious.Covers(blind.Exact) {
			t.Errorf("a judgement of seed %d is wrong", seed)
		}
	}
}
