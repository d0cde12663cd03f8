package settings

import (
	"slices"
	"strings"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/search"
	"github.com/brakerisk/brakerisk/internal/words"
)

// Offer is what a problem allows.
type Offer struct {
	Name      string
	Methods   []Method
	Size      int  // how many scenarios there are to draw
	BuiltIn   bool // so a mistake can be shown beside the right answer
	Undefined bool // its target does not exist
	Target    estimand.Target
	Table     bool // its rows are counted, and so kept
	TooRare   bool // its subset cannot be drawn from the prior
}

// Check refuses settings that a problem or a method cannot work with. draws is
// the setting that gave Samples.
func (s Settings) Check(offer Offer, draws Setting) error {
	for _, m := range s.Methods {
		switch {
		case m == Ratio && offer.Table && !slices.Contains(offer.Methods, m):
			return words.New("--methods ratio needs a size, never negative or infinite, as the first of --inputs")
		case !slices.Contains(offer.Methods, m):
			return words.New("--methods {1} does not apply to this problem; use {2}", string(m), strings.Join(Names(offer.Methods), ", "))
		case (m == Stratified || m == Tuned || m == Control && !offer.Table) && s.Samples < importance.MinSimulations:
			return words.New("--{1} must be at least {2} for {3}", draws.Name, words.Count(importance.MinSimulations), string(m))
		case !m.InRounds() && offer.Table && s.Samples > MostBudget:
			return words.New("--{1} must be at most {2} for active sampling and on tables", draws.Name, words.Count(MostBudget))
		}
	}
	err := s.checkProof(offer)
	if err != nil {
		return err
	}
	budget := s.Active.Budget
	if slices.Equal(s.Methods, []Method{Active}) { // it ends when the rows do
		budget = min(budget, offer.Size)
	}
	switch {
	case !slices.ContainsFunc(s.Methods, Method.InRounds):
	case budget > MostBudget:
		return words.New("--{1} must be at most {2} for active sampling and on tables", Budget.Name, words.Count(MostBudget))
	case s.Active.Batch > 0 && budget/s.Active.Batch > MostRounds:
		return words.New("--batch must be at least {1} at this budget: a run has at most {2} rounds", words.Count(budget/MostRounds+1), words.Count(MostRounds))
	case s.Reckless() && !offer.BuiltIn:
		return words.New("--inflate must be at least 1, and --explore at least 0.001; less is a mistake, and only the built-in problems may show it")
	}
	return nil
}

// checkProof refuses a range or a limit that does not suit the target.
func (s Settings) checkProof(offer Offer) error {
	limit, target := s.Active.Limit, offer.Target
	switch {
	case Range.Get(s) != "" && !target.NeedsRange():
		return words.New("--range applies only to --mean and --total")
	case s.Active.WholeTable && !offer.Table:
		return words.New("--whole-table applies only to a table; a space has no error of its own")
	case limit == nil:
	case !s.Methods[0].InRounds():
		return words.New("--limit needs a method that works in rounds; use --methods active")
	case target.IsRate() && !(0 < *limit && *limit < 1):
		return words.New("--limit of a rate must lie between 0% and 100%, such as 1e-3 or 0.1%; got {1}", words.Exact(*limit))
	case !target.HasProof():
		return words.New("--limit cannot be proved of a ratio or a slope; leave it out, or ask for a --rate or a --mean")
	case target.NeedsRange() && Range.Get(s) == "" && !offer.BuiltIn:
		return words.New("--limit of a mean or a total needs --range LOW:HIGH, the least and the most that an outcome can be: one huge outcome that no run has met could outweigh all the others")
	case offer.TooRare:
		return words.New("--limit cannot be proved: --among holds fewer than about 1 scenario in {1}, too rare to draw from. Bound the inputs with min and max instead", words.Count(1/search.RarestSubset))
	}
	return nil
}

// CheckOne also refuses more than one method.
func (s Settings) CheckOne(offer Offer, draws Setting) error {
	if len(s.Methods) != 1 {
		return words.New("--methods takes one method here; repeat compares several")
	}
	return s.Check(offer, draws)
}

// CheckTruth refuses a problem whose target does not exist, so that nothing can be judged.
func (offer Offer) CheckTruth() error {
	if offer.Undefined {
		return words.New("{1}: the target does not exist, since its denominator is 0 over all rows; check --among and the columns", offer.Name)
	}
	return nil
}
