package importance

import (
	"fmt"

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

// String names the trouble, with its figures. The program's reports say more.
func (w Warning) String() string {
	switch w.Kind {
	case NoHits:
		return fmt.Sprintf("no hit in %d runs", w.Of)
	case OnlyHits, AllAlike, NoSpread:
		return fmt.Sprintf("all %d runs gave about the same outcome", w.Of)
	case FewHits, FewUnusual:
		return fmt.Sprintf("the estimate is rough: it rests on %d of %d runs", w.Count, w.Of)
	case Overshoot:
		return fmt.Sprintf("the estimate came to %.3g, and was cut to what is possible", w.Figure)
	case RuledOut:
		return fmt.Sprintf("the estimate came to %.3g, which the runs rule out; a rougher one stands in", w.Figure)
	case NoSignal:
		return "the inputs predict next to nothing of the outcome"
	case NeverRun:
		return fmt.Sprintf("no run had the levels %v", w.Levels)
	}
	return fmt.Sprintf("warning %d, with the figure %.3g", w.Kind, w.Figure)
}

// Level is one of the values of an input that has a list of them.
type Level struct {
	Input scenario.Input
	Value float64
}

func (l Level) String() string { return fmt.Sprint(l.Input.Name, "=", l.Value) }

// Trouble is a kind of warning.
type Trouble int

const (
	// Too little was seen, in Of draws.
	NoHits        Trouble = iota // Figure is the upper bound, or NaN
	OnlyHits                     //
	FewHits                      // Count hits
	FewUnusual                   // Count outcomes that differ from the usual one
	AllAlike                     // others hold less than the share Figure
	NoSpread                     //
	EmptySubset                  // it holds less than the share Figure
	FewInSubset                  // Count draws in the subset, or with a denominator
	NoDenominator                //
	Undefined                    // the denominator is 0 over all rows

	Overshoot // a probability came to Figure, and was cut to [0, 1]
	Underflow // the exact risk is too small for a float64

	// The weights are unsound. Remedy is a bias that does better.
	TooFewFar    // w has infinite variance through the gaps; the heaviest holds the share Figure
	TooNarrow    // the same through the speeds
	HeavyHits    // w·y has infinite variance; the heaviest holds the share Figure
	MissesPrior  // the mean weight is Figure
	Collapsed    // Count inputs that do not matter cut the ESS by the factor Figure
	FewEffective // the Of weights that it rests on have the ESS Figure

	// Of active sampling.
	RuledOut          // the estimate came to Figure, outside the cautious interval
	NoSignal          // the model explains only the share Figure
	NeverRun          // no run has had these Levels
	FewRounds         // Count rounds, where the martingale variance needs Of
	VariancesDisagree // the largest standard error is Figure times the least
	GoalMissed        // the goal was a standard error of Figure
	NotScouted        // the smooth interval met it, but a second kind of failure is not ruled out
	OnlySmoothMet     // only the smooth interval met it; the other takes about Remedy simulations

	// Of a hunt for dangerous scenarios.
	GaveUp   // with Count found, after Of simulations
	FewFinds // Count

	// Troubles counts the kinds.
	Troubles
)
