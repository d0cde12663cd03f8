package settings

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/internal/words"
)

// Setting is one named part of Settings. The command line, sweeps and the page
// all read and write settings through it.
type Setting struct {
	Name string
	// Label says what it is in a few words, and Help in a few more.
	Label, Help words.Message
	Unit        string
	Choices     []string
	Replaces    string // a setting that this one fixes, and so conflicts with
	Set         func(s *Settings, text string) error
	Get         func(s Settings) string // empty where it is not set

	// A setting has one of these if its value is more than a text.
	Number func(s Settings) float64 // NaN where it is not set
	Switch func(s Settings) bool
	List   func(s Settings) []string
	// SetNumber comes with Number.
	SetNumber func(s *Settings, value float64) error
}

// Named finds a setting in a list.
func Named(list []Setting, name string) (Setting, bool) {
	if i := slices.IndexFunc(list, func(s Setting) bool { return s.Name == name }); i >= 0 {
		return list[i], true
	}
	return Setting{}, false
}

var decimal = regexp.MustCompile(`^[+-]?(\d+(_\d+)*\.?\d*|\.\d+)([eE][+-]?\d+)?$`)

// parseNumber takes 0.7, 4e5 and 400_000. Anything else gives NaN.
func parseNumber(text string) float64 {
	value, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	if err != nil || !decimal.MatchString(text) {
		return math.NaN()
	}
	return value + 0 // no −0
}

// parseShare also takes 20%, and reports whether it did.
func parseShare(text string) (value float64, percent bool) {
	if text, percent = strings.CutSuffix(text, "%"); percent {
		return parseNumber(text) / 100, true
	}
	return parseNumber(text), false
}

// numeric completes a setting. put reports whether a value is allowed, and refuse
// says so of one that is not, as it was typed.
func (s Setting) numeric(parse func(string) float64, get func(Settings) float64, put func(*Settings, float64) bool, refuse func(got string) error) Setting {
	s.Number = get
	s.Get = func(at Settings) string { return words.Exact(get(at)) }
	s.Set = func(at *Settings, text string) error {
		if !put(at, parse(text)) {
			return refuse(strconv.Quote(text))
		}
		return nil
	}
	s.SetNumber = func(at *Settings, value float64) error {
		if !put(at, value) {
			return refuse(words.Exact(value))
		}
		return nil
	}
	if s.Help.Template == "" {
		s.Help = s.Label
	}
	return s
}

// number is a setting from least to most. The example is a value that is allowed.
func number(s Setting, least, example, most float64, field func(*Settings) *float64) Setting {
	return s.numeric(parseNumber, func(at Settings) float64 { return *field(&at) },
		func(at *Settings, value float64) bool {
			*field(at) = value
			return least <= value && value <= most
		},
		func(got string) error {
			return words.New("--{1} must be a number from {2} to {3}, such as {4}; got {5}", s.Name, words.Digits(least, 1), words.Digits(most, 1), words.Exact(example), got)
		})
}

func count[T int | uint64](s Setting, least, most T, field func(*Settings) *T) Setting {
	return s.numeric(parseNumber,
		func(at Settings) float64 {
			if *field(&at) < least {
				return math.NaN()
			}
			return float64(*field(&at))
		},
		func(at *Settings, value float64) bool {
			allowed := float64(least) <= value && value <= float64(most) && value == math.Trunc(value)
			if allowed {
				*field(at) = T(value)
			}
			return allowed
		},
		func(got string) error {
			return words.New("--{1} must be a whole number from {2} to {3}; got {4}", s.Name, words.Count(int(least)), words.Count(int(most)), got)
		})
}

// Choose finds text among the choices of a flag.
func Choose(name string, choices []string, text string) (int, error) {
	i := slices.Index(choices, strings.ToLower(strings.TrimSpace(text)))
	if i < 0 {
		return 0, words.New("--{1} must be one of {2}; got {3}", name, strings.Join(choices, ", "), strconv.Quote(text))
	}
	return i, nil
}

// Choice is a setting that takes one of a few names.
func Choice(name string, help words.Message, choices []string, set func(*Settings, int), get func(Settings) string) Setting {
	return Setting{
		Name: name, Label: help, Help: help, Choices: choices, Get: get,
		Set: func(s *Settings, text string) error {
			i, err := Choose(name, choices, text)
			if err == nil {
				set(s, i)
			}
			return err
		},
	}
}

func preset(name string, replaces Setting, choices []string, values []float64) Setting {
	setting := Choice(name, words.New("sets --{1}", replaces.Name), choices, func(s *Settings, i int) { replaces.SetNumber(s, values[i]) }, func(s Settings) string {
		if i := slices.Index(values, replaces.Number(s)); i >= 0 {
			return choices[i]
		}
		return ""
	})
	setting.Replaces = replaces.Name
	return setting
}

func toggle(name string, help words.Message, field func(*Settings) *bool) Setting {
	choices := []string{"false", "true"}
	setting := Choice(name, help, choices, func(s *Settings, i int) { *field(s) = i == 1 }, func(s Settings) string { return strconv.FormatBool(*field(&s)) })
	setting.Choices, setting.Switch = nil, func(s Settings) bool { return *field(&s) }
	return setting
}
