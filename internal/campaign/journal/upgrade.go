package journal

import (
	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
)

// Reading gives the format in which the study's release read its table.
func (s Study) Reading(format sheet.Format) sheet.Format {
	format.Begun, format.Settled = s.Version < 4, s.Version < 3
	return format
}

// upgradeTarget keeps the rules of version 1: a threshold allows no rounding, and a slope is measured from 0.
func (j *Journal) upgradeTarget() {
	if j.Study.Version == 1 {
		j.Source.Target = j.Source.Target.Strict().Uncentred()
		j.target = j.Source.Target
	}
}

// upgradeReach gives bounds to a round of version 1 or 2. Those stored what the round is
// worth in random draws, where it draws least among the candidates that could raise the
// estimate, or lower it. For a plain rate that is all it takes. Of another target nothing
// bounds the predictions, so the round counts in the estimate, but wins no bet.
func (j *Journal) upgradeReach(r *roundEntry) {
	const leastWorth, unbounded = 1e-30, 1e200
	rise, fall := 1/max(r.ReachUp, leastWorth), 1/max(r.ReachDown, leastWorth)
	r.Bounds = &active.Reach{Weight: rise, Rise: rise, Fall: fall, High: 1}
	if rise != fall {
		r.Bounds.Weight += fall
	}
	if !j.target.IsPlainRate() {
		r.Bounds.Rise, r.Bounds.Fall = unbounded, unbounded
	}
}
