package classroom

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/brakerisk/brakerisk/internal/classroom/world"
	"github.com/brakerisk/brakerisk/internal/present"
	"github.com/brakerisk/brakerisk/internal/setting"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/tables"
)

// Sweep is an experiment at several values of one setting.
type Sweep struct {
	*study.Study `json:"-"`   // before that setting is moved
	Points       []SweepPoint `json:"points"`
	// InfiniteFrom is the bias from which the weights have infinite variance,
	// in a sweep of the bias.
	InfiniteFrom float64 `json:"infinite_variance_from"`

	settings Settings
	varied   setting.Setting
	tradeOff bool // between hits and ESS
}

// SweepPoint is one value of a sweep.
type SweepPoint struct {
	Value     float64         `json:"value"`
	Exact     float64         `json:"exact"`
	HitRate   float64         `json:"hit_rate"` // of the proposal, exact
	Infinite  bool            `json:"infinite_variance"`
	Estimates []study.Answer  `json:"estimates"` // from the first seed
	Methods   []study.Summary `json:"methods"`   // over all seeds
}

// Sweep checks every value before it runs any. given names the settings that the user set.
func (s Settings) Sweep(ctx context.Context, v Variation, given []string, progress study.Progress) (Sweep, error) {
	sweep := Sweep{Study: s.Study(), InfiniteFrom: math.NaN(), settings: s, varied: s.List().Named(v.Name),
		tradeOff: v.ofBias()}
	points, err := v.points(s, given)
	var studies []*study.Study
	for _, at := range points {
		if sweep.Aim == nil { // with no proposal to show, all methods spend alike
			at.Samples = at.Budget
		}
		one := at.Study()
		err = cmp.Or(err, one.Check("samples"))
		studies = append(studies, one)
	}
	if err != nil {
		return sweep, err
	}
	for i, one := range studies {
		one.Progress = func(done, total int) { progress.Tell(i*total+done, len(points)*total) }
		point := SweepPoint{Value: v.Values[i], Exact: one.Exact, HitRate: math.NaN()}
		if one.Aim != nil {
			point.HitRate = points[i].exactHitRate()
			point.Infinite = world.InfiniteVariance(one.Aim.Traffic, one.Aim.Proposal)
		}
		point.Methods, err = one.OverSeeds(ctx)
		if err != nil {
			return sweep, err
		}
		for m, summary := range point.Methods {
			point.Estimates = append(point.Estimates, summary.Runs[0])
			point.Methods[m].Runs = nil
		}
		sweep.Points = append(sweep.Points, point)
	}
	bias, found := s.infiniteVarianceBias()
	if found && v.Name == "bias" {
		sweep.InfiniteFrom = bias
	}
	return sweep, nil
}

// Report is that of sweep.
func (sweep Sweep) Report(p Pen) tables.Report {
	p = p.Near(rarest(sweep), 0)
	r := p.Report(p.T("A sweep: {1}", swept(p, sweep)))
	r.Add(sweepSetting(p, sweep))
	var notes present.Footnotes
	switch {
	case sweep.tradeOff && sweep.Repeats > 1:
		r.Add(tradeOffTables(p, sweep, &notes)...)
		r.Add(tradeOffKey(p, sweep, true))
	case sweep.tradeOff:
		r.Add(singleRuns(p, sweep, &notes)...)
		r.Add(tradeOffKey(p, sweep, true),
			p.Text("One seed cannot show where the error is smallest: add --repeats 100."))
	case sweep.Repeats > 1:
		r.Add(repeatedRuns(p, sweep, &notes)...)
	default:
		r.Add(singleRuns(p, sweep, &notes)...)
		r.Add(p.Text("Each row is one noisy run: --repeats 50 gives medians and ranges. --format csv adds each run's interval and cost."))
	}
	r.Add(sweepChart(p, sweep)...)
	if slices.ContainsFunc(sweep.Points, func(point SweepPoint) bool { return point.Exact == 0 }) && sweep.OnTheRoad() {
		r.Add(p.Text("An exact risk below 1e-300 underflows, and has no relative errors."))
	}
	r.Add(notes.Blocks()...)
	if sweep.Pictures {
		r.Add(sweepFigures(p, sweep)...)
	}

	r.AddData(slices.Concat([]string{sweep.varied.Name, "exact", "hit_rate"}, answerKeys,
		[]string{"median", "rmse", "coverage", "ess_median", "ess_low", "ess_high"})...)
	for _, point := range sweep.Points {
		for i, m := range point.Methods {
			r.AddData(slices.Concat([]string{exact(point.Value), exact(point.Exact), exact(point.HitRate)},
				answerData(p, point.Estimates[i]),
				[]string{exact(m.Estimates.Median), exact(m.RMSE), exact(m.Coverage), exact(m.ESS.Median),
					exact(m.ESS.Low), exact(m.ESS.High)})...)
		}
	}
	return r
}

// swept names the setting in words, with its unit.
func swept(p Pen, sweep Sweep) string {
	return words.Titled(p.Say(sweep.varied.Label), sweep.varied.Unit)
}

// sweepSetting lists the settings that stay as they are, and no other.
func sweepSetting(p Pen, sweep Sweep) tables.Paragraph {
	var staying, mistakes []string
	s := sweep.settings
	leftOut := append(s.Problem.Unused(), sweep.varied.Name, sweep.varied.Replaces, when(sweep.Aim == nil, "samples"),
		when(s.Prior.Extra == 0, "extra-inputs"))
	for _, name := range slices.Concat(World, []string{"extra-inputs", "samples", "budget", "seed"}) {
		one := s.List().Named(name)
		if one.Replaces == "" && !slices.Contains(leftOut, name) {
			staying = append(staying,
				p.Say(one.Label)+" "+words.WithUnit(exact(words.Round(one.Value(), 15)), one.Unit))
		}
	}
	for i, m := range s.Methods {
		isWrong := slices.ContainsFunc(sweep.Points, func(point SweepPoint) bool {
			return point.Methods[i].WrongOnPurpose
		})
		reckless := p.If(isWrong,
			"With a factor on the doubt below 1, or nothing to explore with, {1} is wrong on purpose.", m.Name)
		mistakes = append(mistakes, cmp.Or(p.Say(m.Caveat(sweep.IsWrong(m))), reckless))
	}
	separator := either(p.Language == words.Chinese, "；", "; ")
	return p.Paragraph(p.T("Problem: {1}. These stay as they are: {2}.", sweep.Name, strings.Join(staying, separator)),
		p.Join(mistakes...))
}
