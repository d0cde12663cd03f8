package cli

import (
	"cmp"
	"context"
	"runtime/debug"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
)

// problemFlags choose what active and repeat work on.
type problemFlags struct {
	*command
	asked   sheet.Asked
	format  sheet.Format
	decimal string
	source  *sheet.Source // once it is loaded; nil for a built-in problem with its own question
}

var kinds = []sheet.Kind{sheet.Mean, sheet.Total, sheet.Rate, sheet.Ratio, sheet.Slope}

func (c *command) offerProblem() *problemFlags {
	p, flags := &problemFlags{command: c}, c.Flags()
	c.offerNames(&p.asked.Inputs, "inputs", c.T("the `COLS` that are known before a simulation; of a space, those that the model may use"))
	c.offerNames(&p.asked.Categorical, "categorical", c.T("the `COLS` among them whose numbers are only labels"))
	c.offerOnce(&p.asked.Weight, "weight", c.T("the `COL` of exposure weights (default: equal)"))
	c.offerOnce(&p.asked.Of, string(sheet.Mean), c.T("target: the weighted mean of `COL`"))
	c.offerOnce(&p.asked.Of, string(sheet.Total), c.T("target: the weighted sum of `COL`"))
	c.offerOnce(&p.asked.Of, string(sheet.Rate), c.T("target: how often `CONDITION` holds, as in 'margin<0 or kind==cut_in'"))
	c.offerOnce(&p.asked.Of, string(sheet.Ratio), c.T("target: one total over another, `A/B`"))
	c.offerOnce(&p.asked.Of, string(sheet.Slope), c.T("target: the regression slope, `Y~X`"))
	c.offerOnce(&p.asked.Versus, "versus", c.T("with --rate: the `CONDITION` under which a second system fails, in the same runs"))
	c.offerOnce(&p.asked.Among, "among", c.T("only the scenarios that meet `CONDITION`"))
	flags.StringVar(&p.format.Sheet, "sheet", "", c.T("the `NAME` of a workbook's sheet (default: the one with the columns)"))
	flags.StringVar(&p.format.Encoding, "encoding", "", c.T("the `NAME` of a text file's encoding, such as gbk (default: UTF-8)"))
	flags.StringVar(&p.decimal, "decimal", "", c.T("the decimal `MARK`, point or comma, if the other parts thousands"))
	c.RegisterFlagCompletionFunc("decimal", cobra.FixedCompletions(decimals, cobra.ShellCompDirectiveNoFileComp))
	return p
}

var decimals = []string{string(sheet.Point), string(sheet.Comma)}

// load builds the problem, with no simulator unless it is labelled: it holds the outcomes.
func (p *problemFlags) load(ctx context.Context, paths []string, labelled bool) (study.Problem, error) {
	if err := p.check(paths); err != nil {
		return study.Problem{}, err
	}
	if len(paths) == 1 {
		p.settings.Problem = ""
	}
	err := p.withdraw(p.settings.Problem.Unused()...)
	switch {
	case err != nil:
	case len(paths) == 1:
		p.source, err = p.open(ctx, paths[0], labelled)
	case p.settings.Problem == settings.AEB:
		p.source, err = p.aeb()
	default:
		return study.BuiltIn(p.settings), nil
	}
	if err != nil {
		return study.Problem{}, err
	}
	problem := p.pose()
	if labelled {
		problem.Simulate = p.source.LookUp
		problem = problem.WithCensus(ctx)
	}
	if len(paths) == 0 {
		problem = problem.AsBuiltIn(settings.AEB)
	}
	return problem, nil
}

// check refuses flags that do not go together, and settles the target's kind.
func (p *problemFlags) check(paths []string) error {
	if len(paths) > 1 {
		return words.New("{1} takes one table or space; got also {2} (a simulator goes after --)", p.Name(), strconv.Quote(paths[1]))
	}
	for _, kind := range kinds {
		if p.has(string(kind)) && p.asked.Kind != "" {
			return words.New("--{1} and --{2} are two targets; give one", string(p.asked.Kind), string(kind))
		} else if p.has(string(kind)) {
			p.asked.Kind = kind
		}
	}
	if p.has("decimal") {
		i, err := settings.Choose("decimal", decimals, p.decimal)
		if err != nil {
			return err
		}
		p.format.Decimal = sheet.Decimal(decimals[i])
	}
	if _, err := sheet.Decode(nil, p.format.Encoding); err != nil {
		return err
	}
	if len(paths) == 1 && p.has("problem") {
		return words.New("--problem and a file are two problems; give one")
	} else if len(paths) == 1 {
		return cmp.Or(keepApart("output", p.output.path, paths...), keepApart("export", p.output.export, paths...))
	}
	for _, name := range []string{"inputs", "categorical", "weight", "versus", "among", string(p.asked.Kind)} {
		if p.has(name) && p.settings.Problem != settings.AEB {
			return words.New("--{1} needs a table, a space, or --problem aeb", name)
		}
	}
	for _, name := range []string{"sheet", "encoding", "decimal"} {
		if p.has(name) {
			return words.New("--{1} needs a file to read", name)
		}
	}
	return nil
}

// keepApart keeps the file of a flag from being written over another.
func keepApart(flag, path string, others ...string) error {
	for _, other := range others {
		if sameFile(path, other) {
			return words.New("--{1} would overwrite {2}; choose another file", flag, other)
		}
	}
	return nil
}

func (p *problemFlags) open(ctx context.Context, path string, labelled bool) (*sheet.Source, error) {
	switch {
	case labelled && sheet.IsSpace(path) && p.Name() == "repeat":
		return nil, words.New("a space holds no outcomes; give a simulator after --")
	case labelled && sheet.IsSpace(path):
		return nil, words.New("a space holds no outcomes; give a simulator after --, or take batches with --next FILE")
	case sheet.IsSpace(path):
		return sheet.OpenSpace(path, p.format.Encoding, p.asked)
	case labelled && p.has("sheet") && !sheet.IsWorkbook(path):
		return nil, words.New("--sheet needs a workbook, whose name ends in .xlsx")
	}
	// Every line read is garbage at once, and so is every round's view of a large
	// table. Collecting sooner keeps that from doubling the memory.
	usual := debug.SetGCPercent(25)
	source, err := sheet.Table{Format: p.format, Labelled: labelled, Keep: p.output.export != ""}.Open(ctx, path, p.asked)
	if err != nil || len(source.Table.Mass) < 200_000 {
		debug.SetGCPercent(usual)
	}
	return source, err
}

// aeb takes what the user left open from the study's own question: the mean
// reduction of the impact speed, among the scenarios that crash without AEB.
func (p *problemFlags) aeb() (*sheet.Source, error) {
	var columns []sheet.Column
	for _, c := range study.AEBColumns(p.settings) {
		columns = append(columns, sheet.Column{Name: c.Name, Unit: c.Unit, Values: c.Values})
	}
	a := p.asked
	if a.Weight = cmp.Or(a.Weight, "weight"); a.Inputs == nil {
		a.Inputs = []string{"speed", "distance", "deceleration", "glance"}
	}
	if a.Kind == "" && a.Versus == "" {
		a.Kind, a.Of, a.Among = sheet.Mean, "reduction", cmp.Or(a.Among, "impact>0")
	}
	return sheet.FromColumns(string(settings.AEB), columns, a)
}

// pose makes a problem of the source, and enters its question among the settings of the JSON.
func (p *problemFlags) pose() study.Problem {
	s, q := p.source, p.source.Question
	question := study.Question{Kind: string(q.Kind), Of: q.Of, Versus: q.Versus, Among: q.Among, Weight: q.Weight, Unit: s.Unit}
	for _, output := range q.Outputs {
		question.Outputs = append(question.Outputs, output.Name())
	}
	inputs := q.Inputs
	if p.asked.Inputs != nil {
		inputs = p.asked.Inputs
	}
	p.output.extra = []jsonField{textField("problem", s.Name), textField("inputs", inputs), textField("categorical", q.Categorical),
		textField("weight", q.Weight), textField(string(q.Kind), q.Of), textField("versus", q.Versus), textField("among", q.Among)}
	if s.Table != nil {
		problem := study.OnTable(s.Name, *s.Table, question, s.Target)
		problem.Hidden = s.Hidden
		return problem
	}
	problem := study.OnSpace(s.Name, *s.Space, question, s.Target, s.Within)
	problem.Learned = s.Learned
	return problem
}
