package campaign

import (
	"cmp"
	"context"
	"runtime/debug"

	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
)

// load reads the table or the space. A built-in problem with its own question has no source.
func (c *campaign) load(ctx context.Context) (err error) {
	const usualGarbage, leastGarbage, largeTable = 100, 25, 200_000 // the first two in percent
	if c.Path != "" {                                               // a user's study may keep much
		debug.SetGCPercent(usualGarbage)
	}
	switch {
	case c.Columns != nil:
		c.source, err = sheet.FromColumns(c.BuiltIn.Name, c.Columns, completed(c.Asked, c.BuiltIn.Question))
	case c.Path == "":
	case sheet.IsSpace(c.Path) && !c.IsKept():
		return words.New("a space holds no outcomes; give a simulator after --, or take batches with --next FILE")
	case sheet.IsSpace(c.Path):
		c.source, err = sheet.OpenSpace(c.Path, c.Format.Encoding, c.Asked)
	case c.Format.Sheet != "" && !sheet.IsWorkbook(c.Path) && !c.IsKept():
		return words.New("--sheet needs a workbook, whose name ends in .xlsx")
	default:
		// Every line read is garbage at once, and so is every round's view of a large
		// table. Collecting sooner keeps that from doubling the memory.
		debug.SetGCPercent(leastGarbage)
		table := sheet.Table{Format: c.Format, Labelled: !c.IsKept(), Keep: c.Export != ""}
		c.source, err = table.Open(ctx, c.Path, c.Asked)
		if err != nil || len(c.source.Table.Mass) < largeTable {
			debug.SetGCPercent(usualGarbage)
		}
	}
	return err
}

// completed takes what the user has left open from the usual question.
func completed(a sheet.Asked, usual study.Question) sheet.Asked {
	a.Weight = cmp.Or(a.Weight, usual.Weight)
	if a.Inputs == nil {
		a.Inputs = usual.Inputs
	}
	if a.Kind == "" && a.Versus == "" {
		a.Kind, a.Of, a.Among = sheet.Kind(usual.Kind), usual.Of, cmp.Or(a.Among, usual.Among)
	}
	return a
}

// pose makes a problem of the source. It has no simulator, unless it holds its outcomes.
func (c *campaign) pose() (p study.Problem) {
	s := c.source
	if s == nil {
		return c.BuiltIn
	}
	q := s.Question
	question := study.Question{Inputs: q.Inputs, Categorical: q.Categorical,
		Kind: string(q.Kind), Of: q.Of, Versus: q.Versus, Among: q.Among, Weight: q.Weight, Unit: s.Unit}
	if c.Asked.Inputs != nil {
		question.Inputs = c.Asked.Inputs
	}
	for _, output := range q.Outputs {
		question.Outputs = append(question.Outputs, output.Name())
	}
	if s.Space != nil {
		p = study.OnSpace(s.Name, *s.Space, question, s.Target, s.Within)
		p.Learned = s.Learned
		return p
	}
	p = study.OnTable(s.Name, *s.Table, question, s.Target)
	p.About = []words.Message{
		words.New("Rows that the workbook hides, as a filter does, count too: {1}. Use --among to leave rows out.",
			words.Count(s.Hidden)).If(s.Hidden > 0),
	}
	if c.record == nil {
		p = p.WithOutcomes(s.Outcomes)
	}
	if c.Columns != nil {
		p = p.AsBuiltIn(c.BuiltIn.About)
	}
	return p
}
