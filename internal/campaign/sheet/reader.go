// Package sheet reads what users bring: tables as other tools write them, space
// files, and the question that is put to either.
package sheet

import (
	"cmp"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/internal/words"
)

// Format is what a file cannot say of itself. The zero value suits most.
type Format struct {
	Sheet    string // of a workbook
	Encoding string // of a text with no byte order mark; empty for UTF-8
	Decimal  Decimal
	// Returned is for results. They may come from another tool than the table,
	// so Sheet and Decimal apply only where they fit.
	Returned bool
	// Begun is for the table of a study that an earlier release began, and has accepted as it is.
	// Settled is for one so early that its simulator gets a workbook's dates as numbers.
	Begun, Settled bool
}

// row is the cells of a line, and its number as a spreadsheet counts.
type row struct {
	cells          []string
	number         int
	hidden, sumsUp bool // of a workbook; the latter by a formula over its own column
}

// rowSource gives the next row, whose cells are valid until the next call, or io.EOF.
type rowSource func() (row, error)

// Reader goes through the rows below a header.
type Reader struct {
	Name          string
	Header, Units []string

	// Hidden counts the rows so far that a filter, or the user, has hidden.
	Hidden int
	// Doubt is the first refusal that was waived, since the study has Begun.
	Doubt error

	format    Format
	needed    []string // the columns that must have their values; nil for all
	source    rowSource
	separator rune // 0 in a workbook
	ahead     []row
	current   row  // as wide as the header
	aligned   bool // a short row cannot be taken as one whose last cells are empty
	comment   string
	marks     decimalMarks
}

// lookAhead is how many rows are searched for the header, and how many below it show the layout.
const lookAhead = 100

// NewReader finds the header: the row that holds the most of the wanted names.
func NewReader(name string, file io.Reader, format Format, wanted []string) (*Reader, error) {
	file, err := checkKind(name, file)
	if err != nil {
		return nil, err
	}
	r, open := &Reader{Name: name, format: format, needed: wanted}, (*Reader).openText
	if IsWorkbook(name) {
		open = (*Reader).openWorkbook
	}
	header, err := open(r, file, wanted)
	if err == nil && header.rival > 0 {
		err = r.doubt(words.New("{1}, row {2} is the header, but row {3} above it looks like part of a table too; keep one header, above all the scenarios", name, strconv.Itoa(header.number), strconv.Itoa(header.rival)))
	}
	if err != nil {
		return nil, err
	}
	if header.cells == nil {
		return nil, words.New("{1} is empty, or has no header row", name)
	}
	for j, cell := range header.cells {
		r.Header = append(r.Header, strings.TrimSpace(cell))
		if undecoded(cell) {
			return nil, r.undecodedError(header.number, strconv.Itoa(j+1))
		}
	}
	if format.Returned && r.separator == ',' && format.Decimal == Comma {
		r.format.Decimal = ""
	}
	return r, r.findLayout(wanted)
}

// Locate finds the columns with the given names.
func (r *Reader) Locate(names ...string) ([]int, error) { return locate(r.Name, r.Header, names...) }

// undecoded spots what the decoder replaced, and the zero bytes of other encodings.
func undecoded(cell string) bool {
	return strings.Contains(cell, "\uFFFD") || strings.IndexByte(cell, 0) >= 0
}

func (r *Reader) undecodedError(row int, column string) error {
	return words.New("{1}, row {2}, column {3}: this is not {4} text; name the file's encoding, as in --encoding gbk, or save it as CSV UTF-8 or .xlsx",
		r.Name, strconv.Itoa(row), column, cmp.Or(r.format.Encoding, "UTF-8"))
}

// filled is the length of a row without the empty cells at its end.
func filled(cells []string) int {
	for len(cells) > 0 && strings.TrimSpace(cells[len(cells)-1]) == "" {
		cells = cells[:len(cells)-1]
	}
	return len(cells)
}

// read gives the next row that is neither blank nor a comment.
func (r *Reader) read() (row, error) {
	for {
		next, err := r.source()
		if err != nil || filled(next.cells) > 0 && (r.comment == "" || !strings.HasPrefix(next.cells[0], r.comment)) {
			return next, err
		}
	}
}

// Next moves to the next row. At the end it returns io.EOF.
func (r *Reader) Next() (err error) {
	var next row
	if len(r.ahead) > 0 {
		next, r.ahead = r.ahead[0], r.ahead[1:]
	} else {
		next, err = r.read()
	}
	if err == io.EOF {
		return cmp.Or(r.checkEnd(), err)
	} else if err != nil {
		return err
	}
	width, number := len(r.Header), strconv.Itoa(next.number)
	if count := filled(next.cells); count > width && r.separator != 0 {
		return words.New("{1}, row {2} has {3} cells, but the header has {4}; is there a separator inside a number or a text?", r.Name, number, strconv.Itoa(count), strconv.Itoa(width))
	} else if r.aligned && len(next.cells) < width {
		return words.New("{1}, row {2} has only {3} of {4} cells, and it is unclear which are missing; write NA in an empty one", r.Name, number, strconv.Itoa(len(next.cells)), strconv.Itoa(width))
	}
	cells := append(r.current.cells[:0], next.cells...)
	r.current = next
	r.current.cells = append(cells, make([]string, max(0, width-len(cells)))...)[:width]
	if next.hidden {
		r.Hidden++
	}
	for j, cell := range r.current.cells {
		if undecoded(cell) {
			return r.undecodedError(next.number, strconv.Quote(r.Header[j]))
		}
		err = cmp.Or(err, r.checkCell(j))
		if r.format.Decimal != "" && r.separator != 0 {
			r.current.cells[j] = r.format.Decimal.ungroup(cell)
		}
	}
	if next.sumsUp {
		err = r.summary()
	}
	return r.doubt(err)
}

// uncalculated stands in a cell whose formula has no value that can be trusted.
const uncalculated = "#UNCALCULATED!"

// errorValue matches that, and what a spreadsheet shows for an error, in several languages.
var errorValue = regexp.MustCompile(`^(#N/?[ADV]|#[^a-z ]+[!?]|###+|Err:\d{3})$`)

// checkCell refuses those in a column that is needed.
func (r *Reader) checkCell(column int) error {
	name, cell := r.Header[column], r.Cell(column)
	if !strings.HasPrefix(cell, "#") && !strings.HasPrefix(cell, "Err:") || !errorValue.MatchString(cell) || name == "" || r.needed != nil && Find(r.needed, name) < 0 {
		return nil
	}
	if cell == uncalculated {
		return r.Fault(column, words.New("its formula must be calculated anew; open the workbook in a spreadsheet program, recalculate it with calculation set to automatic, and save it"))
	}
	return r.Fault(column, words.New("{1} is a spreadsheet's error, and no value; mend the cell", r.quoted(column)))
}

// totalLabels start a last row that sums up the others.
var totalLabels = regexp.MustCompile(`(?i)^[\s\x00]*(totals?|grand total|sum|mean|average|median|min|max|count|summe|gesamt|合计|总计|平均)\s*([:：(\x00]|$)`)

// checkEnd raises the doubts that only the whole file can settle.
func (r *Reader) checkEnd() error {
	if totalLabels.MatchString(strings.Join(r.current.cells, "\x00")) {
		return r.doubt(r.summary())
	}
	if r.format.Decimal != "" {
		return nil
	}
	return r.doubt(r.marks.check(r.separator))
}

func (r *Reader) summary() error {
	return words.New("{1}, row {2} seems to sum up other rows, and would count as a scenario; delete it or, if it is one, type in its values and move it up", r.Name, strconv.Itoa(r.current.number))
}

// doubt is the error of a form that could be read in two ways, unless the study has begun.
func (r *Reader) doubt(err error) error {
	if r.format.Begun {
		r.Doubt = cmp.Or(r.Doubt, err)
		return nil
	}
	return err
}

// Cell is one of the current row.
func (r *Reader) Cell(column int) string { return strings.TrimSpace(r.current.cells[column]) }

// number reads a cell of the current row. It is NaN where that holds no number.
func (r *Reader) number(column int) (float64, error) {
	if value, ok := parseNumber(r.Cell(column)); ok {
		return value, r.marks.note(r, column)
	}
	return math.NaN(), nil
}

// Value reads a cell of the current row as a number where it is one. In a column
// that the question uses, a doubtful decimal mark is an error, now or at the end.
func (r *Reader) Value(column int, used bool) (cell Cell, err error) {
	text := r.Cell(column)
	if used {
		_, err = r.number(column)
	}
	decimalCommas := used || r.separator == ';' || r.marks.comma.seen()
	if _, ok := parseNumber(text); text == "" || ok && (used || isNumeral(text)) && (decimalCommas || !strings.Contains(text, ",")) {
		return numeral(text), err
	}
	return Cell{text, true}, err
}

// Fault names a cell of the current row, and says what is wrong with it.
func (r *Reader) Fault(column int, what error) error {
	return words.New("{1}, row {2}, column {3}: {0}", r.Name, strconv.Itoa(r.current.number), strconv.Quote(r.Header[column])).Because(what)
}

func (r *Reader) quoted(column int) string { return Quote(r.Cell(column)) }
