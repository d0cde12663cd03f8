package study

import (
	"cmp"
	"context"
	"math"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/classroom/ident"
	"github.com/brakerisk/brakerisk/internal/learn"
	"github.com/brakerisk/brakerisk/internal/maths"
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
	Usual, Small, Rare, Ice Comparison
	// The three experiments of the published note, and the two methods without weights.
	Milder, Longer, Slower, Unweighted Comparison

	Weight float64
	Alert  Replay

	// The chances of the three scenarios, under the three rules.
	Naive   [3]float64
	Classic [3]float64
	Active  [3]float64

	Curve, Shuffled, BlindSpot, Proof ActiveRun
}

// The settings that the exercises change.
const (
	HomeworkDraws  = 1000
	HomeworkGap    = 60
	HomeworkLimit  = 0.05
	HomeworkProof  = 1000 // the budget for that limit
	HomeworkBatch  = 40
	MilderGapScale = 10
	LongerDraws    = 10 * publishedDraws
	SlowerReaction = 1.6
)

// RunHomework sets the exercises of a seed, and works them if the key is wanted.
func RunHomework(ctx context.Context, seed uint64, jobs int, key bool) (Homework, error) {
	rng := maths.Stream(seed, "homework", 0)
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
	return h, cmp.Or(k.compare(ctx, s), k.replay(ctx, s), k.runActive(ctx, s))
}

func (k *Key) compare(ctx context.Context, s settings.Settings) (err error) {
	s.Methods = []settings.Method{settings.Random, settings.Biased, settings.WeightedSelf, settings.WeightedPlain}
	small, rare, ice, milder, longer, slower, unweighted := s, s, s, s, s, s, s
	small.Samples, small.Pictures = HomeworkDraws, true
	rare.Samples, rare.Prior.GapMin = HomeworkDraws, HomeworkGap
	ice.Car.Mu = 0.1
	milder.BiasGapScale = MilderGapScale
	longer.Samples, longer.Methods = LongerDraws, []settings.Method{settings.WeightedSelf}
	slower.Car.Reaction = SlowerReaction
	unweighted.Methods = []settings.Method{settings.Stratified, settings.Control}
	results := []*Comparison{&k.Usual, &k.Small, &k.Rare, &k.Ice, &k.Milder, &k.Longer, &k.Slower, &k.Unweighted}
	for i, variant := range []settings.Settings{s, small, rare, ice, milder, longer, slower, unweighted} {
		*results[i], err = Compare(ctx, variant)
		if err != nil {
			break
		}
	}
	return err
}

func (k *Key) replay(ctx context.Context, s settings.Settings) error {
	s.Count, s.Methods = 1, settings.HuntMethods[:1]
	found, err := RunHunt(ctx, s)
	if err != nil {
		return err
	}
	origin, err := ident.Parse(found.Failures[0].ID)
	s.Car.Reaction = 0.75
	k.Alert = RunReplay(origin, s.Car)
	return err
}

func (k *Key) runActive(ctx context.Context, s settings.Settings) (err error) {
	s = onTheRoadFor(s, LessonDraws)
	curve, shuffled, blindSpot, proof := s, s, s, s
	curve.Problem = settings.Curve
	shuffled.Problem, shuffled.Curve.Signal = settings.Curve, 0
	blindSpot.Problem, blindSpot.Active.Budget = settings.BlindSpot, LessonDraws/2
	proof.Active.Budget, proof.Active.Limit = HomeworkProof, new(HomeworkLimit)
	blindSpot.Active.Batch, proof.Active.Batch = HomeworkBatch, HomeworkBatch
	results := []*ActiveRun{&k.Curve, &k.Shuffled, &k.BlindSpot, &k.Proof}
	for i, variant := range []settings.Settings{curve, shuffled, blindSpot, proof} {
		*results[i], err = RunActive(ctx, BuiltIn(variant), variant)
		if err != nil {
			break
		}
	}
	return err
}
