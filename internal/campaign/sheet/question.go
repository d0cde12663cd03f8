package sheet

import (
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/words"
)

// Kind is a kind of target, named like its flag.
type Kind string

// The kinds.
const (
	Mean  Kind = "mean"
	Total Kind = "total"
	Rate  Kind = "rate"
	Ratio Kind = "ratio"
	Slope Kind = "slope"
)

// Asked is a question, as the user typed it.
type Asked struct {
	Inputs, Categorical []string
	Weight              string // empty for equal weights
	Kind                Kind
	Of                  string // COL, a condition, A/B or Y~X
	Versus              string // the condition of a second system
	Among               string
}

// Question is an Asked that has been parsed.
type Question struct {
	Asked
	// Outputs are the numbers that the target reads, in the order of a run's.
	Outputs []Output

	operands             []int // of a target that is no rate
	event, versus, among estimand.Condition
	narrowed             bool // the weights already leave out what Among does
}

// parse checks a question. It writes Of and Among in one standard way.
func (a Asked) parse() (Question, error) {
	q := Question{Asked: a}
	if len(a.Inputs) == 0 || len(a.Inputs) > MostInputs {
		return q, words.New("--inputs must name 1 to {1} columns that are known before a simulation", words.Count(MostInputs))
	}
	for i, name := range a.Inputs {
		if fold(name) == "" || slices.Index(a.Inputs, name) < i {
			return q, words.New("--inputs has an empty or repeated name: {1}", strconv.Quote(strings.Join(a.Inputs, ",")))
		}
	}
	for _, name := range a.Categorical {
		if Find(a.Inputs, name) < 0 {
			return q, words.New("--categorical names {1}, which is not among --inputs", strconv.Quote(name))
		}
	}
	var err error
	switch a.Kind {
	case Mean, Total:
		q.Of, err = q.columns(a.Of, "")
	case Ratio:
		q.Of, err = q.columns(a.Of, "/")
	case Slope:
		q.Of, err = q.columns(a.Of, "~")
	case Rate:
		q.event, q.Of, err = q.condition(string(Rate), a.Of)
	default:
		err = words.New("name a target: --mean, --total, --rate, --ratio or --slope")
	}
	if a.Versus != "" && a.Kind != Rate {
		return q, words.New("--versus needs --rate, with the condition under which the first system fails")
	} else if err == nil && a.Versus != "" {
		q.versus, q.Versus, err = q.condition("versus", a.Versus)
	}
	if err == nil && a.Among != "" {
		q.among, q.Among, err = q.condition("among", a.Among)
	}
	return q, err
}

// columns reads one name, or two around a sign. Spaces around the sign tell it
// from one inside a name, as in "km/h / litres".
func (q *Question) columns(text, sign string) (string, error) {
	names, spaced := []string{text}, " "+sign+" "
	if sign != "" {
		names = strings.Split(text, spaced)
		if len(names) == 1 {
			names = strings.Split(text, sign)
		}
		if len(names) != 2 {
			return "", words.New("--{1} takes two columns around one {2}, with spaces around it if a name holds one too; got {3}", string(q.Kind), sign, strconv.Quote(text))
		}
	}
	for i := range names {
		names[i] = strings.TrimSpace(names[i])
		if names[i] == "" {
			return "", words.New("--{1} lacks a column name; got {2}", string(q.Kind), strconv.Quote(text))
		}
		q.operands = append(q.operands, q.output(Output{Column: names[i]}))
	}
	return strings.Join(names, spaced), nil
}

func (q *Question) output(o Output) int {
	o.Known = Find(q.Inputs, o.Column) >= 0 || q.Weight != "" && fold(o.Column) == fold(q.Weight)
	if !o.Known {
		o.failing = ""
	}
	if !slices.Contains(q.Outputs, o) {
		q.Outputs = append(q.Outputs, o)
	}
	return slices.Index(q.Outputs, o)
}

// target is what the question asks for, under weights of the given sum.
func (q Question) target(weight float64) (target estimand.Target) {
	switch q.Kind {
	case Rate:
		target = estimand.Rate(q.event)
		if q.versus != nil {
			target = estimand.Versus(q.event, q.versus)
		}
	case Total:
		target = estimand.Total(q.operands[0], weight)
	case Ratio:
		target = estimand.Ratio(q.operands[0], q.operands[1])
	case Slope:
		target = estimand.Slope(q.operands[0], q.operands[1])
	default:
		target = estimand.Mean(q.operands[0])
	}
	if q.among != nil && !q.narrowed {
		target = target.Among(q.among)
	}
	return target
}

// knownTests is the subset's condition, with the tests that need a simulation taken
// as met. whole says that there is no such test.
func (q Question) knownTests() (possible estimand.Condition, whole bool) {
	whole = true
	for _, all := range q.among {
		known := slices.DeleteFunc(slices.Clone(all), func(test estimand.Quantity) bool {
			return slices.ContainsFunc(test.Outputs(), func(j int) bool { return !q.Outputs[j].Known })
		})
		possible, whole = append(possible, known), whole && len(known) == len(all)
	}
	return possible, whole
}

// Narrows reports whether what is known of a scenario can put it outside the subset, so that it is never drawn.
func (q Question) Narrows() bool {
	possible, _ := q.knownTests()
	return possible != nil && !slices.ContainsFunc(possible, func(all []estimand.Quantity) bool { return len(all) == 0 })
}

// Simulated lists the columns that the target reads and only a simulation gives.
func (q Question) Simulated() (names []string) {
	for _, o := range q.Outputs {
		if !o.Known && !slices.Contains(names, o.Column) {
			names = append(names, o.Column)
		}
	}
	return names
}
