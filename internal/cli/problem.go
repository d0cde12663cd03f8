package cli

import (
	"context"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/brakerisk/brakerisk/internal/dataset"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
)

// problemFlags choose what active and repeat work on.
type problemFlags struct {
	*command
	builtIn string
	asked   dataset.Asked
}

var targetFlags = []struct {
	kind dataset.Kind
	help string
}{
	{dataset.Mean, "target: the weighted mean of `COL`"},
	{dataset.Total, "target: the weighted sum of `COL`"},
	{dataset.Rate, "target: how often `CONDITION` holds, as in 'margin<0'"},
	{dataset.Ratio, "target: one total over another, `A/B`"},
	{dataset.Slope, "target: the regression slope, `Y~X`"},
}

func (c *command) offerProblem() *problemFlags {
	p, flags := &problemFlags{command: c}, c.Flags()
	flags.StringVar(&p.builtIn, "problem", "braking", "the `NAME` of a built-in problem: braking, aeb")
	c.RegisterFlagCompletionFunc("problem", cobra.FixedCompletions([]string{"braking", study.AEBName}, cobra.ShellCompDirectiveNoFileComp))
	flags.StringSliceVar(&p.asked.Inputs, "inputs", nil, "the `COLS` that are known before a simulation")
	flags.StringSliceVar(&p.asked.Categorical, "categorical", nil, "the `COLS` among them whose numbers are only labels")
	c.offerOnce(&p.asked.Weight, "weight", "the `COL` of exposure weights (default: equal)")
	for _, target := range targetFlags {
		c.offerOnce(&p.asked.Of, string(target.kind), target.help)
	}
	c.offerOnce(&p.asked.Among, "among", "only the scenarios that meet `CONDITION`")
	return p
}

// load builds the problem. A table is labelled unless the user's simulator
// gives its outcomes.
func (p *problemFlags) load(ctx context.Context, paths []string, labelled bool) (study.Problem, error) {
	if len(paths) > 1 {
		return study.Problem{}, words.New("{1} takes one table; got also {2} (a simulator goes after --)", p.Name(), strconv.Quote(paths[1]))
	}
	for _, target := range targetFlags {
		if name := string(target.kind); p.has(name) && p.asked.Kind != "" {
			return study.Problem{}, words.New("--{1} and --{2} are two targets; give one", string(p.asked.Kind), name)
		} else if p.has(name) {
			p.asked.Kind = target.kind
		}
	}
	builtIn, err := study.Choose("problem", []string{"braking", study.AEBName}, p.builtIn)
	switch {
	case err != nil:
		return study.Problem{}, err
	case len(paths) == 1 && p.has("problem"):
		return study.Problem{}, words.New("--problem and a table are two problems; give one")
	case len(paths) == 1:
		if sameFile(p.output.path, paths[0]) {
			return study.Problem{}, words.New("--{1} would overwrite {2}; choose another file", "output", paths[0])
		}
		return p.table(paths[0], append(slices.Clip(braking), study.Scenarios), func(q dataset.Question) (*dataset.Table, error) {
			return dataset.Open(ctx, paths[0], q, labelled)
		})
	case builtIn == 1:
		p.asked = study.AEBQuestion(p.asked)
		return p.table(study.AEBName, slices.Concat(study.PriorSettings, study.ProposalSettings), func(q dataset.Question) (*dataset.Table, error) {
			return dataset.FromColumns(study.AEBName, study.AEBColumns(p.settings), q)
		})
	}
	for _, name := range []string{"inputs", "categorical", "weight", "among", string(p.asked.Kind)} {
		if p.has(name) {
			return study.Problem{}, words.New("--{1} needs a table, or --problem aeb", name)
		}
	}
	p.output.extra = []jsonField{textField("problem", "braking")}
	return study.Braking(p.settings), p.withdraw(study.Scenarios)
}

func (p *problemFlags) table(name string, unused []study.Setting, open func(dataset.Question) (*dataset.Table, error)) (study.Problem, error) {
	if err := p.withdraw(unused...); err != nil {
		return study.Problem{}, err
	}
	q, err := p.asked.Parse()
	if err != nil {
		return study.Problem{}, err
	}
	table, err := open(q)
	if err != nil {
		return study.Problem{}, err
	}
	p.output.extra = []jsonField{textField("problem", name), textField("inputs", q.Inputs), textField("categorical", q.Categorical),
		textField("weight", q.Weight), textField(string(q.Kind), q.Of), textField("among", q.Among)}
	return study.OnTable(table)
}
