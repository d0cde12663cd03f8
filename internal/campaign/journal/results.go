package journal

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
	"github.com/brakerisk/brakerisk/internal/campaign/sim"
	"github.com/brakerisk/brakerisk/internal/words"
)

// rounding is the most, as a share, by which saving fewer digits may move a result.
const rounding = 1e-3

// Take records what is new in a filled-in batch, all of it or nothing, and counts
// the new results. If it corrects, its values replace those in the journal, and count too.
func (j *Journal) Take(path string, format sheet.Format, corrects bool) (int, error) {
	b := &batch{Journal: j, corrects: corrects, seen: map[int]sheet.Record{}}
	if err := b.read(path, format); err != nil || b.entries == nil {
		return 0, err
	}
	return b.fresh, j.append(b.entries...)
}

// CheckReplaceable refuses a path that holds anything which the journal does not.
func (j *Journal) CheckReplaceable(path string, format sheet.Format) error {
	if info, err := os.Stat(path); path == "" || errors.Is(err, fs.ErrNotExist) || err == nil && (info.Size() == 0 || !info.Mode().IsRegular()) {
		return nil
	}
	b := &batch{Journal: j, seen: map[int]sheet.Record{}}
	switch err := b.read(path, format); {
	case err != nil:
		return words.New("--next will not overwrite a file that is not a finished batch of this study: {0}").Because(err)
	case b.entries != nil:
		return words.New("{1} holds results that are not in the journal yet; add --results {1}", words.ForShell(path))
	case b.stray != "":
		return words.New("--next will not overwrite {1}: rows with no result have your entries in column {2}. Results go under {3}; or give --next another file",
			path, sheet.Quote(b.stray), sheet.List(j.Study.Outputs))
	}
	return nil
}

// batch collects what a file holds that the journal does not.
type batch struct {
	*Journal
	corrects bool
	seen     map[int]sheet.Record // the results of its rows so far
	entries  []entry
	fresh    int
	stray    string // a column with entries of the user's own, in a row with no outcome
}

func (b *batch) read(path string, format sheet.Format) error {
	return sim.ReadResults(path, format, b.Source, []string{sheet.RowColumn}, b.take)
}

func (b *batch) take(row sim.Returned) error {
	run, number := b.runs[row.Number], strconv.Itoa(row.Number)
	var handed sheet.Record
	if run == nil && b.Source.Table != nil && row.Number > 0 && row.Number <= b.Study.Rows {
		handed = b.Source.Scenario(b.newRun(runEntry{Row: row.Number}).Run)
	} else if run != nil {
		handed = b.Source.Scenario(run.Run)
	}
	results := b.added(row.Cells, handed)
	if !b.isDone(run, results) {
		get := handed.Getter()
		for _, f := range results {
			was, _ := get(f.Name)
			if was.Text == "" && !sheet.Missing(f.Text) { // a spreadsheet may have rewritten any other
				b.stray = cmp.Or(b.stray, f.Name)
			}
		}
		return nil
	}
	if row.Number == 0 {
		return row.Fault(sheet.RowColumn, words.New("the cell is empty"))
	} else if run == nil {
		return row.Fault(sheet.RowColumn, words.New("scenario {1} was not asked for", number))
	}
	seed, _ := row.Cells.Get(sheet.SeedColumn)
	own := sheet.NumberCell(float64(run.Seed(b.Study.Seed)))
	if b.Source.Space != nil && seed.Text != "" && !sim.Same(seed, own, rounding) {
		return row.Fault(sheet.SeedColumn, words.New("it holds {1}, but scenario {2} has {3}. Are these the results of another study?", sheet.Quote(seed.Text), number, sheet.Quote(own.Text)))
	}
	input, changed := b.changedInput(run, row.Cells)
	if changed {
		cell, _ := row.Cells.Get(input.Name)
		return row.Fault(input.Name, words.New("it holds {1}, but scenario {2} has {3}. Was one column sorted without the others? If a spreadsheet only rewrote this one, delete it", sheet.Quote(cell.String()), number, sheet.Quote(input.String())))
	}
	earlier, again := b.seen[row.Number]
	if !again {
		earlier = run.Results
	}
	changes, conflict := b.changes(earlier, results)
	if conflict != nil && !b.corrects && slices.ContainsFunc(run.replaced, func(old sheet.Record) bool { _, conflict := b.changes(old, results); return conflict == nil }) {
		return nil // a file from before a correction
	} else if conflict != nil && (again || !b.corrects) {
		cell, _ := results.Get(conflict.Name)
		return row.Fault(conflict.Name, words.New("{1} conflicts with the earlier result {2} of scenario {3}; if that was wrong, give the right one with --correct FILE", sheet.Quote(cell.String()), sheet.Shorten(conflict.String(), 40), number))
	}
	b.seen[row.Number] = earlier.With(changes)
	if _, lack := b.Source.Outputs(run.Run, b.seen[row.Number]); lack != nil {
		return row.Fault(lack.Column, lack.Why)
	}
	if result := b.result(run.Job, b.seen[row.Number]); !again && run.Outputs == nil {
		b.entries, b.fresh = append(b.entries, entry{Result: result}), b.fresh+1
	} else if changes != nil {
		b.entries = append(b.entries, entry{Correction: result})
		if conflict != nil {
			b.fresh++
		}
	}
	return nil
}

// isDone is false of a row with no outcome, or with none or NA for one that the target needs.
func (b *batch) isDone(run *Run, results sheet.Record) bool {
	outcomes := slices.DeleteFunc(slices.Clone(results), func(f sheet.Field) bool { return !b.isOutput(f.Name) })
	if run == nil || len(outcomes) == 0 {
		return slices.ContainsFunc(outcomes, func(f sheet.Field) bool { return !sheet.Missing(f.Text) })
	}
	_, lack := b.Source.Outputs(run.Run, run.Results.With(outcomes))
	if lack == nil {
		return true
	}
	cell, _ := outcomes.Get(lack.Column)
	return !sheet.Missing(cell.Text)
}

func (j *Journal) isOutput(name string) bool { return sheet.Find(j.Study.Outputs, name) >= 0 }

// added gives the cells of a row that the user has filled in or changed. They are all outputs.
func (j *Journal) added(cells, handed sheet.Record) (results sheet.Record) {
	get := handed.Getter()
	for _, f := range cells {
		was, found := get(f.Name)
		if !found { // our CSV guards a name such as -x too
			was, _ = get(strings.TrimPrefix(f.Name, "'"))
		}
		if f.Text != "" && !sheet.Own(f.Name) && (j.isOutput(f.Name) || sheet.Find(j.Source.Question.Inputs, f.Name) < 0 && !sim.Same(f.Cell, was, 1)) {
			results = append(results, f)
		}
	}
	return results
}

// changes lists the results that differ from earlier ones by more than rounding.
// conflict is an earlier one among those that the target reads.
func (b *batch) changes(earlier, results sheet.Record) (changes sheet.Record, conflict *sheet.Field) {
	get := earlier.Getter()
	for _, f := range results {
		was, found := get(f.Name)
		share := rounding
		if b.corrects && b.isOutput(f.Name) {
			share = 0
		}
		if found && sim.Same(was, f.Cell, share) {
			continue
		}
		changes = append(changes, f)
		if found && conflict == nil && b.isOutput(f.Name) {
			conflict = &sheet.Field{Name: f.Name, Cell: was}
		}
	}
	return changes, conflict
}
