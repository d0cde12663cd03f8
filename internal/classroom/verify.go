package classroom

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"golang.org/x/exp/stats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// Verification holds the published figures against the model.
type Verification struct {
	Settings `json:"-"`
	Checks   []Check `json:"checks"`
	Passed   bool    `json:"passed"`
}

// Check is one figure or claim.
type Check struct {
	Name words.Message `json:"name"`
	Kind checkKind     `json:"kind"`
	// Published is the published figure or, for a sampler, the exact value.
	Published float64 `json:"published"`
	// Model is the median under the model, what it predicts, or a sampler's mean.
	Model      float64       `json:"model"`
	Low        float64       `json:"low"`
	High       float64       `json:"high"`
	Percentile float64       `json:"percentile"`
	Verdict    verdict       `json:"verdict"`
	Why        words.Message `json:"why,omitzero"`
	isRate     bool
}

type checkKind string

// The kinds of check. A prediction or claim that does not hold fails nothing.
const (
	measurement checkKind = "measurement"
	prediction  checkKind = "prediction"
	claim       checkKind = "claim"
	sampler     checkKind = "sampler"
)

type verdict string

const (
	agrees      verdict = "agrees"
	disagrees   verdict = "disagrees"
	cannotTell  verdict = "cannot tell"
	holds       verdict = "holds"
	doesNotHold verdict = "does not hold"
)

// The sizes of the published run, and how often Verify repeats it.
const (
	publishedDraws, publishedRounds, publishedRoundSize = 40000, 20, 200
	replications                                        = 1000
)

// Verify checks the published figures under the given scenario and proposal.
func (s Settings) Verify(ctx context.Context, progress study.Progress) (v Verification, err error) {
	s.Samples, s.Repeats, s.Pictures, s.Terse = publishedDraws, replications, false, true
	published := s.With("--methods weighted-self").Study()
	published.Progress = progress
	replicas, err := published.OverSeeds(ctx)
	if err != nil {
		return v, err
	}
	predictions, errPredictions := s.checkPredictions(ctx, replicas[0].ESS.Median)
	claims, errClaims := s.checkClaims(ctx)
	samplers, errSamplers := s.checkSamplers(ctx)
	v = Verification{Settings: s,
		Checks: slices.Concat(s.checkMeasurements(replicas[0].Runs), predictions, claims, samplers)}
	v.Passed = !slices.ContainsFunc(v.Checks, func(c Check) bool { return c.Verdict == disagrees })
	return v, cmp.Or(errPredictions, errClaims, errSamplers)
}

// banded asks whether a published figure lies from low to high. below is the chance of a lower one.
func banded(name words.Message, published, model, low, high, below float64) Check {
	c := Check{Name: name, Kind: measurement, Published: published, Model: model, Low: low, High: high,
		Percentile: 100 * below, Verdict: disagrees}
	if low <= published && published <= high {
		c.Verdict = agrees
	}
	return c
}

func (c Check) asRate() Check {
	c.isRate = true
	return c
}

// checkSamplers asks whether the exact value lies in a 99.99% interval around
// each unbiased sampler's mean over many seeds.
func (s Settings) checkSamplers(ctx context.Context) (checks []Check, err error) {
	const runs, confidence = 24, 0.99995
	s.Repeats = runs
	// More draws would take seconds.
	summaries, err := s.overSeeds(ctx,
		"--samples 10000 --budget 100 --methods random,biased,weighted-plain,defensive,stratified,control,tuned,active")
	for _, summary := range summaries {
		truth := s.Risk()
		if summary.Method == study.Biased {
			truth = s.exactHitRate()
		}
		var values []float64
		for _, e := range summary.Runs {
			values = append(values, e.Value)
		}
		mean, deviation := stats.MeanAndStdDev(values)
		reach := deviation / math.Sqrt(runs) * distuv.StudentsT{Sigma: 1, Nu: runs - 1}.Quantile(confidence)
		c := banded(words.Plain(summary.Method.Name), truth, mean, max(mean-reach, 0), min(mean+reach, 1),
			math.NaN()).asRate()
		c.Kind = sampler
		if slices.ContainsFunc(summary.Runs, func(e study.Answer) bool { return e.Blind() || e.Untrusted() }) {
			c.Verdict = cannotTell
		}
		checks = append(checks, c)
	}
	return checks, err
}

// Report is that of verify.
func (v Verification) Report(p Pen) tables.Report {
	r := p.Report(p.T("The published figures against the model"))
	measurements := p.Table("Measurement", "Published", "Central 99%", "Percentile", "Verdict")
	samplers := p.Table("Method", "Exact", "Mean of seeds", "99.99% interval", "Verdict")
	statements, disagreements := map[checkKind]blocks{}, 0
	r.AddData("name", "kind", "published", "model", "low", "high", "percentile", "verdict", "why")
	for _, c := range v.Checks {
		name, outcome := p.Say(c.Name), c.Verdict.words(p)
		published, band := exact(c.Published), about(c.Low)+"–"+about(c.High)
		if c.isRate {
			published, band = short(100*c.Published)+"%", words.Range(c.Low, c.High, chancesNear(c.Model))
		} else if c.High < publishedRoundSize {
			band = short(c.Low) + "–" + short(c.High)
		}
		switch c.Kind {
		case measurement:
			measurements.Add(name, published, band, fmt.Sprintf("%.1f", c.Percentile), outcome)
		case sampler:
			samplers.Add(name, risk(c.Published), chance(c.Model), band, outcome)
		default:
			statements[c.Kind] = append(statements[c.Kind],
				p.Paragraph(p.T("“{1}”: {2}.", name, outcome), p.Say(c.Why)))
		}
		if c.Verdict == disagrees {
			disagreements++
		}
		r.AddData(c.Name.Error(), string(c.Kind), exact(c.Published), exact(c.Model), exact(c.Low), exact(c.High),
			exact(c.Percentile), string(c.Verdict), p.Say(c.Why))
	}
	r.Add(v.world(p, true), p.Heading("Each measurement, against the range that luck allows"), measurements,
		p.Text("The last two ranges come from {1} repeats of the run; the others are exact.", count(replications)))
	r.Add(p.Heading("Predictions"))
	r.Add(statements[prediction]...)
	r.Add(p.Heading("Claims about active sampling"),
		p.Text("These are the experiments of brakerisk lesson active, on its curve. Errors are given as multiples of random sampling's, unless it says otherwise."))
	r.Add(statements[claim]...)
	r.Add(p.Heading("Our methods against the exact risk"), samplers,
		p.Text("biased is held against the exact hit rate. weighted-self is left out, since it is not right on average. “cannot tell” means that a run had no hit, or an infinite variance."))
	if v.Passed {
		r.Add(p.Text("Passed: no measurement and no method disagrees with the model."))
	} else {
		r.Add(p.Text("Failed. Checks that disagree with the model at these settings: {1}.", count(disagreements)))
	}
	return r
}

func (v verdict) words(p Pen) string {
	return map[verdict]string{agrees: p.T("agrees"), disagrees: p.T("disagrees"), cannotTell: p.T("cannot tell"),
		holds: p.T("holds up"), doesNotHold: p.T("does not hold")}[v]
}
