package sheet

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/internal/words"
)

// block is a rectangle of cells. Rows count from 1, and columns from 0.
type block struct{ top, bottom, left, right int }

// cellPlace matches the letters and the number of one, as in B7 or $AA$10.
var cellPlace = regexp.MustCompile(`^\$?([A-Z]{1,3})\$?([1-9]\d{0,6})$`)

var errPlace = errors.New("a cell is out of place")

// parseBlock reads one cell's place, or two corners, as in B2:D7.
func parseBlock(text string) (block, error) {
	const letters = 26
	from, to, _ := strings.Cut(strings.ToUpper(text), ":")
	var rows, columns [2]int
	for i, corner := range []string{from, cmp.Or(to, from)} {
		parts := cellPlace.FindStringSubmatch(corner)
		if parts == nil {
			return block{}, errPlace
		}
		for _, letter := range parts[1] {
			columns[i] = letters*columns[i] + int(letter-'A') + 1
		}
		rows[i], _ = strconv.Atoi(parts[2])
	}
	return block{rows[0], rows[1], columns[0] - 1, columns[1] - 1}, nil
}

// sheetLayout is what a sheet says of its rows only after the last of them. The
// zero value takes every row as it stands.
type sheetLayout struct {
	header row
	merged []block // below the header, from the top down
	totals []block // the Total Rows of Excel tables
	stale  bool    // its formulas must be calculated anew
}

// survey goes through a whole sheet, so damage anywhere in it is found before any row is used.
func (r *Reader) survey(b *book, part string, header row) (sheetLayout, error) {
	stale := b.Formulas.OnLoad || b.Formulas.Mode == "manual" || !b.Formulas.Completed
	layout, number := sheetLayout{header: header, stale: stale}, ""
	decoder, err := b.open(part, mostUnpacked)
	for err == nil {
		var element xml.StartElement
		element, err = nextElement(decoder)
		switch element.Name.Local {
		case "row":
			number = attribute(element, "r")
			err = decoder.Skip()
		case "sheetCalcPr":
			onLoad, _ := strconv.ParseBool(attribute(element, "fullCalcOnLoad"))
			layout.stale = layout.stale || onLoad
		case "mergeCell":
			var merged block
			merged, err = parseBlock(attribute(element, "ref"))
			if merged.top > header.number {
				layout.merged = append(layout.merged, merged)
			}
		}
	}
	if err != io.EOF && number != "" {
		return layout, words.New("{1}, row {2}: the workbook is damaged here", r.Name, Shorten(number, 10))
	} else if err != io.EOF {
		return layout, r.unfit(err)
	}
	slices.SortFunc(layout.merged, func(a, b block) int { return a.top - b.top })
	layout.totals, err = b.totalRows(part)
	return layout, r.unfit(err)
}

func (b *book) totalRows(part string) (rows []block, err error) {
	links, err := b.links(part)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, link := range links {
		var table struct {
			Cells  string `xml:"ref,attr"`
			Totals int    `xml:"totalsRowCount,attr"`
		}
		if path.Base(link.Type) == "table" {
			err = errors.Join(err, b.unmarshal(link.Target, &table))
		}
		cells, _ := parseBlock(table.Cells)
		if table.Totals > 0 {
			cells.top = cells.bottom
			rows = append(rows, cells)
		}
	}
	return rows, err
}

// sheetReader goes through the rows of a sheet.
type sheetReader struct {
	*Reader
	*book
	sheetLayout
	decoder *xml.Decoder
	number  int
	open    []mergedCells // those that reach the current row
}

type mergedCells struct {
	block
	text string
}

// rowsOf gives the rows below the layout's header, with the values as stored, and not as rounded for display.
func (r *Reader) rowsOf(b *book, part string, layout sheetLayout) rowSource {
	decoder, err := b.open(part, mostUnpacked)
	s := &sheetReader{Reader: r, book: b, sheetLayout: layout, decoder: decoder}
	return func() (row, error) {
		for err == nil {
			var element xml.StartElement
			element, err = nextElement(decoder)
			if element.Name.Local != "row" {
				continue
			}
			var next row
			next, err = s.readRow(element)
			if err == nil && next.number > layout.header.number {
				return next, nil
			}
		}
		if err == io.EOF {
			return row{}, err
		}
		return row{}, words.New("{1}, row {2}: the workbook is damaged here", r.Name, strconv.Itoa(s.number))
	}
}

// ranges matches those in a formula that lie on its own sheet, such as F2:F201.
var ranges = regexp.MustCompile(`[(,;]\$?[A-Z]+\$?\d+:\$?[A-Z]+\$?\d+`)

func (s *sheetReader) readRow(start xml.StartElement) (row, error) {
	given, _ := strconv.Atoi(attribute(start, "r"))
	s.number = max(given, s.number+1)
	next := row{number: s.number}
	next.hidden, _ = strconv.ParseBool(attribute(start, "hidden"))
	for {
		token, err := s.decoder.Token()
		switch element := token.(type) {
		case xml.StartElement:
			err = s.readCell(element, &next)
		case xml.EndElement:
			s.unmerge(&next)
			return next, nil
		}
		if err != nil {
			return next, err
		}
	}
}

func (s *sheetReader) readCell(element xml.StartElement, into *row) (err error) {
	var c xlsxCell
	err = s.decoder.DecodeElement(&c, &element)
	place := block{left: len(into.cells)}
	if err == nil && c.Place != "" {
		place, err = parseBlock(c.Place)
	}
	if err != nil || element.Name.Local != "c" {
		return err
	}
	const mostColumns = 16384 // of a worksheet
	column := place.left
	if column >= mostColumns || column < len(into.cells) {
		return errPlace
	}
	text, err := s.stored(c)
	if !s.format.Settled {
		text = s.asInCSV(c, text)
	}
	switch {
	case slices.ContainsFunc(s.totals, func(b block) bool { return b.top == s.number && b.left <= column && column <= b.right }):
		text = ""
	case c.Formula == nil:
	case sumsUp(c.Formula.Text, column):
		into.sumsUp = true
	case s.stale || c.Value == nil || *c.Value == "" && c.Type != "str": // a formula may give an empty text
		text = uncalculated
		if c.Formula.Type == "array" { // it stands in its first cell only
			cells, _ := parseBlock(c.Formula.Cells)
			s.open = append(s.open, mergedCells{cells, text})
		}
	}
	into.cells = append(append(into.cells, make([]string, column-len(into.cells))...), text)
	return err
}

// sumsUp reports whether a formula runs over its own column.
func sumsUp(formula string, column int) bool {
	return slices.ContainsFunc(ranges.FindAllString(formula, -1), func(text string) bool {
		cells, _ := parseBlock(text[1:])
		return cells.left == column && cells.right == column
	})
}

// unmerge gives every cell of a merged block the value of its first, which is all that is stored.
func (s *sheetReader) unmerge(r *row) {
	for ; len(s.merged) > 0 && s.merged[0].top <= r.number; s.merged = s.merged[1:] {
		m := mergedCells{block: s.merged[0]}
		if m.top == r.number && m.left < len(r.cells) {
			m.text = r.cells[m.left]
		}
		s.open = append(s.open, m)
	}
	s.open = slices.DeleteFunc(s.open, func(m mergedCells) bool { return m.bottom < r.number })
	if len(s.open) == 0 || filled(r.cells) == 0 {
		return
	}
	width := len(s.header.cells)
	r.cells = append(r.cells, make([]string, max(width-len(r.cells), 0))...)
	for _, m := range s.open {
		for j := m.left; j <= m.right && j < width; j++ {
			r.cells[j] = m.text
		}
	}
}
