package sheet

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/brakerisk/brakerisk/internal/words"
)

// headerWindow is how much of a text is searched for the header.
const headerWindow = 1 << 18

// encodingAliases are names from Python and Windows that browsers do not know.
var encodingAliases = map[string]string{"cp936": "gbk", "cp932": "shift-jis", "cp949": "euc-kr", "cp950": "big5", "latin-1": "latin1", "utf-8-sig": "utf-8"}

// Decode turns bytes into text. A byte order mark goes before the named encoding.
func Decode(file io.Reader, name string) (io.Reader, error) {
	label := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "_", "-")
	encoding, err := htmlindex.Get(cmp.Or(encodingAliases[label], label, "utf-8"))
	if err != nil {
		encoding, err = htmlindex.Get(name)
	}
	if err != nil {
		return nil, words.New("--encoding takes a name such as gbk, big5, shift_jis or windows-1252; got {1}", Quote(name))
	}
	// After a UTF-8 mark the bytes would pass unchecked.
	return transform.NewReader(file, transform.Chain(unicode.BOMOverride(encoding.NewDecoder()), unicode.UTF8.NewDecoder())), nil
}

var isReturn = runes.Predicate(func(r rune) bool { return r == '\r' })

// openText tries each separator, and leaves the source just below the header.
func (r *Reader) openText(file io.Reader, wanted []string) (best heading, err error) {
	file, err = Decode(file, r.format.Encoding)
	if err != nil {
		return best, err
	}
	text := bufio.NewReaderSize(file, headerWindow)
	start, err := text.Peek(headerWindow)
	if err != nil && err != io.EOF {
		return best, Unreadable(r.Name, err)
	}
	var lineEnds transform.Transformer
	if !bytes.ContainsRune(start, '\n') { // Excel's "CSV (Macintosh)"
		lineEnds = runes.If(isReturn, runes.Map(func(rune) rune { return '\n' }), nil)
	} else if bytes.Contains(start, []byte("\r\r\n")) { // Python's csv on Windows
		lineEnds = runes.Remove(isReturn)
	}
	if lineEnds != nil {
		start, _, _ = transform.Bytes(lineEnds, start)
		text = bufio.NewReader(transform.NewReader(text, lineEnds))
	}
	for _, separator := range ",;\t| " {
		// Spaces also part the words of a name, so they must do better than the others.
		spaces := separator == ' '
		h := findHeader(r.split(bufio.NewReader(bytes.NewReader(start)), separator, true, 0), wanted, spaces)
		if h.found > best.found || !spaces && h.beats(best) {
			best, r.separator = h, separator
		}
	}
	if best.cells == nil {
		return best, nil
	}
	// A space after a separator is part of the cell, unless the header has one too.
	padded := bytes.Contains(bytes.SplitN(start, []byte("\n"), best.number+1)[best.number-1], []byte{byte(r.separator), ' '})
	lines := best.number + strings.Count(strings.Join(best.cells, ""), "\n")
	for range lines {
		text.ReadString('\n') // it was all in the window
	}
	r.source, r.aligned = r.split(text, r.separator, padded, lines), r.separator == ' '
	return best, nil
}

// split parts lines into cells. So many lines have been read before.
func (r *Reader) split(text *bufio.Reader, separator rune, padded bool, before int) rowSource {
	if separator == ' ' {
		return r.splitAtSpaces(text, before)
	}
	reader := csv.NewReader(text)
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord, reader.TrimLeadingSpace = separator, -1, true, padded && separator != '\t'
	return func() (row, error) {
		cells, err := reader.Read()
		if parse, ok := errors.AsType[*csv.ParseError](err); ok {
			return row{}, r.quoteError(before + parse.StartLine)
		} else if err == io.EOF {
			return row{}, err
		} else if err != nil {
			return row{}, Unreadable(r.Name, err)
		}
		line, _ := reader.FieldPos(0)
		return row{cells: cells, number: before + line}, nil
	}
}

// splitAtSpaces takes a run of spaces as one separator, but not inside quotes.
func (r *Reader) splitAtSpaces(text *bufio.Reader, number int) rowSource {
	return func() (row, error) {
		line, err := text.ReadString('\n')
		number++
		if err != nil && err != io.EOF {
			return row{}, Unreadable(r.Name, err)
		} else if line == "" {
			return row{}, io.EOF
		} else if !strings.Contains(line, `"`) {
			return row{cells: strings.Fields(line), number: number}, nil
		}
		reader := csv.NewReader(strings.NewReader(strings.TrimSpace(line)))
		reader.Comma, reader.TrimLeadingSpace = ' ', true
		cells, err := reader.Read()
		if err != nil {
			return row{}, r.quoteError(number)
		}
		return row{cells: cells, number: number}, nil
	}
}

func (r *Reader) quoteError(row int) error {
	return words.New("{1}, row {2}: a quotation mark is unclosed or out of place", r.Name, strconv.Itoa(row))
}
