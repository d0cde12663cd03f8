//go:build !js

package web

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/classroom"
	"github.com/brakerisk/brakerisk/internal/classroom/world"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/scenario"
)

type Lesson = classroom.Lesson

// claim is a sentence of an answer, with # for a number and … for the rest of it. holds is nil
// for one that is true of any numbers.
type claim struct {
	says    string
	holds   func(l Lesson, x []float64) bool
	unusual bool // the usual settings need not give it
}

func always(says string, holds func(Lesson, []float64) bool) claim { return claim{says, holds, false} }
func maybe(says string, holds func(Lesson, []float64) bool) claim  { return claim{says, holds, true} }
func general(says string) claim                                    { return claim{says: says} }

// are reports whether printed numbers are the given ones, to two digits.
func are(printed []float64, values ...float64) bool {
	return slices.EqualFunc(printed, values, func(a, b float64) bool { return math.Abs(a-b) <= 0.05*math.Abs(b)+1e-12 })
}

func hits(l Lesson, m *study.Method) float64     { return float64(l.Comparison.Of(m).Sample.Hits) }
func heaviest(l Lesson, m *study.Method) float64 { return l.Comparison.Of(m).Sample.Heaviest[0].Weight }
func ess(l Lesson, m *study.Method) float64      { return l.Comparison.Of(m).ESS }

// plainErrors are those of weighted-plain along the sweep, relative to the risk.
func plainErrors(l Lesson) (errors []float64) {
	for _, point := range l.Sweep.Points {
		errors = append(errors, point.Methods[1].RMSE/l.Exact)
	}
	return errors
}

// weighsMore compares the two examples of the step on weights.
func weighsMore(l Lesson) float64 {
	w := func(gap, speed float64) float64 {
		p, q := l.Prior, l.Proposal()
		gap += p.GapMin
		return p.GapDensity(gap) * p.SpeedDensity(speed) / q.GapDensity(gap) / q.SpeedDensity(speed)
	}
	return w(5, 5) - w(3, 30)
}

func hasBothSigns(c world.Curve) bool {
	_, y := c.Rows()
	return slices.Min(y) < 0 && slices.Max(y) > 0
}

func ratio(r classroom.Rules) float64 { return r.Paper / r.Random }

func disagreement(l Lesson) float64 {
	var errors []float64
	for _, v := range l.Run.Variances {
		errors = append(errors, v.StdError)
	}
	return slices.Max(errors) / slices.Min(errors)
}

var (
	nothingBiased = maybe("At these settings the proposal is real traffic…", func(l Lesson, _ []float64) bool { return l.Bias == 0 })
	exactRisk     = always("The exact risk is #", func(l Lesson, x []float64) bool { return are(x, l.Exact) })
	exactValue    = always("Exact value, from every row: #…", func(l Lesson, x []float64) bool { return are(x, l.Exact) })
	result        = always("The result: #…", func(l Lesson, x []float64) bool { return are(x, l.Run.Value) })
	worth         = maybe("^About #", func(l Lesson, x []float64) bool {
		return are(x, l.Run.RandomVariance/math.Pow(l.Run.Precision, 2)) || l.Run.Narrow() == nil
	})
	cannotTell = maybe("This run cannot tell", func(l Lesson, _ []float64) bool { return math.IsNaN(l.Run.RandomDraws) })
)

// warning is the last part of an answer. The tests of the comparison hold each kind against its numbers.
func warning(m *study.Method) claim {
	return maybe("On "+m.Name+": .*", func(l Lesson, _ []float64) bool { return l.Comparison.Of(m).Warnings != nil })
}

// claims has those of each step.
var claims = map[classroom.Class][][]claim{
	classroom.WeightsClass: {
		{
			always("# of them: that is the risk", func(l Lesson, x []float64) bool { return are(x, l.Risk()) }),
			general("What counts is how often…"), general("A real simulator has no formula…"),
		}, {
			always("# of them. That only puts the risk within…", func(l Lesson, x []float64) bool { return are(x, hits(l, study.Random)) }),
			always("Miles prove little: even with no crash in # draws, the risk could be #", func(_ Lesson, x []float64) bool {
				return are(x[1:], 1-math.Pow(0.025, 1/x[0]))
			}),
			general("A risk 1,000 times rarer…"),
		}, {
			always("#, against # at random. Each such hit…", func(l Lesson, x []float64) bool {
				return are(x, hits(l, study.Biased), hits(l, study.Random)) && x[0] > 0
			}),
			maybe("None; at random there were #. This proposal does not reach the danger…", func(l Lesson, x []float64) bool {
				return are(x, hits(l, study.Random)) && scenario.Risk(l.Car, l.Proposal()) < 0.02
			}),
		}, {
			exactRisk, nothingBiased,
			always("^No. . A hit rate describes…More draws only narrow…", func(l Lesson, _ []float64) bool {
				return scenario.Risk(l.Car, l.Proposal()) > l.Exact
			}),
			maybe("Only this once", func(l Lesson, _ []float64) bool { return l.Bias == 0 }),
		}, {
			always("The slow one. The more we overdraw…", func(l Lesson, _ []float64) bool { return weighsMore(l) > 0 }),
			maybe("Neither", func(l Lesson, _ []float64) bool { return weighsMore(l) == 0 }), nothingBiased,
			general("It is right on average…The ideal q…But it needs the answer"),
		}, {
			always("About # equal draws. The heaviest weighs #: that is # of Σw, and # of Σw²", func(l Lesson, x []float64) bool {
				w, sum, ess := heaviest(l, study.WeightedSelf), l.Comparison.Of(study.WeightedSelf).Sample.Total, ess(l, study.WeightedSelf)
				return are(x, ess, w, w/sum, w*w/(sum*sum/ess))
			}),
			always("The weights' variance is infinite…So the interval cannot be trusted", func(l Lesson, _ []float64) bool {
				return l.Proposal().GapScale <= l.Prior.GapScale/2 && l.Comparison.Of(study.WeightedSelf).Untrusted()
			}),
			maybe("At these settings the weights have finite variance…", func(l Lesson, _ []float64) bool {
				return l.Proposal().GapScale > l.Prior.GapScale/2
			}),
			always("weighted-plain uses only its # hits…The same formula on them is the hit-ESS, here #", func(l Lesson, x []float64) bool {
				return are(x, hits(l, study.WeightedPlain), ess(l, study.WeightedPlain))
			}),
			always("The ESS is itself luck.* the middle one is #, .* held the exact risk in # of them", func(l Lesson, x []float64) bool {
				return are(x, l.Seeds[0].ESS.Median, l.Seeds[0].Coverage)
			}),
		}, {
			warning(study.Defensive),
			always("It goes from # to #. The heaviest weight goes from # to #, and the hits from # to #", func(l Lesson, x []float64) bool {
				self, cured := study.WeightedSelf, study.Defensive
				return are(x, ess(l, self), ess(l, cured), heaviest(l, self), heaviest(l, cured), hits(l, self), hits(l, cured)) && x[3] <= 10
			}),
		}, {
			always("^No. ", func(l Lesson, _ []float64) bool { return plainErrors(l)[4] > slices.Min(plainErrors(l)) }),
			always("Of those tried, a bias of # gives weighted-plain its least error", func(l Lesson, x []float64) bool {
				least := slices.Min(plainErrors(l))
				return are(x, l.Sweep.Points[slices.Index(plainErrors(l), least)].Value) && least < 1
			}),
			maybe("At every bias tried, weighted-plain errs by more than half the risk", func(l Lesson, _ []float64) bool {
				return slices.Min(plainErrors(l)) > 0.5
			}),
			always("Huge weights on safe scenarios wreck only Σw. At a bias of # they fall on hits too…", func(l Lesson, x []float64) bool {
				l.Bias = x[0] // prior²/proposal grows along the boundary, d = v²/(2μg)
				return (1/l.Proposal().GapScale-2/l.Prior.GapScale)/(2*l.Car.Deceleration()) > 1/(2*l.Prior.SpeedSD*l.Prior.SpeedSD)
			}),
			general("Under each method…An ESS is the median"),
		}, {
			warning(study.WeightedPlain),
			always("Random sampling finds #, and can only say that the risk is below #. The proposal finds #", func(l Lesson, x []float64) bool {
				random := l.Comparison.Of(study.Random)
				return are(x, 0, random.High, hits(l, study.WeightedPlain)) && l.Exact < 1e-7 && x[2] > 0
			}),
			maybe("Their tiny weights give the risk to ±#, which would take # random draws", func(l Lesson, x []float64) bool {
				plain := l.Comparison.Of(study.WeightedPlain)
				return math.Abs(plain.Value/l.Exact-1) <= 1.05*x[0] && are(x[1:], l.Exact/plain.StdError/plain.StdError) &&
					plain.Value*float64(l.Samples)/hits(l, study.WeightedPlain) < 1e-5
			}),
		}, {
			worth, cannotTell, result, exactRisk, general("This toy is far easier…"),
			always("Scouts (.) are sent…They stand for no other…", func(l Lesson, _ []float64) bool {
				return slices.ContainsFunc(l.Run.Draws, func(d active.Counted) bool { return d.Scout })
			}),
		}, {
			always("It goes from # to #", func(l Lesson, x []float64) bool {
				return are(x, l.Sweep.Points[0].Estimates[0].ESS, l.Sweep.Points[3].Estimates[0].ESS)
			}),
			always("A weight is a product .* they divide the hit-ESS by #", func(l Lesson, x []float64) bool {
				return are(x, math.Exp(48*l.Bias*l.Bias/4))
			}),
			nothingBiased, exactRisk,
			always("With 10 extra inputs, active gives #…", func(l Lesson, x []float64) bool { return are(x, l.Run.Value) }),
			always("It finds that .* matter most", func(l Lesson, _ []float64) bool { return l.Run.Importance[0].Place+l.Run.Importance[1].Place == 1 }),
		}, {
			general("“How were they drawn.* inside active sampling"),
		},
	},
	classroom.ActiveClass: {
		{
			always("By #. That is luck…We know x…The typical error is…This class may…", func(l Lesson, x []float64) bool {
				_, y := l.Curve.Rows()
				return are(x, stat.PopStdDev(y, nil)/math.Sqrt(classroom.LessonDraws))
			}),
		}, {
			always("Not on average…Over 25 runs of 200 draws, the plain mean averages #, and the divided one #. The truth is #. Any chances…", func(l Lesson, x []float64) bool {
				return are(x[2:], l.Exact) && math.Abs(x[1]-l.Exact) <= 4*l.Run.StdError/5 && (l.Curve.Offset < 0 || l.Curve.Signal == 0 || x[0] > x[1])
			}),
		}, {
			always("# of it", func(l Lesson, x []float64) bool { return math.Abs(x[0]-l.Rules.Oracle/l.Rules.Random) < 0.01 }),
			always("If every y had the same sign…Here they do not…", func(l Lesson, _ []float64) bool { return hasBothSigns(l.Curve) }),
			maybe("Every y has the same sign…", func(l Lesson, _ []float64) bool { return l.Rules.Oracle < 1e-6 }),
		}, {
			always("In the noisy stretch", func(l Lesson, _ []float64) bool {
				inside, outside := l.Run.Maps[0].MeanDoubt(world.NoisyFrom, world.NoisyTo)
				return inside > outside && l.Curve.Noise > 0
			}),
			always("From x = # to #, σ averages #, and elsewhere #", func(l Lesson, x []float64) bool {
				inside, outside := l.Run.Maps[0].MeanDoubt(x[0], x[1])
				return are(x[2:], inside, outside)
			}),
			maybe("No stretch is noisy now", func(l Lesson, _ []float64) bool { return l.Curve.Noise == 0 }),
			general("A model can learn a curve…"),
		}, {
			always("Exploitation", func(l Lesson, _ []float64) bool { return l.Rules.DoubtShare < l.Rules.EarlyDoubtShare }),
			maybe("Neither, by much", func(l Lesson, _ []float64) bool {
				return math.Abs(l.Rules.DoubtShare/l.Rules.EarlyDoubtShare-1) <= 0.15
			}),
			always("The doubt's part of η² . σ² is # after the pilot, and # before…The errors are…The oracle's is # random's", func(l Lesson, x []float64) bool {
				r := l.Rules
				return are(x[:2], r.EarlyDoubtShare, r.DoubtShare) && math.Abs(x[2]-r.Oracle/r.Random) < 0.01 && r.Oracle < r.Paper
			}),
		}, {
			always("No. Where η is near 0 .* as little as 1/# of an equal chance. But y…", func(l Lesson, x []float64) bool {
				return l.Rules.Naive > l.Rules.Random && are(x, l.Rules.Starved) && x[0] > 10
			}),
			maybe("At these settings it does", func(l Lesson, _ []float64) bool { return l.Rules.Naive < l.Rules.Random }),
			maybe("The two are about level", func(l Lesson, _ []float64) bool { return math.Abs(l.Rules.Naive/l.Rules.Random-1) <= 0.15 }),
			general("To be safe…"),
		}, {
			always("Where x tells nothing…", func(l Lesson, _ []float64) bool { return ratio(l.Populations.Shuffled) > 0.95 }),
			always("Where many y are negative it gains less…", func(l Lesson, _ []float64) bool {
				l.Curve.Offset -= 3
				return ratio(l.Populations.Lowered) > ratio(l.Populations.AsSet) && ratio(l.Populations.AsSet) < 1 && hasBothSigns(l.Curve)
			}),
			always("It beats the control variate on a curve…", func(l Lesson, _ []float64) bool { return l.Populations.AsSet.Paper < l.Populations.AsSet.Control }),
			always("On a line the control variate does better…", func(l Lesson, _ []float64) bool {
				line := l.Populations.Line
				return line.Control < min(line.Paper, 0.95*line.Random)
			}),
			maybe("On a line the two are about level", func(l Lesson, _ []float64) bool {
				return math.Abs(l.Populations.Line.Paper/l.Populations.Line.Control-1) <= 0.15
			}),
		}, {
			general("Where the error y − η may be large…What is predicted…"),
			always("It pays to model where the errors are large: that saves # of the draws", func(l Lesson, x []float64) bool {
				return x[0] > 0 && are(x, 1-math.Pow(l.Rules.Aimed/l.Rules.Corrected, 2))
			}),
			maybe("It even beats the oracle…", func(l Lesson, _ []float64) bool { return l.Rules.Aimed < l.Rules.Oracle }),
		}, {
			always("^# simulations, pilot and all", func(l Lesson, x []float64) bool {
				return are(x, float64(l.Run.Simulations)) && l.Run.StdError <= 0.01*l.Run.Value
			}),
			maybe("More than its budget of 200", func(l Lesson, _ []float64) bool { return l.Run.Stop == active.BudgetSpent }),
			general("A narrow interval after a few draws…"), result, exactRisk,
		}, {
			always("It did on # of 5 seeds", func(l Lesson, x []float64) bool {
				for _, a := range l.Seeds[0].Runs {
					if a.Narrow() != nil && a.IfSmooth.Covers(l.Exact) {
						x[0]--
					}
				}
				return x[0] == 0
			}),
			maybe("No run gave a narrow interval", func(l Lesson, _ []float64) bool {
				return !slices.ContainsFunc(l.Seeds[0].Runs, func(a study.Answer) bool { return a.Narrow() != nil })
			}),
			maybe(exactRisk.says, exactRisk.holds),
			always("No method knows…So the cautious interval leaves room…It comes with a proof…", func(l Lesson, _ []float64) bool {
				return !slices.ContainsFunc(l.Seeds[0].Runs, func(a study.Answer) bool { return !a.Cautious.Covers(l.Exact) })
			}),
		}, {
			always("Closely enough", func(l Lesson, _ []float64) bool { return disagreement(l) < 2 }),
			maybe("Not well, on this seed", func(l Lesson, _ []float64) bool { return disagreement(l) > 1.5 }),
			always("Over # rounds, the largest is # times the smallest. The martingale has…", func(l Lesson, x []float64) bool {
				return are(x, float64(len(l.Run.Rounds)), disagreement(l)) && len(l.Run.Variances) == 3
			}),
			exactValue,
		}, {
			worth, cannotTell, result, exactValue,
			always("Of these simulations, # were crashes. The others tell…", func(l Lesson, x []float64) bool { return x[0] < float64(l.Run.Simulations) }),
		}, {
			always("^# simulations", func(l Lesson, x []float64) bool {
				limit := l.Run.Limit.Limit
				return are(x, float64(l.Run.Simulations)) && l.Exact < limit && slices.Max(l.Run.Wealth(importance.Below, limit)) >= active.BelowWealth
			}),
			maybe("This run has not shown it…", func(l Lesson, _ []float64) bool { return l.Run.Limit.Side != importance.Below }),
			general("An estimate may trust its model. A proof must…"),
			always("For a small risk, that takes about 5 / (limit − risk) runs", func(l Lesson, _ []float64) bool {
				times := float64(l.Run.Simulations) * (l.Run.Limit.Limit - l.Exact) / 5
				return l.Exact > 0.1 || 0.5 < times && times < 2
			}),
		},
	},
}
