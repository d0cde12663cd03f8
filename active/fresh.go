package active

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/internal/search"
)

// fresh plans a round's draws by weight. On a space they come straight from the prior,
// and not from the pool, so that a gambler can bet on them. All that bears on them is
// fixed by a trial pool, before the round's own is drawn.
type fresh struct {
	*Sampler
	expected float64 // how many of them the round has, on average; 0 if it has none
	density  float64 // F: they come F·φ to a unit of the space

	trial *search.Outlook
	// perWeight is, for each other part, the draws that it gives to a unit of its weight.
	perWeight      []float64
	either, ofPool []float64 // of the round's pool: see chances

	drawn   *search.Outlook // enough of them for the round
	origins []search.Fresh
	bets    []Bet
	bounds  Fresh
}

func (s *Sampler) planFresh(ctx context.Context, size int) *fresh {
	f, rng, beside := &fresh{Sampler: s}, s.stream("fresh"), s.guide.Beside(ctx)
	if beside == nil {
		return f
	}
	f.trial = beside.Trial(ctx, rng)
	shares, sums := f.trial.Gauge(s.parts(f.trial))
	last := len(shares) - 1
	f.expected = float64(size) * min(shares[last], 1)
	if f.expected == 0 {
		return f
	}
	for k, share := range shares[:last] {
		f.perWeight = append(f.perWeight, float64(size)*share/max(sums[k], tiny))
	}

	if beside.HasAim() && !f.trial.Filtered() {
		f.bounds.Aimed = s.aimedShare()
	}
	count, outside := max(int(math.Ceil(f.expected)), fewestDraws), 0
	f.drawn, f.origins = beside.Draw(ctx, count, f.bounds.Aimed, rng)
	for _, origin := range f.origins {
		f.bets = append(f.bets, Bet{Weight: origin.Weight})
		outside += origin.Outside
	}
	// Haldane's estimator of the subset's share is (count − 1)/(tries − 1).
	f.density = (1 - f.bounds.Aimed) * f.expected * float64(count+outside-1) / float64(count-1)
	f.bounds.Expected = f.expected
	if s.Target.HasProof() && !f.trial.Filtered() {
		f.shift(beside.Companions(ctx, companions*count, rng))
	}
	return f
}

// tiny stands for 0 where something must be divided by it.
const tiny = 1e-300

// join takes the fresh draws into the round's pool.
func (f *fresh) join(o *search.Outlook) {
	if f.expected > 0 {
		f.either, f.ofPool = f.chances(o)
	}
}

// overall is each candidate's chance to be drawn in any way, given that in the pool alone.
func (f *fresh) overall(ofPool []float64) []float64 {
	if f.expected == 0 {
		return ofPool
	}
	return f.either
}

// balanced gives the Mass and the Chance of a draw from the pool. It corrects for how far the trial
// pool was out, so that the two ways to draw a scenario count once between them.
func (f *fresh) balanced(candidate int, mass, ofPool float64) (_, chance float64) {
	switch {
	case f.expected == 0:
		return mass, ofPool
	case f.ofPool[candidate] == 0: // the fresh draws stand for all of it, as in the pilot
		return 0, ofPool
	}
	return mass, f.either[candidate] * ofPool / f.ofPool[candidate]
}

// chances is the balance heuristic (Veach and Guibas, 1995). A candidate is a fresh one
// with the chance b = F·p, and is then sure to be simulated. Otherwise it has the chance c
// that the trial pool foretells. So in all it has b + (1 − b)·c.
func (f *fresh) chances(o *search.Outlook) (either, ofPool []float64) {
	o.Join(f.density, f.trial)
	parts := f.parts(o)
	for i, mass := range o.Mass {
		b, c := f.density*mass, 0.0
		for k, draws := range f.perWeight {
			c += draws * parts[k].Weight(i)
		}
		c = min(c, 1)
		either, ofPool = append(either, b+(1-b)*c), append(ofPool, c)
	}
	return either, ofPool
}

// rest is π for the other draws of the round, or nil if nothing can be drawn.
func (f *fresh) rest(o *search.Outlook) []float64 {
	parts := f.parts(o)
	if f.expected > 0 {
		parts[len(parts)-1].Share = tiny // in case no other part has any weight
	}
	return o.Mix(parts...)
}

// fill adds fresh draws to a plan, until it has its size.
func (f *fresh) fill(plan *Plan, size int) {
	if f.expected == 0 {
		return
	}
	o := f.drawn
	chances, _ := f.chances(o)
	plan.Fresh = f.bounds
	for i := range min(size-len(plan.Draws), len(chances)) {
		d := Draw{Run: o.Run(i), Mass: o.Mass[i], Chance: max(chances[i], tiny), Predicted: f.Design.eta(o, i), Bet: &f.bets[i]}
		if f.origins[i].Aimed { // only the gambler counts it
			d.Mass = 0
		}
		if d.Predicted != nil { // as a candidate it adds p·(η − typical) to the total, and its term holds that
			floats.Scale(1-d.Chance, d.Predicted)
			floats.AddScaled(d.Predicted, d.Chance, o.Typical)
		}
		plan.Draws = append(plan.Draws, d)
		plan.Fresh.Outside += f.origins[i].Outside
	}
}

// isDull reports whether a draw is one of the many from the prior, on the way to a verdict, that lie
// far from the aim and have the usual outcome. They would crowd the telling runs out of the models.
func (s *Sampler) isDull(r *Round, i int) bool {
	bet := r.Draws[i].Bet
	return bet != nil && bet.Weight > 1 && slices.Equal(r.y[i], s.all.Usual())
}
