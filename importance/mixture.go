package importance

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/scenario"
)

// Bell is a normal distribution of independent scores, as a part of a Mixture.
type Bell struct {
	Share    float64
	Mean, SD []float64
}

// NewBell is centred on 0, with the same deviation in every direction.
func NewBell(share float64, inputs int, sd float64) Bell {
	b := Bell{share, make([]float64, inputs), make([]float64, inputs)}
	floats.AddConst(sd, b.SD)
	return b
}

// Density includes the share. It leaves out the factor 1/√2π of each score,
// which cancels in a weight.
func (b *Bell) Density(scores []float64) scenario.Density {
	volume, squares := 1.0, 0.0
	for j, z := range scores {
		off := (z - b.Mean[j]) / b.SD[j]
		volume, squares = volume*b.SD[j], squares+off*off
	}
	return scenario.Density{Factor: b.Share / volume, Exponent: -squares / 2}
}

// Placer returns a function that turns standard normal numbers, in place, into
// scores from the bell. It mirrors them so that the first runs along the mean.
// A danger's boundary lies across that line, so numbers that are spread evenly
// in their first coordinate give a precise estimate.
func (b Bell) Placer() func(normals []float64) {
	mirror := floats.MulTo(make([]float64, len(b.Mean)), b.Mean, b.SD)
	mirror[0] += math.Copysign(max(floats.Norm(mirror, 2), 1e-9), mirror[0])
	floats.Scale(1/floats.Norm(mirror, 2), mirror)
	return func(normals []float64) {
		along := 2 * floats.Dot(mirror, normals)
		for j, z := range normals {
			normals[j] = b.Mean[j] + b.SD[j]*(z-along*mirror[j])
		}
	}
}

// Mixture is a distribution of scores. Its bells' shares sum to 1.
type Mixture []Bell

// Standard is N(0, I): the prior of every space.
func Standard(inputs int) Mixture { return Mixture{NewBell(1, inputs, 1)} }

// Density is the sum over the bells.
func (m Mixture) Density(scores []float64) scenario.Density {
	sum := m[0].Density(scores)
	for k := 1; k < len(m); k++ {
		term := m[k].Density(scores)
		if term.Exponent > sum.Exponent {
			sum, term = term, sum
		}
		sum.Factor += term.Factor * math.Exp(term.Exponent-sum.Exponent)
	}
	return sum
}
