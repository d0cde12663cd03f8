package dataset

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/internal/words"
)

// RowColumn numbers the rows of a batch, from 1 at the table's first scenario.
const RowColumn = "brakerisk_row"

// Batch is the waiting rows under a header, with empty outcome columns last.
func (j *Journal) Batch() [][]string {
	text, outputs := j.Table.text, j.study.Outputs
	line := func(first string, cells, last []string) []string {
		line := []string{first}
		for column, name := range text.header {
			if name != "" && find(outputs, name) < 0 && fold(name) != fold(RowColumn) {
				line = append(line, cells[column])
			}
		}
		return append(line, last...)
	}
	batch := [][]string{line(RowColumn, text.header, outputs)}
	for _, row := range j.Waiting() {
		batch = append(batch, line(strconv.Itoa(row+1), text.cells(row), make([]string, len(outputs))))
	}
	return batch
}

// TakeResults records the new results in a filled-in batch, all of them or
// none, and counts them.
func (j *Journal) TakeResults(path string) (int, error) {
	batch, err := j.readBatch(path)
	if err != nil || len(batch.fresh) == 0 {
		return 0, err
	}
	return len(batch.fresh), j.append(batch.fresh...)
}

// CheckReplaceable refuses a path that holds anything but a batch whose results
// are all recorded. It names a column where the user has added to those
// results, if there is one: no journal keeps that.
func (j *Journal) CheckReplaceable(path string) (added string, err error) {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return "", nil
	}
	batch, err := j.readBatch(path)
	switch {
	case err != nil:
		return "", words.New("--next will not overwrite a file that is not a finished batch of this study: {1}", err.Error())
	case len(batch.fresh) > 0:
		return "", words.New("{1} holds {2} results that are not in the journal yet; add --results {1}", path, words.Count(len(batch.fresh)))
	case batch.addedToOpen != "":
		return "", words.New("--next will not overwrite {1}: rows with no result have your entries in column {2}. Results go under {3}; or give --next another file",
			path, batch.addedToOpen, strings.Join(j.study.Outputs, ", "))
	}
	return batch.addedToDone, nil
}

// filledBatch is what a batch file holds that the journal does not.
type filledBatch struct {
	fresh []entry
	// A column with entries of the user's own, in rows with and without outcomes.
	addedToDone, addedToOpen string
}

// readBatch takes a row whose outcomes are all empty as not done yet.
func (j *Journal) readBatch(path string) (batch filledBatch, err error) {
	file, err := os.Open(path)
	if err != nil {
		return batch, fileError(path, err)
	}
	defer file.Close()
	wanted := append([]string{RowColumn}, j.study.Outputs...)
	s, err := openSheet(path, file, wanted)
	if err != nil {
		return batch, err
	}
	places, err := locate(path, s.header, wanted...)
	if err != nil {
		return batch, err
	}
	seen, addition := map[int][]float64{}, j.additions(s, places)
	for err = s.next(); err == nil; err = s.next() {
		if !slices.ContainsFunc(places[1:], func(column int) bool { return s.cell(column) != "" }) {
			batch.addedToOpen = cmp.Or(batch.addedToOpen, addition())
			continue
		}
		batch.addedToDone = cmp.Or(batch.addedToDone, addition())
		values := make([]float64, len(places))
		for i, column := range places {
			if values[i], err = s.number(column, largest); err != nil {
				return batch, err
			}
		}
		row, outputs := int(min(math.Abs(values[0]), 2*MostRows))-1, values[1:]
		earlier := j.results[row]
		if earlier == nil {
			earlier = seen[row]
		}
		switch {
		case float64(row+1) != values[0] || earlier == nil && !j.waiting[row]:
			return batch, s.fault(places[0], "scenario "+s.cell(places[0])+" was not asked for")
		case earlier == nil:
			seen[row], batch.fresh = outputs, append(batch.fresh, entry{Result: &resultEntry{row + 1, outputs}})
		default:
			for i := range outputs {
				if !sameOutput(earlier[i], outputs[i]) {
					return batch, s.fault(places[1+i], s.quoted(places[1+i])+" conflicts with the earlier result "+words.Exact(earlier[i])+" of scenario "+strconv.Itoa(row+1))
				}
			}
		}
	}
	if err != io.EOF {
		return batch, err
	}
	return batch, nil
}

// additions returns a function that names a column where the sheet's current
// row is filled, although it was handed out empty or not at all.
func (j *Journal) additions(s *sheet, results []int) func() string {
	text := j.Table.text
	var origins []int
	for _, name := range s.header {
		origins = append(origins, max(find(text.header, name), find(text.header, strings.TrimPrefix(name, "'"))))
	}
	return func() string {
		var handed []string
		if row, ok := parseNumber(s.cell(results[0])); ok && row >= 1 && row <= float64(len(text.rows)) {
			handed = text.cells(int(row) - 1)
		}
		for column, origin := range origins {
			if s.cell(column) != "" && !slices.Contains(results, column) && (origin < 0 || handed == nil || strings.TrimSpace(handed[origin]) == "") {
				return strconv.Quote(s.header[column])
			}
		}
		return ""
	}
}

// sameOutput allows for the digits that a spreadsheet drops when it saves.
func sameOutput(a, b float64) bool { return math.Abs(a-b) <= 1e-9*math.Abs(a) }
