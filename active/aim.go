package active

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/importance"
)

// aim moves the mixture towards φ·(q + √q), where q is the chance of danger that
// the model predicts; for other targets, towards where the outcome is unusual or
// in doubt. That costs predictions, not simulations.
func (s *Space) aim(aimed importance.Mixture, look func(*pool) (*outlook, error), rng *rand.Rand) (importance.Mixture, error) {
	const mostSteps, enoughESS = 12, 60
	for step := range mostSteps {
		p, scores := s.deal(s.guarded(aimed), 1, min(1024*s.width(), s.poolSize()/4), rng)
		o, err := look(p)
		if err != nil {
			return nil, err
		}
		weights, inSight := wanted(o)
		if weights == nil {
			return aimed, nil
		}
		ess := essOf(weights)
		// While a few points hold all the weight, roots of the weights take a shorter step.
		for tries := 0; essOf(weights) < enoughESS && tries < 12; tries++ {
			for i, w := range weights {
				weights[i] = math.Pow(w, 0.7)
			}
		}
		aimed = fitMixture(scores, normalised(weights), rng)
		if inSight && ess > float64(len(scores))/float64(8+8*step) {
			break
		}
	}
	return aimed, nil
}

// wanted weighs each candidate by how much it matters. If the model sees danger
// in too few, the tenth that are nearest to it stand in, and inSight is false.
func wanted(o *outlook) (weights []float64, inSight bool) {
	unusual, doubt, seen := o.unusual(), stakes(o.mass, o.variance), 0
	for _, predicted := range o.predicted {
		if math.Abs(predicted-o.typical) > 0.01*o.span {
			seen++
		}
	}
	if inSight = seen >= 30; !inSight {
		near := slices.Sorted(slices.Values(o.wary))[len(o.wary)*9/10]
		for i, mass := range o.mass {
			if o.wary[i] > near {
				unusual[i] = max(unusual[i], mass)
			}
		}
	}
	if normalised(unusual) == nil {
		return nil, false
	}
	if normalised(doubt) != nil { // an exact model doubts a point or two, by chance
		floats.AddScaled(unusual, min(essOf(doubt)/200, 0.5), doubt)
	}
	return unusual, inSight
}

func essOf(weights []float64) float64 {
	return math.Pow(floats.Sum(weights)/floats.Norm(weights, 2), 2)
}

// fitMixture fits 1, 2, 4 or 8 bells to weighted scores, and keeps more only
// while they fit clearly better.
func fitMixture(scores [][]float64, weights []float64, rng *rand.Rand) importance.Mixture {
	const sampleSize = 400
	var sample [][]float64
	sum := rng.Float64()
	for i, w := range weights {
		for sum += w * sampleSize; sum >= 1; sum-- {
			sample = append(sample, scores[i])
		}
	}
	ess := 1 / (1/essOf(weights) + 1.0/sampleSize/4)
	var best importance.Mixture
	bestFit := math.Inf(-1)
	for bells := 1; bells <= 8 && float64(10*bells) <= max(ess, 10); bells *= 2 {
		h, fit := fitBells(sample, bells, ess, rng)
		if fit -= float64(len(h)) * (0.04 + 4/ess); fit > bestFit {
			best, bestFit = h, fit
		} else if bells > 2 {
			break
		}
	}
	return best
}

// fitBells is expectation-maximisation, started from points that lie far apart.
// It also returns the mean log density of the sample.
func fitBells(sample [][]float64, bells int, ess float64, rng *rand.Rand) (h importance.Mixture, fit float64) {
	nearest := slices.Repeat([]float64{1e9}, len(sample))
	for range bells {
		bell := importance.NewBell(1, len(sample[0]), 1)
		copy(bell.Mean, sample[drawIndependently(nearest, 1, rng)[0]])
		for i, z := range sample {
			nearest[i] = min(nearest[i], math.Pow(floats.Distance(z, bell.Mean, 2), 4)+1e-9)
		}
		h = append(h, bell)
	}
	for step := 0; ; step++ {
		belongs := make([][]float64, len(h))
		for k := range h {
			belongs[k] = make([]float64, len(sample))
		}
		fit = 0
		for i, z := range sample {
			all := h.Density(z)
			fit += all.Log() / float64(len(sample))
			for k := range h {
				belongs[k][i] = h[k].Density(z).Over(all).Value()
			}
		}
		if step == min(bells, 4) {
			return h, fit
		}
		h = nil
		for _, weights := range belongs {
			if share := floats.Sum(weights) / float64(len(sample)); share > 0.002 {
				h = append(h, fitBell(sample, normalised(weights), share, share*ess))
			}
		}
	}
}

// fitBell takes the weighted mean and variance of each score, but keeps the
// prior's 0 and 1 where count points could differ from them by chance: of many
// inputs most do not matter, and noise in each would add up.
func fitBell(sample [][]float64, weights []float64, share, count float64) importance.Bell {
	width := len(sample[0])
	bell, variances := importance.NewBell(share, width, 1), make([]float64, width)
	for i, z := range sample {
		floats.AddScaled(bell.Mean, weights[i], z)
	}
	for i, z := range sample {
		for j := range z {
			variances[j] += weights[i] * (z[j] - bell.Mean[j]) * (z[j] - bell.Mean[j])
		}
	}
	chance, far := 2.5*math.Log(float64(width))/max(count, 1), floats.Dot(bell.Mean, bell.Mean)
	for j, variance := range variances {
		mean := bell.Mean[j]
		if mean*mean < chance*variance {
			bell.Mean[j] = 0
		}
		// Beyond a boundary the scores crowd against it. A bell that thin would
		// give huge masses, so only a danger that is bounded all round gets one.
		variance += mean * mean / max(far, 1e-9) * min(3*variance*max(far, 1), 1)
		if math.Pow(math.Log(variance), 2) > 2*chance {
			bell.SD[j] = math.Sqrt(min(max(variance, min(0.6, 2.5*variance+0.2/max(count, 1)), 1e-8), 9))
		}
	}
	return bell
}
