package journal

import (
	"slices"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/importance"
)

// IsEarlier reports whether an earlier release began the study.
func (s Study) IsEarlier() bool { return s.Version < version }

// upgradeTarget keeps the rules of version 1: a threshold allows no rounding, and a slope is measured from 0.
func (j *Journal) upgradeTarget() {
	if j.Study.Version == 1 {
		j.Source.Target = j.Source.Target.Strict().Uncentred()
		j.target = j.Source.Target
	}
}

// upgradeReach gives bounds to a round of version 1 or 2. Those stored what the round is
// worth in random draws, where it draws least among the candidates that could raise the
// estimate, or lower it. For a plain rate that is all it takes. Of another target the
// predictions are taken to have lain within half a span of the outcomes before the round.
func (j *Journal) upgradeReach(r *roundEntry) {
	const leeway, leastWorth = 0.5, 1e-30
	runs := j.order[j.centred:]
	if j.seen.Runs == 0 {
		runs = slices.Concat(j.Reused, j.order)
	}
	for _, run := range runs {
		j.seen.Add(&j.target, run.Outputs, j.target.Outcome(run.Outputs))
	}
	rise, fall := 1/max(r.ReachUp, leastWorth), 1/max(r.ReachDown, leastWorth)
	r.Bounds = &active.Reach{Weight: rise, Rise: rise, Fall: fall, High: 1}
	if rise != fall {
		r.Bounds.Weight += fall
	}
	if j.target.IsPlainRate() {
		return
	}
	predicted := j.seen.Outcomes(&j.target, importance.Interval{}).Interval
	if !j.seen.YesOrNo() {
		beyond := leeway * (predicted.High - predicted.Low)
		predicted = importance.Interval{Low: predicted.Low - beyond, High: predicted.High + beyond}
	}
	if !slices.ContainsFunc(r.Draws, func(d drawEntry) bool { return len(d.Predicted) > 0 && d.Predicted[0] != 0 }) { // as in a pilot
		predicted = importance.Interval{Low: min(predicted.Low, 0), High: max(predicted.High, 0)}
	}
	// No term rises above 0 if y is the least prediction, and none falls if it is the largest.
	r.Bounds = &active.Reach{Weight: r.Bounds.Weight, High: predicted.Low, Low: predicted.High, Centre: predicted.Low}
	if len(r.Base) == 2 && r.Base[1] > 0 {
		r.Bounds.Centre = min(max(r.Base[0]/r.Base[1], predicted.Low), predicted.High)
	}
}
