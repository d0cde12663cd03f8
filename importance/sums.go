package importance

import (
	"math"
	"slices"
	"sync"

	"github.com/brakerisk/brakerisk/scenario"
)

// weightSum holds Σw and Σw² in units of e^unit, which follows the largest
// weight, so that neither sum overflows or vanishes.
type weightSum struct {
	count              int
	unit, sum, squares float64
}

// ESS is (Σw)²/Σw²: how many equal weights would be as precise.
func (s weightSum) ESS() float64 { return s.sum * s.sum / s.squares }

// collapsed reports whether so few weights hold the sum that its spread is not known. Uneven
// weights need a larger ESS than equal ones, as still heavier ones may not have been drawn.
func (s weightSum) collapsed() bool {
	const healthy, uneven = 50, 0.5
	return s.ESS() < Enough || s.ESS() < min(healthy, uneven*float64(s.count))
}

func (s *weightSum) add(weights ...scenario.Density) {
	for _, weight := range weights {
		if s.count == 0 || weight.Exponent > s.unit {
			*s = s.in(weight.Exponent)
		}
		w := weight.Factor * math.Exp(weight.Exponent-s.unit)
		s.count, s.sum, s.squares = s.count+1, s.sum+w, s.squares+w*w
	}
}

// in restates the sums in a unit at least as large.
func (s weightSum) in(unit float64) weightSum {
	if s.count == 0 {
		return weightSum{unit: unit}
	}
	factor := math.Exp(s.unit - unit)
	return weightSum{s.count, unit, s.sum * factor, s.squares * factor * factor}
}

func (s weightSum) plus(other weightSum) weightSum {
	if other.count == 0 {
		return s
	}
	if s.count == 0 || other.unit > s.unit {
		s, other = other, s
	}
	other = other.in(s.unit)
	return weightSum{s.count + other.count, s.unit, s.sum + other.sum, s.squares + other.squares}
}

// heaviest keeps the logarithms of the largest weights offered by any goroutine.
type heaviest struct {
	mu    sync.Mutex
	keep  int
	floor float64 // nothing at or below this can be among them
	logs  []float64
}

func newHeaviest(keep int) *heaviest { return &heaviest{keep: keep, floor: math.Inf(-1)} }

func (h *heaviest) offer(weights []scenario.Density) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, w := range weights {
		// log f ≤ f − 1 rules most out without a logarithm.
		if w.Factor-1+w.Exponent > h.floor && w.Log() > h.floor {
			h.logs = append(h.logs, w.Log())
		}
	}
	if len(h.logs) >= 2*h.keep {
		h.floor = h.sorted()[0]
	}
}

// sorted drops all but the largest and returns them in rising order.
func (h *heaviest) sorted() []float64 {
	slices.Sort(h.logs)
	h.logs = slices.Delete(h.logs, 0, max(0, len(h.logs)-h.keep))
	return h.logs
}
