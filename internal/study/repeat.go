package study

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync/atomic"

	"golang.org/x/exp/stats"
	"golang.org/x/sync/errgroup"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/words"
)

// Repetition is every method at one budget, over many seeds.
type Repetition struct {
	Exact    float64              `json:"exact"`
	Methods  []Summary            `json:"methods"`
	Warnings []importance.Warning `json:"warnings"`
	*Study   `json:"-"`
	// Smaller holds, for a picture, the same at smaller budgets.
	Smaller [][]Summary `json:"-"`
}

// Summary is one method's record over many seeds.
type Summary struct {
	Method         *Method `json:"method"`
	WrongOnPurpose bool    `json:"wrong_on_purpose"`
	Simulations    float64 `json:"simulations"` // really run, on average
	Bias           float64 `json:"bias"`
	BiasDetected   bool    `json:"bias_detected"` // |bias| > 3·RMSE/√runs
	RMSE           float64 `json:"rmse"`
	Coverage       float64 `json:"coverage"` // a run with no interval counts as a miss
	// Efficiency is the mean squared error of as many random draws over the method's.
	Efficiency float64 `json:"efficiency"`
	Estimates  Spread  `json:"estimate"`
	ESS        Spread  `json:"ess"`
	Warnings   []Tally `json:"warnings"`

	Runs []Answer `json:"-"`
}

// Spread is the median and the central 95% of some values.
type Spread struct {
	Median float64 `json:"median"`
	importance.Interval
}

// Tally is a warning, as the first run gave it, and how many runs gave it.
type Tally struct {
	Text importance.Warning `json:"text"`
	Runs int                `json:"runs"`
}

// SeedStep parts the seeds of a study's runs, so that studies with nearby
// seeds share no run.
const SeedStep = 1_000_000

// Repeat runs every method at the Budget.
func (s Study) Repeat(ctx context.Context) (r Repetition, err error) {
	const fewest, mostSmaller, factor = 50, 3, 3 // of the budgets in the picture
	s.Samples = s.Budget
	r = Repetition{Study: new(s), Exact: s.Exact, Warnings: s.Underflow()}
	err = s.Check("budget")
	if err == nil && s.census && math.IsNaN(s.Exact) {
		err = words.New("{1}: the target does not exist, since its denominator is 0 over all rows; check --among and the columns", s.Name)
	}
	if err == nil {
		r.Methods, err = s.OverSeeds(ctx)
	}
	if !s.Pictures || math.IsNaN(s.Exact) {
		return r, err
	}
	s.Goal.StdError, s.Samples = 0, int(min(float64(s.Samples), 1.5*float64(s.Source.Size())))
	for s.Samples /= factor; s.Samples >= max(fewest, s.Pilot) && len(r.Smaller) < mostSmaller && err == nil; s.Samples /= factor {
		var summaries []Summary
		s.Budget = s.Samples
		summaries, err = s.OverSeeds(ctx)
		r.Smaller = append(r.Smaller, summaries)
	}
	return r, err
}

// UsualMethods are those to compare if none is named.
func (p *Problem) UsualMethods() []*Method {
	if p.Aim == nil {
		return []*Method{Random, Active}
	}
	return slices.DeleteFunc(p.Applicable(), func(m *Method) bool { return m.Cheats })
}

// OverSeeds runs so many Repeats in parallel, the first of which has the Seed itself.
func (s *Study) OverSeeds(ctx context.Context) ([]Summary, error) {
	runs := make([][]Answer, len(s.Methods))
	for m := range runs {
		runs[m] = make([]Answer, s.Repeats)
	}
	var done atomic.Int64
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(s.Jobs)
	for i := 0; i < s.Repeats && running.Err() == nil; i++ {
		one := *s
		one.Seed, one.Jobs, one.Pictures = s.Seed+uint64(i)*SeedStep, max(1, s.Jobs/s.Repeats), false
		group.Go(func() error {
			answers, err := one.Answers(ctx)
			for m, a := range answers {
				runs[m][i] = a
			}
			s.Progress.Tell(int(done.Add(1)), s.Repeats)
			return cmp.Or(err, ctx.Err())
		})
	}
	if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	var summaries []Summary
	for _, answers := range runs {
		summaries = append(summaries, Summarise(answers, s.Exact, s.RandomVariance))
	}
	return summaries, nil
}

// Summarise judges the runs of one method. What needs the exact value is NaN if that is.
func Summarise(runs []Answer, exact, randomVariance float64) Summary {
	s := Summary{Method: runs[0].Method, WrongOnPurpose: runs[0].WrongOnPurpose, Runs: runs, Bias: math.NaN(),
		RMSE: math.NaN(), Efficiency: math.NaN()}
	var values, ess []float64
	var simulations, covered, blind int
	var sum, norm float64
	for _, e := range runs {
		simulations += e.Simulations
		if maths.Finite(e.Value) {
			off := e.Value - exact
			values = append(values, e.Value)
			sum += off
			norm = math.Hypot(norm, off)
		}
		if maths.Finite(e.ESS) {
			ess = append(ess, e.ESS)
		}
		if e.Holds(exact) {
			covered++
		}
		if e.Blind() {
			blind++
		}
		for _, warning := range e.Warnings {
			i := slices.IndexFunc(s.Warnings, func(t Tally) bool { return t.Text.Kind == warning.Kind })
			if i < 0 {
				i, s.Warnings = len(s.Warnings), append(s.Warnings, Tally{Text: warning})
			}
			s.Warnings[i].Runs++
		}
	}
	n := float64(len(runs))
	s.Simulations, s.Coverage = float64(simulations)/n, float64(covered)/n
	s.Estimates, s.ESS = spread(values), spread(ess)
	if math.IsNaN(exact) {
		s.Coverage = exact
	}
	if len(values) == 0 {
		return s
	}
	bias, rmse := sum/float64(len(values)), norm/math.Sqrt(float64(len(values)))
	s.Bias, s.RMSE = bias, rmse
	// Where most runs see nothing, the error lies in runs too rare to be among these.
	if blind <= len(runs)/2 {
		s.BiasDetected = math.Abs(bias) > max(3*rmse/math.Sqrt(float64(len(values))), 1e-12*math.Abs(exact))
		s.Efficiency = randomVariance / s.Simulations / rmse / rmse
	}
	return s
}

func spread(values []float64) Spread {
	if values == nil {
		values = []float64{math.NaN()}
	}
	q := stats.Quantiles(values, 0.5, 0.025, 0.975)
	return Spread{q[0], importance.Interval{Low: q[1], High: q[2]}}
}
