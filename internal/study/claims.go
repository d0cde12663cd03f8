package study

import (
	"cmp"
	"context"
	"math"

	"github.com/brakerisk/brakerisk/internal/settings"
)

// checkClaims tries the published account of active sampling, by the experiments of the second class.
func checkClaims(ctx context.Context, s settings.Settings) ([]Check, error) {
	s = onTheCurve(s)
	early, errEarly := judgeRules(ctx, s, EarlyDraws, JudgedModels)
	late, errLate := judgeRules(ctx, s, LateDraws, JudgedModels)
	all, errAll := comparePopulations(ctx, s)
	run, errRun := mapped(ctx, inManyRounds(s))
	err := cmp.Or(errEarly, errLate, errAll, errRun)
	if err != nil {
		return nil, err
	}
	oracle, paper, naive := late.Oracle/late.Random, late.Paper/late.Random, late.Naive/late.Random
	shuffled, lowered := all.Shuffled.Paper/all.Shuffled.Random, all.Lowered.Paper/all.Lowered.Random
	onCurve, onLine := late.Paper/min(late.Control, late.Ratio), all.Line.Paper/min(all.Line.Control, all.Line.Ratio)
	disagreement := Disagreement(run.Variances)
	return []Check{
		claimed(BestChances, oracle < paper && Clearly(early.DoubtShare, late.DoubtShare), oracle, paper, early.DoubtShare, late.DoubtShare),
		claimed(BeatsRandom, Clearly(1, paper) && Level(shuffled, 1), paper, shuffled),
		claimed(BeatsLines, Clearly(1, onCurve) && Level(onLine, 1), onCurve, onLine),
		claimed(NeedsDoubt, Clearly(naive, 1), naive, late.TooSure/late.Random),
		claimed(BothSigns, Clearly(lowered, paper), lowered, paper),
		claimed(UnevenErrors, Clearly(late.OneDoubt, late.Paper), late.OneDoubt/late.Random, paper),
		claimed(ThreeVariances, disagreement < Agreeing, disagreement),
	}, nil
}

func claimed(topic Topic, holds bool, figures ...float64) Check {
	c := predicted(topic, math.NaN(), figures[0], holds, figures...)
	c.Kind = Account
	return c
}
