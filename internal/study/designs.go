package study

import (
	"cmp"
	"context"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
	"github.com/brakerisk/brakerisk/tables"
)

// These methods work in rounds.
var (
	Active = guarded(&Method{
		Name: "active", Title: words.New("Active sampling"), Look: tables.Blue,
		Gloss:   "learns as it goes, and draws where its model is unsure",
		explore: active.AssistedExplore,
		design:  func(_ *Problem, explore float64) active.Design { return active.Assisted{Explore: explore} },
	})
	ActiveClassic = guarded(&Method{
		Name: "active-classic", Look: tables.Black + 1,
		Gloss:   "draws where a model predicts much, or is unsure",
		explore: active.ClassicExplore,
		design:  func(_ *Problem, explore float64) active.Design { return active.Classic{Explore: explore} },
	})
	ActiveNaive = &Method{
		Name: "active-naive", Look: tables.Black + 2,
		Gloss:   "trusts its model, and draws only where that predicts much",
		applies: always,
		isWrong: func(*Study) bool { return true },
		caveat:  words.New("active-naive is wrong on purpose: it ignores how unsure its model is."),
		design:  func(*Problem, float64) active.Design { return active.Naive{} },
	}
	Oracle = &Method{
		Name: "oracle", Look: tables.Black + 5, Cheats: true,
		Gloss:   "looks at every answer first, to show the best chances",
		applies: func(p *Problem) bool { return p.BuiltIn },
		caveat:  words.New("oracle cheats: it reads every outcome before it draws, and does not count that."),
		design:  func(p *Problem, _ float64) active.Design { return active.Oracle{Peek: p.peek} },
	}
)

// guarded completes a method that is sound as long as its guards are on.
func guarded(m *Method) *Method {
	m.applies, m.isWrong = always, (*Study).isReckless
	m.caveat = words.New("{1} is wrong on purpose here: it understates its model's doubt, or never looks beyond it.", m.Name)
	return m
}

// Sampler starts a method that works in rounds.
func (s *Study) Sampler(m *Method) *active.Sampler {
	study := active.Study{Source: s.Source, Target: s.Target, Outputs: len(s.Question.Outputs), Learned: s.Learned,
		Reused: s.Known, Hints: s.Hints, SecondQuestion: s.SecondQuestion,
		Design: m.design(&s.Problem, s.ExploreOf(m)), Settings: s.Settings.Settings}
	study.Smooth, study.Range, study.WholeTable = s.vouched(), cmp.Or(s.Range, s.KnownRange), s.WholeTable || s.BuiltIn
	if m.Cheats { // what it peeks at is measured from 0
		study.Target = s.Target.Uncentred()
	}
	return active.New(study)
}

// peek simulates a scenario of a built-in problem, which cannot fail, without counting it.
func (p *Problem) peek(run scenario.Run) []float64 {
	run.Outputs = make([]float64, len(p.Question.Outputs))
	p.Simulate(context.Background(), []scenario.Run{run})
	return p.Target.Outcome(run.Outputs)
}
