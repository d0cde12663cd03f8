package study

import (
	"context"
	"math"

	"github.com/brakerisk/brakerisk/active/learn"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/ident"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/scenario"
)

// Homework is the exercises of one seed: what they give, and the results of the
// commands that they ask for.
type Homework struct {
	// Weighed is a scenario to weigh by hand, and Beliefs are three to give chances.
	Weighed scenario.Scenario
	Beliefs [3]learn.Prediction
	Key     *Key
}

// Key holds the answers.
type Key struct {
	Usual  Comparison
	Small  Comparison
	Rare   Comparison
	Ice    Comparison
	Weight float64
	Alert  Replay

	// The chances of the three scenarios, under the three rules.
	Naive   [3]float64
	Classic [3]float64
	Active  [3]float64

	Curve     ActiveRun
	Seeds     []Summary
	BlindSpot ActiveRun
}

// The sizes in the exercises.
const (
	HomeworkDraws = 1000
	HomeworkGap   = 60
	HomeworkSeeds = 30
)

// RunHomework sets the exercises of a seed, and works them if the key is wanted.
func RunHomework(ctx context.Context, seed uint64, jobs int, key bool) (Homework, error) {
	rng := importance.Stream(seed, "homework", 0)
	whole := func(from, to int) float64 { return float64(from + rng.IntN(to-from+1)) }
	h := Homework{Weighed: scenario.Scenario{Gap: whole(16, 45), Speed: whole(3, 18)}}
	h.Beliefs = [3]learn.Prediction{{Mean: whole(3, 8), Variance: 1}, {Variance: math.Pow(whole(2, 4), 2)}, {Mean: whole(1, 2), Variance: 1}}
	if !key {
		return h, nil
	}
	s := settings.Defaults()
	s.Seed, s.Jobs = seed, jobs
	k := &Key{Weight: importance.Weight(&s.Prior, new(s.Proposal()), []float64{h.Weighed.Gap, h.Weighed.Speed}).Value()}
	var sums [3]float64
	for i, b := range h.Beliefs {
		k.Naive[i], k.Classic[i], k.Active[i] = b.Mean, math.Sqrt(b.Mean*b.Mean+b.Variance), math.Sqrt(b.Variance)
		sums = [3]float64{sums[0] + k.Naive[i], sums[1] + k.Classic[i], sums[2] + k.Active[i]}
	}
	for i := range h.Beliefs {
		k.Naive[i], k.Classic[i], k.Active[i] = k.Naive[i]/sums[0], k.Classic[i]/sums[1], k.Active[i]/sums[2]
	}
	h.Key = k
	if err := k.firstClass(ctx, s); err != nil {
		return h, err
	}
	return h, k.secondClass(ctx, s)
}

func (k *Key) firstClass(ctx context.Context, s settings.Settings) (err error) {
	small, rare, ice, hunt := s, s, s, s
	small.Samples, small.Methods, small.Pictures = HomeworkDraws, []settings.Method{settings.WeightedSelf, settings.WeightedPlain}, true
	rare.Samples, rare.Prior.GapMin, rare.Methods = HomeworkDraws, HomeworkGap, []settings.Method{settings.Random}
	ice.Car.Mu, ice.Methods = 0.1, []settings.Method{settings.Random, settings.WeightedPlain}
	for i, result := range []*Comparison{&k.Usual, &k.Small, &k.Rare, &k.Ice} {
		if *result, err = Compare(ctx, []settings.Settings{s, small, rare, ice}[i]); err != nil {
			return err
		}
	}
	hunt.Count, hunt.Methods = 1, settings.HuntMethods[:1]
	found, err := RunHunt(ctx, hunt)
	if err != nil {
		return err
	}
	origin, err := ident.Parse(found.Failures[0].ID)
	s.Car.Reaction = 0.75
	k.Alert = RunReplay(origin, s.Car)
	return err
}

func (k *Key) secondClass(ctx context.Context, s settings.Settings) (err error) {
	s.Active.Budget, s.Samples, s.Methods, s.Problem = LessonDraws, LessonDraws, []settings.Method{settings.Active}, settings.BlindSpot
	if k.BlindSpot, err = RunActive(ctx, BuiltIn(s), s); err != nil {
		return err
	}
	s.Problem, s.Active.Learners = settings.Curve, []learn.Learner{learn.Spline}
	if k.Curve, err = RunActive(ctx, BuiltIn(s), s); err != nil {
		return err
	}
	k.Seeds, err = repeated(ctx, s, HomeworkSeeds, settings.Random, settings.ActiveNaive, settings.ActiveClassic, settings.Active)
	return err
}
