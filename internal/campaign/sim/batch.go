package sim

import (
	"io"
	"math"
	"os"
	"slices"
	"strconv"

	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
	"github.com/brakerisk/brakerisk/internal/words"
)

// Batch is jobs under a header, with empty outcome columns last.
func Batch(source *sheet.Source, jobs []Job, seed uint64) (rows [][]string) {
	outputs := source.Question.Simulated()
	for _, job := range jobs {
		r := sheet.Record{{Name: sheet.RowColumn, Cell: sheet.NumberCell(float64(job.Number))}}
		if source.Space != nil {
			r = append(r, sheet.Field{Name: sheet.SeedColumn, Cell: sheet.NumberCell(float64(job.Seed(seed)))})
		}
		for _, f := range source.Scenario(job.Run) {
			if sheet.Find(outputs, f.Name) < 0 && sheet.Find([]string{sheet.RowColumn}, f.Name) < 0 {
				r = append(r, f)
			}
		}
		if rows == nil {
			rows = [][]string{append(r.Names(), outputs...)}
		}
		cells := make([]string, len(rows[0]))
		for j, f := range r {
			cells[j] = f.String()
		}
		rows = append(rows, cells)
	}
	return rows
}

// Returned is a row of a file of results.
type Returned struct {
	Number int // 0 if it has none
	// Cells are all that it holds. A column with no name is called by its number.
	Cells  sheet.Record
	reader *sheet.Reader
}

// Fault names a cell of the row, and says what is wrong with it.
func (r Returned) Fault(column string, what error) error {
	return r.reader.Fault(max(sheet.Find(r.reader.Header, column), 0), what)
}

// ReadResults goes through a file that has the wanted columns and the target's
// outputs. What visit collects may be used only if no error is returned.
func ReadResults(path string, format sheet.Format, source *sheet.Source, wanted []string, visit func(Returned) error) error {
	file, err := os.Open(path)
	if err != nil {
		return sheet.Unreadable(path, err)
	}
	defer file.Close()
	format = sheet.Format{Sheet: format.Sheet, Encoding: format.Encoding, Decimal: format.Decimal, Returned: true}
	wanted = slices.Concat(wanted, source.Question.Simulated())
	reader, err := sheet.NewReader(path, file, format, wanted)
	if err != nil {
		return err
	}
	numeric, err := reader.Locate(wanted...)
	if err != nil {
		return err
	}
	for _, input := range source.Inputs {
		j := sheet.Find(reader.Header, input.Name)
		numeric = append(numeric, j)
		if input.Categorical {
			numeric = slices.DeleteFunc(numeric, func(place int) bool { return place == j })
		}
	}
	for err = reader.Next(); err == nil; err = reader.Next() {
		row, err := readRow(reader, numeric)
		if err == nil {
			err = visit(row)
		}
		if err != nil {
			return err
		}
	}
	if err == io.EOF {
		return nil
	}
	return err
}

func readRow(reader *sheet.Reader, numeric []int) (Returned, error) {
	row := Returned{reader: reader}
	for j, name := range reader.Header {
		cell, err := reader.Value(j, slices.Contains(numeric, j))
		if err != nil {
			return row, err
		}
		if j == 0 && (name == "" || name == "Unnamed: 0") { // the row names of R or pandas
			continue
		} else if name == "" {
			name = "column_" + strconv.Itoa(j+1)
		}
		row.Cells = append(row.Cells, sheet.Field{Name: name, Cell: cell})
	}
	if cell, _ := row.Cells.Get(sheet.RowColumn); cell.Text != "" {
		number, err := strconv.ParseFloat(cell.Text, 64)
		row.Number = int(number)
		if err != nil || number < 1 || number > math.MaxInt32 || number != math.Trunc(number) {
			return row, row.Fault(sheet.RowColumn, words.New("scenario {1} was not asked for", sheet.Shorten(cell.Text, 40)))
		}
	}
	return row, nil
}
