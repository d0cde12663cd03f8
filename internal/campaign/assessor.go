package campaign

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/internal/campaign/journal"
	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// simulator gives the command, and the checksum of each file that it names, as sha256sum writes them.
func simulator(p Pen, run Result) (list blocks) {
	var checksums tables.Verbatim
	for _, file := range run.record.Simulator.Files {
		if file.SHA256 != "" {
			checksums = append(checksums, file.SHA256+"  "+file.Name)
		}
	}
	if run.record.Simulator.Command != nil {
		list = blocks{p.Text("The simulator:"), tables.Verbatim{strings.Join(run.record.Simulator.Command, " ")}}
	}
	if checksums != nil {
		list = append(list, p.Text("The files that it names (SHA-256):"), checksums)
	}
	return list
}

// definition gives a space in full.
func definition(p Pen, run Result) blocks {
	if run.Space == nil {
		return nil
	}
	inputs := p.Table("Input", "Distribution").EndingInText()
	for j, input := range run.Space.Inputs {
		inputs.Add(words.Titled(input.Name, input.Unit), run.record.Source.Definition.Distributions[j])
	}
	list := blocks{p.Heading("The space in full"), inputs}
	correlations := run.record.Source.Definition.Correlations
	if correlations == nil {
		return append(list, p.Text("The inputs are independent."))
	}
	pairs := p.Table("Inputs", "Correlation")
	for _, c := range correlations {
		pairs.Add(p.List([]string{c.First, c.Second}), exact(c.Rho))
	}
	return append(list, pairs,
		p.Text("A correlation is that of the two inputs' normal scores. Every other pair has 0."))
}

func runTitle(p Pen, problem study.Problem) string {
	return either(problem.Table != nil, p.T("Row"), p.T("Run"))
}

func runName(p Pen, number int) string {
	return either(number > 0, strconv.Itoa(number), p.T("reused"))
}

// Corrected lists the corrections, if there are any.
func (run Result) Corrected(p Pen) blocks {
	if run.Kept == nil || run.Corrections == nil {
		return nil
	}
	t := tables.NewTable(runTitle(p, run.Problem), p.T("Output"), p.T("Old value"), p.T("New value"))
	for _, c := range run.Corrections {
		for i, old := range c.Old {
			t.Add(runName(p, c.Row), old.Name, old.String(), c.New[i].String())
		}
	}
	return blocks{p.Heading("Corrections"), t}
}

// worstRuns goes by a rate's margin. For another target it cannot know which
// end is the bad one, and shows both.
func worstRuns(p Pen, run Result) blocks {
	const most = 10
	target, outputs := run.Target, run.Question.Outputs
	rank := estimand.Quantity{Output: target.Quantities[0].Output}.Of
	note := p.T("The runs with the lowest and the highest {1}.", outputs[0])
	if target.IsRate() {
		rank, note = target.Margin, p.T("The runs that meet {1} by the most, or come closest to it.", run.Question.Of)
	}
	runs := slices.DeleteFunc(slices.Concat(run.record.Reused, run.record.Runs()), func(r *journal.Run) bool {
		return r.Outputs == nil || !target.Includes(r.Outputs)
	})
	slices.SortStableFunc(runs, func(a, b *journal.Run) int { return cmp.Compare(rank(a.Outputs), rank(b.Outputs)) })
	if len(runs) == 0 {
		return nil
	} else if len(runs) > most && target.IsRate() {
		runs = runs[:most]
	} else if len(runs) > most {
		runs = slices.Delete(runs, most/2, len(runs)-most/2)
	}
	titles, inputs := append([]string{runTitle(p, run.Problem)}, outputs...), run.Source.Inputs()
	for _, input := range inputs {
		titles = append(titles, words.Titled(input.Name, input.Unit))
	}
	t := tables.NewTable(titles...)
	for _, r := range runs {
		row := []string{runName(p, r.Number)}
		for _, value := range r.Outputs {
			row = append(row, present.OutputValue(value, 4))
		}
		for j, input := range inputs {
			row = append(row, present.InputValue(input, r.Inputs[j]))
		}
		t.Add(row...)
	}
	return blocks{p.Heading("The worst runs"), p.Paragraph(note), t}
}

func failedAttempts(p Pen, run Result) blocks {
	const most = 200
	if len(run.Attempts) == 0 {
		return blocks{p.Heading("Faults"), p.Text("The journal records no failed attempt.")}
	}
	t := tables.NewTable(runTitle(p, run.Problem), p.T("Cause"), p.T("End of stderr")).EndingInText()
	t.Columns[1].Text = true
	for _, fault := range run.Attempts[:min(len(run.Attempts), most)] {
		t.Add(strconv.Itoa(fault.Row), p.Say(fault.Reason()), fault.Stderr)
	}
	return blocks{p.Heading("Faults"), t,
		p.Paragraph(p.If(len(run.Attempts) > most, "These are the first {1}; the journal has all.", count(most)))}
}
