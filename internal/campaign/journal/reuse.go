package journal

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
	"github.com/brakerisk/brakerisk/internal/campaign/sim"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// MostReused is the limit on the runs in the files of --reuse.
const MostReused = 100_000

// Reuse takes in earlier runs, from journals or tables of results, and tells how
// many. The journal keeps them, so that the study resumes without those files.
// Once it has drawn a run it takes no more: its plans rest on what was known.
// The runs of another simulator are only hints, unless the user vouches that it is the same.
func (j *Journal) Reuse(paths []string, format sheet.Format, vouched bool) error {
	if len(j.order) > 0 {
		j.Tell(words.New("the study has begun, so --reuse adds nothing now; runs reused at its start: {1}", words.Count(len(j.Reused)+len(j.Hints))))
		return nil
	}
	known, hints := &matcher{Journal: j, taken: map[string]taken{}}, &matcher{Journal: j, taken: map[string]taken{}}
	for _, path := range paths {
		earlier, err := j.readEarlier(path, format, vouched)
		if err != nil {
			return err
		}
		counts := map[verdict]int{}
		for _, e := range earlier {
			m := known
			if e.Hint {
				m = hints
			}
			v, err := m.take(e, path)
			if err != nil {
				return err
			}
			counts[v]++
		}
		if len(known.entries)+len(hints.entries) > MostReused {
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
	return j.append(entry{Reused: slices.Concat(known.entries, hints.entries)})
}

func tooMany() error { return words.New("--reuse takes at most {1} runs", words.Count(MostReused)) }

func (j *Journal) readEarlier(path string, format sheet.Format, vouched bool) (earlier []resultEntry, err error) {
	if _, isJournal := Peek(path); isJournal || strings.HasSuffix(path, ".jsonl") {
		return j.readJournal(path, vouched)
	}
	err = sim.ReadResults(path, format, j.Source, j.Source.Question.Inputs, func(row sim.Returned) error {
		cells := sim.Unexport(row.Cells)
		earlier = append(earlier, resultEntry{Row: row.Number, Scenario: cells, Outputs: outputs{cells}})
		if len(earlier) > MostReused {
			return tooMany()
		}
		return nil
	})
	return earlier, err
}

// readJournal needs no lock, since a line that is half written is left out.
func (j *Journal) readJournal(path string, vouched bool) (earlier []resultEntry, err error) {
	text, err := readWhole(path)
	if err != nil {
		return nil, err
	}
	entries, _, err := decode(path, text)
	if err != nil || len(entries) == 0 {
		return nil, err
	}
	study, places, failed := entries[0].Study, map[int]int{}, map[int]bool{}
	if was := identity(entries); study.Version == 1 && !j.sameSource(was) {
		return nil, words.New("--reuse: {1} is a journal of version 1, which holds no scenarios, and its table {2} differs from {3}; resume it with --export FILE, and reuse that", path, was.File, j.Source.Name)
	}
	another := !vouched && !j.sameSimulator(entries)
	if another {
		j.Tell(words.New("{1} was made with another simulator command, or other files, so its runs only train the model; add --command-moved if the simulator is the same", path))
	}
	for _, e := range entries {
		results := e.Reused
		if e.Result != nil {
			results = []resultEntry{*e.Result}
			results[0].Retried, results[0].Seed = failed[e.Result.Row], new(sim.Job{Number: e.Result.Row}.Seed(study.Seed))
		} else if e.Fault != nil {
			failed[e.Fault.Row] = true
		} else if e.Correction != nil {
			if place, found := places[e.Correction.Row]; found {
				earlier[place].Replaced = append(earlier[place].Replaced, earlier[place].Outputs.Record)
				earlier[place].Outputs = e.Correction.Outputs
			}
		}
		for _, r := range results {
			// A weight says how often a scenario occurs, and not what happens in it.
			r.Scenario = slices.DeleteFunc(r.Scenario, func(f sheet.Field) bool {
				return sheet.Find([]string{study.Weight}, f.Name) == 0 && sheet.Find(j.Source.Question.Inputs, f.Name) < 0
			})
			r.Hint = r.Hint || another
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
	taken   map[string]taken // by name
	rows    map[uint64][]int // of a table, by their inputs; made when a row's number does not help
}

// taken is where a run was first found, and its results there.
type taken struct {
	path    string
	number  int
	results sheet.Record
}

// take refuses two results of one run that disagree. On a space a scenario may
// have had several runs, of a simulator with randomness of its own.
func (m *matcher) take(e resultEntry, path string) (verdict, error) {
	run, v := m.match(e)
	if run == nil {
		return v, nil
	}
	_, lack := m.Source.Outputs(run.Run, e.Outputs.Record)
	if lack != nil {
		return incomplete, nil
	}
	results := m.added(e.Outputs.Record, m.Source.Scenario(run.Run))
	if v == repeated {
		first := m.taken[name(run)]
		_, conflict := (&batch{Journal: m.Journal}).changes(first.results, results)
		switch {
		case conflict == nil || e.Hint:
			return repeated, nil
		case m.Source.Table != nil || first.path != path && first.number == e.Row:
			cell, _ := results.Get(conflict.Name)
			return v, words.New("--reuse: {1} and {2} disagree on {3} of scenario {4}: {5} against {6}; reuse only the right one",
				first.path, path, sheet.Quote(conflict.Name), strconv.Itoa(cmp.Or(run.Row, e.Row)), sheet.Quote(conflict.String()), sheet.Quote(cell.String()))
		}
	}
	m.taken[name(run)] = taken{path, e.Row, results}
	result := m.result(run.Job, results)
	result.Hint, result.Retried, result.Seed, result.Replaced = e.Hint, e.Retried, e.Seed, e.Replaced
	m.entries = append(m.entries, *result)
	return usable, nil
}

func (m *matcher) verdictOn(run *Run) verdict {
	if m.taken[name(run)].path != "" {
		return repeated
	}
	return usable
}

func name(run *Run) string { return fmt.Sprint(run.Row, run.Inputs) }

// match goes on a table by the row's number, if that row still holds the
// scenario, and else by its inputs. A run stands for one row only.
func (m *matcher) match(e resultEntry) (*Run, verdict) {
	inputs, complete := m.inputsOf(e.Scenario)
	if m.Source.Space != nil {
		run := &Run{Job: sim.Job{Run: scenario.Run{Inputs: inputs}}}
		if !complete {
			return nil, foreign
		}
		return run, m.verdictOn(run)
	}
	if run := m.newRun(runEntry{Row: e.Row}); run != nil && (e.Scenario == nil || m.holds(run, e)) {
		return run, m.verdictOn(run)
	}
	if !complete {
		return nil, foreign
	}
	if m.rows == nil {
		m.rows = rowsByInputs(m.Source.Table)
	}
	key, v := inputsKey(inputs), foreign
	var found *Run
	for i, row := range m.rows[key] {
		run := m.newRun(runEntry{Row: row})
		if !m.holds(run, e) {
			continue
		}
		found, v = run, m.verdictOn(run)
		if v == usable { // it goes to the back, so that like rows are not gone through again and again
			m.rows[key][i] = m.rows[key][0]
			m.rows[key] = append(m.rows[key][1:], row)
			break
		}
	}
	return found, v
}

// holds compares every column that both have, since the simulator gets them all.
func (m *matcher) holds(run *Run, e resultEntry) bool {
	q, shared, get := m.Source.Question, 0, e.Scenario.Getter()
	for _, f := range m.Source.Scenario(run.Run) {
		isInput := sheet.Find(q.Inputs, f.Name) >= 0
		cell, found := get(f.Name)
		if !found || !isInput && (m.isOutput(f.Name) || f.Text == "" || sheet.Own(f.Name) || sheet.Find([]string{q.Weight}, f.Name) == 0) {
			continue
		}
		shared++
		if !sim.Same(cell, f.Cell, 1e-5) {
			return false
		}
	}
	return shared > 0
}

func (j *Journal) applyReused(entries []resultEntry) bool {
	j.Reused, j.Hints, j.runs = nil, nil, map[int]*Run{}
	for _, e := range entries {
		inputs, complete := j.inputsOf(e.Scenario)
		run := j.newRun(runEntry{e.Row, inputs})
		if run == nil || j.Source.Space != nil && !complete || !j.complete(run, e.Outputs.Record) {
			return false
		}
		run.Retried, run.OwnSeed, run.replaced = e.Retried, e.Seed, e.Replaced
		if e.Hint {
			j.Hints = append(j.Hints, run)
			continue
		}
		j.Reused = append(j.Reused, run)
		if run.Row > 0 {
			j.runs[run.Row] = run
		}
	}
	return true
}

// Plain lists runs as the sampler takes them.
func Plain(list []*Run) (runs []scenario.Run) {
	for _, run := range list {
		runs = append(runs, run.Run)
	}
	return runs
}
