package classroom

import (
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/brakerisk/brakerisk/internal/classroom/world"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
	"github.com/brakerisk/brakerisk/tables"
)

// Pen writes for one reader.
type Pen = present.Pen

type blocks = []tables.Block

var (
	about, percent, exact, count = words.About, words.Percent, words.Exact, words.Count
	short, worth, risk, digits   = words.Short, words.Worth, words.Risk, words.Digits
	when, either, finite         = words.When, words.Either, maths.Finite
	chancesNear, markers         = present.ChancesNear, present.Markers
)

func chance(x float64) string { return words.Chance(x, 4) }

// These sentences describe the built-in worlds.

var (
	danger   = words.New("A car closes in on an obstacle. A scenario is one gap and one speed, and it is dangerous if the car needs more room to stop than the gap gives.")
	unbiased = words.New("At these settings the proposal is real traffic: nothing is biased, and every weight is 1.")
)

func aboutCar(c scenario.Car) words.Message {
	if c.Gravity != Defaults().Car.Gravity {
		return words.New("The driver reacts in {1} s, the road's grip μ is {2}, and gravity is {3} m/s².",
			exact(c.Reaction), exact(c.Mu), exact(c.Gravity))
	}
	return words.New("The driver reacts in {1} s, and the road's grip μ is {2}.", exact(c.Reaction), exact(c.Mu))
}

// meanSpeed is that of |N(m, σ)|.
func meanSpeed(t scenario.Traffic) string {
	z := t.SpeedMean / t.SpeedSD
	return digits(2*t.SpeedSD*distuv.UnitNormal.Prob(z)+t.SpeedMean*(1-2*scenario.Below(-z)), 2)
}

func aboutTraffic(t scenario.Traffic) words.Message {
	return words.New("In real traffic gaps start at {1} m and average {2} m, and speeds average {3} m/s.",
		exact(t.GapMin), short(t.GapMin+t.GapScale), meanSpeed(t))
}

func aboutProposal(t scenario.Traffic) words.Message {
	return words.New("Biased draws come from a proposal whose gaps average {1} m, and speeds {2} m/s.",
		short(t.GapMin+t.GapScale), meanSpeed(t))
}

func (s Settings) aboutBias() words.Message {
	if s.isBiased() {
		return aboutProposal(s.Proposal())
	}
	return unbiased
}

// aboutWorld describes the braking problem, and the proposal if it is used.
func (s Settings) aboutWorld(withProposal bool) []words.Message {
	return []words.Message{danger, aboutCar(s.Car), aboutTraffic(s.Prior),
		words.New("Further inputs, which the car ignores: {1}.", count(s.Prior.Extra)).If(s.Prior.Extra > 0),
		s.aboutBias().If(withProposal),
		words.New("That is a bias of {1}, solved from the exact hit rate: a teaching aid, which a real study would not have.",
			short(s.Bias)).If(s.HitRate > 0),
		present.Seed(s.Seed)}
}

func (s Settings) world(p Pen, withProposal bool) tables.Paragraph {
	return p.Paragraph(p.Says(s.aboutWorld(withProposal)...))
}

func aboutCurve(c world.Curve) []words.Message {
	return []words.Message{
		words.New("The made-up outcome y follows a straight line.").If(c.Straight),
		words.New("The made-up outcome y has a hill, and a noisy stretch.").If(!c.Straight),
		words.New("Its noise is {1} times the usual.", exact(c.Noise)).If(c.Noise != 1),
		words.New("Every y is moved by {1}.", exact(c.Offset)).If(c.Offset != 0),
		words.New("{1} of the outcomes are shuffled.", percent(1-c.Signal)).If(c.Signal < 1),
	}
}
