package learn

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Panel is models of one outcome, which have learned from the same runs. The best is first.
type Panel []*Model

// NewPanel leaves out a model whose held-out errors are clearly larger than the best one's.
func NewPanel(models []*Model) Panel {
	const clearly = 2 // standard errors
	if len(models) < 2 {
		return models
	}
	slices.SortStableFunc(models, func(a, b *Model) int { return cmp.Compare(floats.Sum(a.errors), floats.Sum(b.errors)) })
	best := models[0]
	return slices.DeleteFunc(models, func(m *Model) bool { return best.lead(m) > clearly })
}

// Believe averages the models' beliefs. So a scenario is in doubt if any of them doubts it.
func (p Panel) Believe(ctx context.Context, inputs Matrix, inflate float64, jobs int) []Belief {
	beliefs := p[0].Believe(ctx, inputs, inflate, jobs)
	for k, m := range p[1:] {
		share := 1 / float64(k+2) // of the newest in a running mean
		for i, b := range m.Believe(ctx, inputs, inflate, jobs) {
			mean := &beliefs[i]
			mean.Mean += share * (b.Mean - mean.Mean)
			mean.Doubt = math.Sqrt((1-share)*square(mean.Doubt) + share*square(b.Doubt))
			mean.LongTailed += share * (b.LongTailed - mean.LongTailed)
		}
	}
	return beliefs
}
