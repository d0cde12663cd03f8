package active

import (
	"context"
	"errors"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/scenario"
)

// No method can claim less than log(25)/n = 3.2/n. The boldest purse alone would
// give log(25/0.5)/0.97 = 4.0, and the others win a little too.
func TestWithNoSurpriseItIsTheRuleOfThree(t *testing.T) {
	s := quick(negative, 400)
	s.Design = Classic{1}
	e := newTable(50000, func(_, _, _ float64) float64 { return 1 }).run(t, s).Estimate()
	if e.Low != 0 || e.High < 3.2/400 || e.High > 4.2/400 {
		t.Errorf("got %v", e.Interval)
	}
}

// The proof needs two things. Here is the first: no outcome can take more than the stake.
func TestNoOutcomeCanLoseMoreThanTheStake(t *testing.T) {
	t.Parallel()
	tb := newTable(600, smooth)
	for _, c := range tb.targets() {
		for _, design := range []Design{Assisted{AssistedExplore}, Classic{ClassicExplore}} {
			if !c.target.HasProof() {
				continue
			}
			s := quick(c.target, 80)
			s.Design = design
			run := tb.run(t, s)
			if !c.target.IsRate() { // given after the draws, and wider than all that they met
				run.Range = importance.Interval{Low: -7, High: 5}
			}
			h := run.history(len(run.rounds))
			worst := max(largestLoss(h, 1), largestLoss(h, -1))
			if worst > 1+1e-9 || worst < 0.9 {
				t.Errorf("%s, %T: the largest loss is %v stakes", c.name, design, worst)
			}
		}
	}
}

// largestLoss gives every draw each extreme outcome in turn.
func largestLoss(h history, sign float64) (worst float64) {
	low, high := h.outcomes.Low, h.outcomes.High
	for _, extreme := range [][]float64{{low, 1}, {high, 1}, {0, 0}}[:1+len(h.totals)] {
		for _, round := range h.rounds {
			round.y = nil
			for range round.Draws {
				round.y = append(round.y, extreme[:len(h.totals)])
			}
			g := newGambler(h.target, h.outcomes.Interval, sign)
			g.place(&round)
			for _, b := range g.rounds {
				for _, t := range floats.Span(make([]float64, 7), low, high) {
					for _, x := range b.draws {
						worst = max(worst, x.less(t)/b.room(t))
					}
				}
			}
		}
	}
	return worst
}

// And the second: at the true value the bets are fair.
func TestTheBetsAreFairAtTheTruth(t *testing.T) {
	t.Parallel()
	tb := newTable(150, smooth) // so small that many draws are sure
	for _, c := range tb.targets() {
		s := quick(c.target, 90)
		var gains []float64
		for s.Seed = 0; s.Seed < 15 && c.target.HasProof(); s.Seed++ {
			run := tb.run(t, s)
			for _, b := range run.history(len(run.rounds)).gambler(1).rounds {
				gain := 0.0
				for _, x := range b.draws {
					gain += x.less(c.truth / c.target.Scale())
				}
				gains = append(gains, gain)
			}
		}
		gain, sd := stat.MeanStdDev(gains, nil)
		if math.Abs(gain) > 3.5*stat.StdErr(sd, float64(len(gains))) {
			t.Errorf("%s: a round gains %v, with a deviation of %v", c.name, gain, sd)
		}
	}
}

// wrongly counts the seeds that reach a verdict, and fails if that is more often than the proof allows.
func wrongly(t *testing.T, side importance.Side, seeds float64, run func(seed uint64) *Sampler) {
	t.Helper()
	allowed, wrong := 1.0/BelowWealth, 0.0
	if side == importance.Above {
		allowed = 1.0 / AboveWealth
	}
	for seed := range uint64(seeds) {
		s := run(seed)
		if s.Decide(len(s.rounds), *s.Limit).Side == side {
			wrong++
		}
	}
	if wrong > seeds*allowed+3*math.Sqrt(seeds*allowed*(1-allowed)) {
		t.Errorf("%v of %v seeds said %s", wrong, seeds, side)
	}
}

// A twentieth of the rows fail, and no input tells which. The limit is judged after every round.
func TestAWrongVerdictIsRare(t *testing.T) {
	slow(t)
	t.Parallel()
	tb := newTable(1500, func(_, _, noise float64) float64 { return 1.645 + noise })
	s, truth := quick(negative, 200), tb.rate(tb.weights)
	s.WholeTable = true
	for side, limit := range map[importance.Side]float64{importance.Below: 0.99 * truth, importance.Above: 1.01 * truth} {
		s.Limit = &limit
		wrongly(t, side, 400, func(seed uint64) *Sampler {
			s.Seed = seed
			return tb.run(t, s)
		})
	}
}

// The risk is 2.3%. The usual draws would take over 1,000 runs for the first limit.
func TestTheDrawsGoWhereTheySettleTheQuestion(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		limit float64
		want  importance.Side
	}{{0.04, importance.Below}, {0.015, importance.Above}} {
		s := quick(negative, 400)
		s.Limit = &c.limit
		margin := func(x []float64) float64 { return 2 - x[0] }
		run := on(t, normals(2), s, margin)
		v, runs := run.Verdict(c.limit), float64(run.Estimate().Simulations)
		if run.Stop() != Decided || v.Side != c.want || v.MoreRuns != 0 || runs > 370 {
			t.Errorf("%+v, after %v runs", v, runs)
		}
	}
}

// The narrow interval is far under the limit, and the runs are far too few to prove it.
func TestTheNarrowIntervalSettlesNoVerdict(t *testing.T) {
	t.Parallel()
	s := quick(negative, 100)
	s.Limit, s.Smooth = new(0.005), true
	run := on(t, normals(2), s, func(x []float64) float64 { return 3 - x[0] })
	if v := run.Verdict(*s.Limit); v.Side != importance.Undecided || run.Estimate().High > *s.Limit/2 {
		t.Errorf("%+v, beside %+v", v, run.Estimate())
	}
}

// One row in 500 is higher by 200, and most runs meet none.
func TestAGivenRangeCoversWhatNoDrawMet(t *testing.T) {
	t.Parallel()
	tb := newTable(5000, func(x, y, noise float64) float64 { return x + y + 200*math.Floor(scenario.Below(noise)+0.002) })
	s, truth := quick(mean, 60), tb.targets()[0].truth
	for s.Seed = range uint64(3) {
		s.Range = importance.Interval{High: 202}
		given := tb.run(t, s).Estimate()
		s.Range = importance.Interval{}
		assumed := tb.run(t, s).Estimate()
		if !given.Covers(truth) || given.Outcomes.Assumed || !assumed.Outcomes.Assumed || given.Value != assumed.Value {
			t.Errorf("given: %+v\nassumed: %+v", given, assumed)
		}
	}
}

func TestAnAssumedRangeGivesNoVerdict(t *testing.T) {
	tb, s := newTable(1000, smooth), quick(mean, 100)
	s.Limit = new(5.0)
	assumed := tb.run(t, s).Verdict(*s.Limit)
	s.Range = importance.Interval{Low: -9, High: 9}
	if given := tb.run(t, s).Verdict(*s.Limit); assumed.Side != importance.Undecided || given.Side != importance.Below {
		t.Errorf("assumed: %+v\ngiven: %+v", assumed, given)
	}
}

func TestARunOutsideTheRangeIsAnError(t *testing.T) {
	_, err := Estimate(t.Context(), space(scenario.Normal{SD: 1}), floats.Sum, Options{Mean: true, Range: importance.Interval{Low: -9, High: 1}})
	if outside, is := errors.AsType[*OutOfRange](err); !is || outside.Outcome <= 1 {
		t.Errorf("got %v", err)
	}
}

// The simulator fails on every dangerous scenario, so the runs that it finished are all safe.
func TestBoundsHoldWhicheverWayFailedRunsWent(t *testing.T) {
	const rate = 0.5
	tb, s := newTable(5000, func(_, _, noise float64) float64 { return noise }), quick(negative, 200)
	s.Source, s.Pilot = tb.source, 200
	sampler := New(s)
	err := sampler.Run(t.Context(), func(_ context.Context, runs []scenario.Run) error {
		for _, run := range runs {
			if tb.a[run.Row-1] > 0 {
				run.Outputs[0] = 1
			}
		}
		return errors.New("some runs failed")
	})
	bounds, _, exists := sampler.WhicheverWay()
	if err == nil || !exists || bounds.Low > 1e-9 || bounds.High < rate || bounds.High > rate+0.25 {
		t.Errorf("got %v, and the error %v", bounds, err)
	}
}
