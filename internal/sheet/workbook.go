package sheet

import (
	"archive/zip"
	"bytes"
	"io"
	"strconv"

	"github.com/xuri/excelize/v2"

	"github.com/brakerisk/brakerisk/internal/words"
)

// Limits on a workbook, in bytes. All of it is unpacked into memory.
const (
	mostWorkbook = 50_000_000
	mostUnpacked = 250_000_000
)

func (r *Reader) unpack(file io.Reader) (*excelize.File, error) {
	packed, err := io.ReadAll(io.LimitReader(file, mostWorkbook+1))
	if err != nil {
		return nil, Unreadable(r.Name, err)
	}
	unpacked := 0.0
	if archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed))); err == nil {
		for _, part := range archive.File {
			unpacked += float64(part.UncompressedSize64)
		}
	}
	if len(packed) > mostWorkbook || unpacked > mostUnpacked {
		return nil, words.New("{1} is beyond the limit for a workbook, {2} MB or {3} MB unpacked; save the sheet as CSV", r.Name, words.Count(mostWorkbook/1e6), words.Count(mostUnpacked/1e6))
	}
	// With equal limits it makes no temporary file, so there is nothing to close.
	book, err := excelize.OpenReader(bytes.NewReader(packed), excelize.Options{UnzipSizeLimit: mostUnpacked, UnzipXMLSizeLimit: mostUnpacked})
	if err != nil {
		return nil, r.damaged()
	}
	return book, nil
}

func (r *Reader) damaged() error {
	return words.New("{1} is no workbook, or is damaged, or has a password; save it again as .xlsx or as CSV", r.Name)
}

// openWorkbook takes the named sheet, or else the one that has the wanted columns.
func (r *Reader) openWorkbook(file io.Reader, wanted []string) (header row, err error) {
	book, err := r.unpack(file)
	if err != nil {
		return header, err
	}
	sheets := book.GetSheetList()
	if i := Find(sheets, r.format.Sheet); r.format.Sheet != "" && i >= 0 {
		sheets = sheets[i : i+1]
	} else if r.format.Sheet != "" && !r.format.Returned {
		return header, words.New("--sheet: {1} has no sheet {2}; it has: {3}", r.Name, Quote(r.format.Sheet), List(sheets))
	}
	var best heading
	var chosen string
	for _, sheet := range sheets {
		h := findHeader(r.rowsOf(book, sheet), wanted, false)
		if h.found == len(wanted) && best.found == len(wanted) {
			return header, words.New("{1} has the columns in two sheets, {2} and {3}; choose one with --sheet", r.Name, Quote(chosen), Quote(sheet))
		} else if h.beats(best) {
			best, chosen = h, sheet
		}
	}
	r.source = r.rowsOf(book, chosen)
	for range best.number {
		r.source() // these rows have been read once, with no error
	}
	return best.row, nil
}

// rowsOf gives the values as stored, and not as they are displayed.
func (r *Reader) rowsOf(book *excelize.File, sheet string) rowSource {
	rows, err := book.Rows(sheet)
	number := 0
	return func() (row, error) {
		if err == nil && rows.Next() {
			number++
			cells, err := rows.Columns(excelize.Options{RawCellValue: true})
			if err != nil {
				return row{}, words.New("{1}, row {2}: the workbook is damaged here", r.Name, strconv.Itoa(number))
			}
			return row{cells, number}, nil
		}
		if err != nil || rows.Error() != nil {
			return row{}, r.damaged()
		}
		return row{}, io.EOF
	}
}
