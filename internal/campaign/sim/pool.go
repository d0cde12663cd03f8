package sim

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// Log is told of every attempt as it ends, one at a time.
type Log interface {
	// Watch is called before an attempt. What it returns is called after it, and tells
	// whether the simulator stayed the same meanwhile. If not, the attempt is made anew.
	Watch() func() (same bool, err error)
	Succeeded(Job, sheet.Record) error
	Failed(Fault) error
}

// Faults is the error of runs that failed twice.
type Faults struct {
	Runs []Fault // the last attempt at each
	// Untried counts the runs that were not started, because the first all failed alike.
	Untried int
}

func (f *Faults) Error() string { return "the simulator failed on run " + strconv.Itoa(f.Runs[0].Row) }

// Unwrap makes it a kind of study.ErrFaulted.
func (f *Faults) Unwrap() error { return study.ErrFaulted }

// enoughAlike is how many runs must fail alike, with none that works, to blame the set-up.
const enoughAlike = 3

// Run simulates jobs, and tries each twice. A fault does not keep the others from
// running, if the program is proven: it has given a result in this study.
func (p Program) Run(ctx context.Context, jobs []Job, log Log, proven bool) error {
	r := &pool{Program: p, log: log, proven: proven}
	for len(jobs) > 0 && !r.hopeless() {
		// Crashes are quick, so the runs in flight must end before there is a verdict.
		group, running := errgroup.WithContext(ctx)
		slots := make(chan struct{}, p.Jobs)
		for len(jobs) > 0 && running.Err() == nil {
			slots <- struct{}{}
			if r.hopeless() {
				break
			}
			job := jobs[0]
			jobs = jobs[1:]
			group.Go(func() error {
				defer func() { <-slots }()
				return r.run(running, job)
			})
		}
		if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
			return err
		}
	}
	if len(r.faults) == 0 {
		return nil
	}
	slices.SortFunc(r.faults, func(a, b Fault) int { return a.Row - b.Row })
	return &Faults{r.faults, len(jobs)}
}

type pool struct {
	Program
	mu     sync.Mutex
	log    Log
	proven bool // also once two faults differ, since the scenario then matters
	faults []Fault
}

func (r *pool) hopeless() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return !r.proven && len(r.faults) >= enoughAlike
}

func (r *pool) run(ctx context.Context, job Job) error {
	for try := 1; ; try++ {
		outputs, fault, err := r.watchedAttempt(ctx, job)
		if err == nil {
			err = r.record(job, outputs, fault, try == 2)
		}
		if err != nil || fault == nil || try == 2 {
			return err
		}
	}
}

func (r *pool) watchedAttempt(ctx context.Context, job Job) (outputs sheet.Record, fault *Fault, err error) {
	for {
		r.mu.Lock()
		stayed := r.log.Watch()
		r.mu.Unlock()
		outputs, fault, err = r.attempt(ctx, job)
		if err != nil {
			return nil, nil, err
		}
		r.mu.Lock()
		same, err := stayed()
		r.mu.Unlock()
		if same || err != nil {
			return outputs, fault, err
		}
		r.Residents.Close() // they have loaded the old files
	}
}

func (r *pool) record(job Job, outputs sheet.Record, fault *Fault, last bool) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if fault == nil {
		r.proven = true
		return r.log.Succeeded(job, outputs)
	}
	if last {
		r.faults = append(r.faults, *fault)
		r.proven = r.proven || fault.Why.Template != r.faults[0].Why.Template
	}
	return r.log.Failed(*fault)
}

// Simulator runs the program with no journal, one batch at a time. It numbers
// the runs as they come.
func (p Program) Simulator() scenario.Simulator {
	var mu sync.Mutex
	done := 0
	return func(ctx context.Context, runs []scenario.Run) error {
		mu.Lock()
		defer mu.Unlock()
		jobs := make([]Job, len(runs))
		for i, run := range runs {
			jobs[i] = Job{Number: done + i + 1, Run: run}
		}
		err := p.Run(ctx, jobs, filler{p.Source, runs, done + 1}, done > 0)
		done += len(runs)
		return err
	}
}

// filler puts outputs straight into their runs.
type filler struct {
	source *sheet.Source
	runs   []scenario.Run
	first  int // the number of the first
}

func (f filler) Succeeded(job Job, results sheet.Record) error {
	outputs, _ := f.source.Outputs(job.Run, results)
	copy(job.Outputs, outputs)
	f.runs[job.Number-f.first].Others = f.source.Others(results)
	return nil
}

func (filler) Watch() func() (bool, error) { return func() (bool, error) { return true, nil } }

func (filler) Failed(Fault) error { return nil }

// Reason is why an attempt failed. That of an earlier day is known only in English.
func (f Fault) Reason() words.Message {
	if f.Why == nil {
		return words.Plain(f.Cause)
	}
	return *f.Why
}
