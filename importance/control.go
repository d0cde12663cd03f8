package importance

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/brakerisk/brakerisk/scenario"
)

// Control draws from the prior and estimates the mean of y − β·c, where the
// control c costs no simulation, has mean 0, and tends to be high when a
// scenario is dangerous. Each half of the draws takes its β from the other
// half, which keeps the estimate unbiased.
func Control(ctx context.Context, e Experiment) (Estimate, error) {
	traffic := e.Prior.Traffic()
	blocks, err := inBlocks(ctx, e, "control", func(block Experiment, rng *rand.Rand) (halves [2]controlSums) {
		for i := range block.Simulations {
			s := traffic.Draw(rng)
			y, c := block.outcome(s, 1), fastAndClose(e.Prior, s)
			halves[i%2].add(controlSums{1, y, c, y * c, c * c})
		}
		return halves
	})
	if err != nil {
		return Estimate{}, err
	}
	var halves [2]controlSums
	for _, block := range blocks {
		halves[0].add(block[0])
		halves[1].add(block[1])
	}
	var sum, squares float64
	for i, half := range halves {
		beta := halves[1-i].slope()
		sum += half.y - beta*half.c
		squares += half.y - 2*beta*half.yc + beta*beta*half.cc
	}
	n := float64(e.Simulations)
	count := Binomial(int(halves[0].y+halves[1].y), e.Simulations)
	estimate := count
	estimate.Value = sum / n
	estimate = estimate.within(math.Sqrt((squares-sum*sum/n)/(n-1)/n), n-1)
	if min(count.Hits, count.Draws-count.Hits) < 20 {
		// Too few for a normal interval; that of the plain count always holds.
		estimate.Low, estimate.High = min(count.Low, estimate.Value), max(count.High, estimate.Value)
	}
	return estimate, nil
}

// fastAndClose is (v/σ)² times the share of gaps that are longer, less its
// mean of 1 × ½. It needs the prior only, and nothing about braking.
func fastAndClose(prior scenario.Prior, s scenario.Scenario) float64 {
	fast := s.Speed / prior.SpeedSD
	return fast*fast*math.Exp((prior.GapMin-s.Gap)/prior.GapScale) - 0.5
}

type controlSums struct{ n, y, c, yc, cc float64 }

func (s *controlSums) add(t controlSums) {
	*s = controlSums{s.n + t.n, s.y + t.y, s.c + t.c, s.yc + t.yc, s.cc + t.cc}
}

// slope is β = cov(y, c)/var(c).
func (s controlSums) slope() float64 { return (s.yc - s.y*s.c/s.n) / (s.cc - s.c*s.c/s.n) }
