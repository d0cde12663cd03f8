package sheet

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/search"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

const clean = "车距,road,w,hit\n1.5,dry,2,1\n20,wet,0.25,0\n"

var (
	meanHit    = Asked{Inputs: []string{"车距", "road"}, Weight: "w", Kind: Mean, Of: "hit"}
	labelled   = Table{Labelled: true}
	background = context.Background()
)

func (t Table) readText(name, text string, a Asked) (*Source, error) {
	q, err := a.parse()
	if err != nil {
		return nil, err
	}
	return t.read(background, name, strings.NewReader(text), q)
}

// census is the target's value over every row of a labelled table.
func census(s *Source) float64 {
	totals, runs := make([]float64, s.Target.Size()), scenario.NewRuns(1, len(s.Inputs), len(s.Outcomes))
	for i, mass := range s.Table.Mass {
		for j, column := range s.Outcomes {
			runs[0].Outputs[j] = column[i]
		}
		for j, y := range s.Target.Outcome(runs[0].Outputs) {
			totals[j] += mass * y
		}
	}
	return s.Target.Value(totals)
}

func wantError(t *testing.T, what string, err error, want string) {
	t.Helper()
	if _, ok := errors.AsType[words.Message](err); !ok || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
		t.Errorf("%q: got %v, want bad input with %q", what, err, want)
	}
}

func TestFilesOfOtherTools(t *testing.T) {
	ask := func(inputs string, kind Kind, of, among string) Asked {
		return Asked{Inputs: strings.Split(inputs, ","), Kind: kind, Of: of, Among: among}
	}
	usual := ask("gap,speed", Rate, "margin<0", "")
	for _, c := range []struct {
		file    string
		asked   Asked
		decimal Decimal
		want    float64
		refusal string
	}{
		{file: "plain.csv", asked: usual, want: 0.45},
		{file: "book.xlsx", asked: usual, want: 0.45},
		{file: "plain.xlsx", asked: usual, want: 0.265},
		{file: "hidden-sheet.xlsx", asked: usual, want: 0.265},
		{file: "formulas-as-zero.xlsx", asked: usual, refusal: `row 2, column "margin": its formula must be calculated anew`},
		{file: "formulas-as-zero.xlsx", asked: ask("gap", Rate, "speed>0", ""), want: 1},
		{file: "formulas-with-no-value.xlsx", asked: usual, refusal: `row 3, column "speed": its formula must be calculated anew`},
		{file: "total-row.xlsx", asked: Asked{Inputs: usual.Inputs, Weight: "weight", Kind: Rate, Of: "margin<0"}, want: 269.0 / 1032},
		{file: "merged.xlsx", asked: ask("gap,road,speed", Rate, "margin<0", "road==wet"), want: 0.31},
		{file: "table-beside-the-data.xlsx", asked: ask("x", Rate, "margin<0", ""), want: 0.05},
		{file: "array-formula.xlsx", asked: ask("x", Rate, "margin<0", ""), refusal: "must be calculated anew"},
		{file: "stale-values.xlsx", asked: ask("x", Rate, "y<0", ""), refusal: "must be calculated anew"},
		{file: "dangling-shared-strings.xlsx", asked: ask("gap,speed", Mean, "margin", ""), want: 31.16633},
		{file: "part-name-in-capitals.xlsx", asked: ask("gap,speed", Mean, "margin", ""), want: 31.16633},
		{file: "workbook2.xlsx", asked: ask("gap,speed", Mean, "margin", ""), want: 31.16633},
		{file: "damaged.xlsx", asked: usual, refusal: "row 52: the workbook is damaged"},
		{file: "mark-then-gbk.csv", asked: ask("road,x", Rate, "m<0", ""), refusal: `row 3, column "road": this is not UTF-8`},
		{file: "infinite-input.csv", asked: usual, want: 0.45},
		{file: "fortran.csv", asked: usual, want: 0.45},
		{file: "spaces.dat", asked: usual, want: 0.45},
		{file: "spaces.dat", asked: ask("eval_id", Mean, "eval_id", ""), want: 20.5},
		{file: "units.csv", asked: usual, want: 0.45},
		{file: "row-names.tsv", asked: usual, want: 0.45},
		{file: "row-names-empty-last.tsv", asked: usual, refusal: "row 2: the rows have one cell more"},
		{file: "second-header.csv", asked: usual, refusal: "row 2 holds only zeros"},
		{file: "thousands.csv", asked: ask("x", Mean, "y", ""), refusal: `row 4, column "y": the "." in "1.520" may mark decimals or thousands`},
		{file: "thousands.csv", asked: ask("x", Mean, "y", ""), decimal: Comma, want: 1558.215},
		{file: "percent.csv", asked: ask("y", Mean, "p", ""), want: 0.6130725},
		{file: "percent.csv", asked: ask("p", Mean, "p", ""), want: 0.6130725},
		{file: "infinite.csv", asked: ask("gap,speed", Rate, "ttc<1.5", ""), want: 0.275},
		{file: "infinite.csv", asked: ask("gap,speed", Mean, "ttc", ""), refusal: `row 5, column "ttc": the value is infinite`},
		{file: "missing-outside.csv", asked: ask("gap,speed", Mean, "impact", "crash==1"), want: 16.0822},
		{file: "missing-outside.csv", asked: ask("gap,speed", Mean, "impact", ""), refusal: `row 4, column "impact": the value is empty`},
		{file: "conditional.csv", asked: ask("gap,speed,lat_speed", Rate, "margin<0", ""), want: 0.45},
		{file: "conditional.csv", asked: ask("gap,speed", Rate, "result==FAILURE", ""), want: 0.45},
		{file: "conditional.csv", asked: ask("gap,speed", Rate, "result!=failure", ""), want: 0.55},
		{file: "conditional.csv", asked: ask("gap,speed", Rate, "result==FAILED", ""), refusal: "its values include: FAILURE, SUCCESS"},
		{file: "conditional.csv", asked: ask("gap,speed", Rate, "margin<0", "kind==cut_in"), want: 0.3},
		{file: "conditional.csv", asked: ask("gap,kind", Rate, "margin<0", "kind==cut_in"), want: 0.3},
		{file: "conditional.csv", asked: ask("gap,lat_speed", Rate, "margin<0", "lat_speed>0"), want: 0.3},
		{file: "conditional.csv", asked: ask("gap,lat_speed", Rate, "lat_speed!=9 and margin<0", ""), want: 0.15},
		{file: "conditional.csv", asked: ask("gap,speed", Rate, "margin<0 or gap<30", ""), want: 0.65},
	} {
		s, err := Table{Labelled: true, Format: Format{Decimal: c.decimal}}.Open(t.Context(), "../../../testdata/inputs/"+c.file, c.asked)
		if c.refusal != "" {
			wantError(t, c.file, err, c.refusal)
		} else if err != nil {
			t.Errorf("%+v: %v", c, err)
		} else if got := census(s); !(math.Abs(got-c.want) < 2e-6*c.want) || s.Inputs[0].Categorical {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestUnitsBecomeLabels(t *testing.T) {
	s, err := labelled.Open(t.Context(), "../../../testdata/inputs/units.csv", Asked{Inputs: []string{"gap", "speed"}, Kind: Mean, Of: "margin"})
	if err != nil || s.Inputs[1].Unit != "m/s" || s.Unit != "m" {
		t.Errorf("%+v, %v", s, err)
	}
}

func TestSavedFormsReadAlike(t *testing.T) {
	want, err := labelled.readText("t.csv", clean, meanHit)
	if err != nil || want.Table.Columns[0][0] != 1.5 || !reflect.DeepEqual(want.Inputs[1].Levels, []string{"dry", "wet"}) || math.Abs(census(want)-2/2.25) > 1e-15 {
		t.Fatalf("%+v, %v", want, err)
	}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	gbk, _ := simplifiedchinese.GBK.NewEncoder().String(clean)
	for name, text := range map[string]string{
		"BOM":            "\uFEFF" + clean,
		"UTF-16":         wide,
		"gbk":            gbk,
		"CRLF":           strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR CR LF":       strings.ReplaceAll(clean, "\n", "\r\r\n"),
		"notes":          "seed,42,runs,2,of,9\n# road and hit are as logged\nColumns:,road,hit\n" + clean,
		"NumPy, notes":   "# road and hit\n# 2 runs\n# " + strings.ReplaceAll(clean, ",", " "),
		"CR":             strings.ReplaceAll(clean, "\n", "\r"),
		"decimal commas": strings.NewReplacer(",", ";", ".", ",").Replace(clean),
		"quoted commas":  "车距,road,w,hit\n\"1,5\",dry,2,1\n20,wet,\"0,25\",0\n",
		"tabs":           strings.ReplaceAll(clean, ",", "\t"),
		"header case":    strings.Replace(clean, "road,w,hit", " Road , W,HIT ", 1),
		"title":          "Runs of 12\" wheels, by road,,\n\n" + clean,
		"blank rows":     strings.Replace(clean, "1\n", "1\n,,,\n\n", 1) + " , ,,\n",
		"TRUE and FALSE": strings.NewReplacer(",1\n", ",TRUE\n", ",0\n", ",false\n").Replace(clean),
		"empty columns":  strings.ReplaceAll(clean, "\n", ",,\n"),
		"tall header":    strings.Replace(clean, "hit", "hit,\"a\nnote\"", 1),
		"NumPy":          "# " + clean,
		"NumPy, spaces":  "# 车距 road w hit of all our runs\n# " + strings.ReplaceAll(clean, ",", "   ") + "# the end\n",
		"R":              "\"车距\" \"road\" \"w\" \"hit\"\n\"a b\" 1.5 \"dry\" 2 1\n\"c\" 20 \"wet\" 0.25 0\n",
		"row names":      "车距,road,w,hit\n1,1.5,dry,2,1\n2,20,wet,0.25,0\n",
		"percent":        strings.Replace(clean, "0.25", "25 %", 1),
		"book.XLSX":      workbook("notes-and-runs"),
	} {
		table := labelled
		if name == "gbk" {
			table.Encoding = "CP936"
		}
		if got, err := table.readText(name, text, meanHit); err != nil || !reflect.DeepEqual(got.Table, want.Table) || !reflect.DeepEqual(got.Outcomes, want.Outcomes) {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestWorkbooksThatCannotBeRead(t *testing.T) {
	twice := workbook("two-sheets")
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	archive.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", UncompressedSize64: mostUnpacked + 1})
	archive.Close()
	for want, text := range map[string]string{
		"choose one with --sheet": twice, "is no workbook": clean, "250 MB unpacked": bomb.String(),
		`row 4, column "hit"`: workbook("division-by-zero"),
	} {
		_, err := labelled.readText("t.xlsx", text, meanHit)
		wantError(t, want, err, want)
	}
	if s, err := (Table{Labelled: true, Format: Format{Sheet: "B"}}).readText("t.xlsx", twice, meanHit); err != nil || len(s.Table.Mass) != 1 {
		t.Errorf("--sheet B: %v", err)
	}
	_, err := Table{Format: Format{Sheet: "c"}}.readText("t.xlsx", twice, meanHit)
	wantError(t, "--sheet c", err, `has no sheet "c"`)
}

func TestBadCellsAreNamed(t *testing.T) {
	withUnits := "车距,road,w,hit\n"
	for i := range 13 {
		withUnits += fmt.Sprintf("%d km,dry,1,1\n", i)
	}
	for _, c := range []struct{ old, new, want string }{
		{"hit", "crash", `no column "hit"; it has: 车距, road, w, crash. If the outcomes are not known yet`},
		{"hit", "hit,hit", `two columns named "hit"`},
		{"0.25,0", "0.25,", `row 3, column "hit": the value is empty`},
		{"0.25,0", "0.25,no", `row 3, column "hit": "no" is not a number`},
		{"0.25", "-1", `row 3, column "w": the weight -1 is negative`},
		{"0.25", "NaN", `row 3, column "w": "NaN" is not`},
		{"20", "far", `row 3, column "车距": "far" is text in a column of numbers`},
		{"20", "1e51", "beyond the limit"},
		{"wet", "3", `row 3, column "road": "3" is a number`},
		{"1.5,dry", "#N/A,dry", `row 2, column "车距": "#N/A" is a spreadsheet's error`},
		{"1.5,dry,2,1", "#N/A,x,#N/A,#N/A", "row 2"},
		{"wet", "w\xe9t", `row 3, column "road": this is not UTF-8 text; name the file's encoding, as in --encoding gbk`},
		{"0.25", "0,25", "row 3 has 5 cells"},
		{"1.5,dry,2,1\n20,wet,0.25", "17,5,dry,2,1\n20,5,wet,1", "row 2 has 5 cells"},
		{"0.25", `"0,25"`, "mix points and commas"},
		{"1.5,dry,2,1\n20,wet,0.25", "\"1,500\",dry,2,1\n20,wet,1", `row 2, column "车距": the "," in "1,500" may mark decimals or thousands`},
		{"1.5,dry,2,1\n20,wet,0.25", "1.500,dry,2,1\n875,wet,1", `the "." in "1.500"`},
		{"1.5,dry,2,1\n20", ",dry,2,1\nNA", "every cell is empty"},
		{"wet", `"wet`, "row 3: a quotation mark"},
		{clean, "车距 road w hit\n1 dry 2 1\n2 1 0\n", "row 3 has only 3 of 4 cells"},
		{clean, withUnits, "look like numbers with a unit"},
		{clean, "", "is empty"},
		{clean, "车距,road,w,hit\n1,dry,2,1\n2,wet,1,0\n,Total:,3,1\n", "row 4 seems to sum up"},
		{clean, clean + "车距,road,w,hit,note\n3,dry,1,0,\n", "row 4 is the header, but row 2 above it"},
		{clean, "车距,road,w,crash\n1,dry,1,1\n" + clean, "row 3 is the header, but row 2 above it"},
		{clean, "1,dry,1,1\n" + clean, "row 2 is the header, but row 1 above it"},
		{clean, clean + ",,2.25,1\n", "row 4 has a value in none of --inputs"},
		{clean, "id," + strings.ReplaceAll(clean, "\n", "\n7,") + ",,1,0\n", "row 4 has a value in none of --inputs"},
		{clean, clean + "Total (n=2),x,2.25,1\n", "row 4"},
		{"wet", "#VALUE!", `row 3, column "road": "#VALUE!" is a spreadsheet's error`},
		{"wet", "#NV", "is a spreadsheet's error"},
		{"wet", "Err:502", "is a spreadsheet's error"},
		{clean, "\xd0\xcf\x11\xe0\xa1\xb1", "old .xls format"},
		{clean, "\uFEFF<?xml version=\"1.0\"?>\n<OpenSCENARIO>", "is XML"},
		{clean, "<OpenSCENARIO>\n  <FileHeader a=\"1\"/>", "is XML"},
		{clean, `[{"road": "dry"}]`, "is JSON"},
		{clean, cleanBook, "end its name in .xlsx"},
	} {
		_, err := labelled.readText("t.csv", strings.Replace(clean, c.old, c.new, 1), meanHit)
		wantError(t, c.new, err, c.want)
	}
}

func TestAGridMayStartWithZeros(t *testing.T) {
	s, err := labelled.readText("t.csv", "a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,2\n", Asked{Inputs: []string{"a", "b"}, Kind: Mean, Of: "y"})
	if err != nil || census(s) != 1 {
		t.Error(err)
	}
}

func TestRowsReachASimulatorUnchangedAndInASCII(t *testing.T) {
	for text, want := range map[string]string{
		"车距;road;w;id;note;big\n1,5;\"$(rm x) \"\"q\"\" <😀\";2;007;;12345678901234567890\n": `1.5,"road":"$(rm x) \"q\" <\ud83d\ude00","w":2,"id":"007","note":null,"big":12345678901234567890}`,
		"车距,road,w\n70.00, dry ,2\n":                             `70.0,"road":" dry ","w":2}`,
		"车距, road, w\n5.5%, \"dry\", 2\n":                        `0.055,"road":"dry","w":2}`,
		"车距,road,w\nNA,dry,2\n1,dry,2\n":                         `null,"road":"dry","w":2}`,
		"车距,w,road\r\r\n1,2,ice\r\r\n":                           `1,"w":2,"road":"ice"}`,
		"车距,road,w,aeb,lag\n1,ice,2,False,5%\n2,ice,2,True,NA\n": `1,"road":"ice","w":2,"aeb":0,"lag":0.05}`,
		"车距,road,w,aeb\n1,a,2,false\n2,a,2,unknown\n":            `1,"road":"a","w":2,"aeb":0}`,
		"车距,road,w\n-Inf,dry,2\n":                                `-1e999,"road":"dry","w":2}`,
	} {
		if s, err := (Table{}).readText("t.csv", text, meanHit); err != nil {
			t.Error(err)
		} else if got := string(s.Scenario(scenario.Run{Row: 1}).JSON()); got != `{"\u8f66\u8ddd":`+want {
			t.Errorf("%q: %s", text, got)
		}
	}
}

func TestATableSavedAgainIsTheSame(t *testing.T) {
	const first = "车距,road,w,ok\n17.123456789012345,dry,0.000012345678912,TRUE\n20,wet,0.25,FALSE\n"
	identity := func(text string) Identity {
		s, err := Table{}.readText("t.csv", text, meanHit)
		if err != nil {
			t.Fatal(err)
		}
		return s.Identity
	}
	for text, want := range map[string]string{
		"车距;road;w;ok\r\n17,12345679;dry;1,23457E-05;TRUE\r\n20;wet;0,25;FALSE\r\n":              "",
		",车距,road,w,ok\n0,17.123456789012341,dry,1.2345678912e-05,True\n1,20.0,wet,0.25,False\n": "",
		strings.Replace(first, "20", "20.00001", 1):                                              "车距",
		strings.Replace(first, "wet", "icy", 1):                                                  "road",
		strings.NewReplacer("TRUE", "FALSE", "FALSE", "TRUE").Replace(first):                     "ok",
		strings.Replace(first, "ok", "fine", 1):                                                  "fine, ok",
	} {
		if got := List(identity(first).Differences(identity(text))); got != want {
			t.Errorf("%q differs in %q, want %q", text, got, want)
		}
	}
}

func TestAHugeValueHidesNoChange(t *testing.T) {
	for _, huge := range []string{"1e10", "3.4028235e38", "-1e49"} {
		identity := func(gap string) Identity {
			s, _ := Table{}.readText("t.csv", clean+huge+",dry,1,0\n"+gap+",dry,1,0\n", meanHit)
			return s.Identity
		}
		if identity("30").Differences(identity("30.1")) == nil || identity("30.123456789012").Differences(identity("30.12345679")) != nil {
			t.Errorf("beside %s, a change is missed, or rounding is taken for one", huge)
		}
	}
}

func TestAnErrorInATestOnTextIsRefusedUnlessTheStudyHasBegun(t *testing.T) {
	const text = "x,result,note\n1,crash,#REF!\n2,#N/A,\n3,#DIV/0!,\n"
	asked := Asked{Inputs: []string{"x"}, Kind: Rate, Of: "result==crash"}
	_, err := labelled.readText("t.csv", text, asked)
	wantError(t, "a new study", err, `row 3, column "result"`)
	s, err := Table{Format: Format{Begun: true}}.readText("t.csv", text, asked)
	if err != nil {
		t.Fatal(err)
	}
	wantError(t, "its doubt", s.Doubt, `row 2, column "note"`)
}

func FuzzTable(f *testing.F) {
	f.Add(clean)
	f.Add("车距,road,w\n1,a,1\ninf,b,2\n,a,1e-300\n4,,1\n5,c,1\n1e50,a,1\n7,b,1\n8,a,0\n-9,a,1\n1e-300,b,1\n2,a,1\n3,a,9\n3,a,1\n3,b,1\n")
	f.Add("title\n车距;road;w;hit;x\n1,5;\"a\nb\";2;TRUE;+.5\n")
	f.Add("# 车距 road w\n(m) - -\n1 inf a 2%\n")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := Table{}.readText("t.csv", text, meanHit)
		if err != nil {
			if _, ok := errors.AsType[words.Message](err); !ok {
				t.Errorf("not reported as bad input: %v", err)
			}
			return
		}
		for row, mass := range s.Table.Mass {
			if object := s.Scenario(scenario.Run{Row: row + 1}).JSON(); !(mass >= 0) || len(s.Table.Columns[0]) != len(s.Table.Mass) || !json.Valid(object) {
				t.Errorf("row %d: mass %v, %s", row, mass, object)
			}
		}
		learnFrom(t, s, search.NewTable(*s.Table))
	})
}

// learnFrom runs every learner on a source, with an outcome that follows its first input.
func learnFrom(t *testing.T, s *Source, source search.Source) {
	study := active.Study{Source: source, Target: s.Target, Outputs: len(s.Question.Outputs), Design: active.Assisted{Explore: active.AssistedExplore}, Settings: active.Defaults()}
	study.Budget, study.Pilot = 12, 9
	sampler := active.New(study)
	err := sampler.Run(t.Context(), func(_ context.Context, runs []scenario.Run) error {
		for i, run := range runs {
			run.Outputs[0] = float64(i%3 - 1)
			if math.Abs(run.Inputs[0]) <= Largest {
				run.Outputs[0] += run.Inputs[0]
			}
		}
		return nil
	})
	if err != nil || !maths.Finite(sampler.Estimate().Value) {
		t.Fatalf("%+v, %v", sampler.Rounds(), err)
	}
	sampler.Ranking(t.Context())
}
