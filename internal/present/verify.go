package present

import (
	"strconv"

	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// Verification is the report of verify.
func (p Presenter) Verification(v study.Verification) tables.Report {
	r := p.report(p.T("The published figures against the model"))
	measurements := table(p.T("Measurement"), p.T("Published"), p.T("Central 99%"), p.T("Percentile"), p.T("Verdict"))
	samplers := table(p.T("Method"), p.T("Exact"), p.T("Mean of seeds"), p.T("99.99% interval"), p.T("Verdict"))
	var predictions []tables.Block
	disagreements := 0
	r.Data = [][]string{{"name", "kind", "published", "model", "low", "high", "percentile", "verdict", "why"}}
	for _, c := range v.Checks {
		name, verdict, why := p.Say(c.Name), p.verdict(c.Verdict), ""
		published, band := exact(c.Published), about(c.Low)+"–"+about(c.High)
		if c.IsRate {
			published, band = short(100*float64(c.Published))+"%", chances.interval(c.Low, c.High)
		} else if c.High < 200 {
			band = short(float64(c.Low)) + "–" + short(float64(c.High))
		}
		switch c.Kind {
		case study.Measurement:
			measurements.Rows = append(measurements.Rows, []string{name, published, band, strconv.FormatFloat(float64(c.Percentile), 'f', 1, 64), verdict})
		case study.Sampler:
			samplers.Rows = append(samplers.Rows, []string{name, risk(float64(c.Published)), chance(c.Model), band, verdict})
		case study.Prediction:
			why = p.Say(*c.Why)
			predictions = append(predictions, p.paragraph(p.T("“{1}”: {2}.", name, verdict), why))
		}
		if c.Verdict == study.Disagrees {
			disagreements++
		}
		r.Data = append(r.Data, []string{c.Name.Error(), string(c.Kind), exact(c.Published), exact(c.Model), exact(c.Low), exact(c.High), exact(c.Percentile), string(c.Verdict), why})
	}
	r.Add(p.world(true), tables.Heading(p.T("Measurements, each against its own sampling distribution")), measurements)
	r.Add(p.paragraph(p.T("The last two bands come from {1} replications; the others are exact.", words.Count(study.Replications))))
	r.Add(tables.Heading(p.T("Predictions")))
	r.Add(predictions...)
	r.Add(tables.Heading(p.T("Our samplers against the quadrature")), samplers)
	r.Add(p.paragraph(p.T("biased is held against the exact hit rate. weighted-self is left out, since it is biased. “cannot tell” means that a run had no hit, or an infinite variance.")))
	if v.Passed {
		r.Add(p.paragraph(p.T("Passed: no measurement and no sampler disagrees with the model.")))
	} else {
		r.Add(p.paragraph(p.T("Failed: {1} checks disagree with the model at these settings.", words.Count(disagreements))))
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
		return p.T("holds")
	case study.DoesNotHold:
		return p.T("does not hold")
	}
	return p.T("cannot tell")
}
