package study

import (
	"context"
	"slices"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// Method is all that the program knows of a way to estimate. To add one, copy defensive.go.
type Method struct {
	Name  string        // for --methods
	Gloss string        // what it does, in a few words; translated if the catalogue has them
	Title words.Message // its name in words, if it has one
	Look  tables.Look   // in every picture

	UsesProposal bool // it reads the --bias settings
	Unweighted   bool // all its draws count alike
	OnlyHits     bool // its ESS is the hit-ESS
	Cheats       bool

	applies  func(*Problem) bool
	onTables words.Message // why it does not apply to a table, if that needs saying
	least    int           // simulations, on a space
	// isWrong reports whether it is, so set, there to show a mistake. caveat says which, or how it cheats.
	isWrong func(*Study) bool
	caveat  words.Message

	// A method has either run, or design if it works in rounds.
	run          func(context.Context, *trial) (importance.Estimate, error)
	design       func(p *Problem, explore float64) active.Design
	explore      float64 // its usual ε, if it reads --explore and --inflate
	runsAlone    bool    // the command active offers it on a space, though it has no rounds
	twoIntervals bool    // it reads --smooth, though it has no rounds
}

// Methods lists them all, those that work in rounds last.
var Methods = []*Method{Random, Biased, WeightedSelf, WeightedPlain, Stratified, Control, Tuned, Ratio, Oracle,
	ActiveNaive, ActiveClassic, Active}

// RoundMethods are those, the best first.
var RoundMethods = []*Method{Active, ActiveClassic, ActiveNaive, Oracle}

// AloneMethods are those that can make the single run of the command active.
func AloneMethods() []*Method {
	return append(slices.Clip(RoundMethods), slices.DeleteFunc(slices.Clone(Methods), func(m *Method) bool {
		return !m.runsAlone
	})...)
}

// register adds a method that has no rounds, with a look of its own.
func register(m *Method) *Method {
	m.Look = tables.Look(len(Methods)+1) % tables.Looks
	Methods = slices.Insert(Methods, len(Methods)-len(RoundMethods), m)
	return m
}

func always(*Problem) bool      { return true }
func hasAim(p *Problem) bool    { return p.Aim != nil }
func hasMargin(p *Problem) bool { return p.Space != nil && p.Target.IsPlainRate() }

// MarshalText writes the name.
func (m *Method) MarshalText() ([]byte, error) { return []byte(m.Name), nil }

// InRounds reports whether the method is a kind of active sampling.
func (m *Method) InRounds() bool { return m.design != nil }

// HasGuards reports whether the method reads --explore and --inflate.
func (m *Method) HasGuards() bool { return m.explore > 0 }

// These name the settings of active sampling, and those of the proposal.
var (
	LearningSettings = []string{"model", "pilot", "batch", "explore", "inflate", "variance", "precision",
		"smooth", "range"}
	ProposalSettings = []string{"bias-gap-scale", "bias-speed-mean", "bias-speed-sd", "bias", "hit-rate"}
)

// reads reports whether one of the settings that only some methods have bears on this one.
func (m *Method) reads(setting string) bool {
	switch setting {
	case "samples":
		return !m.InRounds()
	case "explore", "inflate":
		return m.HasGuards()
	case "smooth":
		return m.InRounds() || m.twoIntervals
	}
	if slices.Contains(ProposalSettings, setting) {
		return m.UsesProposal
	}
	return m.InRounds()
}

// Names lists those of some methods.
func Names(methods []*Method) (names []string) {
	for _, m := range methods {
		names = append(names, m.Name)
	}
	return names
}

// IsWrong reports whether a method, so set, is there to show a mistake.
func (s *Study) IsWrong(m *Method) bool { return m.isWrong != nil && m.isWrong(s) }

// Caveat says why the method is not to be copied, if it cheats or is set to be wrong.
func (m *Method) Caveat(isWrong bool) words.Message { return m.caveat.If(m.Cheats || isWrong) }
