package settings

import (
	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/internal/classroom/world"
	"github.com/brakerisk/brakerisk/internal/words"
)

// Resolve completes settings of which the given ones were set by the user. It
// refuses conflicts, and works out what one setting implies for another.
func (s *Settings) Resolve(given []Setting) error {
	has := func(name string) bool {
		_, found := Named(given, name)
		return found
	}
	for _, setting := range given {
		if has(setting.Replaces) {
			return words.New("--{1} sets --{2}, so give only one of them", setting.Name, setting.Replaces)
		}
	}
	if s.Active.Batch == 1 && s.Active.Variance == active.WithinRounds {
		if has(Variance.Name) {
			return words.New("--variance design needs --batch 2 or more; use martingale or bootstrap")
		}
		s.Active.Variance = active.Martingale
	}
	if s.Active.Pilot > s.Active.Budget {
		return words.New("--pilot must be at most the --budget of {1}", words.Count(s.Active.Budget))
	}
	if s.HitRate > 0 {
		return s.solveHitRate()
	}
	if !s.ProposalInRange() {
		return words.New("--bias {1} moves the proposal's scales outside 1e-9 to 1e9; use a smaller one", words.Exact(s.Bias))
	}
	return nil
}

// ProposalInRange reports whether the bias leaves the proposal within the limits.
func (s Settings) ProposalInRange() bool {
	p := s.Proposal()
	return min(p.GapScale, p.SpeedSD) >= tiny && max(p.GapScale, p.SpeedSD, p.SpeedMean) <= huge
}

// solveHitRate finds the least bias whose exact hit rate is s.HitRate. It reads
// the yardstick, so it is a teaching aid and not a method.
func (s *Settings) solveHitRate() error {
	start := s.Risk()
	least, most := start, start
	bias, found := s.firstBias(func(at Settings) bool {
		rate := at.ExactHitRate()
		least, most = min(least, rate), max(most, rate)
		return (rate < s.HitRate) != (start < s.HitRate)
	})
	if !found {
		return words.New("--hit-rate {1} cannot be reached: --bias from 0 to 10 gives {2} to {3}",
			words.Chance(s.HitRate, 3), words.Chance(least, 4), words.Chance(most, 4))
	}
	s.Bias = bias
	return nil
}

// InfiniteVarianceBias is the bias from which the weights have infinite variance.
func (s Settings) InfiniteVarianceBias() (bias float64, found bool) {
	return s.firstBias(func(at Settings) bool { return world.InfiniteVariance(at.Prior, at.Proposal()) })
}

// firstBias finds the least bias at which a test holds, by a scan and then by bisection.
func (s Settings) firstBias(holds func(Settings) bool) (bias float64, found bool) {
	const step = 0.125
	for s.Bias = step; s.Bias <= mostBias && s.ProposalInRange(); s.Bias += step {
		if !holds(s) {
			continue
		}
		low, high := s.Bias-step, s.Bias
		for range 36 {
			if s.Bias = (low + high) / 2; holds(s) {
				high = s.Bias
			} else {
				low = s.Bias
			}
		}
		return high, true
	}
	return 0, false
}
