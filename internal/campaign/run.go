package campaign

import (
	"cmp"
	"context"
	"slices"

	"github.com/brakerisk/brakerisk/internal/campaign/journal"
	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
	"github.com/brakerisk/brakerisk/internal/campaign/sim"
	"github.com/brakerisk/brakerisk/internal/process"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
)

// campaign is a Spec being carried out. Each part is nil where the study has none.
type campaign struct {
	Spec
	source  *sheet.Source
	program *sim.Program
	record  *journal.Journal
}

// Run takes one run of active sampling as far as it can go.
func Run(ctx context.Context, spec Spec) (r Result, err error) {
	c := &campaign{Spec: spec}
	err = c.check()
	if err == nil && c.IsKept() {
		return c.runKept(ctx)
	}
	if err == nil {
		err = c.load(ctx)
	}
	if err != nil {
		return r, err
	}
	r.ActiveRun, err = c.study(c.pose()).RunActive(ctx)
	if err != nil {
		return r, err
	}
	return r, cmp.Or(c.gate(ctx, &r), c.export(r))
}

// study also tells of the settings that none of its methods reads.
func (c *campaign) study(p study.Problem) study.Study {
	for _, note := range c.Idle(c.Given, slices.Concat(study.LearningSettings, study.ProposalSettings)...) {
		c.Tell(note)
	}
	return study.Study{Problem: p, Settings: c.Settings, Listener: c.Listener}
}

// Repeat runs the methods over many seeds, with the user's simulator if there is one, and no
// journal. If none is named, it compares the usual ones.
func Repeat(ctx context.Context, spec Spec) (r study.Repetition, err error) {
	c := &campaign{Spec: spec}
	switch {
	case c.Simulator != nil && !sheet.IsSpace(c.Path):
		return r, words.New("repeat takes a simulator only with a space; a table must hold its outcomes, to judge the methods by")
	case c.Simulator == nil && sheet.IsSpace(c.Path):
		return r, words.New("a space holds no outcomes; give a simulator after --")
	}
	err = c.check()
	if err == nil {
		err = c.load(ctx)
	}
	if err == nil && c.Simulator != nil {
		err = c.prepareProgram()
	}
	if err != nil {
		return r, err
	}
	p := c.pose()
	if c.Methods == nil {
		c.Methods = p.UsualMethods()
	}
	if c.program == nil {
		return c.study(p).Repeat(ctx)
	}
	ctx, stop := process.UntilSignalled(ctx)
	defer stop()
	defer c.program.Close()
	// One seed at a time, so that the runs get the same numbers whatever --jobs is.
	c.Jobs, p.Simulate = 1, c.program.Simulator()
	r, err = c.study(p).Repeat(ctx)
	if ctx.Err() != nil {
		return r, process.ErrInterrupted
	}
	return r, err
}

// prepareProgram needs the source. The simulator has one job unless --jobs is given.
func (c *campaign) prepareProgram() error {
	if len(c.source.Question.Simulated()) == 0 {
		return words.New("the target reads only inputs, so there is nothing to simulate")
	}
	if c.Simulator == nil {
		return nil
	}
	c.program = &sim.Program{Command: c.Simulator, Timeout: c.Timeout, Jobs: 1, Seed: c.Seed, Source: c.source}
	if c.KeepRunning {
		c.program.Residents = &sim.Residents{Tell: c.Tell}
	}
	if slices.Contains(c.Given, "jobs") {
		c.program.Jobs = c.Jobs
	}
	return cmp.Or(c.program.Check(), c.keepOutputsFrom(sim.Names(c.Simulator)...))
}
