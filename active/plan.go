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
	size := s.settings.roundSize(s.drawn, s.population.inputs.Width())
	if s.distinct() {
		size = min(size, s.population.Size()-len(s.known))
	}
	plan := Plan{Weight: s.roundWeight(size), Fallback: Pilot}
	var beliefs *believer // nil while there is nothing to go by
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
	predicts := s.settings.Method == Assisted && plan.Fallback == ""

	var stakes, open []float64
	stakes, open, plan.Base = s.assess(beliefs, predicts)
	chances := s.chances(stakes, open, size, plan)
	plan.Forecast, plan.Reach = s.foresee(stakes, open, chances)

	rng, draw := s.stream(forDraws, len(s.rounds)), drawIndependently
	if s.settings.Method == Assisted {
		draw = drawSpread
	}
	for _, unit := range draw(s.population.order, chances, size, rng) {
		d := Draw{Unit: unit, Point: s.population.point(unit, rng), Mass: s.population.mass[unit], Chance: chances[unit]}
		if predicts {
			eta, _, _ := beliefs.believe(unit)
			d.Predicted = slices.Clone(eta)
		}
		plan.Draws = append(plan.Draws, d)
	}
	return plan, ctx.Err()
}

// assess goes over every unit. Its stake is pᵢ·√(gᵀΣᵢg), to which the classic
// methods add (gᵀηᵢ)² under the root. open is the fall-back design over the
// units that may still be drawn, and base is Plan.Base.
func (s *Sampler) assess(beliefs *believer, predicts bool) (stakes, open, base []float64) {
	assisted, rows := s.settings.Method == Assisted, s.simulated[:len(s.known)] // no rows, for cells
	stakes, base = make([]float64, len(s.population.mass)), make([]float64, s.target.size)
	open = slices.Clone(s.population.fallback)
	for _, d := range rows {
		open[d.Unit] = 0
	}
	for unit, mass := range s.population.mass {
		if beliefs == nil || open[unit] == 0 {
			continue
		}
		eta, influence, variance := beliefs.believe(unit)
		if !assisted {
			variance += influence * influence
		}
		stakes[unit] = mass * math.Sqrt(variance)
		if predicts {
			floats.AddScaled(base, mass, eta)
		}
	}
	// A simulated row has η = y and Σ = 0. Only the classic methods draw it again.
	for i, d := range rows {
		if assisted {
			floats.AddScaled(base, d.Mass, s.outcomes[i])
			continue
		}
		open[d.Unit] = d.Mass
		if beliefs != nil {
			stakes[d.Unit] = d.Mass * math.Abs(floats.Dot(beliefs.gradient, s.outcomes[i]))
		}
	}
	return stakes, open, base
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

// chances mixes the best design, π ∝ stakes, with the fall-back design over the
// open units, and scales the mixture to size draws.
func (s *Sampler) chances(stakes, open []float64, size int, plan Plan) []float64 {
	explore := s.settings.Explore
	switch s.settings.Method {
	case Naive:
		explore = 0
	case Assisted: // trust the model only as far as it explains the outcomes
		explore += (1 - explore) * (1 - plan.Fit)
	}
	chances := normalised(slices.Clone(open))
	if sum := floats.Sum(stakes); plan.Fallback == "" && sum > 0 && finite(sum) {
		for unit := range chances {
			chances[unit] = explore*chances[unit] + (1-explore)*(stakes[unit]/sum)
		}
	}
	floats.Scale(float64(size), chances)
	if s.distinct() {
		capAtOne(chances, size)
	}
	return chances
}

// foresee works out Plan.Forecast and Plan.Reach.
func (s *Sampler) foresee(stakes, open, chances []float64) (forecast, reach float64) {
	reach = math.MaxFloat64
	for unit, chance := range chances {
		if left := s.uncertain(chance); open[unit] > 0 && left > 0 {
			reach = min(reach, chance/s.population.mass[unit])
			if chance > 0 {
				forecast += stakes[unit] / chance * stakes[unit] * left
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
