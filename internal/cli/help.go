package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

const (
	everyday                  = "everyday" // a command's annotation: the flags that --help shows
	commandColumn, flagColumn = 14, 28     // where their explanations start
)

// offerHelp replaces the library's help by one that is translated, and wraps
// Chinese at the right width.
func (a *app) offerHelp(root *cobra.Command) {
	help := a.newCommand("help [COMMAND]", a.T("Show the help of a command"), "", "")
	help.Args = cobra.ArbitraryArgs
	help.offerLanguage()
	help.offerHelpFlags("lang")
	help.RunE = func(_ *cobra.Command, args []string) error {
		cmd, rest, _ := root.Find(args)
		if cmd == root && len(rest) > 0 {
			return noCommand(root, rest[0])
		}
		return cmd.Help()
	}
	root.SetHelpCommand(help.Command)
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.Short = a.T("Print a completion script for a shell")
	}
	root.Flags().Bool("version", false, a.T("print the version"))
	root.SetHelpFunc(func(cmd *cobra.Command, _ []string) { fmt.Fprint(a.stdout, tables.Text(a.help(cmd), false)) })
}

func (a *app) help(cmd *cobra.Command) []tables.Block {
	blocks := []tables.Block{tables.Paragraph(cmd.Short)}
	if strings.Contains(cmd.Long, "\n") { // the library's own, which is laid out already
		blocks = append(blocks, tables.Verbatim(strings.Split(cmd.Long, "\n")))
	} else if cmd.Long != "" {
		blocks = append(blocks, tables.Paragraph(cmd.Long))
	}
	blocks = append(blocks, tables.Heading(a.T("Usage:")), tables.Verbatim{"  " + cmd.UseLine()})
	if cmd.Example != "" {
		blocks = append(blocks, tables.Heading(a.T("Examples:")), tables.Verbatim(strings.Split(cmd.Example, "\n")))
	}
	var commands tables.Verbatim
	for _, sub := range cmd.Commands() {
		if !sub.Hidden {
			commands = append(commands, tables.Entry("  "+sub.Name(), commandColumn, sub.Short)...)
		}
	}
	if commands != nil {
		blocks = append(blocks, tables.Heading(a.T("Commands:")), commands)
	}
	groups := a.flagGroups()
	if !cmd.Flags().Changed("help-all") {
		// The library's completion commands have one flag of their own.
		groups = []flagGroup{{a.T("Flags:"), cmd.Annotations[everyday] + " no-descriptions help-all"}}
	}
	for _, group := range groups {
		var flags tables.Verbatim
		for name := range strings.FieldsSeq(group.names) {
			flags = append(flags, a.explain(cmd.Flags().Lookup(name))...)
		}
		if flags != nil {
			blocks = append(blocks, tables.Heading(group.title), flags)
		}
	}
	return blocks
}

// explain gives the lines of a flag, which may be nil.
func (a *app) explain(f *pflag.Flag) []string {
	if f == nil {
		return nil
	}
	value, usage := pflag.UnquoteUsage(f)
	if !slices.Contains([]string{"", "false", "[]"}, f.DefValue) {
		usage = a.T("{1} (default {2})", usage, f.DefValue)
	}
	short := words.Either(f.Shorthand == "", "      ", "  -"+f.Shorthand+", ")
	return tables.Entry(short+"--"+f.Name+" "+words.When(f.NoOptDefVal == "", value), flagColumn, usage)
}

// flagGroup is some flags under a title.
type flagGroup struct{ title, names string }

// flagGroups are those of --help-all. Every flag stands in one.
func (a *app) flagGroups() []flagGroup {
	return []flagGroup{
		{a.T("What to do:"), "level starter vary count max-draws step no-answers key listen methods samples budget repeats rounds round-size seed jobs"},
		{a.T("The question:"), "rate mean total ratio slope versus among range"},
		{a.T("When to stop:"), "precision smooth limit whole-table"},
		{a.T("Your table or space:"), "inputs categorical weight sheet encoding decimal"},
		{a.T("Your simulator:"), "timeout keep-running pass-on no-recheck next results"},
		{a.T("The journal:"), "journal reuse correct command-moved table-changed"},
		{a.T("The sampler:"), "model pilot batch explore inflate variance"},
		{a.T("The built-in problems:"),
			"problem road driver reaction mu gravity gap-min gap-scale speed-sd extra-inputs shape noise offset signal scenarios"},
		{a.T("The proposal:"), "bias hit-rate bias-gap-scale bias-speed-mean bias-speed-sd"},
		{a.T("Output:"), "format output figures export details lang version help help-all"},
	}
}

// offerHelpFlags names the few flags that --help shows.
func (c *command) offerHelpFlags(names string) {
	c.Annotations = map[string]string{everyday: names}
	flags := c.Flags()
	flags.BoolP("help", "h", false, c.T("show the everyday flags"))
	flags.BoolFunc("help-all", c.T("show every flag, in groups"), func(string) error {
		return flags.Set("help", "true")
	})
}
