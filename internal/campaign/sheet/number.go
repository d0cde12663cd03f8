package sheet

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/internal/words"
)

// Largest bounds finite inputs and outputs, so that their fourth powers stay finite.
const Largest = 1e50

// plainNumber takes a finite number with a decimal point or comma, TRUE or FALSE.
func plainNumber(text string) (float64, bool) {
	for i := range len(text) {
		if c := text[i]; (c < '0' || c > '9') && strings.IndexByte(".,-+eE", c) < 0 {
			if strings.EqualFold(text, "true") {
				return 1, true
			}
			return 0, strings.EqualFold(text, "false")
		}
	}
	value, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return value, err == nil
}

// fortran matches a number of double precision, such as -3.7915D+01.
var fortran = regexp.MustCompile(`^([+-]?\d*\.\d*)[dD]([+-]?\d+)$`)

// parseNumber also takes a percentage, Fortran's exponent, and infinity.
func parseNumber(text string) (float64, bool) {
	if value, ok := plainNumber(text); ok {
		return value, true
	}
	if digits, percent := strings.CutSuffix(text, "%"); percent {
		digits = strings.Replace(strings.TrimSpace(digits), ",", ".", 1)
		if value, err := strconv.ParseFloat(digits+"e-2", 64); err == nil { // dividing could miss by a last bit
			return value, true
		}
		value, ok := plainNumber(digits)
		return value / 100, ok
	}
	if strings.ContainsAny(text, "dD") && strings.Contains(text, ".") {
		text = fortran.ReplaceAllString(text, "${1}e$2")
		value, err := strconv.ParseFloat(text, 64)
		return value, err == nil && !strings.ContainsAny(text, "dD")
	}
	// Our own CSV guards -inf with an apostrophe.
	value, err := strconv.ParseFloat(strings.Replace(strings.TrimPrefix(text, "'"), "∞", "inf", 1), 64)
	return value, math.IsInf(value, 0) && (err == nil || errors.Is(err, strconv.ErrRange))
}

// Missing reports whether a cell is empty, or holds a word that tools write for no value.
func Missing(text string) bool {
	return text == "" || len(text) <= len("-nan(ind)") && slices.Contains([]string{"na", "n/a", "nan", "-nan", "nan(ind)", "-nan(ind)", "null"}, strings.ToLower(text))
}

// Decimal is the mark between a number's whole part and its decimals, named as
// --decimal takes it. Empty leaves it to the file.
type Decimal string

// The marks.
const (
	Point Decimal = "point"
	Comma Decimal = "comma"
)

var (
	pointsInThousands = regexp.MustCompile(`^[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?$`)
	commasInThousands = regexp.MustCompile(`^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$`)
)

// ungroup takes the other mark out of a number, where it parts thousands.
func (d Decimal) ungroup(cell string) string {
	switch trimmed := strings.TrimSpace(cell); {
	case d == Comma && pointsInThousands.MatchString(trimmed):
		return strings.ReplaceAll(trimmed, ".", "")
	case d == Point && commasInThousands.MatchString(trimmed):
		return strings.ReplaceAll(trimmed, ",", "")
	}
	return cell
}

// decimalMarks follows how a file writes its numbers, since 1,234 and 1.234 may
// each be about one or about a thousand.
type decimalMarks struct {
	point, comma markUse
	hundreds     []bool // for each column: it has a whole number of three digits
}

type markUse struct {
	sure    bool    // it was seen where it cannot part thousands
	doubts  []error // for each column, about the first cell where it could
	doubted bool
}

func (u *markUse) seen() bool { return u.sure || u.doubted }

// note takes in a cell of the current row that holds a number.
func (m *decimalMarks) note(r *Reader, column int) error {
	cell := strings.TrimLeft(r.Cell(column), "+-")
	if m.hundreds == nil {
		m.hundreds, m.point.doubts, m.comma.doubts = make([]bool, len(r.Header)), make([]error, len(r.Header)), make([]error, len(r.Header))
	}
	use, at := &m.point, strings.IndexByte(cell, '.')
	if at < 0 {
		use, at = &m.comma, strings.IndexByte(cell, ',')
	}
	switch {
	case at < 0:
		m.hundreds[column] = m.hundreds[column] || len(cell) == 3 && cell[0] <= '9'
	case use.sure:
	case at == 0 || at > 3 || len(cell) != at+4 || cell[0] == '0' || strings.ContainsAny(cell, "eE%"):
		use.sure = true
	case use.doubts[column] == nil:
		use.doubted, use.doubts[column] = true, r.Fault(column, words.New("the {1} in {2} may mark decimals or thousands; say which mark is for decimals, with --decimal point or --decimal comma", strconv.Quote(cell[at:at+1]), r.quoted(column)))
	}
	if m.point.seen() && m.comma.seen() {
		return r.Fault(column, words.New("{1} and an earlier number mix points and commas; use one decimal mark, and name it with --decimal if the other parts thousands", r.quoted(column)))
	}
	return nil
}

// check refuses marks that stayed in doubt. Spreadsheets put semicolons between
// cells where the comma marks decimals, so those speak for a comma and against
// a point. So does 875 in the column of 1.520.
func (m *decimalMarks) check(separator rune) error {
	for column, hundreds := range m.hundreds {
		if doubt := m.comma.doubts[column]; doubt != nil && !m.comma.sure && separator != ';' {
			return doubt
		}
		if doubt := m.point.doubts[column]; doubt != nil && !m.point.sure && separator != 0 && (hundreds || separator == ';') {
			return doubt
		}
	}
	return nil
}
