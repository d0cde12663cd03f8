package search

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/scenario"
)

func TestParting(t *testing.T) {
	inf, margins := math.Inf(1), []float64{-1, -1, 1, 1, 1, 1}
	for name, c := range map[string]struct{ values, want []float64 }{
		"hits below":          {[]float64{1, 2, 4, 5, 6, 7}, []float64{-2, -1, 1, 2, 3, 4}},
		"hits above":          {[]float64{7, 6, 4, 3, 2, 1}, []float64{-2, -1, 1, 2, 3, 4}},
		"it stops at a crash": {[]float64{0, 0, 2, 3, 4, 5}, []float64{-inf, -inf, 1, 2, 3, 4}},
		"a stand-in":          {[]float64{1, 2, -1, -1, 4, inf}, []float64{-2, -1, inf, inf, 1, inf}},
		"hits among the rest": {[]float64{1, 5, 2, 4, 6, 7}, nil},
		"a yes or no":         {[]float64{1, 1, 0, 0, 0, 0}, nil},
		"a constant":          {[]float64{3, 3, 3, 3, 3, 3}, nil},
	} {
		got, blur := parting(c.values, margins)
		if !slices.Equal(got, c.want) || got != nil && blur != 1 {
			t.Errorf("%s: %v, %v", name, got, blur)
		}
	}
}

func TestPartingBearsAFewStrays(t *testing.T) {
	values := floats.Span(make([]float64, 40), -19.5, 19.5)
	margins := slices.Clone(values)
	margins[30] = -1
	got, _ := parting(values, margins)
	if got == nil || got[30] != math.Inf(-1) || got[31] != values[31] {
		t.Errorf("one stray: %v", got)
	}
	margins[33], margins[36] = -1, -1
	got, _ = parting(values, margins)
	if got != nil {
		t.Error("three strays of 17 are too many")
	}
}

func TestAStandInOnTheWrongSideIsSetAside(t *testing.T) {
	atLeast, below := estimand.Quantity{Comparison: estimand.AtLeast}, estimand.Quantity{Comparison: estimand.Below, Threshold: 1}
	target := estimand.Rate(estimand.Condition{{atLeast, below}})
	var runs []scenario.Run
	for _, ttc := range []float64{-1, -1, 0.5, 2, 3} {
		runs = append(runs, scenario.Run{Outputs: []float64{ttc}})
	}
	if len(withoutStandIns(runs, &target, atLeast)) != 5 || !reflect.DeepEqual(withoutStandIns(runs, &target, below), runs[2:]) {
		t.Error("only the second test is to lose the runs with -1")
	}
	alone := estimand.Rate(estimand.If(below))
	if len(withoutStandIns(runs, &alone, below)) != 5 {
		t.Error("with no other test they are hits")
	}
}
