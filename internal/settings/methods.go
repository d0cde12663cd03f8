package settings

import (
	"slices"
	"strings"

	"github.com/brakerisk/brakerisk/internal/words"
)

// Method names a way to estimate.
type Method string

// The methods that the program refers to by name. The package study lists them all.
const (
	Random        Method = "random"
	Biased        Method = "biased"
	WeightedSelf  Method = "weighted-self"
	WeightedPlain Method = "weighted-plain"
	Stratified    Method = "stratified"
	Control       Method = "control"
	Tuned         Method = "tuned"
	Ratio         Method = "ratio"
	Oracle        Method = "oracle"
	ActiveNaive   Method = "active-naive"
	ActiveClassic Method = "active-classic"
	Active        Method = "active"
)

// Lists of methods, for the commands that offer them.
var (
	// RoundMethods work round by round.
	RoundMethods = []Method{Active, ActiveClassic, ActiveNaive, Oracle}
	HuntMethods  = []Method{Biased, Tuned, Random}
)

// InRounds reports whether the method is a kind of active sampling.
func (m Method) InRounds() bool { return slices.Contains(RoundMethods, m) }

// HasTwoIntervals reports whether the method reads --smooth.
func (m Method) HasTwoIntervals() bool { return m.InRounds() || m == Tuned }

// HasGuards reports whether the method reads --explore and --inflate.
func (m Method) HasGuards() bool { return m == Active || m == ActiveClassic }

// WrongOnPurpose reports whether the method, so set, is there to show a mistake.
func (s Settings) WrongOnPurpose(m Method) bool {
	return m == Biased && s.Proposal() != s.Prior || m == ActiveNaive || m.HasGuards() && s.Reckless()
}

// Names are the texts of some choices.
func Names[T ~string](list []T) (names []string) {
	for _, choice := range list {
		names = append(names, string(choice))
	}
	return names
}

// Methods reads a comma-separated list of the allowed methods.
func Methods(help words.Message, allowed []Method) Setting {
	return Setting{
		Name: "methods", Help: help, Choices: Names(allowed),
		Set: func(s *Settings, text string) error {
			s.Methods = nil
			for name := range strings.SplitSeq(text, ",") {
				i, err := Choose("methods", Names(allowed), name)
				if err != nil {
					return err
				}
				if !slices.Contains(s.Methods, allowed[i]) {
					s.Methods = append(s.Methods, allowed[i])
				}
			}
			return nil
		},
		Get:  func(s Settings) string { return strings.Join(Names(s.Methods), ",") },
		List: func(s Settings) []string { return Names(s.Methods) },
	}
}
