package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
)

func (c *command) noteIdleLearning() {
	c.noteIdle(settings.Method.HasGuards, settings.Explore, settings.Inflate)
	c.noteIdle(settings.Method.InRounds, settings.Model, settings.Pilot, settings.Batch, settings.Variance, settings.Precision, settings.Range)
	c.noteIdle(settings.Method.HasTwoIntervals, settings.Smooth)
}

func (a *app) repeat() *cobra.Command {
	c := a.newCommand("repeat [TABLE.csv | SPACE.toml -- SIMULATOR...]", a.T("Judge the methods over many seeds"),
		a.T("Runs every method at the same --budget over --repeats seeds. On a table whose outcomes are known, it shows how many simulations active sampling would save."),
		`  brakerisk repeat --repeats 50
  brakerisk repeat --gap-min 100 --methods tuned,active
  brakerisk repeat --problem aeb --budget 500 --repeats 20
  brakerisk repeat runs.csv --inputs speed,gap --rate 'margin<0' --budget 300`)
	c.Args, c.settings.Methods = cobra.ArbitraryArgs, nil
	budget := settings.Budget
	budget.Help = words.New("simulations for every method")
	c.offer(budget, settings.Repeats, settings.Methods(words.New("methods to run (default: random and active; on the braking problem, more)"), study.AllMethods()), settings.BuiltIn)
	flags := c.offerProblem()
	own := flags.offerSimulator()
	c.offer(slices.Concat(settings.LearningSettings, settings.World, settings.CurveSettings, []settings.Setting{settings.Extra, settings.Scenarios, settings.Seed})...)
	c.offerAside(settings.Jobs)
	c.offerOutput(formats, true)
	return c.does(func(ctx context.Context, args []string) error {
		paths, err := own.split(args)
		if err = cmp.Or(err, own.needsSpace(paths)); err != nil {
			return err
		}
		problem, err := flags.load(ctx, paths, own.argv == nil)
		if err != nil {
			return err
		}
		if c.settings.Methods == nil {
			c.settings.Methods = problem.UsualMethods()
		}
		c.noteIdleLearning()
		c.noteIdle(study.UsesProposal, settings.ProposalSettings...)
		result, err := own.repeat(ctx, problem)
		if err != nil {
			return err
		}
		return emit(c, result, c.presenter().Repetition)
	})
}

func (a *app) active() *cobra.Command {
	c := a.newCommand("active [TABLE.csv | SPACE.toml] [flags] [-- SIMULATOR...]", a.T("Run active sampling once, round by round"),
		a.T("Works on a built-in problem, on your table of scenarios, or on your space of distributions. The outcomes come from the table itself, from your simulator, or from batches that you fill in."),
		`  brakerisk active --precision 1%
  brakerisk active --problem aeb --rate 'impact_aeb<=0' --among 'impact>0'
  brakerisk active runs.csv --inputs speed,gap --mean impact
  brakerisk active space.toml --rate 'margin<0' --budget 300 -- ./sim
  brakerisk active space.toml --rate 'margin<0' --limit 0.5% -- ./sim
  brakerisk active todo.csv --inputs speed,gap --rate 'margin<0' --next b.csv`)
	c.Args, c.settings.Methods = cobra.ArbitraryArgs, settings.RoundMethods[:1]
	c.offer(settings.Budget, settings.Methods(words.New("the method"), append(slices.Clip(settings.RoundMethods), settings.Random, settings.Tuned)), settings.BuiltIn)
	flags := c.offerProblem()
	c.offer(settings.Limit, settings.WholeTable)
	c.offer(settings.LearningSettings...)
	own := flags.offerSimulator().offerJournal()
	c.offer(slices.Concat(settings.CarSettings, settings.PriorSettings, settings.CurveSettings, []settings.Setting{settings.Extra, settings.Scenarios, settings.Seed})...)
	c.offerAside(settings.Jobs, settings.Details)
	c.offerOutput(formats, true)
	c.offerExport()
	return c.does(func(ctx context.Context, args []string) error {
		paths, err := own.split(args)
		if err != nil {
			return err
		}
		if err := cmp.Or(isCSV("export", c.output.export), own.prepare(paths)); err != nil {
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
		c.noteDoubts(result)
		return cmp.Or(c.export(flags.drawLines(result)), emit(c, result, c.presenter().ActiveRun), gate(result))
	})
}

func (c *command) noteDoubts(run study.ActiveRun) {
	for _, doubt := range run.Doubts {
		if c.output.format != "text" || c.output.path != "" { // else the report says it
			c.note(c.language.Say(doubt))
		}
	}
}

// gate fails unless a limit, if there is one, is shown to hold.
func gate(run study.ActiveRun) error {
	if run.Limit != nil && !run.IsBelow() {
		return failed
	}
	return nil
}
