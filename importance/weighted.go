package importance

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/brakerisk/brakerisk/scenario"
)

// Weighted sums up the draws from a biased proposal. Three estimates come from
// the same draws: Raw, SelfNormalised and Plain.
type Weighted struct {
	safe, dangerous weightSum
	tail, hitTail   *largest
}

// Weigh draws from the proposal and weighs every draw. Its memory grows as √n.
func Weigh(ctx context.Context, e Experiment, proposal Biased) (Weighted, error) {
	keep := tailLength(e.Simulations) + 1
	all := Weighted{tail: newLargest(keep), hitTail: newLargest(keep)}
	blocks, err := inBlocks(ctx, e, "biased", func(block Experiment, rng *rand.Rand) Weighted {
		return weighBlock(block, proposal, rng, all.tail, all.hitTail)
	})
	for _, block := range blocks {
		all.safe.merge(block.safe)
		all.dangerous.merge(block.dangerous)
	}
	return all, err
}

// weighBlock is the hot loop. It takes a short batch through one step at a
// time, so that the processor can overlap the work on several draws.
func weighBlock(e Experiment, proposal Biased, rng *rand.Rand, tail, hitTail *largest) (w Weighted) {
	traffic, ratio := proposal.Traffic(), proposal.ratio()
	var drawn [batchSize]scenario.Scenario
	var margins [batchSize]float64
	var batches [2]batch // safe, dangerous
	for left := e.Simulations; left > 0; left -= batchSize {
		scenarios := drawn[:min(left, batchSize)]
		traffic.Fill(scenarios, rng)
		for i, s := range scenarios {
			margins[i] = e.Margin(s)
		}
		for i, s := range scenarios {
			y := 0
			if margins[i] < 0 {
				y = 1
			}
			b := &batches[y]
			b.exponents[b.count], b.folds[b.count] = ratio.of(s)
			b.count++
		}
		w.safe.merge(batches[0].drain(tail))
		w.dangerous.merge(batches[1].drain(tail, hitTail))
		for i := 0; e.Watch != nil && i < len(scenarios); i++ {
			e.Watch(Draw{scenarios[i], proposal.Weight(scenarios[i]), margins[i] < 0})
		}
	}
	return w
}

func (w Weighted) all() weightSum {
	all := w.safe
	all.merge(w.dangerous)
	return all
}

func (w Weighted) counted(value float64) Estimate {
	n := w.safe.count + w.dangerous.count
	return Estimate{Value: value, Simulations: n, Draws: n, Hits: w.dangerous.count}
}

// Raw is the hit rate with no weights. It is not an estimate of the risk.
func (w Weighted) Raw() Estimate { return Binomial(w.dangerous.count, w.all().count) }

// Plain is Σwy/n, which is unbiased.
func (w Weighted) Plain() Estimate {
	n, hits := float64(w.all().count), w.dangerous
	unit := math.Exp(hits.logUnit)
	spread := math.Sqrt((hits.squares - hits.sum*hits.sum/n) / (n - 1) / n)
	return w.counted(unit*hits.sum/n).within(unit*spread, n-1)
}

// SelfNormalised is θ = Σwy/Σw, with variance Σw²(y − θ)²/(Σw)².
func (w Weighted) SelfNormalised() Estimate {
	all := w.all()
	safe, hits := w.safe.in(all.logUnit), w.dangerous.in(all.logUnit)
	risk, rest := hits.sum/all.sum, safe.sum/all.sum
	spread := math.Sqrt(rest*rest*hits.squares+risk*risk*safe.squares) / all.sum
	return w.counted(risk).within(spread, float64(all.count-1))
}

// Diagnostics describe how uneven a set of weights is.
type Diagnostics struct {
	ESS          float64 // (Σw)²/Σw²
	LargestShare float64 // max w / Σw
	ParetoK      float64 // see ParetoK
}

// Weights describes w, on which SelfNormalised depends.
func (w Weighted) Weights() Diagnostics { return w.diagnose(w.all(), w.tail) }

// HitWeights describes w·y, on which Plain depends. With no hits all is NaN.
func (w Weighted) HitWeights() Diagnostics { return w.diagnose(w.dangerous, w.hitTail) }

func (w Weighted) diagnose(weights weightSum, tail *largest) Diagnostics {
	if weights.count == 0 {
		return Diagnostics{math.NaN(), math.NaN(), math.NaN()}
	}
	logs := tail.sorted()
	return Diagnostics{
		ESS:          weights.sum * weights.sum / weights.squares,
		LargestShare: min(1, math.Exp(logs[len(logs)-1]-weights.logUnit)/weights.sum),
		ParetoK:      ParetoK(logs, w.all().count),
	}
}

// MeanWeight is Σw/n. Its expectation is 1; far less means that the draws miss
// most of the prior.
func (w Weighted) MeanWeight() float64 {
	all := w.all()
	return math.Exp(all.logUnit) * all.sum / float64(all.count)
}
