package journal

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
	"github.com/brakerisk/brakerisk/internal/campaign/sim"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
)

// Alone is a journal that is read with no table and no space. It never writes.
type Alone struct {
	*Journal
	Recorded sheet.Recorded
	SHA256   string
}

// endedSince is the version from which on a study always has an Ending.
const endedSince = 5

// Read refuses a journal that is damaged, or that lacks its end.
func Read(path string) (a Alone, err error) {
	text, err := readWhole(path)
	if err != nil {
		return a, err
	}
	entries, intact, err := decode(path, text)
	if err != nil {
		return a, err
	}
	hasEnding := slices.ContainsFunc(entries, func(e entry) bool { return e.Ended != nil })
	hasBegun := slices.ContainsFunc(entries, func(e entry) bool { return e.Round != nil || e.Asked != nil || e.Reused != nil })
	if intact < len(text) || !hasBegun ||
		entries[len(entries)-1].Ended == nil && (hasEnding || entries[0].Study.Version >= endedSince) {
		return a, words.New("{1} is cut short after line {2}, or its study has not come to a report. Get a whole copy, or run the study's command again",
			path, strconv.Itoa(len(entries)))
	}
	sum := sha256.Sum256(text)
	a.SHA256 = hex.EncodeToString(sum[:])
	a.Recorded, err = recorded(path, entries)
	if err != nil {
		return a, err
	}
	source, err := a.ask(path, entries[0].Study.Asked())
	if err != nil {
		return a, err
	}
	source.Unit = a.Recorded.Unit
	// A method that would draw anew, as with another budget, then waits for good.
	a.Journal = &Journal{Settings: Settings{Source: source}, file: &file{path: path, failure: study.ErrWaiting},
		runs: map[int]*Run{}, target: source.Target}
	return a, a.replay(entries)
}

// readWhole reads no further than the start of a file that is no journal.
func readWhole(path string) ([]byte, error) {
	handle, err := os.Open(path)
	if err != nil {
		return nil, sheet.Unreadable(path, err)
	}
	defer handle.Close()
	reader := bufio.NewReader(handle)
	start, _ := reader.Peek(len(opening))
	if !strings.HasPrefix(opening, string(start)) {
		return nil, words.New("{1}, line 1: this is no brakerisk journal, or it is damaged", path)
	}
	text, err := io.ReadAll(reader)
	if err != nil {
		return nil, sheet.Unreadable(path, err)
	}
	return text, nil
}

// Asked is the study's question.
func (s Study) Asked() sheet.Asked {
	return sheet.Asked{Inputs: s.Inputs, Categorical: s.Categorical, Weight: s.Weight, Kind: s.Target, Of: s.Of,
		Versus: s.Versus, Among: s.Among}
}

// recorded collects what the entries say of the table or the space.
func recorded(path string, entries []entry) (sheet.Recorded, error) {
	r := sheet.Recorded{Identity: identity(entries), Among: entries[0].Study.Among,
		Scenarios: map[int]sheet.Record{}, Masses: map[int]float64{}}
	fits := func(row int) bool { return r.Rows == 0 || 1 <= row && row <= r.Rows && r.Rows <= sheet.MostRows }
	for i, e := range entries {
		results, sound := e.Reused, fits(1)
		if e.Result != nil {
			results = []resultEntry{*e.Result}
		}
		for _, result := range results {
			r.Scenarios[result.Row], sound = result.Scenario, sound && fits(result.Row)
		}
		for _, d := range cmp.Or(e.Round, &roundEntry{}).Draws {
			r.Masses[d.Row], sound = d.Mass, sound && fits(d.Row)
		}
		if e.Ended != nil {
			r.Extent, sound = e.Ended.Extent, sound && e.Ended.Lines == i
		}
		if !sound {
			return r, damaged(path, i+1)
		}
	}
	return r, nil
}

// ask refuses a question that needs the scenarios, of a journal that has none.
func (a *Alone) ask(path string, asked sheet.Asked) (*sheet.Source, error) {
	source, err := a.Recorded.Source(asked)
	if err != nil {
		return nil, err
	}
	needs := slices.ContainsFunc(source.Question.Outputs, func(o sheet.Output) bool { return o.Known }) ||
		asked.Kind == sheet.Total && asked.Weight != ""
	for _, scenario := range a.Recorded.Scenarios {
		if needs && scenario == nil {
			return nil, words.New("{1} is a journal of version 1, which holds no scenarios, but the target reads their inputs or weights. With the table, the study's command gives the report", path)
		}
	}
	return source, nil
}

// Ask puts a question to the runs, and reports whether it is another than the study's. What it leaves
// open is the study's: the target, and a subset outside of which nothing was drawn.
func (a *Alone) Ask(asked sheet.Asked) (another bool, err error) {
	first := a.Source.Question
	asked.Inputs, asked.Categorical, asked.Weight = a.Study.Inputs, a.Study.Categorical, a.Study.Weight
	if asked.Kind == "" || first.Narrows() {
		asked.Among = cmp.Or(asked.Among, first.Among)
	}
	if asked.Kind == "" {
		asked.Kind, asked.Of, asked.Versus = first.Kind, first.Of, cmp.Or(asked.Versus, first.Versus)
	}
	source, err := a.ask(a.Path(), asked)
	if err != nil {
		return false, err
	}
	q := source.Question
	switch {
	case q.Kind == first.Kind && q.Of == first.Of && q.Versus == first.Versus && q.Among == first.Among:
		return false, nil
	case first.Narrows() && q.Among != first.Among:
		return true, words.New("the study drew only among the scenarios with {1}, so --among cannot change", first.Among)
	case a.plans == nil && a.order != nil:
		return true, words.New("a second question needs a study of a method that works in rounds, such as active")
	}
	err = a.reread(source)
	a.Source, a.Hints, a.mended = source, nil, false
	return true, err
}

// reread gives the runs the outputs of another question. With no table to look in, a text that no run's input has had is taken for a slip.
func (a *Alone) reread(source *sheet.Source) error {
	runs := slices.DeleteFunc(slices.Concat(a.Reused, a.order), func(run *Run) bool { return run.Outputs == nil })
	for _, run := range runs {
		var lack *sheet.Lack
		run.Outputs, lack = source.Outputs(run.Run, run.Results)
		if lack != nil {
			return words.New("{1}: run {2} has no value of {3} that the target can use. It may read the study's inputs ({4}) and outputs ({5})",
				a.Path(), strconv.Itoa(run.Number), sheet.Quote(lack.Column), sheet.List(source.Question.Inputs), sheet.List(run.Results.Names()))
		}
	}
	for i, o := range source.Question.Outputs {
		isNew := o.Known && o.Text != "" && source.Table != nil && !slices.Contains(a.Source.Question.Outputs, o)
		if isNew && !slices.ContainsFunc(runs, func(run *Run) bool { return run.Outputs[i] == 1 }) {
			return words.New("no run in {1} has {2} as its {3}; check the spelling", a.Path(), sheet.Quote(o.Text), sheet.Quote(o.Column))
		}
	}
	return nil
}

// Flags are those of the sampling, as the user would type them.
func (a *Alone) Flags() (flags sheet.Record) {
	for _, f := range a.Study.Sampling.flags() {
		flags = append(flags, sheet.Field{Name: f.name, Cell: sheet.Cell{Text: f.value}})
	}
	return flags
}

// Draws counts those of the rounds or, with none, the runs.
func (a *Alone) Draws() (count int) {
	for _, plan := range a.plans {
		count += len(plan.Draws)
	}
	return max(count, len(a.order))
}

// Mixed is a doubt if a run once gave another result, unless the simulator is known not to repeat its runs.
func (a *Alone) Mixed() (doubts []words.Message) {
	run := cmp.Or(a.differed, a.mismatch)
	if run == 0 || a.Ending != nil && a.Ending.NoRecheck {
		return nil
	}
	return []words.Message{words.New("run {1} once gave another result when it was made again, so the journal may mix two simulators",
		strconv.Itoa(run))}
}

// halt is why runs are lacking, with no simulator: they are awaited, or those of a study that is only read have failed.
func (j *Journal) halt() error {
	if j.file.handle != nil || j.Ending == nil || j.Ending.Stop != study.Faulted {
		return study.ErrWaiting
	}
	faults := &sim.Faults{}
	for _, job := range j.lacking {
		for _, fault := range slices.Backward(j.Faults) {
			if fault.Row == job.Number {
				faults.Runs = append(faults.Runs, fault)
				break
			}
		}
	}
	return faults
}
