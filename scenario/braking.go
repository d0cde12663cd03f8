package scenario

import (
	"context"
	"math"
)

// Scenario is one encounter with an obstacle ahead.
type Scenario struct {
	Gap   float64 // m
	Speed float64 // closing speed, m/s
}

// Encounter reads a scenario from the inputs that Traffic draws.
func Encounter(inputs []float64) Scenario { return Scenario{inputs[0], inputs[1]} }

// Car is a vehicle, its driver and the road under it.
type Car struct {
	Reaction float64 // s until the brakes act, at least 0
	Mu       float64 // tyre-road friction, above 0
	Gravity  float64 // m/s², above 0
}

// Deceleration is μg.
func (c Car) Deceleration() float64 { return c.Mu * c.Gravity }

// ReactionDistance is v·t, the way covered before the brakes act.
func (c Car) ReactionDistance(speed float64) float64 { return speed * c.Reaction }

// BrakingDistance is v²/(2μg).
func (c Car) BrakingDistance(speed float64) float64 {
	return speed * speed / (2 * c.Deceleration())
}

// StoppingDistance is s(v) = v·t + v²/(2μg).
func (c Car) StoppingDistance(speed float64) float64 {
	return c.ReactionDistance(speed) + c.BrakingDistance(speed)
}

// Travelled is the way covered after so many seconds.
func (c Car) Travelled(speed, seconds float64) float64 {
	braking := min(max(seconds-c.Reaction, 0), speed/c.Deceleration())
	return speed*(min(seconds, c.Reaction)+braking) - c.Deceleration()*braking*braking/2
}

// Duration is the time until the car stops, or hits.
func (c Car) Duration(s Scenario) float64 {
	if c.HitsBeforeBraking(s) {
		return s.Gap / s.Speed
	}
	return c.Reaction + (s.Speed-c.ImpactSpeed(s))/c.Deceleration()
}

// Margin is the gap left once the car has stopped. The scenario is dangerous
// when it is negative.
func (c Car) Margin(s Scenario) float64 { return s.Gap - c.StoppingDistance(s.Speed) }

// Simulate is the Simulator of the braking problem. Its one output is the margin.
func (c Car) Simulate(ctx context.Context, runs []Run) error {
	for i := range runs {
		runs[i].Outputs[0] = c.Margin(Encounter(runs[i].Inputs))
	}
	return ctx.Err()
}

// SafeSpeed is the highest speed from which the car stops within gap.
func (c Car) SafeSpeed(gap float64) float64 {
	if gap == 0 {
		return 0
	}
	// The root of s(v) = gap, in the form that subtracts nothing.
	return 2 * gap / (c.Reaction + math.Sqrt(c.Reaction*c.Reaction+2*gap/c.Deceleration()))
}

// HitsBeforeBraking reports whether the gap is gone within the reaction time.
func (c Car) HitsBeforeBraking(s Scenario) bool { return s.Gap < c.ReactionDistance(s.Speed) }

// ImpactSpeed is the closing speed at contact, or 0 if the car stops in time.
func (c Car) ImpactSpeed(s Scenario) float64 {
	if c.HitsBeforeBraking(s) {
		return s.Speed
	}
	return math.Sqrt(2 * c.Deceleration() * max(0, -c.Margin(s)))
}
