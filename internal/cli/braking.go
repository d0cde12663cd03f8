package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

func doesNotLearn(m study.Method) bool { return !m.Learns() }

func (a *app) compare() *cobra.Command {
	c := a.newCommand("brakerisk", "Estimate a rare risk by simulation",
		`Samples gap × closing speed, asks "can the car stop?", and compares random
sampling, biased sampling, likelihood-ratio weighting and active sampling with
the exact risk.`,
		`  brakerisk                           the comparison
  brakerisk --road ice --driver alert
  brakerisk --gap-min 60 --methods random,tuned,active
  brakerisk -o report.html            the same with pictures
  brakerisk lesson                    the guided class`)
	c.offer(braking...)
	c.offer(study.Samples, study.Rounds, study.RoundSize, study.Budget, study.MethodsSetting("methods to run", study.BrakingMethods()), study.Seed)
	c.offerAside(study.Jobs)
	c.offerOutput(formats, true)
	return c.does(func(ctx context.Context, _ []string) error {
		c.noteIdle(study.Method.Learns, study.Budget)
		c.noteIdle(doesNotLearn, study.Samples)
		result, err := study.Compare(ctx, c.settings)
		if err != nil {
			return err
		}
		return emit(c, result, c.presenter().Comparison)
	})
}

func (a *app) verify() *cobra.Command {
	c := a.newCommand("verify", "Check the published figures; exit 1 if one disagrees",
		`Holds each published measurement against its own sampling distribution, works
out each published prediction, and checks our samplers against the quadrature.`,
		`  brakerisk verify
  brakerisk verify --mu 0.5           another model, so it fails`)
	c.offer(braking...)
	c.offer(study.Seed)
	c.offerAside(study.Jobs)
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
	c := a.newCommand("sweep --vary NAME=VALUES", "Run the comparison over a range of one setting",
		`Runs the comparison once for each value, with the same seed. A sweep of bias or
hit-rate shows the trade-off: by default the weighted methods over 100 seeds.`,
		`  brakerisk sweep --vary reaction=0.5:2.5:0.25
  brakerisk sweep --vary samples=4e3,4e4,4e5 --repeats 50
  brakerisk sweep --vary bias=0:1.5:0.25`)
	c.settings.Repeats, c.settings.Methods = 1, []study.Method{study.Random, study.WeightedSelf, study.WeightedPlain, study.Active}
	var vary string
	c.offerOnce(&vary, "vary", "`NAME=FROM:TO:STEP`, or NAME=A,B,C")
	variable := slices.Concat(braking, []study.Setting{study.Samples, study.Budget, study.Seed})
	c.offer(variable...)
	c.offer(study.Repeats, study.MethodsSetting("methods to run", study.BrakingMethods()))
	c.offerAside(study.Jobs)
	c.offerOutput(formats, true)
	return c.does(func(ctx context.Context, _ []string) error {
		if vary == "" {
			return words.New("--vary takes NAME=FROM:TO:STEP or NAME=A,B,C, as in reaction=0.5:2.5:0.25")
		}
		variation, err := study.ParseVariation(vary, variable)
		if err != nil {
			return err
		}
		if variation.OfBias() && !c.has("methods") {
			c.settings.Methods = []study.Method{study.WeightedSelf, study.WeightedPlain}
		}
		if variation.OfBias() && !c.has(study.Repeats.Name) {
			c.settings.Repeats = 100
		}
		c.varied = variation.Setting.Name
		c.noteIdle(study.Method.Learns, study.Budget)
		c.noteIdle(doesNotLearn, study.Samples)
		c.output.extra = []jsonField{textField("vary", variation.Setting.Name)}
		result, err := study.RunSweep(ctx, c.settings, variation, c.given)
		if err != nil {
			return err
		}
		return emit(c, result, func(s study.Sweep) tables.Report { return c.presenter().Sweep(s, variation.OfBias()) })
	})
}

func (a *app) find() *cobra.Command {
	c := a.newCommand("find", "List dangerous scenarios, each with an ID that replays",
		"Draws until it has --count dangerous scenarios, and lists them worst first.",
		`  brakerisk find --count 10
  brakerisk find --gap-min 100 --methods tuned
  brakerisk find --count 1000 -o library.csv`)
	c.settings.Methods = study.HuntMethods[:1]
	c.offer(study.Count, study.MostDraws, study.MethodsSetting("how to hunt", study.HuntMethods))
	c.offer(braking...)
	c.offer(study.Seed)
	c.offerOutput(formats, true)
	return c.does(func(ctx context.Context, _ []string) error {
		c.noteIdle(study.Method.UsesProposal, study.ProposalSettings...)
		result, err := study.Find(ctx, c.settings)
		if err != nil {
			return err
		}
		if err := emit(c, result, c.presenter().Hunt); err != nil || !result.GaveUp {
			return err
		}
		if c.output.format == "csv" || c.output.path != "" {
			c.note(c.language.Say(result.Warnings[0]))
		}
		return failed
	})
}

func (a *app) replay() *cobra.Command {
	c := a.newCommand("replay ID", "Work out one scenario from find, step by step",
		`The ID carries the scenario and its settings. A flag changes one of those
settings, to ask "what if?".`,
		`  brakerisk replay ID
  brakerisk replay ID --mu 0.9        would better tyres have saved it?`)
	c.Args = func(_ *cobra.Command, args []string) error {
		if len(args) != 1 {
			return words.New("replay takes one scenario ID, as find prints them")
		}
		return nil
	}
	c.offer(study.CarSettings...)
	for _, s := range study.CarSettings {
		c.Flags().Lookup(s.Name).DefValue = ""
	}
	c.offerOutput(formats, false)
	return c.does(func(_ context.Context, args []string) error {
		origin, err := study.ParseID(args[0])
		if err != nil {
			return err
		}
		typed := c.settings
		c.settings.Car = origin.Car
		for _, s := range c.given {
			if err := s.Set(&c.settings, s.Get(typed)); err != nil {
				return err
			}
		}
		c.settings.Prior = origin.Biased.Prior
		c.used = append(c.used, study.PriorSettings...)
		return emit(c, origin.Replay(c.settings.Car), c.presenter().Replay)
	})
}
