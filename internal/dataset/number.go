package dataset

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// largest bounds inputs and outputs, so that their fourth powers stay finite.
const largest = 1e50

// parseNumber takes a finite number with a decimal point or comma, TRUE or FALSE.
func parseNumber(text string) (float64, bool) {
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

// number reads a cell of the current row, whose size may be up to most.
func (s *sheet) number(column int, most float64) (float64, error) {
	cell := s.cell(column)
	value, ok := parseNumber(cell)
	switch {
	case cell == "":
		return 0, s.fault(column, "the cell is empty")
	case !ok:
		return 0, s.fault(column, s.quoted(column)+" is not a finite number")
	case math.Abs(value) > most:
		return 0, s.fault(column, s.quoted(column)+" is beyond the limit of 1e50")
	}
	return value, s.marks.note(s, column)
}

// decimalMarks follows how a file writes its numbers, since 1,234 and 1.234 may
// each be about one or about a thousand.
type decimalMarks struct {
	point, comma bool
	sure         bool  // a comma was seen that cannot part thousands
	doubt        error // about the first one that could
}

var thousands = regexp.MustCompile(`^[+-]?[1-9]\d{0,2},\d{3}$`)

func (m *decimalMarks) note(s *sheet, column int) error {
	cell := s.cell(column)
	m.point = m.point || strings.IndexByte(cell, '.') >= 0
	if !m.sure && strings.IndexByte(cell, ',') >= 0 {
		if m.comma, m.sure = true, !thousands.MatchString(cell); m.doubt == nil {
			m.doubt = s.fault(column, "the comma in "+s.quoted(column)+" may mark decimals or thousands; save numbers with a decimal point and no thousands separator")
		}
	}
	if m.point && m.comma {
		return s.fault(column, s.quoted(column)+" and an earlier number mix points and commas; use one decimal mark and no thousands separator")
	}
	return nil
}

// check refuses commas that stayed in doubt. Semicolons settle it: spreadsheets
// use them where the comma marks decimals.
func (m *decimalMarks) check(separator rune) error {
	if m.sure || separator == ';' {
		return nil
	}
	return m.doubt
}
