package journal

import (
	"errors"
	"slices"

	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
	"github.com/brakerisk/brakerisk/internal/campaign/sim"
	"github.com/brakerisk/brakerisk/internal/words"
)

// Doubts are the signs that the results do not answer the question that was meant.
func (j *Journal) Doubts() (doubts []words.Message) {
	runs := slices.DeleteFunc(slices.Concat(j.Reused, j.order), func(run *Run) bool { return run.Outputs == nil })
	if waived, is := errors.AsType[words.Message](j.Source.Doubt); is {
		doubts = append(doubts, waived)
	}
	for i, o := range j.Source.Question.Outputs {
		if o.Text != "" && !o.Known && len(runs) > 0 && !slices.ContainsFunc(runs, func(run *Run) bool { return run.Outputs[i] == 1 }) {
			doubts = append(doubts, neverSeen(o, runs))
		}
	}
	for _, run := range runs { // an earlier release has let such results in
		shadowed, is := errors.AsType[words.Message](sim.Shadowed(j.Source, run.Run, run.Results))
		if is {
			return append(doubts, shadowed)
		}
	}
	return doubts
}

func neverSeen(o sheet.Output, runs []*Run) words.Message {
	const mostListed = 10
	var seen []string
	for _, run := range runs {
		cell, _ := run.Results.Get(o.Column)
		if len(seen) < mostListed && !slices.Contains(seen, sheet.Quote(cell.Text)) {
			seen = append(seen, sheet.Quote(cell.Text))
		}
	}
	return words.New("no run has had {1} as its {2}, so the word may be misspelt; the runs had: {3}. If the system truly never fails, name the safe word instead, as in 'result!=ok'", sheet.Quote(o.Text), sheet.Quote(o.Column), sheet.List(seen))
}
