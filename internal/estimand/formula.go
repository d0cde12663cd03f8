package estimand

import "math"

// Formula is the function h that turns the totals t into the target θ.
type Formula interface {
	// Size is how many totals it reads, which is the length of y.
	Size() int
	// Value is θ = h(t).
	Value(totals []float64) float64
	// Gradient is g = ∇h(t).
	Gradient(totals []float64) []float64
}

// scaled is a single total, times this factor.
type scaled float64

func (scaled) Size() int                      { return 1 }
func (c scaled) Value(t []float64) float64    { return float64(c) * t[0] }
func (c scaled) Gradient([]float64) []float64 { return []float64{float64(c)} }

// quotient is the first of so many totals over the last.
type quotient int

func (n quotient) Size() int                 { return int(n) }
func (n quotient) Value(t []float64) float64 { return t[0] / t[n-1] }

func (n quotient) Gradient(t []float64) []float64 {
	g := make([]float64, n)
	g[0] = 1 / t[n-1]
	g[n-1] = -t[0] / t[n-1] / t[n-1]
	return g
}

// line is the least-squares slope of y on x, from the totals of y, xy, x, x² and 1.
type line struct{}

func (line) Size() int { return 5 }

func (line) Value(t []float64) float64 {
	const rounding = 1e-13 // an x that varies less is constant
	y, xy, x, xx, one := t[0], t[1], t[2], t[3], t[4]
	if one*xx-x*x <= rounding*x*x {
		return math.NaN()
	}
	return (one*xy - x*y) / (one*xx - x*x)
}

func (l line) Gradient(t []float64) []float64 {
	y, xy, x, xx, one := t[0], t[1], t[2], t[3], t[4]
	b, s := l.Value(t), one*xx-x*x
	return []float64{-x / s, one / s, (2*b*x - y) / s, -b * one / s, (xy - b*xx) / s}
}
