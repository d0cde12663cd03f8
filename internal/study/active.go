package study

import (
	"context"
	"slices"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// checkActive refuses a run of active sampling that is too large.
func (p Problem) checkActive(s Settings) error {
	if p.Table != nil && slices.Equal(s.Methods, []Method{Active}) { // it ends when the rows do
		s.Active.Budget = min(s.Active.Budget, p.Population.Size())
	}
	if s.Active.Budget > MostBudget {
		return words.New("--budget must be at most {1} for active sampling and on tables", words.Count(MostBudget))
	}
	if s.Active.Batch > 0 && s.Active.Budget/s.Active.Batch > MostRounds {
		return words.New("--batch must be at least {1} at this budget: a run has at most {2} rounds", words.Count(s.Active.Budget/MostRounds+1), words.Count(MostRounds))
	}
	return nil
}

func (p Problem) sampler(method active.Method, s Settings) *active.Sampler {
	settings := s.Active
	settings.Method, settings.Seed, settings.Jobs = method, s.Seed, s.Jobs
	if method == active.Random { // one round has no martingale
		settings.Variance = active.Design
	}
	return active.New(p.Population, p.Target, settings)
}

// sampleWith runs one variant of the loop to its end.
func sampleWith(method active.Method) func(context.Context, Problem, Settings) (Estimate, error) {
	return func(ctx context.Context, p Problem, s Settings) (Estimate, error) {
		sampler := p.sampler(method, s)
		if err := sampler.Run(ctx, p.simulate); err != nil {
			return Estimate{}, err
		}
		return p.conclude(sampler, s), nil
	}
}

// adjustBy draws at random, and adjusts the estimate by the known inputs.
func adjustBy(adjustment active.Adjustment) func(context.Context, Problem, Settings) (Estimate, error) {
	return func(ctx context.Context, p Problem, s Settings) (Estimate, error) {
		sampler := p.sampler(active.Random, s)
		if err := sampler.Run(ctx, p.simulate); err != nil {
			return Estimate{}, err
		}
		return p.explain(sampler.Adjusted(adjustment)), nil
	}
}

// conclude gives the estimate of a run, with all its warnings.
func (p Problem) conclude(sampler *active.Sampler, s Settings) Estimate {
	rounds, result := sampler.Rounds(), sampler.Estimate()
	last := rounds[len(rounds)-1]
	withheld := sampler.Settings().Variance == active.Martingale && len(rounds) < active.MartingaleRounds && !result.Census
	if withheld {
		result = sampler.EstimateAfter(len(rounds), active.Design)
	}
	e := p.explain(result)
	if withheld {
		e.warn(words.New("The martingale variance needs {1} rounds, and this run had {2}, so the design variance stands in. Use a smaller --batch.", words.Count(active.MartingaleRounds), words.Count(len(rounds))))
	}
	if result.Varies && !result.Census && (last.Fallback == active.NoSignal || last.Fallback == "" && last.Fit < 0.05) {
		e.warn(words.New("The inputs predict next to nothing (out-of-sample R² {1}), so active sampling cannot help, and drew about as random sampling would. Add inputs that bear on the outcome.", words.Digits(last.Fit, 1)))
	}
	if goal := s.Active.Goal; goal.StdError > 0 && sampler.Stop() == active.BudgetSpent && sampler.Settings().Method != active.Random {
		e.warn(words.New("The goal was not met: the budget ended before a standard error of {1} was reached on enough evidence. Raise --budget.", precision.Get(s)))
	}
	if s.Pictures && p.Table == nil {
		for _, round := range rounds {
			e.Draws = append(e.Draws, brakingDraws(round)...)
		}
	}
	return e
}

// explain says why an estimate lacks a figure, where it does.
func (p Problem) explain(result active.Estimate) Estimate {
	e := newEstimate(result.Simulations, result.Value, result.StdError, result.Low, result.High)
	e.Blind = !result.Varies && !result.Census
	count, rate := words.Count(result.Simulations), p.Target.IsRate()
	unseen := words.Chance(result.Unseen, 3)
	switch {
	case !e.Value.Exists() && result.Census:
		e.warn(words.New("The target does not exist: over all {1} rows its denominator is 0. Check --among and the columns.", count))
	case !e.Value.Exists() && result.InSubset == 0:
		e.warn(words.New("There is no estimate: none of {1} simulations fell in the subset, which holds less than {2} of the weight. Raise --budget, or widen --among.", count, unseen))
	case !e.Value.Exists():
		e.warn(words.New("There is no estimate: after {1} simulations its denominator is still 0. Raise --budget, or check the columns.", count))
	case result.Census:
	case rate && result.NonZero == 0:
		e.warn(words.New("None of {1} simulations was a hit. That does not make the rate 0, only below {2}. Raise --budget for a tighter bound.", count, unseen))
	case result.InSubset <= active.Enough && (result.Varies || result.InSubset < result.Simulations):
		e.warn(words.New("Simulations that bear on the target: only {1} of {2}. The estimate is rough, and may lack an interval. Raise --budget, or widen any --among.", words.Count(result.InSubset), count))
	case !result.Varies:
		e.warn(words.New("All {1} simulations that bear on the target gave the same outcome, so there is no standard error. Scenarios that differ hold less than {2} of the weight. Raise --budget to look for them.", words.Count(result.InSubset), unseen))
	case !e.StdError.Exists():
		e.warn(words.New("The {1} simulations show no spread that can be measured, so there is no standard error. Raise --budget.", count))
	case result.Unusual < active.Enough:
		e.warn(words.New("Only {1} of {2} simulations differ from the usual outcome, so the interval is rough. Raise --budget.", words.Count(result.Unusual), count))
	}
	if result.Probability {
		e.clip()
	}
	return e
}

func brakingDraws(round active.Round) []importance.Draw {
	draws := make([]importance.Draw, len(round.Draws))
	for i, d := range round.Draws {
		draws[i] = importance.Draw{
			Scenario:  scenario.Scenario{Gap: d.Point[0], Speed: d.Point[1]},
			Weight:    d.Mass / d.Chance * float64(len(draws)),
			Dangerous: round.Outputs[i][0] < 0,
		}
	}
	return draws
}
