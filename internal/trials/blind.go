package trials

import (
	"math"

	"github.com/brakerisk/brakerisk/scenario"
)

// Blind are four more driving simulators, whose failures a model is slow to see.
var Blind = []Reliability{
	{Name: "a bend, with three ways to fail", Margin: bend, Risk: 4.725e-3, Inputs: []scenario.Distribution{
		normal(21, 2.5), lognormal(300, 60), normal(0, 0.38), normal(0, 0.15), lognormal(0.25, 0.06), lognormal(0.7, 0.12), normal(1.3, 0.15),
	}},
	{Name: "overtaking, with an abort and a cap", Margin: overtaking, Risk: 3.315e-3, Inputs: []scenario.Distribution{
		normal(20, 2), normal(25, 3), lognormal(520, 130), lognormal(1.6, 0.35), normal(1, 0.15), uniform(5, 19),
	}},
	{Name: "a platoon, with a floor at a crash", Margin: platoon, Risk: 6.264e-4, Inputs: []scenario.Distribution{
		normal(24, 3), uniform(2, 8), lognormal(1.5, 0.3), lognormal(1.5, 0.3), lognormal(0.6, 0.15), lognormal(0.6, 0.15), normal(7.5, 0.6), normal(7.5, 0.6),
	}},
	{Name: "an amber light, yes or no", Margin: amberLight, Risk: 1.812e-3, Inputs: []scenario.Distribution{
		normal(14, 2), uniform(5, 110), lognormal(0.9, 0.25), normal(4.5, 0.6), levels(90, 10),
	}},
}

// bend gives the least of three margins of a lane keeper in a gust: to the lane's
// edges in metres, to skidding and to rolling over in units of g.
func bend(x []float64) float64 {
	const step, room = 0.05, 0.9
	speed, radius, gust, offset, lag, grip, tipping := x[0], x[1], x[2], x[3], x[4], x[5], x[6]
	needed := speed * speed / radius
	drift, steering, least := 0.0, needed, math.Inf(1)
	for t := 0.0; t < 6; t += step {
		correction := min(max(1.5*offset+1.8*drift, -1.2), 1.2)
		steering += (needed + correction - steering) * step / max(lag, step)
		drift += (needed - steering + either(t < 2, gust, 0)) * step
		offset += drift * step
		least = min(least, room-math.Abs(offset), grip-steering/gravity, 0.45*tipping-steering/gravity)
	}
	return least
}

// overtaking gives the seconds left before the oncoming car, at most 4. The driver
// misjudges its distance, and drops back if it looks short while that is still possible.
func overtaking(x []float64) float64 {
	const step, most = 0.1, 4.0
	lorry, oncoming, distance, acceleration, misjudged, length := x[0], x[1], x[2], x[3], x[4], x[5]
	speed, ahead, aborted := lorry, -15.0, false
	for t := 0.0; t < 30; t += step {
		closing := speed + oncoming
		if ahead < 0 && misjudged*distance/closing < 5 {
			aborted = true
		}
		speed = min(speed+either(aborted, -4, acceleration)*step, lorry+9)
		ahead += (speed - lorry) * step
		distance -= closing * step
		if ahead > length+15 || aborted && ahead < -15 {
			return min(distance/closing, most)
		}
	}
	return most
}

// platoon gives the least gap among three cars, the first of which brakes to a
// halt. The run ends at a crash, with −1.
func platoon(x []float64) float64 {
	const step = 0.05
	speeds := [3]float64{x[0], x[0], x[0]}
	gaps := [3]float64{0, 2 + x[0]*x[2], 2 + x[0]*x[3]}
	starts := [3]float64{0, x[4], x[4] + x[5]}
	hardest := [3]float64{x[1], x[6], x[7]}
	least := math.Inf(1)
	for t := 0.0; t < 15 && speeds[1]+speeds[2] > 0; t += step {
		speeds[0] = max(speeds[0]-hardest[0]*step, 0)
		for car := 1; car < 3; car++ {
			if t > starts[car] && gaps[car] < 8+1.7*speeds[car] {
				speeds[car] = max(speeds[car]-hardest[car]*step, 0)
			}
			gaps[car] += (speeds[car-1] - speeds[car]) * step
			least = min(least, gaps[car])
		}
		if least < 0 {
			return -1
		}
	}
	return least
}

// amberLight is −1 if a car enters the junction on red, and else 1. It stops if it
// can, and a lorry brakes less hard.
func amberLight(x []float64) float64 {
	const amber = 3.5
	speed, distance, reaction, braking := max(x[0], 1), x[1], x[2], x[3]*either(x[4] == 1, 0.7, 1)
	canStop := speed*reaction+speed*speed/(2*braking) < distance
	return either(canStop || distance/speed < amber, 1, -1)
}
