//go:build !js

package web

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"runtime"
	"time"

	"github.com/brakerisk/brakerisk/internal/words"
)

// Bounds on the work that visitors can cause.
const (
	mostWaiting = 200
	longestWork = 30 * time.Second
	longestWait = 3 * time.Minute
)

type server struct {
	language words.Language
	// Semaphores: the requests let in, and those being worked out. Quick parts
	// have a lane of their own, so that no slider waits for someone's lesson.
	admitted, quick, slow chan struct{}
	answer                func(ctx context.Context, query, wishes string) ([]byte, error)
}

// NewServer makes the server. With no language, each browser's own is used.
func NewServer(language words.Language) *http.Server {
	return &http.Server{
		ReadTimeout: 10 * time.Second, WriteTimeout: longestWait + 2*longestWork, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 1 << 16,
		Handler: newServer(language).handler(),
	}
}

func newServer(language words.Language) *server {
	cores := runtime.GOMAXPROCS(0)
	return &server{language, make(chan struct{}, mostWaiting), make(chan struct{}, cores), make(chan struct{}, cores), Answer}
}

func (s *server) handler() http.Handler {
	page, mux := Page(nil, ""), http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		io.WriteString(w, page) // it fails only if the visitor has gone
	})
	mux.HandleFunc("GET /view", s.view)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		mux.ServeHTTP(w, r)
	})
}

// view waits for a free core. Work stops when its request is abandoned. The
// front end asks again if the server was busy.
func (s *server) view(w http.ResponseWriter, r *http.Request) {
	lane := s.slow
	if parse(r.URL.RawQuery, "").part == 0 {
		lane = s.quick
	}
	select {
	case s.admitted <- struct{}{}:
		defer func() { <-s.admitted }()
	default:
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	select {
	case lane <- struct{}{}:
		defer func() { <-lane }()
	case <-time.After(longestWait):
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	case <-r.Context().Done():
		return
	}
	ctx, cancel := context.WithTimeout(r.Context(), longestWork)
	defer cancel()
	view, err := s.answer(ctx, r.URL.RawQuery, cmp.Or(string(s.language), r.Header.Get("Accept-Language")))
	if err != nil {
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Write(view)
}
