package world

import (
	"math"
	"math/rand/v2"
)

// Curve is a made-up population with one input x, from 0 to 10, so that a model of it can
// be drawn as a line. Its outcome y has a hill, and a noisy stretch whose mean is 0.
type Curve struct {
	Noise  float64 // a factor on the noise
	Offset float64 // added to every y
	Signal float64 // the share of the outcomes that stay with their x; the others are shuffled
	// Straight puts the line y = x, with a little noise, in the place of the hill and the stretch.
	Straight bool
}

// The noisy stretch.
const NoisyFrom, NoisyTo = 6.5, 8.5

// Rows are the same for the same Curve.
func (c Curve) Rows() (x, y []float64) {
	const size = 2000
	rng := rand.New(rand.NewPCG(1, 1))
	for i := range size {
		at := 10 * (float64(i) + 0.5) / size
		mean, deviation := c.at(at)
		x = append(x, at)
		y = append(y, c.Offset+mean+c.Noise*deviation*rng.NormFloat64())
	}
	moved := rng.Perm(size)[:int(math.Round((1-c.Signal)*size))]
	rng.Shuffle(len(moved), func(i, j int) { y[moved[i]], y[moved[j]] = y[moved[j]], y[moved[i]] })
	return x, y
}

// at gives the mean of y, and the deviation around it.
func (c Curve) at(x float64) (mean, deviation float64) {
	const top, centre, width, quiet, noisy = 10, 2.5, 0.55, 0.3, 3.5
	if c.Straight {
		return x, math.Sqrt(x / 5)
	}
	mean = top * math.Exp(-math.Pow((x-centre)/width, 2)/2)
	if NoisyFrom < x && x < NoisyTo {
		return mean, noisy
	}
	return mean, quiet
}
