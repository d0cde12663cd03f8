package sheet

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/brakerisk/brakerisk/internal/words"
)

// Limits on a workbook, in bytes.
const (
	mostWorkbook = 50_000_000
	mostUnpacked = 250_000_000
	// A table packs to a thirtieth at best. A file that is far denser holds something else.
	mostPacking, anyPacking = 100, 10_000_000
)

func (r *Reader) unpack(file io.Reader) (*book, error) {
	packed, err := io.ReadAll(io.LimitReader(file, mostWorkbook+1))
	if err != nil {
		return nil, Unreadable(r.Name, err)
	}
	if len(packed) > mostWorkbook {
		return nil, r.unfit(errTooLarge)
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return nil, r.unfit(err)
	}
	unpacked := 0.0
	for _, part := range archive.File {
		unpacked += float64(part.UncompressedSize64)
	}
	if unpacked > float64(min(mostUnpacked, anyPacking+mostPacking*int64(len(packed)))) {
		return nil, r.unfit(errTooLarge)
	}
	b, err := openBook(archive)
	return b, r.unfit(err)
}

// unfit puts an error of the archive or its XML, if there is one, into the user's terms.
func (r *Reader) unfit(err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, errTooLarge) {
		return words.New("{1} is beyond the limit for a workbook: {2} MB, or {3} MB unpacked, or {4} times its packed size; save the sheet as CSV",
			r.Name, words.Count(mostWorkbook/1e6), words.Count(mostUnpacked/1e6), words.Count(mostPacking))
	}
	return words.New("{1} is no workbook, or is damaged, or has a password; save it again as .xlsx or as CSV", r.Name)
}

// openWorkbook takes the named sheet, or else the visible one that has the wanted columns.
func (r *Reader) openWorkbook(file io.Reader, wanted []string) (best heading, err error) {
	b, err := r.unpack(file)
	if err != nil {
		return best, err
	}
	var names []string
	for _, sheet := range b.Sheets {
		names = append(names, sheet.Name)
	}
	sheets, named := slices.DeleteFunc(slices.Clone(b.Sheets), sheetEntry.hidden), Find(names, r.format.Sheet)
	if r.format.Sheet != "" && named >= 0 {
		sheets = b.Sheets[named : named+1]
	} else if r.format.Sheet != "" && !r.format.Returned {
		return best, words.New("--sheet: {1} has no sheet {2}; it has: {3}", r.Name, Quote(r.format.Sheet), List(names))
	}
	var chosen sheetEntry
	for _, sheet := range sheets {
		h := findHeader(r.rowsOf(b, sheet.part, sheetLayout{}), wanted, false)
		if h.found == len(wanted) && best.found == len(wanted) {
			return best, words.New("{1} has the columns in two sheets, {2} and {3}; choose one with --sheet", r.Name, Quote(chosen.Name), Quote(sheet.Name))
		} else if h.beats(best) || chosen.part == "" {
			best, chosen = h, sheet
		}
	}
	for _, sheet := range b.Sheets {
		if sheet.hidden() && best.found < len(wanted) && findHeader(r.rowsOf(b, sheet.part, sheetLayout{}), wanted, false).found == len(wanted) {
			return best, words.New("{1} has the columns only in the hidden sheet {2}; name it with --sheet to use it", r.Name, Quote(sheet.Name))
		}
	}
	layout, err := r.survey(b, chosen.part, best.row)
	r.source = r.rowsOf(b, chosen.part, layout)
	return best, err
}
