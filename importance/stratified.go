package importance

import (
	"context"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// MinSimulations is the least that Stratified, Control and Tuned can work with.
const MinSimulations = 40

// Stratified cuts the prior into strata of known mass, and adds up
// mass × hit rate over them.
//
// A pilot simulates the corners of the strata. One whose corners agree is
// probably all safe or all dangerous, and gets two draws. The others are cut
// finer, and share the rest by mass (Neyman allocation). The estimate is
// unbiased whatever the corners say.
func Stratified(ctx context.Context, e Experiment) (Estimate, error) {
	boxes, needs, pilot := cutStrata(e)
	floats.CumSum(needs, needs)
	spare, given := e.Simulations-pilot-2*len(boxes), 0

	rng := Stream(e.Seed, "stratified", 0)
	total := strata{Estimate: Estimate{Simulations: e.Simulations, Draws: e.Simulations - pilot}}
	for i, b := range boxes {
		extra := int(float64(spare)*(needs[i]/needs[len(needs)-1])) - given
		given += extra
		n, mass, hits := float64(2+extra), b.mass(), 0.0
		for j := range 2 + extra {
			if j%BlockSize == 0 && ctx.Err() != nil {
				return Estimate{}, ctx.Err()
			}
			hits += e.outcome(e.Prior.At(b.gap.draw(rng), b.speed.draw(rng)), mass/n*float64(total.Draws))
		}
		rate := hits / n
		total.Hits += int(hits)
		// A stratum's variance is known only as well as its rarer outcome is counted.
		total.add(mass*rate, mass*mass*rate*(1-rate)/(n-1), max(1, min(n-1, 2*hits, 2*(n-hits))))
	}
	return total.estimate(), nil
}

// cutStrata starts from one box and keeps halving the heaviest box whose
// corners disagree. A box's need for draws is its mass if they disagree, else 0.
func cutStrata(e Experiment) (boxes []box, needs []float64, simulations int) {
	const mostBoxes = 5000
	dangerous := map[[2]float64]bool{}
	need := func(b box) float64 {
		count := 0
		for _, corner := range [][2]float64{{b.gap.from, b.speed.from}, {b.gap.from, b.speed.to}, {b.gap.to, b.speed.from}, {b.gap.to, b.speed.to}} {
			if _, known := dangerous[corner]; !known {
				dangerous[corner] = e.Margin(e.Prior.At(corner[0], corner[1])) < 0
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
	for len(dangerous)+2*len(boxes) < e.Simulations/2 && len(boxes) < mostBoxes {
		i := floats.MaxIdx(needs)
		lower, upper := boxes[i].halves()
		boxes[i], needs[i] = lower, need(lower)
		boxes, needs = append(boxes, upper), append(needs, need(upper))
	}
	return boxes, needs, len(dangerous)
}

// box is a stratum: a band of gaps times a band of speeds.
type box struct{ gap, speed band }

func (b box) mass() float64 { return b.gap.mass() * b.speed.mass() }

func (b box) halves() (lower, upper box) {
	lower, upper = b, b
	if b.gap.to-b.gap.from > b.speed.to-b.speed.from {
		lower.gap.to = (b.gap.from + b.gap.to) / 2
		upper.gap.from = lower.gap.to
	} else {
		lower.speed.to = (b.speed.from + b.speed.to) / 2
		upper.speed.from = lower.speed.to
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
	return distuv.UnitNormal.CDF(-score)
}

func (b band) mass() float64 { return massAbove(b.from) - massAbove(b.to) }

func (b band) draw(rng *rand.Rand) float64 {
	return -distuv.UnitNormal.Quantile(massAbove(b.from) - b.mass()*rng.Float64())
}
