//go:build !js

package web

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/brakerisk/brakerisk/internal/classroom"
)

var settled = until(`document.body.ariaBusy == "false"`)

// check fails at once, where until would wait.
func check(condition string) action {
	return script(fmt.Sprintf(`if (!(%s)) throw new Error(%[1]q)`, condition))
}

func click(selector string) action { return chromedp.Click(chromedp.CSS(selector)) }

// slide moves a slider, or picks from a menu.
func slide(selector, value string) action {
	return script(fmt.Sprintf(`$(%q).value = %q; $(%[1]q).dispatchEvent(new Event("input", {bubbles: true}))`, selector, value))
}

// touch puts a finger on a scenario, as the plane lay when the page had loaded.
func touch(kind input.DispatchTouchEventType, gap, speed float64) action {
	return chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		at, err := chromedp.Run(ctx, chromedp.Evaluate[[2]float64](fmt.Sprintf(`[frame.left + frame.width*(%v - 15)/110, frame.bottom - frame.height*%v/30]`, gap, speed)))
		if err != nil {
			return err
		}
		event := input.DispatchTouchEventParams{Type: kind, TouchPoints: []*input.TouchPoint{{X: at[0], Y: at[1]}}}
		if kind == "touchEnd" {
			event.TouchPoints = []*input.TouchPoint{}
		}
		_, err = cdp.Call(ctx, target, input.DispatchTouchEvent, event)
		return err
	})
}

func TestNothingMovesUnderAFinger(t *testing.T) {
	t.Parallel()
	address, _ := serve(t, "samples=4000") // the slow parts are of no use here
	still := check(`Math.abs($("#plane .frame").getBoundingClientRect().top - frame.top) < 0.5 && onScreen("#status")`)
	parameter := func(name string) string { return fmt.Sprintf(`new URLSearchParams(location.search).get(%q)`, name) }
	perform(t, browser(t), chromedp.EmulateViewport(390, 844, chromedp.EmulateMobile, chromedp.EmulateTouch),
		open(address+"?lang=en&samples=4000"), shows("#status", "Do not trust"),
		script(`scrollTo(0, 300); window.frame = $("#plane .frame").getBoundingClientRect()`),
		touch("touchStart", 20, 8), touch("touchMove", 30, 9), touch("touchMove", 40, 9), shows("#status", "no warning"), still,
		touch("touchMove", 60, 20), touch("touchEnd", 60, 20), shows("#command", "--bias-speed-mean"), still,
		until(`Math.abs(`+parameter("bias-speed-mean")+` - 20) < 0.5 && Math.abs(`+parameter("bias-gap-scale")+` - 45) < 1`),
		// Near real traffic, the ring snaps to it.
		touch("touchStart", 60, 20), touch("touchMove", 50, 9), touch("touchMove", 41, 0.3), touch("touchEnd", 41, 0.3), shows("#plane", "ESS 4,000"), still,
		check(`$("#bias").value == 0`), slide("#bias", "1"), shows("#status", "Do not trust"),
		// A tap on the ring picks the scenario beneath it, and leaves the ring where it is.
		touch("touchStart", 24, 8), touch("touchEnd", 24, 8), until(`Math.abs(`+parameter("gap")+` - 24) < 0.5 && !`+parameter("bias-gap-scale")),
		touch("touchStart", 20, 6), touch("touchMove", 40, 9), touch("touchEnd", 40, 9),

		click("#tab-classes"), shows("#changed", "Proposal: speed = "),
		open(address+"?lang=en&samples=100&view=classes"), until(`$("figure")?.offsetWidth > 350`),
		open(address+"?lang=en&view=lesson&answer=1"), settled, script(`window.next = JSON.stringify($("#next").getBoundingClientRect()); $("#next").click()`),
		shows("#intro", "2/12"), check(`JSON.stringify($("#next").getBoundingClientRect()) == window.next`),
	)
}

func TestEverySlideFitsItsScreen(t *testing.T) {
	t.Parallel()
	address, _ := serve(t, "never")
	ctx := browser(t)
	fits := check(`$("#results").checkVisibility({visibilityProperty: true}) && $("#guess").offsetWidth > 200 &&
		[...document.querySelectorAll("#body, table")].every((e) => parseFloat(getComputedStyle(e).fontSize) >= 14.5) &&
		[...document.querySelectorAll("html, main, #controls, .table")].every((e) => e.scrollHeight <= e.clientHeight + 1 && e.scrollWidth <= e.clientWidth + 1) &&
		[...document.querySelectorAll("figure > svg, figure text")].map((e) => e.getBoundingClientRect()).every((box) => box.bottom <= innerHeight && box.right <= innerWidth) &&
		($("figure")?.offsetWidth ?? 300) >= 300`)
	drawn := chromedp.Evaluate[chromedp.Void](`new Promise((done) => requestAnimationFrame(() => done()))`, chromedp.EvalAwaitPromise)
	// Each slide is checked on the screen that the last one left, and then on the other.
	screens := []action{chromedp.EmulateViewport(1280, 720), chromedp.EmulateViewport(1024, 768)}
	perform(t, ctx, screens[0])
	for view, class := range map[tab]classroom.Class{lessonTab: classroom.WeightsClass, secondTab: classroom.ActiveClass} {
		for _, language := range []string{"en", "zh"} {
			perform(t, ctx, open(fmt.Sprintf("%s?view=%s&lang=%s", address, view, language)))
			for step := 1; step <= class.Steps(); step++ {
				perform(t, ctx, shows("#intro", fmt.Sprintf("%d/%d", step, class.Steps())), chromedp.KeyEvent(kb.PageDown))
				screens[0], screens[1] = screens[1], screens[0]
				perform(t, ctx, fits, screens[0], drawn, fits, chromedp.KeyEvent(kb.PageDown))
			}
		}
	}
}

func TestAClassKeepsItsPlace(t *testing.T) {
	t.Parallel()
	address, _ := serve(t, "step=6&")
	hidden := check(`document.body.dataset.revealed == "false" && !location.search.includes("answer")`)
	perform(t, browser(t), chromedp.EmulateViewport(1280, 720), open(address+"?lang=en&view=lesson&step=4&samples=1e6"), shows("#intro", "Of 400,000"),
		check(`$("[data-shows=samples]").value == "400,000"`), click("#reset"), shows("#intro", "Of 40,000"),
		// The arrow keys still turn the slide after a slider, and after a guess. The guess needs no Tab.
		click("#bias"), settled, chromedp.KeyEvent(kb.ArrowRight+kb.ArrowRight), shows("#intro", "5/12"),
		chromedp.KeyEvent("slow"+kb.ArrowRight), shows("#body", "The slow one"),
		click("#tab-draws"), shows("#body", "Draw 1 of"), script(`window.entries = history.length`),
		click("#play"), until(`/Draw [4-9] of/.test($("#body").innerText)`), check(`history.length <= entries + 1`),
		click("#tab-lesson"), shows("#body", "The slow one"), load(chromedp.Reload()), until(`$("#guess")?.value == "slow"`),
		// The next slide never comes, and the old one must not reveal it.
		settled, click("#next"), script(`$("#reveal").click()`), hidden,

		click("#tab-compare"), shows("#car", "Gap"), chromedp.Focus(chromedp.CSS("#car-handle")), script(`window.entries = history.length`),
		chromedp.KeyEvent(kb.ArrowUp+kb.ArrowUp+kb.ArrowUp), check(`history.length == entries + 1`),
	)
}

func TestPlayingCanBeLeft(t *testing.T) {
	t.Parallel()
	address, _ := serve(t, "never")
	paused := until(`$("#play").innerText == "Play"`)
	perform(t, browser(t), open(address+"?lang=en"), shows("#car", "Gap"), click("#tab-draws"), shows("#body", "Draw 1 of"),
		click("#play"), shows("#play", "Pause"), until(`/Draw [4-9] of/.test($("#body").innerText)`),
		script("history.back()"), paused, chromedp.Sleep(time.Second), check(`$("#body").innerText.includes("Draw 1 of")`),
		click("#play"), until(`/Draw [4-9] of/.test($("#body").innerText)`), click("#back"), paused,
		open(address+"?lang=en&view=draws&draw=200"), shows("#body", "Draw 200 of"), click("#seed"), shows("#body", "Draw 1 of"),
		open(address+"?lang=en&view=draws&draw=200&mu=0"), shows("#notice", "mu=0"), check(`onScreen("#tab-draws")`),
		click("#reset"), shows("#body", "Draw 1 of"), check(`$("#notice").innerText == ""`),
	)
}

func TestALimitStaysWithItsProblem(t *testing.T) {
	t.Parallel()
	address, _ := serve(t, "never")
	noVerdict := until(`document.body.ariaBusy == "false" && /Round/.test($("#body").innerText) && !/Verdict/.test($("#body").innerText)`)
	perform(t, browser(t), chromedp.EmulateViewport(390, 740),
		open(address+"?lang=en&view=active&problem=aeb&model=linear&limit=18"), shows("#body", "Verdict: below"),
		check(`onScreen("#limit") && onScreen("#body p") && $("#body p").innerText.startsWith("Verdict")`),
		slide("#problem-menu", "braking"), noVerdict, slide("#limit", "-1"), shows("#body", "the limit of 10%"),
		click("#no-limit"), noVerdict,
	)
}
