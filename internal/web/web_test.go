package web

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

func start(t *testing.T) string {
	server := httptest.NewServer(NewServer("").Handler)
	t.Cleanup(server.Close)
	return server.URL
}

func get(t *testing.T, url string) (status int, body string) {
	response, err := http.Get(url)
	if err != nil {
		t.Error(err)
		return 0, ""
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text)
}

func TestThePageShowsTheCommandsTable(t *testing.T) {
	var v view
	_, body := get(t, start(t)+"/view?road=wet&seed=7&samples=5000")
	json.Unmarshal([]byte(body), &v)

	s := study.Defaults()
	s.Car.Mu, s.Seed, s.Samples = 0.5, 7, 5000
	comparison, _ := study.Compare(t.Context(), s)
	var estimates tables.Table
	for _, block := range (present.Presenter{Language: words.English, Settings: s}).Comparison(comparison).Blocks {
		if table, ok := block.(tables.Table); ok {
			estimates = table
		}
	}
	if !strings.Contains(string(v.HTML), tables.HTML([]tables.Block{estimates})) || v.Command != "brakerisk --mu 0.5 --samples 5000 --seed 7" {
		t.Errorf("another table, or the command %q", v.Command)
	}
}

func TestBadQueriesGetAMessage(t *testing.T) {
	url := start(t)
	for query, want := range map[string]string{
		"mu=0": "--mu must be", "mu=<script>": "&lt;script&gt;", "samples=1e9": "at most 1,000,000", "step=99": "--step", "view=x": "compare",
		"round=-1": "round must", "output=x": "no setting", "road=ice&mu=1": "only one", "mu=0&lang=zh": "必须", "mu=%zz": "cannot be read",
	} {
		if status, body := get(t, url+"/?"+query); status != http.StatusBadRequest || !strings.Contains(body, want) {
			t.Errorf("%s: status %d, or no %q", query, status, want)
		}
	}
	if status, _ := get(t, url+"/page.html"); status != http.StatusNotFound {
		t.Errorf("the template is served, with status %d", status)
	}
}

func TestAClassIsServed(t *testing.T) {
	url := start(t)
	var students sync.WaitGroup
	for seed := range 30 {
		students.Go(func() {
			if status, body := get(t, url+"/view?seed="+strconv.Itoa(seed)); status != http.StatusOK || !strings.Contains(body, "Seed "+strconv.Itoa(seed)+".") {
				t.Errorf("seed %d: status %d", seed, status)
			}
		})
	}
	students.Wait()
}

func TestAbandonedWorkStops(t *testing.T) {
	ctx, abandon := context.WithCancel(t.Context())
	abandon()
	for _, name := range views {
		if _, err := (query{view: name, round: 1, settings: study.Defaults()}).run(ctx); err != context.Canceled {
			t.Errorf("%s: %v", name, err)
		}
	}
}
