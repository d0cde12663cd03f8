package cli

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// command is one command, with the settings that its flags write to.
type command struct {
	*cobra.Command
	*app
	settings settings.Settings
	used     []settings.Setting // those that bear on the result
	given    []settings.Setting // those that the user set
	varied   string             // the setting that a sweep moves
	output   output
}

func (a *app) newCommand(use, short, long, example string) *command {
	c := &command{app: a, settings: settings.Defaults(), Command: &cobra.Command{Use: use, Short: short, Long: long, Example: example}}
	c.Args = func(_ *cobra.Command, args []string) error {
		if len(args) > 0 {
			return words.New("{1} takes no argument; got {2}", c.Name(), strconv.Quote(args[0]))
		}
		return nil
	}
	c.Flags().SortFlags = false
	return c
}

// offer makes flags of settings that bear on the result.
func (c *command) offer(list ...settings.Setting) {
	c.used = append(c.used, list...)
	c.offerAside(list...)
}

// offerAside makes flags that never change a number.
func (c *command) offerAside(list ...settings.Setting) {
	for _, s := range list {
		help, short := c.language.Say(s.Help), ""
		if s.Unit != "" {
			help += ", " + s.Unit
		}
		if s.Name == settings.Samples.Name {
			short = "n"
		}
		if s.Choices != nil {
			help += ": " + strings.Join(s.Choices, ", ")
		}
		flag := c.Flags().VarPF(settingFlag{s, c}, s.Name, short, help)
		if s.Replaces != "" || s.Name == settings.Jobs.Name {
			flag.DefValue = ""
		}
		if s.Switch != nil {
			flag.NoOptDefVal = "true"
		}
		c.RegisterFlagCompletionFunc(s.Name, cobra.FixedCompletions(s.Choices, cobra.ShellCompDirectiveNoFileComp))
	}
}

// settingFlag lets the flag parser write a setting.
type settingFlag struct {
	setting settings.Setting
	*command
}

func (f settingFlag) String() string { return f.setting.Get(f.settings) }

func (f settingFlag) Set(text string) error {
	if name := f.setting.Name; f.has(name) && (name == settings.Limit.Name || name == settings.Range.Name) {
		return words.New("--{1} may be given only once", name)
	}
	f.given = append(f.given, f.setting)
	return f.setting.Set(&f.settings, text)
}

func (f settingFlag) Type() string {
	if f.setting.Choices != nil {
		return "NAME"
	}
	return "N"
}

// offerOnce makes a flag of text that may be given only once. A user who repeats
// it expects both to count.
func (c *command) offerOnce(text *string, name, help string) {
	c.Flags().Func(name, help, func(value string) error {
		if c.has(name) {
			return words.New("--{1} may be given only once", name)
		}
		if strings.TrimSpace(value) == "" { // as from a variable that is not set
			return words.New("--{1} is empty; give it a value, or leave it out", name)
		}
		*text = value
		return nil
	})
}

// offerNames makes a flag that takes a list, parted by commas. A name that holds one is put in quotation marks.
func (c *command) offerNames(names *[]string, flag, help string) {
	c.Flags().Func(flag, help, func(value string) error {
		reader := csv.NewReader(strings.NewReader(value))
		reader.LazyQuotes = true
		list, err := reader.Read()
		if err != nil {
			return words.New("--{1} is empty; give it a value, or leave it out", flag)
		}
		*names = append(*names, list...)
		return nil
	})
}

// checkDashes refuses a long flag with one dash. The parser would read -output=a.html as -o utput=a.html.
// It also refuses a flag that was taken for the value of another, as after --journal $UNSET.
func (c *command) checkDashes() (err error) {
	for _, word := range c.args[:slices.Index(append(slices.Clip(c.args), "--"), "--")] {
		name, _, _ := strings.Cut(word, "=")
		if strings.HasPrefix(name, "-") && c.Flags().Lookup(name[1:]) != nil {
			return words.New("{1} needs two dashes", name)
		}
	}
	c.Flags().Visit(func(f *pflag.Flag) {
		if strings.HasPrefix(f.Value.String(), "--") {
			err = words.New("--{1} lacks its value, and would take {2} for it", f.Name, strconv.Quote(f.Value.String()))
		}
	})
	return err
}

func (c *command) has(flag string) bool { return c.Flags().Changed(flag) }

// withdraw takes back settings that this run's problem has no use for, and
// refuses one that was given.
func (c *command) withdraw(list ...settings.Setting) error {
	for _, s := range list {
		if c.has(s.Name) {
			return words.New("--{1} does not apply to this problem; leave it out", s.Name)
		}
		c.used = slices.DeleteFunc(c.used, func(u settings.Setting) bool { return u.Name == s.Name })
	}
	return nil
}

// noteIdle tells of given settings that none of the chosen methods reads.
func (c *command) noteIdle(reads func(settings.Method) bool, list ...settings.Setting) {
	for _, s := range list {
		if (c.has(s.Name) || s.Name == c.varied) && !slices.ContainsFunc(c.settings.Methods, reads) {
			c.note(c.T("--{1} has no effect on the chosen methods", s.Name))
		}
	}
}

func (c *command) note(text string) { fmt.Fprintln(c.stderr, "brakerisk:", tables.Printable(text)) }

func (c *command) presenter() present.Presenter {
	return present.Presenter{Language: c.language, Settings: c.settings}
}

// does completes a command with its work. The settings are resolved before it,
// and it has a progress bar to report to.
func (c *command) does(work func(ctx context.Context, args []string) error) *cobra.Command {
	c.offerAside(languageSetting())
	c.RunE = func(cmd *cobra.Command, args []string) error {
		c.started = true
		if err := cmp.Or(c.checkDashes(), c.settings.Resolve(c.given)); err != nil {
			return err
		}
		if err := c.prepareOutput(); err != nil {
			return err
		}
		if isTerminal(c.stderr) {
			c.output.bar = &progressBar{out: c.stderr, language: c.language}
			c.settings.Progress = c.output.bar.show
			defer c.output.bar.clear()
		}
		return work(cmd.Context(), args)
	}
	return c.Command
}
