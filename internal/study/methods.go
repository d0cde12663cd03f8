package study

import (
	"context"
	"slices"
	"strings"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/internal/words"
)

// Method names a way to estimate.
type Method string

// The methods.
const (
	Random        Method = "random"
	Biased        Method = "biased"
	WeightedSelf  Method = "weighted-self"
	WeightedPlain Method = "weighted-plain"
	Stratified    Method = "stratified"
	Control       Method = "control"
	Tuned         Method = "tuned"
	Ratio         Method = "ratio"
	ActiveNaive   Method = "active-naive"
	ActiveClassic Method = "active-classic"
	Active        Method = "active"
)

// entry says how a method runs on the braking problem and on a table. Where a
// function is nil, the method does not apply.
type entry struct {
	method    Method
	onBraking func(context.Context, *trial) (Estimate, error)
	onTable   func(context.Context, Problem, Settings) (Estimate, error)
}

var methods = []entry{
	{Random, runRandom, sampleWith(active.Random)},
	{Biased, runBiased, nil},
	{WeightedSelf, runWeightedSelf, nil},
	{WeightedPlain, runWeightedPlain, nil},
	{Stratified, runStratified, nil},
	{Control, runControl, adjustBy(active.Regression)},
	{Tuned, runTuned, nil},
	{Ratio, nil, adjustBy(active.FirstInputRatio)},
	{ActiveNaive, onCells(active.Naive), sampleWith(active.Naive)},
	{ActiveClassic, onCells(active.Classic), sampleWith(active.Classic)},
	{Active, onCells(active.Assisted), sampleWith(active.Assisted)},
}

func (m Method) entry() entry {
	return methods[slices.IndexFunc(methods, func(e entry) bool { return e.method == m })]
}

// Learns reports whether the method is a kind of active sampling.
func (m Method) Learns() bool { return strings.HasPrefix(string(m), string(Active)) }

// UsesProposal reports whether the method draws from the biased proposal.
func (m Method) UsesProposal() bool { return m == Biased || m == WeightedSelf || m == WeightedPlain }

// WrongOnPurpose reports whether the method is there to show a mistake.
func (m Method) WrongOnPurpose() bool { return m == Biased || m == ActiveNaive }

// BrakingMethods lists those that apply to the braking problem.
func BrakingMethods() []Method { return listMethods(func(e entry) bool { return e.onBraking != nil }) }

// TableMethods lists those that apply to a table.
func TableMethods() []Method { return listMethods(func(e entry) bool { return e.onTable != nil }) }

// AllMethods lists every method.
func AllMethods() []Method { return listMethods(func(entry) bool { return true }) }

func listMethods(wanted func(entry) bool) (list []Method) {
	for _, e := range methods {
		if wanted(e) {
			list = append(list, e.method)
		}
	}
	return list
}

func names(list []Method) (names []string) {
	for _, m := range list {
		names = append(names, string(m))
	}
	return names
}

// MethodsSetting reads a comma-separated list of the allowed methods.
func MethodsSetting(help string, allowed []Method) Setting {
	return Setting{
		Name: "methods", Help: help, Choices: names(allowed),
		Set: func(s *Settings, text string) error {
			s.Methods = nil
			for name := range strings.SplitSeq(text, ",") {
				i, err := Choose("methods", names(allowed), name)
				if err != nil {
					return err
				}
				if !slices.Contains(s.Methods, allowed[i]) {
					s.Methods = append(s.Methods, allowed[i])
				}
			}
			return nil
		},
		Get: func(s Settings) string { return strings.Join(names(s.Methods), ",") },
	}
}

// checkMethods refuses a method that does not apply to the problem.
func (s Settings) checkMethods(allowed []Method) error {
	for _, m := range s.Methods {
		if !slices.Contains(allowed, m) {
			return words.New("--methods {1} does not apply to this problem; use {2}", string(m), strings.Join(names(allowed), ", "))
		}
	}
	return nil
}
