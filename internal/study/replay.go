package study

import (
	"github.com/brakerisk/brakerisk/internal/classroom/ident"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/scenario"
)

// Failure is a scenario, simulated.
type Failure struct {
	ID            string          `json:"id"`
	Gap           float64         `json:"gap"`
	Speed         float64         `json:"speed"`
	Dangerous     bool            `json:"dangerous"`
	Short         float64         `json:"metres_short"` // negative where the car stops in time
	ImpactSpeed   float64         `json:"impact_speed"`
	BeforeBraking bool            `json:"before_braking"`
	Weight        float64         `json:"weight"`
	Method        settings.Method `json:"method"`
	Seed          uint64          `json:"seed"`
	Draw          int             `json:"draw"`
}

func failure(o ident.Origin, car scenario.Car) Failure {
	margin := car.Margin(o.Scenario)
	return Failure{o.ID(), o.Gap, o.Speed, margin < 0, -margin, car.ImpactSpeed(o.Scenario), car.HitsBeforeBraking(o.Scenario), o.Weight(), o.Method, o.Seed, o.Draw}
}

// Replay is a found scenario, simulated again.
type Replay struct {
	// Failures holds the one scenario, under Car.
	Failures []Failure `json:"failures"`
	// Original is the scenario as it was found, if Car differs from that of the ID.
	Original *Failure     `json:"original,omitzero"`
	Origin   ident.Origin `json:"-"`
	Car      scenario.Car `json:"-"`
}

// RunReplay simulates the scenario with a car, which may differ from its own.
func RunReplay(o ident.Origin, car scenario.Car) Replay {
	r := Replay{Failures: []Failure{failure(o, car)}, Origin: o, Car: car}
	if car != o.Car {
		r.Original = new(failure(o, o.Car))
	}
	return r
}

// Drive is one scenario that a reader has picked, played out.
type Drive struct {
	Failure
	Car                 scenario.Car
	InTraffic, Proposed float64 // its two densities
}

// RunDrive simulates a scenario under the settings.
func RunDrive(s settings.Settings, picked scenario.Scenario) Drive {
	o, x := ident.Origin{Scenario: picked, Car: s.Car, Prior: s.Prior, Biased: s.Proposal(), Method: settings.Biased}, []float64{picked.Gap, picked.Speed}
	return Drive{failure(o, s.Car), s.Car, o.Prior.Density(x).Value(), o.Biased.Density(x).Value()}
}
