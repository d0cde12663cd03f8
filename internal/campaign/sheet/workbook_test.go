package sheet

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// workbook reads one from testdata. Most hold the clean table, after the change that their name tells.
func workbook(name string) string {
	packed, _ := os.ReadFile("testdata/" + name + ".xlsx")
	return string(packed)
}

func TestASimulatorGetsFromAWorkbookWhatItWouldFromCSV(t *testing.T) {
	book := workbook("dates-and-rich-text")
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
	s, err := labelled.readText("t.xlsx", workbook("hidden-row"), meanHit)
	if err != nil || s.Hidden != 1 || len(s.Table.Mass) != 2 {
		t.Errorf("%+v, %v", s, err)
	}
}

func TestWorkbooksThatWouldBeMisread(t *testing.T) {
	for name, want := range map[string]string{
		"sum":          "row 4 seems to sum up",
		"count":        "row 5 seems to sum up",
		"uncalculated": `column "note": its formula`,
		"hidden-sheet": "only in the hidden sheet",
	} {
		_, err := Table{}.readText("t.xlsx", workbook(name), meanHit)
		wantError(t, want, err, want)
	}
}

func TestDatesFrom1904(t *testing.T) {
	s, err := Table{}.readText("t.xlsx", workbook("dates-from-1904"), meanHit)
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

var cleanBook = workbook("clean")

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

func TestPlacesOfCells(t *testing.T) {
	for text, want := range map[string]block{"A1": {1, 1, 0, 0}, "$b$2:AA30": {2, 30, 1, 26}, "XFD7": {7, 7, 16383, 16383}} {
		got, err := parseBlock(text)
		if got != want || err != nil {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "A", "7", "A0", "AAAA1", "A1:B", "A1B"} {
		_, err := parseBlock(text)
		if err == nil {
			t.Errorf("%q is taken for a place", text)
		}
	}
}

func TestDatesAroundExcelsLeapDayOf1900(t *testing.T) {
	b := &book{styles: []timeStyle{asDate}}
	for stored, want := range map[string]string{"1": "1900-01-01", "59": "1900-02-28", "61": "1900-03-01", "2958465": "9999-12-31"} {
		if got := b.asInCSV(xlsxCell{}, stored); got != want {
			t.Errorf("day %s is %s", stored, got)
		}
	}
}
