package sim

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestTheLastObjectCounts(t *testing.T) {
	long := strings.Repeat("1,", 1<<20)
	for printed, want := range map[string]string{
		"chatter {'a': 1}\n{\"y\": 0}\n{\"y\": 1}\ndone in {\"s\": 3}\n":              `{"y":1}`,
		"{\n  \"y\": 1,\n  \"more\": [\n    {\"y\": 2}\n  ]\n}\nbye":                  `{"y":1,"more":[{"y":2}]}`,
		"\uFEFF{\"y\": true, \"text\": \"a: NaN \\\" é\"}\r\n":                        `{"y":true,"text":"a: NaN \" \u00e9"}`,
		"\xff\xfe{\x00\"\x00y\x00\"\x00:\x001\x00}\x00":                               `{"y":1}`,
		"a 12\" wheel\nStep 5\r{\"y\": 1}":                                            `{"y":1}`,
		"INFO start {\"y\": 5}\n":                                                     "no line of its output starts",
		"{\"y\": 5}\n100% done {\"y\": -1}":                                           "after its answer",
		"{\"y\": 5}{\"y\": -1":                                                        "after its answer",
		"{\"y\": 5}\nINFO gave {\"y\": 5.0}":                                          `{"y":5}`,
		`{"y": Infinity, "a": -inf, "b": NaN, "c": [-nan], "d": null}`:                `{"y":1e999,"a":-1e999,"b":null,"c":null,"d":null}`,
		`{"y": [1.5], "a": ["b"], "c": [[1]], "d": [1, 2]}`:                           `{"y":1.5,"a":"b","c":[[1]],"d":[1,2]}`,
		`{"a": -nan(ind), "b": -1.#IND00, "c": 1.#INF, "d": +Inf, "e": NA, "y": 1.5}`: `{"a":null,"b":null,"c":1e999,"d":1e999,"e":null,"y":1.5}`,
		`{"trace": [` + long + `1], "y": 1}`:                                          `{"trace":"[` + long[:99] + `\u2026","y":1}`,
		"{\"y\": 1}\n{\"y\": 2, \"z\": ":                                              "breaks off",
		"{\"y\": 1}\n{\"y\": 2,5}":                                                    `breaks off after "{\"y\": 2,5"`,
		"{\n \"a\": oops,\n \"b\": {\"y\": 1}\n}":                                     "breaks off",
		"first\n{'y': 1}\n":                                                           `JSON object; its last line is "{'y': 1}"`,
		strings.Repeat(`{"a":`, 1<<16):                                                "breaks off",
	} {
		outputs, err := lastObject([]byte(printed), []string{"y"})
		if got := string(outputs.JSON()); err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: %.200s, %v", printed, got, err)
		}
	}
}

// Simulators with randomness of their own give other results if this changes.
func TestSeedsAreFixed(t *testing.T) {
	if got := (Job{Number: 7}).Seed(1); got != 603854561 {
		t.Error(got)
	}
}

func FuzzOutputs(f *testing.F) {
	f.Add([]byte("chatter\n{\"y\": 1, \"ttc\": Infinity}"))
	f.Add([]byte(`{"y": NaN, "a": {"b": "\ud83d"}}`))
	f.Fuzz(func(t *testing.T, printed []byte) {
		if outputs, err := lastObject(printed, []string{"y"}); err == nil && !json.Valid(outputs.JSON()) {
			t.Errorf("a journal could not hold %s", outputs.JSON())
		}
	})
}
