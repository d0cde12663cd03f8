package active

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/brakerisk/brakerisk/scenario"
)

// Influence is how much one input matters to the target.
type Influence struct {
	Input string  `json:"input"`
	Share float64 `json:"share"`
	Place int     `json:"-"` // among the inputs
}

// Ranking lists the inputs, the most influential first, or none if no model is of
// use. An input's share follows how much the model's prediction changes when it
// alone is drawn anew (its total effect, in Sobol's sense).
func (s *Sampler) Ranking(ctx context.Context) ([]Influence, error) {
	const sampleSize = 1000
	if last := len(s.rounds) - 1; s.evidence.Unusual() == 0 || last >= 0 && s.rounds[last].Fallback == FewInSubset { // the model has never seen what it would rank by
		return nil, nil
	}
	if err := s.learn(ctx); err != nil {
		return nil, err
	}
	rng := s.stream(forRanking, 0)
	gradient, _ := s.gradient(s.rounds)
	o, err := s.look(ctx, s.Source.pool(s.models.aimed, learned, rng), gradient)
	if err != nil || o.fallback != "" || normalised(o.unusual()) == nil {
		return nil, err
	}
	// With f the prediction less the typical one, the total effect is
	// E[f·(f − f′)]. Drawing by mass·|f| leaves the mean of sign(f)·(f − f′).
	matter, others := drawIndependently(o.unusual(), sampleSize, rng), drawIndependently(o.mass, sampleSize, rng)
	trial := &pool{mass: slices.Repeat([]float64{1}, sampleSize), deals: 1}
	for _, column := range o.columns {
		trial.columns = append(trial.columns, pick(column, matter))
	}
	before, err := s.look(ctx, trial, gradient)
	effects := make([]float64, len(o.columns))
	for j := 0; j < len(effects) && err == nil; j++ {
		own := trial.columns[j]
		trial.columns[j] = pick(o.columns[j], others)
		var after *outlook
		if after, err = s.look(ctx, trial, gradient); err == nil {
			for i, f := range before.predicted {
				effects[j] += math.Copysign(1, f-o.typical) * (f - after.predicted[i])
			}
		}
		effects[j], trial.columns[j] = max(effects[j], 0), own
	}
	var ranking []Influence
	for j, share := range normalised(effects) {
		ranking = append(ranking, Influence{s.Source.Inputs()[j].Name, share, j})
	}
	slices.SortStableFunc(ranking, func(a, b Influence) int { return cmp.Compare(b.Share, a.Share) })
	return ranking, err
}

func pick(column []float64, rows []int) []float64 {
	picked := make([]float64, len(rows))
	for i, row := range rows {
		picked[i] = column[row]
	}
	return picked
}

// LikeliestHits lists up to count runs that met the condition of a rate, the
// likeliest first.
func (s *Sampler) LikeliestHits(count int) []scenario.Run {
	type hit struct {
		scenario.Run
		rarity float64
	}
	var hits []hit
	for i, run := range s.known {
		if s.Target.IsRate() && s.outcomes[i][0] == 1 {
			hits = append(hits, hit{run, s.Source.rarity(run)})
		}
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(a.rarity, b.rarity) })
	var runs []scenario.Run
	for _, h := range hits[:min(count, len(hits))] {
		runs = append(runs, h.Run)
	}
	return runs
}

// Survey is what the sampler made of some scenarios before one of its rounds.
type Survey struct {
	Predicted []float64 // gᵀη
	Doubt     []float64 // √(gᵀΣg)
	Chance    []float64 // π, if they were the pool
}

// Survey shows the state before a round, counted from 0, at scenarios that stand
// for the given masses. It is for pictures.
func (s *Sampler) Survey(ctx context.Context, round int, runs []scenario.Run, mass []float64) (Survey, error) {
	then := New(s.Study)
	for _, r := range s.rounds[:round] {
		then.record(r.Plan, s.known[len(then.known):r.known])
	}
	if err := then.learn(ctx); err != nil {
		return Survey{}, err
	}
	p := &pool{columns: make([][]float64, len(s.Source.Inputs())), mass: mass, deals: 1}
	for i, run := range runs {
		for j, value := range run.Inputs {
			p.columns[j] = append(p.columns[j], value)
		}
		p.edge, p.numbers = append(p.edge, s.Source.edge(run, mass[i])), append(p.numbers, run.Row)
	}
	o, err := then.outlook(ctx, p)
	if err != nil {
		return Survey{}, err
	}
	survey := Survey{Predicted: o.predicted}
	for i, variance := range o.variance {
		survey.Doubt = append(survey.Doubt, math.Sqrt(max(variance, o.wary[i])))
	}
	survey.Chance, err = s.Design.chances(ctx, o, s.Explore)
	return survey, err
}
