package active

import (
	"context"
	"slices"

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
			points, values, outputs = append(points, s.simulated[j].Point), append(values, quantity.Of(out)), append(outputs, out[quantity.Output])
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
