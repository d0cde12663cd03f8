package classroom

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// Verification holds the published figures against the model.
type Verification struct {
	Settings `json:"-"`
	Checks   []Check `json:"checks"`
	Passed   bool    `json:"passed"`

	samplers, ess []Check // among the Checks
}

// Check is one figure or claim.
type Check struct {
	Name words.Message `json:"name"`
	Kind checkKind     `json:"kind"`
	// Published is the published figure or, for a sampler, the right value.
	Published float64 `json:"published"`
	// Model is the median under the model, what it predicts, or what a sampler gave.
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
	self, ess, errESS := s.checkBoundedWeights(ctx)
	v = Verification{Settings: s, samplers: append(self, samplers...), ess: ess}
	v.Checks = slices.Concat(s.checkMeasurements(replicas[0].Runs), predictions, claims, v.samplers, ess)
	v.Passed = !slices.ContainsFunc(v.Checks, func(c Check) bool { return c.Verdict == disagrees })
	return v, cmp.Or(errPredictions, errClaims, errSamplers, errESS)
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

// Report is that of verify.
func (v Verification) Report(p Pen) tables.Report {
	r := p.Report(p.T("The published figures against the model"))
	measurements := p.Table("Measurement", "Published", "Central 99%", "Percentile", "Verdict")
	statements := map[checkKind]blocks{}
	var disagreements blocks
	r.AddData("name", "kind", "published", "model", "low", "high", "percentile", "verdict", "why")
	for _, c := range v.Checks {
		name, outcome := p.Say(c.Name), c.Verdict.words(p)
		published, band := c.figures()
		if c.Kind == measurement {
			measurements.Add(name, published, band, fmt.Sprintf("%.1f", c.Percentile), outcome)
		}
		statements[c.Kind] = append(statements[c.Kind], p.Paragraph(p.T("“{1}”: {2}.", name, outcome), p.Say(c.Why)))
		if c.Verdict == disagrees {
			disagreements = append(disagreements, tables.Warning{Mark: "✗", Text: either(c.Kind == measurement,
				p.T("{1}: the published {2} lies outside the central 99%, {3}.", name, published, band),
				p.T("{1} came out as {2}, but should be {3}.", name, c.write(c.Model), c.write(c.Published)))})
		}
		r.AddData(c.Name.Error(), string(c.Kind), exact(c.Published), exact(c.Model), exact(c.Low), exact(c.High),
			exact(c.Percentile), string(c.Verdict), p.Say(c.Why))
	}
	r.Add(v.world(p, true), p.Heading("Each measurement, against the range that luck allows"), measurements,
		p.Text("The last two ranges come from {1} repeats of the run; the others are exact.", count(replications)))
	r.Add(p.Heading("Predictions"))
	r.Add(statements[prediction]...)
	r.Add(p.Heading("Claims about active sampling"),
		p.Text("These are real runs of {1} draws on the curve of brakerisk lesson active, so the draws that train the model are paid for. Errors are given as multiples of random sampling's, unless it says otherwise.",
			count(LessonDraws)))
	r.Add(statements[claim]...)
	r.Add(v.ourMethods(p)...)
	if v.Passed {
		r.Add(p.Text("Passed: no measurement and no method disagrees with the model."))
	} else {
		r.Add(p.Text("Failed. Checks that disagree with the model at these settings: {1}.", count(len(disagreements))))
		r.Add(disagreements...)
	}
	return r
}

// figures are a measurement as it was published, and the range that luck allows.
func (c Check) figures() (published, band string) {
	switch {
	case c.isRate:
		return short(100*c.Published) + "%", words.Range(c.Low, c.High, chancesNear(c.Model))
	case c.High < publishedRoundSize:
		return exact(c.Published), short(c.Low) + "–" + short(c.High)
	}
	return exact(c.Published), about(c.Low) + "–" + about(c.High)
}

func (c Check) write(value float64) string {
	return either(c.isRate, chancesNear(c.Published)(value, 4), digits(value, 4))
}

// ourMethods has a row for the three checks of each.
func (v Verification) ourMethods(p Pen) blocks {
	t := p.Table("Method", "Exact", "Mean", "Coverage", "Error ratio", "Verdict")
	for three := range slices.Chunk(v.samplers, 3) {
		mean, outcome := three[0], three[0].Verdict
		if slices.ContainsFunc(three, func(c Check) bool { return c.Verdict == disagrees }) {
			outcome = disagrees
		}
		t.Add(p.Say(mean.Name), mean.write(mean.Published), mean.write(mean.Model),
			words.Percentage(three[1].Model, 2), digits(three[2].Model, 2), outcome.words(p))
	}
	mean, spread := v.ess[0], v.ess[1]
	return blocks{p.Heading("Our methods against the exact value, over many seeds"), t,
		p.Paragraph(p.T("Coverage is how often the 95% interval held. The error ratio is the real error over the one that the method claims, without the worst run, and should be about 1. That of active may be half as large, since it also allows for errors that no draw has shown yet. A method disagrees if luck would put one of its figures so far out only once in a million runs."),
			p.T("biased is held against the exact hit rate. weighted-self gets a milder proposal, whose weights are bounded. “cannot tell” means that a run had no hit, or that many had unsound weights.")),
		p.Text("For that proposal a formula says how the ESS varies from run to run: {1} ± {2}. Our runs give {3} ± {4}.",
			digits(mean.Published, 3), digits(spread.Published, 2), digits(mean.Model, 3), digits(spread.Model, 2))}
}

func (v verdict) words(p Pen) string {
	return map[verdict]string{agrees: p.T("agrees"), disagrees: p.T("disagrees"), cannotTell: p.T("cannot tell"),
		holds: p.T("holds up"), doesNotHold: p.T("does not hold")}[v]
}
