package active

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Plan learns from the rounds so far, and draws the next one.
func (s *Sampler) Plan(ctx context.Context) (Plan, error) {
	population, assisted := s.population, s.settings.Method == Assisted
	size := s.settings.roundSize(s.drawn, population.inputs.Width())
	if s.distinct() {
		size = min(size, population.Size()-len(s.known))
	}
	plan := Plan{Base: make([]float64, s.target.size), Weight: s.roundWeight(size), Fallback: Pilot}
	var beliefs *believer
	if len(s.rounds) > 0 {
		plan.Fallback = FewInSubset
		if gradient, ok := s.gradient(); ok {
			if err := s.learn(ctx); err != nil {
				return Plan{}, err
			}
			beliefs = s.believer(gradient)
			plan.Models, plan.Fit, plan.Fallback = s.models.describe()
		}
	}

	// errors[i] is pᵢ·√(gᵀΣᵢg). The classic methods add (gᵀηᵢ)² under the root.
	errors := make([]float64, len(population.mass))
	predicts := assisted && plan.Fallback == ""
	open := slices.Clone(population.fallback)
	rows := s.simulated[:len(s.known)] // none, for cells
	for _, d := range rows {
		open[d.Unit] = 0
	}
	if beliefs != nil {
		for unit, mass := range population.mass {
			if open[unit] == 0 {
				continue
			}
			eta, influence, variance := beliefs.believe(unit)
			if !assisted {
				variance += influence * influence
			}
			if errors[unit] = mass * math.Sqrt(variance); predicts {
				floats.AddScaled(plan.Base, mass, eta)
			}
		}
	}
	for i, d := range rows {
		y := s.outcomes[i]
		if assisted {
			floats.AddScaled(plan.Base, d.Mass, y)
			continue
		}
		if open[d.Unit] = d.Mass; beliefs != nil {
			errors[d.Unit] = d.Mass * math.Abs(floats.Dot(beliefs.gradient, y))
		}
	}

	chances := s.chances(errors, open, size, plan)
	plan.Forecast, plan.Reach = s.foresee(errors, open, chances)
	rng := s.stream(forDraws, len(s.rounds))
	draw := drawIndependently
	if assisted {
		draw = drawSpread
	}
	for _, unit := range draw(population.order, chances, size, rng) {
		d := Draw{Unit: unit, Point: population.inputs.Row(unit), Mass: population.mass[unit], Chance: chances[unit]}
		if !population.finite() {
			d.Point = population.grid.point(unit, rng)
		}
		if predicts {
			eta, _, _ := beliefs.believe(unit)
			d.Predicted = slices.Clone(eta)
		}
		plan.Draws = append(plan.Draws, d)
	}
	return plan, ctx.Err()
}

// gradient is g = ∇h at the current estimate, if that means something yet.
func (s *Sampler) gradient() ([]float64, bool) {
	if s.target.linear() {
		return s.target.gradient(nil), true
	}
	gradient := s.target.gradient(s.totals(s.rounds))
	return gradient, s.evidence(len(s.outputs)).InSubset >= Enough && finite(floats.Sum(gradient))
}

func (m *models) describe() (names []string, fit float64, fallback Fallback) {
	fallback = NoVariation
	for _, q := range m.of {
		switch {
		case q.Useful():
			names, fit, fallback = append(names, q.Learner.Name()), min(cmp.Or(fit, 1), q.R2), ""
		case q.Learner != nil && fallback != "":
			names, fallback = append(names, "constant"), NoSignal
		default:
			names = append(names, "constant")
		}
	}
	return names, fit, fallback
}

// chances mixes the best design, π ∝ errors, with the fall-back design over the
// open units, and scales the mixture to size draws.
func (s *Sampler) chances(errors, open []float64, size int, plan Plan) []float64 {
	explore := s.settings.Explore
	switch s.settings.Method {
	case Naive:
		explore = 0
	case Assisted: // trust the model only as far as it explains the outcomes
		explore += (1 - explore) * (1 - plan.Fit)
	}
	chances := normalised(slices.Clone(open))
	if sum := floats.Sum(errors); plan.Fallback == "" && sum > 0 && finite(sum) {
		for unit := range chances {
			chances[unit] = explore*chances[unit] + (1-explore)*(errors[unit]/sum)
		}
	}
	floats.Scale(float64(size), chances)
	if s.distinct() {
		capAtOne(chances, size)
	}
	return chances
}

// foresee works out Plan.Forecast and Plan.Reach.
func (s *Sampler) foresee(errors, open, chances []float64) (forecast, reach float64) {
	reach = math.MaxFloat64
	for unit, chance := range chances {
		if left := s.uncertain(chance); open[unit] > 0 && left > 0 {
			reach = min(reach, chance/s.population.mass[unit])
			if chance > 0 {
				forecast += errors[unit] / chance * errors[unit] * left
			}
		}
	}
	if s.settings.Method != Assisted || !finite(forecast) {
		forecast = 0
	}
	return forecast, min(reach, 1e15)
}

// uncertain is the finite-population correction: a row that was sure to be
// drawn adds no variance.
func (s *Sampler) uncertain(chance float64) float64 {
	if s.distinct() {
		return 1 - chance
	}
	return 1
}

// roundWeight is fixed before any outcome is seen, or it would bias the
// estimate. The assisted method favours later rounds in two ways: by √m after
// m draws, as the model improves, and on a table by the inverse of the variance
// left once the m heaviest rows are known.
func (s *Sampler) roundWeight(size int) float64 {
	weight := float64(size)
	if s.settings.Method != Assisted {
		return weight
	}
	weight *= math.Sqrt(float64(s.drawn) + float64(size)/2)
	if s.population.finite() {
		left := max(s.population.lighter[s.drawn+size/2], 1e-15)
		weight /= left * left
	}
	return weight
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
