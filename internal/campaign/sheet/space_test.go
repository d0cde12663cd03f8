package sheet

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/brakerisk/brakerisk/internal/search"
	"github.com/brakerisk/brakerisk/scenario"
)

var rateOfY = Asked{Kind: Rate, Of: "y<0"}

// input writes one, with its keys parted by semicolons.
func input(name, keys string) string {
	return fmt.Sprintf("[[input]]\nname = %q\ndistribution = %s\n", name, strings.ReplaceAll(keys, ";", "\n"))
}

func correlation(a, b string, rho float64) string {
	return fmt.Sprintf("[[correlation]]\nbetween = [%q, %q]\nrho = %v\n", a, b, rho)
}

const standard = `"normal"; mean = 0; sd = 1`

func at(s *Source, scores ...float64) scenario.Run {
	run := scenario.Run{Inputs: make([]float64, len(scores))}
	s.Space.At(scores, run.Inputs)
	return run
}

func TestMedians(t *testing.T) {
	for keys, want := range map[string]float64{
		`"normal"; mean = 3; sd = 2`:                                                  3,
		`"Normal"; mean = 0; sd = 6; shift = 1; min = 1`:                              1 + 6*0.6744897502,
		`"lognormal"; mean = 2; sd = 2`:                                               math.Sqrt2,
		`"gumbel"; mean = 10; sd = 1`:                                                 9.8357157,
		`"uniform"; min = 1; max = 2; shift = 1`:                                      2.5,
		`"loguniform"; min = 1; max = 100; shift = 1`:                                 11,
		`"triangular"; min = 0; mode = 8; max = 9; shift = 1`:                         7,
		`"beta"; alpha = 2; beta = 1`:                                                 math.Sqrt(0.5),
		`"beta"; alpha = 3; beta = 3; min = 2; max = 6; shift = 1`:                    5,
		`"exponential"; mean = 25; shift = 15; max = inf`:                             15 + 25*math.Ln2,
		`"weibull"; shape = 2; scale = 3`:                                             3 * math.Sqrt(math.Ln2),
		`"histogram"; edges = [0, 1, 4]; weights = [1, 3]`:                            2,
		`"choice"; values = [9, 1, 2.5]`:                                              2.5,
		`"choice"; values = [1, 2, 3, 4]; shift = 1; min = 3; weights = [9, 1, 1, 3]`: 5,
		`"constant"; value = 7`:                                                       7,
	} {
		if s, err := readSpace("s.toml", []byte(input("x", keys)), "", rateOfY); err != nil {
			t.Errorf("%s: %v", keys, err)
		} else if got := at(s, 0).Inputs[0]; !(math.Abs(got-want) < 1e-6) {
			t.Errorf("%s: %v, want %v", keys, got, want)
		}
	}
}

func TestASpaceServesItsSimulatorAndItsTarget(t *testing.T) {
	text := input("a", standard) + input("b", standard) + input("road", `"choice"; values = ["dry", "湿", true]`) + correlation("b", "a", 0.5)
	s, err := readSpace("s.toml", []byte("\uFEFF"+text), "", Asked{Inputs: []string{"road", "A"}, Kind: Slope, Of: "y~b", Among: "road==湿"})
	if err != nil {
		t.Fatal(err)
	}
	run := at(s, 2, 0, 0)
	outputs, lack := s.Outputs(run, Record{{"Y", Cell{Text: "5"}}, {"b", Cell{Text: "9"}}})
	if got := string(s.Scenario(run).JSON()); got != `{"a":2,"b":1,"road":"\u6e7f"}` || lack != nil || !reflect.DeepEqual(outputs, []float64{5, 1, 1}) || !reflect.DeepEqual(s.Learned, []int{0, 2}) {
		t.Errorf("%s, outputs %v, learned %v", got, outputs, s.Learned)
	}
	for want, a := range map[string]Asked{
		`has no input "c"`: {Inputs: []string{"c"}}, "--weight does not": {Weight: "a"}, "include: dry, 湿, true": {Kind: Rate, Of: "road==icy"}, `it can be "dry"`: {Kind: Mean, Of: "road"},
	} {
		_, err := readSpace("s.toml", []byte(text), "", a)
		wantError(t, want, err, want)
	}
}

func TestBadSpacesAreRefusedByInput(t *testing.T) {
	abc := input("a", standard) + input("b", standard) + input("c", standard)
	many := ""
	for i := range MostSpaceInputs + 1 {
		many += input(fmt.Sprint("x", i), standard)
	}
	for text, want := range map[string]string{
		input("gap", `"normal"; mean = 0; std = 1`):                   `s.toml: input "gap": there is no key "std" here; the keys are: name, unit, distribution, mean, sd, shift, min, max`,
		input("gap", `"exponential"; rate = 2`):                       `"gap": there is no key "rate"`,
		input("gap", `"normal"; mean = 0`):                            `"gap": sd is missing`,
		input("gap", `"normal"; mean = 0; sd = 0`):                    `"gap": sd must be above 0`,
		input("gap", `"normal"; mean = nan; sd = 1`):                  `"gap": mean must be a number`,
		input("gap", `"normal"; mean = "0"; sd = 1`):                  `"gap": mean takes a number`,
		input("gap", `"gauss"; mean = 0`):                             `"gap": distribution must be one of`,
		input("gap", `"uniform"; min = 2; max = 2`):                   `"gap": min must be below max`,
		input("gap", `"exponential"; mean = 1; max = -1`):             `"gap": next to none`,
		input("gap", `"weibull"; shape = 0.01; scale = 1`):            `"gap": its values can go beyond`,
		input("gap", `"histogram"; edges = [0, 0, 1]`):                `"gap": edges must`,
		input("gap", `"histogram"; edges = [0, 1]; weights = [1, 1]`): `"gap": weights must list 1`,
		input("gap", `"choice"; values = [1, 2]; weights = [0, 0]`):   `"gap": no weight may`,
		input("gap", `"choice"; values = ["a", "A"]`):                 `"gap": the value "A" is listed twice`,
		input("gap", `"choice"; values = [[1]]`):                      `"gap": values takes`,
		input("gap", `"choice"; values = ["a"]; shift = 1`):           `"gap": there is no key "shift"`,
		input("gap", `"loguniform"; min = 0; max = 1`):                `"gap": min must be above 0`,
		input("gap", `"triangular"; min = 0; mode = 2; max = 1`):      `"gap": mode must lie`,
		input("gap", `"beta"; alpha = 0; beta = 1`):                   `"gap": alpha must lie`,
		input("gap", `"beta"; alpha = 1; beta = 1; min = 1`):          `"gap": min must be below max`,
		input("gap", `"constant"`):                                    `"gap": value is missing`,
		input("gap", "normal"):                                        "line 3 is not valid TOML",
		abc + input("", standard):                                     "input 4: it needs a name",
		abc + input("B", standard):                                    `"B": an earlier input has that name`,
		abc + correlation("a", "d", 0.1):                              `correlation 1 (a, d): there is no input "d"`,
		abc + correlation("a", "a", 0.1):                              "two inputs",
		abc + correlation("a", "b", 1):                                "(a, b): rho must",
		abc + correlation("a", "b", 0.1) + correlation("b", "a", 0.1): "an earlier correlation",
		abc + correlation("a", "b", 0.9) + correlation("c", "a", 0.9): `input "c": its correlations with a contradict`,
		"[input]\nname = 'a'":                                         "double brackets",
		"[[inputs]]\nname = 'a'":                                      `no key "inputs"`,
		"# \xff":                                                      "--encoding",
		strings.Repeat("a.", 20000) + "a = 1":                         "nest too deeply",
		strings.Repeat(`"a" . `, 20000) + "a = 1":                     "nest too deeply",
		strings.Repeat("a={", 10000):                                  "nest too deeply",
		many:                                                          "this one has 51",
		"":                                                            "this one has 0",
	} {
		_, err := readSpace("s.toml", []byte(text), "", rateOfY)
		wantError(t, text, err, want)
	}
}

func TestALargeWholeNumberKeepsItsDigits(t *testing.T) {
	for values, want := range map[string]string{"[9007199254740993]": "9007199254740993", "[9007199254740993, 9007199254740992, 1]": "9007199254740992"} {
		s, err := readSpace("s.toml", []byte(input("id", "'choice'\nvalues = "+values)), "", rateOfY)
		if err != nil {
			t.Fatal(err)
		}
		if got := string(s.Scenario(at(s, 0)).JSON()); got != `{"id":`+want+`}` {
			t.Errorf("%s: got %s", values, got)
		}
	}
}

func FuzzSpace(f *testing.F) {
	example, err := os.ReadFile("../../../testdata/example/cutin.toml")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(example)
	f.Add([]byte(input("a", "'weibull'\nshape = 0.5\nscale = 2\nmax = 9")))
	f.Fuzz(func(t *testing.T, text []byte) {
		s, err := readSpace("s.toml", text, "", rateOfY)
		if err != nil {
			return
		}
		run := at(s, make([]float64, len(s.Inputs))...)
		if !json.Valid(s.Scenario(run).JSON()) {
			t.Errorf("its median scenario %v is no JSON", run.Inputs)
		}
		learnFrom(t, s, search.NewSpace(*s.Space, nil))
	})
}

// 1.1 + 0.1 is a hair over 1.2, and 0.3 − 0.1 a hair under 0.2.
func TestALevelOnItsBoundIsKept(t *testing.T) {
	for keys, want := range map[string][]float64{
		`"choice"; values = [0.9, 1.1, 1.4]; shift = 0.1; max = 1.2`:  {1, 1.2},
		`"choice"; values = [0.1, 0.3, 1.1]; shift = -0.1; min = 0.2`: {0.2, 1},
	} {
		s, err := readSpace("s.toml", []byte(input("x", keys)), "", rateOfY)
		if err != nil {
			t.Fatal(err)
		}
		got, _ := s.Space.Distributions[0].(scenario.Choice).Chances()
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: the levels are %v", keys, got)
		}
	}
}

func TestASpaceIsRebuiltFromItsSketches(t *testing.T) {
	text := input("a & b", `"normal"; mean = 1e-7; sd = 2e20; min = 0`) + input("c: d", `"histogram"; edges = [0, 0.5, 2]; shift = 1`) +
		input("e", `"choice"; values = [3, 1, 9007199254740993]; weights = [1, 2, 0]; shift = 1; max = 4`) +
		input("f", `"choice"; values = ["wet, cold", "say \"冰\"", "a, b"]`) + input("g", `"choice"; values = ["1", "2"]`) +
		input("h", `"constant"; value = "x"`) + input("i", `"constant"; value = -2`) + input("j", `"choice"; values = [true, false]`) +
		input("k", `"beta"; alpha = 2; beta = 3; max = 5`) + input("l", `"triangular"; min = 0; mode = 1; max = 3`) + correlation("k", "a & b", -0.4)
	s, err := readSpace("s.toml", []byte(text), "", rateOfY)
	if err != nil {
		t.Fatal(err)
	}
	for _, score := range []float64{-2, 0.1, 3} {
		run := at(s, slices.Repeat([]float64{score}, len(s.Inputs))...)
		recorded := Recorded{Identity: s.Identity, Scenarios: map[int]Record{1: s.Scenario(run)}}
		again, err := recorded.Source(rateOfY)
		if err != nil || !reflect.DeepEqual(again.Space, s.Space) || !reflect.DeepEqual(again.Scenario(run), s.Scenario(run)) {
			t.Errorf("%v, from\n%s", err, recorded.spaceFile())
		}
	}
}
