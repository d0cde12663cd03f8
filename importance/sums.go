package importance

import (
	"math"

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
