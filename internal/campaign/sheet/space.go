package sheet

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"
	"gonum.org/v1/gonum/mat"

	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// Limits on a space file.
const (
	MostSpaceInputs = scenario.MostInputs
	mostSpaceFile   = 1_000_000 // bytes
)

// IsSpace goes by a file's name.
func IsSpace(name string) bool { return strings.EqualFold(filepath.Ext(name), ".toml") }

// OpenSpace reads a space file. Asked.Inputs picks those that the model may use.
func OpenSpace(path, encoding string, a Asked) (*Source, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, Unreadable(path, err)
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, mostSpaceFile+1))
	if err != nil {
		return nil, Unreadable(path, err)
	}
	return readSpace(path, content, encoding, a)
}

func readSpace(name string, content []byte, encoding string, a Asked) (*Source, error) {
	if len(content) > mostSpaceFile {
		return nil, words.New("{1} is beyond the limit of 1 MB for a space file", name)
	}
	file, err := checkKind(name, bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	decoded, err := Decode(file, encoding)
	if err != nil {
		return nil, err
	}
	text, _ := io.ReadAll(decoded) // from memory
	if before, _, bad := bytes.Cut(text, []byte("\uFFFD")); bad {
		return nil, words.New("{1}, line {2}: the text cannot be decoded; name the file's encoding, as in --encoding gbk, or save it as UTF-8", name, strconv.Itoa(1+bytes.Count(before, []byte("\n"))))
	}
	space, err := parseSpace(string(text))
	if err != nil {
		return nil, words.New("{1}: {0}", name).Because(err)
	}
	hash := sha256.Sum256(content)
	s := &Source{Name: name, Space: &space.Space, Inputs: space.Inputs, Scenario: space.scenario, Definition: space.definition,
		Identity: Identity{File: filepath.Base(name), Fingerprint: hex.EncodeToString(hash[:]), Columns: space.sketches}}
	return s, space.ask(s, a)
}

// spaceFile is a space, with what a simulator and a journal need to know of it.
type spaceFile struct {
	scenario.Space
	names      []string
	whole      []map[float64]Cell // for each input, its whole numbers that a float64 cannot hold
	levels     [][]Cell           // for each input; nil unless it is categorical
	sketches   []Sketch
	definition Definition
}

var (
	textOrComment = regexp.MustCompile(`"""(?s:.*?)"""|'''(?s:.*?)'''|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|#.*`)
	dottedKey     = regexp.MustCompile(`(\.[\w \t-]*){8}`)
)

// nestsDeeply spots what would take the TOML library gigabytes. A space never nests.
func nestsDeeply(text string) bool {
	const deepest = 8
	text = textOrComment.ReplaceAllString(text, "text")
	depth := 0
	for _, letter := range text {
		switch letter {
		case '{', '[':
			depth++
		case '}', ']':
			depth = max(depth-1, 0)
		}
		if depth > deepest {
			return true
		}
	}
	return dottedKey.MatchString(text)
}

func parseSpace(text string) (*spaceFile, error) {
	if nestsDeeply(text) {
		return nil, words.New("its keys or brackets nest too deeply; a space has only [[input]] and [[correlation]], with plain keys")
	}
	var top map[string]toml.Primitive
	meta, err := toml.Decode(text, &top)
	if parse, ok := errors.AsType[toml.ParseError](err); ok {
		return nil, words.New("line {1} is not valid TOML ({2}); a text needs quotation marks, and a number a decimal point", strconv.Itoa(parse.Position.Line), parse.Message)
	} else if err != nil {
		return nil, err
	}
	file := &section{meta: &meta, keys: top}
	inputs, correlations := file.sections("input"), file.sections("correlation")
	if err := file.finish(); err != nil {
		return nil, err
	}
	if len(inputs) == 0 || len(inputs) > MostSpaceInputs {
		return nil, words.New("a space has 1 to {1} inputs, each under a line [[input]]; this one has {2}", words.Count(MostSpaceInputs), words.Count(len(inputs)))
	}
	space := &spaceFile{}
	for i, input := range inputs {
		name := strings.TrimSpace(input.text("name", ""))
		if err := space.add(name, input); err != nil && name == "" {
			return nil, words.New("input {1}: {0}", strconv.Itoa(i+1)).Because(err)
		} else if err != nil {
			return nil, words.New("input {1}: {0}", Quote(name)).Because(err)
		}
	}
	return space, space.correlate(correlations)
}

func (f *spaceFile) add(name string, s *section) error {
	switch {
	case fold(name) == "":
		return words.New("it needs a name, as in name = \"gap\"")
	case Find(f.names, name) >= 0:
		return words.New("an earlier input has that name too")
	case Own(name):
		return words.New("brakerisk keeps that name for itself")
	}
	input := scenario.Input{Name: name, Unit: s.text("unit", "")}
	s.defined = nil // a unit is only a label
	distribution, levels := s.distribution()
	if err := s.finish(); err != nil {
		return err
	}
	for _, level := range levels {
		input.Categorical, input.Levels = true, append(input.Levels, level.Text)
	}
	f.Inputs, f.Distributions = append(f.Inputs, input), append(f.Distributions, distribution)
	f.names, f.levels = append(f.names, name), append(f.levels, levels)
	f.whole = append(f.whole, s.whole)
	f.sketches = append(f.sketches, Sketch{Name: name, Text: "input " + strconv.Itoa(len(f.names)) + ": " + strings.Join(s.defined, ", ")})
	// Weights that were left out are equal, and are defined as an empty list.
	given := slices.DeleteFunc(s.defined, func(part string) bool { return part == "weights" })
	f.definition.Distributions = append(f.definition.Distributions, strings.Join(given, ", "))
	return nil
}

func (f *spaceFile) correlate(sections []*section) error {
	size := len(f.names)
	matrix, given := mat.NewSymDense(size, nil), map[[2]int]bool{}
	for i := range size {
		matrix.SetSym(i, i, 1)
	}
	for n, s := range sections {
		var between []string
		s.decode("between", &between, words.New("between takes the names of two inputs, as in [\"gap\", \"speed\"]"))
		rho := s.number("rho")
		var pair [2]int
		for k, name := range between[:min(len(between), 2)] {
			pair[k] = Find(f.names, name)
			s.require(pair[k] >= 0, words.New("there is no input {1}; there are: {2}", Quote(name), List(f.names)))
		}
		slices.Sort(pair[:])
		s.require(len(between) == 2 && pair[0] != pair[1], words.New("between takes the names of two inputs, as in [\"gap\", \"speed\"]"))
		s.require(math.Abs(rho) < 1, words.New("rho must lie between -1 and 1, and be neither"))
		s.require(!given[pair], words.New("an earlier correlation is between the same two inputs"))
		if err := s.finish(); err != nil {
			return words.New("correlation {1} ({2}): {0}", strconv.Itoa(n+1), List(between)).Because(err)
		}
		given[pair] = true
		matrix.SetSym(pair[0], pair[1], rho)
		f.sketches = append(f.sketches, Sketch{Name: f.names[pair[0]] + " & " + f.names[pair[1]], Text: "rho " + words.Exact(rho)})
		f.definition.Correlations = append(f.definition.Correlations, Correlation{f.names[pair[0]], f.names[pair[1]], rho})
	}
	// Taking in one input at a time finds the first whose correlations cannot hold.
	for k := 1; k <= size && len(sections) > 0; k++ {
		correlated, ok := f.Correlated(matrix.SliceSym(0, k))
		if !ok {
			var others []string
			for j, name := range f.names[:k-1] {
				if given[[2]int{j, k - 1}] {
					others = append(others, name)
				}
			}
			return words.New("input {1}: its correlations with {2} contradict those among the other inputs, where a pair that is not listed has 0; weaken one, or list the missing pair", Quote(f.names[k-1]), List(others))
		}
		if k == size {
			f.Space = correlated
		}
	}
	return nil
}

// ask puts the question to the space. The target may read any input, and the simulator gets them all.
func (f *spaceFile) ask(s *Source, a Asked) (err error) {
	if a.Weight != "" {
		return words.New("--weight does not apply to a space, whose distributions say how often each scenario occurs")
	}
	if a.Categorical != nil {
		return words.New("--categorical does not apply to a space; write a choice's values in quotation marks to make them labels")
	}
	for _, name := range a.Inputs {
		j := Find(f.names, name)
		if j < 0 {
			return words.New("--inputs: {1} has no input {2}; it has: {3}", s.Name, Quote(name), List(f.names))
		}
		s.Learned = append(s.Learned, j)
	}
	slices.Sort(s.Learned)
	s.Learned, a.Inputs = slices.Compact(s.Learned), f.names
	s.Question, err = a.parse()
	if err != nil {
		return err
	}
	for i, o := range s.Question.Outputs {
		if !o.Known {
			continue
		}
		input := f.Inputs[Find(f.names, o.Column)]
		if o.Text != "" && Find(input.Levels, o.Text) < 0 {
			return neverHolds(s.Name, o, input.Levels)
		}
		if k := slices.IndexFunc(input.Levels, func(level string) bool { return math.IsNaN(o.of(level)) }); k >= 0 {
			return words.New("{1}: the target takes {2} as a number, but it can be {3}", s.Name, Quote(o.Column), Quote(input.Levels[k]))
		}
		if i == 0 {
			s.Unit = s.Question.unit(input.Unit)
		}
	}
	s.Target = s.Question.target(1)
	s.Within = s.within()
	return nil
}

// within is nil unless the inputs alone can put a scenario outside the subset.
func (s *Source) within() func(inputs []float64) bool {
	possible, _ := s.Question.knownTests()
	if !s.Question.Narrows() {
		return nil
	}
	return func(inputs []float64) bool {
		outputs, _ := s.Outputs(scenario.Run{Inputs: inputs}, nil)
		return possible.Margin(outputs) < 0
	}
}

func (f *spaceFile) scenario(run scenario.Run) Record {
	r := make(Record, len(f.names))
	for j, value := range run.Inputs {
		r[j] = Field{f.names[j], cmp.Or(f.whole[j][value], NumberCell(value))}
		if f.levels[j] != nil {
			r[j].Cell = f.levels[j][int(value)]
		}
	}
	return r
}
