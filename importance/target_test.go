package importance

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/scenario"
)

// rows is a table with the outputs a and b.
type rows struct {
	scenario.Table
	a, b []float64
}

// newRows has equal weights. row gives the inputs, and then the two outputs.
func newRows(row func(u, v, noise float64) []float64) (r rows) {
	const size = 3000
	rng, columns := rand.New(rand.NewPCG(2, 2)), make([][]float64, len(row(0, 0, 0)))
	for range size {
		for j, value := range row(rng.Float64(), rng.Float64(), rng.NormFloat64()) {
			columns[j] = append(columns[j], value)
		}
	}
	inputs := len(columns) - 2
	r.Table, _ = scenario.NewTable(make([]scenario.Input, inputs), columns[:inputs], slices.Repeat([]float64{1}, size))
	r.a, r.b = columns[inputs], columns[inputs+1]
	return r
}

func (r rows) experiment(target estimand.Target, simulations int, seed uint64) Experiment {
	return Experiment{Inputs: len(r.Inputs), Outputs: 2, Target: target, Simulations: simulations, Seed: seed, Simulate: func(_ context.Context, runs []scenario.Run) error {
		for _, run := range runs {
			run.Outputs[0], run.Outputs[1] = r.a[run.Row-1], r.b[run.Row-1]
		}
		return nil
	}}
}

func (r rows) atRandom(t *testing.T, target estimand.Target, truth float64) float64 {
	return judge(t, truth, 300, func(seed uint64) (Estimate, error) {
		return Random(t.Context(), r.experiment(target, 200, seed), r.Table)
	})
}

func TestARatioOfTwoYesOrNoColumns(t *testing.T) {
	r := newRows(func(u, _, _ float64) []float64 { return []float64{u, math.Floor(u + 0.3), 1 - math.Floor(u+0.3)} })
	r.atRandom(t, estimand.Ratio(0, 1), floats.Sum(r.a)/floats.Sum(r.b))
}

func TestASlopeOnTimestamps(t *testing.T) {
	r := newRows(func(u, _, noise float64) []float64 { return []float64{u, 30*u + noise, 1.7e9 + 10*u} })
	_, slope := stat.LinearRegression(r.b, r.a, nil, false)
	r.atRandom(t, estimand.Slope(0, 1), slope)
}

func TestControlsOfAnyScaleOrRepeated(t *testing.T) {
	for name, row := range map[string]func(u, v, noise float64) []float64{
		"repeated": func(u, v, noise float64) []float64 { return []float64{u, v, 2*u - v, u + v + 0.1*noise, 0} },
		"1e18":     func(u, v, noise float64) []float64 { return []float64{1e-9 * u, 1e9 * v, u + v + 0.1*noise, 0} },
	} {
		r := newRows(row)
		rmse := judge(t, stat.Mean(r.a, nil), 300, func(seed uint64) (Estimate, error) {
			return Control(t.Context(), r.experiment(estimand.Mean(0), 200, seed), r.Table, InputsAsControls(r.Table))
		})
		if noise := 0.1 / math.Sqrt(200); rmse > 1.2*noise {
			t.Errorf("%s: the RMSE is %v, and the noise alone gives %v", name, rmse, noise)
		}
	}
}

// A β from the same draws is biased by about cov(c², y)/n. Here that is a quarter of the
// error, which 1,500 seeds show as ten standard errors.
func TestEachHalfTakesItsBetaFromTheOther(t *testing.T) {
	r := newRows(func(u, _, _ float64) []float64 { return []float64{u, (u - 0.5) * (u - 0.5), 0} })
	judge(t, stat.Mean(r.a, nil), 1500, func(seed uint64) (Estimate, error) {
		return Control(t.Context(), r.experiment(estimand.Mean(0), 60, seed), r.Table, InputsAsControls(r.Table))
	})
}

func TestProportionalUsesTheKnownMean(t *testing.T) {
	r := newRows(func(u, _, noise float64) []float64 { return []float64{u, 3*u + 0.2*noise, 0} })
	rmse := judge(t, stat.Mean(r.a, nil), 300, func(seed uint64) (Estimate, error) {
		return Proportional(t.Context(), r.experiment(estimand.Mean(0), 200, seed), r.Table, stat.Mean(r.Columns[0], nil))
	})
	if noise := 0.2 / math.Sqrt(200); rmse > 1.2*noise {
		t.Errorf("the RMSE is %v, and the noise alone gives %v", rmse, noise)
	}
}

func TestACountIsNeverNegative(t *testing.T) {
	r := newRows(func(u, _, _ float64) []float64 { return []float64{u, math.Floor(u + 0.01), 0} })
	for seed := range uint64(30) {
		plain, _ := Random(t.Context(), r.experiment(estimand.Total(0, r.Total), 100, seed), r.Table)
		controlled, _ := Control(t.Context(), r.experiment(estimand.Total(0, r.Total), 100, seed), r.Table, InputsAsControls(r.Table))
		for _, e := range []Estimate{plain, controlled} {
			if !(e.Low >= 0 && e.High > floats.Sum(r.a)) {
				t.Errorf("seed %d: %+v", seed, e.Interval)
			}
		}
	}
}
