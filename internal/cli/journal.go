package cli

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/brakerisk/brakerisk/internal/campaign/journal"
	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
	"github.com/brakerisk/brakerisk/internal/campaign/sim"
	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// journalFlags are those of a study whose outcomes the user supplies.
type journalFlags struct {
	*simulatorFlags
	journal, next                  string
	results, corrected, reused     []string
	moved, tableChanged, noRecheck bool
	explore                        float64 // as the journal has it; NaN for a new one
}

func (s *simulatorFlags) offerJournal() *journalFlags {
	j, flags := &journalFlags{simulatorFlags: s, explore: math.NaN()}, s.Flags()
	flags.StringVar(&j.journal, "journal", "", s.T("keep the study in `FILE` (default: beside the table or space)"))
	flags.BoolVar(&j.moved, "command-moved", false, s.T("the simulator is the same, under another command or with changed files"))
	flags.BoolVar(&j.noRecheck, "no-recheck", false, s.T("the simulator cannot repeat a run, so make none again before a verdict of below"))
	flags.BoolVar(&j.tableChanged, "table-changed", false, s.T("the table has changed, but not in a way that matters to the simulator"))
	flags.StringVar(&j.next, "next", "", s.T("write the scenarios to simulate next to `FILE`, and exit 3"))
	flags.StringArrayVar(&j.results, "results", nil, s.T("take in the outcomes in `FILE`; may be repeated"))
	flags.StringArrayVar(&j.corrected, "correct", nil, s.T("replace earlier outcomes by those in `FILE`"))
	flags.StringArrayVar(&j.reused, "reuse", nil, s.T("start with the earlier runs in `FILE`, a journal or a table of results"))
	return j
}

func (j *journalFlags) wanted() bool {
	return j.argv != nil || j.next != "" || j.results != nil || j.corrected != nil || j.reused != nil
}

// prepare checks the flags before the table is read, and takes from a journal
// that exists what bears on reading it.
func (j *journalFlags) prepare(paths []string) error {
	for _, name := range []string{"journal", "table-changed"} {
		if j.has(name) && !j.wanted() {
			return words.New("--{1} needs a simulator after --, or --next or --results", name)
		}
	}
	switch {
	case !j.wanted():
		return nil
	case len(paths) == 0:
		return words.New("a simulator, --next, --results and --reuse need a table or a space of scenarios")
	case j.argv != nil && j.next != "":
		return words.New("--next hands the scenarios to you, so it takes no simulator; give one of the two")
	}
	j.journal = cmp.Or(j.journal, journal.Beside(paths[0]))
	if stored, found := journal.Peek(j.journal); found {
		j.explore, j.format = stored.Explore, stored.Reading(j.format)
	}
	if slices.ContainsFunc(j.reused, func(path string) bool { return sameFile(path, j.journal) }) {
		return words.New("--reuse names this study's own journal, {1}; give the new study another with --journal FILE", j.journal)
	}
	kept := slices.Concat(paths, j.reused, j.results, j.corrected)
	written := append(slices.Clip(kept), j.journal, j.next)
	err := cmp.Or(keepApart("journal", j.journal, kept...), keepApart("next", j.next, slices.Concat(paths, j.reused, []string{j.journal})...),
		keepApart("output", j.output.path, written...), keepApart("export", j.output.export, written...))
	if err == nil && j.next != "" {
		return cmp.Or(isCSV("next", j.next), checkWritable("next", j.next))
	}
	return err
}

// sampling settles an --explore that was left open: as the journal has it, or else as the method does.
func (j *journalFlags) sampling() journal.Sampling {
	s, method := &j.settings.Active, j.settings.Methods[0]
	explore := j.settings.Explore
	for _, fallback := range []float64{j.explore, j.settings.ExploreOf(method)} {
		if math.IsNaN(explore) {
			explore = fallback
		}
	}
	if method.HasGuards() {
		j.settings.Explore = explore
	}
	return journal.Sampling{Method: string(method), Model: settings.Model.Get(j.settings), Pilot: s.Pilot, Batch: s.Batch, Explore: explore, Inflate: s.Inflate, Seed: j.settings.Seed}
}

// takeIn enters what the user brings.
func (j *journalFlags) takeIn(record *journal.Journal) error {
	if j.argv != nil {
		if err := record.UseSimulator(sim.Identify(j.argv), j.moved); err != nil {
			return err
		}
	}
	if j.reused != nil {
		if err := record.Reuse(j.reused, j.format, j.moved); err != nil {
			return err
		}
	}
	for i, path := range slices.Concat(j.corrected, j.results) {
		taken, err := record.Take(path, j.format, i < len(j.corrected))
		if err != nil {
			return err
		}
		j.note(j.T("new results in {1}: {2}", path, words.Count(taken)))
	}
	if j.next != "" {
		return record.CheckReplaceable(j.next, j.format)
	}
	return nil
}

func (j *journalFlags) run(ctx context.Context, problem study.Problem) error {
	program, err := j.program()
	if err != nil {
		return err
	}
	if program != nil {
		defer program.Residents.Close()
	}
	// The journal hears of each run, and the loop only of whole rounds.
	show, total := j.settings.Tell, min(j.settings.Active.Budget, problem.Source.Size())
	j.settings.Progress = nil
	record, err := journal.Open(j.journal, journal.Settings{
		Source: j.source, Sampling: j.sampling(), Budget: j.settings.Active.Budget, TableChanged: j.tableChanged,
		Tell: func(m words.Message) { j.note(j.language.Say(m)) }, Finished: func(count int) { show(count, total) },
	})
	if err != nil {
		return err
	}
	result, err := j.conduct(ctx, problem, record, program)
	if err = cmp.Or(record.Close(), err); err != nil {
		return err
	}
	if err := cmp.Or(j.export(j.journalLines(result.ActiveRun, record)), emit(j.command, result, j.presenter().JournaledRun)); err != nil {
		return err
	}
	j.noteDoubts(result.ActiveRun)
	j.PrintErr(tables.Text(j.presenter().Pending(result), colourful(j.stderr)))
	switch result.Stop {
	case present.Faulted:
		return failed
	case present.Waiting:
		return waiting
	}
	return gate(result.ActiveRun)
}

// conduct takes the study as far as it can go.
func (j *journalFlags) conduct(ctx context.Context, problem study.Problem, record *journal.Journal, program *sim.Program) (result present.Journaled, err error) {
	if err := j.takeIn(record); err != nil {
		return result, err
	}
	ctx, stop := untilSignalled(ctx)
	defer stop()
	problem.Simulate, problem.Steer, problem.Memory, problem.Target = record.Around(program), record.ForSteering(program), record, record.Target()
	problem.Known, problem.Hints = journal.Plain(record.Reused), journal.Plain(record.Hints)
	if slices.ContainsFunc(record.Runs(), func(run *journal.Run) bool { return problem.Skips(run.Run) }) {
		problem.Within = nil // the journal numbers those runs too
	}
	run, err := study.RunActive(ctx, problem, j.settings)
	if j.output.bar.clear(); ctx.Err() != nil {
		j.note(j.T("stopped; the same command goes on. Finished simulations in {1}: {2}", record.Path(), words.Count(record.Done())))
		return result, interrupted
	}
	run.Doubt(record.Doubts()...)
	result = j.describe(run, record)
	if err == nil && result.IsBelow() {
		err = j.confirm(ctx, &result, record, program)
	}
	if faults, ok := errors.AsType[*sim.Faults](err); ok {
		result.Stop, result.Faults, result.Untried, err = present.Faulted, presented(faults.Runs), faults.Untried, nil
		result.AllowForFailed()
	} else if errors.Is(err, journal.ErrWaiting) {
		result.Stop, result.Batch, err = present.Waiting, j.next, j.handOut(record)
	}
	return result, err
}

// confirm makes some runs again, before a verdict of below.
func (j *journalFlags) confirm(ctx context.Context, result *present.Journaled, record *journal.Journal, program *sim.Program) (err error) {
	result.Unchecked = program == nil || j.noRecheck
	if !result.Unchecked {
		result.Rechecked, err = record.Recheck(ctx, *program)
	}
	if ctx.Err() != nil {
		return interrupted
	}
	return err
}

func (j *journalFlags) describe(run study.ActiveRun, record *journal.Journal) present.Journaled {
	result := present.Journaled{
		ActiveRun: run, Journal: record.Path(), Fingerprint: record.Study.Fingerprint, Missing: len(record.Lacking()),
		Attempts: presented(record.Faults), Reused: len(record.Reused), Hints: len(record.Hints),
		Simulator: record.Simulator.Command, Distributions: j.source.Definition.Distributions, ForAssessor: j.output.format == "html",
	}
	for _, c := range j.source.Definition.Correlations {
		result.Correlations = append(result.Correlations, present.Correlation(c))
	}
	for _, file := range record.Simulator.Files {
		if file.SHA256 != "" {
			result.Checksums = append(result.Checksums, file.SHA256+"  "+file.Name)
		}
	}
	for _, run := range slices.Concat(record.Reused, record.Runs()) {
		if run.Outputs == nil {
			continue
		}
		result.Runs = append(result.Runs, present.Finished{Number: run.Number, Run: run.Run})
		if run.Retried {
			result.Retries++
		}
	}
	return result
}

// handOut writes the waiting scenarios to the file of --next, if there is one.
func (j *journalFlags) handOut(record *journal.Journal) error {
	if j.next == "" {
		return nil
	}
	// The user may have saved results into it while the models were fitted.
	if err := record.CheckReplaceable(j.next, j.format); err != nil {
		return err
	}
	return writeWhole(j.next, tables.AsFile(tables.CSV(sim.Batch(j.source, record.Lacking(), j.settings.Seed))))
}

// isCSV refuses a name under which Excel would not open the CSV that we write.
func isCSV(flag, path string) error {
	if sheet.IsWorkbook(path) {
		return words.New("--{1} writes CSV, which Excel opens; end the file's name in .csv", flag)
	}
	return nil
}
