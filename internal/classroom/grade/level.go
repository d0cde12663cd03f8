package grade

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/brakerisk/brakerisk/internal/classroom"
	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// level is a kind of problem, and what it asks of an estimator.
type level struct {
	about      words.Message
	budget     int
	gapMin     float64 // m; it sets how rare the danger is
	variation  float64 // the reaction time varies with the seed by up to e to this power
	isWindy    bool    // the car can also leave its lane
	errorShare float64 // the most of random sampling's error that passes
}

// Levels is their number.
const Levels = len(levels)

var levels = [...]level{
	{words.New("The car must stop within the gap. That fails in a few percent of the scenarios."),
		1000, 15, 0.7, false, 2},
	{words.New("The gaps are long, so the car fails to stop in only about 1 scenario in 10,000."),
		1000, 56, 0.25, false, 0.05},
	{words.New("The gaps are long, and a crosswind can push the car out of its lane. Each of the two failures has a risk of about 1 in 10,000."),
		2000, 56, 0.25, true, 0.1},
}

// task is what a program is told.
type task struct {
	Inputs []input `json:"inputs"`
	Budget int     `json:"budget"`
	Seed   int     `json:"seed"`
}

// input is as in a space file.
type input struct {
	Name         string   `json:"name"`
	Unit         string   `json:"unit"`
	Distribution string   `json:"distribution"`
	Mean         float64  `json:"mean"`
	SD           float64  `json:"sd,omitzero"`
	Shift        float64  `json:"shift,omitzero"`
	Min          *float64 `json:"min,omitzero"`
}

// pose draws the problem of one seed. The program is told the traffic, but not the car.
func (l level) pose(seed uint64) (study.Problem, task) {
	const trafficVariation = 0.05
	rng, s := maths.Stream(seed, "grade", 0), classroom.Defaults()
	s.Car.Reaction = varied(s.Car.Reaction, l.variation, rng)
	s.Car.Mu = varied(s.Car.Mu, l.variation/2, rng)
	s.Prior.GapMin = varied(l.gapMin, trafficVariation, rng)
	s.Prior.GapScale = varied(s.Prior.GapScale, trafficVariation, rng)
	t := task{Budget: l.budget, Seed: int(rng.Int32()), Inputs: []input{
		{Name: "gap", Unit: "m", Distribution: "exponential", Mean: s.Prior.GapScale, Shift: s.Prior.GapMin},
		{Name: "speed", Unit: "m/s", Distribution: "normal", SD: s.Prior.SpeedSD, Min: new(0.0)},
	}}
	if !l.isWindy {
		return s.Study().Problem, t
	}
	t.Inputs = append(t.Inputs, wind, offset)
	return inTheWind(s, varied(s.Risk(), l.variation, rng)), t
}

func varied(usual, variation float64, rng *rand.Rand) float64 {
	const digits = 3
	return words.Round(usual*math.Exp(variation*(2*rng.Float64()-1)), digits)
}

var (
	wind   = input{Name: "wind", Unit: "m/s", Distribution: "normal", SD: 5}
	offset = input{Name: "offset", Unit: "m", Distribution: "normal", SD: 0.1}
)

// inTheWind adds a second kind of failure, with the given risk: the car drifts sideways, from its offset
// in the lane. The margin is the lesser of two shares that are left: of the gap, and of the room beside it.
func inTheWind(s classroom.Settings, risk float64) study.Problem {
	const driftPerWind = 0.06 // m for each m/s
	room := -scenario.ScoreOf(risk) * math.Hypot(driftPerWind*wind.SD, offset.SD)
	space := s.Prior.Space()
	for _, in := range []input{wind, offset} {
		space.Inputs = append(space.Inputs, scenario.Input{Name: in.Name, Unit: in.Unit})
		space.Distributions = append(space.Distributions, scenario.Normal{SD: in.SD})
	}
	question := study.Question{Kind: "rate", Of: "margin<0", Outputs: []string{"margin"}}
	p := study.OnSpace("wind", space, question, estimand.Negative, nil)
	p.Simulate = func(_ context.Context, runs []scenario.Run) error {
		for _, run := range runs {
			encounter, drift := scenario.Encounter(run.Inputs), driftPerWind*run.Inputs[2]+run.Inputs[3]
			run.Outputs[0] = min(s.Car.Margin(encounter)/max(encounter.Gap, s.Prior.GapMin), 1-drift/room)
		}
		return nil
	}
	p.Exact = 1 - (1-s.Risk())*(1-risk)
	p.RandomVariance, p.KnownSmooth = p.Exact*(1-p.Exact), true
	return p
}
