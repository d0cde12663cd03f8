//go:build !js

package web

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/brakerisk/brakerisk/internal/words"
)

// Bounds on the work that visitors can cause.
const (
	mostWaiting = 200
	mostKept    = 64
	longestWork = 30 * time.Second
	longestWait = 3 * time.Minute
)

type server struct {
	language words.Language
	// Semaphores: the requests let in, and those being worked out. Quick parts
	// have a lane of their own, so that no slider waits for someone's lesson.
	admitted, quick, slow chan struct{}
	answer                func(ctx context.Context, query, wishes string) ([]byte, error)

	// A class opens one address all at once, so the latest slow views are kept.
	mu     sync.Mutex
	recent []keptView
}

type keptView struct {
	query, wishes string
	json          []byte
}

// NewServer makes the server. With no language, each browser's own is used.
func NewServer(language words.Language) *http.Server {
	return &http.Server{
		ReadTimeout: 10 * time.Second, WriteTimeout: longestWait + 2*longestWork, IdleTimeout: 2 * time.Minute,
		MaxHeaderBytes: 1 << 16, Handler: newServer(language).handler(),
	}
}

func newServer(language words.Language) *server {
	cores := runtime.GOMAXPROCS(0)
	return &server{language: language, admitted: make(chan struct{}, mostWaiting), quick: make(chan struct{}, cores),
		slow: make(chan struct{}, cores), answer: Answer}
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
	lane, answer := s.slow, s.answerOnce
	if parse(r.URL.RawQuery, "").part == 0 {
		lane, answer = s.quick, s.answer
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
	language, _ := words.Match(cmp.Or(string(s.language), r.Header.Get("Accept-Language")))
	view, err := answer(ctx, r.URL.RawQuery, string(language))
	if err != nil {
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Write(view)
}

func (s *server) answerOnce(ctx context.Context, query, wishes string) ([]byte, error) {
	s.mu.Lock()
	recent := s.recent
	s.mu.Unlock()
	if i := slices.IndexFunc(recent, func(v keptView) bool { return v.query == query && v.wishes == wishes }); i >= 0 {
		return recent[i].json, nil
	}
	view, err := s.answer(ctx, query, wishes)
	if err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.recent = append(s.recent[max(len(s.recent)+1-mostKept, 0):], keptView{query, wishes, view})
	}
	return view, err
}
