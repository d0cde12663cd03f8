// Package setting reads and writes settings as text, for flags and URLs alike.
package setting

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/internal/words"
)

// Setting is one named value, bound to the place where it is kept.
type Setting struct {
	Name string
	// Label says what it is in a few words, and Help in a few more.
	Label, Help words.Message
	Unit        string
	Kind        Kind
	Choices     []string
	Replaces    string // a setting that this one fixes, and so conflicts with
	Set         func(text string) error
	Get         func() string   // empty where it is not set
	Names       func() []string // if it is a list of them
}

// Kind says what the text of a setting stands for.
type Kind int

// The kinds.
const (
	Text Kind = iota
	Number
	Switch // true or false
)

// Value is that of a number, or NaN where it is not set.
func (s Setting) Value() float64 { return ParseNumber(s.Get()) }

// Fixed is one that can only be read.
func Fixed(name, text string) Setting { return Setting{Name: name, Get: func() string { return text }} }

// In gives the setting a unit.
func (s Setting) In(unit string) Setting {
	s.Unit = unit
	return s
}

// With gives it a longer help than its label.
func (s Setting) With(help words.Message) Setting {
	s.Help = help
	return s
}

// List is the settings of one value.
type List []Setting

// Named finds one, which must be there.
func (l List) Named(name string) Setting {
	return l[slices.IndexFunc(l, func(s Setting) bool { return s.Name == name })]
}

// MustSet takes flags that the program itself has written, as in "--road ice --seed 7".
func (l List) MustSet(flags string) {
	for _, flag := range strings.Split(flags, "--")[1:] {
		name, value, _ := strings.Cut(strings.TrimSpace(flag), " ")
		err := l.Named(name).Set(cmp.Or(value, "true"))
		if err != nil {
			panic(err)
		}
	}
}

var decimal = regexp.MustCompile(`^[+-]?(\d+(_\d+)*\.?\d*|\.\d+)([eE][+-]?\d+)?$`)

// ParseNumber takes 0.7, 4e5 and 400_000. Anything else gives NaN.
func ParseNumber(text string) float64 {
	value, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	if err != nil || !decimal.MatchString(text) {
		return math.NaN()
	}
	return value + 0 // no −0
}

// ParseShare also takes 20%.
func ParseShare(text string) float64 {
	digits, percent := strings.CutSuffix(text, "%")
	if percent {
		return ParseNumber(digits) / 100
	}
	return ParseNumber(text)
}

// Float is a number from least to most. The example is a value that is allowed.
func Float(name string, label words.Message, value *float64, least, example, most float64) Setting {
	return Setting{
		Name: name, Label: label, Help: label, Kind: Number,
		Get: func() string { return words.Exact(*value) },
		Set: func(text string) error {
			*value = ParseNumber(text)
			if least <= *value && *value <= most {
				return nil
			}
			return words.New("--{1} must be a number from {2} to {3}, such as {4}; got {5}",
				name, words.Digits(least, 1), words.Digits(most, 1), words.Exact(example), strconv.Quote(text))
		},
	}
}

// Count is a whole number from least to most. A smaller one counts as not set.
func Count[T int | uint64](name string, label words.Message, value *T, least, most T) Setting {
	return Setting{
		Name: name, Label: label, Help: label, Kind: Number,
		Get: func() string { return words.When(*value >= least, fmt.Sprint(*value)) },
		Set: func(text string) error {
			number := ParseNumber(text)
			if !(float64(least) <= number && number <= float64(most) && number == math.Trunc(number)) {
				return words.New("--{1} must be a whole number from {2} to {3}; got {4}",
					name, words.Count(int(least)), words.Count(int(most)), strconv.Quote(text))
			}
			*value = T(number)
			return nil
		},
	}
}

// Choose finds text among the choices of a flag.
func Choose(name string, choices []string, text string) (int, error) {
	i := slices.Index(choices, strings.ToLower(strings.TrimSpace(text)))
	if i < 0 {
		return 0, words.New("--{1} must be one of {2}; got {3}", name, strings.Join(choices, ", "), strconv.Quote(text))
	}
	return i, nil
}

// Choice takes one of a few names, each of which stands for a value.
func Choice[T comparable](name string, label words.Message, value *T, choices []string, values ...T) Setting {
	return Setting{
		Name: name, Label: label, Help: label, Choices: choices,
		Get: func() string {
			i := slices.Index(values, *value)
			if i < 0 {
				return ""
			}
			return choices[i]
		},
		Set: func(text string) error {
			i, err := Choose(name, choices, text)
			*value = values[i]
			return err
		},
	}
}

// Word is a choice whose values are their own names.
func Word[T ~string](name string, label words.Message, value *T, values ...T) Setting {
	var choices []string
	for _, choice := range values {
		choices = append(choices, string(choice))
	}
	return Choice(name, label, value, choices, values...)
}

// Toggle is on or off.
func Toggle(name string, label words.Message, value *bool) Setting {
	s := Choice(name, label, value, []string{"false", "true"}, false, true)
	s.Choices, s.Kind = nil, Switch
	return s
}
