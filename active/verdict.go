package active

import (
	"math"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/search"
)

// Verdict judges the rounds so far. There is none without a proof, nor on a range that is assumed.
func (s *Sampler) Verdict(limit float64) importance.Verdict {
	v := s.Decide(len(s.rounds), limit)
	if v.Side == importance.Undecided && v.Exists() {
		v.MoreRuns = s.forecast(v)
	}
	return v
}

// verdict is that against the study's own Limit, or nil if there is none.
func (s *Sampler) verdict() *importance.Verdict {
	if !s.seeksVerdict() {
		return nil
	}
	return new(s.Verdict(*s.Limit))
}

// Decide is the verdict of the first count rounds, with no forecast.
func (s *Sampler) Decide(count int, limit float64) importance.Verdict {
	h := s.history(count)
	v := importance.Verdict{Limit: limit, Side: importance.Undecided, MoreRuns: math.NaN(), Retried: s.retries}
	v.Low, v.High = math.NaN(), math.NaN()
	switch {
	case !s.Target.HasProof() || h.outcomes.Assumed || s.all.InSubset == 0:
		return v
	case s.caution() == 1:
		v.Interval = h.scaled(h.proved(1))
	default:
		v.EqualRows = 1 / s.Source.Heaviest()
		if s.Target.HasSubset() && s.Target.Size() > 1 { // only the rows that are known to lie in it count
			v.EqualRows *= h.sure.count
		}
		v.Interval = h.scaled(h.beyondRows(h.proved(s.caution()), v.EqualRows, s.caution()))
	}
	switch {
	case v.High < limit:
		v.Side, v.MoreRuns = importance.Below, 0
	case v.Low > limit:
		v.Side, v.MoreRuns = importance.Above, 0
	}
	return v
}

// caution is 2 where the bets must share their 5% with a table's own error, and else 1.
func (s *Sampler) caution() float64 {
	if s.onTable() && !s.WholeTable {
		return 2
	}
	return 1
}

// Wealth is that of the gambler who bets on the side, after the first count rounds.
func (s *Sampler) Wealth(count int, side importance.Side, limit float64) float64 {
	sign, t := 1.0, limit/s.Target.Scale()
	if side == importance.Above {
		sign = -1
	}
	return s.history(count).gambler(sign).wealth(t, t)
}

// The rest of this file is all that a Limit changes in the draws.

func (s *Sampler) seeksVerdict() bool { return s.Limit != nil }

// isDecided waits for a few draws too, or the estimate beside a clear verdict would be wild.
func (s *Sampler) isDecided() bool {
	return s.seeksVerdict() && s.drawn >= matureDraws && s.Decide(len(s.rounds), *s.Limit).Side != importance.Undecided
}

// parts are the design's, with some of the draws moved to settle a limit.
func (s *Sampler) parts(o *search.Outlook) []search.Part {
	if !s.seeksVerdict() {
		return s.Design.parts(o)
	}
	// Only on a table, and with η in the total, does a prediction leave less room to surprise.
	byWeight := !s.seemsNearTheEnd(s.roundSize()) && (!o.Rows || s.Design.eta(o, 0) == nil)
	return o.Settling(s.Design.parts(o), *s.Limit/s.Target.Scale(), byWeight)
}

// aimedShare is κ. It makes every bet that much smaller, but a failure near the known
// ones then weighs several times less, so that the model's misses there cost little.
func (s *Sampler) aimedShare() float64 {
	const share = 0.06
	if s.seeksVerdict() && s.all.Unusual() > 0 {
		return share
	}
	return 0
}

const (
	limitBatch = 200 // the largest round on the way to a verdict, so that it stops soon after it knows
	totalsPart = 20  // where a round is one bet, it adds only a twentieth, so that there are many
)

// sizeForVerdict is that of a round, given its usual one.
func (s *Sampler) sizeForVerdict(usual int) int {
	switch {
	case !s.seeksVerdict():
		return usual
	case !s.onTable() && s.seemsNearTheEnd(smallRound(s.drawn)):
		return smallRound(s.drawn)
	}
	return min(usual, limitBatch)
}

// smallRound is the size of one that is a single bet, after so many draws.
func smallRound(drawn int) int { return min(max(drawn/totalsPart, fewestDraws), limitBatch) }

// seemsNearTheEnd reports whether the gambler who seems to be right about the limit would
// rather bet on the total of a round of this size. That is so of "above" for a rare risk.
func (s *Sampler) seemsNearTheEnd(size int) bool {
	now := s.guide.History[len(s.rounds)]
	g := newGambler(&s.Target, now.Outcomes, math.Copysign(1, *s.Limit/s.Target.Scale()-now.Centre))
	return g.prefersTotal(float64(size), now.Centre)
}
