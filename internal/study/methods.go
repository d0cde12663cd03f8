package study

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/words"
)

// method is all that the program knows of a way to estimate. To add one, copy defensive.go.
type method struct {
	name    settings.Method // for --methods
	gloss   string          // what it does, in a few words; translated if the catalogue has them
	applies func(Problem) bool
	run     func(context.Context, *trial) (importance.Estimate, error)
	// usesProposal says that it reads the --bias settings.
	usesProposal bool
}

func always(Problem) bool       { return true }
func hasDensity(p Problem) bool { return p.Traffic != nil }
func hasMargin(p Problem) bool  { return p.Space != nil && p.Target.IsPlainRate() }

func startsWithASize(p Problem) bool {
	if p.Table == nil || p.Table.Inputs[0].Categorical {
		return false
	}
	largest := slices.Max(p.Table.Columns[0])
	return slices.Min(p.Table.Columns[0]) >= 0 && largest > 0 && maths.Finite(largest)
}

var methods = []method{{
	name:    settings.Random,
	gloss:   "draws scenarios as often as they really occur",
	applies: always,
	run: func(ctx context.Context, t *trial) (importance.Estimate, error) {
		return importance.Random(ctx, t.experiment(), t.problem.Prior)
	},
}, {
	name:    settings.Biased,
	gloss:   "aims its draws at the danger, and just counts the hits",
	applies: hasDensity, usesProposal: true,
	run: weighted(importance.Weighted.Raw),
}, {
	name:    settings.WeightedSelf,
	gloss:   "weighs those draws to undo the aim: hits' weight / all weight",
	applies: hasDensity, usesProposal: true,
	run: weighted(importance.Weighted.SelfNormalised),
}, {
	name:    settings.WeightedPlain,
	gloss:   "the same weights: hits' weight / number of draws",
	applies: hasDensity, usesProposal: true,
	run: weighted(importance.Weighted.Plain),
}, {
	name:    settings.Stratified,
	gloss:   "cuts the scenarios into boxes, and draws in each",
	applies: func(p Problem) bool { return hasMargin(p) && len(p.Space.Inputs) == 2 },
	run: func(ctx context.Context, t *trial) (importance.Estimate, error) {
		return importance.Stratified(ctx, t.experiment(), *t.problem.Space)
	},
}, {
	name:    settings.Control,
	gloss:   "corrects random draws by something whose mean is known",
	applies: func(p Problem) bool { return p.Controls != nil },
	run: func(ctx context.Context, t *trial) (importance.Estimate, error) {
		return importance.Control(ctx, t.experiment(), t.problem.Prior, t.problem.Controls())
	},
}, {
	name:    settings.Tuned,
	gloss:   "finds its own aim from trial draws, and weighs them",
	applies: hasMargin,
	run: func(ctx context.Context, t *trial) (importance.Estimate, error) {
		e, proposal, pilot, err := importance.Tuned(ctx, t.experiment(), *t.problem.Space)
		t.answer.Proposal = t.problem.describe(proposal, pilot)
		return e.WithRoom(proposal.PriorShare*float64(t.Samples-pilot), t.problem.vouched(t.Settings)), err
	},
}, {
	name:    settings.Ratio,
	gloss:   "scales random draws by the known mean of the first input",
	applies: startsWithASize,
	run: func(ctx context.Context, t *trial) (importance.Estimate, error) {
		return importance.Proportional(ctx, t.experiment(), t.problem.Prior, floats.Dot(t.problem.Table.Columns[0], t.problem.Table.Mass))
	},
}, {
	name:    settings.Oracle,
	gloss:   "looks at every answer first, to show the best chances",
	applies: func(p Problem) bool { return p.BuiltIn != "" },
	run:     inRounds,
}, {
	name:    settings.ActiveNaive,
	gloss:   "trusts its model, and draws only where that predicts much",
	applies: always,
	run:     inRounds,
}, {
	name:    settings.ActiveClassic,
	gloss:   "draws where a model predicts much, or is unsure",
	applies: always,
	run:     inRounds,
}, {
	name:    settings.Active,
	gloss:   "learns as it goes, and draws where its model is unsure",
	applies: always,
	run:     inRounds,
}}

// register adds a method, after the others that have no rounds.
func register(m method) {
	methods = slices.Insert(methods, slices.IndexFunc(methods, func(other method) bool { return other.name.InRounds() }), m)
}

func methodNamed(name settings.Method) method {
	return methods[slices.Index(AllMethods(), name)]
}

// AllMethods lists their names.
func AllMethods() (names []settings.Method) {
	for _, m := range methods {
		names = append(names, m.name)
	}
	return names
}

// Gloss says in a few words what a method does.
func Gloss(name settings.Method) words.Message {
	return words.Message{Template: methodNamed(name).gloss}
}

// UsesProposal reports whether a method draws from the biased proposal.
func UsesProposal(name settings.Method) bool { return methodNamed(name).usesProposal }
