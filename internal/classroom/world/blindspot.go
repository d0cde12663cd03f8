package world

import (
	"context"
	"math"

	"gonum.org/v1/gonum/integrate/quad"

	"github.com/brakerisk/brakerisk/scenario"
)

// BlindSpot is a car whose sensor fails in one small box of gaps and speeds.
// Nothing around the box hints at it.
type BlindSpot struct {
	scenario.Car
	Near, Far scenario.Scenario // the box's corners
}

// NewBlindSpot puts the box where the prior goes about once in a thousand times.
func NewBlindSpot(car scenario.Car, prior scenario.Traffic) BlindSpot {
	return BlindSpot{car, scenario.Scenario{Gap: prior.GapMin + 1.2*prior.GapScale, Speed: prior.SpeedSD}, scenario.Scenario{Gap: prior.GapMin + 1.3*prior.GapScale, Speed: 1.08 * prior.SpeedSD}}
}

// Middle is that of the box.
func (b BlindSpot) Middle() scenario.Scenario {
	return scenario.Scenario{Gap: (b.Near.Gap + b.Far.Gap) / 2, Speed: (b.Near.Speed + b.Far.Speed) / 2}
}

// Margin is the car's, but in the box it brakes only at the obstacle.
func (b BlindSpot) Margin(s scenario.Scenario) float64 {
	if b.Near.Gap < s.Gap && s.Gap < b.Far.Gap && b.Near.Speed < s.Speed && s.Speed < b.Far.Speed {
		return -b.StoppingDistance(s.Speed)
	}
	return b.Car.Margin(s)
}

// Simulate is the Simulator. Its one output is the margin.
func (b BlindSpot) Simulate(ctx context.Context, runs []scenario.Run) error {
	for i := range runs {
		runs[i].Outputs[0] = b.Margin(scenario.Encounter(runs[i].Inputs))
	}
	return ctx.Err()
}

// Risk adds to the car's the chance of the part of the box where it could have stopped.
func (b BlindSpot) Risk(traffic scenario.Traffic) float64 {
	beyond := func(gap float64) float64 { return math.Exp((traffic.GapMin - gap) / traffic.GapScale) }
	added := func(speed float64) float64 {
		return traffic.SpeedDensity(speed) * (beyond(max(b.Near.Gap, b.StoppingDistance(speed))) - beyond(b.Far.Gap))
	}
	within := func(speed float64) float64 { return min(max(speed, b.Near.Speed), b.Far.Speed) }
	kink, end := within(b.SafeSpeed(b.Near.Gap)), within(b.SafeSpeed(b.Far.Gap))
	return scenario.Risk(b.Car, traffic) + quad.Fixed(added, b.Near.Speed, kink, 32, nil, 0) + quad.Fixed(added, kink, end, 32, nil, 0)
}
