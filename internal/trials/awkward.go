package trials

import (
	"math"

	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/scenario"
)

func test(output int, comparison estimand.Comparison, threshold float64) estimand.Quantity {
	return estimand.Quantity{Output: output, Comparison: comparison, Threshold: threshold}
}

// Awkward are simulators whose condition reads a poor output, or whose failures are hard to meet.
var Awkward = []Reliability{
	{Name: "late", Inputs: lateInputs, Outputs: []string{"min_gap", "min_ttc"}, Simulate: late, Risk: 2.514e-3},
	{Name: "late, yes or no", Inputs: lateInputs, Outputs: []string{"crash", "min_gap", "min_ttc"}, Risk: 2.514e-3,
		Event: estimand.If(test(0, estimand.Equal, 1)),
		Simulate: func(x []float64) []float64 {
			outputs := late(x)
			return append([]float64{one(outputs[0] < 0)}, outputs...)
		}},
	{Name: "squares", Inputs: repeat(normal(5, 1), 2), Risk: 5.52e-4, Margin: func(x []float64) float64 {
		from := func(centre float64) float64 { return max(math.Abs(x[0]-centre), math.Abs(x[1]-centre)) }
		return either(from(2) < 1 || from(8) < 0.5, -1, 1) // after Moss et al., arXiv:2305.02449
	}},
	standIn("a stand-in of -1", -1),
	standIn("a stand-in of Infinity", math.Inf(1)),
	{Name: "lost pings", Margin: lostPings, Risk: 4.152e-3, Inputs: []scenario.Distribution{
		normal(15, 2), normal(64, 7), normal(7, 0.6), lognormal(0.3, 0.05),
	}},
	{Name: "two speeds, correlated by 0.9999", Inputs: append(repeat(normal(25, 4), 2), normals(2)...), Correlation: 0.9999,
		Risk: scenario.Below(-4 / math.Sqrt2), Margin: func(x []float64) float64 {
			return twoSpeeds((x[0]-x[1])/(4*math.Sqrt(2*(1-0.9999))), x[2])
		}},
	{Name: "a speed and a difference", Inputs: append(repeat(normal(25, 4), 1), normals(3)...),
		Risk: scenario.Below(-4 / math.Sqrt2), Margin: func(x []float64) float64 { return twoSpeeds(x[1], x[2]) }},
}

// twoSpeeds is a curved margin that stops at a crash.
func twoSpeeds(difference, other float64) float64 {
	return max(math.Exp(1.2-0.3*difference)-math.Exp(0.3*other), -1e-9)
}

var lateInputs = []scenario.Distribution{
	normal(24, 7), lognormal(1.26, 0.54), normal(0.34, 0.83), lognormal(2.55, 1.36), lognormal(2.54, 1.2),
	normal(0.75, 0.15), lognormal(1.1, 0.4),
}

// late is the intelligent driver model behind a car that brakes, with a driver who acts only now and
// then. It gives the least gap, which at a crash is minus the closing speed, and the least time to collision.
func late(x []float64) []float64 {
	const step = 0.1
	wished, leadBraking, duration := max(x[0], 4), min(x[3], 9.5), x[4]
	hardest, every := min(9, gravity*min(max(x[5], 0.25), 1)), max(int(math.Round(x[6]/step)), 1)
	speed, lead, gap, acceleration := wished, max(0, wished-x[2]), 2+x[1]*wished, 0.0
	leastGap, leastTime := gap, 99.0
	for i := range 120 {
		if i%every == 0 {
			wanted := 2 + max(0, speed+speed*(speed-lead)/(2*math.Sqrt(1.5*min(3, hardest))))
			acceleration = max(-hardest, 1.5*(1-square(square(speed/wished))-square(wanted/gap)))
		}
		before, left := speed-lead, duration-float64(i)*step
		lead = max(lead-leadBraking*min(max(left, 0), step), 0)
		speed = max(speed+acceleration*step, 0)
		closing := speed - lead
		gap -= (before + closing) / 2 * step
		if gap < 0 {
			return []float64{-math.Abs(closing) - 1e-9, 0}
		}
		leastGap = min(leastGap, gap)
		if closing > 0 {
			leastTime = min(leastTime, gap/closing)
		}
		if closing <= 0.05 && (left <= step || lead == 0) {
			break
		}
	}
	return []float64{leastGap, leastTime}
}

// standIn prints a time to collision or, if the other car is in another lane, the given value.
func standIn(name string, value float64) Reliability {
	return Reliability{Name: name, Inputs: []scenario.Distribution{lognormal(43.3, 18), lognormal(6.38, 2.3), normal(0, 3.6)},
		Outputs: []string{"ttc"}, Event: estimand.Condition{{test(0, estimand.AtLeast, 0), test(0, estimand.Below, 1.2)}}, Risk: 2.40e-4,
		Simulate: func(x []float64) []float64 { return []float64{either(math.Abs(x[2]) < 1.8, x[0]/x[1], value)} }}
}

// lostPings gives the gap that is left before a standing car. Once it is in range, the sensor
// may lose ping after ping, so bad luck can make an ordinary scenario fail.
func lostPings(x []float64) float64 {
	const frame = 0.1
	speed, gap, braking, delay := x[0], x[1], x[2], x[3]
	for gap > 0 && hashedNormal([]float64{gap, delay}) < 0.8 {
		gap -= speed * frame
	}
	return gap - speed*delay - speed*speed/(2*braking)
}
