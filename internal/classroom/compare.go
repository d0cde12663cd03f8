package classroom

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
	"github.com/brakerisk/brakerisk/tables"
)

// Comparison is one run of every method on the braking problem.
type Comparison struct {
	Settings `json:"-"`
	Exact    float64 `json:"exact"`
	// DefaultExact is the risk at the default settings, if the scenario differs from them.
	DefaultExact float64              `json:"default_exact"`
	HitCounts    []HitCount           `json:"hit_counts"`
	Estimates    []study.Answer       `json:"estimates"`
	Warnings     []importance.Warning `json:"warnings"`
}

// HitCount sums up the dangerous scenarios found in each of several rounds.
type HitCount struct {
	Method  string  `json:"method"`
	Mean    float64 `json:"mean"`
	Min     int     `json:"min"`
	Max     int     `json:"max"`
	HitRate float64 `json:"hit_rate"`
	Total   int     `json:"total"`
}

// Compare runs the braking experiment. If export is not nil, it gets every draw as CSV.
func (s Settings) Compare(ctx context.Context, export *strings.Builder) (c Comparison, err error) {
	s.Problem = Braking
	braking := s.Study()
	err = braking.Check("samples")
	if err == nil && export != nil {
		err = exportDraws(braking, export)
	}
	if err != nil {
		return c, err
	}
	c = Comparison{Settings: s, Exact: braking.Exact, DefaultExact: math.NaN(), Warnings: braking.Underflow()}
	usual := Defaults()
	usual.Prior.Extra = s.Prior.Extra
	if s.Car != usual.Car || s.Prior != usual.Prior {
		c.DefaultExact = usual.Risk()
	}
	c.HitCounts = []HitCount{s.countHits(ctx, "random", s.Prior), s.countHits(ctx, "biased", s.Proposal())}
	c.Estimates, err = braking.Answers(ctx)
	return c, err
}

// exportDraws has the study write a line for each.
func exportDraws(s *study.Study, to *strings.Builder) error {
	const mostRows = 1_000_000 // a spreadsheet holds little more
	total := 0
	for _, m := range s.Methods {
		if m.InRounds() {
			total += s.Budget
		} else {
			total += s.Samples
		}
	}
	if total > mostRows {
		return words.New("--export takes at most {1} draws, and these methods make {2}; use a smaller -n, or fewer --methods",
			count(mostRows), count(total))
	}
	header := "method"
	for _, input := range s.Space.Inputs {
		header += "," + input.Name
	}
	fmt.Fprintln(to, header+",margin,dangerous,weight")
	s.Watch = func(m *study.Method, d importance.Draw) {
		line := m.Name
		for _, value := range slices.Concat(d.Inputs, d.Outputs, s.Target.Outcome(d.Outputs), []float64{d.Weight}) {
			line += "," + exact(value)
		}
		fmt.Fprintln(to, line)
	}
	return nil
}

// Of is a method's answer, which is empty if it did not run.
func (c Comparison) Of(m *study.Method) (none study.Answer) {
	for _, a := range c.Estimates {
		if a.Method == m {
			return a
		}
	}
	return none
}

func (s Settings) countHits(ctx context.Context, method string, traffic scenario.Traffic) HitCount {
	rng, run := maths.Stream(s.Seed, "count "+method, 0), scenario.NewRuns(1, 2, 0)
	c := HitCount{Method: method, Min: s.RoundSize}
	for round := 0; round < s.Rounds && ctx.Err() == nil; round++ {
		hits := 0
		for range s.RoundSize {
			traffic.Draw(rng, run)
			if s.Car.Margin(scenario.Encounter(run[0].Inputs)) < 0 {
				hits++
			}
		}
		c.Total += hits
		c.Min, c.Max = min(c.Min, hits), max(c.Max, hits)
	}
	c.Mean = float64(c.Total) / float64(s.Rounds)
	c.HitRate = float64(c.Total) / float64(s.Rounds*s.RoundSize)
	return c
}

// Report is that of the default command.
func (c Comparison) Report(p Pen) tables.Report {
	r := p.Report(p.T("Can the car stop in time?"))
	p.Typical = c.Exact
	var notes present.Footnotes
	r.Add(c.world(p, true), tables.Paragraph(theQuestion(p, c)+notes.Warn(p, c.Warnings)),
		present.Glosses(p, c.Methods))
	r.Add(c.table(p, &notes), c.key(p), p.Paragraph(findings(p, c)...))
	r.Add(notes.Blocks()...)
	if c.Details {
		r.Add(diagnostics(p, c)...)
	}
	if c.Pictures {
		r.Add(c.comparisonFigures(p)...)
	}
	r.AddData(append(slices.Clip(answerKeys), "exact")...)
	for _, a := range c.Estimates {
		r.AddData(append(answerData(p, a), exact(c.Exact))...)
	}
	return r
}

func theQuestion(p Pen, c Comparison) string {
	truth := p.T("Here a formula gives the exact risk: {1}.", risk(c.Exact))
	if finite(c.DefaultExact) && c.Exact > 0 {
		truth = p.T("Here a formula gives the exact risk: {1}, which is {2} times the {3} of the default settings.",
			risk(c.Exact), digits(c.Exact/c.DefaultExact, 3), p.Chance(c.DefaultExact, 4))
	}
	return p.Join(p.T("How often is a scenario dangerous?"), truth,
		p.T("Each method estimates it by simulating draws; a dangerous one is a hit."))
}

// table writes the worth short if there is no room for it.
func (c Comparison) table(p Pen, notes *present.Footnotes) tables.Table {
	t := p.Table("Method", "Sims", "Estimate", "95% interval", "Worth", "Verdict").EndingInText()
	write := chancesNear(c.Exact)
	for _, a := range c.Estimates {
		t.Add(a.Method.Name, count(a.Simulations), write.Value(a.Estimate), write.Interval(a.Interval),
			worth(a.RandomDraws), present.StandingOf(p, a)+notes.Warn(p, a.Warnings))
	}
	if !t.Fits() {
		for i, a := range c.Estimates {
			t.Rows[i][worthColumn] = words.Compact(a.RandomDraws)
		}
	}
	return t
}

const worthColumn = 4

// key explains the table.
func (c Comparison) key(p Pen) tables.Paragraph {
	unlucky := slices.ContainsFunc(c.Estimates, func(a study.Answer) bool { return a.Unlucky })
	return p.Paragraph(p.T("A sound interval holds the exact risk in 95% of runs."),
		p.If(unlucky, "An unlucky miss is one of the other 5%: try another seed."),
		p.T("Worth: the random draws that would give as narrow an interval."), c.effectiveDraws(p))
}

// effectiveDraws gives each weighted method's ESS.
func (c Comparison) effectiveDraws(p Pen) (text string) {
	for _, a := range c.Estimates {
		text = p.Join(text, when(finite(a.ESS), either(a.Method.OnlyHits,
			p.T("{1} uses only the hits, which amount to {2} equal ones: its hit-ESS.", a.Method.Name, about(a.ESS)),
			p.T("The weights of {1} amount to {2} equal draws: its effective sample size, or ESS.", a.Method.Name, about(a.ESS)))))
	}
	return text
}

// findings says what this run shows. Every sentence follows from its results.
func findings(p Pen, c Comparison) []string {
	random, biased := c.HitCounts[0], c.HitCounts[1]
	sentences := []string{p.T("In a separate trial of {1} rounds of {2} draws, random rounds had {3} to {4} hits, and biased ones {5} to {6}.",
		count(c.Rounds), count(c.RoundSize), count(random.Min), count(random.Max), count(biased.Min),
		count(biased.Max))}
	if random.Max == 0 {
		sentences[0] = p.T("In a separate trial of {1} rounds of {2} draws, random rounds had no hit, and biased ones {3} in all.",
			count(c.Rounds), count(c.RoundSize), count(biased.Total))
	}
	var best study.Answer
	for _, a := range c.Estimates {
		if a.Verdict == study.Covers && a.Warnings == nil && finite(a.RandomDraws) &&
			(best.Method == nil || gain(a) > gain(best)) {
			best = a
		}
		if a.Method != study.Biased {
			sentences = append(sentences, p.Say(a.Method.Caveat(a.WrongOnPurpose)), present.Tuned(p, a.Proposal))
		} else if a.Low > c.Exact && a.RelativeError > 0.5 && finite(a.RelativeError) && a.Warnings == nil {
			sentences = append(sentences,
				p.T("Taken for the risk, the biased hit rate is {1} times too high.", digits(a.RelativeError+1, 3)))
		}
	}
	if best.Method != nil && best.Method != study.Random && gain(best) > 1.2 {
		sentences = append(sentences,
			p.T("Each simulation of {1} was worth {2} random draws.", best.Method.Name, worth(gain(best))))
	}
	return sentences
}

func gain(a study.Answer) float64 { return a.RandomDraws / float64(a.Simulations) }

func diagnostics(p Pen, c Comparison) blocks {
	s := c.Settings
	counts := p.Table("Method", "Mean", "Min", "Max", "Hit rate")
	for _, h := range c.HitCounts {
		counts.Add(h.Method, strconv.FormatFloat(h.Mean, 'f', 1, 64), count(h.Min), count(h.Max),
			p.Chance(h.HitRate, 3))
	}
	errors := p.Table("Method", "Relative error", "Std error", "Interval made by").EndingInText()
	weights := p.Table("Weights", "Effective draws", "Pareto k̂", "Heaviest's share")
	for _, a := range c.Estimates {
		errors.Add(a.Method.Name, words.Signed(percent(a.RelativeError)), chancesNear(c.Exact)(a.StdError, 2),
			ruleName(p, a.Rule))
		d := cmp.Or(a.HitWeights, a.Weights)
		if d != nil {
			label := either(d == a.Weights, p.T("of all draws ({1})", a.Method.Name),
				p.T("of the hits ({1})", a.Method.Name))
			weights.Add(label, present.ESS(p, a.Method)+" "+about(d.ESS), digits(d.ParetoK, 2), percent(d.LargestShare))
		}
	}
	proposal := s.Proposal()
	list := blocks{p.Heading("Details"),
		p.Text("Real traffic: gap {1} m + Exp(mean {2} m), speed |N(0, {3})| m/s. Proposal: Exp(mean {4} m), |N({5}, {6})| m/s. The exact risk is a numerical integral.",
			exact(s.Prior.GapMin), exact(s.Prior.GapScale), exact(s.Prior.SpeedSD), short(proposal.GapScale),
			short(proposal.SpeedMean), short(proposal.SpeedSD)),
		p.Heading("Hits in {1} rounds of {2} draws", count(s.Rounds), count(s.RoundSize)), counts, errors}
	if weights.Rows != nil {
		list = append(list, weights,
			p.Text("Pareto k̂ judges the tail of the weights from the draws: above {1} it is too heavy. A run that missed the heavy weights shows a low k̂ all the same, so the verdicts go by the settings.",
				digits(max(importance.ParetoKLimit(s.Samples), 0), 2)))
	}
	return list
}

var answerKeys = []string{"method", "wrong_on_purpose", "simulations", "estimate", "std_error", "low", "high", "ess",
	"relative_error", "random_draws", "warnings"}

func answerData(p Pen, a study.Answer) []string {
	return []string{a.Method.Name, fmt.Sprint(a.WrongOnPurpose), strconv.Itoa(a.Simulations), exact(a.Value),
		exact(a.StdError),
		exact(a.Low), exact(a.High), exact(a.ESS), exact(a.RelativeError), exact(a.RandomDraws),
		p.Join(present.Warnings(p, a.Warnings)...)}
}

func ruleName(p Pen, r importance.Rule) string {
	switch r {
	case importance.ClopperPearson:
		return "Clopper-Pearson"
	case importance.StudentT:
		return p.T("Student's t")
	case importance.SmoothRule:
		return p.T("t, narrow")
	case importance.CautiousRule:
		return p.T("cautious")
	case importance.Census:
		return p.T("every row")
	}
	return words.None
}

// MethodsWhere lists those whose answers are wanted.
func (c Comparison) MethodsWhere(p Pen, wanted func(study.Answer) bool) string {
	var names []string
	for _, a := range c.Estimates {
		if wanted(a) {
			names = append(names, a.Method.Name)
		}
	}
	return cmp.Or(p.List(names), p.T("none"))
}
