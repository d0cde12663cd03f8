package campaign

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/brakerisk/brakerisk/internal/campaign/journal"
	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
	"github.com/brakerisk/brakerisk/internal/search"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// A study may change these flags as it goes. The second list is about its own target.
var (
	generalFlags = []string{"budget", "variance", "whole-table"}
	targetFlags  = []string{"limit", "range", "precision", "smooth"}
)

// ending is what the journal must be told of a result, for Review to give it again.
func (c *campaign) ending(r Result) journal.Ending {
	e := journal.Ending{Stop: r.Stop, Rechecked: r.Rechecked, NoRecheck: c.NoRecheck, Extent: c.source.Extent()}
	for _, name := range slices.Concat(generalFlags, targetFlags) {
		e.Flags = append(e.Flags, sheet.Field{Name: name, Cell: sheet.Cell{Text: c.List().Named(name).Get(), Quoted: true}})
	}
	return e
}

// Review gives the result of a study from its journal alone, or answers a second question from its runs.
func Review(ctx context.Context, spec Spec) (r Result, err error) {
	c := &campaign{Spec: spec}
	alone, err := journal.Read(c.Journal)
	if err != nil {
		return r, err
	}
	second, err := alone.Ask(c.Asked)
	if err == nil {
		err = c.recall(alone, second)
	}
	if err != nil {
		return r, err
	}
	c.record, c.source = alone.Journal, alone.Source
	s := c.keptStudy()
	s.SecondQuestion, s.Terse = second, second || s.Table != nil
	table, isTable := s.Source.(*search.Table)
	if isTable {
		table.StandFor(alone.Recorded.Size, alone.Recorded.Heaviest)
	}
	r.ActiveRun, err = s.RunActive(ctx)
	r.Kept = c.describe(err)
	if err != nil && r.Stop != study.Waiting && r.Stop != study.Faulted {
		return r, err
	}
	r.Kept.Journal, r.SHA256, r.Doubts = c.Journal, alone.SHA256, alone.Mixed()
	err = c.gate(ctx, &r)
	if alone.Ending != nil && !second && r.unchecked {
		r.Rechecked, r.unchecked = alone.Ending.Rechecked, alone.Ending.Rechecked == 0
	}
	if second { // no more runs would be aimed at it
		r.Provable = nil
	}
	if second && r.Limit != nil && r.Limit.MoreRuns != 0 {
		r.Limit.MoreRuns = math.NaN()
	}
	return r, err
}

// recall takes the settings from the journal, but for those that were given.
func (c *campaign) recall(alone journal.Alone, second bool) error {
	flags, list := alone.Flags(), c.List()
	c.Budget = alone.Draws()
	for _, name := range slices.Concat(generalFlags, targetFlags) {
		cell, _ := cmp.Or(alone.Ending, &journal.Ending{}).Flags.Get(name)
		if !slices.Contains(c.Given, name) && !(second && slices.Contains(targetFlags, name)) {
			flags = append(flags, sheet.Field{Name: name, Cell: cell})
		}
	}
	for _, f := range flags {
		if f.Text == "" {
			continue
		}
		err := list.Named(f.Name).Set(f.Text)
		if err != nil {
			return words.New("{1}: {0}", c.Journal).Because(err)
		}
	}
	if c.Methods[0].InRounds() { // so that no round is planned
		c.Budget = min(c.Budget, alone.Draws())
	}
	if !c.Methods[0].HasGuards() {
		c.Explore = math.NaN()
	}
	return c.Resolve(nil)
}

// aboutSecond stands beside the answer to a second question.
func aboutSecond(p Pen, run Result) string {
	first, among := run.record.Study, run.Question.Among
	return words.When(run.SecondQuestion, p.Join(
		p.T("This is a second question: the draws were aimed at {1}.", "--"+string(first.Target)+" "+words.ForShell(first.Of)+
			words.When(first.Among != "", " --among "+words.ForShell(first.Among))),
		either(among == "", p.T("It is about all scenarios."), p.T("It is about only the scenarios with {1}.", among)),
		p.If(run.Limit == nil, "It has no verdict unless you give it a --limit."),
		p.If(!run.IsExact(), "So the answer is rough; for a sharper one, start a study with --reuse."),
		p.T("A 95% holds for one question that was chosen before the results were seen. Of 20 questions, about one may get a wrong answer, and to pick the best of many proves nothing.")))
}

// aboutJournal says what a report from the journal alone rests on, and what it lacks.
func aboutJournal(p Pen, run Result) blocks {
	if run.SHA256 == "" {
		return nil
	}
	j := run.record
	version, onTable := j.Study.Version, run.Table != nil
	const withFresh, withFiles = 4, 3 // the first versions that have them
	return blocks{p.Text("The journal's SHA-256:"), tables.Verbatim{run.SHA256},
		p.Paragraph(p.T("This report is from the journal alone, and no run was made for it. It cannot show that the results came from the simulator, nor that the scenarios are those of real traffic. Nor can it show that nobody has rewritten the journal: compare its SHA-256 with one that was noted when the study ended."),
			p.If(onTable, "The journal holds only the rows that were simulated. So this report has no regions, no ranking of the inputs, and no warning of a level that no run had. Among hits of equal weight, it may list others than the study did.")),
		p.Paragraph(p.If(j.Ending == nil, "A journal of version {1} does not record how its study ended. It lacks the units, and any --limit, --range, --smooth or --whole-table: give those here. It may have been cut off between two rounds.",
			strconv.Itoa(version)),
			p.If(j.Ending == nil && j.Study.Weight != "", "It lacks the weights of the other rows, so a verdict needs --whole-table."),
			p.If(version < withFresh && !onTable, "Its version has no draws straight from the distributions, so those rounds prove no upper end."),
			p.If(version < withFiles, "Its version has no checksums of the simulator's files."),
			p.If(version == 1, "Version 1 holds no scenarios, and only the outputs that the target reads."))}
}
