package web

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

type action = chromedp.Action[chromedp.Void]

func browser(t *testing.T) context.Context {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			ctx, cancel := context.WithTimeout(context.Background(), 90*time.Second)
			t.Cleanup(cancel)
			// The library adds --no-sandbox for root alone.
			ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
				chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true))...)
			t.Cleanup(cancel)
			ctx, cancel = chromedp.NewContext(ctx)
			t.Cleanup(cancel)
			return ctx
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatal("no Chromium on the PATH")
	}
	t.Skip("no Chromium on the PATH")
	return nil
}

func TestInABrowser(t *testing.T) {
	ctx, page, abandoned := browser(t), NewServer("").Handler, make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("reaction") == "2" { // an answer that takes for ever
			<-r.Context().Done()
			close(abandoned)
		}
		page.ServeHTTP(w, r)
	}))
	defer server.Close()
	console := chromedp.Console(ctx)
	until := func(condition string) action {
		return chromedp.Poll[chromedp.Void](condition, chromedp.WithPollingInterval(20*time.Millisecond))
	}
	shows := func(text string) action { return until(`$("#result").innerText.includes("` + text + `")`) }
	slide := func(value string) action {
		return chromedp.Evaluate[chromedp.Void](`$("#reaction").value = ` + value + `; $("#reaction").dispatchEvent(new Event("input"))`)
	}
	for i, step := range []action{
		chromedp.Navigate(server.URL + "/?lang=en&reaction=1.55"),
		chromedp.Focus("#reaction"), chromedp.KeyEvent(kb.ArrowRight), shows("6.269%"),
		until(`location.search.includes("reaction=1.6") && $("#command").innerText == "brakerisk --reaction 1.6"`),
		slide("2"), chromedp.Sleep(100 * time.Millisecond), slide("2.5"), shows("12.86%"),
		chromedp.Click("button[data-view=active]"), shows("After 20 simulations"),
		chromedp.Click("#play"), shows("After 40 simulations"),
		chromedp.Click("button[data-view=lesson]"), shows("1/9"), until(`!$("#result").innerText.includes("12.86%")`),
		chromedp.Click("summary"), shows("12.86%"), chromedp.Click("#next"), shows("2/9"),
		chromedp.Evaluate[chromedp.Void](`console.log("the end")`),
	} {
		if err := chromedp.Do(ctx, step); err != nil {
			t.Fatalf("action %d: %v", i, err)
		}
	}
	for message, err := range console {
		if err != nil || message.Text != "the end" {
			t.Errorf("on the console: %v %v", message, err)
		}
		break
	}
	select {
	case <-abandoned:
	case <-ctx.Done():
		t.Error("the slow request was never abandoned")
	}
}
