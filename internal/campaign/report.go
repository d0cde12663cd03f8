package campaign

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/internal/campaign/journal"
	"github.com/brakerisk/brakerisk/internal/campaign/sim"
	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// Result is one run of active sampling, as of its last complete round.
type Result struct {
	study.ActiveRun
	*Kept         // nil unless the study has a journal
	Status Status `json:"-"`
}

// Kept is what a journal adds to a result.
type Kept struct {
	Journal     string               `json:"journal"`
	SHA256      string               `json:"journal_sha256,omitzero"` // if the result is from the journal alone
	Fingerprint string               `json:"fingerprint"`
	Missing     int                  `json:"missing"` // runs of the open round that have no result
	Faults      []sim.Fault          `json:"faults"`  // those of them that have just failed twice
	Batch       string               `json:"batch,omitzero"`
	Retries     int                  `json:"retries"` // runs that have a result, but failed before
	Attempts    []sim.Fault          `json:"failed_attempts"`
	Corrections []journal.Correction `json:"corrections"`
	Reused      int                  `json:"reused"`
	Hints       int                  `json:"reused_for_training"` // runs of another simulator
	// Rechecked counts the runs that were made again before a verdict of below, and unchecked says that none could be.
	Rechecked int `json:"rechecked"`
	unchecked bool

	untried int // runs that were not started, since the first all failed
	record  *journal.Journal
}

// describe takes the error that the study stopped with.
func (c *campaign) describe(err error) *Kept {
	record := c.record
	k := &Kept{Fingerprint: record.Study.Fingerprint, Missing: len(record.Lacking()), Corrections: record.Corrections(),
		Attempts: withoutOutputs(record.Faults), Reused: len(record.Reused), Hints: len(record.Hints), record: record}
	faults, failed := errors.AsType[*sim.Faults](err)
	if failed {
		k.Faults, k.untried = withoutOutputs(faults.Runs), faults.Untried
	}
	for _, run := range slices.Concat(record.Reused, record.Runs()) {
		if run.Outputs != nil && run.Retried {
			k.Retries++
		}
	}
	return k
}

// withoutOutputs leaves those to the journal.
func withoutOutputs(faults []sim.Fault) (list []sim.Fault) {
	for _, fault := range faults {
		fault.Outputs = nil
		list = append(list, fault)
	}
	return list
}

// Pen writes for one reader.
type Pen = present.Pen

type blocks = []tables.Block

var exact, count, either = words.Exact, words.Count, words.Either

// Report is that of active. For an assessor it has all that someone needs who must check the study.
func (run Result) Report(p Pen, forAssessor bool) tables.Report {
	if run.Kept == nil {
		return present.ActiveRun(p, run.ActiveRun)
	}
	r := present.ActiveRun(p, run.ActiveRun, checks(p, run))
	r.Add(p.Paragraph(
		p.If(run.Reused > 0 && run.Table != nil, "Rows that earlier runs had made known, at no cost: {1}.",
			count(run.Reused)),
		p.If(run.Reused > 0 && run.Table == nil, "Earlier runs that helped to train the model: {1}.",
			count(run.Reused)),
		p.If(run.Kept.Hints > 0, "Earlier runs of another simulator, which only trained the model and are not in the estimate: {1}.",
			count(run.Kept.Hints)),
		p.If(len(run.Attempts) > 0, "Failed attempts: {1}.", count(len(run.Attempts))),
		p.If(run.Retries > 0, "Runs that gave a result only on a retry: {1}. If the simulator tends to crash in dangerous runs, retries hide them, and the estimate is too safe. So the cautious interval takes their outcomes to be unknown.",
			count(run.Retries))))
	r.Add(run.Corrected(p)...)
	if forAssessor {
		r.Add(run.Pending(p)...)
		r.Add(definition(p, run)...)
		r.Add(worstRuns(p, run)...)
		r.Add(failedAttempts(p, run)...)
		r.Add(p.Heading("For checking"), p.Text("The fingerprint of {1} (SHA-256):", run.Problem.Name),
			tables.Verbatim{run.Fingerprint})
		r.Add(simulator(p, run)...)
	}
	r.Add(p.Text("Journal: {1}", run.Journal))
	r.Add(aboutJournal(p, run)...)
	return r
}

// checks says what was done to check the runs.
func checks(p Pen, run Result) tables.Paragraph {
	return p.Paragraph(aboutSecond(p, run),
		p.If(run.Corrections != nil, "Results that were replaced after they came in: {1}. The figures use the new values; see “Corrections” below.",
			count(len(run.Corrections))),
		p.If(run.unchecked, "No run was made again. The verdict assumes that all results are from today's simulator, and that no run affects another."),
		p.If(run.Rechecked > 0, "As a check, {1} more runs repeated earlier ones from a fresh start, and gave the same results. That misses a change which touches only other runs. So the verdict still assumes that all results are from today's simulator, and that no run affects another.",
			count(run.Rechecked)))
}

// Faults shows the first few faults.
func Faults(p Pen, problem study.Problem, faults []sim.Fault) (list blocks) {
	const most = 5
	for _, fault := range faults[:min(len(faults), most)] {
		row, cause := strconv.Itoa(fault.Row), p.Say(fault.Reason())
		list = append(list, tables.Heading(either(problem.Table != nil,
			p.T("Scenario row {1} failed twice: {2}", row, cause), p.T("Run {1} failed twice: {2}", row, cause))))
		if fault.Stderr != "" {
			list = append(list, tables.Verbatim(strings.Split(fault.Stderr, "\n")))
		}
	}
	return list
}

// Pending says what a journaled run still needs, if anything.
func (run Result) Pending(p Pen) blocks {
	if run.Kept == nil {
		return nil
	}
	needs := p.T("Round {1} needs {2}.", count(len(run.Rounds)+1), p.Simulations(run.Missing))
	switch {
	case run.untried > 0:
		return append(Faults(p, run.Problem, run.Faults[:1]),
			p.Text("The first {1} runs all failed in this way, so no more were started. Check the simulator and the names in the target. If only those scenarios are to blame, run the same command again: it tries the others first.",
				count(len(run.Faults))))
	case run.Stop == study.Faulted:
		var rows []string
		for _, fault := range run.Faults {
			rows = append(rows, strconv.Itoa(fault.Row))
		}
		return append(Faults(p, run.Problem, run.Faults),
			p.Text("Round {1} lacks these: {2}. None is counted as safe, and none is dropped. Run the study's command to retry them, or give their outcomes with --results.",
				count(len(run.Rounds)+1), strings.Join(rows, ", ")))
	case run.SHA256 != "" && run.Missing > 0:
		return blocks{p.Paragraph(needs)}
	case run.Kept.Batch != "":
		return blocks{p.Paragraph(needs,
			p.T("Fill in the empty columns of {1}, then run this command again with --results {1}",
				words.ForShell(run.Kept.Batch)))}
	case run.Missing > 0:
		return blocks{p.Paragraph(needs, p.T("Add --next FILE to get their scenarios, or a simulator after --."))}
	}
	return nil
}
