package active

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/brakerisk/brakerisk/active/learn"
)

// table has the inputs x, and two outputs a and b.
type table struct {
	x             []learn.Column
	weights, a, b []float64
}

var (
	a, b     = Quantity{Output: 0}, Quantity{Output: 1}
	negative = Quantity{Output: 0, Comparison: Below}
	large    = Quantity{Output: 1, Comparison: Above, Threshold: 1.5}
)

func newTable(rows int, outcome func(x, y, noise float64) float64) table {
	rng := rand.New(rand.NewPCG(2, 2))
	t := table{x: make([]learn.Column, 2)}
	for range rows {
		x, y := rng.Float64(), rng.Float64()
		t.x[0].Values, t.x[1].Values = append(t.x[0].Values, x), append(t.x[1].Values, y)
		t.weights, t.a, t.b = append(t.weights, 0.5+y), append(t.a, outcome(x, y, rng.NormFloat64())), append(t.b, 1+x+0.1*rng.Float64())
	}
	return t
}

func smooth(x, y, noise float64) float64 { return 2 - 3*x*x + y + 0.2*noise }

func quick(budget int) Settings {
	s := Defaults()
	s.Budget, s.Learners = budget, []learn.Learner{learn.Spline{}}
	return s
}

// run also checks that every simulation is counted, and none is made twice.
func (tb table) run(t *testing.T, target Target, s Settings) *Sampler {
	population, err := NewTable(tb.x, tb.weights)
	if err != nil {
		t.Fatal(err)
	}
	sampler, simulated := New(population, target, s), map[int]bool{}
	err = sampler.Run(t.Context(), func(_ context.Context, draws []Draw) (outputs [][]float64, _ error) {
		for _, d := range draws {
			if simulated[d.Unit] || tb.weights[d.Unit] == 0 {
				t.Errorf("row %d must not be simulated", d.Unit)
			}
			simulated[d.Unit], outputs = true, append(outputs, []float64{tb.a[d.Unit], tb.b[d.Unit]})
		}
		return outputs, nil
	})
	if err != nil || len(simulated) != sampler.Estimate().Simulations || len(simulated) > s.Budget {
		t.Fatalf("%d simulations, %d reported, error %v", len(simulated), sampler.Estimate().Simulations, err)
	}
	return sampler
}

type targetCase struct {
	name   string
	target Target
	truth  float64
}

// targets works out each truth without the code under test.
func (tb table) targets() []targetCase {
	hits, subset := make([]float64, len(tb.a)), make([]float64, len(tb.a))
	for i := range hits {
		if tb.a[i] < 0 {
			hits[i] = 1
		}
		if tb.b[i] > 1.5 {
			subset[i] = tb.weights[i]
		}
	}
	_, slope := stat.LinearRegression(tb.b, tb.a, tb.weights, false)
	return []targetCase{
		{"mean", Mean(a), stat.Mean(tb.a, tb.weights)},
		{"total among", Total(a).Among(large), floats.Dot(tb.a, subset)},
		{"rate", Mean(negative), stat.Mean(hits, tb.weights)},
		{"rate among", Mean(negative).Among(large), stat.Mean(hits, subset)},
		{"mean among", Mean(a).Among(large), stat.Mean(tb.a, subset)},
		{"ratio", Ratio(a, b), floats.Dot(tb.a, tb.weights) / floats.Dot(tb.b, tb.weights)},
		{"slope", Slope(a, b), slope},
	}
}

// judge returns the RMSE over many seeds. It fails on a bias beyond three
// standard errors, or a coverage three standard errors below 95%.
func judge(t *testing.T, truth, seeds float64, estimate func(seed uint64) Estimate) float64 {
	var sum, squares, covered float64
	for seed := range uint64(seeds) {
		e := estimate(seed)
		if sum, squares = sum+e.Value-truth, squares+math.Pow(e.Value-truth, 2); e.Low <= truth && truth <= e.High {
			covered++
		}
	}
	if !(math.Abs(sum) <= 3*math.Sqrt(squares)) || covered/seeds < 0.95-3*math.Sqrt(0.0475/seeds) {
		t.Errorf("bias of %.1f standard errors, coverage %.2f", sum/math.Sqrt(squares), covered/seeds)
	}
	return math.Sqrt(squares / seeds)
}

func (tb table) judge(t *testing.T, c targetCase, s Settings) float64 {
	seeds := 100.0
	if s.Method == Random { // which costs next to nothing
		seeds = 1000
	}
	return judge(t, c.truth, seeds, func(seed uint64) Estimate {
		s.Seed = seed
		return tb.run(t, c.target, s).Estimate()
	})
}

func TestEveryTargetBeatsRandom(t *testing.T) {
	tb := newTable(2000, smooth)
	for _, c := range tb.targets() {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := quick(200)
			assisted := tb.judge(t, c, s)
			s.Method = Random
			if random := tb.judge(t, c, s); assisted > 0.8*random {
				t.Errorf("RMSE %v against random's %v", assisted, random)
			}
		})
	}
}

func TestVariants(t *testing.T) {
	tb := newTable(1500, smooth)
	for name, change := range map[string]func(*Settings){
		"classic":            func(s *Settings) { s.Method = Classic },
		"martingale":         func(s *Settings) { s.Variance, s.Batch = Martingale, 5 },
		"batches of one":     func(s *Settings) { s.Variance, s.Batch, s.Budget = Martingale, 1, 60 },
		"bootstrap":          func(s *Settings) { s.Variance = Bootstrap },
		"a precision stop":   func(s *Settings) { s.Goal, s.Budget = Goal{0.02, true}, 1000 },
		"a model that's off": func(s *Settings) { s.Learners = []learn.Learner{learn.Linear{}} },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := quick(150)
			change(&s)
			tb.judge(t, tb.targets()[0], s)
		})
	}
}

func TestAdjustments(t *testing.T) {
	tb := newTable(3000, func(x, _, noise float64) float64 { return 3*x + 0.2*noise })
	c, s := tb.targets()[0], quick(200)
	s.Method = Random
	random := tb.judge(t, c, s)
	for _, adjustment := range []Adjustment{Regression, FirstInputRatio} {
		rmse := judge(t, c.truth, 1000, func(seed uint64) Estimate {
			s.Seed = seed
			return tb.run(t, c.target, s).Adjusted(adjustment)
		})
		if rmse > random/2 {
			t.Errorf("adjustment %d: RMSE %v against random's %v", adjustment, rmse, random)
		}
	}
}

func TestNoiseCostsLittle(t *testing.T) {
	t.Parallel()
	tb := newTable(4000, func(_, _, noise float64) float64 { return noise })
	// An RMSE over 100 seeds has a standard error of 7%; the limit is 1.15.
	if ratio := tb.judge(t, tb.targets()[0], quick(200)) * math.Sqrt(200); ratio > 1.15*(1+2*0.07) {
		t.Errorf("%.2f times the error of random sampling", ratio)
	}
}

// The chance that the sum of two standard normals exceeds 6 is Φ(−6/√2).
func TestCellsAtARareRate(t *testing.T) {
	t.Parallel()
	normal := func(z float64) float64 { return z }
	cells, truth := NewCells(48, normal, normal), distuv.UnitNormal.CDF(-6/math.Sqrt2)
	rmse := judge(t, truth, 100, func(seed uint64) Estimate {
		s := quick(200)
		s.Seed = seed
		sampler := New(cells, Mean(negative), s)
		sampler.Run(t.Context(), func(_ context.Context, draws []Draw) (outputs [][]float64, _ error) {
			for _, d := range draws {
				outputs = append(outputs, []float64{6 - d.Point[0] - d.Point[1]})
			}
			return outputs, nil
		})
		return sampler.Estimate()
	})
	if rmse > 0.1*truth {
		t.Errorf("relative RMSE %v", rmse/truth)
	}
}

func TestCensus(t *testing.T) {
	for _, rows := range []int{5, 120} {
		tb := newTable(rows, smooth)
		tb.weights[1] = 0
		for _, c := range tb.targets() {
			sampler := tb.run(t, c.target, quick(2000))
			if e := sampler.Estimate(); sampler.Stop() != Exhausted || e.Simulations != rows-1 || math.Abs(e.Value-c.truth) > 1e-9 || e.Low != e.High {
				t.Errorf("%d rows, %s: %+v, want %v", rows, c.name, e, c.truth)
			}
		}
	}
}

func TestScaleOfWeightsChangesNothing(t *testing.T) {
	tb, s := newTable(1000, smooth), Defaults()
	s.Budget = 100
	want := tb.run(t, Mean(a).Among(large), s).Estimate().Value
	for _, factor := range []float64{3.7, 1e-300, 1e308} {
		scaled := tb
		scaled.weights = floats.ScaleTo(make([]float64, 1000), factor, tb.weights)
		if got := scaled.run(t, Mean(a).Among(large), s).Estimate().Value; math.Abs(got-want) > 1e-9 {
			t.Errorf("factor %v: %v, want %v", factor, got, want)
		}
	}
}

func TestTooLittleEvidenceNeverStops(t *testing.T) {
	s := quick(300)
	s.Goal = Goal{StdError: 0.5}
	never := newTable(5000, func(_, _, noise float64) float64 { return 9 + noise }).run(t, Mean(negative), s)
	// 300 random draws with no hit would bound the rate at 1.2%.
	if e := never.Estimate(); never.Stop() != BudgetSpent || e.Value != 0 || e.High < 0.01 || !math.IsNaN(e.StdError) {
		t.Errorf("no hits: stopped by %q with %+v", never.Stop(), e)
	}
	almostAlways := newTable(5000, func(_, _, noise float64) float64 { return max(0, math.Copysign(1, noise+2.6)) }).run(t, Mean(a), s)
	if e := almostAlways.Estimate(); almostAlways.Stop() != BudgetSpent {
		t.Errorf("a mean of 0s and 1s: stopped by %q with %+v", almostAlways.Stop(), e)
	}
	empty := newTable(5000, smooth).run(t, Mean(a).Among(Quantity{Output: 1, Comparison: Above, Threshold: 9}), s)
	if e := empty.Estimate(); empty.Stop() != BudgetSpent || !math.IsNaN(e.Value) || e.InSubset != 0 {
		t.Errorf("an empty subset: stopped by %q with %+v", empty.Stop(), e)
	}
}

func TestGradients(t *testing.T) {
	for _, c := range newTable(10, smooth).targets() {
		at := []float64{0.7, 1.9, 1.1, 2.3, 0.9}[:c.target.size]
		want := fd.Gradient(nil, c.target.h, at, &fd.Settings{Formula: fd.Central})
		if got := c.target.gradient(at); !floats.EqualApprox(got, want, 1e-6) {
			t.Errorf("%s: got %v, want %v", c.name, got, want)
		}
	}
}

func TestDrawsKeepTheirChances(t *testing.T) {
	const trials, size = 40000, 4
	capped := []float64{0.1, 2.9, 0, 0.05, 0.45, 0.2, 0.3}
	if capAtOne(capped, size); math.Abs(floats.Sum(capped)-size) > 1e-9 || floats.Max(capped) != 1 {
		t.Fatalf("capped: %v", capped)
	}
	rng, order := rand.New(rand.NewPCG(1, 1)), []int32{6, 0, 1, 2, 3, 4, 5}
	for _, chances := range [][]float64{capped, {0.1, 2.6, 0, 0.35, 0.45, 0.2, 0.3}} {
		for _, draw := range []func([]int32, []float64, int, *rand.Rand) []int{drawSpread, drawIndependently} {
			counts := make([]float64, len(chances))
			for range trials {
				units := draw(order, chances, size, rng)
				if len(units) != size {
					t.Fatalf("drew %v", units)
				}
				for _, unit := range units {
					counts[unit]++
				}
			}
			for unit, chance := range chances {
				if math.Abs(counts[unit]/trials-chance) > 4*math.Sqrt(chance/trials) {
					t.Errorf("unit %d was drawn %v times a round, want %v", unit, counts[unit]/trials, chance)
				}
			}
		}
	}
}
