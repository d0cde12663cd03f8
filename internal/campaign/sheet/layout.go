package sheet

import (
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/internal/words"
)

// heading is a row that may be the header.
type heading struct {
	row
	found, filled int // of the wanted names, and of its cells
	rival         int // a row above it that is no title
}

// beats prefers the widest among rows that lack some names: that is the
// likeliest header, which an error can then list.
func (h heading) beats(other heading) bool {
	return h.found > other.found || h.found == other.found && h.filled > other.filled
}

// findHeader gives the best of the first rows. If it must line up, the row
// below has to be about as wide, which that below a title is not.
func findHeader(source rowSource, wanted []string, linesUp bool) (best heading) {
	var rows []row
	for range lookAhead + 1 {
		next, err := source()
		if err == io.EOF {
			break
		} else if err == nil && filled(next.cells) > 0 { // a title may hold a stray quotation mark
			rows = append(rows, next.cloned())
		}
	}
	for i, candidate := range rows {
		h := heading{row: candidate}
		if linesUp && i+1 < len(rows) && !slices.Contains([]int{-1, 0, 1}, len(rows[i+1].cells)-len(h.cells)) {
			continue
		}
		names := map[string]bool{fold(unmarked(h.cells[0])): true}
		for _, cell := range h.cells {
			names[fold(cell)] = true
			if strings.TrimSpace(cell) != "" {
				h.filled++
			}
		}
		for _, name := range wanted {
			if names[fold(name)] {
				h.found++
			}
		}
		if h.beats(best) {
			best = h
		}
	}
	best.rival = best.findRival(rows)
	return best
}

// findRival looks above the header for a scenario: a row below two of the header's
// names, or one that is as wide and has two numbers.
func (h heading) findRival(rows []row) int {
	find, headed := Finder(h.cells), false
	for _, above := range rows {
		names, numbers := 0, 0
		for j := range above.cells {
			_, isNumber := parseNumber(above.cell(j))
			if isNumber {
				numbers++
			} else if above.cell(j) != "" && find(above.cell(j)) >= 0 {
				names++
			}
		}
		isComment := unmarked(above.cell(0)) != above.cell(0)
		if above.number < h.number && !isComment && (headed || numbers >= 2 && filled(above.cells) == filled(h.cells)) {
			return above.number
		}
		headed = headed || names >= 2
	}
	return 0
}

// unmarked takes off the sign that makes a header a comment to NumPy or MATLAB.
func unmarked(name string) string { return strings.TrimLeft(name, "#% ") }

// findLayout looks at the rows below the header for what is no scenario: row
// names, units, or a second header.
func (r *Reader) findLayout(wanted []string) error {
	first, spaces := r.Header[0], r.separator == ' '
	if name := unmarked(first); name != first && Find(wanted, first) < 0 &&
		(spaces || Find(wanted, name) >= 0 || strings.HasPrefix(first[1:], " ")) {
		r.Header[0] = name
		if spaces {
			r.Header, r.comment = slices.DeleteFunc(r.Header, func(name string) bool { return name == "" }), first[:1]
		}
	}
	for len(r.ahead) < lookAhead {
		next, err := r.read()
		if err == io.EOF {
			break
		} else if err != nil {
			return err
		}
		r.ahead = append(r.ahead, next.cloned())
	}
	r.Units = make([]string, len(r.Header))
	if len(r.ahead) == 0 {
		return nil
	}
	if r.startsWithUnits() {
		for j := range r.Units {
			r.Units[j] = unitOf(r.ahead[0].cell(j))
		}
		r.ahead = r.ahead[1:]
	}
	if r.startsWithZeros() {
		return r.doubt(words.New("{1}, row {2} holds only zeros, unlike the rows below. If it is a second header line, delete it; if it is a scenario, move it further down", r.Name, strconv.Itoa(r.ahead[0].number)))
	}
	return r.findRowNames()
}

func (r row) cloned() row {
	r.cells = slices.Clone(r.cells)
	return r
}

func (r row) cell(column int) string {
	if column >= len(r.cells) {
		return ""
	}
	return strings.TrimSpace(r.cells[column])
}

// notUnit matches what is left of a bad number: a spreadsheet's error, or digits with no stroke.
var notUnit = regexp.MustCompile(`^#.|^[-−+(]?\pN[^/^]*$`)

// startsWithUnits reports whether the first row has only texts, where numbers follow.
func (r *Reader) startsWithUnits() bool {
	texts, overNumbers, bracketed := 0, 0, false
	for j := range r.Header {
		cell := r.ahead[0].cell(j)
		if Missing(cell) {
			continue
		}
		if _, number := parseNumber(cell); number || notUnit.MatchString(cell) && unitOf(cell) != "" ||
			slices.ContainsFunc(r.ahead[1:], func(below row) bool { return below.cell(j) == cell }) {
			return false
		}
		texts++
		if slices.ContainsFunc(r.ahead[1:], func(below row) bool { _, number := parseNumber(below.cell(j)); return number }) {
			overNumbers, bracketed = overNumbers+1, bracketed || strings.ContainsAny(cell[:1], "([")
		}
	}
	return overNumbers >= 2 || overNumbers == 1 && (bracketed || texts == 1)
}

func unitOf(cell string) string {
	if len(cell) >= 2 && slices.Contains([]string{"()", "[]"}, cell[:1]+cell[len(cell)-1:]) {
		cell = strings.TrimSpace(cell[1 : len(cell)-1])
	}
	if cell == "-" || cell == "1" || Missing(cell) {
		return ""
	}
	return cell
}

// startsWithZeros spots the second header line that pandas writes for columns of
// one dimension each. A grid may start with zeros too, but then they recur.
func (r *Reader) startsWithZeros() bool {
	named, lone := 0, 0
	for j, name := range r.Header {
		if name == "" {
			continue
		}
		named++
		if r.ahead[0].cell(j) != "0" {
			return false
		}
		if !slices.ContainsFunc(r.ahead[1:], func(below row) bool { value, ok := parseNumber(below.cell(j)); return ok && value == 0 }) {
			lone++
		}
	}
	return len(r.ahead) > 3 && named >= 3 && lone > named/2
}

// findRowNames gives the header an unnamed first column if, as R writes them,
// all rows have one more cell and start with a name or a whole number of their own.
func (r *Reader) findRowNames() error {
	names, lastUsed, counts, numbers := map[string]bool{}, false, true, true
	first, _ := parseNumber(r.ahead[0].cell(0))
	for i, below := range r.ahead {
		name := below.cell(0)
		value, number := parseNumber(name)
		if r.separator == 0 || len(below.cells) != len(r.Header)+1 || name == "" || names[name] || number && strings.Trim(name, "0123456789") != "" {
			return nil
		}
		names[name], lastUsed = true, lastUsed || below.cell(len(r.Header)) != ""
		counts, numbers = counts && value == first+float64(i), numbers && number
	}
	switch {
	case !lastUsed && r.separator != ' ':
		return r.doubt(words.New("{1}, row {2}: the rows have one cell more than the header, and their last is empty. If they start with row names, put a separator at the start of the header; if not, at its end", r.Name, strconv.Itoa(r.ahead[0].number)))
	case r.separator == ',' && numbers && !(counts && first <= 1): // as likely a decimal comma, which Next refuses
		return nil
	}
	r.Header, r.Units, r.aligned = slices.Insert(r.Header, 0, ""), slices.Insert(r.Units, 0, ""), true
	return nil
}
