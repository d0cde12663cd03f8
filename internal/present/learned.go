package present

import (
	"slices"
	"strconv"

	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

const mostInputsShown = 6

// learned says where the failures lie, and ranks the inputs.
func learned(p Pen, run study.ActiveRun) blocks {
	var list blocks
	switch {
	case run.Regions != nil:
		list = regions(p, run)
	case run.Versus != nil && run.Versus.Examples != nil:
		list = blocks{p.Text("The likeliest of the simulated scenarios that only B fails:"),
			hitTable(p, run, run.Versus.Examples, nil)}
	}
	if run.Likeliest != nil && run.Versus == nil && (run.Regions == nil || run.Details) {
		list = append(list, p.Text("The likeliest hits among the scenarios that were simulated:"),
			hitTable(p, run, run.Likeliest, nil))
	}
	if len(run.Importance) > 1 {
		list = append(list, ranking(p, run))
	}
	if run.Clues != nil {
		list = append(list, p.Text("The models also learned from other outputs, which show whether a condition is met: {1}.",
			p.List(run.Clues)))
	}
	if list == nil {
		return nil
	}
	return append(blocks{p.Heading("What was learned")}, list...)
}

func regions(p Pen, run study.ActiveRun) blocks {
	t := p.Table("Region", "Of the risk", "Adds", "Of the scenarios")
	var examples []study.Simulated
	var tested []int
	for _, r := range run.Regions {
		t.Add(r.Condition, percent(r.ShareOfRisk), percent(r.Adds), words.Percentage(r.ShareOfScenarios, 2))
		examples = append(examples, r.Example)
		for _, test := range r.Tests {
			tested = append(tested, test.Input)
		}
	}
	where := blocks{t}
	if !t.Fits() {
		where = nil
		for _, row := range t.Rows {
			where = append(where, p.Text("{1}: {2} of the risk, in {4} of the scenarios. It adds {3}.", row...))
		}
	}
	return slices.Concat(blocks{p.Paragraph(p.T("Where it fails. These regions and their shares are the model's, and have no interval."),
		p.T("What a region adds is the share of the risk that lies in it, and in none before it."))}, where,
		blocks{p.Text("A simulated hit in each:"), hitTable(p, run, examples, tested)})
}

// ranked lists the inputs that matter, the most influential first.
func ranked(run study.ActiveRun) (places []int) {
	const negligible = 0.005
	for i, input := range run.Importance {
		if i < mostInputsShown && (i < 2 || input.Share >= negligible) {
			places = append(places, input.Place)
		}
	}
	return places
}

func ranking(p Pen, run study.ActiveRun) tables.Paragraph {
	whole := func(share float64) string { return strconv.FormatFloat(100*share, 'f', 0, 64) }
	var parts []string
	shown, rest := len(ranked(run)), 0.0
	for i, input := range run.Importance {
		if i < shown {
			parts = append(parts, Name(p, run.Problem, input.Input)+" "+whole(input.Share)+"%")
		} else {
			rest += input.Share
		}
	}
	return p.Paragraph(p.T("How much each input matters, by the model: {1}.", p.List(parts)),
		p.If(shown < len(run.Importance), "All others together: {1}%.", whole(rest)),
		p.T("Each share is the effect of drawing that input anew, scaled so that all sum to 100%. They ignore any correlation between inputs."))
}

// hitTable shows as many of the inputs as fit, starting with the given ones, and then the outputs.
func hitTable(p Pen, run study.ActiveRun, hits []study.Simulated, first []int) (t tables.Table) {
	inputs := run.Source.Inputs()
	add := func(title string, cell func(study.Simulated) string) {
		t.Columns = append(t.Columns, tables.Column{Title: title})
		for i, hit := range hits {
			t.Rows[i] = append(t.Rows[i], cell(hit))
		}
	}
	t.Rows = make([][]string, len(hits))
	if hits[0].Row > 0 {
		add(p.T("Row"), func(hit study.Simulated) string { return strconv.Itoa(hit.Row) })
	}
	places := slices.Concat(first, ranked(run))
	for j := 0; run.Importance == nil && j < min(len(inputs), mostInputsShown); j++ {
		places = append(places, j)
	}
	for k, j := range places {
		if slices.Index(places, j) == k {
			add(words.Titled(Name(p, run.Problem, inputs[j].Name), inputs[j].Unit), func(hit study.Simulated) string {
				return InputValue(inputs[j], hit.Inputs[j])
			})
		}
	}
	last := len(t.Columns) - 1
	for j, name := range run.Question.Outputs {
		add(words.Titled(name, when(run.OnTheRoad(), "m")), func(hit study.Simulated) string {
			return OutputValue(hit.Outputs[j], 3)
		})
	}
	for ; !t.Fits() && last > 1; last-- {
		t = t.Without(last)
	}
	return t
}

// regionOutlines draws each region on a map. Tests of other inputs cannot be seen there.
func regionOutlines(p Pen, run study.ActiveRun, m study.Map) (outlines []tables.Series) {
	for k, r := range run.Regions {
		left, right := extent(r, m.X)
		bottom, top := extent(r, m.Y)
		corners := []tables.Point{{X: left, Y: bottom}, {X: right, Y: bottom}, {X: right, Y: top}, {X: left, Y: top},
			{X: left, Y: bottom}}
		outlines = append(outlines,
			tables.Series{Label: p.If(k == 0, "where the risk lies"), Look: tables.Green, Points: corners})
	}
	return outlines
}

func extent(r study.Region, band study.Band) (from, to float64) {
	from, to = band.From, band.To
	for _, test := range r.Tests {
		switch {
		case test.Input != band.Input:
		case test.Comparison == estimand.Above:
			from = min(max(test.Value, from), to)
		case test.Comparison == estimand.Below:
			to = max(min(test.Value, to), from)
		case test.Comparison == estimand.Equal:
			from, to = test.Value-0.5, test.Value+0.5
		}
	}
	return from, to
}
