package sheet

import (
	"bufio"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/brakerisk/brakerisk/internal/words"
)

// IsWorkbook goes by a file's name.
func IsWorkbook(name string) bool {
	return slices.Contains([]string{".xlsx", ".xlsm"}, strings.ToLower(filepath.Ext(name)))
}

var (
	startsAsXML  = regexp.MustCompile(`^\s*<([?!]|[A-Za-z][\w:.-]*(\s+[\w:.-]+=|>\s*<))`)
	startsAsJSON = regexp.MustCompile(`^\s*(\[\s*)?\{\s*"`)
)

// checkKind names a file that is of a kind which cannot be read. It gives a reader from the file's start.
func checkKind(name string, file io.Reader) (io.Reader, error) {
	const enough = 256 // bytes
	whole := bufio.NewReader(file)
	raw, err := whole.Peek(enough)
	if err != nil && err != io.EOF {
		return nil, Unreadable(name, err)
	}
	start := string(raw)
	decoded, _ := Decode(strings.NewReader(start), "")
	text, _ := io.ReadAll(decoded) // neither can fail on UTF-8 in memory
	switch {
	case strings.HasPrefix(start, "\xd0\xcf\x11\xe0"):
		return nil, words.New("{1} is a workbook in Excel's old .xls format, or has a password; save it as a plain .xlsx or as CSV", name)
	case slices.Contains([]string{".ods", ".xlsb", ".numbers"}, strings.ToLower(filepath.Ext(name))):
		return nil, words.New("{1} is a kind of workbook that brakerisk cannot read; save it as .xlsx or as CSV", name)
	case strings.HasPrefix(start, "PK\x03\x04") && !IsWorkbook(name) || strings.HasPrefix(start, "\x1f\x8b"):
		return nil, words.New("{1} is a packed file; unpack it or, if it is a workbook, end its name in .xlsx", name)
	case startsAsXML.Match(text):
		return nil, words.New("{1} is XML, as an OpenSCENARIO file or a web page is. brakerisk reads a table (CSV or .xlsx) or a space (.toml); list the scenarios' parameters in one of those", name)
	case startsAsJSON.Match(text):
		return nil, words.New("{1} is JSON. brakerisk reads a table (CSV or .xlsx) or a space (.toml); list the scenarios' parameters in one of those", name)
	}
	return whole, nil
}
