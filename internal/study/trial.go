package study

import (
	"context"
	"slices"
	"sync"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/words"
)

// trial is one seed of the braking experiment. It lets the biased and weighted
// methods share their draws.
type trial struct {
	Settings
	cells         func() Problem
	weighted      *importance.Weighted
	weightedDraws []importance.Draw
}

// brakingRunner returns a function that runs every method of s on one seed.
func brakingRunner(s Settings) runner {
	cells, risk := sync.OnceValue(func() Problem { return Braking(s) }), s.Risk()
	return func(ctx context.Context, s Settings) (estimates []Estimate, err error) {
		t := &trial{Settings: s, cells: cells}
		for _, m := range s.Methods {
			e, err := m.entry().onBraking(ctx, t)
			if err != nil {
				return nil, err
			}
			e.judge(m, risk, risk*(1-risk))
			estimates = append(estimates, e)
		}
		return estimates, nil
	}
}

// checkBraking refuses what a method cannot work with. The flag is the one
// that set s.Samples.
func (s Settings) checkBraking(flag string) error {
	if err := s.checkMethods(BrakingMethods()); err != nil {
		return err
	}
	for _, m := range s.Methods {
		if slices.Contains([]Method{Stratified, Control, Tuned}, m) && s.Samples < importance.MinSimulations {
			return words.New("--{1} must be at least {2} for {3}", flag, words.Count(importance.MinSimulations), string(m))
		}
	}
	if slices.ContainsFunc(s.Methods, Method.Learns) {
		return Problem{}.checkActive(s)
	}
	return nil
}

// experiment keeps its draws in *kept if pictures are wanted.
func (s Settings) experiment(kept *[]importance.Draw) importance.Experiment {
	e := importance.Experiment{Prior: s.Prior, Margin: s.Car.Margin, Simulations: s.Samples, Seed: s.Seed, Jobs: s.Jobs}
	if s.Pictures {
		every, seen := 1, 0
		e.Watch = func(d importance.Draw) {
			if len(*kept) == importance.BlockSize { // thin out, to stay spread over the run
				for i := range importance.BlockSize / 2 {
					(*kept)[i] = (*kept)[2*i]
				}
				*kept, every = (*kept)[:importance.BlockSize/2], 2*every
			}
			if seen%every == 0 {
				*kept = append(*kept, d)
			}
			seen++
		}
	}
	return e
}

// sample runs one of the methods of package importance.
func (t *trial) sample(ctx context.Context, method func(context.Context, importance.Experiment) (importance.Estimate, error)) (Estimate, error) {
	var draws []importance.Draw
	result, err := method(ctx, t.experiment(&draws))
	return fromDraws(result, draws), err
}

func fromDraws(result importance.Estimate, draws []importance.Draw) Estimate {
	e := newEstimate(result.Simulations, result.Value, result.StdError, result.Low, result.High)
	e.Draws, e.Blind = draws, result.Hits == 0 || result.Hits == result.Draws
	count := words.Count(result.Draws)
	switch {
	case result.Hits == 0 && e.High.Exists():
		e.warn(words.New("None of {1} draws was dangerous. That does not make the rate 0, only below {2}. Use more draws, or the method active.", count, words.Chance(result.High, 3)))
	case result.Hits == 0:
		e.warn(words.New("None of {1} draws was dangerous. They were not drawn from the prior, so no upper bound follows: the risk may lie where they did not go. Use more draws, or the method active.", count))
	case e.Blind && !e.StdError.Exists():
		e.warn(words.New("All {1} draws were dangerous, so their spread gives no standard error. Use more draws to meet a safe scenario.", count))
	case !e.StdError.Exists():
		e.warn(words.New("The {1} draws show no spread that can be measured, so there is no interval. Use more draws, or a milder proposal.", count))
	case result.Hits < 10:
		e.warn(words.New("With only {1} of {2} draws dangerous, the estimate is rough. Use more draws, or the method active.", words.Count(result.Hits), count))
	}
	e.clip()
	return e
}

func runRandom(ctx context.Context, t *trial) (Estimate, error) {
	return t.sample(ctx, importance.Random)
}

func runStratified(ctx context.Context, t *trial) (Estimate, error) {
	return t.sample(ctx, importance.Stratified)
}

func runControl(ctx context.Context, t *trial) (Estimate, error) {
	return t.sample(ctx, importance.Control)
}

func runTuned(ctx context.Context, t *trial) (Estimate, error) {
	var draws []importance.Draw
	result, proposal, err := importance.Tuned(ctx, t.experiment(&draws))
	e := fromDraws(result, draws)
	e.Proposal = describeProposal(proposal, result.Simulations-result.Draws)
	return e, err
}

// onCells runs a kind of active sampling on the cells of the prior.
func onCells(method active.Method) func(context.Context, *trial) (Estimate, error) {
	return func(ctx context.Context, t *trial) (Estimate, error) {
		return sampleWith(method)(ctx, t.cells(), t.Settings)
	}
}
