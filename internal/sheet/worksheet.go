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

	"github.com/xuri/excelize/v2"

	"github.com/brakerisk/brakerisk/internal/words"
)

// block is a rectangle of cells. Rows count from 1, and columns from 0.
type block struct{ top, bottom, left, right int }

func parseBlock(text string) (block, error) {
	from, to, _ := strings.Cut(text, ":")
	left, top, errFrom := excelize.CellNameToCoordinates(from)
	right, bottom, errTo := excelize.CellNameToCoordinates(cmp.Or(to, from))
	return block{top, bottom, left - 1, right - 1}, errors.Join(errFrom, errTo)
}

// sheetLayout is what a sheet says of its rows only after the last of them. The
// zero value takes every row as it stands.
type sheetLayout struct {
	header row
	merged []block // below the header, from the top down
	totals []int   // the Total Rows of Excel tables
}

// survey goes through a whole sheet, so damage anywhere in it is found before any row is used.
func (r *Reader) survey(b *book, part string, header row) (sheetLayout, error) {
	layout, number := sheetLayout{header: header}, ""
	decoder, err := b.open(part, mostUnpacked)
	for err == nil {
		var element xml.StartElement
		element, err = nextElement(decoder)
		switch element.Name.Local {
		case "row":
			number = attribute(element, "r")
			err = decoder.Skip()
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
	if err != nil {
		return layout, r.unfit(err)
	}
	return layout, nil
}

func (b *book) totalRows(part string) (rows []int, err error) {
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
			rows = append(rows, cells.bottom)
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
	text         string
	uncalculated bool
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
			if err == nil && next.number > layout.header.number && !slices.Contains(layout.totals, next.number) {
				return next, nil
			}
		}
		if err == io.EOF {
			return row{}, err
		}
		return row{}, words.New("{1}, row {2}: the workbook is damaged here", r.Name, strconv.Itoa(s.number))
	}
}

// sumsUp matches a formula such as SUM(F2:F201), and gives the two columns.
var sumsUp = regexp.MustCompile(`^[A-Za-z_.]+\((?:\d+,)*\$?([A-Z]+)\$?\d+:\$?([A-Z]+)\$?\d+\)$`)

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
	column := len(into.cells) + 1
	if err == nil && c.Place != "" {
		column, _, err = excelize.CellNameToCoordinates(c.Place)
	}
	if err != nil || element.Name.Local != "c" {
		return err
	}
	name, err := excelize.ColumnNumberToName(column)
	if err != nil || column <= len(into.cells) {
		return errors.New("a cell is out of place")
	}
	text, err := s.stored(c)
	if !s.format.Settled {
		text = s.asInCSV(c, text)
	}
	if s.uncalculated(c) {
		text, into.uncalculated = "="+*c.Formula, append(into.uncalculated, column-1)
	}
	if c.Formula != nil {
		over := sumsUp.FindStringSubmatch(*c.Formula)
		into.sumsUp = into.sumsUp || over != nil && over[1] == name && over[2] == name
	}
	into.cells = append(append(into.cells, make([]string, column-1-len(into.cells))...), text)
	return err
}

// unmerge gives every cell of a merged block the value of its first, which is all that is stored.
func (s *sheetReader) unmerge(r *row) {
	for ; len(s.merged) > 0 && s.merged[0].top <= r.number; s.merged = s.merged[1:] {
		m := mergedCells{block: s.merged[0]}
		if m.top == r.number && m.left < len(r.cells) {
			m.text, m.uncalculated = r.cells[m.left], slices.Contains(r.uncalculated, m.left)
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
			if m.uncalculated {
				r.uncalculated = append(r.uncalculated, j)
			}
		}
	}
}
