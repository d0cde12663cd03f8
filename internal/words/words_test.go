package words

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// said lists the templates of a call: its first text or, of a table, every title.
func said(call *ast.CallExpr) []ast.Expr {
	if types.ExprString(call.Fun) == "New" && len(call.Args) > 1 { // in this package
		return call.Args[:1]
	}
	function, is := call.Fun.(*ast.SelectorExpr)
	if !is || len(call.Args) == 0 {
		return nil
	}
	owner := types.ExprString(function.X)
	isPen := slices.Contains([]string{"p", "r", "c"}, owner)
	switch name := function.Sel.Name; {
	case name == "T", name == "New" && owner == "words", isPen && (name == "Text" || name == "Heading"):
		return call.Args[:1]
	case isPen && name == "If":
		return call.Args[1:2]
	case isPen && name == "Table":
		return call.Args
	}
	return nil
}

func TestEveryMessageIsTranslated(t *testing.T) {
	places := func(template string) []string {
		found := regexp.MustCompile(`\{\d\}`).FindAllString(template, -1)
		return slices.Compact(slices.Sorted(slices.Values(found)))
	}
	used := map[string]bool{}
	// The names of the built-in inputs and outputs are looked up as they come.
	for _, name := range strings.Fields("gap speed distance deceleration glance margin impact impact_aeb reduction impact>0") {
		used[name] = true
	}
	check := func(file string, text ast.Expr) {
		template, err := strconv.Unquote(types.ExprString(text))
		used[template] = true
		translated, found := chinese()[template]
		passedOn := types.ExprString(text) == "template" || types.ExprString(text) == "title"
		if !passedOn && (err != nil || !found || !slices.Equal(places(template), places(translated))) {
			t.Errorf("%s: %s is no literal, or has no translation with the same values", file, types.ExprString(text))
		}
	}
	filepath.WalkDir("..", func(file string, _ fs.DirEntry, _ error) error {
		if !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
			return nil
		}
		source, _ := os.ReadFile(file)
		// A student's method needs no translation.
		for _, match := range regexp.MustCompile(`(?i)gloss: +"(.*)",`).FindAllSubmatch(source, -1) {
			used[string(match[1])] = true
		}
		tree, err := parser.ParseFile(token.NewFileSet(), file, source, 0)
		for node := range ast.Preorder(tree) {
			if call, is := node.(*ast.CallExpr); is {
				for _, text := range said(call) {
					check(file, text)
				}
			}
		}
		return err
	})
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
		{Range(1e-40, 2e-40, Percentage), "1.00e-40–2.00e-40"},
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
