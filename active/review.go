package active

import (
	"context"
	"math"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/learn"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/search"
	"github.com/brakerisk/brakerisk/scenario"
)

// Counted is a draw with its round, from 1. Its Weight is p/π: the prior's chance
// of the scenario over the round's.
type Counted struct {
	importance.Draw
	Round int
	Scout bool
}

// Draws lists those of all rounds.
func (s *Sampler) Draws() (draws []Counted) {
	for k, round := range s.rounds {
		for _, d := range round.Draws {
			weight := d.Mass / d.Chance * float64(len(round.Draws))
			draws = append(draws, Counted{importance.Draw{Run: d.Run, Weight: weight}, k + 1, d.Scout})
		}
	}
	return draws
}

// Ranking lists the inputs by their influence, or none if the runs cannot tell.
func (s *Sampler) Ranking(ctx context.Context) []search.Influence {
	return s.guide.Ranking(ctx, s.stream("ranking"))
}

// Outlook is what the models believe now, of a new pool.
func (s *Sampler) Outlook(ctx context.Context) *search.Outlook {
	return s.guide.Look(ctx, s.stream("outlook"))
}

// LikeliestHits lists up to count runs that are hits, the likeliest first.
func (s *Sampler) LikeliestHits(count int) []scenario.Run {
	var hits []scenario.Run
	var rarities []float64
	for _, run := range s.known {
		if s.Target.IsHit(run.Outputs) {
			hits, rarities = append(hits, run), append(rarities, s.Source.Rarity(run))
		}
	}
	return learn.Pick(hits, search.Order(rarities)[:min(count, len(hits))])
}

// Survey shows the outlook before a round, counted from 0, on scenarios that stand for
// the given masses, and their chances π if they were the pool. It is for pictures.
func (s *Sampler) Survey(ctx context.Context, round int, runs []scenario.Run, mass []float64) (o *search.Outlook, chances []float64) {
	then := s.newGuide()
	then.History = s.guide.History[:round+1]
	o = then.LookAt(ctx, runs, mass)
	return o, o.Mix(s.parts(o)...)
}

// VarianceView is the uncertainty according to one estimator of the variance.
type VarianceView struct {
	Name     string  `json:"name"`
	StdError float64 `json:"std_error"`
	importance.Interval
}

// Variances lists the estimators that apply. It warns if one's standard error
// alone exceeds the half-width that another's would give.
func (s *Sampler) Variances() (views []VarianceView, warnings []importance.Warning) {
	const clearly = 1.5 // times the least; smaller differences come by chance
	largest, least, narrowest := 0.0, math.Inf(1), math.Inf(1)
	for _, variance := range []Variance{WithinRounds, Martingale, Bootstrap} {
		if variance == Martingale && len(s.rounds) < MartingaleRounds || variance == WithinRounds && s.Batch == 1 || s.exhausted() {
			continue
		}
		e := s.EstimateAfter(len(s.rounds), variance)
		if maths.Finite(e.StdError) {
			views = append(views, VarianceView{string(variance), e.StdError, e.Interval})
			largest, least = max(largest, e.StdError), min(least, e.StdError)
			narrowest = min(narrowest, max(e.High-e.Value, e.Value-e.Low))
		}
	}
	if largest > max(narrowest, clearly*least) {
		warnings = []importance.Warning{{Kind: importance.VariancesDisagree, Figure: largest / least}}
	}
	return views, warnings
}
