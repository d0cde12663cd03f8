package maths

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/scenario"
)

// Component is a normal distribution of independent scores, as a part of a Mixture.
type Component struct {
	Share    float64
	Mean, SD []float64
}

// NewComponent is centred on 0, with the same deviation in every direction.
func NewComponent(share float64, inputs int, sd float64) Component {
	c := Component{share, make([]float64, inputs), make([]float64, inputs)}
	floats.AddConst(sd, c.SD)
	return c
}

// Density includes the share. It leaves out the factor 1/√2π of each score,
// which cancels in a weight.
func (c *Component) Density(scores []float64) scenario.Density {
	volume, squares := 1.0, 0.0
	for j, z := range scores {
		off := (z - c.Mean[j]) / c.SD[j]
		volume, squares = volume*c.SD[j], squares+off*off
	}
	return scenario.Density{Factor: c.Share / volume, Exponent: -squares / 2}
}

// Placer returns a function that turns standard normal numbers, in place, into
// scores from the component. It mirrors them so that the first runs along the mean.
// A danger's boundary lies across that line, so numbers that are spread evenly
// in their first coordinate give a precise estimate.
func (c Component) Placer() func(normals []float64) {
	mirror := floats.MulTo(make([]float64, len(c.Mean)), c.Mean, c.SD)
	mirror[0] += math.Copysign(max(floats.Norm(mirror, 2), 1e-9), mirror[0])
	floats.Scale(1/floats.Norm(mirror, 2), mirror)
	return func(normals []float64) {
		along := 2 * floats.Dot(mirror, normals)
		for j, z := range normals {
			normals[j] = c.Mean[j] + c.SD[j]*(z-along*mirror[j])
		}
	}
}

// Mixture is a distribution of scores. Its components' shares sum to 1.
type Mixture []Component

// Standard is N(0, I): the prior of every space.
func Standard(inputs int) Mixture { return Mixture{NewComponent(1, inputs, 1)} }

// Density is the sum over the components.
func (m Mixture) Density(scores []float64) scenario.Density {
	sum := m[0].Density(scores)
	for k := 1; k < len(m); k++ {
		sum = sum.Plus(m[k].Density(scores))
	}
	return sum
}
