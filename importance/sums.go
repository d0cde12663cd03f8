package importance

import (
	"math"
	"slices"
	"sync"
)

// weightSum holds Σw and Σw² in units of exp(logUnit), which follows the
// largest weight, so that neither sum overflows or vanishes.
type weightSum struct {
	count                 int
	logUnit, sum, squares float64
}

func sumWeights(weights []splitWeight) weightSum {
	s := weightSum{count: len(weights), logUnit: math.Inf(-1)}
	for _, w := range weights {
		if w.exponent > s.logUnit {
			s.logUnit = w.exponent
		}
	}
	for _, split := range weights {
		w := split.in(s.logUnit)
		s.sum += w
		s.squares += w * w
	}
	return s
}

// in restates the sums in a unit at least as large.
func (s weightSum) in(logUnit float64) weightSum {
	if s.count == 0 {
		return weightSum{logUnit: logUnit}
	}
	factor := math.Exp(s.logUnit - logUnit)
	return weightSum{s.count, logUnit, s.sum * factor, s.squares * factor * factor}
}

func (s *weightSum) merge(other weightSum) {
	if other.count == 0 {
		return
	}
	if s.count == 0 || other.logUnit > s.logUnit {
		*s, other = other, *s
	}
	other = other.in(s.logUnit)
	s.count, s.sum, s.squares = s.count+other.count, s.sum+other.sum, s.squares+other.squares
}

// largest keeps the logarithms of the largest weights offered by any goroutine.
type largest struct {
	mu    sync.Mutex
	keep  int
	floor float64 // nothing at or below this can be among them
	logs  []float64
}

func newLargest(keep int) *largest { return &largest{keep: keep, floor: math.Inf(-1)} }

func (l *largest) offer(weights []splitWeight) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, w := range weights {
		if w.exponent > l.floor { // log w is less still
			l.logs = append(l.logs, w.log())
		}
	}
	if len(l.logs) >= 2*l.keep {
		l.floor = l.sorted()[0]
	}
}

// sorted drops all but the largest and returns them in rising order.
func (l *largest) sorted() []float64 {
	slices.Sort(l.logs)
	l.logs = slices.Delete(l.logs, 0, max(0, len(l.logs)-l.keep))
	return l.logs
}
