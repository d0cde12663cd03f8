package classroom

import (
	"math"
	"slices"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/classroom/world"
	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
	"github.com/brakerisk/brakerisk/tables"
)

// Problem names a built-in one.
type Problem string

// The built-in problems.
const (
	Braking   Problem = "braking"
	AEB       Problem = "aeb"
	Curve     Problem = "curve"
	BlindSpot Problem = "blindspot"
)

// Unused names the settings that a problem has no use for. One that is not built
// in, such as the empty one, uses none of them.
func (p Problem) Unused() []string {
	switch p {
	case Braking:
		return append([]string{"scenarios"}, CurveSettings...)
	case BlindSpot:
		return slices.Concat(Braking.Unused(), study.ProposalSettings)
	case AEB:
		return slices.Concat(PriorSettings, study.ProposalSettings, CurveSettings, []string{"extra-inputs"})
	case Curve:
		return slices.Concat(World, []string{"extra-inputs", "scenarios"})
	}
	return slices.Concat(Curve.Unused(), CurveSettings)
}

// Study is that of the problem which the settings name.
func (s Settings) Study() *study.Study {
	var p study.Problem
	switch s.Problem {
	case AEB:
		outline, c := s.Outline()
		speedDown, crash := c[7], c[5]
		crashes := estimand.If(estimand.Quantity{Output: 1, Comparison: estimand.Above})
		p = study.OnColumns(outline.Name, c[:4], c[4].Values, []scenario.Column{speedDown, crash}, outline.Question,
			estimand.Mean(0).Among(crashes))
		p = p.AsBuiltIn(outline.About)
	case Curve:
		x, y := make([]scenario.Column, 1), make([]scenario.Column, 1)
		x[0].Name, y[0].Name = "x", "y"
		x[0].Values, y[0].Values = s.Curve.Rows()
		p = study.OnColumns(string(Curve), x, slices.Repeat([]float64{1}, len(x[0].Values)), y,
			study.Question{Kind: "mean", Of: "y"}, estimand.Mean(0))
		p = p.AsBuiltIn(aboutCurve(s.Curve))
	case BlindSpot:
		car := world.NewBlindSpot(s.Car, s.Prior)
		p = s.onTheRoad(car.Simulate, car.Risk(s.Prior))
		p.About = append(p.About,
			words.New("In one small box of gaps and speeds the sensor fails, and the car does not brake in time."))
		p.Plane.BlindSpot = []float64{car.Middle().Gap, car.Middle().Speed}
	default:
		p = s.onTheRoad(s.Car.Simulate, s.Risk())
		p.KnownSmooth, p.Aim = true, &study.Aim{Traffic: s.Prior, Proposal: s.Proposal(), Warn: s.warnOfWeights}
	}
	return &study.Study{Problem: p, Settings: s.Settings}
}

// Risk is the exact risk of the braking problem, or 0 where that underflows.
func (s Settings) Risk() float64 { return scenario.Risk(s.Car, s.Prior) }

func (s Settings) onTheRoad(car scenario.Simulator, risk float64) study.Problem {
	question := study.Question{Kind: "rate", Of: "margin<0", Outputs: []string{"margin"}}
	p := study.OnSpace(string(s.Problem), s.Prior.Space(), question, estimand.Negative, nil)
	p.BuiltIn, p.Prior, p.Simulate = true, s.Prior, car
	p.Exact, p.RandomVariance = risk, risk*(1-risk)
	p.Controls = func() importance.Controls {
		return importance.Controls{Count: 1, Of: func(inputs, c []float64) { c[0] = s.Prior.FastAndClose(scenario.Encounter(inputs)) }}
	}
	usesProposal := func(m *study.Method) bool { return m.UsesProposal }
	p.About = s.aboutWorld(s.Methods == nil && s.Problem == Braking || slices.ContainsFunc(s.Methods, usesProposal))
	p.Plane = &study.Plane{Figure: func(l words.Language) tables.Figure { return s.plane(Pen{Language: l}, "", "") }}
	p.Plane.Gap, p.Plane.Speed = s.Bands()
	return p
}

// Outline is the problem that the settings name. But any question can be put to the AEB study,
// so that has only its words and its usual question, and comes with its columns.
func (s Settings) Outline() (study.Problem, []scenario.Column) {
	const kmh, trigger, delay = 3.6, 1.2, 0.2
	if s.Problem != AEB {
		return s.Study().Problem, nil
	}
	conflicts, weights := world.RearEndGrid(int(math.Round(math.Sqrt(math.Sqrt(float64(s.Scenarios))))))
	var columns []scenario.Column
	for _, input := range []scenario.Input{
		{Name: "speed", Unit: "km/h"}, {Name: "distance", Unit: "m"}, {Name: "deceleration", Unit: "m/s²"},
		{Name: "glance", Unit: "s"},
		{Name: "weight"}, {Name: "impact", Unit: "km/h"}, {Name: "impact_aeb", Unit: "km/h"},
		{Name: "reduction", Unit: "km/h"},
	} {
		columns = append(columns, scenario.Column{Input: input, Values: make([]float64, len(conflicts))})
	}
	for i, c := range conflicts {
		without, with := world.AEB{Trigger: trigger, Delay: delay}.ImpactSpeeds(s.Car, c)
		row := []float64{kmh * c.Speed, c.Distance, c.Deceleration, c.Glance, weights[i], kmh * without, kmh * with,
			kmh * (without - with)}
		for j, value := range row {
			columns[j].Values[i] = value
		}
	}
	question := study.Question{Inputs: []string{"speed", "distance", "deceleration", "glance"},
		Kind: "mean", Of: "reduction", Among: "impact>0", Weight: "weight", Unit: "km/h"}
	madeUp := words.New("This study of automatic emergency braking has made-up parameters. The car ahead brakes while the driver looks away; glance is for how long.")
	return study.Problem{Name: string(AEB), Question: question,
		About: []words.Message{madeUp, aboutCar(s.Car)}}, columns
}
