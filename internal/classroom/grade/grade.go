// Package grade judges a student's own estimator. It holds the simulator, starts the
// program for many seeds, and works out from its draws why it does not pass.
package grade

import (
	"cmp"
	"context"
	"math"
	"sync/atomic"

	"golang.org/x/exp/stats"
	"golang.org/x/sync/errgroup"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/process"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/tables"
)

// Settings are all that a grade depends on, besides the program.
type Settings struct {
	Level    int // from 1
	Seed     uint64
	Jobs     int
	Progress study.Progress
}

// Result is a grade. The risk varies with the seed, so every error is relative to it.
type Result struct {
	Passed   bool            `json:"passed"`
	Methods  []study.Summary `json:"methods"` // the student's first
	Findings []Finding       `json:"findings"`

	Settings `json:"-"`
	attempts []attempt
	marks
}

// An estimator is judged on so many seeds. active takes longer than most students' programs, so it gets few.
const seeds, activeSeeds = 100, 4

var yours = &study.Method{Name: "yours", Look: tables.Green}

// Grade runs the program, and our own methods on the same problems.
func (s Settings) Grade(ctx context.Context, program Program) (r Result, err error) {
	ctx, stop := process.UntilSignalled(ctx)
	defer stop()
	r = Result{Settings: s, attempts: make([]attempt, seeds)}
	answers := make([][]study.Answer, seeds)
	var done atomic.Int64
	work := func(ctx context.Context, i int) (err error) {
		answers[i], err = s.attempt(ctx, program, i, &r.attempts[i])
		s.Progress.Tell(int(done.Add(1)), seeds)
		return err
	}
	err = work(ctx, 0) // alone, since most faults show at once
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(s.Jobs)
	for i := seeds - 1; i > 0 && err == nil && running.Err() == nil; i-- { // the slow ones last, for an even pace
		group.Go(func() error { return work(running, i) })
	}
	err = cmp.Or(err, group.Wait())
	if ctx.Err() != nil {
		return r, process.ErrInterrupted
	} else if err != nil {
		return r, err
	}
	for m := range answers[0] {
		r.Methods = append(r.Methods, r.summarise(answers, m))
	}
	r.marks = r.mark()
	r.Passed = r.pass()
	r.Findings = r.diagnose()
	return r, nil
}

// attempt gives the program's answer on one seed, and then ours.
func (s Settings) attempt(ctx context.Context, program Program, i int, a *attempt) ([]study.Answer, error) {
	ours := study.Study{Settings: study.Defaults()}
	ours.Seed, ours.Jobs, ours.Terse = s.Seed+uint64(i)*study.SeedStep, 1, true
	a.Problem, a.task = levels[s.Level-1].pose(ours.Seed)
	err := program.run(ctx, a)
	if err != nil {
		return nil, err
	}
	ours.Problem, ours.Samples, ours.Budget = a.Problem, a.Budget, a.Budget
	ours.Methods = []*study.Method{study.Random, study.Tuned}
	if i < activeSeeds {
		ours.Methods = append(ours.Methods, study.Active)
	}
	answers, err := ours.Answers(ctx)
	if len(a.hits(a.runs)) == 0 {
		a.estimate.Warn(importance.Warning{Kind: importance.NoHits, Of: len(a.runs)})
	}
	return append([]study.Answer{{Method: yours, Estimate: a.estimate}}, answers...), err
}

// summarise takes one method's answers in units of each seed's exact risk.
func (r Result) summarise(answers [][]study.Answer, method int) study.Summary {
	var runs []study.Answer
	for i, all := range answers {
		if method < len(all) {
			a, exact := all[method], r.attempts[i].Exact
			a.Value, a.Low, a.High = a.Value/exact, a.Low/exact, a.High/exact
			runs = append(runs, a)
		}
	}
	return study.Summarise(runs, 1, r.randomVariance(len(runs)))
}

// randomVariance is that of one random draw, in those units, over the first seeds.
func (r Result) randomVariance(count int) (variance float64) {
	for _, a := range r.attempts[:count] {
		variance += a.RandomVariance / a.Exact / a.Exact / float64(count)
	}
	return variance
}

// marks are what the level asks for.
type marks struct {
	isUnbiased, covers, isPrecise, isInformative bool

	biasError float64 // the standard error of the mean error
	mostBias  float64
	held      int     // of the intervals
	reach     float64 // half of their mean width
	mostError float64
}

func (m marks) pass() bool { return m.isUnbiased && m.covers && m.isPrecise && m.isInformative }

// With these limits, luck fails a sound estimator less than once in 100 gradings.
const (
	biasErrors = 3.3   // the standard errors that a mean error may have
	harmless   = 0.005 // a mean error that any estimator may have, such as that of a fine grid
	leastHeld  = 85    // of the 100 intervals. A usual one holds a little less often than 95%
	mostReach  = 2.5   // times the most error; a 95% interval reaches 1.96 times its own
)

func (r Result) mark() (m marks) {
	l, summary := levels[r.Level-1], r.Methods[0]
	var values []float64
	for _, a := range summary.Runs {
		values = append(values, a.Value)
		m.reach += a.HalfWidth() / seeds
	}
	_, deviation := stats.MeanAndStdDev(values)
	m.biasError, m.held = deviation/math.Sqrt(seeds), int(math.Round(summary.Coverage*seeds))
	m.mostError = l.errorShare * math.Sqrt(r.randomVariance(seeds)/float64(l.budget))
	m.mostBias = max(biasErrors*m.biasError, harmless)
	m.isUnbiased = math.Abs(summary.Bias) <= m.mostBias
	m.covers = m.held >= leastHeld
	m.isPrecise = summary.RMSE <= m.mostError
	m.isInformative = m.reach <= mostReach*m.mostError
	return m
}
