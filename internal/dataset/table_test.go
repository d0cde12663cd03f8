package dataset

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/brakerisk/brakerisk/internal/words"
)

const clean = "车距,road,w,hit\n1.5,dry,2,1\n20,wet,0.25,0\n"

func readText(t testing.TB, text string, labelled bool) (*Table, error) {
	q, err := Asked{Inputs: []string{"车距", "road"}, Weight: "w", Kind: Mean, Of: "hit"}.Parse()
	if err != nil {
		t.Fatal(err)
	}
	return read(t.Context(), "t.csv", strings.NewReader(text), q, labelled)
}

func TestSavedFormsReadAlike(t *testing.T) {
	want, err := readText(t, clean, true)
	if err != nil || want.Inputs[0].Values[0] != 1.5 || !want.Inputs[1].Categorical || want.Weights[1] != 0.25 || want.Outputs(0)[0] != 1 {
		t.Fatalf("%+v, %v", want, err)
	}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"BOM":            "\uFEFF" + clean,
		"UTF-16":         wide,
		"CRLF":           strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":             strings.ReplaceAll(clean, "\n", "\r"),
		"decimal commas": strings.NewReplacer(",", ";", ".", ",").Replace(clean),
		"quoted commas":  "车距,road,w,hit\n\"1,5\",dry,2,1\n20,wet,\"0,25\",0\n",
		"tabs":           strings.ReplaceAll(clean, ",", "\t"),
		"header case":    strings.Replace(clean, "road,w,hit", " Road , W,HIT ", 1),
		"title":          "Runs of 12\" wheels, by road,,\n\n" + clean,
		"blank rows":     strings.Replace(clean, "1\n", "1\n,,,\n\n", 1) + " , ,,\n",
		"TRUE and FALSE": strings.NewReplacer(",1\n", ",TRUE\n", ",0\n", ",false\n").Replace(clean),
		"empty columns":  strings.ReplaceAll(clean, "\n", ",,\n"),
	} {
		if got, err := readText(t, text, true); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestBadCellsAreNamed(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"hit", "crash", `no column "hit"; it has: 车距, road, w, crash`},
		{"hit", "hit,hit", `two columns named "hit"`},
		{"0.25,0", "0.25,", `row 3, column "hit": the cell is empty`},
		{"0.25,0", "0.25,no", `row 3, column "hit": "no" is not a finite number`},
		{"0.25", "-1", `row 3, column "w": the weight -1 is negative`},
		{"0.25", "NaN", `row 3, column "w": "NaN" is not`},
		{"20", "far", `row 3, column "车距": "far" is text in a column of numbers`},
		{"wet", "3", `row 3, column "road": "3" is a number`},
		{"1.5,dry", "#N/A,dry", `"20" is a number, but "#N/A" in row 2 is text`},
		{"hit", "other", "If the outcomes are not known yet"},
		{"wet", "w\xe9t", `row 3, column "road": the text is not Unicode`},
		{"0.25", "0,25", "row 3 has 5 cells"},
		{"0.25", `"0,25"`, "mix points and commas"},
		{"1.5,dry,2,1\n20,wet,0.25", "\"1,500\",dry,2,1\n20,wet,1", `row 2, column "车距": the comma in "1,500" may mark decimals or thousands`},
		{"wet", `"wet`, "row 3: a quotation mark"},
		{clean, "", "is empty"},
	} {
		if _, err := readText(t, strings.Replace(clean, c.old, c.new, 1), true); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q for %q: %v", c.new, c.old, err)
		}
	}
}

func TestRowsReachASimulatorUnchanged(t *testing.T) {
	table, err := readText(t, "车距;road;w;id;note;big\n1,5;\"$(rm x) \"\"q\"\" =1+1\";2;007;;12345678901234567890\n", false)
	want := `{"车距":1.5,"road":"$(rm x) \"q\" =1+1","w":2,"id":"007","note":null,"big":12345678901234567890}` + "\n"
	if err != nil || string(table.text.object(0)) != want {
		t.Errorf("%v, %s", err, table.text.object(0))
	}
}

func TestSpacesBelongToACellUnlessTheHeaderHasThemToo(t *testing.T) {
	for text, want := range map[string]string{"车距,road,w\n1, dry ,2\n": `" dry "`, "车距, road, w\n1, \"dry\", 2\n": `"dry"`} {
		if table, err := readText(t, text, false); err != nil || !strings.Contains(string(table.text.object(0)), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestQuestions(t *testing.T) {
	for _, c := range []struct {
		kind     Kind
		of, want string
	}{
		{Rate, " impact speed >= 1e1", "impact speed>=10"}, {Rate, "hit=TRUE", "hit==1"}, {Ratio, "km/h / l", "km/h / l"}, {Slope, "y~x", "y ~ x"},
		{Rate, "margin", ""}, {Rate, "a<b", ""}, {Rate, "a<0,5", ""}, {Rate, "0<a<1", ""}, {Ratio, "a/b/c", ""}, {Slope, "y~", ""}, {"", "", ""},
	} {
		q, err := Asked{Inputs: []string{"x"}, Kind: c.kind, Of: c.of}.Parse()
		if (err == nil) != (c.want != "") || err == nil && q.Of != c.want {
			t.Errorf("%+v: %q, %v", c, q.Of, err)
		}
	}
}

func refusedCleanly(t *testing.T, err error) {
	if _, ok := errors.AsType[words.Message](err); !ok {
		t.Errorf("not reported as bad input: %v", err)
	}
}

func FuzzTable(f *testing.F) {
	f.Add(clean)
	f.Add("title\n车距;road;w;hit;x\n1,5;\"a\nb\";2;TRUE;+.5\n")
	f.Fuzz(func(t *testing.T, text string) {
		table, err := readText(t, text, false)
		if err != nil {
			refusedCleanly(t, err)
			return
		}
		for row, weight := range table.Weights {
			if !(weight >= 0) || len(table.Inputs[0].Values) != len(table.Weights) || !json.Valid(table.text.object(row)) {
				t.Errorf("row %d: weight %v, %s", row, weight, table.text.object(row))
			}
		}
	})
}

func FuzzQuestion(f *testing.F) {
	f.Add("margin <= -1.5")
	f.Fuzz(func(t *testing.T, text string) {
		q, err := Asked{Inputs: []string{"x"}, Kind: Rate, Of: text}.Parse()
		if err != nil {
			refusedCleanly(t, err)
		} else if again, err := q.Asked.Parse(); err != nil || !reflect.DeepEqual(again.quantities, q.quantities) {
			t.Errorf("%q was written as %q, which reads otherwise: %v", text, q.Of, err)
		}
	})
}

func FuzzOutputs(f *testing.F) {
	f.Add("chatter\n{\"y\": 1, \"ttc\": Infinity}")
	f.Add(`{"y": NaN}`)
	f.Fuzz(func(t *testing.T, text string) {
		if outputs, err := parseOutputs(text, []string{"y"}); err == nil && !(len(outputs) == 1 && outputs[0]*0 == 0) {
			t.Errorf("accepted %v", outputs)
		}
	})
}
