// Package cli is the command line: flags in, reports and an exit status out.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/inconshreveable/mousetrap"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// Version is that of the newest entry in CHANGELOG.md.
const Version = "0.1.0"

// exitStatus ends a command that has already said all there is to say.
type exitStatus int

const (
	failed      exitStatus = 1
	badInput    exitStatus = 2
	waiting     exitStatus = 3
	interrupted exitStatus = 130
)

func (s exitStatus) Error() string { return "exit status " + strconv.Itoa(int(s)) }

// app is what all commands share.
type app struct {
	args                  []string
	stdin, stdout, stderr *os.File
	language              words.Language
	doubleClicked         bool
	started               bool // flags and arguments were understood
}

// Run runs the program, and returns its exit status.
func Run(args []string, stdin, stdout, stderr *os.File) int {
	a := &app{args: args, stdin: stdin, stdout: stdout, stderr: stderr, language: localeLanguage()}
	// A double-click on Windows would open a window that vanishes at once.
	cobra.MousetrapHelpText = ""
	if a.doubleClicked = len(args) == 0 && mousetrap.StartedByExplorer(); a.doubleClicked {
		args = []string{"serve"}
	}
	prepareConsole()
	root := a.root()
	root.SetArgs(append([]string{}, args...))
	err := root.ExecuteContext(context.Background())
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	text, status := err.Error(), failed
	if message, ok := errors.AsType[words.Message](err); ok {
		text, status = a.language.Say(message), badInput
	} else if !a.started {
		text, status = text+"; see --help", badInput
	}
	fmt.Fprintln(stderr, "brakerisk:", tables.Printable(text))
	return int(status)
}

func (a *app) root() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := a.compare()
	root.Version, root.SilenceErrors, root.SilenceUsage, root.SuggestionsMinimumDistance = Version, true, true, 2
	root.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return nil
		}
		if similar := cmd.SuggestionsFor(args[0]); len(similar) > 0 {
			return words.New("there is no command {1}; did you mean {2}?", strconv.Quote(args[0]), similar[0])
		}
		return words.New("there is no command {1}; see brakerisk --help", strconv.Quote(args[0]))
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".FlagUsages", ".FlagUsagesWrapped 80"))
	root.AddCommand(a.verify(), a.repeat(), a.sweep(), a.find(), a.replay(), a.active(), a.lesson(), a.serve())
	return root
}

// languageSetting writes to the app, so that even errors follow it.
func (a *app) languageSetting() study.Setting {
	choices := words.Languages
	return study.Setting{
		Name: "lang", Help: "language (default from the locale)", Choices: choices,
		Get: func(study.Settings) string { return "" },
		Set: func(_ *study.Settings, text string) error {
			i, err := study.Choose("lang", choices, text)
			if err == nil {
				a.language = words.Language(choices[i])
			}
			return err
		},
	}
}

func localeLanguage() words.Language {
	locale := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"), systemLocale())
	if strings.HasPrefix(locale, string(words.Chinese)) {
		return words.Chinese
	}
	return words.English
}

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func colourful(file *os.File) bool { return isTerminal(file) && os.Getenv("NO_COLOR") == "" }
