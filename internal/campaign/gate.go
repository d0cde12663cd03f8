package campaign

import (
	"context"
	"math"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/study"
)

// Status is how a study has ended, and the program's exit status.
type Status int

// The statuses. The zero value would pass, so gate starts from Failed.
const (
	Passed  Status = 0 // it is done and, if there is a limit, the value is shown to lie below
	Failed  Status = 1
	Waiting Status = 3
)

// gate is the one place that decides the Status. The runs' own verdict of below is only the
// first step. It is taken back on any sign that they answer another question than was meant,
// and it passes only if some of them give the same results again.
func (c *campaign) gate(ctx context.Context, r *Result) (err error) {
	r.Status = Failed
	halted := r.Stop == study.Waiting || r.Stop == study.Faulted
	if r.isBelow() && !halted && !r.BuiltIn {
		r.Doubts = append(r.Doubts, doubtTests(r.ActiveRun)...)
	}
	if c.record != nil {
		r.Doubts = append(r.Doubts, c.record.Doubts()...)
	}
	if r.isBelow() && r.Doubts != nil {
		r.Limit.Side, r.Limit.MoreRuns = importance.Undecided, math.NaN()
		if !halted {
			r.Stop = study.Withheld
		}
	}
	switch {
	case r.Stop == study.Waiting:
		r.Status = Waiting
	case halted || r.Limit != nil && !r.isBelow():
	case r.Limit == nil || c.record == nil:
		r.Status = Passed
	case c.program == nil || c.NoRecheck:
		r.Status, r.unchecked = Passed, true
	default:
		r.Rechecked, err = c.record.Recheck(ctx, *c.program)
		if err == nil {
			r.Status = Passed
		}
	}
	return err
}

func (r Result) isBelow() bool { return r.Limit != nil && r.Limit.Side == importance.Below }
