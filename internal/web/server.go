// Package web serves the classroom page. Every number and picture on it comes
// from the same studies and reports as those of the command line.
package web

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"runtime"
	"time"

	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

//go:embed page.html page.js page.css
var files embed.FS

// Bounds on the work that visitors can cause.
const (
	mostSamples = 1_000_000
	mostWaiting = 200
	longestWork = 30 * time.Second
)

type server struct {
	language         words.Language
	admitted, active chan struct{} // semaphores: requests let in, and those being computed
}

// NewServer makes the server. With no language, each browser's own is used.
func NewServer(language words.Language) *http.Server {
	s := &server{language, make(chan struct{}, mostWaiting), make(chan struct{}, runtime.GOMAXPROCS(0))}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", s.page)
	mux.HandleFunc("GET /view", s.view)
	mux.Handle("GET /page.js", http.FileServerFS(files))
	mux.Handle("GET /page.css", http.FileServerFS(files))
	mux.HandleFunc("GET /report.css", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/css; charset=utf-8")
		io.WriteString(w, tables.Style)
	})
	return &http.Server{
		ReadTimeout: 10 * time.Second, WriteTimeout: 2 * longestWork, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 1 << 16,
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Security-Policy", "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:")
			w.Header().Set("X-Content-Type-Options", "nosniff")
			mux.ServeHTTP(w, r)
		}),
	}
}

// view answers a change of the controls.
func (s *server) view(w http.ResponseWriter, r *http.Request) {
	result, status := s.compute(r.Context(), s.parse(r))
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.Encode(result) // it fails only if the visitor has gone
}

// compute waits for a free core. Work stops when its request is abandoned.
func (s *server) compute(ctx context.Context, q query) (view, int) {
	if message, bad := errors.AsType[words.Message](q.err); bad {
		return view{Error: q.language.Say(message)}, http.StatusBadRequest
	}
	busy := view{Error: q.language.T("The server is busy. Try again in a moment.")}
	select {
	case s.admitted <- struct{}{}:
		defer func() { <-s.admitted }()
	default:
		return busy, http.StatusServiceUnavailable
	}
	ctx, cancel := context.WithTimeout(ctx, longestWork)
	defer cancel()
	select {
	case s.active <- struct{}{}:
		defer func() { <-s.active }()
	case <-ctx.Done():
		return busy, http.StatusServiceUnavailable
	}
	result, err := q.run(ctx)
	if message, bad := errors.AsType[words.Message](err); bad {
		return view{Error: q.language.Say(message)}, http.StatusBadRequest
	} else if err != nil {
		return busy, http.StatusServiceUnavailable
	}
	return result, http.StatusOK
}
