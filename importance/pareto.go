package importance

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// tailLength is how many of n weights make up the tail.
func tailLength(n int) int {
	if n <= 225 {
		return n / 5
	}
	return int(3 * math.Sqrt(float64(n)))
}

// ParetoK estimates the shape k of the weights' upper tail. Above ½ their
// variance is infinite. logWeights are the largest of n log weights, in rising
// order. The result is NaN where they are too few, or too alike, to fit a tail.
//
// The diagnostic is from Vehtari et al., Pareto smoothed importance sampling;
// the fit is that of Zhang and Stephens.
func ParetoK(logWeights []float64, n int) float64 {
	length := tailLength(n)
	if length < 5 || len(logWeights) <= length {
		return math.NaN()
	}
	top := logWeights[len(logWeights)-length-1:]
	excess := make([]float64, length)
	for i := range excess {
		excess[i] = math.Exp(top[i+1]-top[length]) - math.Exp(top[0]-top[length])
	}
	size := float64(length)
	quartile := excess[int(size/4+0.5)-1]
	if quartile < 1e-300 {
		return math.NaN()
	}
	shape := func(b float64) (k float64) {
		for _, x := range excess {
			k += math.Log1p(-b*x) / size
		}
		return k
	}

	// Average a grid of b = −k/σ, weighted by the profile likelihood.
	grid := make([]float64, 30+int(math.Sqrt(size)))
	logLikelihood := make([]float64, len(grid))
	for j := range grid {
		grid[j] = 1/excess[length-1] + (1-math.Sqrt(float64(len(grid))/(float64(j)+0.5)))/(3*quartile)
		k := shape(grid[j])
		logLikelihood[j] = size * (math.Log(-grid[j]/k) - k - 1)
	}
	logTotal, b := floats.LogSumExp(logLikelihood), 0.0
	for j := range grid {
		b += grid[j] * math.Exp(logLikelihood[j]-logTotal)
	}
	return (size*shape(b) + 5) / (size + 10) // a weak prior pulls towards ½
}

// ParetoKLimit is the k̂ above which an estimate from n draws is unreliable.
func ParetoKLimit(n int) float64 { return min(1-1/math.Log10(float64(n)), 0.7) }
