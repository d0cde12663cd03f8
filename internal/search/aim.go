package search

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/brakerisk/brakerisk/internal/learn"
	"github.com/brakerisk/brakerisk/internal/maths"
)

// trialSize is that of a pool that only shows how a real one would turn out.
const trialSize = 1500

// aim is the cross-entropy method, run on the model: it fits the mixture to the
// candidates that are unusual or in doubt, and repeats that until it draws enough of
// them. That costs predictions, not simulations.
func (s *Space) aim(h maths.Mixture, look func(*Pool) *Outlook, rng *rand.Rand) maths.Mixture {
	const (
		mostSteps         = 10
		farther           = 1.5     // than the widened prior, to find a danger 9 deviations out
		fewest, tempering = 40, 0.7 // while the ESS is less, a root of the masses takes a shorter step
		goodEnough        = 0.15    // the ESS, as a share of the trial pool; each step settles for less
	)
	for step := range mostSteps {
		p, scores := s.draw(s.mixture(h, farther*s.widening(), 1, trialSize), 1, rng)
		o := look(p)
		// With nothing unusual yet, the doubt leads. With no model, the masses at least lead to the subset.
		matters := func(i int) float64 { return o.unusual(i) + o.byRank(i) }
		parts := []Part{{1, o.within(lastReach, matters)}, {0, o.within(lastReach, o.doubt)}, p.ByWeight(0)}
		weights := p.Mix(parts...)
		if weights == nil {
			continue
		}
		reached := ess(weights)
		for tries := 0; ess(weights) < fewest && tries < mostSteps; tries++ {
			for i, mass := range p.Mass {
				p.Mass[i] = math.Pow(mass, tempering)
			}
			weights = p.Mix(parts...)
		}
		h = fitMixture(scores, weights, rng)
		if reached > goodEnough*trialSize/float64(1+step) {
			break
		}
	}
	return h
}

// ess is (Σw)²/Σw².
func ess(weights []float64) float64 { return math.Pow(floats.Sum(weights)/floats.Norm(weights, 2), 2) }

// fitMixture parts weighted scores among centres that lie far apart (k-means++), and
// fits a component to each part. There are as many as the points can bear.
func fitMixture(scores learn.Matrix, weights []float64, rng *rand.Rand) (h maths.Mixture) {
	const (
		sampleSize, mostComponents  = 400, 8 // more would take longer than the predictions
		pointsPerInput, leastPoints = 6, 3   // of a component: on average, and at least
		apart                       = 1e-9   // keeps the centres' chances above 0
	)
	sample, points := learn.Pick(scores, Resample(weights, sampleSize)), min(ess(weights), sampleSize)
	columns := learn.Transposed(sample)
	count := min(1+int(points)/pointsPerInput/len(columns), mostComponents)
	nearest, part := slices.Repeat([]float64{1 / apart}, sampleSize), make([]int, sampleSize)
	for k := range count {
		centre := sample[int(distuv.NewCategorical(nearest, rng).Rand())]
		for i, z := range sample {
			distance := apart + math.Pow(floats.Distance(z, centre, 2), 4)
			if distance < nearest[i] {
				nearest[i], part[i] = distance, k
			}
		}
	}
	for k := range count {
		members := make([]float64, sampleSize)
		for i := range part {
			if part[i] == k {
				members[i] = 1
			}
		}
		if floats.Sum(members) >= leastPoints {
			h = append(h, fitComponent(columns, members, points))
		}
	}
	return h
}

// fitComponent takes the weighted mean and deviation of each score. It keeps the
// prior's 0 and 1 where the points could differ from them by chance: of many inputs
// most do not matter, and noise in each would add up.
func fitComponent(columns learn.Matrix, weights []float64, points float64) maths.Component {
	const (
		significant = 2.5 // × log(inputs) is a squared deviation that the largest of them seldom has
		// Scores crowd against a boundary, and a component that thin would give huge masses beyond it.
		broader, thinnest = 1.7, 0.01
	)
	c := maths.NewComponent(stat.Mean(weights, nil), len(columns), 1)
	chance := significant * math.Log(float64(len(columns))) / (points * c.Share)
	for j, column := range columns {
		mean, variance := stat.PopMeanVariance(column, weights)
		sd := math.Sqrt(max(variance, 0)) + thinnest
		if mean*mean > chance*variance {
			c.Mean[j] = mean
		}
		if math.Pow(math.Log(sd), 2) > chance/2 {
			c.SD[j] = max(sd, min(broader*sd, 1))
		}
	}
	return c
}
