package search

import (
	"math"
	"math/big"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/internal/learn"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/scenario"
)

// Space is the source that draws a new pool for each round. Its M candidates come
// from a mixture h that is aimed at what matters, and have the masses φ/(M·h).
type Space struct {
	inputs
	space  scenario.Space
	within func(inputs []float64) bool
	steps  []float64 // of the lattice, for each input but the first
	// TooRare says that the subset holds too few of the scenarios to be drawn from the prior.
	TooRare bool
}

const (
	replicates = 4 // of a pool; their spread measures its error
	// The prior bounds every mass, and the widened prior keeps the edges in view.
	priorShare, wideShare = 0.1, 0.2
)

// NewSpace prepares a space for sampling. If within is not nil, it must be false
// only of scenarios whose y is 0, and those are never drawn.
func NewSpace(space scenario.Space, within func(inputs []float64) bool) *Space {
	s := &Space{inputs: inputs{nil, largestPool, within != nil}, space: space, within: within, steps: []float64{math.Phi}}
	for j, d := range space.Distributions {
		axis := learn.NewAxis(space.Inputs[j], d)
		choice, is := d.(scenario.Choice)
		if is {
			axis.Values = commonestFirst(choice.Chances())
		}
		s.axes = append(s.axes, axis)
	}
	for n := int64(2); len(s.steps) < len(s.axes); n++ {
		if n != 5 && big.NewInt(n).ProbablyPrime(0) { // √5 is in the golden ratio
			s.steps = append(s.steps, math.Sqrt(float64(n)))
		}
	}
	learn.FindTwins(s.axes, s.sample())
	s.TooRare = within != nil && s.isTooRare()
	return s
}

// sample gives the columns of some random scenarios, always the same.
func (s *Space) sample() learn.Matrix {
	const size = 300 // gives 1 − ρ² to a tenth
	rng, points := maths.Stream(0, "sample", 0), learn.NewMatrix(size, len(s.axes))
	for i := range points {
		s.space.At(normals(len(s.axes), rng), points[i])
	}
	return learn.Transposed(points)
}

// Size is without end.
func (s *Space) Size() int { return math.MaxInt }

// Mass implements Source.
func (s *Space) Mass(scenario.Run) float64 { return 0 }

// Heaviest implements Source.
func (s *Space) Heaviest() float64 { return 0 }

// Unknown implements Source.
func (s *Space) Unknown(int) float64 { return 1 }

// Rarity implements Source.
func (s *Space) Rarity(run scenario.Run) float64 { return s.space.Rarity(run.Inputs) }

func (s *Space) pool(aimed maths.Mixture, size int, rng *rand.Rand) *Pool {
	p, _ := s.draw(s.mixture(aimed, s.widening(), replicates, size), replicates, rng)
	return p
}

// mixture joins the aimed one, the prior and the prior widened, for a pool of about size
// candidates. Its shares are counts of candidates, so its density is M·h.
func (s *Space) mixture(aimed maths.Mixture, widening float64, replicates, size int) maths.Mixture {
	width := len(s.axes)
	h := maths.Mixture{maths.NewComponent(priorShare, width, 1), maths.NewComponent(wideShare, width, widening)}
	for _, component := range aimed {
		component.Share *= 1 - priorShare - wideShare
		h = append(h, component)
	}
	for k := range h {
		h[k].Share = float64(replicates) * math.Ceil(h[k].Share*float64(size/replicates))
	}
	return h
}

// draw makes a pool from a mixture. It returns the scores too, row by row.
func (s *Space) draw(h maths.Mixture, replicates int, rng *rand.Rand) (p *Pool, scores learn.Matrix) {
	for range replicates {
		for _, component := range h {
			scores = append(scores, s.lattice(component, int(component.Share)/replicates, rng)...)
		}
	}
	p = s.candidates(h, scores)
	p.replicates = replicates
	return p, scores
}

// candidates gives the scenarios of some scores, with the masses that they would have in a pool from h.
func (s *Space) candidates(h maths.Mixture, scores learn.Matrix) *Pool {
	prior, points := maths.Standard(len(s.axes)), learn.NewMatrix(len(scores), len(s.axes))
	mass, wide := make([]float64, len(scores)), make([]float64, len(scores))
	for i, z := range scores {
		weight := s.space.Balanced(z, points[i])
		if s.within == nil || s.within(points[i]) {
			ratio := prior.Density(z).Over(h.Density(z)).Value()
			mass[i], wide[i] = weight*ratio, ratio*s.widened(floats.Dot(z, z))
		}
	}
	p := s.newPool(learn.Transposed(points), mass)
	p.wide = wide
	for _, component := range h {
		p.count += component.Share
	}
	return p
}

// lattice draws scores from a component along a lattice that is shifted at random.
// Each point is truly random, but together they are far more even than independent ones.
func (s *Space) lattice(component maths.Component, count int, rng *rand.Rand) (scores learn.Matrix) {
	const edge = 1e-16 // keeps a score finite
	steps, place := append([]float64{1 / float64(count)}, s.steps...), component.Placer()
	var shift []float64
	for range s.axes {
		shift = append(shift, rng.Float64())
	}
	scores = learn.NewMatrix(count, len(shift))
	for i, z := range scores {
		for j := range z {
			_, fraction := math.Modf(shift[j] + float64(i)*steps[j])
			z[j] = scenario.ScoreOf(max(fraction, edge))
		}
		place(z)
	}
	return scores
}
