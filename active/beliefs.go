package active

import (
	"context"
	"math"
	"slices"

	"github.com/brakerisk/brakerisk/active/learn"
)

// beliefs turns the model of quantity i into beliefs about each candidate. Those
// about a table's rows are kept until the model changes.
func (s *Sampler) beliefs(ctx context.Context, i int, p *pool) ([]belief, error) {
	m := &s.models.of[i]
	if p.rows && m.rows != nil {
		return m.rows, nil
	}
	if m.trust() == 0 {
		return slices.Repeat([]belief{m.constant}, len(p.mass)), nil
	}
	predictions := make([]learn.Prediction, len(p.mass))
	if err := m.Predict(ctx, p.columns, predictions, s.Jobs); err != nil {
		return nil, err
	}
	beliefs := make([]belief, len(predictions))
	for candidate, prediction := range predictions {
		mean, variance := prediction.Mean, s.Inflate*prediction.Variance
		switch {
		case m.OfMargin():
			beliefs[candidate] = crossing(prediction, learn.Prediction{Mean: mean, Variance: variance})
		case s.Target.Quantities[i].Comparison != "":
			beliefs[candidate] = belief{min(max(mean, 0), 1), variance, variance}
		default:
			beliefs[candidate] = belief{mean, variance, variance}
		}
	}
	if p.rows {
		m.rows = beliefs
	}
	return beliefs, nil
}

// crossing is the belief that a margin is negative: its chance q, and q(1 − q)
// under the inflated error, by the normal curve and by one with long tails.
func crossing(margin, inflated learn.Prediction) belief {
	inflated.Mean = math.Abs(inflated.Mean)
	wrong, surprise := inflated.Chance(), inflated.Surprise()
	b := belief{mean: margin.Chance(), variance: wrong * (1 - wrong)}
	if surprise > 0 {
		b.wary = surprise * (1 - surprise)
	}
	return b
}
