package active_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/scenario"
)

func ExampleEstimate() {
	space := scenario.Space{Distributions: []scenario.Distribution{
		scenario.Normal{Mean: 51, SD: 8}, // the gap, in m
		scenario.Normal{Mean: 20, SD: 6}, // the distance that the car needs to stop
	}}
	margin := func(x []float64) float64 { return x[0] - x[1] }
	e, err := active.Estimate(context.Background(), space, margin, active.Options{Budget: 100, Smooth: true})
	if err != nil {
		panic(err)
	}
	fmt.Printf("%.1g, from %d runs\n", e.Value, e.Simulations)
	// Output: 0.001, from 100 runs
}

// This simulator can fail, and runs four scenarios at once. The true risk is 0.1%.
func ExampleEstimate_limit() {
	space := scenario.Space{Distributions: []scenario.Distribution{scenario.Normal{Mean: 51, SD: 8}, scenario.Normal{Mean: 20, SD: 6}}}
	margin := func(x []float64) (float64, error) {
		if x[0] > 1000 {
			return 0, errors.New("the road is not that long")
		}
		return x[0] - x[1], nil
	}
	e, err := active.Estimate(context.Background(), space, margin, active.Options{Limit: new(0.05), Jobs: 4})
	if err != nil {
		panic(err)
	}
	fmt.Println(e.Limit.Side, e.Limit.Limit)
	// Output: below 0.05
}

var bell = scenario.Space{Distributions: []scenario.Distribution{scenario.Normal{Mean: 1, SD: 1}}}

func TestASimulatorsErrorEndsTheStudy(t *testing.T) {
	diverged, calls := errors.New("diverged"), 0
	e, err := active.Estimate(t.Context(), bell, func([]float64) (float64, error) {
		calls++
		return 1, diverged
	}, active.Options{Limit: new(0.5)})
	if !errors.Is(err, diverged) || e.Limit != nil || calls != 1 {
		t.Errorf("after %d calls: %+v, %v", calls, e, err)
	}
}

// The first run waits for a second, which only another job can start.
func TestJobsRunAtOnceAndChangeNothing(t *testing.T) {
	var calls atomic.Int64
	second := make(chan struct{})
	o := active.Options{Budget: 60, Limit: new(0.6)}
	inTurn, _ := active.Estimate(t.Context(), bell, func(x []float64) float64 { return x[0] }, o)
	o.Jobs = 2
	atOnce, err := active.Estimate(t.Context(), bell, func(x []float64) float64 {
		switch calls.Add(1) {
		case 1:
			<-second
		case 2:
			close(second)
		}
		return x[0]
	}, o)
	if err != nil || atOnce.Value != inTurn.Value || atOnce.Limit.Side != importance.Below {
		t.Errorf("got %+v and %v, and in turn %+v", atOnce, err, inTurn)
	}
}

func TestAnEstimateIsJSONWithWordsForItsWarnings(t *testing.T) {
	e, _ := active.Estimate(t.Context(), bell, func([]float64) float64 { return 1 }, active.Options{Budget: 20, Limit: new(0.01)})
	text, err := json.Marshal(e)
	for _, want := range []string{`"ess":null`, `"more_runs":null`, `"verdict":"undecided"`, `"warnings":["no hit in 20 runs`} {
		if err != nil || !strings.Contains(string(text), want) {
			t.Errorf("%s is not in %s; error %v", want, text, err)
		}
	}
}

func TestEstimateRefusesWhatItCannotUse(t *testing.T) {
	of := func(d ...scenario.Distribution) scenario.Space { return scenario.Space{Distributions: d} }
	sound, first := of(scenario.Normal{SD: 1}), func(x []float64) float64 { return x[0] }
	for want, c := range map[string]struct {
		space     scenario.Space
		simulator func([]float64) float64
		options   active.Options
	}{
		"0 distributions":        {of(), first, active.Options{}},
		"input x1":               {of(nil), first, active.Options{}},
		"input x2":               {of(scenario.Uniform{Max: 1}, scenario.Normal{Mean: 3}), first, active.Options{}},
		"scenario.Choice":        {of(scenario.Choice{}), first, active.Options{}},
		"scenario.Histogram":     {of(scenario.NewHistogram([]float64{0, 1}, []float64{0})), first, active.Options{}},
		"scenario.Shifted":       {of(scenario.Shifted{By: 1}), first, active.Options{}},
		"another number":         {scenario.Space{Inputs: make([]scenario.Input, 2), Distributions: sound.Distributions}, first, active.Options{}},
		"simulator is nil":       {sound, nil, active.Options{}},
		"Budget is -1":           {sound, first, active.Options{Budget: -1}},
		"Jobs is -1":             {sound, first, active.Options{Jobs: -1}},
		"between 0 and 1":        {sound, first, active.Options{Limit: new(2.0)}},
		"needs a Range":          {sound, first, active.Options{Mean: true, Limit: new(2.0)}},
		"gave NaN for the input": {sound, func(x []float64) float64 { return math.Sqrt(x[0]) }, active.Options{}},
		"gave +Inf":              {sound, func([]float64) float64 { return math.Inf(1) }, active.Options{Mean: true}},
	} {
		if _, err := active.Estimate(t.Context(), c.space, c.simulator, c.options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := active.Estimate(ctx, sound, first, active.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestEstimateOfAMean(t *testing.T) {
	space := scenario.Space{Distributions: []scenario.Distribution{scenario.Uniform{Max: 3}}}
	spoiling := func(x []float64) float64 {
		x[0] *= x[0]
		return x[0]
	}
	for _, budget := range []int{1, 2, 11, 60} {
		e, err := active.Estimate(t.Context(), space, spoiling, active.Options{Mean: true, Budget: budget})
		if err != nil || e.Simulations != budget || budget == 60 && math.Abs(e.Value-3) > 0.01 {
			t.Errorf("got %+v, %v", e, err)
		}
		if budget == 1 && !strings.Contains(fmt.Sprint(e.Warnings), "same outcome") {
			t.Errorf("the warnings read %v", e.Warnings)
		}
	}
}
