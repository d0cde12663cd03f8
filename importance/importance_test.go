package importance

import (
	"context"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"

	"github.com/brakerisk/brakerisk/scenario"
)

var (
	car       = scenario.Car{Reaction: 1.1, Mu: 0.7, Gravity: 9.81}
	prior     = scenario.Prior{GapMin: 15, GapScale: 25, SpeedSD: 6}
	published = Biased{prior, 5, 8, 6}
)

type method func(context.Context, Experiment) (Estimate, error)

func plain(ctx context.Context, e Experiment) (Estimate, error) {
	w, err := Weigh(ctx, e, published)
	return w.Plain(), err
}

func mildSelf(ctx context.Context, e Experiment) (Estimate, error) {
	w, err := Weigh(ctx, e, Biased{prior, 20, 2, 7})
	return w.SelfNormalised(), err
}

func tuned(ctx context.Context, e Experiment) (Estimate, error) {
	estimate, _, err := Tuned(ctx, e)
	return estimate, err
}

func TestMethodsAreUnbiasedAndCover(t *testing.T) {
	const seeds, simulations = 400, 2000
	random := math.Sqrt((1/0.033619857813 - 1) / simulations)
	for _, c := range []struct {
		name                             string
		run                              method
		gapMin, truth, rmse, minCoverage float64
	}{
		{"random", Random, 15, 0.033619857813, 1.15 * random, 0.92},
		{"plain", plain, 15, 0.033619857813, 0.06, 0.92},
		{"self, mild proposal", mildSelf, 15, 0.033619857813, random, 0.92},
		{"control", Control, 15, 0.033619857813, 0.9 * random, 0.9},
		{"stratified", Stratified, 15, 0.033619857813, random / 2, 0.9},
		{"stratified, rare", Stratified, 100, 9.1410577495e-8, random / 2, 0.9},
		{"tuned", tuned, 15, 0.033619857813, 0.034, 0.9},
		{"tuned, rarer", tuned, 60, 4.6896292142e-5, 0.051, 0.9},
		{"tuned, rarest", tuned, 100, 9.1410577495e-8, 0.06, 0.9},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			var sum, squares, covered float64
			for seed := range uint64(seeds) {
				calls := 0
				e, err := c.run(t.Context(), Experiment{
					Prior: scenario.Prior{GapMin: c.gapMin, GapScale: 25, SpeedSD: 6}, Simulations: simulations, Seed: seed,
					Margin: func(s scenario.Scenario) float64 { calls++; return car.Margin(s) },
				})
				if err != nil || calls != simulations || e.Simulations != calls {
					t.Fatalf("%d calls, %d reported, error %v", calls, e.Simulations, err)
				}
				off := e.Value/c.truth - 1
				if sum, squares = sum+off, squares+off*off; e.Low <= c.truth && c.truth <= e.High {
					covered++
				}
			}
			if rmse := math.Sqrt(squares / seeds); rmse > c.rmse || math.Abs(sum/seeds) > 3*rmse/math.Sqrt(seeds) || covered/seeds < c.minCoverage {
				t.Errorf("relative RMSE %.4f, bias %.4f, coverage %.3f", rmse, sum/seeds, covered/seeds)
			}
		})
	}
}

func TestSmallBudgetsAreSpentExactly(t *testing.T) {
	for n := MinSimulations; n < 200; n++ {
		for _, run := range []method{Stratified, Control, tuned} {
			calls := 0
			e, _ := run(t.Context(), Experiment{Prior: prior, Simulations: n, Margin: func(s scenario.Scenario) float64 { calls++; return car.Margin(s) }})
			if calls != n || math.IsNaN(e.Value) {
				t.Fatalf("budget %d: %d calls, estimate %v", n, calls, e.Value)
			}
		}
	}
}

func TestJobsChangeNothing(t *testing.T) {
	results := func(jobs int) []float64 {
		e := Experiment{Prior: prior, Margin: car.Margin, Simulations: 5*BlockSize + 7, Seed: 3, Jobs: jobs}
		w, _ := Weigh(t.Context(), e, published)
		random, _ := Random(t.Context(), e)
		control, _ := Control(t.Context(), e)
		return []float64{w.Plain().Value, w.SelfNormalised().High, w.Weights().ParetoK, w.HitWeights().ParetoK, random.Value, control.Value}
	}
	if one, many := results(1), results(7); !reflect.DeepEqual(one, many) {
		t.Errorf("%v with one job, %v with seven", one, many)
	}
}

func TestSumsMatchTheDefinitions(t *testing.T) {
	const n = 5000
	var all, hits, logs []float64
	w, _ := Weigh(t.Context(), Experiment{Prior: prior, Margin: car.Margin, Simulations: n, Watch: func(d Draw) {
		weight := prior.Traffic().Density(d.Scenario) / published.Traffic().Density(d.Scenario)
		if all, logs = append(all, weight), append(logs, math.Log(weight)); d.Dangerous {
			hits = append(hits, weight)
		}
	}}, published)
	slices.Sort(logs)
	ess := func(w []float64) float64 { return floats.Sum(w) * floats.Sum(w) / floats.Dot(w, w) }
	got := []float64{w.Plain().Value, w.SelfNormalised().Value, w.Raw().Value, w.Weights().ESS, w.HitWeights().ESS, w.Weights().LargestShare, w.Weights().ParetoK, PlainEstimate(hits, n).StdError}
	want := []float64{floats.Sum(hits) / n, floats.Sum(hits) / floats.Sum(all), float64(len(hits)) / n, ess(all), ess(hits), floats.Max(all) / floats.Sum(all), ParetoK(logs, n), w.Plain().StdError}
	if !floats.EqualApprox(got, want, 1e-10) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestExpEach(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 100000 {
		x := -700 * math.Pow(rng.Float64(), 4)
		got := []float64{x, -701, 0}
		if expEach(got); math.Abs(got[0]/math.Exp(x)-1) > 1e-12 || got[1] != 0 || got[2] != 1 {
			t.Fatalf("exp(%v) = %v", x, got)
		}
	}
}

// The expected values are those of ArviZ.
func TestParetoK(t *testing.T) {
	for _, c := range []struct {
		k, want float64
		n       int
	}{{0.2, 0.236808297, 1000}, {0.6, 0.587936633, 2000}, {0.9, 0.870607622, 4000}} {
		logs := make([]float64, c.n)
		for i := range logs {
			logs[i] = -c.k * math.Log((float64(c.n-i)-0.5)/float64(c.n))
		}
		if got := ParetoK(logs, c.n); !(math.Abs(got-c.want) < 1e-6) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
	if equal, few := ParetoK(make([]float64, 1000), 1000), ParetoK([]float64{1, 2, 3}, 1000); !math.IsNaN(equal) || !math.IsNaN(few) {
		t.Errorf("equal weights give %v, three give %v", equal, few)
	}
}

func TestClopperPearson(t *testing.T) {
	two, none, all := Binomial(2, 200), Binomial(0, 200), Binomial(200, 200)
	got := []float64{two.Low, two.High, none.Low, none.High, all.Low, all.High}
	if want := []float64{0.0012133, 0.0356547, 0, 0.0182753, 1 - 0.0182753, 1}; !floats.EqualApprox(got, want, 1e-7) || !math.IsNaN(none.StdError) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestInfiniteVariance(t *testing.T) {
	for _, c := range []struct {
		proposal Biased
		mu       float64
		w, wy    bool
	}{
		{published, 0.7, true, false}, {published, 0.45, true, false}, {published, 0.43, true, true},
		{Biased{prior, 12.5, 8, 6}, 0.7, true, false}, {Biased{prior, 15, 8, 6}, 0.1, false, false},
		{Biased{prior, 25, 8, 4.2}, 0.7, true, true}, {Biased{prior, 25, 8, 4.3}, 0.7, false, false},
	} {
		w, wy := c.proposal.InfiniteVariance(), c.proposal.InfiniteHitVariance(scenario.Car{Reaction: 1.1, Mu: c.mu, Gravity: 9.81})
		if w != c.w || wy != c.wy {
			t.Errorf("%+v: got %v, %v", c, w, wy)
		}
	}
}

// The density of Shifted is the prior's over its weight.
func TestShiftedIntegratesToOne(t *testing.T) {
	p := Shifted{prior, -0.8, 3, 0.05}
	total := quad.Fixed(func(u float64) float64 {
		return quad.Fixed(func(v float64) float64 {
			s := scenario.Scenario{Gap: 15 + u*u*u*u, Speed: v}
			return 4 * u * u * u * prior.Traffic().Density(s) / p.Weight(s)
		}, 0, 80, 200, nil, 0)
	}, 0, 5.5, 200, nil, 0)
	if math.Abs(total-1) > 1e-6 {
		t.Errorf("it integrates to %v", total)
	}
}

func TestScaled(t *testing.T) {
	half := Biased{prior, 4, 8, 24}.Scaled(0.5)
	if !floats.EqualApprox([]float64{half.GapScale, half.SpeedMean, half.SpeedSD}, []float64{10, 4, 12}, 1e-12) ||
		published.Scaled(1) != published || published.Scaled(0).Traffic() != prior.Traffic() {
		t.Errorf("half way is %+v", half)
	}
}

func BenchmarkWeigh(b *testing.B) {
	Weigh(b.Context(), Experiment{Prior: prior, Margin: car.Margin, Simulations: b.N}, published)
}
