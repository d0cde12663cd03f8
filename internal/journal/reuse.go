package journal

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/brakerisk/brakerisk/internal/sheet"
	"github.com/brakerisk/brakerisk/internal/sim"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// MostReused is the limit on the runs in the files of --reuse.
const MostReused = 100_000

// Reuse takes in earlier runs, from journals or tables of results, and tells how
// many. The journal keeps them, so that the study resumes without those files.
// Once it has drawn a run it takes no more: its plans rest on what was known.
func (j *Journal) Reuse(paths []string, format sheet.Format) error {
	if len(j.order) > 0 {
		j.Tell(words.New("the study has begun, so --reuse adds nothing now; runs reused at its start: {1}", words.Count(len(j.Reused))))
		return nil
	}
	m := &matcher{Journal: j, taken: map[string]bool{}}
	for _, path := range paths {
		earlier, err := j.readEarlier(path, format)
		if err != nil {
			return err
		}
		counts := map[verdict]int{}
		for _, e := range earlier {
			counts[m.take(e)]++
		}
		if len(m.entries) > MostReused {
			return tooMany()
		}
		summary := words.New("runs reused from {1}: {2} of {3}", path, words.Count(counts[usable]), words.Count(len(earlier)))
		if counts[foreign] > 0 {
			summary = words.New("{0}; matching no scenario of {1}: {2}", j.Source.Name, words.Count(counts[foreign])).Because(summary)
		}
		if counts[incomplete] > 0 {
			summary = words.New("{0}; lacking a value for {1}: {2}", sheet.List(j.Study.Outputs), words.Count(counts[incomplete])).Because(summary)
		}
		if counts[usable]+counts[repeated] == 0 {
			return words.New("--reuse found nothing to use: {0}").Because(summary)
		}
		j.Tell(summary)
	}
	return j.append(entry{Reused: m.entries})
}

func tooMany() error { return words.New("--reuse takes at most {1} runs", words.Count(MostReused)) }

func (j *Journal) readEarlier(path string, format sheet.Format) (earlier []resultEntry, err error) {
	if _, isJournal := Peek(path); isJournal || strings.HasSuffix(path, ".jsonl") {
		return j.readJournal(path)
	}
	err = sim.ReadResults(path, format, j.Source, j.Source.Question.Inputs, func(row sim.Returned) error {
		cells := sim.Unexport(row.Cells)
		if earlier = append(earlier, resultEntry{row.Number, cells, outputs{cells}}); len(earlier) > MostReused {
			return tooMany()
		}
		return nil
	})
	return earlier, err
}

// readJournal needs no lock, since a line that is half written is left out.
func (j *Journal) readJournal(path string) (earlier []resultEntry, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, sheet.Unreadable(path, err)
	}
	entries, _, err := decode(path, text)
	if err != nil || len(entries) == 0 {
		return nil, err
	}
	study, places := entries[0].Study, map[int]int{}
	if was := identity(entries); study.Version == 1 && !j.sameSource(was) {
		return nil, words.New("--reuse: {1} is a journal of version 1, which holds no scenarios, and its table {2} differs from {3}; resume it with --export FILE, and reuse that", path, was.File, j.Source.Name)
	}
	for _, e := range entries {
		results := e.Reused
		if e.Result != nil {
			results = []resultEntry{*e.Result}
		} else if e.Correction != nil {
			if place, found := places[e.Correction.Row]; found {
				earlier[place].Outputs = e.Correction.Outputs
			}
		}
		for _, r := range results {
			// A weight says how often a scenario occurs, and not what happens in it.
			r.Scenario = slices.DeleteFunc(r.Scenario, func(f sheet.Field) bool {
				return sheet.Find([]string{study.Weight}, f.Name) == 0 && sheet.Find(j.Source.Question.Inputs, f.Name) < 0
			})
			places[r.Row], earlier = len(earlier), append(earlier, r)
		}
	}
	return earlier, nil
}

type verdict int

const (
	usable verdict = iota
	repeated
	foreign
	incomplete
)

// matcher finds the scenarios that earlier runs were of.
type matcher struct {
	*Journal
	entries []resultEntry
	taken   map[string]bool
	rows    map[uint64][]int // of a table, by their inputs; made when a row's number does not help
}

func (m *matcher) take(e resultEntry) verdict {
	run, v := m.match(e)
	if v != usable {
		return v
	}
	if _, lack := m.Source.Outputs(run.Run, e.Outputs.Record); lack != nil {
		return incomplete
	}
	m.taken[name(run)] = true
	m.entries = append(m.entries, *m.result(run.Job, m.added(e.Outputs.Record, m.Source.Scenario(run.Run))))
	return usable
}

func name(run *Run) string { return fmt.Sprint(run.Row, run.Inputs) }

// match goes on a table by the row's number, if that row still holds the
// scenario, and else by its inputs. A run stands for one row only.
func (m *matcher) match(e resultEntry) (*Run, verdict) {
	inputs, complete := m.Source.InputsOf(e.Scenario)
	if m.Source.Space != nil {
		run := &Run{Job: sim.Job{Run: scenario.Run{Inputs: inputs}}}
		if !complete {
			return nil, foreign
		} else if m.taken[name(run)] {
			return nil, repeated
		}
		return run, usable
	}
	if run := m.newRun(runEntry{Row: e.Row}); run != nil && (e.Scenario == nil || m.holds(run, e)) {
		if m.taken[name(run)] {
			return nil, repeated
		}
		return run, usable
	}
	if !complete {
		return nil, foreign
	}
	if m.rows == nil {
		m.rows = m.Source.RowsByInputs()
	}
	key, v := sheet.InputsKey(inputs), foreign
	for i, row := range m.rows[key] {
		if run := m.newRun(runEntry{Row: row}); m.holds(run, e) {
			if v = repeated; !m.taken[name(run)] {
				m.rows[key][i], m.rows[key] = m.rows[key][0], m.rows[key][1:]
				return run, usable
			}
		}
	}
	return nil, v
}

// holds compares every column that both have, since the simulator gets them all.
func (m *matcher) holds(run *Run, e resultEntry) bool {
	q, shared := m.Source.Question, 0
	for _, f := range m.Source.Scenario(run.Run) {
		isInput := sheet.Find(q.Inputs, f.Name) >= 0
		cell, found := e.Scenario.Get(f.Name)
		if !found || !isInput && (m.isOutput(f.Name) || f.Text == "" || sheet.Own(f.Name) || sheet.Find([]string{q.Weight}, f.Name) == 0) {
			continue
		}
		if shared++; !sheet.Same(cell, f.Cell, 1e-5) {
			return false
		}
	}
	return shared > 0
}

func (j *Journal) applyReused(entries []resultEntry) bool {
	j.Reused, j.runs = nil, map[int]*Run{}
	for _, e := range entries {
		inputs, complete := j.Source.InputsOf(e.Scenario)
		run := j.newRun(runEntry{e.Row, inputs})
		if run == nil || j.Source.Space != nil && !complete || !j.complete(run, e.Outputs.Record) {
			return false
		}
		if j.Reused = append(j.Reused, run); run.Row > 0 {
			j.runs[run.Row] = run
		}
	}
	return true
}

// Known lists the reused runs for the sampler.
func (j *Journal) Known() (runs []scenario.Run) {
	for _, run := range j.Reused {
		runs = append(runs, run.Run)
	}
	return runs
}
