package classroom

import (
	"context"
	"math"
	"slices"

	"golang.org/x/exp/stats"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
)

// These checks hold our own methods against the truth, over many seeds.

// Luck alone fails such a check once in a million runs, which is 4.9 standard errors.
const byLuck, standardErrors = 1e-6, 4.9

// checkSamplers runs the methods on the road, and on the curve. No model fits that one exactly,
// so there an active method is right only if it corrects for its chances.
func (s Settings) checkSamplers(ctx context.Context) (checks []Check, err error) {
	for _, flags := range []string{ // more draws or seeds would take seconds
		"--samples 4000 --repeats 200 --methods random,biased,weighted-plain,defensive,stratified,control,tuned",
		"--budget 100 --repeats 24 --methods active",
		onTheCurve + "--samples 200 --repeats 400 --methods random,control,ratio",
		onTheCurve + "--batch 60 --repeats 100 --methods oracle,active-classic",
		onTheCurve + "--batch 60 --repeats 250 --methods active --variance bootstrap",
	} {
		summaries, err := s.overSeeds(ctx, flags)
		if err != nil {
			return nil, err
		}
		problem := s.With(flags).Study()
		for _, summary := range summaries {
			name, truth := words.Plain(summary.Method.Name), problem.Exact
			if !problem.OnTheRoad() {
				name = words.New("{1} on the curve", summary.Method.Name)
			} else if summary.Method == study.Biased {
				truth = s.exactHitRate()
			}
			checks = append(checks, checkRuns(name, summary.Runs, truth, problem.OnTheRoad())...)
		}
	}
	return checks, nil
}

// checkRuns gives three checks: of the mean, the coverage, and the size of the standard error.
// Each asks whether the right value lies in an interval around the measured one.
func checkRuns(name words.Message, runs []study.Answer, truth float64, isRate bool) []Check {
	// A 95% interval rests on approximations, and so does a standard error.
	const coverageSlack, errorSlack = 0.03, 1.25
	const seldom = 20 // one run in so many may be warned of by luck
	// active adds the error that its model foresees to the one that it has seen. So it claims up to so many times too much.
	const forTheForeseen = 2
	var values, errors, claimed []float64
	n, held, untrusted := float64(len(runs)), 0.0, 0
	for _, run := range runs {
		values = append(values, run.Value)
		errors = append(errors, math.Abs(run.Value-truth))
		claimed = append(claimed, run.StdError)
		if run.Holds(truth) {
			held++
		}
		if run.Untrusted() {
			untrusted++
		}
	}
	mean, deviation := stats.MeanAndStdDev(values)
	reach := deviation / math.Sqrt(n) * distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(1-byLuck/2)
	coverage := distuv.Beta{Alpha: held + 1, Beta: n - held + byLuck}.Quantile(1 - byLuck)
	// An RMSE over n seeds is good to 1/√(2n). It leaves out the worst run, since one wild run would rule it.
	worst := floats.MaxIdx(errors)
	errors[worst], claimed[worst] = 0, 0
	ratio, factor := floats.Norm(errors, 2)/floats.Norm(claimed, 2), errorSlack*math.Exp(standardErrors/math.Sqrt(2*n))
	room := 1.0
	if runs[0].Method == study.Active {
		room = forTheForeseen
	}
	checks := []Check{
		ours(name, truth, mean, mean-reach, mean+reach),
		ours(words.New("{0}: coverage").Because(name), 0.95, held/n, 0, min(coverage+coverageSlack, 1)).asRate(),
		ours(words.New("{0}: real over claimed error").Because(name), 1, ratio, ratio/factor, ratio*factor*room),
	}
	if isRate {
		checks[0] = ours(name, truth, mean, max(mean-reach, 0), min(mean+reach, 1)).asRate()
	}
	if untrusted > len(runs)/seldom || slices.ContainsFunc(runs, func(run study.Answer) bool { return run.Blind() }) {
		for i := range checks {
			checks[i].Verdict = cannotTell
		}
	}
	return checks
}

func ours(name words.Message, right, measured, low, high float64) Check {
	c := banded(name, right, measured, low, high, math.NaN())
	c.Kind = sampler
	return c
}

// checkBoundedWeights runs weighted-self on a proposal whose ESS has a known distribution: real traffic, with gaps
// r times as long. The weights then have the moments mₖ = rᵏ/(1 + k·(r − 1)), and for n draws
// log ESS is normal around log(n/m₂), with the variance (4·m₂ + m₄/m₂² − 4·m₃/m₂ − 1)/n.
func (s Settings) checkBoundedWeights(ctx context.Context) (ofEstimates, ofESS []Check, err error) {
	const r, draws, seeds = 3, 10000, 200
	const errorSlack = 1.1 // the normal is a limit
	s.Bias, s.BiasGapScale, s.BiasSpeedMean, s.BiasSpeedSD = 1, r*s.Prior.GapScale, 0, s.Prior.SpeedSD
	s.Samples, s.Repeats = draws, seeds
	summaries, err := s.overSeeds(ctx, "--methods weighted-self")
	if err != nil {
		return nil, nil, err
	}
	var ess []float64
	for _, run := range summaries[0].Runs {
		ess = append(ess, run.ESS)
	}
	m := func(k float64) float64 { return math.Pow(r, k) / (1 + k*(r-1)) }
	known := draws / m(2)
	spread := known * math.Sqrt((4*m(2)+m(4)/m(2)/m(2)-4*m(3)/m(2)-1)/draws)
	mean, deviation := stats.MeanAndStdDev(ess)
	reach := errorSlack * standardErrors * spread / math.Sqrt(seeds)
	return checkRuns(words.Plain(study.WeightedSelf.Name), summaries[0].Runs, s.Risk(), true), []Check{
		ours(words.New("ESS: mean"), known, mean, mean-reach, mean+reach),
		ours(words.New("ESS: spread"), spread, deviation, deviation-reach/math.Sqrt2, deviation+reach/math.Sqrt2),
	}, nil
}
