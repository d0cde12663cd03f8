package study

import (
	"context"
	"sync/atomic"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/internal/dataset"
)

// Why a journaled run may end before its study has.
const (
	Waiting active.Reason = "waiting" // for the results of a batch
	Faulted active.Reason = "fault"   // the simulator failed on some rows
)

// JournaledRun is a study with the user's simulator, as of its last complete round.
type JournaledRun struct {
	ActiveRun
	Journal string          `json:"journal"`
	Missing int             `json:"missing"` // rows of the open round that have no result
	Faults  []dataset.Fault `json:"faults"`
	Batch   string          `json:"batch,omitempty"` // the file that lists them
}

// OpenJournal opens the journal of a study with these settings.
func OpenJournal(path string, p Problem, s Settings) (*dataset.Journal, error) {
	if _, err := p.start(s); err != nil {
		return nil, err
	}
	return dataset.OpenJournal(path, p.Table, dataset.Sampling{
		Method: string(s.Methods[0]), Model: model.Get(s), Pilot: s.Active.Pilot, Batch: s.Active.Batch,
		Explore: s.Active.Explore, Inflate: s.Active.Inflate, Seed: s.Seed,
	})
}

// RunJournaled takes up the rounds in a journal, and goes on from there. With
// no simulator it stops at the first round that lacks results.
func RunJournaled(ctx context.Context, p Problem, s Settings, journal *dataset.Journal, simulator *dataset.Simulator) (JournaledRun, error) {
	sampler, err := p.start(s)
	if err != nil {
		return JournaledRun{}, err
	}
	run := JournaledRun{Journal: journal.Path, Faults: []dataset.Fault{}}
	var done atomic.Int64
	before := journal.Finished()
	total := min(s.Active.Budget, p.Population.Size()) - before
	for k := 0; ; k++ {
		complete := k < len(journal.Plans)-1 || k < len(journal.Plans) && len(journal.Waiting()) == 0
		if !complete && sampler.Stop() != "" {
			break
		}
		if k == len(journal.Plans) {
			plan, err := sampler.Plan(ctx)
			if err != nil {
				return run, err
			}
			if err := journal.AddPlan(plan, s.Active.Budget); err != nil {
				return run, err
			}
		}
		if !complete && simulator != nil {
			s.tellAfterPilot(sampler)
			if run.Faults, err = simulator.Run(ctx, journal, func() { s.progress(int(done.Add(1)), total) }); err != nil {
				return run, err
			}
		}
		if !complete && len(journal.Waiting()) > 0 {
			run.Missing = len(journal.Waiting())
			break
		}
		sampler.Record(journal.Plans[k], journal.Outputs(sampler.Missing(journal.Plans[k])))
	}
	run.ActiveRun = p.review(ctx, sampler, s)
	if len(run.Faults) > 0 {
		run.Stop = Faulted
	} else if run.Missing > 0 {
		run.Stop = Waiting
	}
	return run, ctx.Err()
}
