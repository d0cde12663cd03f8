package study

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/search"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// ActiveRun is one run of one method, round by round.
type ActiveRun struct {
	*Study `json:"-"`
	Answer
	Exact float64 `json:"exact"`
	// Smooth says that the narrow interval is the one that counts.
	Smooth bool `json:"smooth"`
	// WhicheverWay says that the cautious interval allows for any outcome of the runs that failed.
	WhicheverWay bool `json:"whichever_way,omitzero"`
	// Stop is empty where the run broke off.
	Stop      active.Reason         `json:"stop"`
	Limit     *importance.Verdict   `json:"limit,omitzero"`
	Rounds    []Round               `json:"rounds"`
	Variances []active.VarianceView `json:"variances"`
	// DrawsForGoal is how many random draws the goal would need, judged by the pilot.
	DrawsForGoal float64 `json:"random_draws_for_goal"`
	// LearnedFrom names the outputs that the last models learned from: first the target's own.
	LearnedFrom []string           `json:"learned_from"`
	Clues       []string           `json:"-"` // the others among them
	Importance  []search.Influence `json:"importance"`
	Likeliest   []Simulated        `json:"likeliest"`
	Regions     []Region           `json:"regions"`
	Versus      *Versus            `json:"versus,omitzero"`
	Doubts      []words.Message    `json:"doubts"` // signs that the runs answer another question than was meant

	// Provable is a round limit that more runs could show a rate to lie below, if none was given.
	Provable *importance.Verdict `json:"-"`
	// NarrowWorth and CautiousWorth are the random draws that would give each interval.
	NarrowWorth, CautiousWorth float64 `json:"-"`

	Draws []active.Counted `json:"-"`
	Maps  []Map            `json:"-"` // if pictures are wanted

	sampler *active.Sampler
}

// These are the reasons to stop that a user's simulator adds.
const (
	Waiting  active.Reason = "waiting"  // for the results of a batch
	Faulted  active.Reason = "fault"    // the simulator failed on some runs
	Withheld active.Reason = "withheld" // a verdict of below was taken back
)

// With these errors of a simulator, the run so far is still a result.
var (
	ErrWaiting = errors.New("waiting for results")
	ErrFaulted = errors.New("some runs have failed")
)

const mostLikeliest = 5

// Round is the state of a run after one round.
type Round struct {
	byFields
	Round int `json:"round"`
	Draws int `json:"draws"` // in this round
	importance.Estimate
	Models   []string        `json:"models"`
	Fit      float64         `json:"fit"` // out-of-sample R²
	Fallback search.Fallback `json:"fallback,omitempty"`
}

// Simulated is a run, with its inputs in the problem's order.
type Simulated struct {
	Row     int       `json:"row,omitzero"`
	Inputs  []float64 `json:"inputs"`
	Outputs []float64 `json:"outputs"`
}

func simulated(run scenario.Run) Simulated { return Simulated{run.Row, run.Inputs, run.Outputs} }

// RunActive runs the one method of the settings. If the simulator fails, the
// run as of its last complete round comes with the error.
func (s Study) RunActive(ctx context.Context) (ActiveRun, error) {
	s.Samples = s.Budget
	run := ActiveRun{Study: &s, Exact: s.Exact, Smooth: s.vouched(), DrawsForGoal: math.NaN()}
	err := s.checkAlone()
	if err != nil {
		return run, err
	}
	m := s.Methods[0]
	run.Answer = Answer{Method: m, WrongOnPurpose: s.IsWrong(m), Estimate: importance.NewEstimate(math.NaN(), 0)}
	run.Judge(&s.Problem, math.NaN())
	if m.InRounds() {
		err = run.inRounds(ctx)
	} else {
		err = run.inOneGo(ctx)
	}
	switch {
	case errors.Is(err, ErrWaiting):
		run.Stop = Waiting
	case errors.Is(err, ErrFaulted):
		run.Stop = Faulted
	}
	return run, err
}

func (run *ActiveRun) inRounds(ctx context.Context) (err error) {
	s, done := run.Study, 0
	run.sampler = s.Sampler(run.Method)
	simulate := func(ctx context.Context, runs []scenario.Run) error {
		draws := drawsForGoal(run.sampler)
		if s.AfterPilot != nil && len(run.sampler.Rounds()) == 1 && maths.Finite(draws) {
			s.AfterPilot(draws)
		}
		err := s.Simulate(ctx, runs)
		done += len(runs)
		s.Progress.Tell(done, min(s.Budget, s.Source.Size()))
		return err
	}
	if s.Memory == nil {
		err = run.sampler.Run(ctx, simulate)
	} else {
		err = run.sampler.Resume(ctx, s.Memory, simulate)
	}
	if ctx.Err() != nil {
		return cmp.Or(err, ctx.Err())
	}
	run.review()
	if errors.Is(err, ErrFaulted) {
		run.allowForFailed()
	}
	if err != nil {
		return s.explain(err)
	}
	run.Stop = run.sampler.Stop()
	if !s.Terse {
		run.Importance, run.Regions = run.sampler.Ranking(ctx), run.findRegions(ctx)
	}
	if s.Pictures && !s.Terse {
		run.survey(ctx)
	}
	return ctx.Err()
}

// inOneGo runs a method that has no rounds.
func (run *ActiveRun) inOneGo(ctx context.Context) error {
	run.Jobs = 1
	run.Watch = func(_ *Method, d importance.Draw) {
		d.Inputs, d.Outputs = slices.Clone(d.Inputs), slices.Clone(d.Outputs)
		run.Draws = append(run.Draws, active.Counted{Draw: d, Round: 1})
	}
	answers, err := run.Answers(ctx)
	if err == nil {
		run.Answer, run.Stop = answers[0], active.BudgetSpent
		run.valueIntervals(run.RandomVariance)
		run.Rounds = []Round{{Round: 1, Draws: run.Simulations, Estimate: run.Estimate, Fit: math.NaN()}}
	}
	return err
}

// review describes the rounds recorded so far.
func (run *ActiveRun) review() {
	sampler, rounds := run.sampler, run.sampler.Rounds()
	if len(rounds) == 0 && sampler.Stop() != active.Exhausted {
		if sampler.Limit != nil {
			run.Limit = &importance.Verdict{Limit: *sampler.Limit, Side: importance.Undecided, MoreRuns: math.NaN(),
				Interval: run.Interval}
		}
		return
	}
	run.Estimate, run.Draws, run.DrawsForGoal = sampler.Estimate(), sampler.Draws(), drawsForGoal(sampler)
	var disagreements []importance.Warning
	run.Variances, disagreements = sampler.Variances()
	run.Warnings = slices.Concat(run.Warnings, disagreements, run.Underflow())
	randomVariance := run.RandomVariance
	if math.IsNaN(randomVariance) && len(rounds) > 0 {
		randomVariance = sampler.RandomVariance(len(rounds))
	}
	run.Judge(&run.Problem, randomVariance)
	run.valueIntervals(randomVariance)
	run.Limit = run.Estimate.Limit
	if run.Limit == nil && run.Target.IsRate() && run.Cautious.Exists() && !run.WrongOnPurpose {
		run.suggestLimit()
	}
	for k, round := range rounds {
		row := Round{Round: k + 1, Draws: len(round.Draws), Models: round.Models, Fit: math.NaN(),
			Fallback: round.Fallback}
		row.Estimate = sampler.EstimateAfter(k+1, sampler.Variance)
		if round.Fallback == "" {
			row.Fit = round.Fit
		}
		run.Rounds = append(run.Rounds, row)
	}
	if len(rounds) > 0 && rounds[len(rounds)-1].Fallback == "" {
		run.Clues = rounds[len(rounds)-1].Clues
		run.LearnedFrom = append(run.outputsRead(), run.Clues...)
	}
	for _, hit := range sampler.LikeliestHits(mostLikeliest) {
		run.Likeliest = append(run.Likeliest, simulated(hit))
	}
	if run.Target.IsVersus() {
		run.Versus = compareSystems(sampler, *run.Cautious)
		run.Versus.Examples = run.Likeliest
	}
}

// outputsRead names those that the target reads.
func (run *ActiveRun) outputsRead() (names []string) {
	for _, output := range run.Question.Outputs {
		name, _, _ := strings.Cut(output, "==") // that of a test on text has the text
		if !slices.Contains(names, name) && !slices.Contains(run.Question.Inputs, name) {
			names = append(names, name)
		}
	}
	return names
}

// IsExact reports whether every row that counts has a sure outcome.
func (run ActiveRun) IsExact() bool { return run.Rule == importance.Census }

// valueIntervals works out the worth of each of the two.
func (run *ActiveRun) valueIntervals(randomVariance float64) {
	if run.Cautious == nil {
		return
	}
	narrow, cautious := run.Answer, run.Answer
	narrow.Rule, narrow.Precision = importance.SmoothRule, run.StdError
	cautious.Rule = importance.CautiousRule
	cautious.Precision = run.Cautious.HalfWidth() / distuv.UnitNormal.Quantile(0.975)
	narrow.Judge(&run.Problem, randomVariance)
	cautious.Judge(&run.Problem, randomVariance)
	run.NarrowWorth, run.CautiousWorth = narrow.RandomDraws, cautious.RandomDraws
	if *run.Cautious == (importance.Interval{High: 1}) { // it says nothing
		run.CautiousWorth = math.NaN()
	}
}

// suggestLimit picks 1, 2 or 5 times a power of ten. It lies well above the estimate, and not
// so far below what is proved already that it would take many times the runs so far.
func (run *ActiveRun) suggestLimit() {
	const overEstimate, underProved = 2, 15
	least := max(overEstimate*run.Value, run.Cautious.High/underProved)
	for _, leading := range []float64{1, 2, 5, 10} {
		limit := words.Round(leading*math.Pow(10, math.Floor(math.Log10(least))), 1)
		if least <= limit && limit < run.Cautious.High {
			run.Provable = new(run.sampler.Verdict(limit))
			return
		}
	}
}

// allowForFailed makes the cautious interval one that holds whichever way the runs went that
// have no result.
func (run *ActiveRun) allowForFailed() {
	cautious, outcomes, exists := run.sampler.WhicheverWay()
	if !exists {
		return
	}
	if run.Rule != importance.SmoothRule {
		run.Interval, run.Rule, run.IfSmooth = cautious, importance.CautiousRule, run.Narrow()
	}
	if run.Target.NeedsRange() {
		run.Outcomes = &outcomes
	}
	run.Cautious, run.CautiousWorth = &cautious, math.NaN()
	run.Provable, run.Versus = nil, nil // they would leave the unfinished round out
	run.IfSmooth = cmp.Or(run.IfSmooth, run.Cautious)
	run.WhicheverWay = true
	if v := run.Limit; v != nil {
		v.Side, v.MoreRuns = importance.Undecided, math.NaN()
		v.Low, v.High = min(v.Low, cautious.Low), max(v.High, cautious.High)
	}
}

// drawsForGoal is how many random draws the goal would need, judged by the pilot.
func drawsForGoal(sampler *active.Sampler) float64 {
	if sampler.Goal.StdError == 0 || len(sampler.Rounds()) == 0 {
		return math.NaN()
	}
	pilot := sampler.EstimateAfter(1, active.WithinRounds)
	if draws := sampler.RandomVariance(1) / math.Pow(sampler.Goal.At(pilot.Value), 2); pilot.StdError > 0 && draws > 0 {
		return draws
	}
	return math.NaN()
}

// Wealth is that of the gambler who bets that the value lies on one side of a limit, after each round.
func (run ActiveRun) Wealth(side importance.Side, limit float64) (wealth []float64) {
	for k := range run.Rounds {
		wealth = append(wealth, run.sampler.Wealth(k+1, side, limit))
	}
	return wealth
}

// Until is the run as it stood after one of its rounds, from 1.
func (run ActiveRun) Until(round int) ActiveRun {
	if round == len(run.Rounds) {
		return run
	}
	run.Rounds, run.Estimate, run.Stop, run.Regions = run.Rounds[:round], run.Rounds[round-1].Estimate, "", nil
	if run.Limit != nil {
		run.Limit = new(run.sampler.Decide(round, run.Limit.Limit))
	}
	return run
}

// Axes are the places of the two inputs that matter most, in the problem's order.
// The second is −1 if there is only one input.
func (run ActiveRun) Axes() (x, y int) {
	switch {
	case len(run.Source.Inputs()) == 1:
		return 0, -1
	case run.Importance == nil || run.OnTheRoad():
		return 0, 1
	}
	return min(run.Importance[0].Place, run.Importance[1].Place), max(run.Importance[0].Place, run.Importance[1].Place)
}
