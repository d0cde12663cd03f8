package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brakerisk/brakerisk/internal/campaign"
	"github.com/brakerisk/brakerisk/internal/campaign/sim"
	"github.com/brakerisk/brakerisk/internal/classroom"
	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/setting"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

func (a *app) repeat() *cobra.Command {
	c := a.newCommand("repeat [TABLE.csv | SPACE.toml -- SIMULATOR...]", a.T("Judge the methods over many seeds"),
		a.T("Runs every method at the same --budget over --repeats seeds. On a table whose outcomes are known, it shows how many simulations active sampling would save."),
		`  brakerisk repeat --repeats 50
  brakerisk repeat --gap-min 100 --methods tuned,active
  brakerisk repeat --problem aeb --budget 500 --repeats 20
  brakerisk repeat runs.csv --inputs speed,gap --rate 'margin<0' --budget 300`)
	c.settings.Methods = nil
	c.offer("budget", "repeats")
	c.Flags().Lookup("budget").Usage = a.T("simulations for every method")
	c.offerMethods(words.New("methods to run (default: random and active; on the braking problem, more)"),
		study.Methods...)
	spec := c.offerSpec()
	c.offer(slices.Concat(study.LearningSettings, classroom.World, classroom.CurveSettings)...)
	c.offer("extra-inputs", "scenarios", "seed", "jobs")
	c.offerOutput(formats, true)
	return c.does("methods budget repeats problem inputs rate mean seed output",
		func(ctx context.Context, args []string) error {
			err := spec.complete(args)
			if err != nil {
				return err
			}
			result, err := campaign.Repeat(ctx, spec.Spec)
			faults, isFault := errors.AsType[*sim.Faults](err)
			if isFault {
				c.tellBlocks(campaign.Faults(c.Pen, result.Problem, faults.Runs))
				return failed
			} else if err != nil {
				return err
			}
			c.ranWith(result.Study)
			return emit(c, result, func(p present.Pen) tables.Report { return present.Repetition(p, result) })
		})
}

func (a *app) active() *cobra.Command {
	c := a.newCommand("active [TABLE.csv | SPACE.toml] [flags] [-- SIMULATOR...]",
		a.T("Run active sampling once, round by round"),
		a.T("Works on a built-in problem, on your table of scenarios, or on your space of distributions. The outcomes come from the table itself, from your simulator, or from batches that you fill in."),
		`  brakerisk active --precision 1%
  brakerisk active --problem aeb --rate 'impact_aeb<=0' --among 'impact>0'
  brakerisk active runs.csv --inputs speed,gap --mean impact
  brakerisk active space.toml --rate 'margin<0' --budget 300 -- ./sim
  brakerisk active space.toml --rate 'margin<0' --limit 0.5% -- ./sim
  brakerisk active todo.csv --inputs speed,gap --rate 'margin<0' --next b.csv`)
	c.settings.Methods = study.RoundMethods[:1]
	c.offer("budget")
	c.offerMethods(words.New("the method"), study.AloneMethods()...)
	spec := c.offerSpec()
	spec.offerJournal()
	c.offer("limit", "whole-table")
	c.offer(slices.Concat(study.LearningSettings, classroom.CarSettings, classroom.PriorSettings,
		classroom.CurveSettings)...)
	c.offer("extra-inputs", "scenarios", "seed", "jobs", "details")
	c.offerOutput(formats, true)
	c.offerExport()
	return c.does("rate mean inputs weight budget precision limit next jobs output",
		func(ctx context.Context, args []string) error {
			err := spec.complete(args)
			if err != nil {
				return err
			}
			if spec.IsKept() || isTerminal(c.stderr) { // someone may be waiting; the report says it too
				spec.AfterPilot = func(draws float64) { c.tell(present.DrawsForGoal(draws)) }
			}
			result, err := campaign.Run(ctx, spec.Spec)
			if err != nil {
				return err
			}
			return c.conclude(result, c.output.format == "html")
		})
}

func (a *app) report() *cobra.Command {
	c := a.newCommand("report JOURNAL", a.T("Report from a study's journal alone"),
		a.T("Gives the report of a study with no table, no space and no simulator. It runs nothing, and changes nothing. With a target, it answers a second question from the same runs."),
		`  brakerisk report space.journal.jsonl -o report.html
  brakerisk report space.journal.jsonl --rate 'min_ttc<1' --limit 1%`)
	c.Args = func(_ *cobra.Command, args []string) error {
		if len(args) != 1 {
			return words.New("report takes one journal")
		}
		return nil
	}
	spec := &specFlags{command: c}
	spec.offerTarget()
	c.offer("limit", "whole-table", "range", "smooth", "variance", "details")
	c.offerOutput(formats, true)
	return c.does("rate mean among limit range output", func(ctx context.Context, args []string) error {
		err := spec.takeKind()
		if err != nil {
			return err
		}
		spec.Settings, spec.Given, spec.Journal, spec.Tell = c.settings.Settings, c.given(), args[0], func(words.Message) {}
		result, err := campaign.Review(ctx, spec.Spec)
		if err != nil {
			return err
		}
		c.settings.Settings = result.Settings
		return c.conclude(result, true)
	})
}

// conclude writes the report of a study, and gives its exit status.
func (c *command) conclude(result campaign.Result, forAssessor bool) error {
	c.ranWith(result.Study)
	err := emit(c, result, func(p present.Pen) tables.Report { return result.Report(p, forAssessor) })
	if c.output.format != "text" || c.output.path != "" { // else the report says it
		c.tell(result.Doubts...)
	}
	if c.output.format == "csv" { // which holds only the rounds
		c.tellBlocks(result.Corrected(c.Pen))
	}
	c.tellBlocks(result.Pending(c.Pen))
	return cmp.Or(err, error(exitStatus(result.Status)))
}

func (c *command) tellBlocks(blocks []tables.Block) {
	c.output.bar.clear()
	c.PrintErr(tables.Text(blocks, colourful(c.stderr)))
}

// ranWith enters among the settings of the JSON what a study has settled, and any question that it was put.
func (c *command) ranWith(s *study.Study) {
	c.settings.Methods, c.settings.Explore = s.Methods, s.Explore
	q := s.Question
	list := func(name string, names []string) setting.Setting {
		one := setting.Fixed(name, strings.Join(names, ","))
		one.Names = func() []string { return names }
		return one
	}
	if q.Inputs != nil {
		c.output.extra = setting.List{setting.Fixed("problem", s.Name), list("inputs", q.Inputs),
			list("categorical", q.Categorical),
			setting.Fixed("weight", q.Weight), setting.Fixed(q.Kind, q.Of), setting.Fixed("versus", q.Versus),
			setting.Fixed("among", q.Among)}
	}
}
