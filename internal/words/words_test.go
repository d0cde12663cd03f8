package words

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestEveryMessageIsTranslated(t *testing.T) {
	call := regexp.MustCompile(`(?:words\.New\(|\.T[( ])("(?:[^"\\]|\\.)*"|.)`)
	places := func(template string) []string {
		found := regexp.MustCompile(`\{\d\}`).FindAllString(template, -1)
		return slices.Compact(slices.Sorted(slices.Values(found)))
	}
	used := map[string]bool{}
	for _, folder := range []string{"cli", "ident", "journal", "present", "settings", "sheet", "sim", "study", "web"} {
		files, _ := filepath.Glob(filepath.Join("..", folder, "*.go"))
		for _, file := range slices.DeleteFunc(files, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
			source, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			// A student's method needs no translation.
			for _, match := range regexp.MustCompile(`gloss: +"(.*)",`).FindAllStringSubmatch(string(source), -1) {
				used[match[1]] = true
			}
			for _, match := range call.FindAllStringSubmatch(string(source), -1) {
				template, err := strconv.Unquote(match[1])
				used[template] = true
				if translated, ok := chinese()[template]; err != nil || !ok || !slices.Equal(places(template), places(translated)) {
					t.Errorf("%s: %s is no literal, or has no translation with the same values", file, match[0])
				}
			}
		}
	}
	for template := range chinese() {
		if !used[template] {
			t.Errorf("the catalogue translates what nothing says: %q", template)
		}
	}
}

func TestARangeHasOneNotation(t *testing.T) {
	for _, c := range [][2]string{
		{Range(2.4e-6, 0.136, Percentage), "0.000240–13.6%"},
		{Range(1e-12, 0.136, Percentage), "0–13.6%"},
		{Range(1e-40, 2e-40, Percentage), "1.00e-38%–2.00e-38%"},
		{Range(5.89e-4, 0.00119, Scientific), "5.89e-4–1.19e-3"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestLanguagesAreMatched(t *testing.T) {
	for wishes, want := range map[string]Language{"zh_CN.UTF-8": Chinese, "zh-CN,zh;q=0.9,en;q=0.8": Chinese, "fr:zh:en": Chinese, "zh_CN:C": Chinese, "zh_CN@pinyin": Chinese, "en-GB,zh;q=0.5": English, "C": English, "de": English} {
		if got, _ := Match(wishes); got != want {
			t.Errorf("%s gives %s", wishes, got)
		}
	}
}

func TestValuesAreNotTemplates(t *testing.T) {
	if got := English.T("{1} and {2}", "{2}", "b"); got != "{2} and b" {
		t.Error(got)
	}
}

func TestNumbers(t *testing.T) {
	for _, c := range [][2]string{
		{Chance(0.033619, 4), "3.362%"}, {Chance(9.141e-8, 4), "9.141e-8"}, {Chance(0.99999, 3), "100%"}, {Chance(math.NaN(), 3), "–"},
		{Count(-1234567), "-1,234,567"}, {Digits(9.996, 3), "10.0"}, {Digits(1325.2, 2), "1,325"}, {About(3.14), "3.1"}, {Exact(40000), "40000"},
		{Range(0.033391, 0.033682, Chance), "3.339–3.368%"}, {Range(6e-5, 2e-4, Percentage), "0.00600–0.0200%"},
		{Range(2-1e-11, 2+1e-11, Digits), "2.00000000 ± 1e-11"}, {Range(-2, -1, Digits), "-2.00 … -1.00"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}
