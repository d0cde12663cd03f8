package search

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/learn"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/scenario"
)

// Guide keeps a model of each quantity of a target, and aims the pools by them.
// All of that follows from its History, so a study that is taken up again has the same.
type Guide struct {
	Source  Source
	Learner learn.Learner
	Learned []int          // the inputs that the models may use; nil for all
	Hints   []scenario.Run // to learn from, besides the runs of the History
	Inflate float64        // the factor on the models' error variance
	Seed    uint64
	Jobs    int
	History []Knowledge // what was known before each round, up to the next

	studied int     // how much of the History it has gone through
	fitted  float64 // the runs of its last fit
	models  []model
	aim     maths.Mixture
	aimedAt int // the unusual runs when that was set
}

// Knowledge is what a study knows before a round.
type Knowledge struct {
	Target   estimand.Target
	Runs     []scenario.Run
	Lessons  []scenario.Run // those of them to learn from
	Evidence estimand.Evidence
	Gradient []float64 // g = ∇h
	Settled  bool      // the gradient rests on enough draws in the subset
	// Outcomes are what a mean's outcome can be, and Centre is its estimate.
	Outcomes importance.Interval
	Centre   float64
	Effort   float64 // that the round's pool deserves, from 0 to 1
	IsPilot  bool    // the round is to ignore the models
}

type model struct {
	learn.Fitter // of the quantity itself
	clues        []clue
	panel        learn.Panel    // those of their models that are of use
	constant     learn.Belief   // of every candidate, if none is
	rows         []learn.Belief // of a table's rows, until the next fit
}

// A fit waits until the runs have grown by leastGrowth, as small rounds are not worth
// one each. It takes time in runs × candidates, so it waits for up to twice the runs
// as that product nears slowFit.
const leastGrowth, slowFit = 1.04, 3e8

// catchUp refits the models whenever the runs had grown enough. It gives what is known now.
func (g *Guide) catchUp(ctx context.Context) Knowledge {
	in := g.Source.description()
	for ; g.studied < len(g.History) && ctx.Err() == nil; g.studied++ {
		k, rng := g.History[g.studied], maths.Stream(g.Seed, "models", g.studied)
		if float64(len(k.Lessons)) < g.fitted*min(leastGrowth+g.fitted*float64(in.poolSize)/slowFit, 2) {
			continue
		}
		g.fitted = float64(len(k.Lessons))
		for i := range k.Target.Quantities {
			g.refit(ctx, k, i, rng)
		}
		if g.poolSize(k) > roughPool || k.Evidence.Unusual() >= 2*g.aimedAt { // a rough pool can do with an old aim
			g.aimedAt = k.Evidence.Unusual()
			g.aim = g.Source.aim(g.aim, func(p *Pool) *Outlook { return g.look(ctx, k, p) }, rng)
		}
	}
	return g.History[len(g.History)-1]
}

// A large pool has less error of its own, but takes longer to predict.
const roughPool, smallestPool, largestPool, poolPerRun = 500, 3000, 16000, 60

// poolSize is that of a round on a space. An exact model has nothing to learn from the round, so
// its pool need only suit the round's share in the estimate.
func (g *Guide) poolSize(k Knowledge) int {
	summary, _ := g.summary()
	if summary.IsExact() {
		return max(int(largestPool*k.Effort), roughPool)
	}
	return min(max(poolPerRun*len(k.Runs), smallestPool), largestPool)
}

// refit brings the models of quantity i up to date.
func (g *Guide) refit(ctx context.Context, k Knowledge, i int, rng *rand.Rand) {
	if i == len(g.models) {
		g.models = append(g.models, model{Fitter: learn.Fitter{Learner: g.Learner}})
	}
	m, quantity, in := &g.models[i], k.Target.Quantities[i], g.Source.description()
	d, value := learn.Data{Features: learn.Features(in.axes, g.Learned), PoolSize: in.poolSize, Stopped: ctx.Err}, quantity.Of
	d.Candidates = func() learn.Matrix {
		return g.Source.pool(g.aim, smallestPool, maths.Stream(g.Seed, "candidates", g.studied)).Columns
	}
	if quantity.Comparison != "" { // of a test, the margin is learned
		d.Margin, value = true, quantity.Margin
	}
	runs := slices.DeleteFunc(slices.Concat(g.Hints, k.Lessons), func(run scenario.Run) bool { return !k.Target.Bears(i, run.Outputs) })
	if k.Target.IsPlainRate() && len(k.Target.Quantities) > 1 {
		runs = withoutStandIns(runs, &k.Target, quantity)
	}
	for _, run := range runs {
		d.Points, d.Y = append(d.Points, run.Inputs), append(d.Y, value(run.Outputs))
	}
	m.Update(d, rng)
	twin, exists := k.Target.Twin(i)
	if exists {
		m.Follow(g.models[twin].Model, d, rng)
	}
	if d.Margin {
		m.followClues(g.Learner, d, runs, rng)
	}
	m.judge(d, k.Evidence.Unusual())
}

// judge decides between the fitted models and a constant. That is the median, since the
// scouts' wild outcomes would pull at a mean.
func (m *model) judge(d learn.Data, unusual int) {
	const leastFit = 0.01 // an R² that noise gives
	var outcomes []float64
	for run := range d.Y {
		outcomes = append(outcomes, d.Outcome(run))
	}
	if outcomes == nil {
		return
	}
	slices.Sort(outcomes)
	m.rows, m.constant = nil, learn.Belief{Mean: outcomes[len(outcomes)/2], Doubt: stat.PopStdDev(outcomes, nil)}
	// A few lone hits cannot be predicted from each other, yet the place to look is near them.
	lone := 0 < unusual && unusual < importance.Enough
	models := []*learn.Model{m.Model}
	for _, c := range m.clues {
		models = append(models, c.Model)
	}
	m.panel = learn.NewPanel(slices.DeleteFunc(models, func(one *learn.Model) bool {
		return one == nil || !maths.Finite(one.Reducible) || !(one.R2 > leastFit || lone)
	}))
}

// beliefs are those of a model about each candidate. Where inputs of wildly different
// sizes make its arithmetic break down, the constant stands in.
func (g *Guide) beliefs(ctx context.Context, m *model, p *Pool) []learn.Belief {
	switch {
	case len(m.panel) == 0:
		return slices.Repeat([]learn.Belief{m.constant}, len(p.Mass))
	case p.Rows && m.rows != nil:
		return m.rows
	}
	beliefs := m.panel.Believe(ctx, p.Columns, g.Inflate, max(g.Jobs, 1))
	for i, b := range beliefs {
		if !maths.Finite(b.Mean + b.Doubt + b.LongTailed) {
			beliefs[i] = m.constant
		}
	}
	if p.Rows {
		m.rows = beliefs
	}
	return beliefs
}

// Fallback is the reason why a round ignored the model, or empty.
type Fallback string

// The reasons.
const (
	Pilot       Fallback = "pilot"
	FewInSubset Fallback = "few-in-subset"   // a denominator rests on too few draws
	NoVariation Fallback = "no-variation"    // too few outcomes, or all alike
	NoSignal    Fallback = "no-signal"       // no model beats a constant
	Elsewhere   Fallback = "aimed-elsewhere" // the round was drawn for another target
)

// Summary describes the models of a round.
type Summary struct {
	Models   []string // the learner of each quantity of the target; "constant" for none
	Clues    []string // the other outputs that they have learned from
	Fit      float64  // the least out-of-sample R² among those in use
	Fallback Fallback
}

// summary also gives the largest share of a model's doubt that more runs can remove.
func (g *Guide) summary() (s Summary, reducible float64) {
	s.Fallback = NoVariation
	for _, m := range g.models {
		name := "constant"
		for _, c := range m.clues {
			if slices.Contains(m.panel, c.Model) && !slices.Contains(s.Clues, c.name) {
				s.Clues = append(s.Clues, c.name)
			}
		}
		if len(m.panel) > 0 {
			best := m.panel[0]
			name, s.Fallback = best.Learner.Name(), ""
			s.Fit = min(cmp.Or(s.Fit, 1), best.R2)
			reducible = max(reducible, best.Reducible)
		} else if m.Model != nil && s.Fallback != "" {
			s.Fallback = NoSignal
		}
		s.Models = append(s.Models, name)
	}
	if s.Fallback == NoVariation { // all is still to be learned
		reducible = 1
	}
	return s, reducible
}

// IsExact reports whether the models err only by rounding. That of a clue is unsure of its threshold.
func (s Summary) IsExact() bool {
	return s.Fallback == "" && s.Clues == nil && 1-s.Fit < learn.Rounding
}
