//go:build js

// Wasm is the page's program in a browser. It offers web.Answer to its worker,
// as answer(query, wishes), which gives the view as JSON, or null.
package main

import (
	"context"
	"runtime/debug"
	"syscall/js"

	"github.com/brakerisk/brakerisk/internal/web"
)

func main() {
	debug.SetGCPercent(400) // there is one thread, so collecting garbage holds up a slider
	js.Global().Set("answer", js.FuncOf(func(_ js.Value, args []js.Value) any {
		view, err := web.Answer(context.Background(), args[0].String(), args[1].String())
		if err != nil {
			return nil
		}
		return string(view)
	}))
	select {}
}
