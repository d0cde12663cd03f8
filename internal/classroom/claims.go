package classroom

import (
	"cmp"
	"context"
	"math"

	"github.com/brakerisk/brakerisk/internal/words"
)

// checkClaims tries the published account of active sampling, by the experiments of the second class.
func (s Settings) checkClaims(ctx context.Context) ([]Check, error) {
	early, errEarly := s.judgeRules(ctx, earlyDraws, judgedModels)
	late, errLate := s.judgeRules(ctx, lateDraws, judgedModels)
	all, errAll := s.comparePopulations(ctx)
	run, errRun := s.With(inManyRounds).Study().RunActive(ctx)

	oracle, paper, naive := late.Oracle/late.Random, late.Paper/late.Random, late.Naive/late.Random
	shuffled, lowered := all.Shuffled.Paper/all.Shuffled.Random, all.Lowered.Paper/all.Lowered.Random
	onCurve, onLine := late.Paper/min(late.Control, late.Ratio), all.Line.Paper/min(all.Line.Control, all.Line.Ratio)
	oneDoubt, apart := late.OneDoubt/late.Random, disagreement(run.Variances)
	return []Check{
		claimed(words.New("π ∝ |y| is best. With a model, draw by √(η² + σ²), where η gains as it learns"),
			oracle, oracle < paper && clearly(early.DoubtShare, late.DoubtShare),
			words.New("The oracle has {1}, and the rule {2}. The doubt's part of η² + σ² goes from {3} to {4}.",
				times(oracle), times(paper), percent(early.DoubtShare), percent(late.DoubtShare))),
		claimed(words.New("It beats random sampling, or equals it if the inputs tell nothing"),
			paper, clearly(1, paper) && level(shuffled, 1),
			words.New("It has {1}, and {2} with y shuffled.", times(paper), times(shuffled))),
		claimed(words.New("It beats the ratio and the control variate on a curve, and equals them on a line"),
			onCurve, clearly(1, onCurve) && level(onLine, 1),
			words.New("Against the better of the two, it has {1} on the curve, and {2} on the line.", times(onCurve),
				times(onLine))),
		claimed(words.New("Without the doubt, it can be worse than random sampling"), naive, clearly(naive, 1),
			words.New("With no σ it has {1}, and with σ/{2} it has {3}.", times(naive), count(understated),
				times(late.TooSure/late.Random))),
		claimed(words.New("It gains less where y takes both signs"), lowered, clearly(lowered, paper),
			words.New("With y lowered by {1} it has {2}, against {3}.", count(lowering), times(lowered), times(paper))),
		claimed(words.New("It pays to model where the errors are large"), oneDoubt, clearly(late.OneDoubt, late.Paper),
			words.New("With one σ for all scenarios it has {1}, against {2}.", times(oneDoubt), times(paper))),
		claimed(words.New("The three variances agree when all is well"), apart, apart < agreeing,
			words.New("On a noisy line, the largest standard error is {1} times the smallest.", digits(apart, 3))),
	}, cmp.Or(errEarly, errLate, errAll, errRun)
}

func claimed(name words.Message, model float64, isTrue bool, why words.Message) Check {
	c := predicted(name, math.NaN(), model, isTrue, why)
	c.Kind = claim
	return c
}
