package present

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/settings"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// Comparison is the report of the default command.
func (p Presenter) Comparison(c study.Comparison) tables.Report {
	r := p.report(p.T("Can the car stop in time?"))
	p.typical = c.Exact
	var notes footnotes
	r.Add(p.world(true), tables.Paragraph(p.question(c)+notes.mark(p.warnings(c.Warnings)...)), p.glosses(p.Settings.Methods))
	r.Add(p.answers(c.Estimates, c.Exact, &notes), p.paragraph(p.columnKey(c.Estimates)...), p.paragraph(p.findings(c)...))
	r.Add(notes.blocks()...)
	if p.Settings.Details {
		r.Add(p.diagnostics(c)...)
	}
	if p.Settings.Pictures {
		r.Add(p.comparisonFigures(c)...)
	}
	r.Data = [][]string{append(slices.Clip(answerKeys), "exact")}
	for _, a := range c.Estimates {
		r.Data = append(r.Data, append(p.answerData(a), exact(c.Exact)))
	}
	return r
}

func (p Presenter) question(c study.Comparison) string {
	truth := p.T("Here a formula gives the exact risk: {1}.", risk(c.Exact))
	if finite(c.DefaultExact) && c.Exact > 0 {
		truth = p.T("Here a formula gives the exact risk: {1}, which is {2} times the {3} of the default settings.", risk(c.Exact), words.Digits(c.Exact/c.DefaultExact, 3), p.chance(c.DefaultExact, 4))
	}
	return p.Join(p.T("How often is a scenario dangerous?"), truth, p.T("Each method estimates it by simulating draws; a dangerous one is a hit."))
}

// answers writes the worth short if there is no room for it.
func (p Presenter) answers(answers []study.Answer, truth float64, notes *footnotes) tables.Table {
	t, write := endsInText(table(p.T("Method"), p.T("Sims"), p.T("Estimate"), p.T("95% interval"), p.T("ESS"), p.T("Worth"), p.T("Verdict"))), chancesNear(truth)
	for _, a := range answers {
		t.Rows = append(t.Rows, []string{string(a.Method), count(a.Simulations), write.value(a.Estimate), write.interval(a.Interval),
			about(a.ESS), worth(a.RandomDraws), p.standing(a) + notes.mark(p.warnings(a.Warnings)...)})
	}
	if !t.Fits() {
		for i, a := range answers {
			t.Rows[i][5] = words.Compact(a.RandomDraws)
		}
	}
	return t
}

func (p Presenter) columnKey(answers []study.Answer) []string {
	return []string{
		p.T("A sound interval holds the exact risk in 95% of runs."),
		when(slices.ContainsFunc(answers, func(a study.Answer) bool { return a.Unlucky }), p.T("An unlucky miss is one of the other 5%: try another seed.")),
		when(slices.ContainsFunc(answers, func(a study.Answer) bool { return finite(a.ESS) }), p.T("ESS: how many equal draws the weights amount to.")),
		when(slices.ContainsFunc(answers, func(a study.Answer) bool { return a.HitWeights != nil && finite(a.ESS) }), p.T("For weighted-plain only the hits count.")),
		p.T("Worth: the random draws that would give as narrow an interval."),
	}
}

// findings says what this run shows. Every sentence follows from its results.
func (p Presenter) findings(c study.Comparison) []string {
	random, biased := c.HitCounts[0], c.HitCounts[1]
	sentences := []string{p.T("In a separate trial of {1} rounds of {2} draws, random rounds had {3} to {4} hits, and biased ones {5} to {6}.",
		count(p.Settings.Rounds), count(p.Settings.RoundSize), count(random.Min), count(random.Max), count(biased.Min), count(biased.Max))}
	if random.Max == 0 {
		sentences[0] = p.T("In a separate trial of {1} rounds of {2} draws, random rounds had no hit, and biased ones {3} in all.", count(p.Settings.Rounds), count(p.Settings.RoundSize), count(biased.Total))
	}
	var best study.Answer
	for _, a := range c.Estimates {
		if a.Verdict == study.Covers && a.Warnings == nil && finite(a.RandomDraws) && (best.Method == "" || gain(a) > gain(best)) {
			best = a
		}
		if a.Method != settings.Biased {
			sentences = append(sentences, p.mistake(a.Method), p.tuned(a.Proposal))
		} else if a.Low > c.Exact && a.RelativeError > 0.5 && finite(a.RelativeError) && a.Warnings == nil {
			sentences = append(sentences, p.T("Taken for the risk, the biased hit rate is {1} times too high.", words.Digits(a.RelativeError+1, 3)))
		}
	}
	if best.Method != "" && best.Method != settings.Random && gain(best) > 1.2 {
		sentences = append(sentences, p.T("Each simulation of {1} was worth {2} random draws.", string(best.Method), worth(gain(best))))
	}
	return sentences
}

func gain(a study.Answer) float64 { return a.RandomDraws / float64(a.Simulations) }

func (p Presenter) diagnostics(c study.Comparison) []tables.Block {
	s := p.Settings
	counts := table(p.T("Method"), p.T("Mean"), p.T("Min"), p.T("Max"), p.T("Hit rate"))
	for _, h := range c.HitCounts {
		counts.Rows = append(counts.Rows, []string{string(h.Method), strconv.FormatFloat(h.Mean, 'f', 1, 64), count(h.Min), count(h.Max), p.chance(h.HitRate, 3)})
	}
	errors := endsInText(table(p.T("Method"), p.T("Relative error"), p.T("Std error"), p.T("Interval made by")))
	weights := table(p.T("Weights"), p.T("ESS"), p.T("Pareto k̂"), p.T("Heaviest's share"))
	for _, a := range c.Estimates {
		errors.Rows = append(errors.Rows, []string{string(a.Method), words.Signed(percent(a.RelativeError)), chancesNear(c.Exact)(a.StdError, 2), p.rule(a.Rule)})
		d := cmp.Or(a.HitWeights, a.Weights)
		if d != nil {
			label := either(d == a.Weights, p.T("of all draws ({1})", string(a.Method)), p.T("of the hits ({1})", string(a.Method)))
			weights.Rows = append(weights.Rows, []string{label, about(d.ESS), words.Digits(d.ParetoK, 2), percent(d.LargestShare)})
		}
	}
	proposal := s.Proposal()
	blocks := []tables.Block{tables.Heading(p.T("Details")),
		p.paragraph(p.T("Real traffic: gap {1} m + Exp(mean {2} m), speed |N(0, {3})| m/s. Proposal: Exp(mean {4} m), |N({5}, {6})| m/s. The exact risk is a numerical integral.",
			exact(s.Prior.GapMin), exact(s.Prior.GapScale), exact(s.Prior.SpeedSD), short(proposal.GapScale), short(proposal.SpeedMean), short(proposal.SpeedSD))),
		tables.Heading(p.T("Hits in {1} rounds of {2} draws", count(s.Rounds), count(s.RoundSize))), counts, errors}
	if weights.Rows != nil {
		blocks = append(blocks, weights, p.paragraph(p.T("Pareto k̂ judges the tail of the weights from the draws: above {1} it is too heavy. A run that missed the heavy weights shows a low k̂ all the same, so the verdicts go by the settings.", words.Digits(max(importance.ParetoKLimit(s.Samples), 0), 2))))
	}
	return blocks
}

var answerKeys = []string{"method", "wrong_on_purpose", "simulations", "estimate", "std_error", "low", "high", "ess", "relative_error", "random_draws", "warnings"}

func (p Presenter) answerData(a study.Answer) []string {
	return []string{string(a.Method), strconv.FormatBool(a.WrongOnPurpose), strconv.Itoa(a.Simulations), exact(a.Value), exact(a.StdError),
		exact(a.Low), exact(a.High), exact(a.ESS), exact(a.RelativeError), exact(a.RandomDraws), p.Join(p.warnings(a.Warnings)...)}
}
