package importance

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// PlainEstimate is Σwy/n, given the weights of the dangerous ones among n draws.
func PlainEstimate(hitWeights []float64, draws int) Estimate {
	w := Weighted{safe: weightSum{count: draws - len(hitWeights)}}
	for _, weight := range hitWeights {
		w.dangerous.merge(weightSum{count: 1, logUnit: math.Log(max(weight, 1e-300)), sum: 1, squares: 1})
	}
	return w.Plain()
}

// Share is the members' part of the total weight, with a 95% interval. That is
// Clopper and Pearson's, at the number of equal draws that would give the same
// variance (Korn and Graubard), and never more than the ESS. Where there is no
// member, or no other, nothing bounds the weight unseen, and the interval is NaN.
func Share(weights []float64, member []bool) (share, low, high float64) {
	total := floats.Sum(weights)
	var inside, outside float64 // sums of squared shares
	for i, w := range weights {
		if w /= total; member[i] {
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
