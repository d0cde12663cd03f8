package scenario

import "math"

// Everything in this file follows from Car.StoppingDistance. The car keeps its
// speed for as long as that allows, and then brakes at μg.

// FurtherDistance is what the stopping distance holds beyond v·t + v²/(2μg).
func (c Car) FurtherDistance(speed float64) float64 {
	const rounding = 1e-14
	whole := c.StoppingDistance(speed)
	further := whole - (c.ReactionDistance(speed) + c.BrakingDistance(speed))
	if math.Abs(further) <= rounding*whole {
		return 0
	}
	return further
}

// UnbrakedDistance is the way covered at full speed.
func (c Car) UnbrakedDistance(speed float64) float64 {
	return max(c.ReactionDistance(speed)+c.FurtherDistance(speed), 0)
}

// unbrakedTime is how long that takes.
func (c Car) unbrakedTime(speed float64) float64 {
	if speed == 0 {
		return 0
	}
	return c.UnbrakedDistance(speed) / speed
}

// Travelled is the way covered after so many seconds.
func (c Car) Travelled(speed, seconds float64) float64 {
	unbraked := min(seconds, c.unbrakedTime(speed))
	braking := min(seconds-unbraked, speed/c.Deceleration())
	return speed*(unbraked+braking) - c.Deceleration()*braking*braking/2
}

// Duration is the time until the car stops, or hits.
func (c Car) Duration(s Scenario) float64 {
	if c.HitsBeforeBraking(s) {
		return s.Gap / s.Speed
	}
	return c.unbrakedTime(s.Speed) + (s.Speed-c.ImpactSpeed(s))/c.Deceleration()
}

// HitsBeforeBraking reports whether the gap is gone before the brakes act.
func (c Car) HitsBeforeBraking(s Scenario) bool { return s.Gap < c.UnbrakedDistance(s.Speed) }

// ImpactSpeed is the closing speed at contact, or 0 if the car stops in time.
func (c Car) ImpactSpeed(s Scenario) float64 {
	if c.HitsBeforeBraking(s) {
		return s.Speed
	}
	return math.Sqrt(2 * c.Deceleration() * max(0, -c.Margin(s)))
}

// SafeSpeed is the highest speed from which the car stops within gap, by bisection.
func (c Car) SafeSpeed(gap float64) float64 {
	safe, unsafe := 0.0, 1.0
	for c.StoppingDistance(unsafe) < gap {
		unsafe *= 2
	}
	for {
		middle := (safe + unsafe) / 2
		switch {
		case middle == safe || middle == unsafe:
			return safe
		case c.StoppingDistance(middle) < gap:
			safe = middle
		default:
			unsafe = middle
		}
	}
}
