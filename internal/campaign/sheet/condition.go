package sheet

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/words"
)

// MostTests is the limit on those of one condition.
const MostTests = 4

// rounding is the share of a threshold by which a value may miss it, and equal it: 0.1 + 0.2 is 0.3.
const rounding = 1e-13

var (
	// firstTest matches a name, a comparison, a value, and what joins it to the rest.
	firstTest = regexp.MustCompile(`(?s)^\s*([^<>=\s][^<>=]*?)\s*(<=|>=|==|!=|<|>|=)\s*("[^"]*"|'[^']*'|[^<>="'\s][^<>="]*?)(?:\s*$|(\s+(?i:and|or)\s|\s*(?:&&?|\|\|?))(.*)$)`)
	// columnName may have a unit in brackets.
	columnName = regexp.MustCompile(`^[\pL_][\pL\pN_. ]*(\([^()]*\)|\[[^]]*\])?$`)
	plainText  = regexp.MustCompile(`^\pL[\pL\pN_]*$`)
)

// condition reads tests joined by "and" and "or", of which "and" binds first.
func (q *Question) condition(flag, text string) (c estimand.Condition, standard string, err error) {
	c = estimand.Condition{nil}
	for rest, count := text, 1; count <= MostTests; count++ {
		parts := firstTest.FindStringSubmatch(rest)
		if parts == nil {
			return nil, "", badCondition(flag, text)
		}
		test, written, ok := q.test(parts[1], estimand.Comparison(parts[2]), parts[3])
		if !ok {
			return nil, "", badCondition(flag, text)
		}
		if math.Abs(test.Threshold) > Largest {
			return nil, "", words.New("--{1} takes thresholds within ±1e50; to leave out infinite values, write a large one, as in 'ttc<1e9'", flag)
		}
		c[len(c)-1], standard, rest = append(c[len(c)-1], test), standard+written, parts[5]
		switch strings.ToLower(strings.TrimSpace(parts[4])) {
		case "":
			return c, standard, nil
		case "and", "&", "&&":
			standard += " and "
		default:
			c, standard = append(c, nil), standard+" or "
		}
	}
	return nil, "", words.New("--{1} takes at most {2} tests", flag, words.Count(MostTests))
}

func badCondition(flag, text string) error {
	return words.New("--{1} takes tests such as 'margin<0', 'load>strength' or 'kind==cut_in', joined by and or by or, with no brackets or formulas. A number goes with < <= > >= == !=, another column with < <= > >=, a text with == or !=; got {2}", flag, strconv.Quote(text))
}

func (q *Question) test(name string, comparison estimand.Comparison, value string) (test estimand.Quantity, written string, ok bool) {
	if comparison == "=" {
		comparison = estimand.Equal
	}
	if threshold, number := parseNumber(value); number {
		test = estimand.Quantity{Comparison: comparison, Threshold: threshold, Rounding: rounding}
		test.Output = q.output(Output{Column: name, failing: failing(test).Text})
		return test, name + string(comparison) + words.Exact(threshold), !strings.Contains(value, ",")
	}
	if comparison != estimand.Equal && comparison != estimand.Unequal {
		return q.twoColumns(name, comparison, value)
	}
	if value[0] == '"' || value[0] == '\'' {
		value = value[1 : len(value)-1]
	} else if isUnfinished(value) {
		return test, "", false
	}
	test = estimand.Quantity{Comparison: estimand.Above, Threshold: 0.5, Output: q.output(Output{Column: name, Text: value, folded: fold(value)})}
	if comparison == estimand.Unequal {
		test.Comparison = estimand.Below
	}
	if _, number := parseNumber(value); number || !plainText.MatchString(value) || Find([]string{"and", "or"}, value) >= 0 {
		value = `"` + value + `"`
	}
	return test, name + string(comparison) + value, q.Outputs[test.Output].folded != "" && strings.Count(value, `"`) <= 2
}

// twoColumns is a test such as load>strength. It refuses a formula, and a number with a unit.
func (q *Question) twoColumns(left string, comparison estimand.Comparison, right string) (test estimand.Quantity, written string, ok bool) {
	test = estimand.Quantity{Comparison: comparison, Rounding: rounding}
	fails, _ := failing(test).Number()
	test.Output = q.output(Output{Column: left, failing: NumberCell(fails).Text})
	test.Against = new(q.output(Output{Column: right, failing: NumberCell(-fails).Text}))
	return test, left + string(comparison) + right, columnName.MatchString(right) && !isUnfinished(right) && !Missing(right) && fold(left) != fold(right)
}

var joiner = regexp.MustCompile(`(?i)[&|]| (and|or) |(^| )(and|or)$`)

// isUnfinished reports whether a value runs into another test, as in kind==lead or cut_in.
func isUnfinished(value string) bool {
	return strings.Count(value, "(") != strings.Count(value, ")") || joiner.MatchString(value)
}

// failing is a value that does not meet a test.
func failing(test estimand.Quantity) Cell {
	switch test.Comparison {
	case estimand.Unequal:
		return NumberCell(test.Threshold)
	case estimand.Above, estimand.AtLeast:
		return NumberCell(math.Inf(-1))
	}
	return NumberCell(math.Inf(1))
}

// Output is one number that a target reads: a column or, for a test on text,
// whether the column holds that text.
type Output struct {
	Column, Text string
	// Known says that it costs no simulation: it is an input, or the weight.
	Known bool

	folded  string
	failing string // stands for an input that does not apply, so that its test fails
}

// Name is for a column of these numbers.
func (o Output) Name() string {
	if o.Text != "" {
		return o.Column + "==" + o.Text
	}
	return o.Column
}

// of reads a cell. It is NaN where the cell does not tell.
func (o Output) of(cell string) float64 {
	if o.Text != "" {
		switch {
		case cell == o.Text || fold(cell) == o.folded:
			return 1
		case Missing(cell) && !o.Known:
			return math.NaN()
		}
		return 0
	}
	if Missing(cell) {
		cell = o.failing
	}
	switch value, ok := parseNumber(cell); {
	case !ok:
		return math.NaN()
	case math.Abs(value) > Largest: // simulators write the largest number that they have for "never"
		return math.Inf(int(math.Copysign(1, value)))
	default:
		return value
	}
}
