package scenario

import (
	"math"
	"math/rand/v2"
)

// Curve is a population with one input x and a noisy, wavy outcome y. It is
// made up, to have a model that can be drawn as a line.
func Curve() (x, y []float64) {
	const size, noise = 5000, 0.6
	rng := rand.New(rand.NewPCG(1, 1)) // the population is always the same
	for i := range size {
		x = append(x, 10*(float64(i)+0.5)/size)
		y = append(y, CurveMean(x[i])+noise*rng.NormFloat64())
	}
	return x, y
}

// CurveMean is y without its noise: two hills, and valleys at 0.
func CurveMean(x float64) float64 { return (1.2 + x/6) * math.Pow(math.Sin(math.Pi*x/5), 6) }
