package present

import (
	"strconv"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// Verification is the report of verify.
func (p Presenter) Verification(v study.Verification) tables.Report {
	r := p.report(p.T("The published figures against the model"))
	measurements := table(p.T("Measurement"), p.T("Published"), p.T("Central 99%"), p.T("Percentile"), p.T("Verdict"))
	samplers := table(p.T("Method"), p.T("Exact"), p.T("Mean of seeds"), p.T("99.99% interval"), p.T("Verdict"))
	var predictions, claims []tables.Block
	disagreements := 0
	r.Data = [][]string{{"name", "kind", "published", "model", "low", "high", "percentile", "verdict", "why"}}
	for _, c := range v.Checks {
		name, verdict, why := p.claim(c.Name), p.verdict(c.Verdict), ""
		published, band := exact(c.Published), about(c.Low)+"–"+about(c.High)
		if c.IsRate {
			published, band = short(100*c.Published)+"%", chancesNear(c.Model).interval(importance.Interval{Low: c.Low, High: c.High})
		} else if c.High < 200 {
			band = short(c.Low) + "–" + short(c.High)
		}
		switch c.Kind {
		case study.Measurement:
			measurements.Rows = append(measurements.Rows, []string{name, published, band, strconv.FormatFloat(c.Percentile, 'f', 1, 64), verdict})
		case study.Sampler:
			samplers.Rows = append(samplers.Rows, []string{name, risk(c.Published), chance(c.Model), band, verdict})
		case study.Prediction:
			why = p.reasons(*c.Why)
			predictions = append(predictions, p.paragraph(p.T("“{1}”: {2}.", name, verdict), why))
		case study.Account:
			why = p.reasons(*c.Why)
			claims = append(claims, p.paragraph(p.T("“{1}”: {2}.", name, verdict), why))
		}
		if c.Verdict == study.Disagrees {
			disagreements++
		}
		r.Data = append(r.Data, []string{Presenter{Language: words.English}.claim(c.Name), string(c.Kind), exact(c.Published), exact(c.Model), exact(c.Low), exact(c.High), exact(c.Percentile), string(c.Verdict), why})
	}
	r.Add(p.world(true), tables.Heading(p.T("Each measurement, against the range that luck allows")), measurements)
	r.Add(p.paragraph(p.T("The last two ranges come from {1} repeats of the run; the others are exact.", count(study.Replications))))
	r.Add(tables.Heading(p.T("Predictions")))
	r.Add(predictions...)
	r.Add(tables.Heading(p.T("Claims about active sampling")), p.paragraph(p.T("These are the experiments of brakerisk lesson active, on its curve. Errors are given as multiples of random sampling's, unless it says otherwise.")))
	r.Add(claims...)
	r.Add(tables.Heading(p.T("Our methods against the exact risk")), samplers)
	r.Add(p.paragraph(p.T("biased is held against the exact hit rate. weighted-self is left out, since it is not right on average. “cannot tell” means that a run had no hit, or an infinite variance.")))
	if v.Passed {
		r.Add(p.paragraph(p.T("Passed: no measurement and no method disagrees with the model.")))
	} else {
		r.Add(p.paragraph(p.T("Failed. Checks that disagree with the model at these settings: {1}.", count(disagreements))))
	}
	return r
}

func (p Presenter) verdict(v study.Verdict) string {
	switch v {
	case study.Agrees:
		return p.T("agrees")
	case study.Disagrees:
		return p.T("disagrees")
	case study.Holds:
		return p.T("holds up")
	case study.DoesNotHold:
		return p.T("does not hold")
	}
	return p.T("cannot tell")
}

func (p Presenter) claim(c study.Claim) string {
	return []string{
		string(c.Method),
		p.T("risk from 40,000 random draws"), p.T("random: mean hits in 200"), p.T("random: fewest hits"), p.T("random: most hits"), p.T("random: hit rate"),
		p.T("biased: mean hits in 200"), p.T("biased: fewest hits"), p.T("biased: most hits"), p.T("biased: hit rate"),
		p.T("hit rate of 40,000 biased draws"), p.T("Σwy/Σw on those draws"), p.T("ESS of those draws"),
		p.T("The biased hit rate is 10 times too high"), p.T("With gap scale 10, about 20% of draws hit"), p.T("With gap scale 10, the ESS is a few dozen"),
		p.T("Ten times the draws give ten times the ESS, about 90"), p.T("With reaction 1.6 s, the risk rises clearly"),
		p.T("100 dangerous scenarios take over 10,000 random draws"), p.T("It pays to bias until 10–30% of draws hit"),
		p.T("π ∝ |y| is best. With a model, draw by √(η² + σ²), where η gains as it learns"), p.T("It beats random sampling, or equals it if the inputs tell nothing"),
		p.T("It beats the ratio and the control variate on a curve, and equals them on a line"), p.T("Without the doubt, it can be worse than random sampling"),
		p.T("It gains less where y takes both signs"), p.T("It pays to model where the errors are large"), p.T("The three variances agree when all is well"),
	}[c.Topic]
}

func (p Presenter) reasons(r study.Reasons) string {
	switch x := r.Figures; r.Topic {
	case study.TenTimesTooHigh:
		return p.T("Exactly, it is {1} against {2}: {3} times.", chance(x[0]), chance(x[1]), words.Digits(x[2], 3))
	case study.MilderHits:
		return p.T("The exact hit rate moves from {1} to {2}.", chance(x[0]), chance(x[1]))
	case study.MilderESS:
		return p.T("Its median moves from {1} to {2}. The published ESS of 9 is one run, not the typical one.", about(x[0]), about(x[1]))
	case study.LongerESS:
		return p.T("Its median grows {1} times, to {2}. ESS grows as n only if the weights have finite variance.", about(x[0]), about(x[1]))
	case study.SlowerDriver:
		return p.T("The exact risk moves from {1} to {2}.", chance(x[0]), chance(x[1]))
	case study.HundredHits:
		return p.T("They take 100 / risk = {1} on average.", about(x[0]))
	case study.AdvisedBand:
		return p.T("At {1} hits, the published estimator, weighted-self, is {2} times as efficient as random. weighted-plain is {3} times as efficient.", words.Chance(x[0], 2), words.Digits(x[1], 2), words.Digits(x[2], 2))
	case study.BestChances:
		return p.T("The oracle has {1}, and the rule {2}. The doubt's part of η² + σ² goes from {3} to {4}.", times(x[0]), times(x[1]), percent(x[2]), percent(x[3]))
	case study.BeatsRandom:
		return p.T("It has {1}, and {2} with y shuffled.", times(x[0]), times(x[1]))
	case study.BeatsLines:
		return p.T("Against the better of the two, it has {1} on the curve, and {2} on the line.", times(x[0]), times(x[1]))
	case study.NeedsDoubt:
		return p.T("With no σ it has {1}, and with σ/{2} it has {3}.", times(x[0]), count(study.Understated), times(x[1]))
	case study.BothSigns:
		return p.T("With y lowered by {1} it has {2}, against {3}.", count(study.Lowering), times(x[0]), times(x[1]))
	case study.UnevenErrors:
		return p.T("With one σ for all scenarios it has {1}, against {2}.", times(x[0]), times(x[1]))
	default:
		return p.T("On a noisy line, the largest standard error is {1} times the smallest.", words.Digits(x[0], 3))
	}
}
