package trials

import (
	"math"

	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/scenario"
)

// Unseen are simulators in time steps, with several outputs. No choice in the sampler rests
// on them, so they show what to expect of a new one. Keep it that way: do not tune on these.
// Their risks are from 10 or 30 million random draws, and good to 0.7%.
var Unseen = []Reliability{
	{Name: "merging from a ramp", Simulate: merging, Outputs: []string{"min_gap", "min_ttc", "max_braking"}, Risk: 1.444e-3,
		Inputs: []scenario.Distribution{
			normal(21, 2.2), normal(27, 2.6), lognormal(46, 14), lognormal(1.3, 0.35), lognormal(1, 0.3), normal(6.5, 0.8),
		}},
	{Name: "turning across a cyclist", Simulate: turning, Outputs: []string{"collision", "min_distance", "end_speed"}, Risk: 5.234e-3,
		Event: estimand.If(test(0, estimand.Equal, 1)), Inputs: []scenario.Distribution{
			normal(4.2, 0.7), lognormal(5, 1.2), uniform(5, 45), lognormal(0.8, 0.22), normal(5, 0.6), lognormal(23, 4),
		}},
	{Name: "a glance away on a curve", Simulate: glancing, Outputs: []string{"max_offset", "min_tlc", "max_lateral"}, Risk: 6.283e-4,
		Event: estimand.If(test(0, estimand.Above, 1.5)), Inputs: []scenario.Distribution{
			normal(27, 3), normal(0, 0.15), normal(0, 0.004), normal(0, 1.2e-4), lognormal(1.1, 0.45), lognormal(0.2, 0.05), normal(0, 0.08),
		}},
	{Name: "a cut-out, with staged braking", Simulate: cutOut, Outputs: []string{"impact_speed", "min_gap", "warned_at"}, Risk: 7.728e-3,
		Event: estimand.If(test(0, estimand.Above, 0)), Inputs: []scenario.Distribution{
			normal(16, 2.2), lognormal(1.7, 0.45), lognormal(2.6, 0.5), lognormal(0.25, 0.07), lognormal(1.1, 0.35), levels(80, 18, 2),
		}},
	{Name: "a lorry's brakes fade", Simulate: descending, Outputs: []string{"max_speed", "max_temperature", "seconds"}, Risk: 6.303e-3,
		Event: estimand.If(test(0, estimand.Above, 28)), Inputs: []scenario.Distribution{
			uniform(18, 40), normal(0.055, 0.009), lognormal(3000, 800), normal(18, 1.5), lognormal(260, 50), normal(90, 25), normal(1, 0.08),
		}},
	{Name: "a wave through four cars", Simulate: wave, Outputs: []string{"min_ttc", "min_gap", "max_braking"}, Risk: 5.596e-3,
		Event: estimand.If(test(0, estimand.Below, 1.5)), Inputs: []scenario.Distribution{
			normal(24, 3), lognormal(2, 0.65), uniform(8, 30), lognormal(1.6, 0.25), lognormal(0.45, 0.12), lognormal(0.5, 0.1),
		}},
}

// merging speeds up in front of a faster car, whose driver brakes as hard as seems needed. It ends at a crash.
func merging(x []float64) []float64 {
	const step = 0.05
	ours, theirs, gap, acceleration, reaction, hardest := x[0], x[1], x[2], x[3], x[4], x[5]
	leastGap, leastTime, mostBraking := gap, 20.0, 0.0
	for t := 0.0; theirs > ours && gap >= 0; t += step {
		closing := theirs - ours
		if t > reaction {
			braking := min(hardest, 0.7*closing*closing/max(gap-2, 0.1))
			theirs -= braking * step
			mostBraking = max(mostBraking, braking)
		}
		ours += acceleration * step
		gap -= closing * step
		leastGap, leastTime = min(leastGap, gap), min(leastTime, max(gap, 0)/closing)
	}
	return []float64{leastGap, leastTime, mostBraking}
}

// turning takes a van across a cycle lane. Its driver brakes for one in sight who would arrive at the same time.
func turning(x []float64) []float64 {
	const step, touching = 0.05, 1.6
	speed, cycling, cyclist, reaction, braking, sight := max(x[0], 1), x[1], x[2], x[3], x[4], x[5]
	van, seen, least := 16.0, math.Inf(1), math.Inf(1)
	for t := 0.0; t < 9 && least > touching; t += step {
		if cyclist < sight && math.Abs(cyclist/cycling-van/speed) < 1.5 {
			seen = min(seen, t)
		}
		if t > seen+reaction {
			speed = max(speed-braking*step, 0)
		}
		van -= speed * step
		cyclist -= cycling * step
		least = min(least, math.Hypot(van, cyclist))
	}
	return []float64{one(least <= touching), least, speed}
}

// glancing drifts while the driver looks away, and then steers back. tlc is the time to crossing the road's edge.
func glancing(x []float64) []float64 {
	const step, edge = 0.05, 1.5
	speed, offset, heading, curvature, glance, lag, wind := x[0], x[1], x[2], x[3], x[4], max(x[5], step), x[6]
	drift, steering := speed*heading, 0.0
	mostOffset, leastTime, mostLateral := 0.0, 10.0, 0.0
	for t := 0.0; t < glance+4; t += step {
		if t > glance {
			steering += (min(max(-1.2*offset-2*drift, -3), 3) - steering) * step / lag
		}
		drift += (steering + wind + speed*speed*curvature) * step
		offset += drift * step
		mostOffset, mostLateral = max(mostOffset, math.Abs(offset)), max(mostLateral, math.Abs(steering))
		leastTime = min(leastTime, max(edge-math.Copysign(1, drift)*offset, 0)/(math.Abs(drift)+1e-9))
	}
	return []float64{mostOffset, leastTime, mostLateral}
}

// cutOut reveals a standing car. The system warns, brakes in part and then in full, and the driver joins in.
func cutOut(x []float64) []float64 {
	const step = 0.02
	speed, delay, reaction := max(x[0], 3), x[3], x[4]
	gap, grip := speed*(x[1]+x[2]), gravity*[]float64{0.9, 0.65, 0.45}[int(x[5])]
	warned, braking := -1.0, 0.0
	for t := 0.0; speed > 0 && gap > 0; t += step {
		if warned < 0 && t > delay && gap < 3.2*speed {
			warned = t
		}
		switch {
		case warned < 0:
		case t > warned+reaction || gap < 1.1*speed:
			braking = min(braking+20*step, grip)
		case gap < 1.8*speed:
			braking = min(braking+20*step, 3.5)
		}
		speed = max(speed-braking*step, 0)
		gap -= speed * step
	}
	return []float64{3.6 * speed, max(gap, 0), warned}
}

// descending holds a lorry's speed downhill, with a retarder and with brakes that fade as they heat.
func descending(x []float64) []float64 {
	const step = 1.0
	tonnes, slope, left, wished, retarder, temperature, lining := x[0], x[1], x[2], x[3], x[4], x[5], x[6]
	speed, fastest, hottest, t := wished, wished, temperature, 0.0
	for ; left > 0 && speed < 40; t += step {
		pull := tonnes*gravity*(slope-0.007) - 0.004*speed*speed - retarder/speed // in kN
		available := 90 * lining * min(max((520-temperature)/220, 0), 1)
		braking := min(max(pull+0.5*tonnes*(speed-wished), 0), available)
		speed = max(speed+(max(pull, 0)-braking)/tonnes*step, 1)
		temperature += (braking*speed/55 - 0.0012*(temperature-20)) * step
		left -= speed * step
		fastest, hottest = max(fastest, speed), max(hottest, temperature)
	}
	return []float64{fastest, hottest, t}
}

// wave sends a dip in the leader's speed through three cars under cruise control, which answers late.
func wave(x []float64) []float64 {
	const step, cars = 0.2, 4
	cruise, dip, period, headway, lag, gain := x[0], x[1], x[2], x[3], max(x[4], step), x[5]
	var speed, gap, acceleration [cars]float64
	for car := range cars {
		speed[car], gap[car] = cruise, 2+headway*cruise
	}
	leastTime, leastGap, mostBraking := 30.0, gap[1], 0.0
	for t := 0.0; t < 20; t += step {
		speed[0] = max(cruise-dip*period/5*max(1-math.Abs(4*t/period-1), 0), 0)
		for car := 1; car < cars; car++ {
			closing := speed[car] - speed[car-1]
			wanted := min(max(0.15*(gap[car]-2-headway*speed[car])-gain*closing, -5), 2)
			acceleration[car] += (wanted - acceleration[car]) * step / lag
			speed[car] = max(speed[car]+acceleration[car]*step, 0)
			gap[car] -= closing * step
			leastGap, mostBraking = min(leastGap, gap[car]), max(mostBraking, -acceleration[car])
			if closing > 0 {
				leastTime = min(leastTime, max(gap[car], 0)/closing)
			}
		}
	}
	return []float64{leastTime, leastGap, mostBraking}
}
