package dataset

import (
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"strconv"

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

// TakeResults records the new results in a filled-in batch: all of them, or none.
func (j *Journal) TakeResults(path string) error {
	fresh, err := j.readResults(path)
	if err != nil || len(fresh) == 0 {
		return err
	}
	return j.append(fresh...)
}

// CheckReplaceable refuses a path that holds anything but a batch whose results
// are all recorded.
func (j *Journal) CheckReplaceable(path string) error {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return nil
	}
	fresh, err := j.readResults(path)
	if err != nil {
		return words.New("--next will not overwrite a file that is not a finished batch of this study: {1}", err.Error())
	}
	if len(fresh) > 0 {
		return words.New("{1} holds {2} results that are not in the journal yet; add --results {1}", path, words.Count(len(fresh)))
	}
	return nil
}

// readResults returns the results that the journal lacks. A row whose outcomes
// are all empty is not done yet.
func (j *Journal) readResults(path string) (fresh []entry, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fileError(path, err)
	}
	defer file.Close()
	wanted := append([]string{RowColumn}, j.study.Outputs...)
	s, err := openSheet(path, file, wanted)
	if err != nil {
		return nil, err
	}
	places, err := locate(path, s.header, wanted...)
	if err != nil {
		return nil, err
	}
	seen := map[int][]float64{}
	for err = s.next(); err == nil; err = s.next() {
		if !slices.ContainsFunc(places[1:], func(column int) bool { return s.cell(column) != "" }) {
			continue
		}
		values := make([]float64, len(places))
		for i, column := range places {
			if values[i], err = s.number(column, largest); err != nil {
				return nil, err
			}
		}
		row, outputs := int(min(math.Abs(values[0]), 2*MostRows))-1, values[1:]
		earlier := j.results[row]
		if earlier == nil {
			earlier = seen[row]
		}
		switch {
		case float64(row+1) != values[0] || earlier == nil && !j.waiting[row]:
			return nil, s.fault(places[0], "scenario "+s.cell(places[0])+" was not asked for")
		case earlier == nil:
			seen[row], fresh = outputs, append(fresh, entry{Result: &resultEntry{row + 1, outputs}})
		default:
			for i := range outputs {
				if !sameOutput(earlier[i], outputs[i]) {
					return nil, s.fault(places[1+i], s.quoted(places[1+i])+" conflicts with the earlier result "+words.Exact(earlier[i])+" of scenario "+strconv.Itoa(row+1))
				}
			}
		}
	}
	if err != io.EOF {
		return nil, err
	}
	return fresh, nil
}

// sameOutput allows for the digits that a spreadsheet drops when it saves.
func sameOutput(a, b float64) bool { return math.Abs(a-b) <= 1e-9*math.Abs(a) }
