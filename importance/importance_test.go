package importance

import (
	"context"
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/scenario"
)

var (
	car       = scenario.Car{Reaction: 1.1, Mu: 0.7, Gravity: 9.81}
	prior     = scenario.Traffic{GapMin: 15, GapScale: 25, SpeedSD: 6}
	published = scenario.Traffic{GapMin: 15, GapScale: 5, SpeedMean: 8, SpeedSD: 6}
	negative  = estimand.Negative
)

// braking adds its simulations to calls.
func braking(simulations int, seed uint64, calls *int) Experiment {
	return Experiment{Inputs: 2, Outputs: 1, Target: negative, Simulations: simulations, Seed: seed, Simulate: func(ctx context.Context, runs []scenario.Run) error {
		if calls != nil {
			*calls += len(runs)
		}
		return car.Simulate(ctx, runs)
	}}
}

type method func(context.Context, Experiment, scenario.Traffic) (Estimate, error)

func random(ctx context.Context, e Experiment, prior scenario.Traffic) (Estimate, error) {
	return Random(ctx, e, prior)
}

func weightedPlain(ctx context.Context, e Experiment, prior scenario.Traffic) (Estimate, error) {
	w, err := Weigh(ctx, e, &prior, &published)
	return w.Plain(), err
}

func mildSelf(ctx context.Context, e Experiment, prior scenario.Traffic) (Estimate, error) {
	w, err := Weigh(ctx, e, &prior, &scenario.Traffic{GapMin: 15, GapScale: 20, SpeedMean: 2, SpeedSD: 7})
	return w.SelfNormalised(), err
}

func control(ctx context.Context, e Experiment, prior scenario.Traffic) (Estimate, error) {
	return Control(ctx, e, prior, Controls{1, func(x, c []float64) { c[0] = prior.FastAndClose(scenario.Encounter(x)) }})
}

func stratified(ctx context.Context, e Experiment, prior scenario.Traffic) (Estimate, error) {
	return Stratified(ctx, e, prior.Space())
}

func tuned(ctx context.Context, e Experiment, prior scenario.Traffic) (Estimate, error) {
	estimate, _, _, err := Tuned(ctx, e, prior.Space())
	return estimate, err
}

// judge returns the RMSE over many seeds. It fails on a bias, or a coverage below
// 95%, of more than three standard errors, and on standard errors that are far from the RMSE.
func judge(t *testing.T, truth, seeds float64, estimate func(seed uint64) (Estimate, error)) float64 {
	t.Helper()
	var sum, squares, claimed, covered float64
	for seed := range uint64(seeds) {
		e, err := estimate(seed)
		if err != nil {
			t.Fatal(err)
		}
		if sum, squares, claimed = sum+e.Value-truth, squares+math.Pow(e.Value-truth, 2), claimed+e.StdError*e.StdError; e.Covers(truth) {
			covered++
		}
	}
	if ratio := math.Sqrt(claimed / squares); !(math.Abs(sum) <= 3*math.Sqrt(squares)) || covered/seeds < 0.95-3*math.Sqrt(0.0475/seeds) || !(math.Abs(ratio-1) < 4/math.Sqrt(2*seeds)) {
		t.Errorf("a bias of %.1f standard errors, coverage %.3f, standard errors %.2f of the RMSE", sum/math.Sqrt(squares), covered/seeds, ratio)
	}
	return math.Sqrt(squares / seeds)
}

func TestMethodsAreUnbiasedAndCover(t *testing.T) {
	const simulations = 2000
	atRandom := math.Sqrt((1/0.033619857813 - 1) / simulations)
	for _, c := range []struct {
		name                string
		run                 method
		gapMin, truth, rmse float64
	}{
		{"random", random, 15, 0.033619857813, 1.15 * atRandom},
		{"plain", weightedPlain, 15, 0.033619857813, 0.06},
		{"self, mild proposal", mildSelf, 15, 0.033619857813, atRandom},
		{"control", control, 15, 0.033619857813, 0.9 * atRandom},
		{"stratified", stratified, 15, 0.033619857813, atRandom / 2},
		{"stratified, rare", stratified, 100, 9.1410577495e-8, atRandom / 2},
		{"tuned", tuned, 15, 0.033619857813, 0.034},
		{"tuned, rarest", tuned, 100, 9.1410577495e-8, 0.06},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			rmse := judge(t, c.truth, 250, func(seed uint64) (Estimate, error) {
				return c.run(t.Context(), braking(simulations, seed, nil), scenario.Traffic{GapMin: c.gapMin, GapScale: 25, SpeedSD: 6})
			})
			if rmse > c.rmse*c.truth {
				t.Errorf("relative RMSE %.4f", rmse/c.truth)
			}
		})
	}
}

// The sum of two of twelve standard normals exceeds 6 with the chance Φ(−6/√2).
func TestTunedOnManyInputs(t *testing.T) {
	space := scenario.Space{Inputs: make([]scenario.Input, 12), Distributions: slices.Repeat([]scenario.Distribution{scenario.Normal{SD: 1}}, 12)}
	truth := distuv.UnitNormal.CDF(-6 / math.Sqrt2)
	rmse := judge(t, truth, 100, func(seed uint64) (Estimate, error) {
		e, _, _, err := Tuned(t.Context(), Experiment{Inputs: 12, Outputs: 1, Target: negative, Simulations: 2000, Seed: seed, Simulate: func(_ context.Context, runs []scenario.Run) error {
			for _, run := range runs {
				run.Outputs[0] = 6 - run.Inputs[3] + run.Inputs[8]
			}
			return nil
		}}, space)
		return e, err
	})
	if rmse > 0.15*truth {
		t.Errorf("relative RMSE %v", rmse/truth)
	}
}

func TestEverySimulationIsCounted(t *testing.T) {
	for n := MinSimulations; n < 200; n++ {
		for _, run := range []method{random, weightedPlain, stratified, control, tuned} {
			calls := 0
			if e, _ := run(t.Context(), braking(n, 0, &calls), prior); calls != n || e.Simulations != n || math.IsNaN(e.Value) {
				t.Fatalf("budget %d: %d calls, estimate %+v", n, calls, e)
			}
		}
	}
}

func TestJobsChangeNothing(t *testing.T) {
	results := func(jobs int) []float64 {
		e := braking(3*blockSize+7, 3, nil)
		e.Jobs = jobs
		w, _ := Weigh(t.Context(), e, &prior, &published)
		atRandom, _ := random(t.Context(), e, prior)
		controlled, _ := control(t.Context(), e, prior)
		return []float64{w.Plain().Value, w.SelfNormalised().High, w.Plain().Weights.ParetoK, w.Plain().HitWeights.ParetoK, atRandom.Value, controlled.Value}
	}
	if one, many := results(1), results(7); !reflect.DeepEqual(one, many) {
		t.Errorf("%v with one job, %v with seven", one, many)
	}
}

func TestSumsMatchTheDefinitions(t *testing.T) {
	const n = blockSize + 5000
	var all, terms, logs []float64
	e, hits := braking(n, 0, nil), 0.0
	e.Watch = func(d Draw) {
		gap, speed := d.Inputs[0], d.Inputs[1]
		weight := prior.GapDensity(gap) * prior.SpeedDensity(speed) / published.GapDensity(gap) / published.SpeedDensity(speed)
		if all, logs, terms = append(all, weight), append(logs, math.Log(weight)), append(terms, 0); d.Outputs[0] < 0 {
			terms[len(terms)-1] = weight
			hits++
		}
	}
	w, _ := Weigh(t.Context(), e, &prior, &published)
	slices.Sort(logs)
	risk, squares := floats.Sum(terms)/floats.Sum(all), 0.0
	for i, weight := range all { // Σw²(y − θ)², over the safe draws too
		squares += math.Pow(terms[i]-weight*risk, 2)
	}
	if got, want := w.SelfNormalised().StdError, math.Sqrt(squares)/floats.Sum(all); math.Abs(got/want-1) > 1e-9 {
		t.Errorf("the standard error of Σwy/Σw is %v, want %v", got, want)
	}
	ess := func(w []float64) float64 { return floats.Sum(w) * floats.Sum(w) / floats.Dot(w, w) }
	self, plain := w.SelfNormalised(), w.Plain()
	got := []float64{plain.Value, self.Value, w.Raw().Value, self.ESS, plain.ESS, self.Weights.LargestShare, self.Weights.ParetoK, plain.StdError}
	want := []float64{floats.Sum(terms) / n, floats.Sum(terms) / floats.Sum(all), hits / n, ess(all), ess(terms), floats.Max(all) / floats.Sum(all), ParetoK(logs, n), stat.StdDev(terms, nil) / math.Sqrt(n)}
	if !floats.EqualApprox(got, want, 1e-10) {
		t.Errorf("got %v, want %v", got, want)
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

func TestAMixturesWeight(t *testing.T) {
	p, phi := Shifted{[]float64{-0.8, 3}, 0.05}, distuv.UnitNormal.Prob
	for _, z := range [][]float64{{0, 0}, {-1, 4}, {2, -7}} {
		if want := phi(z[0]) * phi(z[1]) / (0.05*phi(z[0])*phi(z[1]) + 0.95*phi(z[0]+0.8)*phi(z[1]-3)); math.Abs(p.Weight(z)/want-1) > 1e-12 {
			t.Errorf("at %v: got %v, want %v", z, p.Weight(z), want)
		}
	}
}

func BenchmarkWeigh(b *testing.B) {
	Weigh(b.Context(), braking(b.N, 0, nil), &prior, &published)
}
