package scenario

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// These distributions lie between Min and Max. Each half is measured from its own end, where it is most precise.

// Uniform is even between Min and Max.
type Uniform struct{ Min, Max float64 }

func (d Uniform) At(score float64) float64 {
	if score > 0 {
		return d.Max - (d.Max-d.Min)*Below(-score)
	}
	return d.Min + (d.Max-d.Min)*Below(score)
}
func (d Uniform) Score(value float64) float64 { return ScoreOf((value - d.Min) / (d.Max - d.Min)) }

// LogUniform has a uniform logarithm. Min is above 0.
type LogUniform struct{ Min, Max float64 }

func (d LogUniform) log() Uniform { return Uniform{math.Log(d.Min), math.Log(d.Max)} }
func (d LogUniform) At(score float64) float64 {
	return min(max(math.Exp(d.log().At(score)), d.Min), d.Max)
}
func (d LogUniform) Score(value float64) float64 { return d.log().Score(math.Log(max(value, 0))) }

// Triangular has a density that rises in a straight line from Min to Mode, and falls in one to Max.
type Triangular struct{ Min, Mode, Max float64 }

func (d Triangular) At(score float64) float64 {
	if score > 0 {
		return -Triangular{-d.Max, -d.Mode, -d.Min}.At(-score)
	}
	below, rise, fall, width := Below(score), d.Mode-d.Min, d.Max-d.Mode, d.Max-d.Min
	if below*width <= rise {
		return d.Min + math.Sqrt(below*width*rise)
	}
	// This is Max − √((1 − below)·width·fall), with no difference of near equals.
	return d.Min + width*(rise+below*fall)/(width+math.Sqrt((1-below)*width*fall))
}

// Beta has a density in proportion to u^(Alpha − 1)·(1 − u)^(Beta − 1), where u goes from 0 at Min to 1 at Max.
type Beta struct{ Alpha, Beta, Min, Max float64 }

func (d Beta) At(score float64) float64 {
	switch {
	case !(d.Alpha > 0 && d.Beta > 0):
		return math.NaN()
	case score > 0:
		return -Beta{d.Beta, d.Alpha, -d.Max, -d.Min}.At(-score)
	}
	return d.Min + (d.Max-d.Min)*d.quantile(score)
}

// quantile is u for a score of at most 0. gonum's InvRegIncBeta gives 1 for Beta(1, 300) beyond a score
// of 4.8. So this is Newton's method on the logarithm of the chance below t = log(u/(1 − u)), within a bracket.
func (d Beta) quantile(score float64) (u float64) {
	const farthest, mostSteps, precision = 700, 100, 1e-6 // the next step would be about its square
	a, b, wanted := d.Alpha, d.Beta, math.Log(Below(score))
	low, high, t := -float64(farthest), float64(farthest), math.Log(a/b)+score*math.Sqrt(1/a+1/b)
	for step, count := 1.0, 0; math.Abs(step) > precision && count < mostSteps; count++ {
		u = 1 / (1 + math.Exp(-t))
		logBelow := math.Log(mathext.RegIncBeta(a, b, u))
		if logBelow < wanted {
			low = t
		} else {
			high = t
		}
		logDensity := a*math.Log(u) + b*math.Log1p(-u) - mathext.Lbeta(a, b)
		step = (wanted - logBelow) * math.Exp(logBelow-logDensity)
		if !(low <= t+step && t+step <= high) {
			step = (low+high)/2 - t
		}
		t += step
	}
	return 1 / (1 + math.Exp(-t))
}
