package importance

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/brakerisk/brakerisk/scenario"
)

// Hunted is the risk from the weights of the hits among so many draws. A hunt
// that stops at a count always ends on a hit, which biases Σwy/n upwards.
// Leaving out that last draw removes the bias (Haldane's estimator). The weights
// that remain are returned too.
func Hunted(hitWeights []float64, draws int, stoppedAtAHit bool) (Estimate, []float64) {
	found := len(hitWeights)
	if stoppedAtAHit {
		hitWeights, draws = hitWeights[:found-1], draws-1
	}
	var hits weightSum
	for _, weight := range hitWeights {
		hits.add(scenario.Density{Factor: 1, Exponent: math.Log(max(weight, 1e-300))})
	}
	e := plain(hits, draws).AsProbability()
	if hits.count == 0 {
		e.Value = math.NaN()
	}
	if hits.count < Enough && found > 0 {
		e.Warn(Warning{Kind: FewFinds, Count: hits.count})
	}
	return e, hitWeights
}

// Share is the members' part of the total weight, with a 95% interval. That is
// Clopper and Pearson's, at the number of equal draws that would give the same
// variance (Korn and Graubard), and never more than the ESS. Where there is no
// member, or no other, nothing bounds the weight unseen, and the interval is NaN.
func Share(weights []float64, member []bool) (share, low, high float64) {
	total := floats.Sum(weights)
	var inside, outside float64 // sums of squared shares
	for i, w := range weights {
		w /= total
		if member[i] {
			share, inside = share+w, inside+w*w
		} else {
			outside += w * w
		}
	}
	if !slices.Contains(member, true) {
		return math.NaN(), math.NaN(), math.NaN()
	}
	variance := (1-share)*(1-share)*inside + share*share*outside
	n := min(share*(1-share)/variance, 1/(inside+outside))
	if !(n*share > 1e-9 && n*(1-share) > 1e-9) {
		return min(share, 1), math.NaN(), math.NaN()
	}
	low = distuv.Beta{Alpha: n * share, Beta: n*(1-share) + 1}.Quantile(0.025)
	if low < 1e-4 {
		low = 0
	}
	high = distuv.Beta{Alpha: n*share + 1, Beta: n * (1 - share)}.Quantile(0.975)
	return share, low, high
}
