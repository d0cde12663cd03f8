package importance_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/scenario"
)

var (
	car     = scenario.Car{Reaction: 1.1, Mu: 0.7, Gravity: 9.81}
	traffic = scenario.Traffic{GapMin: 15, GapScale: 25, SpeedSD: 6}
	// braking asks how often the car cannot stop. The exact answer is 3.4%.
	braking = importance.Experiment{Inputs: 2, Outputs: 1, Target: importance.Negative, Simulate: car.Simulate, Simulations: 40_000}
)

func show(e importance.Estimate, err error) {
	if err != nil {
		panic(err)
	}
	fmt.Printf("%.2f%%, within %.2f to %.2f%%\n", 100*e.Value, 100*e.Low, 100*e.High)
}

func ExampleRandom() {
	show(importance.Random(context.Background(), braking, traffic))
	// Output: 3.31%, within 3.14 to 3.49%
}

func ExampleWeigh() {
	fastAndClose := scenario.Traffic{GapMin: 15, GapScale: 5, SpeedMean: 8, SpeedSD: 6}
	drawn, err := importance.Weigh(context.Background(), braking, &traffic, &fastAndClose)
	if err != nil {
		panic(err)
	}
	show(drawn.Plain(), nil)
	// Output: 3.37%, within 3.31 to 3.44%
}

func ExampleStratified() {
	show(importance.Stratified(context.Background(), braking, traffic.Space()))
	// Output: 3.36%, within 3.36 to 3.36%
}

// The control is the speed's square, less its known mean.
func ExampleControl() {
	fast := importance.Controls{Count: 1, Of: func(inputs, c []float64) { c[0] = inputs[1]*inputs[1] - 36 }}
	show(importance.Control(context.Background(), braking, traffic, fast))
	// Output: 3.38%, within 3.23 to 3.53%
}

// The reaction distance is in proportion to the speed, whose mean is known.
func ExampleProportional() {
	speeds := scenario.Space{Distributions: []scenario.Distribution{scenario.Uniform{Max: 30}}}
	e := importance.Experiment{Inputs: 1, Outputs: 1, Target: importance.Mean(0), Simulations: 10}
	e.Simulate = func(_ context.Context, runs []scenario.Run) error {
		for _, run := range runs {
			run.Outputs[0] = car.ReactionDistance(run.Inputs[0])
		}
		return nil
	}
	distance, err := importance.Proportional(context.Background(), e, speeds, 15)
	fmt.Printf("%.1f m, %v\n", distance.Value, err)
	// Output: 16.5 m, <nil>
}

func ExampleTuned() {
	e, _, _, err := importance.Tuned(context.Background(), braking, traffic.Space())
	show(e, err)
	// Output: 3.36%, within 3.35 to 3.37%
}

func TestBadParametersAreErrors(t *testing.T) {
	with := func(change func(*importance.Experiment)) importance.Experiment {
		e := braking
		change(&e)
		return e
	}
	random := func(e importance.Experiment, from importance.Drawer) error {
		_, err := importance.Random(t.Context(), e, from)
		return err
	}
	weigh := func(e importance.Experiment, prior importance.Distribution, from importance.Proposal) error {
		_, err := importance.Weigh(t.Context(), e, prior, from)
		return err
	}
	_, _, _, tooFew := importance.Tuned(t.Context(), with(func(e *importance.Experiment) { e.Simulations = 3 }), traffic.Space())
	_, threeInputs := importance.Stratified(t.Context(), with(func(e *importance.Experiment) { e.Inputs = 3 }), scenario.Traffic{GapScale: 1, SpeedSD: 1, Extra: 1}.Space())
	_, noControls := importance.Control(t.Context(), braking, traffic, importance.Controls{Count: 1})
	for want, err := range map[string]error{
		"its Simulate":       random(importance.Experiment{}, traffic),
		"at least 1 Sim":     random(with(func(e *importance.Experiment) { e.Simulations = -1 }), traffic),
		"the 0 Outputs":      random(with(func(e *importance.Experiment) { e.Outputs = 0 }), traffic),
		"inputs; got 0":      random(with(func(e *importance.Experiment) { e.Inputs = 0 }), traffic),
		"is nil":             random(braking, nil),
		"0 distributions":    random(braking, scenario.Space{}),
		"a weight for each":  random(braking, scenario.Table{}),
		"needs a rate":       weigh(with(func(e *importance.Experiment) { e.Target = importance.Mean(0) }), &traffic, &traffic),
		"GapScale":           weigh(braking, &scenario.Traffic{}, &traffic),
		"the Share is 2":     weigh(braking, &traffic, importance.Defensive{Prior: &traffic, Aimed: &traffic, Share: 2}),
		"a distribution is":  weigh(braking, &traffic, importance.Defensive{Prior: &traffic}),
		"at least 40":        tooFew,
		"for another number": threeInputs,
		"their function":     noControls,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
}
