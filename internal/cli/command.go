package cli

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/brakerisk/brakerisk/internal/classroom"
	"github.com/brakerisk/brakerisk/internal/setting"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// command is one command, with the settings that its flags write to.
type command struct {
	*cobra.Command
	*app
	settings classroom.Settings
	used     setting.List // those that bear on the result
	output   output
	progress study.Progress
}

func (a *app) newCommand(use, short, long, example string) *command {
	c := &command{app: a, settings: classroom.Defaults(),
		Command: &cobra.Command{Use: use, Short: short, Long: long, Example: example}}
	c.Args = func(_ *cobra.Command, args []string) error {
		if len(args) > 0 {
			return words.New("{1} takes no argument; got {2}", c.Name(), strconv.Quote(args[0]))
		}
		return nil
	}
	c.Flags().SortFlags = false
	return c
}

// offer makes flags of the named settings. All but --jobs and --details bear on the result.
func (c *command) offer(names ...string) {
	for _, name := range names {
		s := c.settings.List().Named(name)
		if name != "jobs" && name != "details" {
			c.used = append(c.used, s)
		}
		c.addFlag(s)
	}
}

// offerMethods lets --methods choose among some.
func (c *command) offerMethods(help words.Message, allowed ...*study.Method) {
	s := c.settings.MethodsAmong(allowed...).With(help)
	c.used = append(c.used, s)
	c.addFlag(s)
}

func (c *command) addFlag(s setting.Setting) {
	help := c.Say(s.Help) + words.When(s.Unit != "", ", "+s.Unit) +
		words.When(s.Choices != nil, ": "+strings.Join(s.Choices, ", "))
	flag := c.Flags().VarPF(settingFlag{s, c}, s.Name, words.When(s.Name == "samples", "n"), help)
	if s.Replaces != "" || s.Name == "jobs" {
		flag.DefValue = ""
	}
	if s.Kind == setting.Switch {
		flag.NoOptDefVal = "true"
	}
	c.RegisterFlagCompletionFunc(s.Name, cobra.FixedCompletions(s.Choices, cobra.ShellCompDirectiveNoFileComp))
}

// settingFlag lets the flag parser write a setting.
type settingFlag struct {
	setting setting.Setting
	*command
}

func (f settingFlag) String() string { return f.setting.Get() }
func (f settingFlag) Type() string   { return words.Either(f.setting.Choices != nil, "NAME", "N") }

func (f settingFlag) Set(text string) error {
	name := f.setting.Name
	if f.has(name) && (name == "limit" || name == "range") {
		return words.New("--{1} may be given only once", name)
	}
	return f.setting.Set(text)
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

func (c *command) offerTimeout(timeout *time.Duration, help string) {
	c.Flags().Func("timeout", help, func(text string) error {
		*timeout, _ = time.ParseDuration(text)
		if *timeout <= 0 {
			return words.New("--timeout takes a time above 0 with its unit, such as 30s or 10m")
		}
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

// given names the flags that the user set.
func (c *command) given() (names []string) {
	c.Flags().Visit(func(f *pflag.Flag) { names = append(names, f.Name) })
	return names
}

// withdraw takes back settings that this run's problem has no use for, and
// refuses one that was given.
func (c *command) withdraw(names ...string) error {
	for _, name := range names {
		if c.has(name) {
			return words.New("--{1} does not apply to this problem; leave it out", name)
		}
	}
	c.used = slices.DeleteFunc(c.used, func(s setting.Setting) bool { return slices.Contains(names, s.Name) })
	return nil
}

// tell writes notes to stderr.
func (c *command) tell(notes ...words.Message) {
	for _, note := range notes {
		c.output.bar.clear()
		fmt.Fprintln(c.stderr, "brakerisk:", tables.Printable(c.Say(note)))
	}
}

// does completes a command with its everyday flags and its work. The settings are resolved
// before that, and it has a progress bar to report to.
func (c *command) does(everydayFlags string, work func(ctx context.Context, args []string) error) *cobra.Command {
	c.offerLanguage()
	c.offerHelpFlags(everydayFlags)
	c.RunE = func(cmd *cobra.Command, args []string) error {
		c.started = true
		err := cmp.Or(c.checkDashes(), c.settings.Resolve(c.given()))
		if err == nil {
			err = c.prepareOutput()
		}
		if err != nil {
			return err
		}
		if isTerminal(c.stderr) {
			c.output.bar = &progressBar{out: c.stderr, language: c.Language}
			c.progress = c.output.bar.show
			defer c.output.bar.clear()
		}
		return work(cmd.Context(), args)
	}
	return c.Command
}

// offerLanguage only checks the flag, which chooseLanguage has read already.
func (c *command) offerLanguage() {
	s := setting.Word("lang", words.New("language (default from the locale)"), new(words.Language), words.Languages...)
	s.Set = words.CheckLanguage
	c.addFlag(s)
}
