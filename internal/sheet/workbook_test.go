package sheet

import (
	"archive/zip"
	"bytes"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// edited is the clean table as a workbook, from A1, after a change.
func edited(change func(book *excelize.File, sheet string)) string {
	const sheet = "Sheet1"
	book := excelize.NewFile()
	for i, cells := range cleanCells {
		place, _ := excelize.CoordinatesToCellName(1, i+1)
		book.SetSheetRow(sheet, place, &cells)
	}
	change(book, sheet)
	packed, _ := book.WriteToBuffer()
	return packed.String()
}

func TestASimulatorGetsFromAWorkbookWhatItWouldFromCSV(t *testing.T) {
	book := edited(func(book *excelize.File, sheet string) {
		book.SetSheetRow(sheet, "E1", &[]string{"day", "moment", "lap", "rich", "metres"})
		day := time.Date(2024, 1, 2, 0, 0, 0, 0, time.UTC)
		book.SetSheetRow(sheet, "E2", &[]any{day, day.Add(90 * time.Minute), 26*time.Hour + 1500*time.Millisecond, nil, 3})
		book.SetCellRichText(sheet, "H2", []excelize.RichTextRun{{Text: "a"}, {Text: "b\r", Font: &excelize.Font{Bold: true}}})
		withUnit, _ := book.NewStyle(&excelize.Style{CustomNumFmt: new(`[Red]0.0" yds"`)})
		book.SetCellStyle(sheet, "I2", "I2", withUnit)
	})
	for settled, want := range map[bool]string{
		false: `"hit":1,"day":"2024-01-02","moment":"2024-01-02 01:30:00","lap":"26:00:01.5","rich":"ab\r","metres":3}`,
		true:  `"hit":1,"day":45293,`,
	} {
		s, err := Table{Format: Format{Settled: settled}}.readText("t.xlsx", book, meanHit)
		if err != nil {
			t.Fatal(err)
		}
		if got := string(s.Scenario(scenario.Run{Row: 1}).JSON()); !strings.Contains(got, want) {
			t.Errorf("got %s", got)
		}
	}
}

func TestHiddenRowsCountAndAreCounted(t *testing.T) {
	s, err := labelled.readText("t.xlsx", edited(func(book *excelize.File, sheet string) { book.SetRowVisible(sheet, 3, false) }), meanHit)
	if err != nil || s.Hidden != 1 || len(s.Table.Mass) != 2 {
		t.Errorf("%+v, %v", s, err)
	}
}

func TestWorkbooksThatWouldBeMisread(t *testing.T) {
	for want, change := range map[string]func(*excelize.File, string){
		"row 4 seems to sum up": func(book *excelize.File, sheet string) {
			book.SetSheetRow(sheet, "C4", &[]float64{2.25, 1})
			book.SetCellFormula(sheet, "C4", "SUM(C2:C3)")
		},
		"row 5 seems to sum up": func(book *excelize.File, sheet string) {
			book.SetSheetRow(sheet, "A5", &[]float64{1, 2, 3})
			book.SetCellFormula(sheet, "C5", `ROUND(COUNTIF($C$2:$C$3,">0")/2,1)`)
		},
		`column "note": its formula`: func(book *excelize.File, sheet string) {
			book.SetCellStr(sheet, "E1", "note")
			book.SetCellFormula(sheet, "E2", "A2*2")
		},
		"only in the hidden sheet": func(book *excelize.File, sheet string) {
			other, _ := book.NewSheet("other")
			book.SetActiveSheet(other)
			book.SetSheetVisible(sheet, false)
		},
	} {
		_, err := Table{}.readText("t.xlsx", edited(change), meanHit)
		wantError(t, want, err, want)
	}
}

func TestDatesFrom1904(t *testing.T) {
	s, err := Table{}.readText("t.xlsx", edited(func(book *excelize.File, sheet string) {
		book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(true)})
		date, _ := book.NewStyle(&excelize.Style{NumFmt: 14})
		book.SetSheetCol(sheet, "E1", &[]any{"day", 366})
		book.SetCellStyle(sheet, "E2", "E2", date)
	}), meanHit)
	if err != nil {
		t.Fatal(err)
	}
	day, _ := s.Scenario(scenario.Run{Row: 1}).Get("day")
	if day.Text != "1905-01-01" {
		t.Errorf("366 days after the start of 1904 is not %s", day.Text)
	}
}

func TestStoredValuesCountUnlessTheWorkbookDisownsThem(t *testing.T) {
	const rows = `<sheetData><row><c t="s"><v>0</v></c><c t="s"><v>1</v></c><c t="s"><v>2</v></c><c t="s"><v>3</v></c></row>` +
		`<row><c><v>1</v></c><c t="str"><v>_xD83D__xDE00_</v></c><c><v>1</v></c><c><f>A2-1</f><v>0</v></c></row></sheetData>`
	for _, c := range []struct {
		book, sheet string
		stale       bool
	}{
		{},
		{book: `calcMode="manual"`, stale: true},
		{book: `fullCalcOnLoad="1"`, stale: true},
		{book: `calcCompleted="0"`, stale: true},
		{sheet: `<sheetCalcPr fullCalcOnLoad="true"/>`, stale: true},
	} {
		book := withPart(cleanBook, "xl/workbook.xml", `<workbook><sheets><sheet name="a" id="rId1"/></sheets><calcPr `+c.book+`/></workbook>`)
		s, err := labelled.readText("t.xlsx", withPart(book, "xl/worksheets/sheet1.xml", "<worksheet>"+rows+c.sheet+"</worksheet>"), meanHit)
		if c.stale {
			wantError(t, c.book+c.sheet, err, `row 2, column "hit": its formula`)
		} else if err != nil || s.Inputs[1].Levels[0] != "😀" {
			t.Errorf("%+v, %v", s, err)
		}
	}
}

var cleanBook = edited(func(*excelize.File, string) {})

// withPart is a workbook with one part replaced.
func withPart(book, name, content string) string {
	old, _ := zip.NewReader(strings.NewReader(book), int64(len(book)))
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, part := range old.File {
		if part.Name != name {
			archive.Copy(part)
		}
	}
	part, _ := archive.Create(name)
	part.Write([]byte(content))
	archive.Close()
	return packed.String()
}

func TestASmallFileThatUnpacksToMillionsOfTextsIsRefused(t *testing.T) {
	_, err := labelled.readText("t.xlsx", withPart(cleanBook, "xl/sharedStrings.xml", "<sst>"+strings.Repeat("<si/>", 4_000_000)+"</sst>"), meanHit)
	wantError(t, "many texts", err, "100 times its packed size")
}

func FuzzWorksheet(f *testing.F) {
	f.Add(`<worksheet><sheetData><row><c t="s"><v>0</v></c><c t="s"><v>1</v></c><c t="s"><v>2</v></c></row>` +
		`<row r="3" hidden="1"><c r="A3"><f>SUM(B1:B2)</f><v>1</v></c><c t="inlineStr"><is><t>a</t></is></c><c t="b" s="0"><v>1</v></c></row>` +
		`<row><c r="C4"><v>2</v></c></row></sheetData><mergeCells><mergeCell ref="A3:B4"/></mergeCells></worksheet>`)
	f.Fuzz(func(t *testing.T, sheet string) {
		_, err := Table{}.readText("t.xlsx", withPart(cleanBook, "xl/worksheets/sheet1.xml", sheet), meanHit)
		if _, isMessage := errors.AsType[words.Message](err); err != nil && !isMessage {
			t.Errorf("not reported as bad input: %v", err)
		}
	})
}
