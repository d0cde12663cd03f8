package classroom

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/classroom/ident"
	"github.com/brakerisk/brakerisk/internal/classroom/world"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
	"github.com/brakerisk/brakerisk/tables"
)

// Hunt is a search for dangerous scenarios.
type Hunt struct {
	Settings    `json:"-"`
	Method      *study.Method   `json:"method"`
	Simulations int             `json:"simulations"` // a pilot included
	Draws       int             `json:"draws"`
	GaveUp      bool            `json:"gave_up"`
	RandomDraws float64         `json:"random_draws"` // what as many finds would cost on average
	Proposal    *study.Proposal `json:"proposal,omitempty"`
	Failures    []Failure       `json:"failures"` // worst first
	Kinds       []Kind          `json:"kinds"`
	// Risk is that of all kinds together.
	Risk     study.Answer         `json:"risk"`
	Warnings []importance.Warning `json:"warnings"`
}

// Kind is a class of crashes, with what the hunt learned of it.
type Kind struct {
	BeforeBraking bool    `json:"before_braking"`
	ImpactFrom    float64 `json:"impact_from"` // m/s
	ImpactTo      float64 `json:"impact_to"`
	Count         int     `json:"count"`
	Risk          float64 `json:"risk"`
	Share         float64 `json:"share"` // of the whole risk
	ShareLow      float64 `json:"share_low"`
	ShareHigh     float64 `json:"share_high"`
}

// HuntMethods are the ways to hunt, the usual one first.
var HuntMethods = []*study.Method{study.Biased, study.Tuned, study.Random}

// Hunt draws until s.Count scenarios are dangerous, or s.MostDraws are spent.
func (s Settings) Hunt(ctx context.Context) (hunt Hunt, err error) {
	const tuning = 2000 // simulations; their rounds of 50 are enough to point the way
	p := s.Study()
	err = s.CheckOne()
	if err != nil {
		return hunt, err
	}
	hunt.Settings, hunt.Method = s, s.Methods[0]
	origin := ident.Origin{Car: s.Car, Method: hunt.Method.Name, Seed: s.Seed, Prior: s.Prior, Biased: s.Proposal()}
	rng, run := maths.Stream(s.Seed, "find", 0), scenario.NewRuns(1, 2, 0)
	draw := func() { origin.Biased.Draw(rng, run) }
	switch hunt.Method {
	case study.Biased:
		if s.Bias != 1 { // any proposal will do, and a round one keeps the IDs short
			for _, x := range []*float64{&origin.Biased.GapScale, &origin.Biased.SpeedMean, &origin.Biased.SpeedSD} {
				*x = round(*x, decimalPlaces(max(*x, 1e-9)))
			}
		}
	case study.Random:
		origin.Biased = s.Prior
	case study.Tuned:
		pilot := importance.Experiment{Inputs: 2, Outputs: 1, Target: p.Target, Simulate: p.Simulate,
			Simulations: min(tuning, s.MostDraws), Seed: s.Seed}
		tuned, spent, err := importance.Tune(ctx, pilot, *p.Space)
		if err != nil {
			return hunt, err
		}
		origin.Shift, origin.PriorShare = [2]float64(tuned.Shift), tuned.PriorShare
		hunt.Simulations, hunt.Proposal = spent, p.Describe(tuned, spent)
		draw = func() { p.Space.At(tuned.Scores(rng), run[0].Inputs) }
	}
	gapPlaces := decimalPlaces(min(s.Prior.GapScale, origin.Biased.GapScale))
	speedPlaces := decimalPlaces(min(s.Prior.SpeedSD, origin.Biased.SpeedSD))
	for len(hunt.Failures) < s.Count && hunt.Simulations < s.MostDraws {
		hunt.Simulations++
		hunt.Draws++
		draw()
		// The scenario is rounded before it is simulated, so that its ID is short and exact.
		drawn := scenario.Scenario{Gap: max(round(run[0].Inputs[0], gapPlaces), s.Prior.GapMin),
			Speed: round(run[0].Inputs[1], speedPlaces)}
		if s.Car.Margin(drawn) < 0 {
			origin.Scenario, origin.Draw = drawn, hunt.Draws
			hunt.Failures = append(hunt.Failures, failure(origin, s.Car))
		}
	}
	hunt.GaveUp = len(hunt.Failures) < s.Count
	if hunt.GaveUp {
		hunt.Warnings = []importance.Warning{{Kind: importance.GaveUp, Count: len(hunt.Failures), Of: hunt.Simulations}}
	}
	hunt.RandomDraws = float64(len(hunt.Failures)) / p.Exact
	hunt.weighKinds(&p.Problem, origin)
	slices.SortStableFunc(hunt.Failures, func(a, b Failure) int { return cmp.Compare(b.ImpactSpeed, a.ImpactSpeed) })
	return hunt, nil
}

// decimalPlaces resolves a ten-thousandth of a scale or better.
func decimalPlaces(scale float64) int { return max(0, 4-int(math.Floor(math.Log10(scale)))) }

func round(x float64, places int) float64 {
	unit := math.Pow10(places)
	return math.Round(x*unit) / unit
}

// weighKinds estimates the risk, and the share of each kind of crash in it.
func (h *Hunt) weighKinds(p *study.Problem, origin ident.Origin) {
	var weights []float64
	for _, f := range h.Failures {
		weights = append(weights, f.Weight)
	}
	h.Risk.Estimate, weights = importance.Hunted(weights, h.Draws, !h.GaveUp)
	if h.Method == study.Biased && len(weights) > 0 &&
		world.InfiniteHitVariance(origin.Car, origin.Prior, origin.Biased) {
		h.Risk.Warn(importance.Warning{Kind: importance.HeavyHits, Figure: floats.Max(weights) / floats.Sum(weights)})
	}
	h.Risk.Method, h.Risk.Simulations = h.Method, h.Simulations
	h.Warnings = append(h.Warnings, h.Risk.Warnings...)
	h.Risk.Judge(p, math.NaN())

	edges := []float64{0, 5, 10, 15, math.Inf(1)}
	for _, before := range []bool{false, true} {
		for i, from := range edges[:len(edges)-1] {
			kind := Kind{BeforeBraking: before, ImpactFrom: from, ImpactTo: edges[i+1]}
			member := make([]bool, len(h.Failures))
			for j, f := range h.Failures {
				member[j] = f.BeforeBraking == before && from <= f.ImpactSpeed && f.ImpactSpeed < edges[i+1]
				if member[j] {
					kind.Count++
				}
			}
			kind.Share, kind.ShareLow, kind.ShareHigh = importance.Share(weights, member[:len(weights)])
			kind.Risk = kind.Share * h.Risk.Value
			h.Kinds = append(h.Kinds, kind)
		}
	}
}

// Report is that of find.
func (h Hunt) Report(p Pen) tables.Report {
	found := count(len(h.Failures))
	r := p.Report(p.T("Dangerous scenarios, worst first: {1}", found))
	r.Add(h.world(p, h.Method == study.Biased), p.Paragraph(present.Tuned(p, h.Proposal)))
	addFailureData(&r, h.Failures)
	var notes present.Footnotes
	notes.Warn(p, h.Warnings)
	if len(h.Failures) == 0 {
		r.Add(notes.Blocks()...)
		return r
	}

	t := p.Table("ID", "Gap", "Speed", "Short", "Impact", "Weight")
	for _, f := range h.Failures {
		t.Add(f.ID, digits(f.Gap, 3), digits(f.Speed, 3), digits(f.Short, 3), digits(f.ImpactSpeed, 3),
			digits(f.Weight, 2))
	}
	r.Add(t, p.Text("Short is how much room the car lacks. It and the gap are in m; speed and impact in m/s. To see one worked out: brakerisk replay ID"))
	cost := p.T("The hunt cost {1}.", p.Simulations(h.Simulations))
	if finite(h.RandomDraws) {
		cost = p.T("The hunt cost {1}; random sampling needs {2} on average for as many.", p.Simulations(h.Simulations),
			about(h.RandomDraws))
	}
	caution := ""
	if h.Method == study.Tuned || h.Method == study.Biased && h.isBiased() {
		caution = p.T("Its hit rate of {1} is no probability of danger: the draws were biased on purpose.",
			percent(float64(len(h.Failures))/float64(h.Draws)))
	}
	weighted := ""
	if h.Risk.Exists() {
		weighted = p.T("With their weights, the finds put the risk at {1} (95% interval {2}).",
			words.Chance(h.Risk.Value, 3), chancesNear(h.Risk.Value).Interval(h.Risk.Interval))
	}
	r.Add(p.Paragraph(cost, caution, weighted))

	kinds := p.Table("Crash", "Impact (m/s)", "Found", "Share of the risk", "95% interval")
	for _, k := range h.Kinds {
		band := exact(k.ImpactFrom) + "–" + exact(k.ImpactTo)
		if !finite(k.ImpactTo) {
			band = exact(k.ImpactFrom) + "+"
		}
		kinds.Add(phase(p, k.BeforeBraking), band, count(k.Count), words.Percentage(k.Share, 2),
			chancesNear(1).Interval(importance.Interval{Low: k.ShareLow, High: k.ShareHigh}))
	}
	r.Add(p.Heading("Kinds of crash covered"), kinds,
		p.Text("Shares are weighted. They leave out the find that ended the hunt, which would bias them. A kind with no find may still carry risk."))
	r.Add(notes.Blocks()...)
	if h.Pictures {
		r.Add(h.figure(p))
	}
	return r
}

func phase(p Pen, beforeBraking bool) string {
	if beforeBraking {
		return p.T("before the brakes act")
	}
	return p.T("while braking")
}

func (h Hunt) figure(p Pen) tables.Figure {
	f := h.plane(p, "failures", p.T("The scenarios found"))
	series := []tables.Series{{Label: phase(p, false), Shape: tables.Markers, Look: tables.Vermilion},
		{Label: phase(p, true), Shape: tables.Markers, Look: tables.Black}}
	for _, failure := range present.Spaced(h.Failures, present.MostMarkers) {
		s := &series[0]
		if failure.BeforeBraking {
			s = &series[1]
		}
		s.AddSized(failure.Gap, failure.Speed, 1.2)
		f.X.Max, f.Y.Max = max(f.X.Max, 1.03*failure.Gap), max(f.Y.Max, 1.03*failure.Speed)
	}
	f.Add(series...)
	return f
}
