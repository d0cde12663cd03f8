package active

import (
	"context"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/learn"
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
	return o, o.Mix(s.Design.parts(o)...)
}
