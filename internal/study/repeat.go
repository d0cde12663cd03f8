package study

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"golang.org/x/exp/stats"
	"golang.org/x/sync/errgroup"

	"github.com/brakerisk/brakerisk/internal/words"
)

// Repetition is every method at one budget, over many seeds.
type Repetition struct {
	Exact    Number          `json:"exact"`
	Methods  []Summary       `json:"methods"`
	Warnings []words.Message `json:"warnings"`
	Problem  Problem         `json:"-"`
	// Smaller holds, for a picture, the same at smaller budgets.
	Smaller [][]Summary `json:"-"`
}

// Summary is one method's record over many seeds.
type Summary struct {
	Method         Method  `json:"method"`
	WrongOnPurpose bool    `json:"wrong_on_purpose"`
	Simulations    float64 `json:"simulations"` // really run, on average
	Bias           Number  `json:"bias"`
	BiasDetected   bool    `json:"bias_detected"` // |bias| > 3·RMSE/√runs
	RMSE           Number  `json:"rmse"`
	Coverage       float64 `json:"coverage"` // a run with no interval counts as a miss
	// Efficiency is the mean squared error of as many random draws over the method's.
	Efficiency Number  `json:"efficiency"`
	Estimates  Spread  `json:"estimate"`
	ESS        Spread  `json:"ess"`
	Warnings   []Tally `json:"warnings"`

	Runs []Estimate `json:"-"`
}

// Spread is the median and the central 95% of some values.
type Spread struct {
	Median Number `json:"median"`
	Low    Number `json:"low"`
	High   Number `json:"high"`
}

// Tally is a warning, as the first run gave it, and how many runs gave it.
type Tally struct {
	Text words.Message `json:"text"`
	Runs int           `json:"runs"`
}

// runner runs every method of the settings once.
type runner func(context.Context, Settings) ([]Estimate, error)

// SeedStep parts the seeds of a study's runs, so that studies with nearby
// seeds share no run.
const SeedStep = 1_000_000

// Repeat runs every method on a problem, at s.Active.Budget simulations.
func Repeat(ctx context.Context, p Problem, s Settings) (Repetition, error) {
	s.Samples = s.Active.Budget
	r := Repetition{Exact: Number(p.Exact), Problem: p, Warnings: []words.Message{}}
	run, err := p.runner(s)
	if err != nil {
		return r, err
	}
	if p.Table == nil {
		r.Warnings = underflowWarnings(p.Exact)
	}
	if r.Methods, err = repeat(ctx, run, s, p.Exact, p.RandomVariance); err != nil || !s.Pictures {
		return r, err
	}
	if s.Active.Goal.StdError = 0; p.Table != nil {
		s.Samples = min(s.Samples, 3*p.Population.Size()/2)
	}
	for s.Samples /= 3; s.Samples >= max(50, s.Active.Pilot) && len(r.Smaller) < 3; s.Samples /= 3 {
		s.Active.Budget = s.Samples
		summaries, err := repeat(ctx, run, s, p.Exact, p.RandomVariance)
		if err != nil {
			return r, err
		}
		r.Smaller = append(r.Smaller, summaries)
	}
	return r, nil
}

func (p Problem) runner(s Settings) (runner, error) {
	if p.Table == nil {
		return brakingRunner(s), s.checkBraking(Budget.Name)
	}
	if err := s.checkMethods(TableMethods()); err != nil {
		return nil, err
	}
	if math.IsNaN(p.Exact) {
		return nil, words.New("{1}: the target does not exist, since its denominator is 0 over all rows; check --among and the columns", p.Table.Name)
	}
	if first := p.Table.Inputs[0]; slices.Contains(s.Methods, Ratio) && (first.Categorical || slices.Min(first.Values) < 0 || slices.Max(first.Values) == 0) {
		return nil, words.New("--methods ratio needs a size, never negative, as the first of --inputs")
	}
	return func(ctx context.Context, s Settings) (estimates []Estimate, err error) {
		for _, m := range s.Methods {
			e, err := m.entry().onTable(ctx, p, s)
			if err != nil {
				return nil, err
			}
			e.judge(m, p.Exact, p.RandomVariance)
			estimates = append(estimates, e)
		}
		return estimates, nil
	}, p.checkActive(s)
}

// repeat runs s.Repeats seeds in parallel, the first of which is s.Seed.
func repeat(ctx context.Context, run runner, s Settings, exact, randomVariance float64) ([]Summary, error) {
	runs := make([][]Estimate, len(s.Methods))
	for m := range runs {
		runs[m] = make([]Estimate, s.Repeats)
	}
	var done atomic.Int64
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(s.Jobs)
	for i := 0; i < s.Repeats && running.Err() == nil; i++ {
		one := s
		one.Seed, one.Jobs, one.Pictures = s.Seed+uint64(i)*SeedStep, max(1, s.Jobs/s.Repeats), false
		group.Go(func() error {
			estimates, err := run(running, one)
			for m, e := range estimates {
				runs[m][i] = e
			}
			s.progress(int(done.Add(1)), s.Repeats)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var summaries []Summary
	for _, estimates := range runs {
		summaries = append(summaries, summarise(estimates, exact, randomVariance))
	}
	return summaries, ctx.Err()
}

func summarise(runs []Estimate, exact, randomVariance float64) Summary {
	s := Summary{Method: runs[0].Method, WrongOnPurpose: runs[0].WrongOnPurpose, Runs: runs, Warnings: []Tally{}, Bias: none, RMSE: none, Efficiency: none}
	var values, ess []float64
	var simulations, covered, blind int
	var sum, norm float64
	for _, e := range runs {
		simulations += e.Simulations
		if e.Value.Exists() {
			off := float64(e.Value) - exact
			values, sum, norm = append(values, float64(e.Value)), sum+off, math.Hypot(norm, off)
		}
		if e.ESS.Exists() {
			ess = append(ess, float64(e.ESS))
		}
		if e.Covers(exact) {
			covered++
		}
		if e.Blind {
			blind++
		}
		for _, warning := range e.Warnings {
			i := slices.IndexFunc(s.Warnings, func(t Tally) bool { return t.Text.Template == warning.Template })
			if i < 0 {
				i, s.Warnings = len(s.Warnings), append(s.Warnings, Tally{Text: warning})
			}
			s.Warnings[i].Runs++
		}
	}
	n := float64(len(runs))
	s.Simulations, s.Coverage = float64(simulations)/n, float64(covered)/n
	s.Estimates, s.ESS = spread(values), spread(ess)
	if len(values) == 0 {
		return s
	}
	bias, rmse := sum/float64(len(values)), norm/math.Sqrt(float64(len(values)))
	s.Bias, s.RMSE = Number(bias), Number(rmse)
	// Where most runs see nothing, the error lies in runs too rare to be among these.
	if blind <= len(runs)/2 {
		s.BiasDetected = math.Abs(bias) > max(3*rmse/math.Sqrt(float64(len(values))), 1e-12*math.Abs(exact))
		s.Efficiency = Number(randomVariance / s.Simulations / rmse / rmse)
	}
	return s
}

func spread(values []float64) Spread {
	if len(values) == 0 {
		return Spread{none, none, none}
	}
	q := stats.Quantiles(values, 0.5, 0.025, 0.975)
	return Spread{Number(q[0]), Number(q[1]), Number(q[2])}
}
