package trials

import (
	"math"

	"github.com/brakerisk/brakerisk/scenario"
)

const gravity = 9.81

// Driving are small simulators of unlike kinds, on which the sampler was
// designed. Their parameters are illustrative, and their risks are from 40
// million random draws.
var Driving = []Reliability{
	{Name: "a cut-in with a mode switch", Margin: cutIn, Risk: 3.616e-3, Inputs: []scenario.Distribution{
		normal(28, 4), lognormal(4, 2), lognormal(40, 11), uniform(0.4, 1.6), lognormal(0.4, 0.12), normal(7, 0.7),
	}},
	{Name: "a crossing, with 99 for no conflict", Margin: crossing, Risk: 6.811e-3, Inputs: []scenario.Distribution{
		normal(13, 2), normal(11, 2.5), uniform(15, 90), lognormal(48, 9), lognormal(0.9, 0.25),
	}},
	{Name: "a noisy sensor", Margin: noisySensor, Risk: 6.197e-3, Inputs: []scenario.Distribution{
		normal(19, 3), lognormal(95, 20), normal(7, 0.8), lognormal(0.35, 0.1),
	}},
	{Name: "a pedestrian, rounded to two decimals", Margin: pedestrian, Risk: 3.021e-3, Inputs: []scenario.Distribution{
		normal(10, 1.6), lognormal(1.5, 0.4), lognormal(40, 10), uniform(1.5, 4), lognormal(0.8, 0.2), levels(75, 22, 3),
	}},
}

// cutIn gives the least gap to a slower car that enters the lane. Cruise control
// brakes gently, until a short time to collision switches to emergency braking.
func cutIn(x []float64) float64 {
	const step, toLane = 0.05, 1.0
	speed, other, gap, sideways, delay, hardest := x[0], max(x[0]-x[1], 0), x[2], x[3], x[4], x[5]
	leastGap, emergency := gap, math.Inf(1)
	for t := 0.0; speed > other && t < 20; t += step {
		seen := t > toLane/sideways
		if seen && gap < 1.5*(speed-other) {
			emergency = min(emergency, t+delay)
		}
		if t >= emergency {
			speed -= hardest * step
		} else if seen {
			speed -= 1.5 * step
		}
		gap -= (speed - other) * step
		leastGap = min(leastGap, gap)
	}
	return leastGap
}

// crossing gives the least distance between two bodies, where another car runs a
// stop sign. It is 99 if our driver sees no need to brake.
func crossing(x []float64) float64 {
	const step, bodies, braking = 0.05, 3.0, 7.0
	speed, otherSpeed, other, sight, reaction := max(x[0], 1), max(x[1], 1), x[2], x[3], x[4]
	ours := sight
	if math.Abs(ours/speed-other/otherSpeed) > 2.5 {
		return 99
	}
	least := math.Inf(1)
	for t := 0.0; t < 8; t += step {
		if t > reaction {
			speed = max(speed-braking*step, 0)
		}
		ours -= speed * step
		other -= otherSpeed * step
		least = min(least, ours*ours+other*other)
	}
	return math.Sqrt(least) - bodies
}

// noisySensor gives the gap that is left before a standing car. The sensor misses
// it in some frames, more often from afar, and must see it three times in a row.
func noisySensor(x []float64) float64 {
	const frame = 0.1
	speed, visibility, braking, delay := max(x[0], 1), x[1], x[2], x[3]
	gap, inARow := 120.0, 0
	for inARow < 3 && gap > 0 {
		gap -= speed * frame
		inARow++
		if gap/visibility+0.15*hashedNormal([]float64{gap, delay}) > 1 {
			inARow = 0
		}
	}
	return gap - speed*delay - speed*speed/(2*braking)
}

// pedestrian gives the clearance to someone who steps out, as a log file has it.
func pedestrian(x []float64) float64 {
	const step, halfWidth = 0.02, 1.2
	speed, walking, ahead, aside, reaction := max(x[0], 1), x[1], x[2], x[3], x[4]
	grip := gravity * []float64{0.8, 0.55, 0.3}[int(x[5])]
	for t := 0.0; speed > 0 && ahead > 0; t += step {
		if t > reaction {
			speed -= grip * step
		}
		ahead -= speed * step
		aside -= walking * step
	}
	return math.Round(100*max(ahead, math.Abs(aside)-halfWidth)) / 100
}
