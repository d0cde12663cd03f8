package active

import (
	"context"

	"github.com/brakerisk/brakerisk/scenario"
)

// Memory keeps plans, so that a study that is taken up again makes the same
// draws, whichever version of the program or kind of processor planned them.
type Memory interface {
	// Recall gives the plan of a round, from 0, if it has been made. Its draws
	// have Row and Inputs, but no Outputs. done says that all their results are in.
	Recall(round int) (plan Plan, found, done bool)
	// Remember is told each new plan before any of it is simulated.
	Remember(Plan) error
}

// Resume is Run for a study that is kept. It plays the stored plans again, and then goes on.
func (s *Sampler) Resume(ctx context.Context, memory Memory, simulate scenario.Simulator) error {
	err := s.checkRange(s.Reused)
	for err == nil {
		plan, recalled, paidFor := memory.Recall(len(s.rounds))
		if !paidFor && s.Stop() != "" {
			break
		}
		if s.SecondQuestion && recalled {
			plan = s.withoutModel(plan)
		}
		if !recalled {
			plan, err = s.plan(ctx)
		}
		if !recalled && err == nil {
			err = memory.Remember(plan)
		}
		if err == nil {
			err = s.play(ctx, plan, simulate)
		}
	}
	return err
}
