// Package campaign is the wing for a user's own study: the files, the simulator, the
// journal, the gate, and the report for an assessor.
package campaign

import (
	"cmp"
	"slices"
	"time"

	"github.com/brakerisk/brakerisk/internal/campaign/files"
	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// Spec is a study as the user has asked for it. Its fields are named like their flags.
type Spec struct {
	study.Settings
	study.Listener
	Given []string            // the names of the flags that were given
	Tell  func(words.Message) // of what does not end the study

	// Path is that of a table or a space. With none, BuiltIn stands in. If that comes
	// with Columns, the question is put to those, and its own fills what is left open.
	Path    string
	BuiltIn study.Problem
	Columns []scenario.Column
	Asked   sheet.Asked
	Format  sheet.Format

	Simulator   []string // its command
	Timeout     time.Duration
	KeepRunning bool

	Journal, Next                         string
	Results, Corrected, Reused            []string
	CommandMoved, TableChanged, NoRecheck bool

	Output, Export string // the files that are to be written, which must replace no other
}

// IsKept reports whether the user supplies the outcomes, so that a journal keeps them.
func (s *Spec) IsKept() bool {
	return s.Simulator != nil || s.Next != "" || slices.Concat(s.Results, s.Corrected, s.Reused) != nil
}

// needs refuses the first of some flags that was given, unless what they need is there.
func (s *Spec) needs(isThere bool, refusal words.Message, flags ...string) error {
	for _, flag := range flags {
		if !isThere && slices.Contains(s.Given, flag) {
			refusal.Values = []string{flag}
			return refusal
		}
	}
	return nil
}

// check refuses flags that do not go together, before any file is read.
func (s *Spec) check() error {
	_, badEncoding := sheet.Decode(nil, s.Format.Encoding)
	err := cmp.Or(
		s.needs(s.Simulator != nil, words.New("--{1} needs a simulator after --"), "timeout", "keep-running",
			"command-moved", "no-recheck", "pass-on"),
		s.needs(s.IsKept(), words.New("--{1} needs a simulator after --, or --next or --results"), "journal",
			"table-changed"),
		s.needs(s.Path != "" || s.Columns != nil, words.New("--{1} needs a table, a space, or --problem aeb"),
			"inputs", "categorical", "weight", "versus", "among", string(s.Asked.Kind)),
		s.needs(s.Path != "", words.New("--{1} needs a file to read"), "sheet", "encoding", "decimal"),
		badEncoding, isCSV("export", s.Export), isCSV("next", s.Next), s.keepOutputsFrom(s.Path))
	switch {
	case err != nil:
	case s.IsKept() && s.Path == "":
		return words.New("a simulator, --next, --results and --reuse need a table or a space of scenarios")
	case s.Simulator != nil && s.Next != "":
		return words.New("--next hands the scenarios to you, so it takes no simulator; give one of the two")
	}
	return err
}

// checkJournal keeps apart the files of a study that has one.
func (s *Spec) checkJournal() error {
	if files.KeepApart("journal", s.Journal, s.Reused...) != nil {
		return words.New("--reuse names this study's own journal, {1}; give the new study another with --journal FILE", s.Journal)
	}
	read := slices.Concat([]string{s.Path}, s.Results, s.Corrected)
	return cmp.Or(files.KeepApart("journal", s.Journal, read...),
		files.KeepApart("next", s.Next, append([]string{s.Path, s.Journal}, s.Reused...)...),
		s.keepOutputsFrom(slices.Concat(read, s.Reused, []string{s.Journal, s.Next})...),
		files.CheckWritable("next", s.Next))
}

func (s *Spec) keepOutputsFrom(others ...string) error {
	return cmp.Or(files.KeepApart("output", s.Output, others...), files.KeepApart("export", s.Export, others...))
}

// isCSV refuses a name under which Excel would not open the CSV that we write.
func isCSV(flag, path string) error {
	if sheet.IsWorkbook(path) {
		return words.New("--{1} writes CSV, which Excel opens; end the file's name in .csv", flag)
	}
	return nil
}
