package sheet

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/brakerisk/brakerisk/internal/words"
)

// section reads the keys under one heading of a space file. It keeps the first
// error, so that a distribution can be read in one go and checked at the end.
type section struct {
	meta    *toml.MetaData
	keys    map[string]toml.Primitive
	asked   []string         // the keys that it may have
	defined []string         // what was read, in words that a journal stores
	whole   map[float64]Cell // the values of a choice that are whole numbers beyond 2⁵³
	err     error
}

func (s *section) require(holds bool, otherwise words.Message) {
	if !holds && s.err == nil {
		s.err = otherwise
	}
}

// decode reports whether the key is there. Like the library, it takes a pointer to any type.
func (s *section) decode(key string, into any, wrongType words.Message) bool {
	if !slices.Contains(s.asked, key) {
		s.asked = append(s.asked, key)
	}
	value, found := s.keys[key]
	if found {
		s.require(s.meta.PrimitiveDecode(value, into) == nil, wrongType)
	}
	return found
}

func (s *section) sections(key string) (sections []*section) {
	var all []map[string]toml.Primitive
	s.decode(key, &all, words.New("each {1} starts with a line [[{1}]], in double brackets", key))
	for _, keys := range all {
		sections = append(sections, &section{meta: s.meta, keys: keys})
	}
	return sections
}

func (s *section) text(key, otherwise string) string {
	s.decode(key, &otherwise, words.New("{1} takes a text in quotation marks", key))
	return otherwise
}

// optional reads a number, which as a bound may be infinite.
func (s *section) optional(key string, otherwise float64) float64 {
	value := otherwise
	if s.decode(key, &value, words.New("{1} takes a number, with no quotation marks", key)) && value != otherwise {
		s.require(math.Abs(value) <= Largest, words.New("{1} must be a number within ±1e50", key))
		s.defined = append(s.defined, key+" "+words.Exact(value))
	}
	return value
}

func (s *section) number(key string) float64 {
	_, found := s.keys[key]
	s.require(found, words.New("{1} is missing", key))
	return s.optional(key, math.NaN())
}

func (s *section) positive(key string) float64 {
	value := s.number(key)
	s.require(value > 0, words.New("{1} must be above 0; got {2}", key, words.Exact(value)))
	return value
}

func (s *section) numbers(key string) (values []float64, found bool) {
	found = s.decode(key, &values, words.New("{1} takes a list of numbers, as in [1, 2, 3]", key))
	written := []string{key}
	for _, value := range values {
		s.require(math.Abs(value) <= Largest, words.New("{1} must be a number within ±1e50", key))
		written = append(written, words.Exact(value))
	}
	s.defined = append(s.defined, strings.Join(written, " "))
	return values, found
}

// finish names a mistyped key before all else, since that is why another is missing.
func (s *section) finish() error {
	for _, key := range slices.Sorted(maps.Keys(s.keys)) {
		if !slices.Contains(s.asked, key) {
			return words.New("there is no key {1} here; the keys are: {2}", Quote(key), List(s.asked))
		}
	}
	return s.err
}
