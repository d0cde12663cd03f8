//go:build !js

package web

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func view(t *testing.T, query string) (v View, markup string) {
	t.Helper()
	text, err := Answer(t.Context(), query, "")
	if err = errors.Join(err, json.Unmarshal(text, &v)); err != nil {
		t.Fatal(query, err)
	}
	for _, slot := range v.Slots {
		markup += slot.HTML
	}
	return v, markup
}

func TestAnAddressKeepsWhatItCan(t *testing.T) {
	v, markup := view(t, "reaction=1.6&token=x&mu=<b>0&samples=1e9&road=dry&lang=zh")
	want := map[string]string{"reaction": "1.6", "road": "", "mu": "0.7", "samples": ""}
	if !maps.Equal(v.Corrections, want) || !strings.Contains(markup, "6.269%") || !strings.Contains(v.Notice, "mu=&lt;b&gt;0") || strings.Contains(v.Notice, "token") {
		t.Errorf("the corrections are %v, and the notice is %s", v.Corrections, v.Notice)
	}
}

func TestAnAddressIsReadAsFlagsAre(t *testing.T) {
	for query, want := range map[string]string{"n=4_000": "--samples 4000", "samples=4_000": "--samples 4000", "hit-rate=20%25&n=100": "--bias 0.7"} {
		v, markup := view(t, query)
		if !strings.Contains(markup, want) || v.Notice != "" || strings.Contains(v.Corrections["samples"], "_") {
			t.Errorf("%s lacks %s, with the notice %q and the corrections %v", query, want, v.Notice, v.Corrections)
		}
	}
	for query, want := range map[string]string{
		"reacton=2": "Did you mean reaction?", "Gap_Min=2": "Did you mean gap-min?", "sede=2": "Did you mean seed?", "budget=9": "only the command line",
		"mu=0": "must be a number from", "road=mud": "dry, wet, snow, ice", "n=1e7": "1 to 1,000,000;", "n=1e12": "1 to 1,000,000;",
		"draws=1000": "Did you mean samples?", "gap=5": "from 15 to 125", "view=x": "compare, ", "round=0": "from 1 to",
	} {
		v, _ := view(t, query+"&samples=100&id=7&sig=1&utm_source=x")
		if !strings.Contains(v.Notice, want) || strings.Count(v.Notice, "The page") != 1 {
			t.Errorf("%s: %s", query, v.Notice)
		}
	}
}

func TestNoViewSpeaksOfFlags(t *testing.T) {
	t.Parallel()
	for _, query := range []string{"part=1&road=ice", "view=active&part=1&problem=blindspot&model=spline&round=99", "view=active&part=1&problem=curve&methods=oracle", "view=classes&part=1&gap-min=80&samples=500",
		"view=active&part=1&limit=0.035&model=spline"} {
		if _, markup := view(t, query); strings.Contains(markup, " --") || strings.Contains(markup, "NaN") || !strings.Contains(markup, "<svg") {
			t.Errorf("%s names a flag or NaN, or has no picture", query)
		}
	}
}

func TestAViewShowsWhatItUsed(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ query, has, lacks string }{
		{"view=classes&bias-gap-scale=20", "gap beyond the least = 20 m", "Reaction"},
		{"view=classes&samples=1e6", "--budget 100000 ", "1000000"},
		{"view=classes&samples=100&part=1", "the first 10 of 100", "intervals hold"},
		{"view=lesson&reaction=2&speed-sd=7&noise=2", "Spread of the speed = 7", "undo-noise"},
		{"view=lesson-active&step=11&part=1&noise=2", "11/13", "undo-noise"},
		{"view=draws&draw=17", "Draw 17 of 200", "NaN"},
		{"view=draws&gap-min=100", "Draw 1 of 200", "NaN"},
		{"view=active&part=1&model=spline&limit=10%25", "Verdict: below the limit of 10%", "undecided"},
		{"view=active&part=1&model=spline&limit=0.024", "Verdict: above", "undecided"},
		{"view=active&part=1&model=spline&limit=0.024&round=2", "Verdict: undecided", "Verdict: above"},
		{"view=active&part=1&methods=oracle&model=spline", "Where it will draw", "odel"},
		{"view=active&part=1&methods=oracle&model=spline&problem=curve", "<svg", "odel"},
		{"view=active&part=1&model=spline&problem=curve&round=1", ">scout</text>", "NaN"},
		{"view=active&part=1&model=linear&problem=aeb&lang=zh", "发生碰撞", "impact"},
		{"view=active&part=1&model=linear&problem=aeb&lang=zh", "个场景", "aeb"},
		{"view=lesson-active&step=11&part=1&lang=zh", ">鞅方法</td>", "martingale"},
		{"view=draws&draw=27", "They are too few. The tab “Compare”", "Use "},
		{"view=draws&draw=50&mu=0.1", "The tab “Compare”", "method active"},
		{"bias-gap-scale=25&bias-speed-mean=0", "brakerisk --bias 0<", "undo-"},
		{"view=active&part=1&limit=2", "limit of a rate must lie between", "--limit"},
		{"view=active&part=1&model=spline&problem=blindspot&round=4", "it suspects nothing", "NaN"},
	} {
		_, markup := view(t, c.query)
		if !strings.Contains(markup, c.has) || strings.Contains(markup, c.lacks) {
			t.Errorf("%+v:\n%.1500s", c, markup)
		}
	}
}

func get(ctx context.Context, url string) (status int) {
	request, _ := http.NewRequestWithContext(ctx, "GET", url, nil)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0
	}
	response.Body.Close()
	return response.StatusCode
}

func TestAbandonedWorkStops(t *testing.T) {
	s, started, ended := newServer(""), make(chan struct{}), make(chan error)
	s.answer = func(ctx context.Context, query, wishes string) ([]byte, error) {
		close(started)
		view, err := Answer(ctx, query, wishes)
		ended <- err
		return view, err
	}
	site := httptest.NewServer(s.handler())
	defer site.Close()
	ctx, leave := context.WithCancel(t.Context())
	go get(ctx, site.URL+"/view?view=classes&part=3") // a hundred runs of active sampling
	<-started
	time.Sleep(30 * time.Millisecond) // so that it is under way
	if leave(); !errors.Is(<-ended, context.Canceled) {
		t.Error("the work ran to its end")
	}
}

func TestAClassOfThirtyIsServed(t *testing.T) {
	s, release := newServer(""), make(chan struct{})
	var arrived, served sync.WaitGroup
	var computed atomic.Int64
	s.answer = func(_ context.Context, query, _ string) ([]byte, error) {
		if strings.Contains(query, "part=1") {
			computed.Add(1)
			<-release
		}
		return nil, nil
	}
	handler := s.handler()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("part") {
			arrived.Done()
		}
		handler.ServeHTTP(w, r)
	}))
	defer site.Close()
	for range 30 {
		arrived.Add(1)
		served.Go(func() {
			if status := get(t.Context(), site.URL+"/view?view=lesson&step=8&part=1"); status != http.StatusOK {
				t.Errorf("status %d", status)
			}
		})
	}
	arrived.Wait()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if get(ctx, site.URL+"/view?reaction=2") != http.StatusOK {
		t.Error("a slider waits for the slow steps")
	}
	close(release)
	if served.Wait(); computed.Load() > int64(cap(s.slow)) {
		t.Errorf("one step was worked out %d times", computed.Load())
	}
}
