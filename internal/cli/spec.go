package cli

import (
	"cmp"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brakerisk/brakerisk/internal/campaign"
	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
	"github.com/brakerisk/brakerisk/internal/setting"
	"github.com/brakerisk/brakerisk/internal/words"
)

// specFlags are those that say what active and repeat work on.
type specFlags struct {
	campaign.Spec
	command  *command
	passedOn []string
}

var kinds = []sheet.Kind{sheet.Mean, sheet.Total, sheet.Rate, sheet.Ratio, sheet.Slope}

func (c *command) offerSpec() *specFlags {
	s, flags := &specFlags{command: c}, c.Flags()
	c.Args = cobra.ArbitraryArgs
	c.offer("problem")
	c.offerNames(&s.Asked.Inputs, "inputs",
		c.T("the `COLS` that are known before a simulation; of a space, those that the model may use"))
	c.offerNames(&s.Asked.Categorical, "categorical", c.T("the `COLS` among them whose numbers are only labels"))
	c.offerOnce(&s.Asked.Weight, "weight", c.T("the `COL` of exposure weights (default: equal)"))
	s.offerTarget()
	flags.StringVar(&s.Format.Sheet, "sheet", "",
		c.T("the `NAME` of a workbook's sheet (default: the one with the columns)"))
	flags.StringVar(&s.Format.Encoding, "encoding", "",
		c.T("the `NAME` of a text file's encoding, such as gbk (default: UTF-8)"))
	c.addFlag(setting.Word("decimal", words.New("the decimal `MARK`, if the other parts thousands"), &s.Format.Decimal,
		sheet.Point, sheet.Comma))

	c.offerTimeout(&s.Timeout, c.T("the longest `TIME` for one simulation, as in 10m"))
	flags.BoolVar(&s.KeepRunning, "keep-running", false,
		c.T("start the simulator once for each job, and exchange a line for each scenario"))
	c.offerNames(&s.passedOn, "pass-on",
		c.T("the `NAMES` of brakerisk's flags that stand after -- on purpose, as in seed,output"))
	return s
}

func (s *specFlags) offerTarget() {
	c := s.command
	c.offerOnce(&s.Asked.Of, "mean", c.T("target: the weighted mean of `COL`"))
	c.offerOnce(&s.Asked.Of, "total", c.T("target: the weighted sum of `COL`"))
	c.offerOnce(&s.Asked.Of, "rate", c.T("target: how often `CONDITION` holds, as in 'margin<0 or kind==cut_in'"))
	c.offerOnce(&s.Asked.Of, "ratio", c.T("target: one total over another, `A/B`"))
	c.offerOnce(&s.Asked.Of, "slope", c.T("target: the regression slope, `Y~X`"))
	c.offerOnce(&s.Asked.Versus, "versus",
		c.T("with --rate: the `CONDITION` under which a second system fails, in the same runs"))
	c.offerOnce(&s.Asked.Among, "among", c.T("only the scenarios that meet `CONDITION`"))
}

func (s *specFlags) offerJournal() {
	c, flags := s.command, s.command.Flags()
	flags.StringVar(&s.Journal, "journal", "", c.T("keep the study in `FILE` (default: beside the table or space)"))
	flags.BoolVar(&s.CommandMoved, "command-moved", false,
		c.T("the simulator is the same, under another command or with changed files"))
	flags.BoolVar(&s.NoRecheck, "no-recheck", false,
		c.T("the simulator cannot repeat a run, so make none again before a verdict of below"))
	flags.BoolVar(&s.TableChanged, "table-changed", false,
		c.T("the table has changed, but not in a way that matters to the simulator"))
	flags.StringVar(&s.Next, "next", "", c.T("write the scenarios to simulate next to `FILE`, and exit 3"))
	flags.StringArrayVar(&s.Results, "results", nil, c.T("take in the outcomes in `FILE`; may be repeated"))
	flags.StringArrayVar(&s.Corrected, "correct", nil, c.T("replace earlier outcomes by those in `FILE`"))
	flags.StringArrayVar(&s.Reused, "reuse", nil,
		c.T("start with the earlier runs in `FILE`, a journal or a table of results"))
}

// complete takes in the arguments, and the flags that other commands have too.
func (s *specFlags) complete(args []string) error {
	c := s.command
	s.Settings, s.Given, s.Progress = c.settings.Settings, c.given(), c.progress
	s.Output, s.Export = c.output.path, c.output.export
	s.Tell = func(note words.Message) { c.tell(note) }
	dash := c.ArgsLenAtDash()
	if dash >= 0 {
		args, s.Simulator = args[:dash], args[dash:]
	}
	err := cmp.Or(s.checkSimulator(), s.takeKind())
	switch {
	case dash >= 0 && len(s.Simulator) == 0:
		return words.New("the simulator's command is missing after --")
	case err != nil:
		return err
	case len(args) > 1:
		return words.New("{1} takes one table or space; got also {2} (a simulator goes after --)", c.Name(),
			strconv.Quote(args[1]))
	case len(args) == 0:
		s.BuiltIn, s.Columns = c.settings.Outline()
	case c.has("problem"):
		return words.New("--problem and a file are two problems; give one")
	case args[0] == "": // as from a variable that is not set; the built-in problem must not stand in
		return sheet.Unreadable(`""`, fs.ErrNotExist)
	default:
		s.Path, c.settings.Problem = args[0], ""
	}
	return c.withdraw(c.settings.Problem.Unused()...)
}

// takeKind finds the flag that names the target.
func (s *specFlags) takeKind() error {
	for _, kind := range kinds {
		switch {
		case !s.command.has(string(kind)):
		case s.Asked.Kind != "":
			return words.New("--{1} and --{2} are two targets; give one", string(s.Asked.Kind), string(kind))
		default:
			s.Asked.Kind = kind
		}
	}
	return nil
}

// checkSimulator refuses one of our own flags among its words.
func (s *specFlags) checkSimulator() error {
	for _, word := range s.Simulator {
		bare := strings.TrimLeft(word, "-–—") // a word processor turns hyphens into dashes
		name, _, _ := strings.Cut(strings.ToLower(bare), "=")
		if words.IsSlipOf("limit", name) { // a gate that is lost would exit 0
			name = "limit"
		}
		passedOn := slices.ContainsFunc(s.passedOn, func(flag string) bool {
			return strings.TrimLeft(flag, "-") == name
		})
		if bare != word && name != "help" && s.command.Flags().Lookup(name) != nil && !passedOn {
			return words.New("{1} stands after --, so the simulator would get it. Move it before the --, or add --pass-on {2} there if it is meant for the simulator",
				sheet.Quote(word), name)
		}
	}
	return nil
}
