package active

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/brakerisk/brakerisk/active/learn"
	"github.com/brakerisk/brakerisk/importance"
)

// models holds one model for each quantity of the target. All of it follows from
// the recorded rounds, so a study that is taken up again has the same.
type models struct {
	of               []model
	aimed, chosenAim importance.Mixture  // now, and at the last contest
	evidence         importance.Evidence // of the runs that they were fitted to
	// How many rounds the learners last competed on, and were last fitted to.
	chosenOn, fittedOn int
}

type model struct {
	*learn.Model
	chosen   *learn.Model // as it won the last contest
	constant belief       // of every candidate, where the model is no use
	varies   bool         // there was something to learn
	sparse   bool         // see outlook
	rows     []belief     // of a table's rows
}

// learn brings the models up to date. The learners compete
// each time the known runs have grown by 40%, and later when they
// have doubled. In between, the winner is refitted: after every round, unless predicting a pool takes long.
func (s *Sampler) learn(ctx context.Context) error {
	regrowth := 1.04
	if s.Source.poolSize() > 200_000 {
		regrowth = 1.25
	}
	m := &s.models
	chosen, fitted, fit := 0, 0, 0
	for k := range len(s.rounds) + 1 {
		switch known := s.knownAfter(k); {
		case known > 0 && (5*known >= 7*chosen && chosen < 300 || known >= 2*chosen):
			if chosen, fitted, fit = known, known, k; m.of == nil || k > m.chosenOn {
				if err := s.compete(ctx, k); err != nil {
					return err
				}
			}
		case float64(known) >= regrowth*float64(fitted):
			fitted, fit = known, k
		}
	}
	if m.of == nil {
		s.train(0, false)
	}
	if fit > m.fittedOn {
		s.train(fit, true)
		return s.aim(ctx, fit, m.exact())
	}
	return ctx.Err()
}

// compete chooses the learners from what was known after so many rounds.
func (s *Sampler) compete(ctx context.Context, rounds int) error {
	m := &s.models
	wasExact := m.exact()
	s.train(rounds, false)
	err := s.aim(ctx, rounds, wasExact && m.exact() && rounds > 3)
	m.chosenOn, m.chosenAim = rounds, m.aimed
	return err
}

// aim points the source at what the models see, starting from the aim of the last contest.
func (s *Sampler) aim(ctx context.Context, rounds int, unchanged bool) (err error) {
	m := &s.models
	gradient, _ := s.gradient(s.rounds[:rounds])
	if m.aimed = m.chosenAim; unchanged && len(gradient) == 1 {
		return ctx.Err()
	}
	if _, _, fallback := m.describe(); fallback == "" {
		m.aimed, err = s.Source.aim(m.aimed, func(p *pool) (*outlook, error) { return s.look(ctx, p, gradient) }, s.stream(forAiming, rounds))
	}
	return cmp.Or(err, ctx.Err())
}

// train fits every quantity to what was known after so many rounds.
func (s *Sampler) train(rounds int, refit bool) {
	m, count := &s.models, s.knownAfter(rounds)
	if m.fittedOn = rounds; m.of == nil {
		m.of = make([]model, len(s.Target.Quantities))
	}
	m.evidence = importance.Evidence{}
	for i, run := range s.known[:count] {
		m.evidence.Add(&s.Target, run.Outputs, s.outcomes[i])
	}
	for i := range m.of {
		m.of[i] = s.fit(i, count, m.of[i].chosen, refit)
	}
}

// fit learns quantity i from the first count runs: by a refit of the model
// chosen earlier, or by a new contest.
func (s *Sampler) fit(i, count int, earlier *learn.Model, refit bool) (m model) {
	quantity := s.Target.Quantities[i]
	test := quantity.Comparison != ""
	var points [][]float64
	var y, values, weights []float64
	for j, run := range s.known[:count] {
		if s.Target.Bears(i, run.Outputs) {
			points, values, weights = append(points, run.Inputs), append(values, quantity.Of(run.Outputs)), append(weights, s.standsFor[j])
			if y = append(y, values[len(y)]); test {
				y[len(y)-1] = quantity.Margin(run.Outputs)
			}
		}
	}
	if len(y) > 0 {
		m.constant.mean, m.constant.variance = stat.PopMeanVariance(values, weights)
		m.constant.wary, m.varies = m.constant.variance, len(y) >= 8 && slices.Min(y) < slices.Max(y)
	}
	m.sparse = test && min(m.constant.mean, 1-m.constant.mean)*float64(len(y)) < 1
	if rng := s.stream(forModels, count*MostQuantities+i); refit {
		m.Model, m.chosen = earlier.Refit(points, y, rng), earlier
	} else {
		m.Model = learn.Train(learn.Task{Candidates: s.Learners, Inputs: s.Source.Inputs(), Learned: s.Learned, Margin: test, Units: s.Source.poolSize()}, points, y, earlier, rng)
		m.chosen = m.Model
	}
	return m
}

// trust is the model's R², or 0 if it is of no use. A few lone hits cannot be
// predicted from each other, yet the place to look is near them.
func (m *model) trust() float64 {
	switch {
	case m.sparse && m.constant.variance > 0 && m.Learner != nil:
		return max(m.R2, 0.5)
	case m.Useful():
		return m.R2
	}
	return 0
}

func (m *models) exact() bool {
	return m.of != nil && !slices.ContainsFunc(m.of, func(q model) bool { return !q.Exact() })
}

// trust is the least among the models that are of use.
func (m *models) trust() (least float64) {
	for _, q := range m.of {
		if q.trust() > 0 {
			least = min(cmp.Or(least, 1), q.trust())
		}
	}
	return least
}

func (m *models) sparse() bool {
	return slices.ContainsFunc(m.of, func(q model) bool { return q.sparse })
}

// describe gives the learners' names, their least R², and why none is of use, if so.
func (m *models) describe() (names []string, fit float64, fallback Fallback) {
	fallback = NoVariation
	for _, q := range m.of {
		switch {
		case q.trust() > 0:
			names, fit, fallback = append(names, q.Learner.Name()), min(cmp.Or(fit, 1), max(q.R2, 1e-9)), ""
		case q.varies && fallback != "":
			names, fallback = append(names, "constant"), NoSignal
		default:
			names = append(names, "constant")
		}
	}
	return names, fit, fallback
}
