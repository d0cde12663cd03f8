package active

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/scenario"
)

// Space is the source that deals a new table for each round. Its rows come from
// a mixture h that is aimed at what matters, and have the masses φ/(M·h).
type Space struct {
	space scenario.Space
	steps []float64 // of the lattice, for each input
}

// NewSpace prepares a space for sampling.
func NewSpace(space scenario.Space) *Space {
	s := &Space{space: space, steps: []float64{0, math.Phi}}
	for n := int64(2); len(s.steps) < len(space.Inputs); n++ {
		if n != 5 && big.NewInt(n).ProbablyPrime(0) { // √5 is in the golden ratio
			s.steps = append(s.steps, math.Sqrt(float64(n)))
		}
	}
	return s
}

// Inputs implements Source.
func (s *Space) Inputs() []scenario.Input { return s.space.Inputs }

// Size is without end.
func (s *Space) Size() int { return math.MaxInt }

func (s *Space) unknown(int) float64 { return 1 }

func (s *Space) rarity(run scenario.Run) float64 { return s.space.Rarity(run.Inputs) }

func (s *Space) edge(run scenario.Run, mass float64) float64 {
	return mass * widened(s.rarity(run), s.width())
}

func (s *Space) width() int { return len(s.space.Inputs) }

// poolSize weighs the pool's own error against time, which each input adds to.
func (s *Space) poolSize() int { return min(16384, 400_000/s.width()) }

func (s *Space) typical() []float64 {
	inputs := make([]float64, s.width())
	s.space.At(make([]float64, s.width()), inputs)
	return inputs
}

// scouts come from the widened prior. They only train the model.
func (s *Space) scouts(count int, rng *rand.Rand) (draws []Draw) {
	p, _ := s.deal(importance.Mixture{importance.NewBell(1, s.width(), widening(s.width()))}, 1, count, rng)
	for i := range count {
		draws = append(draws, Draw{Run: p.run(i), Chance: 1, Scout: true})
	}
	return draws
}

func (s *Space) pool(aimed importance.Mixture, stage stage, rng *rand.Rand) *pool {
	const deals = 4
	h, size := s.guarded(aimed), s.poolSize()
	switch {
	case stage == piloting:
		h, size = importance.Standard(s.width()), size/4
	case stage == learned && s.width() <= 2: // a lattice covers two inputs very evenly
		size /= 2
	}
	p, _ := s.deal(h, deals, size, rng)
	return p
}

// guarded mixes in the prior, which bounds every mass, and the widened prior,
// which keeps the edges in view.
func (s *Space) guarded(aimed importance.Mixture) importance.Mixture {
	h := slices.Clone(aimed)
	for k := range h {
		h[k].Share *= 0.7
	}
	return append(h, importance.NewBell(0.1, s.width(), 1), importance.NewBell(0.2, s.width(), widening(s.width())))
}

// deal makes a pool of about size candidates from h, and returns their scores too.
// Each bell of each deal gets a lattice, shifted at random: its points are each
// truly random, but together far more even than independent ones.
func (s *Space) deal(h importance.Mixture, deals, size int, rng *rand.Rand) (*pool, [][]float64) {
	h = slices.Clone(h)
	counts, shares := make([]float64, len(h)), 0.0
	for _, bell := range h {
		shares += bell.Share
	}
	for k, bell := range h {
		counts[k] = math.Ceil(bell.Share / shares * float64(size/deals))
	}
	for k := range h {
		h[k].Share = counts[k] / floats.Sum(counts)
	}
	size = deals * int(floats.Sum(counts))

	width, prior := s.width(), importance.Standard(s.width())
	p := &pool{columns: make([][]float64, width), mass: make([]float64, size), edge: make([]float64, size), order: make([]int32, size), deals: deals}
	for j := range p.columns {
		p.columns[j] = make([]float64, size)
	}
	scores, room := make([][]float64, 0, size), make([]float64, size*width)
	point, inputs, steps := make([]float64, width), make([]float64, width), slices.Clone(s.steps)
	for range deals {
		for k, bell := range h {
			place := bell.Placer()
			for j := range point {
				point[j] = rng.Float64()
			}
			steps[0] = 1 / counts[k]
			point[0] *= steps[0]
			for range int(counts[k]) {
				i := len(scores)
				z := room[i*width:][:width]
				for j := range z {
					z[j] = scenario.ScoreOf(min(max(point[j], 1e-16), 1-1e-16))
					point[j] += steps[j] - math.Floor(point[j]+steps[j])
				}
				place(z)
				s.space.At(z, inputs)
				for j, value := range inputs {
					p.columns[j][i] = value
				}
				p.mass[i] = max(importance.Weight(prior, h, z).Value()/float64(size), 1e-250)
				p.edge[i], p.order[i], scores = p.mass[i]*widened(floats.Dot(z, z), width), int32(i), append(scores, z)
			}
		}
	}
	return p, scores
}
