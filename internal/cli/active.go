package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/brakerisk/brakerisk/internal/study"
)

func (c *command) noteIdleLearning() {
	for _, s := range study.LearningSettings {
		ofDoubt := s.Name == "explore" || s.Name == "inflate" // active-naive has none
		c.noteIdle(func(m study.Method) bool { return m.Learns() && !(ofDoubt && m == study.ActiveNaive) }, s)
	}
}

func (a *app) repeat() *cobra.Command {
	c := a.newCommand("repeat [TABLE.csv]", "Judge the methods over many seeds: bias, RMSE, coverage",
		`Runs every method at the same --budget over --repeats seeds. On a table whose
outcomes are known, it shows how many simulations active sampling would save.`,
		`  brakerisk repeat --repeats 50
  brakerisk repeat --gap-min 100 --methods tuned,active
  brakerisk repeat --problem aeb --budget 500 --repeats 20
  brakerisk repeat runs.csv --inputs speed,gap --rate 'margin<0' --budget 300`)
	c.Args, c.settings.Methods = cobra.ArbitraryArgs, nil
	budget := study.Budget
	budget.Help = "simulations for every method"
	c.offer(budget, study.Repeats, study.MethodsSetting("methods to run (default: all; on a table, random and active)", study.AllMethods()))
	flags := c.offerProblem()
	c.offer(slices.Concat(study.LearningSettings, braking, []study.Setting{study.Scenarios, study.Seed})...)
	c.offerAside(study.Jobs)
	c.offerOutput(formats, true)
	return c.does(func(ctx context.Context, args []string) error {
		problem, err := flags.load(ctx, args, true)
		if err != nil {
			return err
		}
		if c.settings.Methods == nil && problem.Table == nil {
			c.settings.Methods = study.BrakingMethods()
		} else if c.settings.Methods == nil {
			c.settings.Methods = []study.Method{study.Random, study.Active}
		}
		c.noteIdleLearning()
		c.noteIdle(study.Method.UsesProposal, study.ProposalSettings...)
		result, err := study.Repeat(ctx, problem, c.settings)
		if err != nil {
			return err
		}
		return emit(c, result, c.presenter().Repetition)
	})
}

func (a *app) active() *cobra.Command {
	c := a.newCommand("active [TABLE.csv] [flags] [-- SIMULATOR...]", "Run active sampling once, round by round",
		`Works on a built-in problem or on your table. The outcomes come from the table
itself, from your simulator, or from batches that you fill in.`,
		`  brakerisk active --precision 1%
  brakerisk active --problem aeb --rate 'impact_aeb<=0' --among 'impact>0'
  brakerisk active runs.csv --inputs speed,gap --mean impact
  brakerisk active todo.csv --inputs speed,gap --rate 'margin<0' -- ./sim
  brakerisk active todo.csv --inputs speed,gap --rate 'margin<0' --next b.csv`)
	c.Args, c.settings.Methods = cobra.ArbitraryArgs, study.ActiveMethods[:1]
	c.offer(study.Budget, study.MethodsSetting("the variant", study.ActiveMethods))
	flags := c.offerProblem()
	c.offer(study.LearningSettings...)
	own := c.offerSimulator()
	c.offer(slices.Concat(study.CarSettings, study.PriorSettings, []study.Setting{study.Scenarios, study.Seed})...)
	c.offerAside(study.Jobs)
	c.offerOutput(formats, true)
	return c.does(func(ctx context.Context, args []string) error {
		paths, err := own.split(args)
		if err != nil {
			return err
		}
		problem, err := flags.load(ctx, paths, !own.wanted())
		if err != nil {
			return err
		}
		if own.wanted() || isTerminal(c.stderr) { // someone may be waiting; the report says it too
			c.settings.AfterPilot = func(draws float64) {
				c.output.bar.clear()
				c.note(c.presenter().DrawsForGoal(draws))
			}
		}
		if c.noteIdleLearning(); own.wanted() {
			return own.run(ctx, problem)
		}
		result, err := study.RunActive(ctx, problem, c.settings)
		if err != nil {
			return err
		}
		return emit(c, result, c.presenter().ActiveRun)
	})
}
