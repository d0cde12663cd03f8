package active

import (
	"errors"
	"math"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/learn"
	"github.com/brakerisk/brakerisk/internal/search"
	"github.com/brakerisk/brakerisk/scenario"
)

// Study is all that a sampler may know.
type Study struct {
	Source  search.Source
	Target  estimand.Target
	Outputs int   // how many a run has
	Learned []int // the inputs that the models may use; nil for all
	// Reused are runs that were paid for earlier. They train the models, and a
	// table's are never simulated again.
	Reused []scenario.Run
	// Hints are runs that may be wrong. They only train the models.
	Hints  []scenario.Run
	Design Design
	// SecondQuestion says that the plans in the Memory were made for another target.
	SecondQuestion bool
	Settings
}

// ErrNoScenario says that a space's pool held no scenario of the subset.
var ErrNoScenario = errors.New("no scenario of the space meets the condition")

// New starts a study.
func New(study Study) *Sampler {
	s := &Sampler{Study: study}
	s.open(study.Reused)
	s.guide = s.newGuide()
	s.noteKnowledge()
	return s
}

func (s *Sampler) newGuide() search.Guide {
	return search.Guide{Source: s.Source, Learner: s.Learner, Learned: s.Learned, Hints: s.Hints,
		Inflate: s.Inflate, Seed: s.Seed, Jobs: s.Jobs}
}

// Settings control a run. Start from Defaults.
type Settings struct {
	Learner  learn.Learner
	Budget   int     // the most draws; a repeated draw counts, but is not simulated again
	Pilot    int     // draws in the first round; 0 for a tenth of the budget, up to 16 + 2 an input
	Batch    int     // draws in a later round; 0 for a fifth of those so far, at least 10
	Inflate  float64 // the factor on the model's error variance
	Variance Variance
	Goal     Goal
	// Smooth vouches that the outcome has no isolated exceptions, so that the narrow
	// interval counts. Without a Goal it changes no draw, and it settles no verdict.
	Smooth bool
	// Limit, if set, is the value to give a verdict against. The run stops once it has one.
	Limit *float64
	// WholeTable vouches that a table's rows are the whole population, and that the
	// simulator is not random. A verdict then need not allow for the table's own error.
	WholeTable bool
	// Range is what the outcome of a mean or a total can be. If it is zero, that of the
	// outcomes seen is assumed.
	Range importance.Interval
	Seed  uint64
	Jobs  int // never changes a result
}

// Defaults are the settings that suit a problem of unknown shape. The doubt is
// inflated since too much of it costs little, and too little costs a lot.
func Defaults() Settings {
	return Settings{Learner: learn.Auto{}, Budget: 2000, Inflate: 1.5, Variance: WithinRounds, Seed: 1}
}

// Goal is a standard error at which to stop. The zero value never stops a run.
type Goal struct {
	StdError float64
	Relative bool // to the estimate
}

// At is the goal in absolute units, for a given estimate.
func (g Goal) At(estimate float64) float64 {
	if g.Relative {
		return g.StdError * math.Abs(estimate)
	}
	return g.StdError
}
