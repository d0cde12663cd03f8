package study

import (
	"context"

	"github.com/brakerisk/brakerisk/active/learn"
)

// LessonSteps is the number of screens in the lesson.
const LessonSteps = 9

// Lesson holds the results that one step of the lesson shows.
type Lesson struct {
	Step          int        `json:"step"`
	Exact         float64    `json:"exact"`
	Comparison    Comparison `json:"comparison"`
	Seeds         []Summary  `json:"seeds,omitempty"`
	TradeOff      *Sweep     `json:"trade_off,omitempty"`
	TradeOffSeeds int        `json:"-"`
}

// LessonDraws is the size of the first, small samples.
const LessonDraws = 200

// RunLesson computes one step, from 1 to LessonSteps.
func RunLesson(ctx context.Context, s Settings, step int) (l Lesson, err error) {
	one := s
	one.Methods, one.Pictures = []Method{Random, Biased, WeightedSelf, WeightedPlain}, true
	// Fewer seeds keep a step quick when there are many draws.
	seeds := min(max(8_000_000/s.Samples, 10), 200)
	switch step {
	case 1, 2, 3:
		one.Samples = LessonDraws
	case 6:
		l.Seeds, err = s.repeated(ctx, seeds, WeightedSelf)
	case 7:
		s.Repeats, s.Methods, s.HitRate = max(seeds/5, 5), []Method{WeightedSelf, WeightedPlain}, 0
		bias := Variation{Setting: Bias}
		for _, value := range []string{"0", "0.25", "0.5", "1", "1.5"} {
			if Bias.Set(&s, value) == nil && s.proposalInRange() {
				bias.Values = append(bias.Values, value)
			}
		}
		l.TradeOff, l.TradeOffSeeds = new(Sweep), s.Repeats
		*l.TradeOff, err = RunSweep(ctx, s, bias, nil)
	case 8:
		one.Methods, s.Active.Batch = []Method{Active}, 200
		s.Active.Learners = []learn.Learner{learn.Linear{}} // a model that is a little wrong
		l.Seeds, err = s.repeated(ctx, 10, ActiveNaive, Active)
	}
	if err != nil {
		return l, err
	}
	l.Step, l.Exact = step, s.Risk()
	l.Comparison, err = Compare(ctx, one)
	return l, err
}
