package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/brakerisk/brakerisk/internal/classroom/ident"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

func hasNoRounds(m settings.Method) bool { return !m.InRounds() }

func (a *app) compare() *cobra.Command {
	c := a.newCommand("brakerisk", a.T("Estimate a rare risk by simulation"),
		a.T("Draws gaps and speeds, asks “can the car stop?”, and holds random, biased, weighted and active sampling against the exact risk."),
		`  brakerisk
  brakerisk --road ice --driver alert
  brakerisk --gap-min 60 --methods random,tuned,active
  brakerisk -o report.html
  brakerisk lesson`)
	c.offer(settings.World...)
	c.offer(settings.Extra, settings.Samples, settings.Rounds, settings.RoundSize, settings.Budget, settings.Methods(words.New("methods to run"), study.AllMethods()), settings.Seed)
	c.offerAside(settings.Jobs, settings.Details)
	c.offerOutput(formats, true)
	c.offerExport()
	return c.does(func(ctx context.Context, _ []string) error {
		c.noteIdle(settings.Method.InRounds, settings.Budget)
		c.noteIdle(hasNoRounds, settings.Samples)
		draws, err := c.watchDraws()
		if err != nil {
			return err
		}
		result, err := study.Compare(ctx, c.settings)
		if err == nil {
			err = c.export(draws)
		}
		if err != nil {
			return err
		}
		return emit(c, result, c.presenter().Comparison)
	})
}

func (a *app) verify() *cobra.Command {
	c := a.newCommand("verify", a.T("Check the published figures; exit 1 if one disagrees"),
		a.T("Holds each published measurement against the range that luck allows, works out each published prediction, and checks our methods against the exact risk."),
		`  brakerisk verify
  brakerisk verify --mu 0.5`)
	c.offer(settings.World...)
	c.offer(settings.Seed)
	c.offerAside(settings.Jobs)
	c.offerOutput(formats, false)
	return c.does(func(ctx context.Context, _ []string) error {
		result, err := study.Verify(ctx, c.settings)
		if err != nil {
			return err
		}
		if err := emit(c, result, c.presenter().Verification); err != nil || result.Passed {
			return err
		}
		return failed
	})
}

func (a *app) sweep() *cobra.Command {
	c := a.newCommand("sweep --vary NAME=VALUES", a.T("Run the methods over a range of one setting"),
		a.T("Runs the methods once for each value, with the same seed. A sweep of bias or hit-rate shows the trade-off: by default the weighted methods over 100 seeds."),
		`  brakerisk sweep --vary reaction=0.5:2.5:0.25
  brakerisk sweep --vary samples=4e3,4e4,4e5 --repeats 50
  brakerisk sweep --vary bias=0:1.5:0.25
  brakerisk sweep --problem curve --vary inflate=0.01,1,4 --budget 200`)
	c.settings.Repeats, c.settings.Methods = 1, []settings.Method{settings.Random, settings.WeightedSelf, settings.WeightedPlain, settings.Active}
	var vary string
	c.offerOnce(&vary, "vary", a.T("`NAME=FROM:TO:STEP`, or NAME=A,B,C"))
	c.offer(slices.Concat([]settings.Setting{settings.BuiltIn}, settings.World, settings.CurveSettings, []settings.Setting{settings.Extra, settings.Scenarios, settings.Samples, settings.Budget},
		settings.LearningSettings, []settings.Setting{settings.Seed})...)
	c.offer(settings.Repeats, settings.Methods(words.New("methods to run"), study.AllMethods()))
	c.offerAside(settings.Jobs)
	c.offerOutput(formats, true)
	return c.does(func(ctx context.Context, _ []string) error {
		unused, braking := c.settings.Problem.Unused(), c.settings.Problem == settings.Braking
		if !braking { // every method spends the budget
			unused = append(unused, settings.Samples)
		}
		if err := c.withdraw(unused...); err != nil {
			return err
		}
		variation, err := settings.ParseVariation(vary, slices.DeleteFunc(slices.Clone(c.used), func(s settings.Setting) bool { return s.Name == settings.Repeats.Name }))
		if err != nil {
			return err
		}
		c.varied = variation.Setting.Name
		_, ofLearning := settings.Named(settings.LearningSettings, c.varied)
		switch {
		case c.has("methods"):
		case variation.OfBias():
			c.settings.Methods = []settings.Method{settings.WeightedSelf, settings.WeightedPlain}
		case ofLearning || !braking:
			c.settings.Methods = []settings.Method{settings.Random, settings.ActiveClassic, settings.Active}
		}
		if variation.OfBias() && !c.has(settings.Repeats.Name) {
			c.settings.Repeats = 100
		}
		if c.noteIdleLearning(); braking {
			c.noteIdle(settings.Method.InRounds, settings.Budget)
			c.noteIdle(hasNoRounds, settings.Samples)
		}
		c.output.extra = []jsonField{textField("vary", c.varied)}
		result, err := study.RunSweep(ctx, c.settings, variation, c.given)
		if err != nil {
			return err
		}
		return emit(c, result, func(s study.Sweep) tables.Report { return c.presenter().Sweep(s, variation.OfBias()) })
	})
}

func (a *app) find() *cobra.Command {
	c := a.newCommand("find", a.T("List dangerous scenarios, each with an ID that replays"),
		a.T("Draws until it has --count dangerous scenarios, and lists them worst first."),
		`  brakerisk find --count 10
  brakerisk find --gap-min 100 --methods tuned
  brakerisk find --count 1000 -o library.csv`)
	c.settings.Methods = settings.HuntMethods[:1]
	c.offer(settings.Count, settings.MostDraws, settings.Methods(words.New("how to hunt"), settings.HuntMethods))
	c.offer(settings.World...)
	c.offer(settings.Seed)
	c.offerOutput(formats, true)
	return c.does(func(ctx context.Context, _ []string) error {
		c.noteIdle(study.UsesProposal, settings.ProposalSettings...)
		result, err := study.RunHunt(ctx, c.settings)
		if err != nil {
			return err
		}
		if err := emit(c, result, c.presenter().Hunt); err != nil || !result.GaveUp {
			return err
		}
		if c.output.format == "csv" || c.output.path != "" {
			c.note(c.presenter().Warning(result.Warnings[0]))
		}
		return failed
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
	c.offer(settings.CarSettings...)
	for _, s := range settings.CarSettings {
		c.Flags().Lookup(s.Name).DefValue = ""
	}
	c.offerOutput(formats, false)
	return c.does(func(_ context.Context, args []string) error {
		origin, err := ident.Parse(args[0])
		if err != nil {
			return err
		}
		typed := c.settings
		c.settings.Car, c.settings.Prior = origin.Car, origin.Prior
		for _, s := range settings.CarSettings {
			if c.has(s.Name) {
				s.Set(&c.settings, s.Get(typed)) // it has been accepted once
			}
		}
		c.used = append(c.used, settings.PriorSettings...)
		return emit(c, study.RunReplay(origin, c.settings.Car), c.presenter().Replay)
	})
}
