package classroom

import (
	"fmt"
	"slices"

	"github.com/brakerisk/brakerisk/internal/classroom/ident"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/scenario"
	"github.com/brakerisk/brakerisk/tables"
)

// Failure is a scenario, simulated.
type Failure struct {
	ID            string  `json:"id"`
	Gap           float64 `json:"gap"`
	Speed         float64 `json:"speed"`
	Dangerous     bool    `json:"dangerous"`
	Short         float64 `json:"metres_short"` // negative where the car stops in time
	ImpactSpeed   float64 `json:"impact_speed"`
	BeforeBraking bool    `json:"before_braking"`
	Weight        float64 `json:"weight"`
	Method        string  `json:"method"`
	Seed          uint64  `json:"seed"`
	Draw          int     `json:"draw"`
}

func failure(o ident.Origin, car scenario.Car) Failure {
	margin := car.Margin(o.Scenario)
	return Failure{o.ID(), o.Gap, o.Speed, margin < 0, -margin, car.ImpactSpeed(o.Scenario),
		car.HitsBeforeBraking(o.Scenario), o.Weight(), o.Method, o.Seed, o.Draw}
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

// Replay simulates a scenario again. The settings become those of its ID, but for
// the ones of the car that were given.
func (s *Settings) Replay(id string, given []string) (r Replay, err error) {
	r.Origin, err = ident.Parse(id)
	typed := *s
	s.Car, s.Prior = r.Origin.Car, r.Origin.Prior
	for _, name := range CarSettings {
		if slices.Contains(given, name) {
			*s = s.With("--" + name + " " + typed.List().Named(name).Get())
		}
	}
	r.Car, r.Failures = s.Car, []Failure{failure(r.Origin, s.Car)}
	if s.Car != r.Origin.Car {
		r.Original = new(failure(r.Origin, r.Origin.Car))
	}
	return r, err
}

// Drive simulates a scenario that a reader has picked, as if the proposal had drawn it.
func (s Settings) Drive(picked scenario.Scenario) Failure {
	return failure(ident.Origin{Scenario: picked, Car: s.Car, Prior: s.Prior, Biased: s.Proposal(),
		Method: study.Biased.Name}, s.Car)
}

func addFailureData(r *tables.Report, failures []Failure) {
	r.AddData("id", "gap", "speed", "dangerous", "metres_short", "impact_speed", "before_braking", "weight", "method",
		"seed", "draw")
	for _, f := range failures {
		r.AddData(f.ID, exact(f.Gap), exact(f.Speed), fmt.Sprint(f.Dangerous), exact(f.Short), exact(f.ImpactSpeed),
			fmt.Sprint(f.BeforeBraking), exact(f.Weight), f.Method, fmt.Sprint(f.Seed), fmt.Sprint(f.Draw))
	}
}

// Report is that of replay.
func (replay Replay) Report(p Pen) tables.Report {
	f, o, car := replay.Failures[0], replay.Origin, replay.Car
	r := p.Report(p.T("Scenario {1}", f.ID))
	addFailureData(&r, replay.Failures)
	r.Add(p.Paragraph(p.T("Found by {1} with seed {2}, at draw {3}, with weight {4}.", o.Method, fmt.Sprint(o.Seed),
		count(o.Draw), digits(f.Weight, 3)),
		p.Says(aboutTraffic(o.Prior), aboutCar(o.Car), aboutProposal(o.Biased).If(o.Method == study.Biased.Name))))
	if replay.Original != nil {
		r.Add(p.Paragraph(p.T("As it was found:"), replay.Original.Outcome(p)),
			p.Paragraph(p.T("Now with your changes:"), p.Say(aboutCar(car))))
	}
	metres := func(x float64) string { return digits(x, 4) + " m" }
	speed := exact(f.Speed)
	t := p.Table("Step", "Working", "Result")
	t.Columns[1].Text = true
	t.Add(p.T("Gap"), "d", exact(f.Gap)+" m")
	t.Add(p.T("Closing speed"), "v", speed+" m/s")
	t.Add(p.T("Reaction distance"), "v·t = "+speed+" × "+exact(car.Reaction), metres(car.ReactionDistance(f.Speed)))
	t.Add(p.T("Braking distance"), "v²/(2μg) = "+speed+"² / (2 × "+exact(car.Mu)+" × "+exact(car.Gravity)+")",
		metres(car.BrakingDistance(f.Speed)))
	if car.FurtherDistance(f.Speed) != 0 {
		t.Add(p.T("Further terms"), "r", metres(car.FurtherDistance(f.Speed)))
	}
	t.Add(p.T("Stopping distance"), "s = "+stoppingFormula(car, f.Speed), metres(car.StoppingDistance(f.Speed)))
	t.Add(p.T("Margin"), "d − s", metres(-f.Short))
	if f.Dangerous {
		t.Add(p.T("Impact speed"), either(f.BeforeBraking, "v", "√(2μg·(s − d))"), digits(f.ImpactSpeed, 4)+" m/s")
	}
	r.Add(t, p.Paragraph(f.Outcome(p)))
	return r
}

// stoppingFormula has an r for whatever else the car's physics holds.
func stoppingFormula(car scenario.Car, speed float64) string {
	return "v·t + v²/(2μg)" + when(car.FurtherDistance(speed) != 0, " + r")
}

// Outcome says in a sentence how the scenario ends.
func (f Failure) Outcome(p Pen) string {
	if !f.Dangerous {
		return p.T("Safe: the car stops with {1} m to spare.", digits(-f.Short, 3))
	}
	return p.T("Dangerous: the car is {1} m short, and hits at {2} m/s ({3} km/h) {4}.", digits(f.Short, 3),
		digits(f.ImpactSpeed, 3), digits(3.6*f.ImpactSpeed, 3), phase(p, f.BeforeBraking))
}
