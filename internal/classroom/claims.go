package classroom

import (
	"cmp"
	"context"
	"math"

	"github.com/brakerisk/brakerisk/internal/words"
)

// checkClaims tries the published account of active sampling, by the experiments of the second class.
func (s Settings) checkClaims(ctx context.Context) ([]Check, error) {
	var r Rules
	errRules := s.judge(ctx, &r, &r.Paper, &r.TooSure, &r.OneDoubt, &r.Naive)
	all, errAll := s.comparePopulations(ctx)
	errDoubt := s.judgeDoubt(ctx, &r)
	line, errLine := s.With(inManyRounds).Study().RunActive(ctx)
	err := cmp.Or(errRules, errAll, errDoubt, errLine)
	if err != nil {
		return nil, err
	}
	early, late := r.EarlyDoubtShare, r.DoubtShare
	oracle, paper, naive := r.Oracle/r.Random, r.Paper/r.Random, r.Naive/r.Random
	shuffled, lowered := all.Shuffled.Paper/all.Shuffled.Random, all.Lowered.Paper/all.Lowered.Random
	onCurve, onLine := r.Paper/min(r.Control, r.Ratio), all.Line.Paper/min(all.Line.Control, all.Line.Ratio)
	oneDoubt, apart := r.OneDoubt/r.Random, disagreement(line.Variances)
	return []Check{
		claimed(words.New("π ∝ |y| is best. With a model, draw by √(η² + σ²), where η gains as it learns"),
			oracle, oracle < paper && clearly(early, late),
			words.New("The oracle has {1}, and the rule {2}. The doubt's part of η² + σ² goes from {3} to {4}.",
				times(oracle), times(paper), percent(early), percent(late))),
		claimed(words.New("It beats random sampling, or equals it if the inputs tell nothing"),
			paper, clearly(1, paper) && level(shuffled, 1),
			words.New("It has {1}, and {2} with y shuffled.", times(paper), times(shuffled))),
		claimed(words.New("It beats the ratio and the control variate on a curve, and equals them on a line"),
			onCurve, clearly(1, onCurve) && level(onLine, 1),
			words.New("Against the better of the two, it has {1} on the curve, and {2} on the line.", times(onCurve),
				times(onLine))),
		claimed(words.New("Without the doubt, it can be worse than random sampling"), naive, clearly(naive, 1),
			words.New("With no σ it has {1}, and with σ/{2} it has {3}.", times(naive), count(understated),
				times(r.TooSure/r.Random))),
		claimed(words.New("It gains less where y takes both signs"), lowered, clearly(lowered, paper),
			words.New("With y lowered by {1} it has {2}, against {3}.", count(lowering), times(lowered), times(paper))),
		claimed(words.New("It pays to model where the errors are large"), oneDoubt, r.OneDoubt > r.Paper,
			words.New("With one σ for all scenarios it has {1}, against {2}.", times(oneDoubt), times(paper))),
		claimed(words.New("The three variances agree when all is well"), apart, apart < agreeing,
			words.New("On a noisy line, the largest standard error is {1} times the smallest.", digits(apart, 3))),
	}, nil
}

func claimed(name words.Message, model float64, isTrue bool, why words.Message) Check {
	c := predicted(name, math.NaN(), model, isTrue, why)
	c.Kind = claim
	return c
}
