package scenario

import "context"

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

// StoppingDistance is s(v) = v·t + v²/(2μg). It is the one place for the physics: the
// exact risk, the impact speed and the moving car all follow from it. A term that is
// added here must not shrink as v grows, and counts as way covered before the brakes act.
func (c Car) StoppingDistance(speed float64) float64 {
	return c.ReactionDistance(speed) + c.BrakingDistance(speed)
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
