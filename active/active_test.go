package active

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/learn"
	"github.com/brakerisk/brakerisk/internal/search"
	"github.com/brakerisk/brakerisk/scenario"
)

// table has two inputs, and the outputs a and b.
type table struct {
	source        *search.Table
	rows          scenario.Table
	x             [][]float64
	weights, a, b []float64
}

var (
	mean     = estimand.Mean(0)
	negative = estimand.Negative
	large    = estimand.If(estimand.Quantity{Output: 1, Comparison: estimand.Above, Threshold: 1.5})
)

func newTable(rows int, outcome func(x, y, noise float64) float64) table {
	rng, t := rand.New(rand.NewPCG(2, 2)), table{x: make([][]float64, 2)}
	for range rows {
		x, y := rng.Float64(), rng.Float64()
		t.x[0], t.x[1] = append(t.x[0], x), append(t.x[1], y)
		t.weights, t.a, t.b = append(t.weights, 0.5+y), append(t.a, outcome(x, y, rng.NormFloat64())), append(t.b, 1+x+0.1*rng.Float64())
	}
	return t.weighted(t.weights)
}

func (tb table) weighted(weights []float64) table {
	tb.rows, _ = scenario.NewTable(make([]scenario.Input, 2), tb.x, weights)
	tb.source, tb.weights = search.NewTable(tb.rows), weights
	return tb
}

func smooth(x, y, noise float64) float64    { return 2 - 3*x*x + y + 0.2*noise }
func pureNoise(_, _, noise float64) float64 { return noise }

func quick(target estimand.Target, budget int) Study {
	s := Study{Target: target, Outputs: 2, Design: Assisted{AssistedExplore}, Settings: Defaults()}
	s.Budget, s.Learner = budget, learn.Linear
	return s
}

func curved(target estimand.Target, budget int) Study {
	s := quick(target, budget)
	s.Learner = learn.Spline
	return s
}

// run also checks that every simulation is counted, and none is made twice.
func (tb table) run(t *testing.T, s Study) *Sampler {
	s.Source = tb.source
	sampler, simulated := New(s), map[int]bool{}
	err := sampler.Run(t.Context(), func(_ context.Context, runs []scenario.Run) error {
		for _, run := range runs {
			if simulated[run.Row] || tb.weights[run.Row-1] == 0 {
				t.Errorf("row %d must not be simulated", run.Row)
			}
			simulated[run.Row], run.Outputs[0], run.Outputs[1] = true, tb.a[run.Row-1], tb.b[run.Row-1]
		}
		return nil
	})
	if err != nil || len(simulated) != sampler.Estimate().Simulations || len(simulated) > s.Budget {
		t.Fatalf("%d simulations, %d reported, error %v", len(simulated), sampler.Estimate().Simulations, err)
	}
	return sampler
}

// rate is the weighted share of the rows whose a is negative.
func (tb table) rate(weights []float64) (rate float64) {
	for i, a := range tb.a {
		if a < 0 {
			rate += weights[i] / floats.Sum(weights)
		}
	}
	return rate
}

type targetCase struct {
	name   string
	target estimand.Target
	truth  float64
}

// targets works out each truth without the code under test.
func (tb table) targets() []targetCase {
	subset := make([]float64, len(tb.a))
	for i, b := range tb.b {
		if b > 1.5 {
			subset[i] = tb.weights[i]
		}
	}
	_, slope := stat.LinearRegression(tb.b, tb.a, tb.weights, false)
	return []targetCase{
		{"mean", mean, stat.Mean(tb.a, tb.weights)},
		{"total among", estimand.Total(0, floats.Sum(tb.weights)).Among(large), floats.Dot(tb.a, subset)},
		{"rate", negative, tb.rate(tb.weights)},
		{"rate among", negative.Among(large), tb.rate(subset)},
		{"mean among", mean.Among(large), stat.Mean(tb.a, subset)},
		{"ratio", estimand.Ratio(0, 1), floats.Dot(tb.a, tb.weights) / floats.Dot(tb.b, tb.weights)},
		{"slope", estimand.Slope(0, 1), slope},
	}
}

// record is how a study did over many seeds.
type record struct {
	rmse, stdError float64 // the latter is the root of the mean square
	runs           []*Sampler
}

// judge fails on a bias, or a coverage below 95%, of more than three standard errors.
func judge(t *testing.T, truth, seeds float64, run func(seed uint64) *Sampler) (r record) {
	t.Helper()
	var sum, squares, claimed, covered float64
	for seed := range uint64(seeds) {
		r.runs = append(r.runs, run(seed))
		e := r.runs[seed].Estimate()
		if sum, squares, claimed = sum+e.Value-truth, squares+math.Pow(e.Value-truth, 2), claimed+e.StdError*e.StdError; e.Covers(truth) {
			covered++
		}
	}
	if !(math.Abs(sum) <= 3*math.Sqrt(squares)+1e-12) || covered/seeds < 0.95-3*math.Sqrt(0.0475/seeds) {
		t.Errorf("bias of %.1f standard errors, coverage %.2f", sum/math.Sqrt(squares), covered/seeds)
	}
	r.rmse, r.stdError = math.Sqrt(squares/seeds), math.Sqrt(claimed/seeds)
	return r
}

func (tb table) judge(t *testing.T, truth, seeds float64, s Study) record {
	t.Helper()
	return judge(t, truth, seeds, func(seed uint64) *Sampler {
		s.Seed = seed
		return tb.run(t, s)
	})
}

// atRandom is the RMSE of so many random draws, over 300 seeds.
func (tb table) atRandom(t *testing.T, c targetCase, draws int) float64 {
	var errors []float64
	for seed := range uint64(300) {
		e, _ := importance.Random(t.Context(), importance.Experiment{Inputs: 2, Outputs: 2, Target: c.target, Simulations: draws, Seed: seed, Simulate: func(_ context.Context, runs []scenario.Run) error {
			for _, run := range runs {
				run.Outputs[0], run.Outputs[1] = tb.a[run.Row-1], tb.b[run.Row-1]
			}
			return nil
		}}, tb.rows)
		errors = append(errors, e.Value-c.truth)
	}
	return floats.Norm(errors, 2) / math.Sqrt(300)
}

func TestEveryTargetBeatsRandom(t *testing.T) {
	slow(t)
	tb := newTable(1500, smooth)
	for _, c := range tb.targets() {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := quick(c.target, 100)
			s.Smooth = true
			r, random := tb.judge(t, c.truth, 40, s), tb.atRandom(t, c, 100)
			// The variance claims nothing for the spreading of the draws, so it is somewhat high.
			if r.rmse > 0.8*random || r.stdError > 2*r.rmse {
				t.Errorf("RMSE %v and standard error %v, against random's %v", r.rmse, r.stdError, random)
			}
			var variances []float64
			for _, run := range r.runs {
				variances = append(variances, run.RandomVariance(len(run.Rounds())))
			}
			if told := math.Sqrt(stat.Mean(variances, nil) / 100); math.Abs(told/random-1) > 4/math.Sqrt(2*300) {
				t.Errorf("it takes random's RMSE to be %v, and that is %v", told, random)
			}
		})
	}
}

func TestVariants(t *testing.T) {
	slow(t)
	tb := newTable(1000, smooth)
	for name, change := range map[string]func(*Study){
		"classic":          func(s *Study) { s.Design = Classic{ClassicExplore} },
		"martingale":       func(s *Study) { s.Variance, s.Batch = Martingale, 5 },
		"batches of one":   func(s *Study) { s.Variance, s.Batch, s.Budget = Martingale, 1, 60 },
		"bootstrap":        func(s *Study) { s.Variance = Bootstrap },
		"a precision stop": func(s *Study) { s.Goal, s.Budget = Goal{0.02, true}, 900 },
		"earlier runs": func(s *Study) { // the lowest outcomes, so far from a fair sample
			for i, a := range tb.a {
				if a < 0 {
					s.Reused = append(s.Reused, scenario.Run{Row: i + 1, Inputs: []float64{tb.x[0][i], tb.x[1][i]}, Outputs: []float64{a, tb.b[i]}})
				}
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := quick(mean, 150)
			s.Smooth = true
			change(&s)
			// The variances claim nothing for the spreading of the draws, so they are somewhat high.
			if r := tb.judge(t, tb.targets()[0].truth, 50, s); r.stdError > 2*r.rmse {
				t.Errorf("the standard error is %v, and the RMSE %v", r.stdError, r.rmse)
			}
		})
	}
}

// An RMSE over 150 seeds has a standard error of 6%; the limit is 1.15.
func TestNoiseCostsLittle(t *testing.T) {
	slow(t)
	tb := newTable(2500, pureNoise)
	for _, pilot := range []int{0, 100} {
		s := quick(mean, 200)
		s.Pilot = pilot
		r := tb.judge(t, tb.targets()[0].truth, 150, s)
		if ratio, claimed := r.rmse*math.Sqrt(200), r.stdError*math.Sqrt(200); ratio > 1.15*(1+2*0.06) || claimed > 1.2 {
			t.Errorf("a pilot of %d: %.2f times the error of random sampling, and it claims %.2f", pilot, ratio, claimed)
		}
	}
}

func TestCensus(t *testing.T) {
	for _, rows := range []int{5, 120} {
		tb := newTable(rows, smooth)
		tb.weights[1] = 0
		tb = tb.weighted(tb.weights)
		for _, c := range tb.targets() {
			sampler := tb.run(t, quick(c.target, 2000))
			if e := sampler.Estimate(); sampler.Stop() != Exhausted || e.Simulations != rows-1 || math.Abs(e.Value-c.truth) > 1e-9 || e.Low != e.High {
				t.Errorf("%d rows, %s: %+v, want %v", rows, c.name, e, c.truth)
			}
		}
	}
}

func TestScaleOfWeightsChangesNothing(t *testing.T) {
	tb, s := newTable(1000, smooth), curved(mean.Among(large), 100)
	want := tb.run(t, s).Estimate().Value
	for _, factor := range []float64{3.7, 1e-300, 1e308} {
		if got := tb.weighted(floats.ScaleTo(make([]float64, 1000), factor, tb.weights)).run(t, s).Estimate().Value; math.Abs(got-want) > 1e-9 {
			t.Errorf("factor %v: %v, want %v", factor, got, want)
		}
	}
}

func TestASlopeOnTimestamps(t *testing.T) {
	tb := newTable(1000, smooth)
	cases := tb.targets()
	want := cases[len(cases)-1].truth
	floats.AddConst(1.7e9, tb.b)
	if got := tb.run(t, quick(estimand.Slope(0, 1), 100)).Estimate(); !(math.Abs(got.Value-want) < 4*got.StdError && got.StdError < 0.5) {
		t.Errorf("got %+v, want %v", got, want)
	}
}

func TestTheDesignsChances(t *testing.T) {
	for _, c := range []struct {
		Design
		want []float64
	}{
		{Naive{}, []float64{0.5, 0, 0.5}},
		{Classic{}, []float64{2.5 / 6, 1.0 / 6, 2.5 / 6}},
		{Classic{0.4}, []float64{0.25 + 0.2, 0.1 + 0.1, 0.25 + 0.1}},
	} {
		o := &search.Outlook{Pool: &search.Pool{Mass: []float64{0.5, 0.25, 0.25}}, Predicted: []float64{3, 0, -6}, Doubt: []float64{4, 4, 8}}
		o.Settled = true
		if got := o.Mix(c.parts(o)...); !floats.EqualApprox(got, c.want, 1e-12) {
			t.Errorf("%+v: got %v, want %v", c.Design, got, c.want)
		}
	}
}

// With outcomes of one sign, every draw of the oracle gives the exact mean.
func TestTheOracleIsExact(t *testing.T) {
	tb, s := newTable(500, func(x, _, noise float64) float64 { return x + noise*noise }), quick(mean, 60)
	s.Design = Oracle{Peek: func(run scenario.Run) []float64 { return []float64{tb.a[run.Row-1]} }}
	sampler := tb.run(t, s)
	if got, want := sampler.rounds[len(sampler.rounds)-1].totals[0], tb.targets()[0].truth; math.Abs(got-want) > 1e-9 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDrawsKeepTheirChances(t *testing.T) {
	const trials, size = 40000, 4
	capped := []float64{0.1, 2.9, 0, 0.05, 0.45, 0.2, 0.3}
	if capAtOne(capped, size); math.Abs(floats.Sum(capped)-size) > 1e-9 || floats.Max(capped) != 1 {
		t.Fatalf("capped: %v", capped)
	}
	rng, order := rand.New(rand.NewPCG(1, 1)), []int{6, 0, 1, 2, 3, 4, 5}
	for _, chances := range [][]float64{capped, {0.1, 2.6, 0, 0.35, 0.45, 0.2, 0.3}} {
		counts := make([]float64, len(chances))
		for range trials {
			units := drawSpread(order, chances, rng)
			if len(units) != size {
				t.Fatalf("drew %v", units)
			}
			for _, unit := range units {
				counts[unit]++
			}
		}
		for i, count := range counts {
			if math.Abs(count/trials-chances[i]) > 4*math.Sqrt(chances[i]/trials) {
				t.Errorf("unit %d was drawn %v times a round, want %v", i, count/trials, chances[i])
			}
		}
	}
}

// 100 random draws meet one or two hits. The errors have a long tail, so their mean
// size is compared, which a few seeds measure far better than an RMSE.
func TestARareNoisyRateIsNoWorseThanRandom(t *testing.T) {
	slow(t)
	t.Parallel()
	const seeds, budget = 36, 100
	tb := newTable(2000, func(x, y, noise float64) float64 { return 2.8 - scenario.ScoreOf(x)/2 - scenario.ScoreOf(y)/2 + noise })
	tb = tb.weighted(slices.Repeat([]float64{1}, 2000))
	s, truth := quick(negative, budget), tb.rate(tb.weights)
	s.Learner = learn.Process{}
	var sizes []float64
	for _, run := range tb.judge(t, truth, seeds, s).runs {
		sizes = append(sizes, math.Abs(run.Estimate().Value-truth))
	}
	random := 0.0
	for hits := 0.0; hits <= budget; hits++ {
		random += distuv.Binomial{N: budget, P: truth}.Prob(hits) * math.Abs(hits/budget-truth)
	}
	size, sd := stat.MeanStdDev(sizes, nil)
	if size > random+2*stat.StdErr(sd, seeds) {
		t.Errorf("a mean error of %v, against random's %v", size, random)
	}
}

// Hits that no input predicts are no reason to add inputs while they are few.
func TestAddingInputsIsAdvisedOnlyOnEnoughHits(t *testing.T) {
	for _, c := range []struct {
		rate    float64
		advised bool
	}{{0.03, false}, {0.4, true}} {
		tb := newTable(3000, func(_, _, noise float64) float64 { return math.Copysign(1, scenario.Below(noise)-c.rate) })
		if e := tb.run(t, quick(negative, 200)).Estimate(); e.Has(importance.NoSignal) != c.advised || e.Has(importance.NoHits) {
			t.Errorf("a rate of %v: %v", c.rate, e.Warnings)
		}
	}
}
