package dataset

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/brakerisk/brakerisk/internal/words"
)

// sheet reads a delimited text file as spreadsheets save it.
type sheet struct {
	name   string
	reader *csv.Reader
	header []string
	record []string // the current row, as wide as the header
	line   int      // where it starts
	marks  decimalMarks
}

// headerWindow is how much of a file is searched for the header.
const headerWindow = 1 << 18

// openSheet finds the header: the first row that, under one of the usual
// separators, holds all the wanted names.
func openSheet(name string, file io.Reader, wanted []string) (*sheet, error) {
	text := bufio.NewReaderSize(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), headerWindow)
	start, err := text.Peek(headerWindow)
	if err != nil && err != io.EOF {
		return nil, fileError(name, err)
	}
	if bytes.ContainsRune(start, '\r') && !bytes.ContainsRune(start, '\n') { // Excel's "CSV (Macintosh)"
		return openSheet(name, transform.NewReader(text, runes.Map(func(r rune) rune {
			if r == '\r' {
				return '\n'
			}
			return r
		})), wanted)
	}
	s, best := &sheet{name: name}, 0
	var separator rune
	for _, candidate := range ",;\t|" {
		reader := newReader(bytes.NewReader(start), candidate)
		for range 100 {
			record, err := reader.Read()
			if err == io.EOF {
				break
			}
			if score := headerScore(record, wanted); err == nil && score > best {
				best, separator, s.header = score, candidate, slices.Clone(record)
				s.line, _ = reader.FieldPos(0)
			}
		}
	}
	if s.header == nil {
		return nil, words.New("{1} is empty, or has no header row", name)
	}
	for j := range s.header {
		s.header[j] = strings.TrimSpace(s.header[j])
		if notUnicode(s.header[j]) {
			return nil, s.notUnicodeError(strconv.Itoa(j + 1))
		}
	}
	// A space after a separator is part of the cell, unless the header has one too.
	padded := bytes.Contains(bytes.SplitN(start, []byte("\n"), s.line+1)[s.line-1], []byte{byte(separator), ' '})
	s.reader = newReader(text, separator)
	for {
		if _, err := s.reader.Read(); err == nil {
			if line, _ := s.reader.FieldPos(0); line == s.line {
				s.reader.TrimLeadingSpace = s.reader.TrimLeadingSpace && padded
				return s, nil
			}
		} else if _, inTitle := errors.AsType[*csv.ParseError](err); !inTitle {
			return nil, fileError(name, err)
		}
	}
}

func newReader(text io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(text)
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord, reader.TrimLeadingSpace = separator, -1, true, separator != '\t'
	return reader
}

// headerScore counts the wanted names in a row. Among rows that lack some, the
// widest is the likeliest header, which an error can then list.
func headerScore(record, wanted []string) int {
	found, filled := 0, 0
	for _, name := range wanted {
		if find(record, name) >= 0 {
			found++
		}
	}
	for _, cell := range record {
		if strings.TrimSpace(cell) != "" {
			filled++
		}
	}
	return found*headerWindow + filled
}

// notUnicode spots what the decoder replaced, and the zero bytes of other encodings.
func notUnicode(cell string) bool {
	return strings.Contains(cell, "\uFFFD") || strings.IndexByte(cell, 0) >= 0
}

func (s *sheet) notUnicodeError(column string) error {
	return words.New("{1}, row {2}, column {3}: the text is not Unicode; save the file as CSV UTF-8", s.name, strconv.Itoa(s.line), column)
}

// locate finds the columns with the given names.
func locate(file string, header []string, names ...string) ([]int, error) {
	var places []int
	for _, name := range names {
		j := find(header, name)
		if j < 0 {
			found := strings.Join(header[:min(len(header), 40)], ", ")
			return nil, words.New("{1} has no column {2}; it has: {3}", file, strconv.Quote(name), shorten(found, 600))
		}
		if twin := find(header[j+1:], name); twin >= 0 && (header[j] != name || header[j+1+twin] == name) {
			return nil, words.New("{1} has two columns named {2}, numbers {3} and {4}; rename one", file, strconv.Quote(name), strconv.Itoa(j+1), strconv.Itoa(j+twin+2))
		}
		places = append(places, j)
	}
	return places, nil
}

// next moves to the next row that is not blank. At the end it returns io.EOF.
func (s *sheet) next() error {
	for {
		record, err := s.reader.Read()
		if parse, ok := errors.AsType[*csv.ParseError](err); ok {
			return words.New("{1}, row {2}: a quotation mark is unclosed or out of place", s.name, strconv.Itoa(parse.StartLine))
		} else if err == io.EOF {
			return cmp.Or(s.marks.check(s.reader.Comma), err)
		} else if err != nil {
			return fileError(s.name, err)
		}
		s.line, _ = s.reader.FieldPos(0)
		last := -1
		for j, cell := range record {
			if strings.TrimSpace(cell) != "" {
				last = j
			}
			if j < len(s.header) && notUnicode(cell) {
				return s.notUnicodeError(strconv.Quote(s.header[j]))
			}
		}
		if last >= len(s.header) {
			return words.New("{1}, row {2} has {3} cells, but the header has {4}; is there a separator inside a number or a text?", s.name, strconv.Itoa(s.line), strconv.Itoa(last+1), strconv.Itoa(len(s.header)))
		}
		if last >= 0 {
			s.record = append(s.record[:0], record...)
			s.record = append(s.record, make([]string, max(0, len(s.header)-len(record)))...)[:len(s.header)]
			return nil
		}
	}
}

func (s *sheet) cell(column int) string { return strings.TrimSpace(s.record[column]) }

// fault names a cell of the current row, and says what is wrong with it.
func (s *sheet) fault(column int, what string) error {
	return words.New("{1}, row {2}, column {3}: {4}", s.name, strconv.Itoa(s.line), strconv.Quote(s.header[column]), what)
}

func (s *sheet) quoted(column int) string { return strconv.Quote(shorten(s.cell(column), 40)) }

func shorten(text string, most int) string {
	if letters := []rune(text); len(letters) > most {
		return string(letters[:most]) + "…"
	}
	return text
}

// fileError is a file of the user's that cannot be read.
func fileError(name string, err error) error {
	return words.New("cannot read {1}: {2}", name, cmp.Or(errors.Unwrap(err), err).Error())
}
