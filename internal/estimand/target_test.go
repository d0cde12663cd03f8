package estimand

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
)

func TestGradients(t *testing.T) {
	for _, target := range []Target{Mean(0), Total(0, 7), Ratio(0, 1), Versus(Negative.Event(), Negative.Event()), Slope(0, 1)} {
		at := []float64{0.7, 1.9, 1.1, 2.3, 0.9}[:target.Size()]
		if got, want := target.Gradient(at), fd.Gradient(nil, target.Value, at, &fd.Settings{Formula: fd.Central}); !floats.EqualApprox(got, want, 1e-6) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestAConditionAndItsMarginAgree(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	target := Rate(Condition{{{Output: 0, Comparison: AtMost, Threshold: 1}, {Output: 1, Comparison: Unequal}}, {{Output: 2, Comparison: Above, Threshold: 1}}})
	for range 200 {
		x := []float64{float64(rng.IntN(3)), float64(rng.IntN(3)), float64(rng.IntN(3))}
		if want := x[0] <= 1 && x[1] != 0 || x[2] > 1; (target.Outcome(x)[0] == 1) != want || (target.Margin(x) < 0) != want {
			t.Fatalf("%v: y is %v, and the margin %v", x, target.Outcome(x), target.Margin(x))
		}
	}
}
