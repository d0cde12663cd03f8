package active

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/internal/search"
)

// withoutModel makes a plan that was aimed at another target serve this one. Its chances still hold, so with
// η = 0 its total is Σ p·y/(n·π), which is unbiased for any outcome. No round is then better than another.
func (s *Sampler) withoutModel(plan Plan) Plan {
	now, weight := s.guide.History[len(s.rounds)], plan.Reach.Weight
	plan.Base = make([]float64, s.Target.Size())
	predicted := now.Expected(plan.Base)
	plan.Reach = Reach{Weight: weight, Low: now.Outcomes.Low, High: now.Outcomes.High, Centre: now.Centre,
		Rise: weight * max(now.Outcomes.High-predicted, 0), Fall: weight * max(predicted-now.Outcomes.Low, 0)}
	if plan.Distinct { // the rows that are known cannot be drawn
		for _, run := range s.known {
			floats.AddScaled(plan.Base, s.Source.Mass(run), s.Target.Outcome(run.Outputs))
		}
	}
	if plan.Fallback != search.Pilot {
		plan.Summary = search.Summary{Fallback: search.Elsewhere}
	}
	plan.Replicates, plan.Forecast, plan.Growth = nil, 0, 0
	return plan.withoutPredictions()
}

// withoutPredictions takes them out of the draws and their bets.
func (p Plan) withoutPredictions() Plan {
	p.Draws, p.Fresh.Rise, p.Fresh.Fall = slices.Clone(p.Draws), 0, 0
	for i, d := range p.Draws {
		p.Draws[i].Predicted = nil
		if d.Bet != nil {
			p.Draws[i].Bet = &Bet{Weight: d.Bet.Weight}
		}
	}
	return p
}
