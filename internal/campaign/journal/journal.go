// Package journal is a simulator that remembers. It keeps a study's plans and
// results in a file, so that the one sampling loop can start again from the
// beginning, and pay only for the runs that it still lacks.
package journal

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"reflect"
	"slices"
	"strconv"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
	"github.com/brakerisk/brakerisk/internal/campaign/sim"
	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// Settings are what a journal is opened with.
type Settings struct {
	Source *sheet.Source
	Sampling
	Budget       int
	TableChanged bool                // the user says that the table's changes do not matter
	Tell         func(words.Message) // of trouble that does not end the study
	Finished     func(count int)     // if set, it hears of each new result
}

// Journal is the append-only record of a study. Every entry is on disk before it is used.
type Journal struct {
	Settings
	Study     Study
	Simulator sim.Identity
	Faults    []sim.Fault // every attempt that failed
	Reused    []*Run
	Hints     []*Run  // reused from another simulator
	Ending    *Ending // the latest, if there is one

	file     *file
	levels   []func(string) int // for each input, once inputsOf needs them
	plans    []active.Plan
	runs     map[int]*Run // by number, with a table's reused rows
	order    []*Run       // as they were asked for
	waiting  int          // how many of those have no result
	asked    int          // how many runs the loop has asked for since it started
	lacking  []sim.Job    // those that it last asked for in vain
	target   estimand.Target
	centred  int // how many of the runs in order the target has seen
	steered  int // how many of them have their steering
	watcher  sim.Watcher
	edited   []string // the simulator's files that have changed while it ran
	differed int      // a run that gave another result when it was made again
	mismatch int      // the same, until the simulator is shown to be the old one again
	untried  bool     // the Simulator has given no result since it was recorded
	vouched  bool     // the user says that changes of the simulator do not matter
	ended    bool     // the Ending is the last line
	mended   bool     // a result was corrected
}

// Run is one that was asked for or reused. Its Outputs are nil until it has Results.
type Run struct {
	sim.Job
	Results   sheet.Record // every output
	Round     int          // from 1; 0 outside the rounds
	Failures  int
	isNew     bool           // the simulator has made it since the journal was opened
	corrected bool           // an output that the target reads is the user's
	replaced  []sheet.Record // the Results before each correction
	steering  []float64      // the Outputs when the next runs were asked for, by a method with no rounds
}

// Open locks a journal, and starts it or reads it. It refuses one that is
// damaged or belongs to another study, and leaves that untouched.
func Open(path string, s Settings) (*Journal, error) {
	file, entries, err := openFile(path, s.Tell)
	if err != nil {
		return nil, err
	}
	j := &Journal{Settings: s, Study: newStudy(s.Source, s.Sampling), file: file, runs: map[int]*Run{}, watcher: sim.Watcher{}, target: s.Source.Target}
	if len(entries) > 0 && fruitless(entries) && j.check(entries) != nil {
		s.Tell(words.New("{1} held no result and had other settings, so it starts anew", path))
		entries, file.text = nil, nil
	}
	if len(entries) == 0 {
		err = file.append(entry{Study: &j.Study})
	} else {
		err = j.resume(entries)
	}
	if err != nil {
		file.handle.Close()
		return nil, err
	}
	return j, nil
}

// fruitless reports whether a study has no result, and no batch out that may bring
// one. That is what a mistyped name of an output leaves.
func fruitless(entries []entry) bool {
	var ran, drew bool
	for _, e := range entries {
		if e.Result != nil || e.Reused != nil {
			return false
		}
		ran, drew = ran || e.Fault != nil, drew || e.Round != nil || e.Asked != nil
	}
	return entries[0].Study.Version > 1 && (ran || !drew)
}

func (j *Journal) resume(entries []entry) error {
	if err := j.check(entries); err != nil {
		return err
	}
	err := j.replay(entries)
	if err == nil && j.TableChanged && !j.sameSource(j.Study.Identity) {
		return j.append(entry{Table: &j.Source.Identity})
	}
	return err
}

func (j *Journal) replay(entries []entry) error {
	j.Study = *entries[0].Study
	j.upgradeTarget()
	for i, e := range entries[1:] {
		if !j.apply(e) {
			return damaged(j.Path(), i+2)
		}
	}
	return nil
}

// End records an ending, unless the journal ends so already.
func (j *Journal) End(e Ending) error {
	if j.ended {
		e.Lines = j.Ending.Lines
		if reflect.DeepEqual(e, *j.Ending) {
			return nil
		}
	}
	e.Lines = bytes.Count(bytes.TrimSpace(j.file.text), []byte("\n")) + 1
	return j.append(entry{Ended: &e})
}

// Path is where the journal is now.
func (j *Journal) Path() string { return j.file.path }

// Close releases the lock, once it has made sure that the file is still there.
func (j *Journal) Close() (err error) {
	if j.file.failure == nil && !j.file.inPlace() {
		err = j.file.append()
	}
	return cmp.Or(err, j.file.handle.Close())
}

// append takes entries in once they are on disk.
func (j *Journal) append(entries ...entry) error {
	err := j.file.append(entries...)
	if err == nil || j.file.moved != nil {
		for _, e := range entries {
			j.apply(e)
		}
	}
	return err
}

// Target is the source's, with the origin that the stored rounds measure a slope from.
func (j *Journal) Target() estimand.Target {
	if j.mended {
		return j.target
	}
	return j.Source.Target
}

// Runs lists those that were asked for, in order.
func (j *Journal) Runs() []*Run { return j.order }

// Drawn finds the run of each draw. A method may leave some of its runs out of
// its draws, but keeps their order.
func (j *Journal) Drawn(draws []active.Counted) (runs []*Run) {
	rest := j.order
	for _, d := range draws {
		run := j.runs[d.Row]
		if d.Row == 0 {
			i := slices.IndexFunc(rest, func(r *Run) bool { return slices.EqualFunc(d.Inputs, r.Inputs, nearly) })
			run, rest = rest[i], rest[i+1:]
		}
		runs = append(runs, run)
	}
	return runs
}

// Done counts those that have a result.
func (j *Journal) Done() int { return len(j.order) - j.waiting }

// Lacking lists the runs that the study stopped for.
func (j *Journal) Lacking() []sim.Job {
	return slices.DeleteFunc(slices.Clone(j.lacking), func(job sim.Job) bool { return j.runs[job.Number].Outputs != nil })
}

// Recall is half of active.Memory.
func (j *Journal) Recall(round int) (plan active.Plan, found, done bool) {
	if round >= len(j.plans) {
		return plan, false, false
	}
	return j.plans[round], true, round < len(j.plans)-1 || j.waiting == 0
}

// Remember is the other half.
func (j *Journal) Remember(p active.Plan) error {
	r := &roundEntry{Number: len(j.plans) + 1, Budget: j.Budget,
		Models: p.Models, Clues: p.Clues, Fit: p.Fit, Fallback: p.Fallback,
		Weight: p.Weight, Growth: p.Growth, KeepPilot: p.KeepPilot, Distinct: p.Distinct,
		Base: p.Base, Deals: p.Replicates, Forecast: p.Forecast, Bounds: &p.Reach, Fresh: p.Fresh}
	for i, d := range p.Draws {
		r.Draws = append(r.Draws, drawEntry{newRunEntry(d.Run, len(j.order)+i+1), d.Mass, d.Chance, d.Predicted, d.Scout, d.Bet})
	}
	return j.append(entry{Round: r})
}

func newRunEntry(run scenario.Run, place int) runEntry {
	if run.Row > 0 {
		return runEntry{Row: run.Row}
	}
	return runEntry{place, run.Inputs}
}

// Around wraps a program, which may be nil. It answers from the journal where
// it can, and has the program run the rest.
func (j *Journal) Around(program *sim.Program) scenario.Simulator {
	return func(ctx context.Context, runs []scenario.Run) error {
		known, err := j.find(runs)
		if err != nil {
			return err
		}
		if len(j.lacking) > 0 && program == nil {
			err = j.halt()
		} else if len(j.lacking) > 0 {
			// Runs that failed before come last, or they could keep the others from ever starting.
			jobs := slices.Clone(j.lacking)
			slices.SortStableFunc(jobs, func(a, b sim.Job) int { return j.runs[a.Number].Failures - j.runs[b.Number].Failures })
			err = program.Run(ctx, jobs, log{j}, j.Done() > 0)
		}
		for i, run := range runs {
			copy(run.Outputs, known[i].Outputs)
			runs[i].Retried, runs[i].Others = known[i].Retried, known[i].Others
		}
		return err
	}
}

// ForSteering is like Around, for runs that only steer later draws. It answers with
// their results as they stood when those were made, so a correction changes no draw.
func (j *Journal) ForSteering(program *sim.Program) scenario.Simulator {
	return func(ctx context.Context, runs []scenario.Run) error {
		first := j.asked
		err := j.Around(program)(ctx, runs)
		for i := 0; i < len(runs) && err == nil; i++ {
			copy(runs[i].Outputs, j.order[first+i].steering)
		}
		return err
	}
}

// find gives the journal's runs for those of the loop. It enters any that no
// plan has announced, as with methods that have no rounds.
func (j *Journal) find(runs []scenario.Run) (known []*Run, err error) {
	var numbers []int
	var fresh []runEntry
	for _, run := range runs {
		j.asked++
		e := newRunEntry(run, j.asked)
		numbers = append(numbers, e.Row)
		if j.runs[e.Row] == nil {
			fresh = append(fresh, e)
		} else if run.Row == 0 && !slices.EqualFunc(run.Inputs, j.runs[e.Row].Inputs, nearly) {
			return nil, anew(words.New("{1} holds another scenario as run {2}: with this method the draws depend on --budget", j.Path(), strconv.Itoa(e.Row)), j.Path())
		}
	}
	if fresh != nil {
		if err := j.append(entry{Asked: fresh}); err != nil {
			return nil, err
		}
	}
	for _, number := range numbers {
		known = append(known, j.runs[number])
	}
	j.lacking = nil
	for _, number := range slices.Compact(slices.Sorted(slices.Values(numbers))) {
		if run := j.runs[number]; run.Outputs == nil {
			j.lacking = append(j.lacking, run.Job)
		}
	}
	return known, nil
}

// nearly allows for the last bits in which processors differ.
func nearly(a, b float64) bool { return math.Abs(a-b) <= 1e-9*math.Abs(a) }

// log enters what a program does.
type log struct{ *Journal }

func (l log) Succeeded(job sim.Job, results sheet.Record) error {
	l.untried, l.runs[job.Number].isNew = false, true
	err := l.append(entry{Result: l.result(job, results)})
	if l.Finished != nil {
		l.Finished(l.Done())
	}
	return err
}

func (l log) Failed(fault sim.Fault) error { return l.append(entry{Fault: &fault}) }

func (j *Journal) result(job sim.Job, results sheet.Record) *resultEntry {
	return &resultEntry{Row: job.Number, Scenario: j.Source.Scenario(job.Run), Outputs: outputs{results}}
}
