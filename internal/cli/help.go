package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/brakerisk/brakerisk/tables"
)

// offerHelp replaces the library's help by one that is translated, and wraps
// Chinese at the right width.
func (a *app) offerHelp(root *cobra.Command) {
	help := a.newCommand("help [COMMAND]", a.T("Show the help of a command"), "", "")
	help.Args = cobra.ArbitraryArgs
	help.offerLanguage()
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
	var commands, flags tables.Verbatim
	for _, sub := range cmd.Commands() {
		if !sub.Hidden {
			commands = append(commands, tables.Entry("  "+sub.Name(), 14, sub.Short)...)
		}
	}
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(f)
		if f.NoOptDefVal != "" {
			value = ""
		}
		if f.Name == "help" {
			usage = a.T("show this help")
		}
		if !slices.Contains([]string{"", "false", "[]"}, f.DefValue) {
			usage = a.T("{1} (default {2})", usage, f.DefValue)
		}
		name := "      --" + f.Name
		if f.Shorthand != "" {
			name = "  -" + f.Shorthand + ", --" + f.Name
		}
		flags = append(flags, tables.Entry(name+" "+value, 28, usage)...)
	})
	if commands != nil {
		blocks = append(blocks, tables.Heading(a.T("Commands:")), commands)
	}
	return append(blocks, tables.Heading(a.T("Flags:")), flags)
}
