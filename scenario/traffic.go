package scenario

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"

	"gonum.org/v1/gonum/stat/distuv"
)

// Traffic is a distribution of encounters. Its inputs are independent: the gap,
// GapMin plus an exponential of mean GapScale; the speed, |N(SpeedMean, SpeedSD)|;
// and Extra inputs from N(ExtraMean, 1), which the car ignores.
//
// The prior, the traffic that the car really meets, has both means at 0.
type Traffic struct {
	GapMin, GapScale   float64
	SpeedMean, SpeedSD float64
	Extra              int
	ExtraMean          float64
}

// Draw fills the runs with random scenarios.
func (t Traffic) Draw(rng *rand.Rand, runs []Run) {
	for i := range runs {
		x := runs[i].Inputs
		x[0] = t.GapMin + t.GapScale*rng.ExpFloat64()
		x[1] = math.Abs(t.SpeedMean + t.SpeedSD*rng.NormFloat64())
		for j := 2; j < len(x); j++ {
			x[j] = t.ExtraMean + rng.NormFloat64()
		}
	}
}

// Check refuses traffic that cannot be drawn from, or that has another number of inputs.
func (t Traffic) Check(inputs int) error {
	if !(t.GapScale > 0 && t.SpeedSD > 0) || t.Extra < 0 || inputs != 2+t.Extra {
		return fmt.Errorf("%+v needs a GapScale and a SpeedSD above 0, and 2 + Extra inputs; got %d", t, inputs)
	}
	return nil
}

// Density is the product of the inputs' densities. It leaves out the factor
// 1/√2π of each extra input, which is the same in all traffic.
func (t *Traffic) Density(x []float64) Density {
	perScale, perSD := 1/t.GapScale, 1/t.SpeedSD
	gap, speed := (x[0]-t.GapMin)*perScale, (x[1]-t.SpeedMean)*perSD
	exponent := -gap - speed*speed/2
	for _, extra := range x[2:] {
		exponent -= (extra - t.ExtraMean) * (extra - t.ExtraMean) / 2
	}
	// Both v and −v fold onto the speed v: φ(v + m) is φ(v − m) times this.
	folded := 1.0
	if t.SpeedMean != 0 {
		folded = math.Exp(-2 * t.SpeedMean * x[1] * perSD * perSD)
	}
	return Density{(1 + folded) * perScale * perSD * (1 / math.Sqrt2 / math.SqrtPi), exponent}
}

// GapDensity is exp(−(d − min)/scale)/scale, and 0 below the minimum.
func (t Traffic) GapDensity(gap float64) float64 {
	return distuv.Exponential{Rate: 1 / t.GapScale}.Prob(gap - t.GapMin)
}

// SpeedDensity is φ(v − m) + φ(v + m), and 0 below 0.
func (t Traffic) SpeedDensity(speed float64) float64 {
	if speed < 0 {
		return 0
	}
	normal := distuv.Normal{Mu: t.SpeedMean, Sigma: t.SpeedSD}
	return normal.Prob(speed) + normal.Prob(-speed)
}

// Towards moves along the path from t (strength 0) to other (strength 1) and
// beyond: scales change geometrically, means linearly.
func (t Traffic) Towards(other Traffic, strength float64) Traffic {
	between := func(from, to float64) float64 {
		if from == to {
			return from
		}
		return math.Pow(from, 1-strength) * math.Pow(to, strength)
	}
	t.GapScale, t.SpeedSD = between(t.GapScale, other.GapScale), between(t.SpeedSD, other.SpeedSD)
	t.SpeedMean += strength * (other.SpeedMean - t.SpeedMean)
	t.ExtraMean += strength * (other.ExtraMean - t.ExtraMean)
	return t
}

func (t Traffic) gap() Continuous { return Shifted{Exponential{t.GapScale}, t.GapMin} }

// Space is a prior as a space.
func (t Traffic) Space() Space {
	s := Space{
		Inputs:        []Input{{Name: "gap", Unit: "m"}, {Name: "speed", Unit: "m/s"}},
		Distributions: []Distribution{t.gap(), HalfNormal{t.SpeedSD}},
	}
	for k := range t.Extra {
		s.Inputs = append(s.Inputs, Input{Name: "extra" + strconv.Itoa(k+1)})
		s.Distributions = append(s.Distributions, Normal{SD: 1})
	}
	return s
}

// Scores are those of gap and speed in a prior's Space. They end at −8 and 37,
// where a float64 can no longer tell quantiles apart.
func (t Traffic) Scores(s Scenario) []float64 {
	within := func(score float64) float64 { return min(max(score, ScoreOf(1e-15)), -ScoreOf(1e-300)) }
	return []float64{within(t.gap().Score(s.Gap)), within(HalfNormal{t.SpeedSD}.Score(s.Speed))}
}

// FastAndClose is (v/σ)² times the share of gaps that are longer, less its mean
// of 1 × ½ under the prior t. It is a control that needs nothing about braking.
func (t Traffic) FastAndClose(s Scenario) float64 {
	fast := s.Speed / t.SpeedSD
	return fast*fast*math.Exp((t.GapMin-s.Gap)/t.GapScale) - 0.5
}
