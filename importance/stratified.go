package importance

import (
	"cmp"
	"context"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/scenario"
)

// Stratified cuts a space of two inputs into strata of known mass, and adds up
// mass × hit rate over them.
//
// A pilot simulates the corners of the strata. One whose corners agree is
// probably all safe or all dangerous, and gets two draws. The others are cut
// finer, and share the rest by mass (Neyman allocation). The estimate is
// unbiased whatever the corners say.
func Stratified(ctx context.Context, e Experiment, space scenario.Space) (Estimate, error) {
	failure := cmp.Or(e.checkRate(space, MinSimulations), space.Check(2))
	if failure != nil {
		return Estimate{}, failure
	}
	run := e.newRuns(1)
	hit := func(first, second float64) bool {
		space.At([]float64{first, second}, run[0].Inputs)
		if failure == nil {
			failure = e.Simulate(ctx, run)
		}
		return e.hit(&run[0])
	}
	boxes, needs, pilot := cutStrata(hit, e.Simulations/2)
	floats.CumSum(needs, needs)
	draws := e.Simulations - pilot
	spare, given := draws-2*len(boxes), 0

	rng := maths.Stream(e.Seed, "stratified", 0)
	var total strata
	for i, b := range boxes {
		extra := int(float64(spare)*(needs[i]/needs[len(needs)-1])) - given
		given += extra
		n, mass, hits := float64(2+extra), b.mass(), 0.0
		for j := 0; j < 2+extra && failure == nil; j++ {
			if hit(b.first.draw(rng), b.second.draw(rng)) {
				hits++
			}
			e.show(run[0], mass/n*float64(draws))
		}
		rate := hits / n
		total.hits += int(hits)
		// A stratum's variance is known only as well as its rarer outcome is counted.
		total.add(mass*rate, mass*mass*rate*(1-rate)/(n-1), max(1, min(n-1, 2*hits, 2*(n-hits))))
	}
	return total.estimate(draws, e.Simulations), failure
}

// cutStrata starts from one box and keeps halving the heaviest box whose
// corners disagree. A box's need for draws is its mass if they disagree, else 0.
func cutStrata(hit func(first, second float64) bool, budget int) (boxes []box, needs []float64, simulations int) {
	const mostBoxes = 5000
	dangerous := map[[2]float64]bool{}
	need := func(b box) float64 {
		count := 0
		for _, corner := range [][2]float64{{b.first.from, b.second.from}, {b.first.from, b.second.to}, {b.first.to, b.second.from}, {b.first.to, b.second.to}} {
			if _, known := dangerous[corner]; !known {
				dangerous[corner] = hit(corner[0], corner[1])
			}
			if dangerous[corner] {
				count++
			}
		}
		if count == 0 || count == 4 {
			return 0
		}
		return b.mass()
	}
	whole := band{-endScore, endScore}
	boxes = []box{{whole, whole}}
	needs = []float64{need(boxes[0])}
	if needs[0] == 0 {
		return boxes, []float64{1}, len(dangerous)
	}
	for len(dangerous)+2*len(boxes) < budget && len(boxes) < mostBoxes {
		i := floats.MaxIdx(needs)
		lower, upper := boxes[i].halves()
		boxes[i], needs[i] = lower, need(lower)
		boxes, needs = append(boxes, upper), append(needs, need(upper))
	}
	return boxes, needs, len(dangerous)
}

// box is a stratum: a band of each input.
type box struct{ first, second band }

func (b box) mass() float64 { return b.first.mass() * b.second.mass() }

func (b box) halves() (lower, upper box) {
	lower, upper = b, b
	if b.first.to-b.first.from > b.second.to-b.second.from {
		lower.first.to = (b.first.from + b.first.to) / 2
		upper.first.from = lower.first.to
	} else {
		lower.second.to = (b.second.from + b.second.to) / 2
		upper.second.from = lower.second.to
	}
	return lower, upper
}

// band is a range of normal scores. One that ends at ±endScore is open.
type band struct{ from, to float64 }

const endScore = 7

func massAbove(score float64) float64 {
	switch score {
	case -endScore:
		return 1
	case endScore:
		return 0
	}
	return scenario.Below(-score)
}

func (b band) mass() float64 { return massAbove(b.from) - massAbove(b.to) }

func (b band) draw(rng *rand.Rand) float64 {
	return -scenario.ScoreOf(massAbove(b.from) - b.mass()*rng.Float64())
}
