package study

import (
	"math"

	"github.com/brakerisk/brakerisk/internal/dataset"
	"github.com/brakerisk/brakerisk/scenario"
)

// AEBName is the name of the built-in table.
const AEBName = "aeb"

// AEBColumns simulates the whole AEB grid, which also gives the truth. Speeds
// are in km/h.
func AEBColumns(s Settings) []dataset.Column {
	const kmh = 3.6
	system := scenario.AEB{Trigger: 1.2, Delay: 0.2}
	conflicts, weights := scenario.RearEndGrid(int(math.Round(math.Pow(float64(s.Scenarios), 0.25))))
	columns := []dataset.Column{
		{Name: "speed"}, {Name: "distance"}, {Name: "deceleration"}, {Name: "glance"}, {Name: "weight"},
		{Name: "impact"}, {Name: "impact_aeb"}, {Name: "reduction"},
	}
	for j := range columns {
		columns[j].Values = make([]float64, len(conflicts))
	}
	for i, c := range conflicts {
		without, with := system.ImpactSpeeds(s.Car, c)
		row := [...]float64{kmh * c.Speed, c.Distance, c.Deceleration, c.Glance, weights[i], kmh * without, kmh * with, kmh * (without - with)}
		for j, value := range row {
			columns[j].Values[i] = value
		}
	}
	return columns
}

// AEBQuestion fills in what the user left open. With no target it asks for the
// mean reduction of the impact speed among the scenarios that crash without AEB.
func AEBQuestion(q dataset.Asked) dataset.Asked {
	if q.Inputs == nil {
		q.Inputs = []string{"speed", "distance", "deceleration", "glance"}
	}
	if q.Weight == "" {
		q.Weight = "weight"
	}
	if q.Kind == "" {
		q.Kind, q.Of = dataset.Mean, "reduction"
		if q.Among == "" {
			q.Among = "impact>0"
		}
	}
	return q
}
