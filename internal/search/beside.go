package search

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/brakerisk/brakerisk/internal/learn"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/scenario"
)

// Beside gives the outlook on scenarios that owe nothing to a round's pool.
type Beside struct {
	guide *Guide
	space *Space
	now   Knowledge
	h     maths.Mixture // that of the pool
}

// Beside is nil on a table, and where the subset is too rare.
func (g *Guide) Beside(ctx context.Context) *Beside {
	space, is := g.Source.(*Space)
	if !is || space.TooRare {
		return nil
	}
	now := g.catchUp(ctx)
	return &Beside{g, space, now, space.mixture(g.aim, space.widening(), replicates, g.poolSize(now))}
}

// Trial is a small pool like the round's.
func (b *Beside) Trial(ctx context.Context, rng *rand.Rand) *Outlook {
	size := min(b.guide.poolSize(b.now)/2, trialSize)
	p, _ := b.space.draw(b.space.mixture(b.guide.aim, b.space.widening(), 1, size), 1, rng)
	return b.guide.look(ctx, b.now, p)
}

// Fresh is a scenario's part in a sample from q = (1 − κ)·φ + κ·g: from the true prior φ,
// but for a share κ from the aimed mixture g.
type Fresh struct {
	Weight  float64 // φ/q
	Aimed   bool    // it came from g
	Outside int     // how many before it lay outside the subset
}

// Draw makes independent draws from q, until count of them lie in the subset.
func (b *Beside) Draw(ctx context.Context, count int, kappa float64, rng *rand.Rand) (o *Outlook, drawn []Fresh) {
	scores, inputs, drawn := make(learn.Matrix, count), make([]float64, len(b.space.axes)), make([]Fresh, count)
	for i := range scores {
		drawn[i] = Fresh{Weight: 1, Aimed: rng.Float64() < kappa}
		if drawn[i].Aimed {
			scores[i] = sample(b.guide.aim, 1, rng)[0]
			continue
		}
		scores[i] = b.space.fromPrior(inputs, rng)
		for b.space.within != nil && !b.space.within(inputs) && ctx.Err() == nil {
			scores[i] = b.space.fromPrior(inputs, rng)
			drawn[i].Outside++
		}
	}
	if kappa > 0 {
		ofAim := b.space.candidates(b.guide.aim, scores)
		for i := range drawn {
			drawn[i].Weight = 1 / (1 - kappa + kappa/ofAim.Weight(i))
		}
	}
	return b.guide.look(ctx, b.now, b.space.candidates(b.h, scores)), drawn
}

// HasAim reports whether there is a g.
func (b *Beside) HasAim() bool { return b.guide.aim != nil }

// fromPrior fills in a scenario's inputs, and gives the scores from which Balanced makes
// them. Keeping each with a chance in step with its weight undoes the balancing.
func (s *Space) fromPrior(inputs []float64, rng *rand.Rand) (scores []float64) {
	for {
		scores = normals(len(inputs), rng)
		if rng.Float64()*math.E < s.space.Balanced(scores, inputs) {
			return scores
		}
	}
}

// Companions draws independent scenarios from the pool's mixture h.
func (b *Beside) Companions(ctx context.Context, count int, rng *rand.Rand) *Outlook {
	return b.guide.look(ctx, b.now, b.space.candidates(b.h, sample(b.h, count, rng)))
}

func sample(h maths.Mixture, count int, rng *rand.Rand) (scores learn.Matrix) {
	var shares []float64
	for _, component := range h {
		shares = append(shares, component.Share)
	}
	byShare := distuv.NewCategorical(shares, rng)
	for range count {
		component := h[int(byShare.Rand())]
		z := floats.MulTo(make([]float64, len(component.SD)), component.SD, normals(len(component.SD), rng))
		scores = append(scores, floats.AddTo(z, z, component.Mean))
	}
	return scores
}

func normals(count int, rng *rand.Rand) []float64 {
	z := make([]float64, count)
	for j := range z {
		z[j] = rng.NormFloat64()
	}
	return z
}

// Weight is w = φ/h of a candidate of a space.
func (p *Pool) Weight(i int) float64 { return p.count * p.Mass[i] }

// Join lets draws from the prior, of the density F·φ, count as part of the pool: a mass
// becomes φ/(M·h + F·φ). It also takes over the bounds of the trial pool, so that the
// weight of a Part depends on the scenario alone, and not on the rest of its pool.
func (o *Outlook) Join(density float64, trial *Outlook) {
	for i, mass := range o.Mass {
		o.Mass[i] = mass / (1 + density*mass)
	}
	o.bounds = trial.bounds
}

// RarestSubset is about the least share of the scenarios that can be drawn from by trial and error.
const RarestSubset = 1e-4

func (s *Space) isTooRare() bool {
	const enough = 10
	runs, rng, inside := scenario.NewRuns(1, len(s.axes), 0), maths.Stream(0, "subset", 0), 0
	for tries := 0; tries < enough/RarestSubset && inside < enough; tries++ {
		s.space.Draw(rng, runs)
		if s.within(runs[0].Inputs) {
			inside++
		}
	}
	return inside < enough
}

// Filtered reports whether scenarios outside a subset have no mass.
func (o *Outlook) Filtered() bool { return o.filtered }
