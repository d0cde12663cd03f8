//go:build !js

package web

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
)

var builtFile = sync.OnceValues(func() (string, error) { return BuildFile(gzip.BestSpeed) })

// withoutWorkers is a policy under which the page runs the program itself.
const withoutWorkers = "script-src 'self' 'unsafe-inline' 'unsafe-eval'; connect-src 'self'"

// courseSite serves the file under the policy that an address names.
func courseSite(t *testing.T) string {
	page, err := builtFile()
	if err != nil {
		t.Fatal(err)
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", r.FormValue("policy"))
		io.WriteString(w, page)
	}))
	t.Cleanup(site.Close)
	return site.URL + "/"
}

var tags = regexp.MustCompile(`(?s)<svg.*?</figure>|<[^>]*>`)

// wordsOf is what a view says, without its pictures.
func wordsOf(v View) (said string) {
	for _, slot := range v.Slots {
		if slot.ID != "plane" {
			said += tags.ReplaceAllString(slot.HTML, " ")
		}
	}
	return said
}

func TestTheFileAgreesWithTheBinary(t *testing.T) {
	t.Parallel()
	ctx := browser(t)
	perform(t, ctx, openUnder(courseSite(t), withoutWorkers, "view=draws"), settled)
	for _, c := range []struct {
		query string
		seeds int
	}{
		{"part=1&samples=1000", 60},
		{"part=1&view=active&problem=curve&model=spline&round=99", 15},
		{"part=1&view=active&model=forest&round=99&seed=230", 1},
	} {
		var differ []int
		for seed := 1; seed <= c.seeds; seed++ {
			query := fmt.Sprint(c.query, "&seed=", seed)
			text, err := chromedp.Run(ctx, chromedp.Evaluate[string](
				fmt.Sprintf(`new Promise((reply) => answer(%q, "", reply))`, query), chromedp.EvalAwaitPromise))
			var file View
			if err != nil || json.Unmarshal([]byte(text), &file) != nil || len(wordsOf(file)) < 1000 {
				t.Fatal(query, err, text)
			}
			binary, _ := view(t, query)
			if wordsOf(file) != wordsOf(binary) {
				differ = append(differ, seed)
			}
		}
		if len(differ) > c.seeds/60 {
			t.Errorf("%s differs on the seeds %v", c.query, differ)
		}
	}
}

func TestAWorkerThatFailsIsToldOf(t *testing.T) {
	t.Parallel()
	ctx := browser(t)
	page, _ := builtFile()
	for _, fault := range [][2]string{
		{"WebAssembly.instantiate(data.program,", "WebAssembly.instantiate(null,"},
		{"answer(data.query,", "answer(undefined.x,"},
		{"answer(data.query, data.wishes, (view) => postMessage(view))", "answer()"}, // a panic
	} {
		path := filepath.Join(t.TempDir(), "broken.html")
		os.WriteFile(path, []byte(strings.Replace(page, fault[0], fault[1], 1)), 0o666)
		perform(t, ctx, open("file://"+path), until(`!$("#offline").hidden`))
	}
}
