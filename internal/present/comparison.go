package present

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// Comparison is the report of the default command.
func (p Presenter) Comparison(c study.Comparison) tables.Report {
	r := p.report(p.T("Can the car stop in time?"))
	var notes footnotes
	r.Add(p.world(true), tables.Paragraph(p.exactRisk(c)+notes.mark(p.sayAll(c.Warnings)...)))
	r.Add(tables.Heading(p.T("Finding dangerous scenarios: hits in {1} rounds of {2} draws", words.Count(p.Settings.Rounds), words.Count(p.Settings.RoundSize))), p.hitCounts(c.HitCounts))
	r.Add(tables.Heading(p.T("Estimating the risk")), p.estimates(c.Estimates, &notes))
	r.Add(p.paragraph(p.findings(c)...), p.paragraph(p.glossary(c)...))
	r.Add(notes.blocks()...)
	if p.Settings.Pictures {
		r.Add(p.comparisonFigures(c)...)
	}
	r.Data = [][]string{append(slices.Clip(estimateKeys), "exact")}
	for _, e := range c.Estimates {
		r.Data = append(r.Data, append(p.estimateData(e), exact(c.Exact)))
	}
	return r
}

// Dashboard is the comparison for the live page: what a slider changes comes first.
func (p Presenter) Dashboard(c study.Comparison) []tables.Block {
	var notes footnotes
	blocks := []tables.Block{tables.Heading(p.exactRisk(c) + notes.mark(p.sayAll(c.Warnings)...)), p.estimates(c.Estimates, &notes)}
	return slices.Concat(blocks, p.comparisonFigures(c), []tables.Block{p.paragraph(p.findings(c)...), p.paragraph(p.glossary(c)...)}, notes.blocks(), []tables.Block{p.world(true)})
}

func (p Presenter) exactRisk(c study.Comparison) string {
	if c.DefaultExact.Exists() && c.Exact > 0 {
		return p.T("Exact risk: {1}, which is {2} times the {3} of the default settings.", risk(c.Exact), words.Digits(c.Exact/float64(c.DefaultExact), 3), chance(c.DefaultExact))
	}
	return p.T("Exact risk, by quadrature: {1}.", risk(c.Exact))
}

func (p Presenter) hitCounts(counts []study.HitCount) tables.Table {
	t := table(p.T("Method"), p.T("Mean"), p.T("Min"), p.T("Max"), p.T("Hit rate"))
	for _, c := range counts {
		t.Rows = append(t.Rows, []string{string(c.Method), strconv.FormatFloat(c.Mean, 'f', 1, 64), words.Count(c.Min), words.Count(c.Max), words.Chance(c.HitRate, 3)})
	}
	return t
}

func (p Presenter) estimates(estimates []study.Estimate, notes *footnotes) tables.Table {
	t := table(p.T("Method"), p.T("Sims"), p.T("Estimate"), p.T("95% interval"), p.T("Error"), p.T("ESS"), p.T("Worth"))
	for _, e := range estimates {
		t.Rows = append(t.Rows, []string{
			p.method(e.Method) + notes.mark(p.sayAll(e.Warnings)...), words.Count(e.Simulations),
			chances.value(e.Value, e.Low, e.High), chances.interval(e.Low, e.High), relativeError(e.RelativeError), about(e.ESS), about(e.RandomDraws),
		})
	}
	return t
}

// relativeError turns into a factor once the estimate is twice the truth.
func relativeError(e study.Number) string {
	if e.Exists() && e >= 1 {
		return "×" + words.Digits(float64(e)+1, 3)
	}
	return words.Signed(percent(e))
}

// findings says what this run shows. Every sentence follows from its results.
func (p Presenter) findings(c study.Comparison) (sentences []string) {
	if random, biased := c.HitCounts[0], c.HitCounts[1]; random.Mean > 0 {
		sentences = append(sentences, p.T("Biased draws hit {1} times as often as random ones.", about(biased.Mean/random.Mean)))
	} else if biased.Mean > 0 {
		sentences = append(sentences, p.T("Biased draws found dangerous scenarios where random ones found none."))
	}
	var best study.Estimate
	var missed []string
	for _, e := range c.Estimates {
		if e.RandomDraws.Exists() && len(e.Warnings) == 0 && (best.Method == "" || gain(e) > gain(best)) {
			best = e
		}
		switch {
		case e.Method == study.Biased && p.unbiased() != "":
			sentences = append(sentences, p.unbiased())
		case e.Method == study.Biased && e.RelativeError.Exists() && e.RelativeError > 0.5:
			sentences = append(sentences, p.T("Taking the biased hit rate for the risk is wrong on purpose: it is {1} times too high.", words.Digits(float64(e.RelativeError)+1, 3)))
		case e.Method == study.Biased:
			sentences = append(sentences, p.T("Taking the biased hit rate for the risk is wrong on purpose: it measures the proposal."))
		case e.WrongOnPurpose:
			sentences = append(sentences, p.naive())
		case c.Exact > 0 && e.Low.Exists() && !e.Covers(c.Exact):
			missed = append(missed, string(e.Method))
		}
		sentences = append(sentences, p.tuned(e.Proposal))
	}
	if len(missed) > 0 {
		sentences = append(sentences, p.T("This run's interval misses the exact risk for: {1}.", strings.Join(missed, ", ")))
	}
	if best.Method != "" && best.Method != study.Random && gain(best) > 1.2 {
		sentences = append(sentences, p.T("{1} was most precise for its cost: each simulation was worth {2} random draws.", string(best.Method), about(gain(best))))
	}
	if !slices.ContainsFunc(sentences, func(s string) bool { return s != "" }) {
		return []string{p.T("Neither random nor biased rounds found a dangerous scenario.")}
	}
	return sentences
}

func (p Presenter) naive() string {
	return p.T("active-naive is wrong on purpose: it never looks where its model sees no danger.")
}

func gain(e study.Estimate) float64 { return float64(e.RandomDraws) / float64(e.Simulations) }

// glossary explains the columns, and gives the evidence on the weights.
func (p Presenter) glossary(c study.Comparison) []string {
	sentences := []string{p.T("Worth: the random draws that the same standard error would cost.")}
	var weights, hitWeights *study.Weights
	for _, e := range c.Estimates {
		if e.Weights != nil {
			weights = e.Weights
		}
		if e.HitWeights != nil {
			hitWeights = e.HitWeights
		}
	}
	if weights == nil {
		return sentences
	}
	sentences = append(sentences, p.T("ESS: effective sample size."),
		p.T("All weights w: ESS {1}, Pareto k̂ {2}, largest {3} of the sum.", about(weights.ESS), words.Digits(float64(weights.ParetoK), 2), percent(weights.LargestShare)))
	if hitWeights != nil && hitWeights.ESS.Exists() {
		sentences = append(sentences, p.T("Those of hits, w·y, which weighted-plain uses: {1}, {2}, {3}.", about(hitWeights.ESS), words.Digits(float64(hitWeights.ParetoK), 2), percent(hitWeights.LargestShare)))
	}
	if weights.ParetoK.Exists() {
		sentences = append(sentences, p.T("A k̂ above {1} is too high.", short(math.Round(100*importance.ParetoKLimit(p.Settings.Samples))/100)))
	}
	return sentences
}

var estimateKeys = []string{"method", "wrong_on_purpose", "simulations", "estimate", "std_error", "low", "high", "ess", "relative_error", "random_draws", "warnings"}

func (p Presenter) estimateData(e study.Estimate) []string {
	return []string{string(e.Method), strconv.FormatBool(e.WrongOnPurpose), strconv.Itoa(e.Simulations), exact(e.Value), exact(e.StdError),
		exact(e.Low), exact(e.High), exact(e.ESS), exact(e.RelativeError), exact(e.RandomDraws), p.Join(p.sayAll(e.Warnings)...)}
}
