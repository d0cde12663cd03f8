package dataset

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/internal/words"
)

// Journal is the append-only record of a study. Every entry is on disk before
// it is used.
type Journal struct {
	Path  string
	Table *Table
	Plans []active.Plan

	mu      sync.Mutex
	file    *os.File
	study   studyEntry
	command []string
	results map[int][]float64 // by row from 0: the outputs of Question.Simulated
	waiting map[int]bool      // the rows drawn that have no result yet
	repair  func() error      // mends a torn last line, before the first write
	failure error             // after a failed write, nothing more may be written
}

// JournalBeside is the default place of a table's journal.
func JournalBeside(table string) string {
	return strings.TrimSuffix(table, filepath.Ext(table)) + ".journal.jsonl"
}

// OpenJournal locks a journal, and starts it or reads it. It refuses one that
// is damaged or belongs to another study, and leaves that untouched.
func OpenJournal(path string, t *Table, sampling Sampling) (*Journal, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, words.New("cannot open the journal {1}: {2}; choose another place with --journal", path, errors.Unwrap(err).Error())
	}
	q := t.Question
	j := &Journal{Path: path, Table: t, file: file, results: map[int][]float64{}, waiting: map[int]bool{}}
	j.study = studyEntry{journalVersion, filepath.Base(t.Name), len(t.Weights), t.text.fingerprint(),
		q.Inputs, q.Categorical, q.Weight, q.Kind, q.Of, q.Among, q.Simulated(), sampling}
	if err = lock(file); err != nil {
		err = words.New("cannot lock {1}: is another brakerisk using it? ({2})", path, err.Error())
	} else if lines, loadErr := j.load(); loadErr != nil {
		err = loadErr
	} else if lines == 0 {
		err = j.append(entry{Study: &j.study})
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return j, nil
}

// Close releases the lock.
func (j *Journal) Close() error { return j.file.Close() }

// load counts the intact lines.
func (j *Journal) load() (lines int, err error) {
	if info, err := j.file.Stat(); err != nil || !info.Mode().IsRegular() {
		return 0, words.New("--journal must name an ordinary file; got {1}", j.Path)
	}
	reader, size := bufio.NewReader(j.file), int64(0)
	for {
		line, err := reader.ReadBytes('\n')
		if err != nil && err != io.EOF {
			return 0, fileError(j.Path, err)
		}
		e, intact := decodeEntry(line)
		opening := []byte(`{"study":{"version":`)
		if lines == 0 && !bytes.HasPrefix(line, opening) && !bytes.HasPrefix(opening, line) {
			return 0, words.New("{1}, line 1: this is no brakerisk journal, or it is damaged; choose another file with --journal", j.Path)
		}
		if err == io.EOF && !intact { // nothing more, or a write that was cut short
			j.repair = func() error {
				_, err := j.file.Seek(size, io.SeekStart)
				return cmp.Or(err, j.file.Truncate(size))
			}
			return lines, nil
		}
		if lines++; intact && lines == 1 && e.Study != nil {
			if err := j.matches(*e.Study); err != nil {
				return 0, err
			}
		} else if !intact || lines == 1 || !j.apply(e) {
			return 0, words.New("{1}, line {2}: the journal is damaged here, or a line before is missing; restore it from a copy, or cut it off before this line to redo the rest", j.Path, strconv.Itoa(lines))
		}
		if size += int64(len(line)); err == io.EOF {
			j.repair = func() error {
				_, err := j.file.WriteString("\n")
				return err
			}
			return lines, nil
		}
	}
}

func (j *Journal) matches(stored studyEntry) error {
	if stored.Version > journalVersion {
		return words.New("{1} has format version {2}; it needs a newer brakerisk", j.Path, strconv.Itoa(stored.Version))
	}
	if stored.Fingerprint != j.study.Fingerprint {
		return words.New("{1} belongs to another table: {2} had {3} rows and other content than {4} has now; restore the table, or start anew with another --journal",
			j.Path, stored.Table, words.Count(stored.Rows), j.Table.Name)
	}
	for i, was := range stored.flags() {
		if now := j.study.flags()[i]; was != now {
			return words.New("{1} was started with {2}, but this run has {3}; use the former, or start anew with another --journal", j.Path, was, now)
		}
	}
	return nil
}

// apply takes in an entry, and reports whether it can follow those before it.
func (j *Journal) apply(e entry) bool {
	switch {
	case e.Command != nil:
		j.command = e.Command
		return true
	case e.Round != nil:
		plan, fits := e.Round.plan(j.Table)
		fits = fits && len(j.waiting) == 0 && e.Round.Number == len(j.Plans)+1
		j.Plans = append(j.Plans, plan)
		for _, d := range plan.Draws {
			if j.results[d.Unit] == nil {
				j.waiting[d.Unit] = true
			}
		}
		return fits
	case e.Result != nil && j.waiting[e.Result.Row-1]:
		j.results[e.Result.Row-1] = e.Result.Outputs
		delete(j.waiting, e.Result.Row-1)
		return len(e.Result.Outputs) == len(j.study.Outputs)
	}
	return false
}

// append writes entries, waits until they are on disk, and then takes them in.
func (j *Journal) append(entries ...entry) error {
	var text []byte
	for _, e := range entries {
		line, err := e.encode()
		if err != nil {
			return err
		}
		text = append(text, line...)
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.repair != nil {
		j.failure, j.repair = j.repair(), nil
	}
	if j.failure == nil {
		_, err := j.file.Write(text)
		j.failure = cmp.Or(err, j.file.Sync())
	}
	if j.failure != nil {
		return fmt.Errorf("cannot write the journal (%w); what it holds is safe: make room, and run the same command again", j.failure)
	}
	for _, e := range entries {
		j.apply(e)
	}
	return nil
}

// UseCommand records the simulator. Once it has given results, another one is
// refused unless the user says that it has only moved.
func (j *Journal) UseCommand(command []string, moved bool) error {
	if slices.Equal(command, j.command) {
		return nil
	}
	if j.command != nil && len(j.results) > 0 && !moved {
		return words.New("{1} was run with the simulator {2}, not {3}; add --command-moved if it is the same program, or start anew with another --journal",
			j.Path, strconv.Quote(strings.Join(j.command, " ")), strconv.Quote(strings.Join(command, " ")))
	}
	return j.append(entry{Command: command})
}

// AddPlan records the next round, before any of it is simulated.
func (j *Journal) AddPlan(plan active.Plan, budget int) error {
	return j.append(entry{Round: newRoundEntry(len(j.Plans)+1, budget, plan)})
}

// Waiting lists the rows, from 0, that the last round still needs.
func (j *Journal) Waiting() []int { return slices.Sorted(maps.Keys(j.waiting)) }

// Finished counts the rows that have a result.
func (j *Journal) Finished() int { return len(j.results) }

// Outputs gives the Question.Outputs of draws that have a result.
func (j *Journal) Outputs(draws []active.Draw) [][]float64 {
	outputs := make([][]float64, len(draws))
	for i, d := range draws {
		outputs[i] = j.Table.Complete(d.Unit, j.results[d.Unit])
	}
	return outputs
}
