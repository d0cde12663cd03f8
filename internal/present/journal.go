package present

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
	"github.com/brakerisk/brakerisk/tables"
)

// Why a journaled run may end before its study has.
const (
	Waiting active.Reason = "waiting" // for the results of a batch
	Faulted active.Reason = "fault"   // the simulator failed on some runs
)

// Journaled is a study with the user's simulator, as of its last complete round.
type Journaled struct {
	study.ActiveRun
	Journal     string  `json:"journal"`
	Fingerprint string  `json:"fingerprint"`
	Missing     int     `json:"missing"` // runs of the open round that have no result
	Faults      []Fault `json:"faults"`  // those of them that have just failed twice
	Batch       string  `json:"batch,omitzero"`
	Retries     int     `json:"retries"` // runs that have a result, but failed before
	Attempts    []Fault `json:"failed_attempts"`
	Reused      int     `json:"reused"`
	Hints       int     `json:"reused_for_training"` // runs of another simulator
	// Rechecked counts the runs that were made again before a verdict of below, and Unchecked says that none could be.
	Rechecked int  `json:"rechecked"`
	Unchecked bool `json:"-"`

	// These give a space in full.
	Distributions []string      `json:"-"`
	Correlations  []Correlation `json:"-"`

	Untried   int        `json:"-"` // runs that were not started, since the first all failed
	Simulator []string   `json:"-"`
	Checksums []string   `json:"-"` // of the files that it names, as sha256sum writes them
	Runs      []Finished `json:"-"`
	// ForAssessor asks for all that someone needs who must check the study.
	ForAssessor bool `json:"-"`
}

// Correlation is that of two inputs' normal scores.
type Correlation struct {
	First, Second string
	Rho           float64
}

// Fault is an attempt that failed.
type Fault struct {
	Row    int           `json:"row"`
	Cause  words.Message `json:"cause"`
	Stderr string        `json:"stderr"`
}

// Finished is a run that has its result. Its Number is 0 if it was reused on a space.
type Finished struct {
	Number int
	scenario.Run
}

// JournaledRun is the report of active with the user's simulator.
func (p Presenter) JournaledRun(run Journaled) tables.Report {
	r := p.ActiveRun(run.ActiveRun)
	r.Blocks = slices.Insert(r.Blocks, 1, p.checks(run)...)
	r.Add(p.paragraph(
		when(run.Reused > 0 && run.Problem.Table != nil, p.T("Rows that earlier runs had made known, at no cost: {1}.", count(run.Reused))),
		when(run.Reused > 0 && run.Problem.Table == nil, p.T("Earlier runs that helped to train the model: {1}.", count(run.Reused))),
		when(run.Hints > 0, p.T("Earlier runs of another simulator, which only trained the model and are not in the estimate: {1}.", count(run.Hints))),
		when(len(run.Attempts) > 0, p.T("Failed attempts: {1}.", count(len(run.Attempts)))),
		when(run.Retries > 0, p.T("Runs that gave a result only on a retry: {1}. If the simulator tends to crash in dangerous runs, retries hide them, and the estimate is too safe. So the cautious interval takes their outcomes to be unknown.", count(run.Retries)))))
	if run.ForAssessor {
		r.Add(p.Pending(run)...)
		r.Add(p.definition(run)...)
		r.Add(p.worstRuns(run)...)
		r.Add(p.failedAttempts(run)...)
		r.Add(tables.Heading(p.T("For checking")), p.paragraph(p.T("The fingerprint of {1} (SHA-256):", run.Problem.Name)), tables.Verbatim{run.Fingerprint})
		r.Add(p.simulator(run)...)
	}
	r.Add(p.paragraph(p.T("Journal: {1}", run.Journal)))
	return r
}

// checks says what was done to check the runs.
func (p Presenter) checks(run Journaled) (list []tables.Block) {
	switch {
	case !run.IsBelow():
	case run.Unchecked:
		list = append(list, p.paragraph(p.T("No run was made again. The verdict assumes that all results are from today's simulator, and that no run affects another.")))
	case run.Rechecked > 0:
		list = append(list, p.paragraph(p.T("As a check, {1} more runs repeated earlier ones from a fresh start, and gave the same results. That misses a change which touches only other runs. So the verdict still assumes that all results are from today's simulator, and that no run affects another.", count(run.Rechecked))))
	}
	return list
}

// simulator gives the command, and the checksum of each file that it names.
func (p Presenter) simulator(run Journaled) (list []tables.Block) {
	if run.Simulator != nil {
		list = blocks(p.paragraph(p.T("The simulator:")), tables.Verbatim{strings.Join(run.Simulator, " ")})
	}
	if run.Checksums != nil {
		list = append(list, p.paragraph(p.T("The files that it names (SHA-256):")), tables.Verbatim(run.Checksums))
	}
	return list
}

// definition gives a space in full.
func (p Presenter) definition(run Journaled) []tables.Block {
	if run.Problem.Space == nil {
		return nil
	}
	inputs := endsInText(table(p.T("Input"), p.T("Distribution")))
	for j, input := range run.Problem.Space.Inputs {
		inputs.Rows = append(inputs.Rows, []string{titled(input.Name, input.Unit), run.Distributions[j]})
	}
	list := blocks(tables.Heading(p.T("The space in full")), inputs)
	if run.Correlations == nil {
		return append(list, p.paragraph(p.T("The inputs are independent.")))
	}
	pairs := table(p.T("Inputs"), p.T("Correlation"))
	for _, c := range run.Correlations {
		pairs.Rows = append(pairs.Rows, []string{p.List([]string{c.First, c.Second}), exact(c.Rho)})
	}
	return append(list, pairs, p.paragraph(p.T("A correlation is that of the two inputs' normal scores. Every other pair has 0.")))
}

func (p Presenter) runTitle(problem study.Problem) string {
	return either(problem.Table != nil, p.T("Row"), p.T("Run"))
}

// worstRuns goes by a rate's margin. For another target it cannot know which
// end is the bad one, and shows both.
func (p Presenter) worstRuns(run Journaled) []tables.Block {
	const most = 10
	target, outputs := run.Problem.Target, run.Problem.Question.Outputs
	rank, note := estimand.Quantity{Output: target.Quantities[0].Output}.Of, p.T("The runs with the lowest and the highest {1}.", outputs[0])
	if target.IsRate() {
		rank, note = target.Margin, p.T("The runs that meet {1} by the most, or come closest to it.", run.Problem.Question.Of)
	}
	runs := slices.DeleteFunc(slices.Clone(run.Runs), func(r Finished) bool { return !target.Includes(r.Outputs) })
	slices.SortStableFunc(runs, func(a, b Finished) int { return cmp.Compare(rank(a.Outputs), rank(b.Outputs)) })
	if len(runs) == 0 {
		return nil
	} else if len(runs) > most && target.IsRate() {
		runs = runs[:most]
	} else if len(runs) > most {
		runs = slices.Delete(runs, most/2, len(runs)-most/2)
	}
	titles, inputs := append([]string{p.runTitle(run.Problem)}, outputs...), run.Problem.Source.Inputs()
	for _, input := range inputs {
		titles = append(titles, titled(input.Name, input.Unit))
	}
	t := table(titles...)
	for _, r := range runs {
		row := []string{either(r.Number > 0, strconv.Itoa(r.Number), p.T("reused"))}
		for _, value := range r.Outputs {
			row = append(row, either(math.IsInf(value, 0), either(value < 0, "-∞", "∞"), words.Digits(value, 4)))
		}
		for j, input := range inputs {
			row = append(row, inputValue(input, r.Inputs[j]))
		}
		t.Rows = append(t.Rows, row)
	}
	return []tables.Block{tables.Heading(p.T("The worst runs")), p.paragraph(note), t}
}

func (p Presenter) failedAttempts(run Journaled) []tables.Block {
	const most = 200
	if len(run.Attempts) == 0 {
		return []tables.Block{tables.Heading(p.T("Faults")), p.paragraph(p.T("The journal records no failed attempt."))}
	}
	t := endsInText(table(p.runTitle(run.Problem), p.T("Cause"), p.T("End of stderr")))
	t.Columns[1].Text = true
	for _, fault := range run.Attempts[:min(len(run.Attempts), most)] {
		t.Rows = append(t.Rows, []string{strconv.Itoa(fault.Row), p.Say(fault.Cause), fault.Stderr})
	}
	return []tables.Block{tables.Heading(p.T("Faults")), t, p.paragraph(when(len(run.Attempts) > most, p.T("These are the first {1}; the journal has all.", count(most))))}
}

// Failed shows the first few faults.
func (p Presenter) Failed(problem study.Problem, faults []Fault) (blocks []tables.Block) {
	const most = 5
	for _, fault := range faults[:min(len(faults), most)] {
		row, cause := strconv.Itoa(fault.Row), p.Say(fault.Cause)
		blocks = append(blocks, tables.Heading(either(problem.Table != nil, p.T("Scenario row {1} failed twice: {2}", row, cause), p.T("Run {1} failed twice: {2}", row, cause))))
		if fault.Stderr != "" {
			blocks = append(blocks, tables.Verbatim(strings.Split(fault.Stderr, "\n")))
		}
	}
	return blocks
}

// Pending says what a journaled run still needs, if anything.
func (p Presenter) Pending(run Journaled) []tables.Block {
	needs := p.T("Round {1} needs {2}.", count(len(run.Rounds)+1), p.simulations(run.Missing))
	switch {
	case run.Untried > 0:
		return append(p.Failed(run.Problem, run.Faults[:1]), p.paragraph(p.T("The first {1} runs all failed in this way, so no more were started. Check the simulator and the names in the target. If only those scenarios are to blame, run the same command again: it tries the others first.", count(len(run.Faults)))))
	case run.Stop == Faulted:
		var rows []string
		for _, fault := range run.Faults {
			rows = append(rows, strconv.Itoa(fault.Row))
		}
		return append(p.Failed(run.Problem, run.Faults), p.paragraph(p.T("Round {1} lacks these: {2}. None is counted as safe, and none is dropped. Run the same command to retry them, or give their outcomes with --results.", count(len(run.Rounds)+1), strings.Join(rows, ", "))))
	case run.Batch != "":
		return []tables.Block{p.paragraph(needs, p.T("Fill in the empty columns of {1}, then run this command again with --results {1}", words.ForShell(run.Batch)))}
	case run.Missing > 0:
		return []tables.Block{p.paragraph(needs, p.T("Add --next FILE to get their scenarios, or a simulator after --."))}
	}
	return nil
}
