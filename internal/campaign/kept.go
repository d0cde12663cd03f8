package campaign

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/brakerisk/brakerisk/internal/campaign/files"
	"github.com/brakerisk/brakerisk/internal/campaign/journal"
	"github.com/brakerisk/brakerisk/internal/campaign/sim"
	"github.com/brakerisk/brakerisk/internal/process"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// runKept is Run for a study whose outcomes the user supplies.
func (c *campaign) runKept(ctx context.Context) (r Result, err error) {
	err = c.openJournal(ctx)
	if err != nil {
		return r, err
	}
	defer c.program.Close()
	err = c.takeIn()
	if err == nil {
		r, err = c.conduct(ctx)
	}
	err = cmp.Or(c.record.Close(), err)
	if err != nil {
		return r, err
	}
	r.Kept.Journal = c.record.Path() // it may have been saved elsewhere
	return r, c.export(r)
}

// openJournal first takes from one that exists what bears on reading the table, and any ε that was left open.
func (c *campaign) openJournal(ctx context.Context) error {
	c.Journal = cmp.Or(c.Journal, journal.Beside(c.Path))
	method, explore := c.Methods[0], c.Explore
	stored, found := journal.Peek(c.Journal)
	if found {
		c.Format = stored.Reading(c.Format)
	}
	switch {
	case !math.IsNaN(explore):
	case found:
		explore = stored.Explore
	default:
		explore = c.ExploreOf(method)
	}
	if method.HasGuards() {
		c.Explore = explore
	}
	err := c.checkJournal()
	if err == nil {
		err = c.load(ctx)
	}
	if err == nil {
		err = c.prepareProgram()
	}
	if err != nil {
		return err
	}
	c.record, err = journal.Open(c.Journal, journal.Settings{
		Source: c.source, Budget: c.Budget, TableChanged: c.TableChanged, Tell: c.Tell,
		Sampling: journal.Sampling{Method: method.Name, Model: c.Learner.Name(), Pilot: c.Pilot, Batch: c.Batch,
			Explore: explore, Inflate: c.Inflate, Seed: c.Seed},
	})
	return err
}

// takeIn enters what the user brings.
func (c *campaign) takeIn() (err error) {
	if c.Simulator != nil {
		err = c.record.UseSimulator(sim.Identify(c.Simulator), c.CommandMoved)
	}
	if err == nil && c.Reused != nil {
		err = c.record.Reuse(c.Reused, c.Format, c.CommandMoved)
	}
	if err != nil {
		return err
	}
	for i, path := range slices.Concat(c.Corrected, c.Results) {
		taken, err := c.record.Take(path, c.Format, i < len(c.Corrected))
		if err != nil {
			return err
		}
		c.Tell(words.New("new results in {1}: {2}", path, words.Count(taken)))
	}
	return c.record.CheckReplaceable(c.Next, c.Format)
}

// keptStudy has the journal for its simulator and its memory.
func (c *campaign) keptStudy() study.Study {
	record, s := c.record, c.study(c.pose())
	s.Simulate, s.Steer = record.Around(c.program), record.ForSteering(c.program)
	s.Memory, s.Target = record, record.Target()
	s.Known, s.Hints = journal.Plain(record.Reused), journal.Plain(record.Hints)
	if slices.ContainsFunc(record.Runs(), func(run *journal.Run) bool { return s.Skips(run.Run) }) {
		s.Within = nil // the journal numbers those runs too
	}
	// The journal hears of each run, and the loop only of whole rounds.
	s.Progress = nil
	record.Finished = func(count int) { c.Progress.Tell(count, min(c.Budget, s.Source.Size())) }
	return s
}

// conduct runs the study until it ends, waits for a batch, or meets runs that fail.
func (c *campaign) conduct(ctx context.Context) (r Result, err error) {
	ctx, stop := process.UntilSignalled(ctx)
	defer stop()
	r.ActiveRun, err = c.keptStudy().RunActive(ctx)
	r.Kept = c.describe(err)
	switch {
	case r.Stop == study.Waiting:
		r.Kept.Batch = c.Next
		err = c.handOut()
	case r.Stop == study.Faulted:
		err = nil
	}
	if err == nil {
		err = c.gate(ctx, &r)
	}
	if err == nil && ctx.Err() == nil {
		err = c.record.End(c.ending(r))
	}
	if ctx.Err() != nil {
		c.Tell(words.New("stopped; the same command goes on. Finished simulations in {1}: {2}", c.record.Path(),
			words.Count(c.record.Done())))
		return r, process.ErrInterrupted
	}
	return r, err
}

// handOut writes the waiting scenarios to the file of --next, if there is one.
func (c *campaign) handOut() error {
	// The user may have saved results into it while the models were fitted.
	err := c.record.CheckReplaceable(c.Next, c.Format)
	if err != nil || c.Next == "" {
		return err
	}
	return files.WriteWhole(c.Next, tables.AsFile(tables.CSV(sim.Batch(c.source, c.record.Lacking(), c.Seed))))
}
