package learn

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Contest keeps the best model of a quantity, as its runs grow.
type Contest struct {
	Learners []Learner // as they were last tuned
	Winner   *Model    // nil until there is something to learn
	runs     int       // at the last contest
}

const (
	// Tuning takes long, so it waits until the runs have grown by these factors.
	growth, lateGrowth, lateRuns = 1.4, 2, 300
	// It does not wait if the share that the model leaves unexplained grows this much,
	// and it is skipped while that share is only rounding.
	surprise, rounding = 10, 1e-6
	// clearLead is how many standard errors a rival must be ahead. Runs gather where
	// the model is unsure, and there a poor rival is often as good by luck.
	clearLead = 3
)

// Update refits the winner, and holds a new contest if one is due.
func (c *Contest) Update(d Data, rng *rand.Rand) {
	if d.Features == nil || len(d.Y) < fewestRuns || slices.Min(d.Y) == slices.Max(d.Y) {
		return
	}
	earlier := c.Winner
	if earlier != nil {
		c.Winner = fit(earlier.Learner, earlier.Scale, d, rng)
		c.Winner.Reducible = cmp.Or(c.Winner.Reducible, earlier.Reducible)
		wait := growth
		if c.runs > lateRuns {
			wait = lateGrowth
		}
		left := 1 - c.Winner.R2
		if left < rounding || float64(len(d.Y)) < wait*float64(c.runs) && left < surprise*(1-earlier.R2) {
			return
		}
	}
	c.compete(d, rng)
}

// Follow takes over the tuning of a model of a like quantity, unless the winner's own is
// better by a standard error. The two then err alike, so their difference errs less.
func (c *Contest) Follow(like *Model, d Data, rng *rand.Rand) {
	if like == nil || c.Winner == nil {
		return
	}
	alike := fit(like.Learner, like.Scale, d, rng)
	if c.Winner.lead(alike) < 1 {
		c.Winner, alike.Reducible = alike, like.Reducible
	}
}

// compete tunes and fits each learner, and judges them by their squared error on
// held-out runs: for a yes or no, the Brier score. The first wins unless another is
// clearly better.
func (c *Contest) compete(d Data, rng *rand.Rand) {
	var first *Model
	var tuned []Learner
	for _, learner := range c.Learners {
		learner, scale := learner.Tune(d)
		tuned = append(tuned, learner)
		m := fit(learner, scale, d, rng)
		first = cmp.Or(first, m)
		if m == first || m.lead(first) > clearLead && m.lead(c.Winner) > 0 {
			c.Winner = m
		}
	}
	c.Learners, c.runs, c.Winner.Reducible = tuned, len(d.Y), first.Reducible
}

// lead is the paired t statistic: by how many standard errors m errs less than other.
func (m *Model) lead(other *Model) float64 {
	gains := floats.SubTo(make([]float64, len(m.errors)), other.errors, m.errors)
	mean, sd := stat.MeanStdDev(gains, nil)
	return mean / stat.StdErr(sd, float64(len(gains)))
}
