package study

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// These methods draw from the prior.
var (
	Random = &Method{
		Name: "random", Title: words.New("Random sampling"), Look: tables.Grey,
		Gloss:      "draws scenarios as often as they really occur",
		Unweighted: true, applies: always, runsAlone: true,
		run: func(ctx context.Context, t *trial) (importance.Estimate, error) {
			return importance.Random(ctx, t.experiment(), t.Prior)
		},
	}
	Stratified = &Method{
		Name: "stratified", Title: words.New("Stratified sampling"), Look: tables.Orange,
		Gloss:   "cuts the scenarios into boxes, and draws in each",
		applies: func(p *Problem) bool { return hasMargin(p) && len(p.Space.Inputs) == 2 },
		least:   importance.MinSimulations,
		run: func(ctx context.Context, t *trial) (importance.Estimate, error) {
			return importance.Stratified(ctx, t.experiment(), *t.Space)
		},
	}
	Control = &Method{
		Name: "control", Title: words.New("Control variate"), Look: tables.Sky,
		Gloss:      "corrects random draws by something whose mean is known",
		applies:    func(p *Problem) bool { return p.Controls != nil },
		Unweighted: true, least: importance.MinSimulations,
		run: func(ctx context.Context, t *trial) (importance.Estimate, error) {
			return importance.Control(ctx, t.experiment(), t.Prior, t.Controls())
		},
	}
	Ratio = &Method{
		Name: "ratio", Look: tables.Black + 4,
		Gloss:    "scales random draws by the known mean of the first input",
		applies:  startsWithASize,
		onTables: words.New("--methods ratio needs a size, never negative or infinite, as the first of --inputs"),
		run: func(ctx context.Context, t *trial) (importance.Estimate, error) {
			return importance.Proportional(ctx, t.experiment(), t.Prior, floats.Dot(t.Table.Columns[0], t.Table.Mass))
		},
	}
)

func startsWithASize(p *Problem) bool {
	if p.Table == nil || p.Table.Inputs[0].Categorical {
		return false
	}
	largest := slices.Max(p.Table.Columns[0])
	return slices.Min(p.Table.Columns[0]) >= 0 && largest > 0 && maths.Finite(largest)
}
