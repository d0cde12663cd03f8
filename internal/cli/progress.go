package cli

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/brakerisk/brakerisk/internal/words"
)

// progressBar redraws one line of a terminal. Quick work never shows it.
type progressBar struct {
	out      io.Writer
	language words.Language

	mu           sync.Mutex
	start, drawn time.Time
	first        int // the work done at the start
}

func (b *progressBar) show(done, total int) {
	const width = 30
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.start.IsZero() || done <= b.first {
		b.start, b.first = time.Now(), done
	}
	elapsed := time.Since(b.start)
	if elapsed < 300*time.Millisecond || time.Since(b.drawn) < 100*time.Millisecond {
		return
	}
	b.drawn, total = time.Now(), max(total, done)
	left := time.Duration(float64(elapsed) * float64(total-done) / float64(done-b.first)).Round(time.Second)
	filled := width * done / total
	fmt.Fprintf(b.out, "\r%s%s %s\x1b[K", strings.Repeat("█", filled), strings.Repeat("░", width-filled),
		b.language.T("{1} of {2}, about {3} left", words.Count(done), words.Count(total), left.String()))
}

// clear may be called on a nil bar.
func (b *progressBar) clear() {
	if b != nil && !b.drawn.IsZero() {
		fmt.Fprint(b.out, "\r\x1b[K")
		b.drawn = time.Time{}
	}
}
