package importance

import (
	"fmt"
	"strings"

	"github.com/brakerisk/brakerisk/scenario"
)

// Enough is how many hits, or draws in a subset, an estimate needs before it is
// relied on.
const Enough = 10

// Warning is a reason to doubt an estimate, with the figures that show it. Its
// Kind says which of them are set.
type Warning struct {
	Kind      Trouble
	Count, Of int
	Figure    float64
	Remedy    float64 // a setting or a size that would help; 0 if none is known
	Levels    []Level
}

// String says what is wrong, with the figures.
func (w Warning) String() string {
	return strings.NewReplacer("{count}", fmt.Sprint(w.Count), "{of}", fmt.Sprint(w.Of),
		"{figure}", fmt.Sprintf("%.3g", w.Figure), "{levels}", fmt.Sprint(w.Levels)).Replace(string(w.Kind))
}

// MarshalText writes the String.
func (w Warning) MarshalText() ([]byte, error) { return []byte(w.String()), nil }

// Level is one of the values of an input that has a list of them.
type Level struct {
	Input scenario.Input
	Value float64
}

func (l Level) String() string { return fmt.Sprint(l.Input.Name, "=", l.Value) }

// Trouble is a kind of warning. Its text names the fields of the Warning that are set.
type Trouble string

// The draws have shown too little.
const (
	NoHits        Trouble = "no hit in {of} runs, which does not make the rate 0; use more" // Figure is the upper bound, or NaN
	OnlyHits      Trouble = "all {of} runs were hits, so there is no standard error; use more"
	FewHits       Trouble = "the estimate is rough: only {count} of {of} runs were hits; use more"
	FewUnusual    Trouble = "the estimate is rough: only {count} of {of} runs had an unusual outcome; use more"
	AllAlike      Trouble = "all {of} runs gave the same outcome, but others could hold {figure} of the weight; use more"
	NoSpread      Trouble = "all {of} runs gave about the same outcome, so there is no standard error; use more"
	EmptySubset   Trouble = "none of {of} runs lay in the subset, which could hold {figure} of the weight; use more"
	FewInSubset   Trouble = "the estimate is rough: only {count} of {of} runs add to its denominator; use more"
	NoDenominator Trouble = "the denominator is still 0 after {of} runs; use more"
	Undefined     Trouble = "the target does not exist: its denominator is 0 over all {of} rows"
	Overshoot     Trouble = "the estimate came to {figure}, and was cut to what is possible; use more runs"
	Underflow     Trouble = "the exact risk is too small for a float64, and is given as 0"
	FewFinds      Trouble = "the estimate is rough: it rests on {count} finds; hunt for more"
	GaveUp        Trouble = "the hunt gave up after {of} runs, with {count} found; aim it better"
)

// The weights are unsound. Remedy is a bias that does better. For the first three, Figure
// is the share of the sum that the heaviest weight holds.
const (
	TooFewFar    Trouble = "far gaps are drawn too seldom, so the weights have infinite variance; use less bias"
	TooNarrow    Trouble = "the speeds spread too little, so the weights have infinite variance; use less bias"
	HeavyHits    Trouble = "the weights of the hits have infinite variance; use less bias"
	MissesPrior  Trouble = "the draws miss most of the prior: their mean weight is {figure}, and not 1; use less bias"
	Collapsed    Trouble = "{count} inputs that do not matter cut the ESS by a factor of {figure}; do not shift them"
	FewEffective Trouble = "the {count} weights that count amount to only {figure} equal ones; use more runs, or aim better"
)

// These are of active sampling.
const (
	RuledOut          Trouble = "the estimate came to {figure}, which the runs rule out, so a rougher one stands in; use more runs"
	NoSignal          Trouble = "the inputs predict only {figure} of the outcome's variation; add some that bear on it"
	NeverRun          Trouble = "no run had the levels {levels}, so the estimate only guesses what happens there; use more"
	FewRounds         Trouble = "the martingale variance needs {of} rounds, and there are {count}; use smaller ones"
	VariancesDisagree Trouble = "one standard error is {figure} times another, so a few draws may dominate; use more"
	GoalMissed        Trouble = "the budget ended before the standard error fell to {figure}; raise it"
	NotScouted        Trouble = "the budget ended before a second kind of failure was ruled out; raise it"
	OnlySmoothMet     Trouble = "only the narrow interval met the goal; raise the budget" // to about Remedy
)
