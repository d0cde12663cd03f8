package importance

import (
	"cmp"
	"context"
	"math"

	"github.com/brakerisk/brakerisk/scenario"
)

// Weighted sums up the draws from a proposal, for a rate. Three estimates come
// from the same draws: Raw, SelfNormalised and Plain.
type Weighted struct {
	safe, hits    weightSum // of the draws with y = 0, and with y = 1
	tail, hitTail *heaviest
}

// Weigh draws from the proposal and weighs every draw. Its memory grows as √n.
func Weigh(ctx context.Context, e Experiment, prior Distribution, proposal Proposal) (Weighted, error) {
	err := cmp.Or(e.checkRate(proposal, 1), checkDistribution(prior, e.Inputs))
	if err != nil {
		return Weighted{}, err
	}
	keep := tailLength(e.Simulations) + 1
	if e.NoTail {
		keep = 1
	}
	all := Weighted{tail: newHeaviest(keep), hitTail: newHeaviest(keep)}
	blocks, err := sample(ctx, e, proposal, "biased", func(block *Weighted, runs []scenario.Run) {
		weights, hitWeights := make([]scenario.Density, 0, batchSize), make([]scenario.Density, 0, batchSize)
		for i := range runs {
			weights = append(weights, Weight(prior, proposal, runs[i].Inputs))
		}
		all.tail.offer(weights)
		safeWeights := weights[:0]
		for i, w := range weights {
			if e.Watch != nil {
				e.Watch(Draw{runs[i], w.Value()})
			}
			if e.hit(&runs[i]) {
				hitWeights = append(hitWeights, w)
			} else {
				safeWeights = append(safeWeights, w)
			}
		}
		all.hitTail.offer(hitWeights)
		block.hits.add(hitWeights...)
		block.safe.add(safeWeights...)
	})
	for _, block := range blocks {
		all.safe, all.hits = all.safe.plus(block.safe), all.hits.plus(block.hits)
	}
	return all, err
}

func (w Weighted) all() weightSum { return w.safe.plus(w.hits) }

// Raw is the hit rate with no weights. It is not an estimate of the risk.
func (w Weighted) Raw() Estimate {
	return Binomial(w.hits.count, w.all().count).ofHits(w.hits.count, w.all().count)
}

// SelfNormalised is θ = Σwy/Σw, with variance Σw²(y − θ)²/(Σw)².
func (w Weighted) SelfNormalised() Estimate {
	all := w.all()
	safe, hits := w.safe.in(all.unit), w.hits.in(all.unit)
	sumWY, sumW := hits.sum, all.sum
	risk, rest := sumWY/sumW, safe.sum/sumW
	spread := math.Sqrt(rest*rest*hits.squares+risk*risk*safe.squares) / sumW
	e := NewEstimate(risk, all.count).Within(spread, float64(all.count-1))
	e.Weights, e.ESS = w.diagnose(all, w.tail), all.ESS()
	return w.checked(e)
}

// Plain is Σwy/n, which is unbiased.
func (w Weighted) Plain() Estimate {
	e := plain(w.hits, w.all().count)
	e.Weights, e.HitWeights, e.ESS = w.diagnose(w.all(), w.tail), w.diagnose(w.hits, w.hitTail), w.hits.ESS()
	return w.checked(e)
}

func plain(hits weightSum, draws int) Estimate {
	n, unit := float64(draws), math.Exp(hits.unit)
	spread := math.Sqrt((hits.squares - hits.sum*hits.sum/n) / (n - 1) / n)
	return NewEstimate(unit*hits.sum/n, draws).Within(unit*spread, n-1)
}
