package importance

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
)

// weightSum holds Σw and Σw² in units of exp(logUnit), which follows the
// largest weight, so that neither sum overflows or vanishes.
type weightSum struct {
	count                 int
	logUnit, sum, squares float64
}

// batch holds the weights of a few draws, as w = exp(exponent)/(1 + exp(fold)).
type batch struct {
	count            int
	exponents, folds [batchSize]float64
}

const batchSize = 1024

// drain sums the batch, offers its weights to the tails, and empties it.
func (b *batch) drain(tails ...*largest) weightSum {
	exponents, folds := b.exponents[:b.count], b.folds[:b.count]
	b.count = 0
	logUnit := math.Inf(-1)
	for _, exponent := range exponents {
		if exponent > logUnit {
			logUnit = exponent
		}
	}
	expEach(folds)
	for _, tail := range tails {
		tail.offer(exponents, folds, logUnit)
	}
	floats.AddConst(-logUnit, exponents)
	expEach(exponents)
	var sum, squares float64
	for i, numerator := range exponents {
		w := numerator / (1 + folds[i])
		sum, squares = sum+w, squares+w*w
	}
	return weightSum{len(exponents), logUnit, sum, squares}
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

// offer takes the weights exp(exponents[i])/(1 + seconds[i]), none above exp(top).
func (l *largest) offer(exponents, seconds []float64, top float64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if top <= l.floor {
		return
	}
	for i, exponent := range exponents {
		if exponent > l.floor {
			l.logs = append(l.logs, exponent-math.Log1p(seconds[i]))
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
