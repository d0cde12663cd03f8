package ident

import (
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/scenario"
)

// Origin is all that a scenario ID carries.
type Origin struct {
	scenario.Scenario
	Car           scenario.Car
	Prior, Biased scenario.Traffic
	// The proposal of the tuned method.
	Shift      [2]float64
	PriorShare float64

	Method string
	Seed   uint64
	Draw   int // from 1
}

// Weight is the scenario's likelihood ratio, under the method that found it.
func (o Origin) Weight() float64 {
	if o.Method == tuned {
		return importance.Shifted{Shift: o.Shift[:], PriorShare: o.PriorShare}.Weight(o.Prior.Scores(o.Scenario))
	}
	return importance.Weight(&o.Prior, &o.Biased, []float64{o.Gap, o.Speed}).Value()
}
