package cli

import (
	"cmp"
	"context"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"
	"unicode/utf8"

	"github.com/brakerisk/brakerisk/internal/dataset"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// simulatorFlags are those of a study whose outcomes the user supplies.
type simulatorFlags struct {
	*command
	program       []string
	journal, next string
	results       []string
	timeout       string
	moved         bool
}

func (c *command) offerSimulator() *simulatorFlags {
	s, flags := &simulatorFlags{command: c}, c.Flags()
	flags.StringVar(&s.journal, "journal", "", "keep the study in `FILE` (default: beside the table)")
	flags.StringVar(&s.timeout, "timeout", "", "the longest `TIME` for one simulation, as in 10m")
	flags.BoolVar(&s.moved, "command-moved", false, "the simulator is the same, under another command")
	flags.StringVar(&s.next, "next", "", "write the rows to simulate next to `FILE`, and exit 3")
	flags.StringArrayVar(&s.results, "results", nil, "take in the outcomes in `FILE`; may be repeated")
	return s
}

func (s *simulatorFlags) wanted() bool { return s.program != nil || s.next != "" || s.results != nil }

// timeLimit is 0 where --timeout is missing or no time.
func (s *simulatorFlags) timeLimit() time.Duration {
	limit, _ := time.ParseDuration(s.timeout)
	return limit
}

// split takes the simulator off the arguments, and checks the flags against it.
func (s *simulatorFlags) split(args []string) (paths []string, err error) {
	if dash := s.ArgsLenAtDash(); dash == len(args) {
		return nil, words.New("the simulator's command is missing after --")
	} else if dash >= 0 {
		args, s.program = args[:dash], args[dash:]
	}
	for _, name := range []string{"timeout", "command-moved"} {
		if s.has(name) && s.program == nil {
			return nil, words.New("--{1} needs a simulator after --", name)
		}
	}
	switch {
	case s.has("timeout") && s.timeLimit() <= 0:
		return nil, words.New("--timeout takes a time above 0 with its unit, such as 30s or 10m")
	case s.has("journal") && !s.wanted():
		return nil, words.New("--journal needs a simulator after --, or --next or --results")
	case s.wanted() && len(args) == 0:
		return nil, words.New("a simulator, --next and --results need a table of scenarios")
	case s.program != nil && s.next != "":
		return nil, words.New("--next hands the rows to you, so it takes no simulator; give one of the two")
	}
	return args, nil
}

// checkFiles keeps one of the study's files from being written over another.
func (s *simulatorFlags) checkFiles(table string) error {
	for _, clash := range []struct {
		flag, path string
		others     []string
	}{
		{"journal", s.journal, append([]string{table}, s.results...)},
		{"next", s.next, []string{table, s.journal}},
		{"output", s.output.path, slices.Concat([]string{s.journal, s.next}, s.results, s.program)},
	} {
		for _, other := range clash.others {
			if sameFile(clash.path, other) {
				return words.New("--{1} would overwrite {2}; choose another file", clash.flag, other)
			}
		}
	}
	if s.next != "" {
		return checkWritable("next", s.next)
	}
	return nil
}

// prepare takes the user's results into the journal, and returns the simulator if there is one.
func (s *simulatorFlags) prepare(journal *dataset.Journal) (simulator *dataset.Simulator, err error) {
	if s.program != nil {
		simulator = &dataset.Simulator{Command: s.program, Timeout: s.timeLimit(), Jobs: 1}
		if s.has(study.Jobs.Name) {
			simulator.Jobs = s.settings.Jobs
		}
		if err := journal.UseCommand(s.program, s.moved); err != nil {
			return nil, err
		}
	}
	for _, path := range s.results {
		taken, err := journal.TakeResults(path)
		if err != nil {
			return nil, err
		}
		s.note(s.language.T("new results in {1}: {2}", path, words.Count(taken)))
	}
	if s.next != "" {
		_, err = journal.CheckReplaceable(s.next)
	}
	return simulator, err
}

func (s *simulatorFlags) run(ctx context.Context, problem study.Problem) error {
	s.journal = cmp.Or(s.journal, dataset.JournalBeside(problem.Table.Name))
	if len(problem.Table.Question.Simulated()) == 0 {
		return words.New("the target reads only --inputs, so there is nothing to simulate")
	}
	if err := s.checkFiles(problem.Table.Name); err != nil {
		return err
	}
	if s.program != nil {
		if err := (dataset.Simulator{Command: s.program}).Check(); err != nil {
			return err
		}
	}
	journal, err := study.OpenJournal(s.journal, problem, s.settings)
	if err != nil {
		return err
	}
	defer journal.Close()
	simulator, err := s.prepare(journal)
	if err != nil {
		return err
	}

	// Elsewhere a signal simply ends the program. Here it must end the simulators too.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	result, err := study.RunJournaled(ctx, problem, s.settings, journal, simulator)
	if s.output.bar.clear(); ctx.Err() != nil {
		s.note(s.language.T("stopped; {1} keeps all {2} finished simulations, and the same command goes on", s.journal, words.Count(journal.Finished())))
		return interrupted
	}
	if err != nil {
		return err
	}
	if result.Stop == study.Waiting && s.next != "" {
		if err := s.handOut(journal); err != nil {
			return err
		}
		result.Batch = s.next
	}
	if err := emit(s.command, result, s.presenter().JournaledRun); err != nil {
		return err
	}
	s.PrintErr(tables.Text(s.presenter().Pending(result), colourful(s.stderr)))
	switch result.Stop {
	case study.Faulted:
		return failed
	case study.Waiting:
		return waiting
	}
	return nil
}

// handOut writes the waiting rows to the file of --next.
func (s *simulatorFlags) handOut(journal *dataset.Journal) error {
	// The user may have saved results into it while the models were fitted.
	added, err := journal.CheckReplaceable(s.next)
	if err != nil {
		return err
	}
	if added != "" {
		kept, err := keepCopy(s.next)
		if err != nil {
			return err
		}
		s.note(s.language.T("the journal does not hold your column {1}, so the old batch is kept as {2}", added, kept))
	}
	batch := tables.CSV(journal.Batch())
	if len(batch) > utf8.RuneCountInString(batch) { // without this mark, Excel garbles all but ASCII
		batch = "\uFEFF" + batch
	}
	return writeWhole(s.next, batch)
}
