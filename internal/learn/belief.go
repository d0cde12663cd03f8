package learn

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/brakerisk/brakerisk/scenario"
)

// Belief is what a model expects of an outcome.
type Belief struct {
	Mean  float64 // η
	Doubt float64 // the deviation around η
	// LongTailed is the doubt that comes of not knowing the side of a threshold, if
	// the model's errors have long tails. It is 0 where there is no threshold.
	LongTailed float64
}

// A run that tells only its sign moves a model little, so after many safe runs its chance of
// danger in the middle can still be far above the risk. The estimate would be a small
// difference of large sums. So η reads a distance of z deviations as z·(1 + sharpening·|z|).
const sharpening = 0.4

// believe turns a prediction back into the outcome's units. inflate is a factor
// on its variance, which leaves η alone.
func (r *reading) believe(p Prediction, inflate float64) Belief {
	sd, span := math.Sqrt(p.Variance), r.high-r.low
	z := p.Mean / sd
	distance := math.Abs(z) / math.Sqrt(inflate) // from the threshold, in deviations
	if r.twoValued {
		wrong := scenario.Below(-distance)
		sharp := z * (1 + sharpening*math.Abs(z))
		return Belief{r.low + span*scenario.Below(-sharp), span * math.Sqrt(wrong*(1-wrong)), span * longTail(distance)}
	}
	// The outcome is the least or, with the chance q, lies above it.
	q, longTailed := 1.0, 0.0
	if r.floored {
		shift, shrink := cutNormal(z)
		q, longTailed = scenario.Below(z), r.unit*longTail(distance)
		p.Mean += shift * sd
		sd *= math.Sqrt(1 - shrink)
	}
	// Far from its runs a curve can run wild, so it stays near the outcomes seen.
	const leeway = 0.5 // of their span
	span /= r.unit
	above, slope := r.expand(min(max(p.Mean, r.compress(-leeway*span)), r.compress((1+leeway)*span)))
	variance := q*square(min(slope*sd, span)) + q*(1-q)*above*above // by the delta method
	return Belief{r.low + r.unit*q*above, r.unit * math.Sqrt(inflate*variance), longTailed}
}

// cutNormal describes a normal variable, given that it is positive. With its mean
// z deviations above 0, that moves the mean up by r = φ(z)/Φ(z) deviations, and
// takes the share r·(z + r) off the variance.
func cutNormal(z float64) (shift, shrink float64) {
	const farthest = 30 // beyond it, Φ soon underflows
	near := max(z, -farthest)
	r := distuv.UnitNormal.Prob(near) / scenario.Below(near)
	return r + near - z, r * (near + r)
}

// longTail is the root of about the chance of an error of so many deviations, under
// Student's t. It is never quite 0.
func longTail(deviations float64) float64 {
	const freedom = 3 // the fewest that leave the errors a variance
	base := 1 + deviations*deviations/freedom
	return math.Sqrt(0.5 / base / math.Sqrt(base))
}
