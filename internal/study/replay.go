package study

import (
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/scenario"
)

// Origin is all that a scenario ID carries.
type Origin struct {
	scenario.Scenario
	Car     scenario.Car
	Biased  importance.Biased  // its Prior is the prior under every method
	Shifted importance.Shifted // for Tuned
	Method  Method
	Seed    uint64
	Draw    int // from 1
}

func (o Origin) proposal() importance.Proposal {
	if o.Method == Tuned {
		return o.Shifted
	}
	return o.Biased
}

// Failure is a scenario, simulated.
type Failure struct {
	ID            string  `json:"id"`
	Gap           float64 `json:"gap"`
	Speed         float64 `json:"speed"`
	Dangerous     bool    `json:"dangerous"`
	Short         float64 `json:"metres_short"` // negative where the car stops in time
	ImpactSpeed   float64 `json:"impact_speed"`
	BeforeBraking bool    `json:"before_braking"`
	Weight        Number  `json:"weight"`
	Method        Method  `json:"method"`
	Seed          uint64  `json:"seed"`
	Draw          int     `json:"draw"`
}

func (o Origin) failure(car scenario.Car) Failure {
	margin := car.Margin(o.Scenario)
	return Failure{o.ID(), o.Gap, o.Speed, margin < 0, -margin, car.ImpactSpeed(o.Scenario),
		car.HitsBeforeBraking(o.Scenario), Number(o.proposal().Weight(o.Scenario)), o.Method, o.Seed, o.Draw}
}

// Replay is a found scenario, simulated again.
type Replay struct {
	// Failures holds the one scenario, under Car.
	Failures []Failure `json:"failures"`
	// Original is the scenario as it was found, if Car differs from that of the ID.
	Original *Failure     `json:"original,omitempty"`
	Origin   Origin       `json:"-"`
	Car      scenario.Car `json:"-"`
}

// Replay simulates the scenario with a car, which may differ from its own.
func (o Origin) Replay(car scenario.Car) Replay {
	r := Replay{Failures: []Failure{o.failure(car)}, Origin: o, Car: car}
	if car != o.Car {
		r.Original = new(o.failure(o.Car))
	}
	return r
}
