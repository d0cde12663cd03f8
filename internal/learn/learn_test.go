package learn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/brakerisk/brakerisk/scenario"
)

// draw makes runs whose inputs all have the same distribution.
func draw(rng *rand.Rand, runs, inputs int, of scenario.Distribution, outcome func(x []float64, noise float64) float64) (d Data) {
	d.Features = Features(slices.Repeat([]Axis{NewAxis(scenario.Input{}, of)}, inputs), nil)
	d.PoolSize = 1
	for range runs {
		x := make([]float64, inputs)
		for j := range x {
			x[j] = of.At(rng.NormFloat64())
		}
		d.Points, d.Y = append(d.Points, x), append(d.Y, outcome(x, rng.NormFloat64()))
	}
	return d
}

var (
	normal  = scenario.Normal{SD: 1}
	uniform = scenario.Uniform{Max: 1}
	process = Process{}
)

// trial is a model, with its beliefs about 2,000 runs that it did not see.
type trial struct {
	*Model
	unseen  Data
	beliefs []Belief
}

func try(t *testing.T, learner Learner, margin bool, runs, inputs int, of scenario.Distribution, outcome func(x []float64, noise float64) float64) trial {
	rng, c := rand.New(rand.NewPCG(1, 1)), Fitter{Learner: learner}
	seen, unseen := draw(rng, runs, inputs, of, outcome), draw(rng, 2000, inputs, of, outcome)
	seen.Margin, unseen.Margin = margin, margin
	c.Update(seen, rng)
	beliefs := c.Model.Believe(t.Context(), Transposed(unseen.Points), 1, 1)
	if !slices.Equal(beliefs, c.Model.Believe(t.Context(), Transposed(unseen.Points), 1, 2)) {
		t.Fatal("predictions depend on the number of jobs")
	}
	return trial{c.Model, unseen, beliefs}
}

// errors are the mean squared error, and the one that the model claims.
func (tr trial) errors() (real, claimed float64) {
	for i, b := range tr.beliefs {
		real += square(tr.unseen.Outcome(i)-b.Mean) / float64(len(tr.beliefs))
		claimed += square(b.Doubt) / float64(len(tr.beliefs))
	}
	return real, claimed
}

func TestEveryLearner(t *testing.T) {
	for _, learner := range Learners()[1:] { // the first is Auto
		t.Run(learner.Name(), func(t *testing.T) {
			t.Parallel()
			tr := try(t, learner, false, 200, 2, uniform, func(x []float64, noise float64) float64 { return 1e6 + 4*x[0] + 0.3*noise })
			// A variance from 200 residuals has a standard error of 10%.
			if real, claimed := tr.errors(); tr.R2 < 0.85 || claimed < 0.7*real || claimed > 1.6*real {
				t.Errorf("R² %.2f; it claims an error variance of %.3f, and has %.3f", tr.R2, claimed, real)
			}
			if tr := try(t, learner, false, 200, 2, uniform, func(_ []float64, noise float64) float64 { return noise }); tr.R2 > 0.05 {
				t.Errorf("R² %.2f on pure noise", tr.R2)
			}
			tr = try(t, learner, false, 200, 2, uniform, func(x []float64, noise float64) float64 { return 5*x[0] + math.Floor(2*x[0])*noise })
			var variance [2]float64
			for i, b := range tr.beliefs {
				variance[int(2*tr.unseen.Points[i][0])] += square(b.Doubt)
			}
			if variance[1] < 3*variance[0] {
				t.Errorf("variances %v do not follow the noise", variance)
			}
		})
	}
}

func TestAModelFollowsALikeOneUnlessItIsWorse(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	d := draw(rng, 100, 2, uniform, func(x []float64, noise float64) float64 { return math.Sin(6*x[0]) + 0.05*noise })
	straight, curved := Fitter{Learner: Linear}, Fitter{Learner: Spline}
	straight.Update(d, rng)
	curved.Update(d, rng)
	curved.Follow(straight.Model, d, rng)
	straight.Follow(curved.Model, d, rng)
	if straight.Model.Learner.Name() != "spline" || curved.Model.Learner.Name() != "spline" {
		t.Errorf("got %s and %s", straight.Model.Learner.Name(), curved.Model.Learner.Name())
	}
}

// With many inputs and few runs, a model can pass through every run.
func TestInterpolatingNoiseIsNoFit(t *testing.T) {
	t.Parallel()
	for _, runs := range []int{10, 15, 20, 21, 22, 40} {
		for _, learner := range []Learner{Linear, Spline, Process{}} {
			if tr := try(t, learner, false, runs, 20, normal, func(_ []float64, noise float64) float64 { return noise }); tr.R2 > 0.99 {
				t.Errorf("%s on %d runs: R² %v", learner.Name(), runs, tr.R2)
			}
		}
	}
}

func TestACurveDoesNotRunWild(t *testing.T) {
	tr := try(t, Linear, false, 40, 1, normal, func(x []float64, noise float64) float64 { return 5*x[0] + noise })
	if far := tr.Believe(t.Context(), Matrix{{1000}}, 1, 1)[0].Mean; far < tr.high || far > 2*tr.high-tr.low {
		t.Errorf("outcomes up to %v, and a prediction of %v", tr.high, far)
	}
}

// Simulators spoil a margin in these ways. Its sign must still be learned about as
// well as from the smooth one, which no tree does from 80 runs.
func TestSpoiltMargins(t *testing.T) {
	for name, spoil := range map[string]func(margin, noise float64) float64{
		"a stand-in":   func(m, _ float64) float64 { return m + 1e9*math.Floor(min(max(m/2, 0), 1)) },
		"infinity":     func(m, _ float64) float64 { return m / (1 - math.Floor(min(max(m/2, 0), 1))) },
		"a plateau":    func(m, _ float64) float64 { return min(m, 1) },
		"a soft one":   func(m, noise float64) float64 { return min(m, 1+0.002*noise) },
		"a floor":      func(m, _ float64) float64 { return max(m, -1e-9) },
		"a jump":       func(m, _ float64) float64 { return m + min(math.Copysign(30, m), 0) },
		"one decimal":  func(m, _ float64) float64 { return (math.Floor(10*m) + 0.5) / 10 },
		"a steep rise": func(m, _ float64) float64 { return math.Sinh(4 * m) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tr := try(t, process, true, 80, 3, normal, func(x []float64, noise float64) float64 { return spoil(1+x[0]-x[1]+0.5*x[2], noise) })
			if real, _ := tr.errors(); real > 0.008 {
				t.Errorf("a Brier score of %v", real)
			}
		})
	}
}

// The best that 200 signs can do on a plane in three inputs is about 4/200.
func TestYesOrNo(t *testing.T) {
	t.Parallel()
	for _, margin := range []bool{true, false} {
		tr := try(t, process, margin, 200, 3, normal, func(x []float64, _ float64) float64 { return math.Copysign(0.5, 1+x[0]-x[1]+0.5*x[2]) })
		if real, claimed := tr.errors(); real > 0.02 || claimed < real/2 {
			t.Errorf("a Brier score of %v, where it claims %v", real, claimed)
		}
	}
}

func TestAValueWithAFloor(t *testing.T) {
	tr := try(t, process, false, 80, 3, normal, func(x []float64, _ float64) float64 { return 7 + max(x[0]-x[1]-1, 0) })
	if real, _ := tr.errors(); real > 1e-3 {
		t.Errorf("a mean squared error of %v", real)
	}
}

func TestPiles(t *testing.T) {
	for _, c := range []struct{ y, want []float64 }{
		{[]float64{-1, -1, 0.3, 2, 99, 99}, []float64{-1, -1, 99, 99}},
		{[]float64{1, 2, 3, 3, 3, 3, 3, 3, 3, 4, math.Inf(1)}, []float64{3, 3, 3, 3, 3, 3, 3, math.Inf(1)}},
		{[]float64{-0.02, -0.01, -0.01, 0, 0, 0, 0, 0.01, 0.01, 0.01, 5}, nil}, // rounded
	} {
		var got []float64
		for i, piled := range Piles(c.y) {
			if piled {
				got = append(got, c.y[i])
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%v: got %v", c.y, got)
		}
	}
}

func TestTheProcessFindsWhatMatters(t *testing.T) {
	for name, c := range map[string]struct {
		inputs  int
		of      scenario.Distribution
		outcome func(x []float64, _ float64) float64
	}{
		"two inputs of twelve": {12, normal, func(x []float64, _ float64) float64 { return math.Sin(x[3]) * x[7] }},
		"a sum of six":         {6, normal, func(x []float64, _ float64) float64 { return math.Abs(floats.Sum(x)) + math.Sin(floats.Sum(x)) }},
		"the scores":           {8, scenario.LogNormal{Mean: 1, SD: 5}, func(x []float64, _ float64) float64 { return math.Log(floats.Prod(x)) }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if real, _ := try(t, process, false, 100, c.inputs, c.of, c.outcome).errors(); real > 0.03 {
				t.Errorf("a mean squared error of %v", real)
			}
		})
	}
}

func TestTheGradientOfTheLikelihood(t *testing.T) {
	d := draw(rand.New(rand.NewPCG(1, 1)), 15, 3, normal, func(x []float64, noise float64) float64 { return x[0]*x[1] + noise })
	d.Margin = true
	s, _ := d.read(Scale{})
	k := kernel(floats.Span(make([]float64, perLength+(1+weightedSums)*3), 0.1, 0.6))
	got := make([]float64, len(k))
	want := fd.Gradient(nil, func(at []float64) float64 { return kernel(at).misfit(s.X, observations(s, 0.3), got) }, k, &fd.Settings{Formula: fd.Central})
	k.misfit(s.X, observations(s, 0.3), got)
	if !floats.EqualApprox(got, want, 1e-5) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestHeldOutPredictionsEqualRefits(t *testing.T) {
	d := draw(rand.New(rand.NewPCG(1, 1)), 12, 4, normal, func(x []float64, noise float64) float64 { return x[0] + noise })
	noises := floats.Span(make([]float64, 12), 0.1, 2)
	_, heldOut := newRidge(d.Points, d.Y, noises)
	without, _ := newRidge(d.Points[1:], d.Y[1:], noises[1:])
	if want := without.at(Transposed(d.Points[:1]))[0]; math.Abs(heldOut[0].Mean-want.Mean) > 1e-9 || math.Abs(heldOut[0].Variance-want.Variance) > 1e-9 {
		t.Errorf("got %+v, want %+v", heldOut[0], want)
	}
}

func TestACutNormal(t *testing.T) {
	for _, z := range []float64{-3, 0, 1.5} {
		moment := func(power float64) float64 {
			return quad.Fixed(func(x float64) float64 { return math.Pow(x, power) * distuv.UnitNormal.Prob(x-z) }, 0, 12, 100, nil, 0)
		}
		mean := moment(1) / moment(0)
		if shift, shrink := cutNormal(z); math.Abs(z+shift-mean) > 1e-9 || math.Abs(1-shrink-(moment(2)/moment(0)-mean*mean)) > 1e-9 {
			t.Errorf("at %v: %v and %v", z, shift, shrink)
		}
	}
}

// Three deviations from the threshold, a normal error would leave a chance of 1.3e-3.
func TestAFarPredictionAddsNextToNothingToTheEstimate(t *testing.T) {
	r := reading{twoValued: true, high: 1}
	if b := r.believe(Prediction{Mean: 3, Variance: 1}, 1); b.Mean > 1e-6 || b.Doubt < 0.03 {
		t.Errorf("got %+v", b)
	}
}

// The margin turns on the small difference of two inputs. Without FindTwins the error is 0.5.
func TestTwinsCostNoAccuracy(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	drawTwins := func(runs int) Data {
		d := draw(rng, runs, 2, normal, func(x []float64, _ float64) float64 { return math.Sin(2 * x[1]) })
		for _, x := range d.Points {
			x[1] = x[0] + 0.003*x[1]
		}
		return d
	}
	seen, unseen, axes := drawTwins(80), drawTwins(300), slices.Repeat([]Axis{NewAxis(scenario.Input{}, normal)}, 2)
	FindTwins(axes, Transposed(unseen.Points))
	seen.Features = Features(axes, nil)
	f := Fitter{Learner: process}
	f.Update(seen, rng)
	real, _ := trial{f.Model, unseen, f.Model.Believe(t.Context(), Transposed(unseen.Points), 1, 1)}.errors()
	if real > 0.02 {
		t.Errorf("a mean squared error of %v", real)
	}
}
