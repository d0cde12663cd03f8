package scenario

import "math"

// Density is the number Factor·e^Exponent. Far out in a tail a density is too
// small for a float64, while one density over another need not be.
type Density struct{ Factor, Exponent float64 }

// Over is d divided by other.
func (d Density) Over(other Density) Density {
	return Density{d.Factor / other.Factor, d.Exponent - other.Exponent}
}

// Plus is the sum of d and other.
func (d Density) Plus(other Density) Density {
	if other.Exponent > d.Exponent {
		d, other = other, d
	}
	return Density{d.Factor + other.Factor*math.Exp(other.Exponent-d.Exponent), d.Exponent}
}

// Value is the plain number.
func (d Density) Value() float64 { return d.Factor * math.Exp(d.Exponent) }

// Log is its natural logarithm.
func (d Density) Log() float64 { return math.Log(d.Factor) + d.Exponent }
