// Package cli is the command line: flags in, reports and an exit status out.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/inconshreveable/mousetrap"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/process"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// Version is that of the newest entry in CHANGELOG.md.
const Version = "0.4.0"

// exitStatus ends a command that has already said all there is to say.
type exitStatus int

const (
	failed      exitStatus = 1
	badInput    exitStatus = 2
	interrupted exitStatus = 130
)

func (s exitStatus) Error() string { return "exit status " + strconv.Itoa(int(s)) }

// app is what all commands share.
type app struct {
	args                  []string
	stdin, stdout, stderr *os.File
	present.Pen
	doubleClicked bool
	started       bool // flags and arguments were understood
}

// Run runs the program, and returns its exit status.
func Run(args []string, stdin, stdout, stderr *os.File) int {
	a := &app{args: args, stdin: stdin, stdout: stdout, stderr: stderr,
		Pen: present.Pen{Language: chooseLanguage(args)}}
	// A double-click on Windows would open a window that vanishes at once.
	cobra.MousetrapHelpText = ""
	a.doubleClicked = len(args) == 0 && mousetrap.StartedByExplorer()
	if a.doubleClicked {
		args = []string{"serve"}
	}
	prepareConsole()
	root := a.root()
	root.SetArgs(append([]string{}, args...))
	cmd, err := root.ExecuteContextC(context.Background())
	if err == nil && !a.started && cmd.Flags().Changed("limit") {
		err = words.New("--help gives no verdict on --limit; a simulator's own flags go after --")
	}
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if errors.Is(err, process.ErrInterrupted) {
		return int(interrupted)
	}
	text, status := err.Error(), failed
	if failure, ok := errors.AsType[words.Failure](err); ok {
		text = a.Say(failure.Message)
	} else if message, ok := errors.AsType[words.Message](err); ok {
		text, status = a.Say(message), badInput
	} else if !a.started {
		text, status = a.T("{1}; see --help", text), badInput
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
		return noCommand(cmd, args[0])
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.AddCommand(a.lesson(), a.homework(), a.grade(), a.serve(), a.active(), a.report(), a.repeat(), a.sweep(), a.find(),
		a.replay(), a.verify())
	a.offerHelp(root)
	return root
}

func noCommand(root *cobra.Command, name string) error {
	if similar := root.SuggestionsFor(name); len(similar) > 0 {
		return words.New("there is no command {1}; did you mean {2}?", strconv.Quote(name), similar[0])
	}
	return words.New("there is no command {1}; see brakerisk --help", strconv.Quote(name))
}

// chooseLanguage looks for --lang before the flags are parsed, since their help
// and their errors follow it too. Without it, the locale decides.
func chooseLanguage(args []string) words.Language {
	wishes := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"), systemLocale())
	if wishes != "C" && wishes != "POSIX" { // as in gettext
		wishes = cmp.Or(os.Getenv("LANGUAGE"), wishes)
	}
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	for i, arg := range args {
		if value, found := strings.CutPrefix(arg, "--lang="); found {
			wishes = value
		} else if arg == "--lang" && i+1 < len(args) {
			wishes = args[i+1]
		}
	}
	language, _ := words.Match(wishes)
	return language
}

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func colourful(file *os.File) bool { return isTerminal(file) && os.Getenv("NO_COLOR") == "" }
