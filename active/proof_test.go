package active

import (
	"context"
	"errors"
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

// near fails unless the mean of some independent values is within 3.5 standard errors.
func near(t *testing.T, what string, values []float64, want float64) {
	t.Helper()
	got, sd := stat.MeanStdDev(values, nil)
	if stdError := stat.StdErr(sd, float64(len(values))); !(math.Abs(got-want) <= 3.5*stdError) {
		t.Errorf("%s: %v ± %v, want %v", what, got, stdError, want)
	}
}

// A straight line cannot follow this margin, and a rare level fails too. The limit is near the truth.
func TestTheBetsOnASpaceAreFairAndBounded(t *testing.T) {
	slow(t)
	t.Parallel()
	source := search.NewSpace(space(scenario.Normal{SD: 1}, scenario.Normal{SD: 1}, scenario.NewChoice([]float64{0, 1}, []float64{97, 3})), nil)
	truth, s := 1-0.97*math.Pow(scenario.Below(1.5), 2), quick(negative, 2000)
	s.Limit, s.Batch = new(truth+0.004), 200
	var gains, weights, totals, hits []float64
	for s.Seed = range uint64(12) {
		run := on(t, source, s, func(x []float64) float64 { return 1.5 - max(x[0], x[1]) - 9*x[2] })
		h := run.history(len(run.rounds))
		if worst := max(largestLoss(h, 1), largestLoss(h, -1)); worst > 1+1e-9 || worst < 0.9 {
			t.Errorf("the largest loss is %v stakes", worst)
		}
		for _, round := range run.rounds {
			weight := 0.0
			for i, d := range round.Draws {
				weight += d.Mass / d.Chance
				if d.Bet != nil && round.Fresh.Aimed > 0 {
					hits = append(hits, d.Bet.Weight*round.y[i][0])
				}
			}
			weights = append(weights, weight)
			totals = append(totals, h.gambler(-1).onTotal(&round).draws[0].less(truth))
			for _, x := range h.gambler(1).onFresh(&round).draws {
				gains = append(gains, x.less(truth))
			}
		}
	}
	near(t, "X − t of a fresh draw", gains, 0)
	near(t, "X − t of a round's total", totals, 0)
	near(t, "a round's weights", weights, 1)
	near(t, "u·y", hits, truth)
}

func TestTheWorstFreshDrawLosesJustTheStake(t *testing.T) {
	round := Round{Plan: Plan{Fresh: Fresh{Aimed: 0.5, Rise: 0.1}, Draws: []Draw{{Bet: &Bet{Weight: 2, Shift: 0.1}}}}, y: [][]float64{{1}}}
	b := newGambler(&negative, importance.Interval{High: 1}, 1).onFresh(&round)
	if loss := b.draws[0].less(0.3) / b.room(0.3); math.Abs(loss-1) > 1e-12 {
		t.Errorf("it loses %v stakes", loss)
	}
}

// A round of one draw is a fresh one only now and then.
func TestRoundsOfOneDrawCountEachScenarioOnce(t *testing.T) {
	slow(t)
	t.Parallel()
	s := quick(negative, 400)
	s.Batch, s.Variance = 1, Martingale
	var weights []float64
	for _, round := range on(t, normals(1), s, func(x []float64) float64 { return 1 - x[0] }).rounds[1:] {
		weights = append(weights, round.Draws[0].Mass/round.Draws[0].Chance)
	}
	near(t, "a round's weight", weights, 1)
}

// The subset is a tail and a thin band, which a pool mostly lacks. The band fails.
func TestASubsetIsDrawnFromItsPrior(t *testing.T) {
	t.Parallel()
	const band = 0.0005
	inBand := func(x []float64) bool { return 0 < x[1] && x[1] < band }
	inside := scenario.Below(-3.3) + scenario.Below(band) - 0.5
	source := search.NewSpace(space(scenario.Normal{SD: 1}, scenario.Normal{SD: 1}), func(x []float64) bool { return x[0] > 3.3 || inBand(x) })
	everywhere := estimand.If(estimand.Quantity{Output: 1, Comparison: estimand.Above, Threshold: -99})
	for _, c := range []struct {
		target estimand.Target
		truth  float64
	}{
		{negative.Among(everywhere), (scenario.Below(band) - 0.5) / inside},
		{estimand.Total(0, 1).Among(everywhere), scenario.Below(-3.3) - (scenario.Below(band) - 0.5)},
	} {
		s := quick(c.target, 300) // so that it meets the band about 13 times
		if c.target.NeedsRange() {
			s.Range = importance.Interval{Low: -1, High: 1}
		}
		e := on(t, source, s, func(x []float64) float64 {
			if inBand(x) {
				return -1
			}
			return 1
		}).Estimate()
		if !e.Cautious.Covers(c.truth) || e.Cautious.HalfWidth() > 4*c.truth || math.Abs(e.Value-c.truth) > 4*e.StdError || e.StdError > c.truth/2 {
			t.Errorf("%+v, %v; want %v", e, e.Cautious, c.truth)
		}
	}
}

func TestReusedRunsOfTheSameSeedAreNotDrawnAgain(t *testing.T) {
	s := quick(negative, 60)
	margin := func(x []float64) float64 { return 1 - x[0] }
	s.Reused = on(t, normals(2), s, margin).known[:5]
	first := on(t, normals(2), s, margin).known[5:]
	s.Reused = first[:5]
	for _, run := range on(t, normals(2), s, margin).known[5:] {
		if slices.ContainsFunc(first, func(other scenario.Run) bool { return slices.Equal(run.Inputs, other.Inputs) }) {
			t.Fatalf("%v came up in both studies", run.Inputs)
		}
	}
}

func TestReusedRowsOutsideTheSubsetUseUpNoneOfIt(t *testing.T) {
	tb := newTable(300, pureNoise)
	s, weights := quick(negative, 200), slices.Repeat([]float64{1}, 300)
	for i := range 200 {
		weights[i] = 0
		s.Reused = append(s.Reused, scenario.Run{Row: i + 1, Inputs: []float64{tb.x[0][i], tb.x[1][i]}, Outputs: []float64{1, 0}})
	}
	if e := tb.weighted(weights).run(t, s).Estimate(); e.Simulations != 100 || math.Abs(e.Value-tb.rate(weights)) > 1e-9 {
		t.Errorf("%+v, want %v", e, tb.rate(weights))
	}
}

// Every dangerous run crashes, and comes out safe when it is tried again.
func TestARetriedRunCountsAgainstTheVerdict(t *testing.T) {
	t.Parallel()
	tb := newTable(400, pureNoise)
	for _, source := range []search.Source{tb.source, search.NewSpace(space(scenario.Uniform{Max: 1}, scenario.Uniform{Max: 1}), nil)} {
		for _, target := range []estimand.Target{negative, negative.Among(large)} {
			s := quick(target, 400)
			s.Source, s.Limit, s.WholeTable = source, new(0.06), true
			sampler, retried := New(s), 0
			sampler.Run(t.Context(), func(_ context.Context, runs []scenario.Run) error {
				for i, run := range runs {
					run.Outputs[0], run.Outputs[1] = 1, 2
					if math.Mod(1000*run.Inputs[0], 1) < 0.12 {
						runs[i].Retried = true
						retried++
					}
				}
				return nil
			})
			if v := sampler.Verdict(*s.Limit); v.Side != importance.Undecided || v.Retried != retried || sampler.Estimate().Cautious.High < 0.1 {
				t.Errorf("%T: %+v, after %d retries", source, v, retried)
			}
		}
	}
}

// A later round takes a known row at its word, so the gambler must add what a retried one may hide.
func TestARetriedRowStaysUnknownInLaterRounds(t *testing.T) {
	round := Round{Plan: Plan{Distinct: true, Base: []float64{0.1}}, standing: standing{retried: rows{0.2, excess{0.05, 0.2}}}}
	for sign, want := range map[float64]float64{1: 0.25, -1: -0.05} {
		got := newGambler(&negative, importance.Interval{High: 1}, sign).onRows(&round).known.sum
		if math.Abs(got-want) > 1e-12 {
			t.Errorf("sign %v: got %v, want %v", sign, got, want)
		}
	}
}

// 38 of 40 rows give a result, and one of those fails.
func TestKnownRowsBoundTheValue(t *testing.T) {
	s := quick(negative, 40)
	s.Source, s.Pilot = newTable(40, smooth).weighted(slices.Repeat([]float64{1}, 40)).source, 40
	sampler := New(s)
	sampler.Run(t.Context(), func(_ context.Context, runs []scenario.Run) error {
		for _, run := range runs {
			if run.Row <= 38 {
				run.Outputs[0] = float64(run.Row) - 1.5
			}
		}
		return errors.New("two runs failed")
	})
	got, _, _ := sampler.WhicheverWay()
	if !floats.EqualApprox([]float64{got.Low, got.High}, []float64{0.025, 0.075}, 1e-9) {
		t.Errorf("got %v", got)
	}
}

func TestAVerdictAllowsForTheTablesOwnError(t *testing.T) {
	verdict := func(weights []float64, hits int, limit float64, whole bool) importance.Verdict {
		tb, s := newTable(len(weights), smooth).weighted(weights), quick(negative, len(weights))
		for i := range tb.a {
			tb.a[i] = float64(i-hits) + 0.5
		}
		s.Pilot, s.WholeTable = len(weights), whole
		return tb.run(t, s).Verdict(limit)
	}
	// At its upper end, three hits or fewer have a chance of at most 2%, and not far less.
	equal := slices.Repeat([]float64{1}, 4000)
	v := verdict(equal, 3, 0.001, false)
	if chance := (distuv.Binomial{N: 4000, P: v.High}).CDF(3); v.Side != importance.Undecided || chance > 0.02 || chance < 0.002 || !math.IsInf(v.MoreRuns, 0) {
		t.Errorf("%+v, where the chance is %v", v, chance)
	}
	// The table's error has half of the upper end's 1 in 25, and the bets have the other half.
	if odds := math.Exp(4000 * stat.KullbackLeibler([]float64{0.00075, 0.99925}, []float64{v.High, 1 - v.High})); math.Abs(odds-50) > 0.01 {
		t.Errorf("the upper end has the odds %v", odds)
	}
	for limit, want := range map[float64]importance.Side{0.001: importance.Below, 0.00075: importance.Undecided, 0.0007: importance.Above} {
		if v := verdict(equal, 3, limit, true); v.Side != want {
			t.Errorf("as a whole table: %+v", v)
		}
	}
	// Five rows hold half of the weight. If only they fail, each with twice the risk, all
	// five are safe with a chance that must be at most 2%. A bound on 1/Σp² rows misses that.
	v = verdict(append(slices.Repeat([]float64{200}, 5), equal[:1000]...), 0, 0.02, false)
	if chance := math.Pow(1-2*v.High, 5); v.Side != importance.Undecided || chance > 0.02 {
		t.Errorf("%+v, where the chance is %v", v, chance)
	}
}

// In a subset the wealth need not grow with t, so an end must hold for every t beyond it.
func TestTheWealthIsEnoughEverywhereBeyondAnEnd(t *testing.T) {
	low, high := excess{-2, 1}, excess{-1, -2}
	g := gambler{sign: 1, end: 1, rounds: []bet{{known: excess{1, 0}, draws: append(slices.Repeat([]excess{low}, 4), high, high)}}}
	if g.wealth(0.5, 0.5) < BelowWealth || g.wealth(1, 1) >= BelowWealth || g.bound(1) != 1 {
		t.Errorf("the wealth is %v in the middle and %v at the end, and the bound %v", g.wealth(0.5, 0.5), g.wealth(1, 1), g.bound(1))
	}
}

// The model predicts far too much, so that the corrected total is negative.
func TestAnImpossibleEstimateGivesWayToTheAverage(t *testing.T) {
	s := quick(negative, 100)
	s.Source = normals(1)
	sampler, plan := New(s), Plan{Base: []float64{0.3}, Weight: 1}
	runs := scenario.NewRuns(100, 1, 2)
	for i, run := range runs {
		run.Outputs[0] = float64(i) - 4.5
		plan.Draws = append(plan.Draws, Draw{Run: run, Mass: 1, Chance: 100, Predicted: []float64{0.4}})
	}
	sampler.record(plan)
	if e := sampler.Estimate(); math.Abs(e.Value-0.05) > 1e-12 || !e.Has(importance.RuledOut) || !e.IfSmooth.Covers(e.Value) {
		t.Errorf("%+v", e)
	}
}

func TestAForecastIsRightOrWithheld(t *testing.T) {
	slow(t)
	t.Parallel()
	for limit, margin := range map[float64]func(x []float64) float64{
		0.01: func([]float64) float64 { return 1 },
		0.03: func(x []float64) float64 { return 2 - x[0] },
		0.02: func(x []float64) float64 { return 2 - x[0] },
	} {
		s := quick(negative, 80)
		s.Limit = &limit
		var ratios []float64 // the runs that a verdict takes are a matter of luck too
		for ; s.Seed <= 3; s.Seed++ {
			s.Budget = 80
			early := on(t, normals(2), s, margin).Verdict(limit)
			s.Budget = 3000
			ratios = append(ratios, early.MoreRuns/float64(on(t, normals(2), s, margin).drawn-80))
		}
		if !(math.Abs(math.Log(stat.GeometricMean(ratios, nil))) < math.Log(2)) {
			t.Errorf("limit %v: the forecasts were %v of what it took", limit, ratios)
		}
	}
	// The estimate of a noisy rate cannot tell on which side of this limit it lies.
	tb, s := newTable(5000, pureNoise), quick(negative, 100)
	s.WholeTable = true
	if v := tb.run(t, s).Verdict(0.5); !math.IsNaN(v.MoreRuns) {
		t.Errorf("%+v", v)
	}
}

func TestAClearVerdictStillHasAnEstimate(t *testing.T) {
	s := quick(negative, 300)
	s.Limit = new(0.001)
	run := on(t, normals(2), s, func(x []float64) float64 { return x[0] })
	if e := run.Estimate(); run.Stop() != Decided || e.Narrow() == nil || e.Simulations > 70 || math.Abs(e.Value-0.5) > 0.02 {
		t.Errorf("%+v", e)
	}
}

// The proof on a table takes spread draws to win no more than independent ones.
func TestSpreadDrawsMultiplyNoMoreThanIndependentOnes(t *testing.T) {
	const units, size, trials = 7, 3, 4000
	rng := rand.New(rand.NewPCG(1, 1))
	for range 30 {
		var chances, factors, products []float64
		for range units {
			chances, factors = append(chances, rng.Float64()), append(factors, 2*rng.Float64())
		}
		floats.Scale(size/floats.Sum(chances), chances)
		capAtOne(chances, size)
		order := rng.Perm(units)
		for range trials {
			products = append(products, floats.Prod(learn.Pick(factors, drawSpread(order, chances, rng))))
		}
		got, sd := stat.MeanStdDev(products, nil)
		if most := math.Pow(floats.Dot(chances, factors)/size, size); got > most+4*stat.StdErr(sd, trials) {
			t.Errorf("chances %v, factors %v: %v, against %v", chances, factors, got, most)
		}
	}
}
