//go:build js

// Wasm is the page's program in a browser. It offers web.Answer as answer(query, wishes, reply),
// which calls reply with the view as JSON, or with null, and returns a function that gives up.
package main

import (
	"context"
	"runtime/debug"
	"syscall/js"
	"time"

	"github.com/brakerisk/brakerisk/internal/classroom/web"
)

func main() {
	debug.SetGCPercent(400) // there is one thread, so collecting garbage holds up a slider
	js.Global().Set("answer", js.FuncOf(answer))
	select {}
}

func answer(_ js.Value, args []js.Value) any {
	query, wishes, reply := args[0].String(), args[1].String(), args[2]
	ctx, cancel := context.WithCancel(context.Background())
	giveUp := js.FuncOf(func(js.Value, []js.Value) any {
		cancel()
		return nil
	})
	go func() {
		view, err := web.Answer(&pausing{ctx, time.Now()}, query, wishes)
		giveUp.Release()
		if err != nil {
			reply.Invoke(nil)
			return
		}
		reply.Invoke(string(view))
	}()
	return giveUp
}

// pausing lets the browser draw and take clicks, on a site that allows no worker. Long
// work often asks its context whether to go on, and that is where it pauses.
type pausing struct {
	context.Context
	since time.Time
}

func (p *pausing) Err() error {
	const longestSpell = 80 * time.Millisecond
	if time.Since(p.since) > longestSpell {
		time.Sleep(time.Millisecond)
		p.since = time.Now()
	}
	return p.Context.Err()
}
