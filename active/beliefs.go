package active

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/brakerisk/brakerisk/active/learn"
)

// predict turns the model of quantity i into beliefs about every unit.
func (s *Sampler) predict(ctx context.Context, i int) error {
	quantity, q := s.target.quantities[i], &s.models.of[i]
	if q.beliefs == nil {
		q.beliefs = make([]learn.Prediction, len(s.population.mass))
	}
	if err := q.Predict(ctx, q.beliefs, s.settings.Jobs); err != nil {
		return err
	}
	within := make([]float64, len(q.beliefs))
	if grid := s.population.grid; grid != nil {
		for cell := range within {
			within[cell] = grid.spread(q.beliefs, cell)
		}
	}
	side := 1.0
	if quantity.Comparison == Below || quantity.Comparison == AtMost {
		side = -1
	}
	for unit, p := range q.beliefs {
		plain, inflated := p.Variance+within[unit], s.settings.Inflate*p.Variance+within[unit]
		if s.settings.Method == Naive {
			plain, inflated = 0, 0
		}
		switch {
		case q.margin:
			q.beliefs[unit] = crossing(side*(p.Mean-quantity.Threshold), plain, inflated)
		case quantity.Comparison != "":
			q.beliefs[unit] = learn.Prediction{Mean: min(max(p.Mean, 0), 1), Variance: inflated}
		default:
			q.beliefs[unit].Variance = inflated
		}
	}
	return nil
}

// crossing is the belief that a margin is positive, given its predicted value.
// The chance comes from the normal curve. Its variance q(1 − q) comes from the
// logistic curve of like slope, whose longer tails allow for surprises.
func crossing(margin, variance, inflated float64) learn.Prediction {
	if margin*margin >= 2500*inflated {
		return learn.Prediction{Mean: 0.5 + math.Copysign(0.5, margin)}
	}
	odds := math.Exp(-1.7 * math.Abs(margin) / math.Sqrt(inflated))
	return learn.Prediction{Mean: distuv.UnitNormal.CDF(margin / math.Sqrt(variance)), Variance: odds / (1 + odds) / (1 + odds)}
}

// believer works out, unit by unit, the predicted outcome η and the variance of
// gᵀy around gᵀη.
type believer struct {
	*Sampler
	gradient, values, y, eta []float64
}

func (s *Sampler) believer(gradient []float64) *believer {
	return &believer{s, gradient, make([]float64, len(s.models.of)), make([]float64, s.target.size), make([]float64, s.target.size)}
}

// believe averages y over every combination of mean ± sd of the quantities.
// That is exact for sums and products of independent quantities. The next call
// overwrites η.
func (b *believer) believe(unit int) (eta []float64, influence, variance float64) {
	clear(b.eta)
	var deviations [3]float64
	for i := range b.values {
		deviations[i] = math.Sqrt(b.models.of[i].beliefs[unit].Variance)
	}
	corners := 1 << len(b.values)
	share, first, squares := 1/float64(corners), 0.0, 0.0
	for corner := range corners {
		for i := range b.values {
			b.values[i] = b.models.of[i].beliefs[unit].Mean + deviations[i]*float64(corner>>i&1*2-1)
		}
		b.target.outcome(b.values, b.y)
		u := 0.0
		for j, y := range b.y {
			b.eta[j] += share * y
			u += b.gradient[j] * y
		}
		if corner == 0 {
			first = u
		}
		influence += share * u
		squares += share * (u - first) * (u - first)
	}
	return b.eta, influence, max(0, squares-(influence-first)*(influence-first))
}
