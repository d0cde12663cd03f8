// Package dataset deals with what users bring: tables of scenarios, their own
// simulators, batches of results, and the journal that keeps a study.
package dataset

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/brakerisk/brakerisk/active"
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

// Asked is a question about a table, as the user typed it.
type Asked struct {
	Inputs, Categorical []string
	Weight              string // empty for equal weights
	Kind                Kind
	Of                  string // COL, COL<0, A/B or Y~X
	Among               string
}

// Question is an Asked that has been parsed.
type Question struct {
	Asked
	// Outputs are the columns that the target reads.
	Outputs    []string
	quantities []active.Quantity // the condition of Among comes last
	// narrowed says that the weights already leave out what Among does.
	narrowed bool
}

// Parse checks a question. It writes Of and Among in one standard way.
func (a Asked) Parse() (Question, error) {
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
		if find(a.Inputs, name) < 0 {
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
		q.Of, err = q.condition(string(Rate), a.Of)
	default:
		err = words.New("name a target: --mean, --total, --rate, --ratio or --slope")
	}
	if err == nil && a.Among != "" {
		q.Among, err = q.condition("among", a.Among)
	}
	return q, err
}

// columns reads one name, or two around a sign. Spaces around the sign tell it
// from one inside a name, as in "km/h / litres".
func (q *Question) columns(text, sign string) (string, error) {
	names, spaced := []string{text}, " "+sign+" "
	if sign != "" {
		if names = strings.Split(text, spaced); len(names) == 1 {
			names = strings.Split(text, sign)
		}
		if len(names) != 2 {
			return "", words.New("--{1} takes two columns around one {2}, with spaces around it if a name holds one too; got {3}", string(q.Kind), sign, strconv.Quote(text))
		}
	}
	for i := range names {
		if names[i] = strings.TrimSpace(names[i]); names[i] == "" {
			return "", words.New("--{1} lacks a column name; got {2}", string(q.Kind), strconv.Quote(text))
		}
		q.quantities = append(q.quantities, active.Quantity{Output: q.output(names[i])})
	}
	return strings.Join(names, spaced), nil
}

var conditionPattern = regexp.MustCompile(`^\s*([^<>=\s][^<>=]*?)\s*(<=|>=|==|!=|<|>|=)\s*([^\s,]+)\s*$`)

func (q *Question) condition(flag, text string) (string, error) {
	if parts := conditionPattern.FindStringSubmatch(text); parts != nil {
		if threshold, ok := parseNumber(parts[3]); ok {
			comparison := active.Comparison(parts[2])
			if comparison == "=" {
				comparison = active.Equal
			}
			q.quantities = append(q.quantities, active.Quantity{Output: q.output(parts[1]), Comparison: comparison, Threshold: threshold})
			return parts[1] + string(comparison) + words.Exact(threshold), nil
		}
	}
	return "", words.New("--{1} takes a column, one of < <= > >= == !=, and a number, as in 'margin<0'; got {2}", flag, strconv.Quote(text))
}

func (q *Question) output(name string) int {
	if !slices.Contains(q.Outputs, name) {
		q.Outputs = append(q.Outputs, name)
	}
	return slices.Index(q.Outputs, name)
}

// Target is what the question asks for, in terms of Outputs.
func (q Question) Target() active.Target {
	target := active.Mean(q.quantities[0])
	switch q.Kind {
	case Total:
		target = active.Total(q.quantities[0])
	case Ratio:
		target = active.Ratio(q.quantities[0], q.quantities[1])
	case Slope:
		target = active.Slope(q.quantities[0], q.quantities[1])
	}
	if q.Among != "" && !q.narrowed {
		target = target.Among(q.subset())
	}
	return target
}

func (q Question) subset() active.Quantity { return q.quantities[len(q.quantities)-1] }

// known reports whether a column's values cost no simulation.
func (q Question) known(name string) bool {
	return find(q.Inputs, name) >= 0 || q.Weight != "" && fold(name) == fold(q.Weight)
}

// Simulated lists the Outputs that are neither inputs nor the weight.
func (q Question) Simulated() []string { return slices.DeleteFunc(slices.Clone(q.Outputs), q.known) }

// fold makes names equal that differ only in case, spacing or Unicode form.
func fold(name string) string {
	return strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(norm.NFKC.String(name), "_", " ")), " "))
}

// find is the place of a name, exactly as given or else folded, or −1.
func find(names []string, name string) int {
	if i := slices.Index(names, name); i >= 0 {
		return i
	}
	return slices.IndexFunc(names, func(other string) bool { return fold(other) == fold(name) })
}
