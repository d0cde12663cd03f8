package trials

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/scenario"
)

func normal(mean, sd float64) scenario.Distribution { return scenario.Normal{Mean: mean, SD: sd} }

func lognormal(mean, sd float64) scenario.Distribution {
	return scenario.LogNormal{Mean: mean, SD: sd}
}

func uniform(low, high float64) scenario.Distribution { return scenario.Uniform{Min: low, Max: high} }

// Written are simulators as people write them, with time steps, floors and
// sharp bends. Their answers are from random draws, and good to 0.4%.
var Written = []Reliability{
	{Name: "following", Inputs: followingInputs, Risk: 2.685e-3, Margin: func(x []float64) float64 {
		leastGap, _ := following(x)
		return leastGap
	}},
	{Name: "following, stopped at a crash", Inputs: followingInputs, Risk: 2.685e-3, Margin: func(x []float64) float64 {
		leastGap, _ := following(x)
		return max(leastGap, -1e-9)
	}},
	{Name: "following, yes or no", Inputs: followingInputs, Risk: 2.685e-3, Margin: func(x []float64) float64 {
		leastGap, _ := following(x)
		return either(leastGap < 0, -1, 1)
	}},
	{Name: "following, mean impact speed", Inputs: followingInputs, Risk: 0.02092, Variance: 0.1986, Margin: func(x []float64) float64 {
		_, impact := following(x)
		return impact
	}},
	{Name: "damper", Risk: 4.774e-3, Margin: damper, Inputs: []scenario.Distribution{
		lognormal(1.5, 0.15), lognormal(0.01, 0.001), lognormal(1, 0.2), lognormal(0.01, 0.002),
		lognormal(0.05, 0.02), lognormal(0.02, 0.01), lognormal(15, 1.5), lognormal(100, 10),
	}},
	{Name: "RP24", Inputs: repeat(normal(10, 3), 2), Risk: 2.860e-3, Margin: func(x []float64) float64 {
		return 2.5 - 0.2357*(x[0]-x[1]) + 0.00463*square(square(x[0]+x[1]-20))
	}},
}

var followingInputs = []scenario.Distribution{
	normal(25, 4), lognormal(1.6, 0.5), lognormal(3.2, 1.5), uniform(1, 6), lognormal(0.7, 0.2), normal(7.5, 0.6),
}

// following is the intelligent driver model, behind a car that brakes.
func following(x []float64) (leastGap, impact float64) {
	const step = 0.1
	speed, headway, leadBraking, duration, delay, hardest := max(x[0], 1), x[1], min(x[2], 10), x[3], x[4], x[5]
	lead, wished, gap, acceleration := speed, 1.2*speed, speed*headway+2, 0.0
	leastGap = gap
	for t := 0.0; t < 10; t += step {
		if t < duration {
			lead = max(lead-leadBraking*step, 0)
		}
		if t >= delay {
			wanted := 2 + max(0, 1.2*speed+speed*(speed-lead)/3.46)
			free := 1 - square(square(speed/wished))
			acceleration = max(acceleration-1.5, -hardest, 1.5*(free-square(wanted/max(gap, 0.1))))
		}
		speed = max(speed+acceleration*step, 0)
		gap += (lead - speed) * step
		if gap < 0 && leastGap >= 0 {
			impact = speed - lead
		}
		leastGap = min(leastGap, gap)
	}
	return leastGap, impact
}

// damper is Der Kiureghian and De Stefano's oscillator of two masses, p and s.
func damper(x []float64) float64 {
	mp, ms, kp, ks, zp, zs, capacity, intensity := x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7]
	wp, ws := math.Sqrt(kp/mp), math.Sqrt(ks/ms)
	wa, za := (wp+ws)/2, (zp+zs)/2
	theta, gamma := (wp-ws)/wa, ms/mp
	alone := math.Pi * intensity / (4 * zs * ws * ws * ws)
	coupling := za * zs / (zp*zs*(4*za*za+theta*theta) + gamma*za*za)
	tuning := (zp*wp*wp*wp + zs*ws*ws*ws) * wp / (4 * za * square(square(wa)))
	return capacity - 3*ks*math.Sqrt(alone*coupling*tuning)
}

// Traps are problems with a failure that is easy to overlook.
var Traps = []Reliability{
	{Name: "a rare level between two common ones", Risk: 7.043e-4,
		Inputs: []scenario.Distribution{levels(59.9, 0.1, 40), normal(10, 2)},
		Margin: func(x []float64) float64 { return []float64{20, 9, 18}[int(x[0])] - x[1] }},
	{Name: "a mean that comes from a rare level", Risk: 0.23971, Variance: 24.52,
		Inputs: []scenario.Distribution{levels(60, 0.3, 39.7), uniform(10, 20)},
		Margin: func(x []float64) float64 {
			return max(0, x[1]*x[1]/(2*[]float64{0.7, 0.1, 0.5}[int(x[0])]*gravity)-40)
		}},
	{Name: "a steep failure behind a gentle one", Inputs: normals(10), Risk: 1 - scenario.Below(3)*scenario.Below(2.8),
		Margin: func(x []float64) float64 { return min(3-x[0], 10*(2.8+(x[1]+x[2]+x[3]+x[4])/2)) }},
	{Name: "outside a ball in 12 inputs, yes or no", Inputs: normals(12), Risk: 9.6802e-4,
		Margin: func(x []float64) float64 { return either(floats.Dot(x, x) > 33, -1, 1) }},
}

// levels is a choice of 0, 1, … with the given weights.
func levels(weights ...float64) scenario.Distribution {
	values := make([]float64, len(weights))
	for i := range values {
		values[i] = float64(i)
	}
	return scenario.NewChoice(values, weights)
}
