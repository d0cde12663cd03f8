package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brakerisk/brakerisk/internal/campaign/files"
	"github.com/brakerisk/brakerisk/internal/classroom"
	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/setting"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
)

func (a *app) compare() *cobra.Command {
	c := a.newCommand("brakerisk", a.T("Estimate a rare risk by simulation"),
		a.T("Draws gaps and speeds, asks “can the car stop?”, and holds random, biased, weighted and active sampling against the exact risk."),
		`  brakerisk
  brakerisk --road ice --driver alert
  brakerisk --gap-min 60 --methods random,tuned,active
  brakerisk lesson`)
	c.offer(classroom.World...)
	c.offer("extra-inputs", "samples", "rounds", "round-size", "budget", "methods", "seed", "jobs", "details")
	c.offerOutput(formats, true)
	c.offerExport()
	return c.does("road driver gap-min bias samples seed output lang", func(ctx context.Context, _ []string) error {
		c.tell(c.settings.Idle(c.given(), "budget", "samples")...)
		var draws *strings.Builder
		if c.output.export != "" {
			draws = new(strings.Builder)
		}
		result, err := c.settings.Compare(ctx, draws)
		if err == nil && draws != nil {
			err = files.WriteWhole(c.output.export, draws.String())
		}
		if err != nil {
			return err
		}
		return emit(c, result, result.Report)
	})
}

func (a *app) verify() *cobra.Command {
	c := a.newCommand("verify", a.T("Check the published figures; exit 1 if one disagrees"),
		a.T("Holds each published measurement against the range that luck allows, works out each published prediction, and checks our methods against the exact risk."),
		`  brakerisk verify
  brakerisk verify --mu 0.5`)
	c.offer(classroom.World...)
	c.offer("seed", "jobs")
	c.offerOutput(formats, false)
	return c.does("mu reaction seed format output lang", func(ctx context.Context, _ []string) error {
		result, err := c.settings.Verify(ctx, c.progress)
		if err != nil {
			return err
		}
		return cmp.Or(emit(c, result, result.Report), failedUnless(result.Passed))
	})
}

func failedUnless(passed bool) error {
	if passed {
		return nil
	}
	return failed
}

func (a *app) sweep() *cobra.Command {
	c := a.newCommand("sweep --vary NAME=VALUES", a.T("Run the methods over a range of one setting"),
		a.T("Runs the methods once for each value, with the same seed. A sweep of bias or hit-rate shows the trade-off: by default the weighted methods over 100 seeds."),
		`  brakerisk sweep --vary reaction=0.5:2.5:0.25
  brakerisk sweep --vary samples=4e3,4e4,4e5 --repeats 50
  brakerisk sweep --vary bias=0:1.5:0.25
  brakerisk sweep --problem curve --vary inflate=0.01,1,4 --budget 200`)
	c.settings = c.settings.With("--repeats 1 --methods random,weighted-self,weighted-plain,active")
	var vary string
	c.offerOnce(&vary, "vary", a.T("`NAME=FROM:TO:STEP`, or NAME=A,B,C"))
	offered := slices.Concat([]string{"problem"}, classroom.World, classroom.CurveSettings,
		[]string{"extra-inputs", "scenarios", "samples", "budget"},
		study.LearningSettings, []string{"seed", "repeats", "methods"})
	c.offer(offered...)
	c.offer("jobs")
	c.offerOutput(formats, true)
	return c.does("vary methods repeats samples budget problem seed output",
		func(ctx context.Context, _ []string) error {
			s := &c.settings
			err := c.withdraw(s.UnusedInSweep()...)
			if err != nil {
				return err
			}
			variation, err := s.Vary(vary, offered, c.given())
			if err != nil {
				return err
			}
			c.tell(s.IdleInSweep(variation, c.given())...)
			c.output.extra = setting.List{setting.Fixed("vary", variation.Name)}
			result, err := s.Sweep(ctx, variation, c.given(), c.progress)
			if err != nil {
				return err
			}
			return emit(c, result, result.Report)
		})
}

func (a *app) find() *cobra.Command {
	c := a.newCommand("find", a.T("List dangerous scenarios, each with an ID that replays"),
		a.T("Draws until it has --count dangerous scenarios, and lists them worst first."),
		`  brakerisk find --count 10
  brakerisk find --gap-min 100 --methods tuned
  brakerisk find --count 1000 -o library.csv`)
	c.settings.Methods = classroom.HuntMethods[:1]
	c.offer("count", "max-draws")
	c.offerMethods(words.New("how to hunt"), classroom.HuntMethods...)
	c.offer(classroom.World...)
	c.offer("seed")
	c.offerOutput(formats, true)
	return c.does("count methods road driver gap-min seed format output", func(ctx context.Context, _ []string) error {
		c.tell(c.settings.Idle(c.given(), study.ProposalSettings...)...)
		result, err := c.settings.Hunt(ctx)
		if err != nil {
			return err
		}
		if result.GaveUp && (c.output.format == "csv" || c.output.path != "") { // else the report says it
			c.tell(words.Plain(present.Warning(c.Pen, result.Warnings[0])))
		}
		return cmp.Or(emit(c, result, result.Report), failedUnless(!result.GaveUp))
	})
}

func (a *app) replay() *cobra.Command {
	c := a.newCommand("replay ID", a.T("Work out one scenario from find, step by step"),
		a.T("The ID carries the scenario and its settings. A flag changes one of those settings, to ask “what if?”."),
		`  brakerisk replay ID
  brakerisk replay ID --mu 0.9`)
	c.Args = func(_ *cobra.Command, args []string) error {
		if len(args) != 1 {
			return words.New("replay takes one scenario ID, as find prints them")
		}
		return nil
	}
	c.offer(classroom.CarSettings...)
	for _, name := range classroom.CarSettings {
		c.Flags().Lookup(name).DefValue = ""
	}
	c.offerOutput(formats, false)
	return c.does("road driver reaction mu format output lang", func(_ context.Context, args []string) error {
		result, err := c.settings.Replay(args[0], c.given())
		if err != nil {
			return err
		}
		for _, name := range classroom.PriorSettings {
			c.used = append(c.used, c.settings.List().Named(name))
		}
		return emit(c, result, result.Report)
	})
}
