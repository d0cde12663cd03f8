package active

import (
	"math"

	"github.com/brakerisk/brakerisk/importance"
)

// Side says where the value has been shown to lie, against a limit.
type Side string

// The sides.
const (
	Below     Side = "below"
	Above     Side = "above"
	Undecided Side = "undecided"
)

// Verdict holds the target against a limit. A wrong side is given at most one time in twenty.
type Verdict struct {
	Limit float64 `json:"value"`
	Side  Side    `json:"verdict"`
	// MoreRuns is about how many it would take to decide, if the estimate is right.
	MoreRuns float64 `json:"more_runs"`
	// IfSmooth says that it rests on the narrow interval, and so has no proof.
	IfSmooth bool `json:"if_smooth"`
}

// Verdict judges the rounds so far. There must be one, or no row left to draw.
func (s *Sampler) Verdict(limit float64) Verdict {
	if s.exhausted() {
		return Verdict{Limit: limit, Side: sideOf(s.census().Interval, limit)}
	}
	h := s.history(len(s.rounds))
	j, v := h.judge(s.Variance), Verdict{Limit: limit, Side: Undecided, MoreRuns: math.Inf(1)}
	if s.Target.HasProof() {
		v.MoreRuns = h.runsToSettle(limit)
	}
	// The outcomes seen stand in for a range only once there are enough of them.
	sound := s.Target.HasProof() && (j.mature || !h.outcomes.Assumed)
	switch {
	case sound && h.gambler(1).wealth(limit/s.Target.Scale()) >= VerdictWealth:
		v.Side = Below
	case sound && h.gambler(-1).wealth(limit/s.Target.Scale()) >= VerdictWealth:
		v.Side = Above
	case s.Smooth && j.mature:
		// The narrow interval shrinks at least as 1/√n, and half of a round can be scouts.
		lacking := s.scoutsLacking()
		v.IfSmooth = true
		v.MoreRuns = max(float64(j.Simulations)*(math.Pow((j.High-j.Value)/(limit-j.Value), 2)-1), 2*lacking)
		if lacking <= 0 {
			v.Side = sideOf(j.Interval, limit)
		}
	}
	v.MoreRuns = max(v.MoreRuns, fewestDraws)
	if len(s.rows) > 0 { // those of a table run out
		v.MoreRuns = 1 / (1/v.MoreRuns + 1/float64(s.Source.Size()-len(s.rows)))
	}
	v.MoreRuns = math.Ceil(v.MoreRuns)
	if v.Side != Undecided {
		v.MoreRuns = 0
	}
	return v
}

// Wealth is that of the gambler who bets on the side, after the first count rounds.
func (s *Sampler) Wealth(count int, side Side, limit float64) float64 {
	sign := 1.0
	if side == Above {
		sign = -1
	}
	return s.history(count).gambler(sign).wealth(limit / s.Target.Scale())
}

func sideOf(i importance.Interval, limit float64) Side {
	switch {
	case i.High < limit:
		return Below
	case i.Low > limit:
		return Above
	}
	return Undecided
}

// runsToSettle foresees the gambler's progress. With the gap δ to the limit, the room R
// to the end of the range, and the variance v of the model's errors, a draw by weight
// adds about δ²/(δ·R + 2·v) to the logarithm of the wealth.
func (h history) runsToSettle(limit float64) float64 {
	const efficiency = 0.7 // some draws go on learning, and some money lies on the wrong stakes
	t, value := limit/h.target.Scale(), h.centre()
	g := h.gambler(math.Copysign(1, t-value))
	var mass, variance float64 // of the scenarios that are left to chance
	for k, share := range h.shares {
		for i, d := range h.rounds[k].Draws {
			if d.Mass > 0 && h.rounds[k].uncertain(d.Chance) > 0 {
				weight := d.Mass / d.Chance
				mass += share * weight
				variance += share * math.Pow(excessOf(h.rounds[k].term(i), 0).less(t), 2) / weight
			}
		}
	}
	gap := math.Abs(t-value) * excessOf(h.totals, 1).count
	growth := gap * gap / mass / (gap*(g.end-g.sign*value) + 2*variance)
	if !(growth > 0) {
		return math.Inf(1)
	}
	return math.Log(VerdictWealth/g.wealth(t)) / growth / efficiency
}
