package importance

import (
	"math"
	"slices"
	"sync"

	"github.com/brakerisk/brakerisk/scenario"
)

// LeastESS is what an interval needs. With less, one of 95% holds 9 times in 10 or fewer,
// as the spread of so few weights is not known.
const LeastESS = 30

// checked adds the warnings that the draws can give. The mean weight should be
// near 1. A proposal that is far from the prior but sits on a rare danger is
// spared: its w·y has a healthy ESS.
func (w Weighted) checked(e Estimate) Estimate {
	const leastMean = 0.05
	all := w.all()
	e = e.ofHits(w.hits.count, all.count)
	mean, rests := math.Exp(all.unit)*all.sum/float64(all.count), w.hits
	if e.HitWeights == nil && all.ESS() < w.hits.ESS() {
		rests = all
	}
	tooFew := rests.count == 0 || rests.ESS() < LeastESS
	switch {
	case mean < leastMean && (e.HitWeights == nil || tooFew):
		e.Warn(Warning{Kind: MissesPrior, Figure: mean})
	case tooFew && e.Warnings == nil:
		e.Warn(Warning{Kind: FewEffective, Figure: rests.ESS(), Count: rests.count, Of: all.count})
	}
	return e
}

// Diagnostics describe how uneven a set of weights is. With no weights all is NaN.
type Diagnostics struct {
	ESS          float64 `json:"ess"`
	ParetoK      float64 `json:"pareto_k"`
	LargestShare float64 `json:"largest_share"` // max w / Σw
}

func (w Weighted) diagnose(weights weightSum, tail *heaviest) *Diagnostics {
	if weights.count == 0 {
		return &Diagnostics{math.NaN(), math.NaN(), math.NaN()}
	}
	logs := tail.sorted()
	largestShare := min(1, math.Exp(logs[len(logs)-1]-weights.unit)/weights.sum)
	return &Diagnostics{weights.ESS(), ParetoK(logs, w.all().count), largestShare}
}

// heaviest keeps the logarithms of the largest weights offered by any goroutine.
type heaviest struct {
	mu    sync.Mutex
	keep  int
	floor float64 // nothing at or below this can be among them
	logs  []float64
}

func newHeaviest(keep int) *heaviest { return &heaviest{keep: keep, floor: math.Inf(-1)} }

func (h *heaviest) offer(weights []scenario.Density) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, w := range weights {
		// log f ≤ f − 1 rules most out without a logarithm.
		if w.Factor-1+w.Exponent > h.floor && w.Log() > h.floor {
			h.logs = append(h.logs, w.Log())
		}
	}
	if len(h.logs) >= 2*h.keep {
		h.floor = h.sorted()[0]
	}
}

// sorted drops all but the largest and returns them in rising order.
func (h *heaviest) sorted() []float64 {
	slices.Sort(h.logs)
	h.logs = slices.Delete(h.logs, 0, max(0, len(h.logs)-h.keep))
	return h.logs
}
