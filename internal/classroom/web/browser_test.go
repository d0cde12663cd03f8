//go:build !js

package web

import (
	"context"
	"fmt"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

type action = chromedp.Action[chromedp.Void]

func browser(t *testing.T) context.Context {
	if testing.Short() {
		t.Skip("needs a browser")
	}
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			ctx, cancel := context.WithTimeout(context.Background(), 4*time.Minute)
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

// helpers go before every script. onScreen needs an element whole, and not under another.
const helpers = `var $ = (s) => document.querySelector(s), onScreen = (s) => {
	const box = $(s).getBoundingClientRect();
	return box.left >= 0 && box.right <= innerWidth && $(s).contains(document.elementFromPoint(box.left + box.width / 2, box.bottom - 2));
};`

func script(code string) action { return chromedp.Evaluate[chromedp.Void](helpers + code) }

func until(condition string) action {
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) (err error) {
		for end := time.Now().Add(30 * time.Second); time.Now().Before(end); time.Sleep(30 * time.Millisecond) {
			var met bool // an error is no failure yet, since a page may be loading
			met, err = chromedp.Run(ctx, chromedp.Evaluate[bool](helpers+"Boolean("+condition+")"))
			if met {
				return nil
			}
		}
		return fmt.Errorf("waited in vain for %s; the last error was %v", condition, err)
	})
}

// load waits until the page before it has gone.
func load(navigate action) action {
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		return chromedp.Do(ctx, script("window.old = true"), navigate, until("!window.old"))
	})
}

func open(address string) action { return load(chromedp.Navigate(address)) }

func shows(slot, text string) action {
	return until(fmt.Sprintf(`(String($(%q)?.innerText) + $(%[1]q)?.querySelector("svg")?.textContent).includes(%[2]q) && !$(%[1]q).closest(".stale")`, slot, text))
}

// drag moves an element by so many pixels.
func drag(selector string, right, down float64) action {
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		at, err := chromedp.Run(ctx, chromedp.Evaluate[[2]float64](fmt.Sprintf(`((box) => [box.x + box.width/2, box.y + box.height/2])(document.querySelector(%q).getBoundingClientRect())`, selector)))
		if err != nil {
			return err
		}
		return chromedp.Do(ctx, chromedp.DragAndDropXY(at[0], at[1], at[0]+right, at[1]+down, 4))
	})
}

func perform(t *testing.T, ctx context.Context, actions ...action) {
	t.Helper()
	for i, step := range actions {
		err := chromedp.Do(ctx, step)
		if err != nil {
			text, _ := chromedp.Run(ctx, chromedp.Evaluate[string](`location.search + document.body.innerText`))
			t.Fatalf("action %d: %v\n%s", i, err, text)
		}
	}
}

// visit goes through the page at an address. The numbers are those of the command line.
func visit(t *testing.T, ctx context.Context, address string, more ...action) {
	var mu sync.Mutex
	var strangers []string
	if err := chromedp.Do(ctx, chromedp.EmulateViewport(1280, 800)); err != nil {
		t.Fatal(err)
	}
	console, requests := chromedp.Console(ctx), 0
	chromedp.Listen(ctx, func(event any) {
		if sent, is := event.(*network.EventRequestWillBeSent); is {
			mu.Lock()
			defer mu.Unlock()
			if requests++; !strings.HasPrefix(sent.Request.URL, address) && !strings.HasPrefix(sent.Request.URL, "data:") && !strings.HasPrefix(sent.Request.URL, "blob:") {
				strangers = append(strangers, sent.Request.URL)
			}
		}
	})
	perform(t, ctx, append([]action{
		open(address + "?lang=en&token=a%20b~&part=1"), shows("#verdict", "3.782%"), shows("#verdict", "hit-ESS 8,310"), shows("[data-method=active]", "3.36"),
		until(`$("#reaction").labels[0].innerText.includes("Reaction") && $("#reaction-menu").selectedOptions[0].text == "usual"`),

		chromedp.Focus(chromedp.CSS("#reaction")), chromedp.KeyEvent(kb.ArrowRight), shows("#command", "brakerisk --reaction 1.15"),
		script("history.back()"), shows("#verdict", "3.782%"), until(`$("#reaction").value == 1.1`),
		drag("#proposal-handle", 120, 0), until(`location.search.includes("token=a%20b~") && location.search.includes("bias-gap-scale") && !$("#verdict").innerText.includes("do not trust")`),
		chromedp.Focus(chromedp.CSS("#car-handle")), chromedp.KeyEvent(strings.Repeat(kb.ArrowDown, 10)), shows("#car", "to spare"),

		chromedp.Click(chromedp.CSS("#reset")), shows("#verdict", "3.782%"), chromedp.EmulateViewport(360, 740),
		until(`document.documentElement.scrollWidth == 360 && onScreen("#bias") && onScreen("[data-method=weighted-plain] .numbers")`), chromedp.EmulateViewport(1280, 800),

		chromedp.Click(chromedp.CSS("#tab-lesson")), shows("#intro", "1/12"), until(`!$("main").innerText.includes("3.362%")`),
		chromedp.SendKeys(chromedp.CSS("#guess"), "9%\r"), shows("#body", "3.362%"),
		// The second press comes before the step is there, and must not pass it.
		script(`$("#next").click(); $("#next").click()`), shows("#intro", "2/12"), until(`document.body.dataset.revealed == "false"`),
		chromedp.Click(chromedp.CSS("#tab-active")), shows("#body", "Round 2 of"), chromedp.KeyEvent(kb.PageDown), shows("#body", "Round 3 of"),
	}, append(more, script(`console.log("the end")`))...)...)
	for message, err := range console {
		if err != nil || message.Text != "the end" {
			t.Errorf("on the console: %v %v", message, err)
		}
		break
	}
	mu.Lock()
	defer mu.Unlock()
	if requests == 0 || strangers != nil {
		t.Errorf("%d requests, among them %v", requests, strangers)
	}
}

// serve starts a server whose answers to some queries wait until they are given up.
func serve(t *testing.T, endless string) (address string, abandoned chan struct{}) {
	s, abandoned := newServer(""), make(chan struct{}, 9)
	s.answer = func(ctx context.Context, query, wishes string) ([]byte, error) {
		if strings.Contains(query, endless) && strings.HasPrefix(query, "part=1") {
			<-ctx.Done()
			abandoned <- struct{}{}
		}
		return Answer(ctx, query, wishes)
	}
	site := httptest.NewServer(s.handler())
	t.Cleanup(site.Close)
	return site.URL + "/", abandoned
}

func TestTheServedPage(t *testing.T) {
	t.Parallel()
	address, abandoned := serve(t, "gap-min=33&")
	ctx := browser(t)
	visit(t, ctx, address, slide("#gap-min", "33"), until(`getComputedStyle($("#body")).opacity < 0.5`), script(`$("#next").click()`), chromedp.Sleep(time.Second),
		slide("#gap-min", "15"), shows("#body", "Round 3 of"))
	select {
	case <-abandoned:
	case <-ctx.Done():
		t.Error("the slow request was never abandoned")
	}
}

func TestTheFile(t *testing.T) {
	t.Parallel()
	ctx, path := browser(t), filepath.Join(t.TempDir(), "brakerisk.html")
	page, err := builtFile()
	if err != nil || len(page) > 10e6 || os.WriteFile(path, []byte(page), 0o666) != nil {
		t.Fatalf("%d bytes, error %v", len(page), err)
	}
	visit(t, ctx, "file://"+path)
}

func openUnder(site, policy, query string) action {
	return open(site + "?lang=en&" + query + "&policy=" + url.QueryEscape(policy))
}

func TestOnACourseSite(t *testing.T) {
	t.Parallel()
	ctx, site := browser(t), courseSite(t)
	under := func(policy string) action { return openUnder(site, policy, "view=draws") }
	const framed = `$("iframe").contentDocument`
	perform(t, ctx,
		under(withoutWorkers), shows("#body", "3.362%"), chromedp.Click(chromedp.CSS("#tab-lesson")), shows("#intro", "1/12"), until(`$("#blocked").hidden && $("#starting").hidden`),
		script(`fetch(location.href).then((r) => r.text()).then((srcdoc) => document.body.append(Object.assign(document.createElement("iframe"), { srcdoc })))`),
		until(`$("iframe") && `+framed+`.querySelector("#tab-lesson")`), script(framed+`.querySelector("#tab-lesson").click()`), until(framed+`.querySelector("#intro").innerText.includes("1/12")`),
		under("script-src 'unsafe-inline'"), shows("#blocked", "unsafe-eval"),
		under("script-src 'self'"), shows("#starting", "script cannot run"),
	)
}
