package active

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/brakerisk/brakerisk/active/learn"
)

// models holds one model for each quantity of the target. It is a cache: all
// of it follows from the recorded rounds.
type models struct {
	chosenOn, trainedOn int // how many simulations were known then
	of                  []quantityModel
}

type quantityModel struct {
	*learn.Model
	candidates []learn.Learner
	margin     bool               // it predicts the output under a condition, not the condition
	beliefs    []learn.Prediction // the quantity's mean and error variance, for each unit
}

// learn brings the models up to date. The learners compete each time the
// simulations have doubled; the winner is refitted when they have grown by 4%.
func (s *Sampler) learn(ctx context.Context) error {
	var choose, train int
	for _, round := range s.rounds {
		if round.Simulations >= 2*choose {
			choose, train = round.Simulations, round.Simulations
		} else if round.Simulations >= train+train/25 {
			train = round.Simulations
		}
	}
	m := &s.models
	if m.trainedOn == train {
		return ctx.Err()
	}
	if m.of == nil {
		m.of = make([]quantityModel, len(s.target.quantities))
	}
	for i := range m.of {
		q := &m.of[i]
		if m.chosenOn != choose {
			q.candidates = s.settings.Learners
			if s.train(i, choose); q.Learner != nil {
				q.candidates = []learn.Learner{q.Learner}
			}
		}
		if train != choose {
			s.train(i, train)
		}
		if err := s.predict(ctx, i); err != nil {
			return err
		}
	}
	m.chosenOn, m.trainedOn = choose, train
	return nil
}

// train fits quantity i to the first count simulations. A value is learned
// only from the units that meet the target's condition.
func (s *Sampler) train(i, count int) {
	quantity, q := s.target.quantities[i], &s.models.of[i]
	subset := s.target.among && i == len(s.models.of)-1
	var points [][]float64
	var values, outputs []float64
	for j, out := range s.outputs[:count] {
		if subset || s.target.includes(out) {
			points, values, outputs = append(points, s.simulated[j].Point), append(values, quantity.of(out)), append(outputs, out[quantity.Output])
		}
	}
	if q.margin = hasMargin(quantity, outputs); q.margin {
		values = outputs
	}
	rng := s.stream(forModels, count*len(s.models.of)+i)
	q.Model = learn.Train(q.candidates, s.population.inputs, points, values, rng)
}

// hasMargin reports whether an output tells how near a unit came to meeting a
// condition. It does not if it is a label, or if it piles up at the threshold,
// as an impact speed does at 0.
func hasMargin(q Quantity, outputs []float64) bool {
	if q.Comparison == "" || q.Comparison == Equal || q.Comparison == Unequal {
		return false
	}
	sorted := slices.Sorted(slices.Values(outputs))
	at, _ := slices.BinarySearch(sorted, q.Threshold)
	for _, nearest := range sorted[max(at-1, 0):min(at+1, len(sorted))] {
		if first, _ := slices.BinarySearch(sorted, nearest); first+len(sorted)/10+1 < len(sorted) && sorted[first+len(sorted)/10+1] == nearest {
			return false
		}
	}
	return true
}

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
