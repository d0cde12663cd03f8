package study

import (
	"cmp"
	"slices"
	"strings"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/internal/search"
	"github.com/brakerisk/brakerisk/internal/words"
)

// Check refuses settings that the problem or a method cannot work with. draws names
// the setting that gave Samples.
func (s *Study) Check(draws string) error {
	for _, m := range s.Methods {
		switch {
		case !m.applies(&s.Problem):
			return s.refuse(m, s.Applicable())
		case s.Samples < m.least && s.Table == nil:
			return words.New("--{1} must be at least {2} for {3}", draws, words.Count(m.least), m.Name)
		case !m.InRounds() && s.Table != nil && s.Samples > active.MostBudget:
			return tooMany(draws)
		}
	}
	if slices.ContainsFunc(s.Methods, (*Method).InRounds) {
		return cmp.Or(s.checkProof(), s.checkRounds())
	}
	return s.checkProof()
}

func (s *Study) refuse(m *Method, allowed []*Method) error {
	if s.Table != nil && m.onTables.Template != "" {
		return m.onTables
	}
	return words.New("--methods {1} does not apply to this problem; use {2}", m.Name,
		strings.Join(Names(allowed), ", "))
}

func tooMany(flag string) error {
	return words.New("--{1} must be at most {2} for active sampling and on tables", flag,
		words.Count(active.MostBudget))
}

// checkRounds has the limits of a run that keeps every draw.
func (s *Study) checkRounds() error {
	budget := s.Budget
	if slices.Equal(s.Methods, []*Method{Active}) { // it ends when the rows do
		budget = min(budget, s.Source.Size())
	}
	switch {
	case budget > active.MostBudget:
		return tooMany("budget")
	case s.Batch > 0 && budget/s.Batch > mostRounds:
		return words.New("--batch must be at least {1} at this budget: a run has at most {2} rounds",
			words.Count(budget/mostRounds+1), words.Count(mostRounds))
	case s.isReckless() && !s.BuiltIn:
		return words.New("--inflate must be at least 1, and --explore at least 0.001; less is a mistake, and only the built-in problems may show it")
	}
	return nil
}

// checkProof refuses a range or a limit that does not suit the target.
func (s *Study) checkProof() error {
	space, isSpace := s.Source.(*search.Space)
	switch {
	case s.hasRange() && !s.Target.NeedsRange():
		return words.New("--range applies only to --mean and --total")
	case s.WholeTable && isSpace:
		return words.New("--whole-table applies only to a table; a space has no error of its own")
	case s.Limit == nil:
	case !s.Methods[0].InRounds():
		return words.New("--limit needs a method that works in rounds; use --methods active")
	case s.Target.IsRate() && !(0 < *s.Limit && *s.Limit < 1):
		return words.New("--limit of a rate must lie between 0% and 100%, such as 1e-3 or 0.1%; got {1}",
			words.Exact(*s.Limit))
	case !s.Target.HasProof():
		return words.New("--limit cannot be proved of a ratio or a slope; leave it out, or ask for a --rate or a --mean")
	case s.Target.NeedsRange() && !s.hasRange() && !s.BuiltIn:
		return words.New("--limit of a mean or a total needs --range LOW:HIGH, the least and the most that an outcome can be: one huge outcome that no run has met could outweigh all the others")
	case isSpace && space.TooRare:
		return words.New("--limit cannot be proved: --among holds fewer than about 1 scenario in {1}, too rare to draw from. Bound the inputs with min and max instead",
			words.Count(1/search.RarestSubset))
	}
	return nil
}

// CheckOne refuses more than one method.
func (s *Settings) CheckOne() error {
	if len(s.Methods) != 1 {
		return words.New("--methods takes one method here; repeat compares several")
	}
	return nil
}

// checkAlone is Check for the single run of one method.
func (s *Study) checkAlone() error {
	allowed := slices.DeleteFunc(s.Applicable(), func(m *Method) bool {
		return !m.InRounds() && (s.Table != nil || !m.runsAlone)
	})
	if len(s.Methods) == 1 && !slices.Contains(allowed, s.Methods[0]) {
		return s.refuse(s.Methods[0], allowed)
	}
	return cmp.Or(s.CheckOne(), s.Check("budget"), s.checkRounds())
}

// Idle says which of the settings that only some methods have were given, though none of the chosen ones reads them.
func (s *Settings) Idle(given []string, names ...string) (notes []words.Message) {
	for _, name := range names {
		if slices.Contains(given, name) && !slices.ContainsFunc(s.Methods, func(m *Method) bool {
			return m.reads(name)
		}) {
			notes = append(notes, words.New("--{1} has no effect on the chosen methods", name))
		}
	}
	return notes
}
