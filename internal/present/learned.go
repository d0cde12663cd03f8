package present

import (
	"math"
	"slices"
	"strconv"

	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

const mostInputsShown = 6

// learned says where the failures lie, and ranks the inputs.
func (p Presenter) learned(run study.ActiveRun) []tables.Block {
	var list []tables.Block
	switch {
	case run.Regions != nil:
		list = p.regions(run)
	case run.Versus != nil && run.Versus.Examples != nil:
		list = blocks(p.paragraph(p.T("The likeliest of the simulated scenarios that only B fails:")), p.hits(run, run.Versus.Examples, nil))
	}
	if run.Likeliest != nil && run.Versus == nil && (run.Regions == nil || p.Settings.Details) {
		list = append(list, p.paragraph(p.T("The likeliest hits among the scenarios that were simulated:")), p.hits(run, run.Likeliest, nil))
	}
	if len(run.Importance) > 1 {
		list = append(list, p.ranking(run))
	}
	if list == nil {
		return nil
	}
	return append(blocks(tables.Heading(p.T("What was learned"))), list...)
}

func (p Presenter) regions(run study.ActiveRun) []tables.Block {
	t := table(p.T("Region"), p.T("Of the risk"), p.T("Of the scenarios"))
	var examples []study.Simulated
	var tested []int
	for _, r := range run.Regions {
		t.Rows = append(t.Rows, []string{r.Condition, percent(r.ShareOfRisk), words.Percentage(r.ShareOfScenarios, 2)})
		examples = append(examples, r.Example)
		for _, test := range r.Tests {
			tested = append(tested, test.Input)
		}
	}
	where := blocks(t)
	if !t.Fits() {
		where = nil
		for _, row := range t.Rows {
			where = append(where, p.paragraph(p.T("{1}: {2} of the risk, in {3} of the scenarios.", row...)))
		}
	}
	return slices.Concat(blocks(p.paragraph(p.T("Where it fails. These regions and their shares are the model's, and have no interval."))), where,
		blocks(p.paragraph(p.T("A simulated hit in each:")), p.hits(run, examples, tested)))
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

func (p Presenter) ranking(run study.ActiveRun) tables.Paragraph {
	whole := func(share float64) string { return strconv.FormatFloat(100*share, 'f', 0, 64) }
	var parts []string
	shown, rest := len(ranked(run)), 0.0
	for i, input := range run.Importance {
		if i < shown {
			parts = append(parts, p.name(run.Problem, input.Input)+" "+whole(input.Share)+"%")
		} else {
			rest += input.Share
		}
	}
	return p.paragraph(p.T("How much each input matters, by the model: {1}.", p.List(parts)),
		when(shown < len(run.Importance), p.T("All others together: {1}%.", whole(rest))),
		p.T("Each share is the effect of drawing that input anew, scaled so that all sum to 100%. They ignore any correlation between inputs."))
}

// hits shows as many of the inputs as fit, starting with the given ones, and then the outputs.
func (p Presenter) hits(run study.ActiveRun, hits []study.Simulated, first []int) (t tables.Table) {
	inputs := run.Problem.Source.Inputs()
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
			add(titled(p.name(run.Problem, inputs[j].Name), inputs[j].Unit), func(hit study.Simulated) string { return inputValue(inputs[j], hit.Inputs[j]) })
		}
	}
	last := len(t.Columns) - 1
	for j, name := range run.Problem.Question.Outputs {
		add(titled(name, when(run.Problem.OnTheRoad(), "m")), func(hit study.Simulated) string {
			if math.IsInf(hit.Outputs[j], 0) {
				return either(hit.Outputs[j] > 0, "∞", "-∞")
			}
			return words.Digits(hit.Outputs[j], 3)
		})
	}
	for ; !t.Fits() && last > 1; last-- {
		t = without(t, last)
	}
	return t
}

// regionOutlines draws each region on a map. Tests of other inputs cannot be seen there.
func (p Presenter) regionOutlines(run study.ActiveRun, m study.Map) (outlines []tables.Series) {
	for k, r := range run.Regions {
		left, right := extent(r, m.X)
		bottom, top := extent(r, m.Y)
		corners := []tables.Point{{X: left, Y: bottom}, {X: right, Y: bottom}, {X: right, Y: top}, {X: left, Y: top}, {X: left, Y: bottom}}
		outlines = append(outlines, tables.Series{Label: when(k == 0, p.T("where it fails")), Look: tables.Green, Points: corners})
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
