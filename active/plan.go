package active

import (
	"context"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/importance"
)

// plan learns from the rounds so far, and draws the next one.
func (s *Sampler) plan(ctx context.Context) (Plan, error) {
	if err := s.learn(ctx); err != nil {
		return Plan{}, err
	}
	rng, size := s.stream(forDraws, len(s.rounds)), s.roundSize()
	o, err := s.outlook(ctx, s.Source.pool(s.models.aimed, s.stage(), rng))
	if err != nil {
		return Plan{}, err
	}
	var scouts []Draw
	if s.isPilot() {
		scouts = s.scouts(o, size, rng)
	}
	chances, err := s.Design.chances(ctx, o, s.Explore)
	if err != nil {
		return Plan{}, err
	}
	plan := s.Design.draw(o, chances, size-len(scouts), rng)
	plan.Draws, plan.Fit, plan.Fallback = append(scouts, plan.Draws...), o.fit, o.fallback
	if !s.isPilot() {
		plan.Models, _, _ = s.models.describe()
	}
	if _, settled := s.gradient(s.rounds); !settled || !importance.Finite(plan.Forecast) {
		plan.Forecast = 0
	}
	plan.ReachUp, plan.ReachDown = s.reach(o, chances, plan)
	s.weigh(&plan)
	return plan, ctx.Err()
}

func (s *Sampler) isPilot() bool { return len(s.rounds) == 0 && s.reused < s.usualPilot() }

func (s *Sampler) stage() stage {
	switch {
	case s.isPilot():
		return piloting
	case s.models.exact():
		return learned
	}
	return learning
}

// outlook is what the next round has to go by.
func (s *Sampler) outlook(ctx context.Context, p *pool) (*outlook, error) {
	gradient, settled := s.gradient(s.rounds)
	o, err := s.look(ctx, p, gradient)
	switch {
	case err != nil:
		return nil, err
	case s.isPilot():
		o.fit, o.trust, o.fallback = 0, 0, Pilot
	case !settled && !s.assisted(): // the paper waits for draws in the subset
		o.fit, o.trust, o.fallback = 0, 0, FewInSubset
	}
	return o, nil
}

// scouts sends part of the pilot to the edges of the inputs: half of it, or more
// of a space, whose random draws seldom get far. The paper's method has none on a table.
func (s *Sampler) scouts(o *outlook, size int, rng *rand.Rand) []Draw {
	count := min(size/2, s.fullPilot())
	switch {
	case !o.rows:
		count = min(size*3/4, size-2, s.fullPilot())
	case !s.assisted() || s.reused > 0:
		return nil
	}
	if count <= 0 {
		return nil
	}
	scouts := s.Source.scouts(count, rng)
	for _, d := range scouts {
		if d.Row > 0 {
			o.known = append(o.known, d.Row-1)
		}
	}
	return scouts
}

// gradient is g = ∇h at the estimate of some rounds, and whether that means
// something yet. Until it does, g points at the denominator, so that the draws go
// where there is one.
func (s *Sampler) gradient(rounds []Round) (gradient []float64, settled bool) {
	provisional := make([]float64, s.Target.Size())
	if len(provisional) == 1 {
		return s.Target.Gradient(provisional), true
	}
	if len(rounds) > 0 && rounds[len(rounds)-1].evidence.InSubset >= importance.Enough {
		if gradient = s.Target.Gradient(s.totals(rounds)); importance.Finite(floats.Sum(gradient)) {
			return gradient, true
		}
	}
	provisional[len(provisional)-1] = 1
	return provisional, false
}

// reach is the least Chance/Mass among the candidates still open. Where the
// outcome is yes or no, a candidate counts only as far as it could move the
// estimate that way: one predicted to be dangerous cannot raise a rate.
func (s *Sampler) reach(o *outlook, chances []float64, plan Plan) (up, down float64) {
	_, settled := s.gradient(s.rounds)
	sided := settled && s.evidence.Runs > 0 && s.evidence.YesOrNo() && s.assisted()
	closed := make([]bool, len(chances))
	for _, row := range o.known {
		closed[row] = true
	}
	up, down = 1e15, 1e15
	// No exception is hidden from the oracle. But its draws are so alike that only
	// the spread between several rounds shows its error.
	if _, cheats := s.Design.(Oracle); cheats && len(s.rounds) >= 4 {
		return up, down
	}
	for i, chance := range chances {
		if o.mass[i] == 0 || closed[i] || plan.uncertain(chance) == 0 {
			continue
		}
		rise, fall := 1.0, 1.0
		if sided {
			fall = min(max((o.predicted[i]-o.least)/o.span, 0), 1)
			rise = 1 - fall
		}
		if worth := max(chance/o.mass[i], 1e-9); importance.Finite(rise) {
			up, down = min(up, worth/rise), min(down, worth/fall)
		}
	}
	return up, down
}

// usualPilot is a tenth of the budget, within limits.
func (s *Sampler) usualPilot() int { return max(min(s.Budget/10, s.fullPilot()), 10) }

// fullPilot is enough to fit a parabola along each input.
func (s *Sampler) fullPilot() int { return 16 + 2*len(s.Source.Inputs()) }

// roundSize is the size of the next round. It never depends on an outcome.
func (s *Sampler) roundSize() int {
	left, size := s.Budget-s.drawn, s.Batch
	if s.assisted() {
		left = min(left, s.Source.Size()-len(s.places))
	}
	switch {
	case s.isPilot() && s.Pilot > 0:
		size = s.Pilot
	case s.isPilot():
		size = s.usualPilot()
	case size == 0:
		if size = max(s.drawn/5, 10); left < size+size/2 {
			return left
		}
	}
	if left < size || left == size+1 && s.Batch != 1 { // a round of one has no variance
		return left
	}
	return size
}

func (s *Sampler) assisted() bool {
	_, is := s.Design.(Assisted)
	return is
}
