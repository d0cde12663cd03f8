package study

import (
	"context"
	"math"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/words"
)

// ActiveRun is one run of active sampling, round by round.
type ActiveRun struct {
	Estimate
	Exact Number `json:"exact"`
	// Stop is an active.Reason, or why a run with the user's simulator broke off.
	Stop      active.Reason  `json:"stop"`
	Rounds    []Round        `json:"rounds"`
	Variances []VarianceView `json:"variances"`
	// DrawsForGoal is how many random draws the goal would need, judged by the pilot.
	DrawsForGoal Number  `json:"random_draws_for_goal"`
	Problem      Problem `json:"-"`
}

// Round is the state of a run after one round.
type Round struct {
	Round       int             `json:"round"`
	Draws       int             `json:"draws"`       // in this round
	Simulations int             `json:"simulations"` // so far
	Value       Number          `json:"estimate"`
	StdError    Number          `json:"std_error"`
	Low         Number          `json:"low"`
	High        Number          `json:"high"`
	Models      []string        `json:"models"`
	Fit         Number          `json:"fit"` // out-of-sample R²
	Fallback    active.Fallback `json:"fallback,omitempty"`

	Drawn     []active.Draw     `json:"-"`
	Scenarios []importance.Draw `json:"-"` // the same, for the braking problem
}

// VarianceView is the uncertainty according to one variance estimator.
type VarianceView struct {
	Name     string `json:"name"`
	StdError Number `json:"std_error"`
	Low      Number `json:"low"`
	High     Number `json:"high"`
}

// ActiveMethods are those that RunActive can show.
var ActiveMethods = []Method{Active, ActiveClassic, ActiveNaive}

// start checks the settings, and makes the sampler for their one method.
func (p Problem) start(s Settings) (*active.Sampler, error) {
	if len(s.Methods) != 1 {
		return nil, words.New("--methods takes one method here; repeat compares several")
	}
	variant := active.Assisted
	switch s.Methods[0] {
	case ActiveClassic:
		variant = active.Classic
	case ActiveNaive:
		variant = active.Naive
	}
	return p.sampler(variant, s), p.checkActive(s)
}

// RunActive runs the first of s.Methods on a problem whose outcomes are at hand.
func RunActive(ctx context.Context, p Problem, s Settings) (ActiveRun, error) {
	sampler, err := p.start(s)
	if err != nil {
		return ActiveRun{}, err
	}
	done := 0
	err = sampler.Run(ctx, func(ctx context.Context, draws []active.Draw) ([][]float64, error) {
		s.tellAfterPilot(sampler)
		done += len(draws)
		s.progress(done, s.Active.Budget)
		return p.simulate(ctx, draws)
	})
	if err != nil {
		return ActiveRun{}, err
	}
	return p.review(ctx, sampler, s), ctx.Err()
}

// review describes the rounds recorded so far.
func (p Problem) review(ctx context.Context, sampler *active.Sampler, s Settings) ActiveRun {
	nan, rounds := math.NaN(), sampler.Rounds()
	run := ActiveRun{
		Estimate: newEstimate(0, nan, nan, nan, nan), Exact: Number(p.Exact), Stop: sampler.Stop(),
		Rounds: []Round{}, Variances: []VarianceView{}, DrawsForGoal: none, Problem: p,
	}
	if run.Method = s.Methods[0]; len(rounds) == 0 {
		return run
	}
	randomVariance := p.RandomVariance
	if math.IsNaN(randomVariance) {
		randomVariance = sampler.RandomVariance(len(rounds))
	}
	run.Estimate = p.conclude(sampler, s)
	run.judge(s.Methods[0], p.Exact, randomVariance)
	if p.Table == nil {
		run.Warnings = append(run.Warnings, underflowWarnings(p.Exact)...)
	}

	for k := 0; k < len(rounds) && ctx.Err() == nil; k++ {
		round, e := rounds[k], p.explain(sampler.EstimateAfter(k+1, s.Active.Variance))
		row := Round{k + 1, len(round.Draws), round.Simulations, e.Value, e.StdError, e.Low, e.High,
			append([]string{}, round.Models...), none, round.Fallback, round.Draws, nil}
		if round.Fallback == "" {
			row.Fit = Number(round.Fit)
		}
		if p.Table == nil {
			row.Scenarios = brakingDraws(round)
		}
		run.Rounds = append(run.Rounds, row)
	}
	if run.DrawsForGoal = s.drawsForGoal(sampler); run.Stop != active.Exhausted {
		run.compareVariances(sampler, s)
	}
	return run
}

// drawsForGoal is how many random draws the goal would need, judged by the pilot.
func (s Settings) drawsForGoal(sampler *active.Sampler) Number {
	pilot := sampler.EstimateAfter(1, active.Design)
	if s.Active.Goal.StdError == 0 || !pilot.Varies || pilot.Census {
		return none
	}
	goal := s.Active.Goal.At(pilot.Value)
	return Number(sampler.RandomVariance(1) / goal / goal)
}

// tellAfterPilot is called before each round's simulations, and speaks before the second's.
func (s Settings) tellAfterPilot(sampler *active.Sampler) {
	if s.AfterPilot != nil && len(sampler.Rounds()) == 1 {
		if draws := s.drawsForGoal(sampler); draws.Exists() {
			s.AfterPilot(float64(draws))
		}
	}
}

// compareVariances warns when one estimator's standard error alone exceeds the
// half-width of another's interval.
func (run *ActiveRun) compareVariances(sampler *active.Sampler, s Settings) {
	var largest, narrowest VarianceView
	halfWidth := math.Inf(1)
	for _, variance := range []active.Variance{active.Design, active.Martingale, active.Bootstrap} {
		result := sampler.EstimateAfter(len(sampler.Rounds()), variance)
		e := run.Problem.explain(result)
		if !e.StdError.Exists() || variance == active.Design && s.Active.Batch == 1 {
			continue
		}
		view := VarianceView{variance.String(), e.StdError, e.Low, e.High}
		if run.Variances = append(run.Variances, view); view.StdError > largest.StdError {
			largest = view
		}
		if half := (result.High - result.Low) / 2; half < halfWidth {
			narrowest, halfWidth = view, half
		}
	}
	if float64(largest.StdError) > halfWidth {
		run.warn(words.New("The variance estimators disagree: {1} gives a standard error of {2}, but {3} gives {4}. A few draws or rounds may dominate. Go by the larger, or raise --budget.",
			largest.Name, words.Digits(float64(largest.StdError), 2), narrowest.Name, words.Digits(float64(narrowest.StdError), 2)))
	}
}
