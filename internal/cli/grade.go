package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/brakerisk/brakerisk/internal/campaign/files"
	"github.com/brakerisk/brakerisk/internal/classroom/grade"
	"github.com/brakerisk/brakerisk/internal/setting"
	"github.com/brakerisk/brakerisk/internal/words"
)

func (a *app) grade() *cobra.Command {
	c := a.newCommand("grade [flags] -- PROGRAM...", a.T("Judge an estimator that you have written"),
		a.T("Starts your program for many seeds, simulates the scenarios that it asks for, and says whether its estimates and intervals are sound, and if not why. The program runs with your own rights."),
		`  brakerisk grade --starter python > mine.py
  brakerisk grade -- python3 mine.py
  brakerisk grade --level 2 -o mine.html -- python3 mine.py`)
	c.Args = cobra.ArbitraryArgs
	s, program, starter := grade.Settings{Level: 1}, grade.Program{Timeout: grade.UsualTimeout}, ""
	c.used = setting.List{setting.Count("level",
		words.New("1 is the braking problem, 2 a rare risk, and 3 has two kinds of failure"), &s.Level, 1,
		grade.Levels)}
	c.addFlag(c.used[0])
	c.addFlag(setting.Word("starter", words.New("print a random sampler to start from"), &starter, "python", "go"))
	c.offerTimeout(&program.Timeout, c.T("the longest `TIME` for one seed (default 5s)"))
	c.offer("seed", "jobs")
	c.offerOutput(formats, true)
	return c.does("level starter timeout seed output lang", func(ctx context.Context, args []string) error {
		switch {
		case starter != "" && len(args) == 0:
			return c.write(grade.Starter(starter, c.Language))
		case starter != "" || len(args) == 0 || c.ArgsLenAtDash() != 0:
			return words.New("grade takes a program after --, as in grade -- python3 mine.py; or --starter python, to get one")
		}
		s.Seed, s.Jobs, s.Progress, program.Command = c.settings.Seed, c.settings.Jobs, c.progress, args
		err := files.KeepApart("output", c.output.path, args...)
		if err != nil {
			return err
		}
		result, err := s.Grade(ctx, program)
		if err != nil {
			return err
		}
		return cmp.Or(emit(c, result, result.Report), failedUnless(result.Passed))
	})
}
