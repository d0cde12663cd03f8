// Package present turns the results of studies into reports and figures, in
// the reader's language. It computes no estimate.
package present

import (
	"math"
	"slices"
	"strconv"

	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
	"github.com/brakerisk/brakerisk/tables"
)

// Presenter knows the language, and the settings that gave the results.
type Presenter struct {
	words.Language
	Settings study.Settings
}

func (p Presenter) report(title string) tables.Report {
	return tables.Report{Title: title, Language: string(p.Language)}
}

func (p Presenter) paragraph(sentences ...string) tables.Paragraph {
	return tables.Paragraph(p.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" })...))
}

// table starts a table whose first column is text, and the others numbers.
func table(titles ...string) tables.Table {
	var t tables.Table
	for i, title := range titles {
		t.Columns = append(t.Columns, tables.Column{Title: title, Text: i == 0})
	}
	return t
}

// footnotes numbers warnings, and gives a repeated one its first number.
type footnotes []string

// mark notes the texts, and returns their marks for a table cell. A nil f is for
// tables that flag their trouble in another way.
func (f *footnotes) mark(texts ...string) (marks string) {
	if f == nil {
		return ""
	}
	for _, text := range texts {
		if !slices.Contains(*f, text) {
			*f = append(*f, text)
		}
		marks += "[" + strconv.Itoa(slices.Index(*f, text)+1) + "]"
	}
	if marks != "" {
		marks = " " + marks
	}
	return marks
}

func (f footnotes) blocks() (blocks []tables.Block) {
	for i, text := range f {
		blocks = append(blocks, tables.Warning{Mark: "[" + strconv.Itoa(i+1) + "]", Text: text})
	}
	return blocks
}

func (p Presenter) sayAll(messages []words.Message) (texts []string) {
	for _, m := range messages {
		texts = append(texts, p.Say(m))
	}
	return texts
}

// method is the name that --methods takes. Tables keep it in every language.
func (p Presenter) method(m study.Method) string {
	if m.WrongOnPurpose() {
		return p.T("{1} (wrong)", string(m))
	}
	return string(m)
}

// methodTitle names a method in words.
func (p Presenter) methodTitle(m study.Method) string {
	switch m {
	case study.Random:
		return p.T("Random sampling")
	case study.Biased:
		return p.T("Biased sampling")
	case study.WeightedSelf, study.WeightedPlain:
		return p.T("Likelihood-ratio weighting")
	case study.Stratified:
		return p.T("Stratified sampling")
	case study.Control:
		return p.T("Control variate")
	case study.Tuned:
		return p.T("Tuned proposal")
	case study.Active:
		return p.T("Active sampling")
	}
	return p.method(m)
}

func (p Presenter) car(c scenario.Car) string {
	return p.T("Reaction time {1} s, friction μ {2}, g {3} m/s².", words.Exact(c.Reaction), words.Exact(c.Mu), words.Exact(c.Gravity))
}

func (p Presenter) prior(prior scenario.Prior) string {
	return p.T("Gap: {1} m plus an exponential of mean {2} m. Closing speed: |N(0, {3})| m/s.", words.Exact(prior.GapMin), words.Exact(prior.GapScale), words.Exact(prior.SpeedSD))
}

func (p Presenter) proposal(t scenario.Traffic) string {
	return p.T("Biased draws: gap scale {1} m, speed |N({2}, {3})| m/s.", short(t.GapScale), short(t.SpeedMean), short(t.SpeedSD))
}

// world describes the braking problem, and the proposal if it is used.
func (p Presenter) world(biased bool) tables.Paragraph {
	s := p.Settings
	sentences := []string{p.prior(s.Prior), p.car(s.Car)}
	if biased {
		sentences = append(sentences, p.proposal(s.Proposal().Traffic()))
	}
	if s.HitRate > 0 {
		sentences = append(sentences, p.T("That is --bias {1}, solved from the exact hit rate: a teaching aid, which a real study would not have.", short(s.Bias)))
	}
	return p.paragraph(append(sentences, p.T("Seed {1}.", strconv.FormatUint(s.Seed, 10)))...)
}

// unbiased says so if the proposal is the prior, and is empty otherwise.
func (p Presenter) unbiased() string {
	if p.Settings.Proposal().Traffic() != p.Settings.Prior.Traffic() {
		return ""
	}
	return p.T("At these settings the proposal is the prior: nothing is biased, and every weight is 1.")
}

func (p Presenter) tuned(found *study.Proposal) string {
	if found == nil {
		return ""
	}
	return p.T("tuned spent {1} pilot simulations to centre its proposal on gap {2} m and speed {3} m/s; {4} of its draws still come from the prior.",
		words.Count(found.PilotSimulations), words.Digits(found.Gap, 3), words.Digits(found.Speed, 3), percent(found.PriorShare))
}

type figure interface{ ~float64 }

// short rounds to four digits, and drops trailing zeros.
func short(x float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 4, 64), 64)
	return words.Exact(rounded)
}

func about[T figure](x T) string   { return words.About(float64(x)) }
func percent[T figure](x T) string { return words.Percent(float64(x)) }
func chance[T figure](x T) string  { return words.Chance(float64(x), 4) }
func exact[T figure](x T) string   { return words.Exact(float64(x)) }

// risk writes an exact risk, which is 0 only by underflow.
func risk(x float64) string {
	if x == 0 {
		return "<1e-300"
	}
	return chance(x)
}

// notation writes the values of a target: words.Chance for a rate, else words.Digits.
type notation func(x float64, digits int) string

func (n notation) value(e study.Number, low, high study.Number) string {
	return n(float64(e), max(4, words.Precision(float64(low), float64(high))))
}

// full is for a value with no sampling error: six digits, and at least two decimals.
func (n notation) full(x float64) string {
	return n(x, int(min(max(6, math.Log10(math.Abs(x))+3), 12)))
}

func (n notation) interval(low, high study.Number) string {
	return words.Range(float64(low), float64(high), n)
}

var chances = notation(words.Chance)

func notationOf(problem study.Problem) notation {
	if problem.Target.IsRate() {
		return chances
	}
	return words.Digits
}
