package journal

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
	"github.com/brakerisk/brakerisk/internal/campaign/sim"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/words"
)

// rechecks is how many runs are made again, of the stored ones and of the new ones.
const rechecks = 3

// Recheck makes some runs again, each from a fresh start, and refuses results that differ. A checksum
// cannot see what a simulator loads, nor what one that stays up remembers. It counts the runs.
func (j *Journal) Recheck(ctx context.Context, program sim.Program) (count int, err error) {
	if j.differed != 0 {
		return 0, words.New("run {1} of {2} once gave another result when it was made again, so the journal may mix two simulators; start anew with another --journal. If the simulator cannot repeat a run, add --no-recheck", strconv.Itoa(j.differed), j.Path())
	}
	var stored, fresh []*Run
	for _, run := range slices.Concat(j.Reused, j.order) {
		switch {
		case run.Number == 0 || run.Outputs == nil || run.Retried || run.corrected: // no proof rests on what the simulator said of it
		case !run.isNew:
			stored = append(stored, run)
		case program.Residents != nil:
			fresh = append(fresh, run)
		}
	}
	for _, run := range slices.Concat(j.mostTelling(stored), j.mostTelling(fresh)) {
		count++
		results, err := program.Afresh(ctx, run.Job)
		if err == nil {
			err = j.compare(run, results)
		}
		if err != nil {
			return count, err
		}
	}
	return count, nil
}

// compare marks the journal for good if it has taken new results meanwhile, which may be wrong too.
func (j *Journal) compare(run *Run, results sheet.Record) error {
	outputs, _ := j.Source.Outputs(run.Run, results)
	name := slices.IndexFunc(j.Study.Outputs, func(name string) bool {
		was, _ := run.Results.Get(name)
		now, _ := results.Get(name)
		return !sim.Same(was, now, rounding)
	})
	if name < 0 && (j.target.NeedsRange() || slices.Equal(j.target.Outcome(outputs), j.target.Outcome(run.Outputs))) {
		return nil
	}
	output := j.Study.Outputs[max(name, 0)]
	was, _ := run.Results.Get(output)
	now, _ := results.Get(output)
	cause := words.New("the simulator, or a file that it loads, has changed; start anew with another --journal")
	if run.isNew {
		cause = words.New("under --keep-running, the simulator carries something over from run to run; mend that, or leave the flag out, and start anew with another --journal")
	}
	mark := entry{Mismatch: run.Number}
	if slices.ContainsFunc(j.order, func(run *Run) bool { return run.isNew }) {
		mark = entry{Differed: run.Number}
	}
	err := j.append(mark)
	return cmp.Or(err, error(words.New("run {1} gave {2} = {3}, but now gives {4} from a fresh start. So {0}. A random simulator must take its randomness from the run's seed; if it cannot, add --no-recheck",
		strconv.Itoa(run.Number), sheet.Quote(output), sheet.Quote(was.String()), sheet.Quote(now.String())).Because(cause)))
}

// mostTelling picks the runs that a change would soonest turn into failures: the safe ones that
// came closest. Among equals, as with a yes or no, it picks those that lie far out and far apart.
func (j *Journal) mostTelling(runs []*Run) (picked []*Run) {
	if runs == nil {
		return nil
	}
	centre, deviations := make([]float64, len(runs[0].Inputs)), make([]float64, len(runs[0].Inputs))
	for k := range centre {
		var values []float64
		for _, run := range runs {
			if maths.Finite(run.Inputs[k]) {
				values = append(values, run.Inputs[k])
			}
		}
		centre[k], deviations[k] = stat.MeanStdDev(values, nil)
	}
	taken := [][]float64{centre}
	apart := func(run *Run) float64 {
		nearest := math.Inf(1)
		for _, other := range taken {
			squares := 0.0
			for k, x := range run.Inputs {
				off := (x - other[k]) / deviations[k]
				if maths.Finite(off) {
					squares += off * off
				}
			}
			nearest = min(nearest, squares)
		}
		return nearest
	}
	for len(picked) < rechecks && len(runs) > 0 {
		next := slices.MinFunc(runs, func(a, b *Run) int {
			return cmp.Or(cmp.Compare(j.safety(a), j.safety(b)), cmp.Compare(apart(b), apart(a)))
		})
		picked, taken = append(picked, next), append(taken, next.Inputs)
		runs = slices.DeleteFunc(runs, func(run *Run) bool { return run == next })
	}
	return picked
}

// safety is how far a run is from raising the target. It is infinite for one that cannot any more.
func (j *Journal) safety(run *Run) float64 {
	target, first := &j.target, &j.target.Quantities[0]
	switch {
	case !target.Includes(run.Outputs) || target.IsRate() && target.IsHit(run.Outputs):
		return math.Inf(1)
	case target.IsRate():
		return target.Margin(run.Outputs)
	case target.IsVersus():
		return math.Abs(first.Margin(run.Outputs))
	}
	return -first.Of(run.Outputs)
}
