package classroom

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/internal/search"
	"github.com/brakerisk/brakerisk/internal/study"
)

// Rules holds the typical error of LessonDraws draws from the curve, under several rules for the
// chances. A rule with a model is judged on real runs, so the draws that train it are paid for.
// Every y is at hand, so the error of each round is worked out exactly.
type Rules struct {
	Random float64 `json:"random"` // equal chances
	Oracle float64 `json:"oracle"` // π ∝ |y|

	Paper    float64 `json:"paper"`     // active-classic: π ∝ √(η² + σ²)
	TooSure  float64 `json:"too_sure"`  // the same, with σ/understated and no exploring
	OneDoubt float64 `json:"one_doubt"` // its rounds, with one σ for all rows
	Naive    float64 `json:"naive"`     // active-naive: π ∝ |η|

	Aimed     float64 `json:"aimed"`     // active, which draws for y − η, mostly with π ∝ σ
	Corrected float64 `json:"corrected"` // its rounds, with equal chances

	// These draw for y − β·x with equal chances, and add β times the mean of x.
	Control float64 `json:"control"` // β is the regression slope
	Ratio   float64 `json:"ratio"`   // β is the mean of y over that of x

	// Starved is by how many times active-naive's least chance lay below an equal one.
	Starved float64 `json:"starved,omitzero"`
	// These are the doubt's part of η² + σ², after the pilot and before the last round.
	EarlyDoubtShare float64 `json:"early_doubt_share,omitzero"`
	DoubtShare      float64 `json:"doubt_share,omitzero"`
}

// clearly reports whether a exceeds b by enough for a class to call it a difference.
func clearly(a, b float64) bool { return a > 1.15*b }

// level reports whether neither clearly exceeds the other.
func level(a, b float64) bool { return !clearly(a, b) && !clearly(b, a) }

// plainRules are those that need no model.
func (s Settings) plainRules() (r Rules) {
	x, y := s.Curve.Rows()
	equal := func(int) float64 { return 1 }
	less := func(beta float64) []float64 { return floats.AddScaledTo(make([]float64, len(y)), y, -beta, x) }
	_, slope := stat.LinearRegression(x, y, nil, false)
	r.Random = typicalError(y, equal)
	r.Oracle = typicalError(y, func(i int) float64 { return math.Abs(y[i]) })
	r.Control = typicalError(less(slope), equal)
	r.Ratio = typicalError(less(floats.Sum(y)/floats.Sum(x)), equal)
	r.Paper, r.TooSure, r.OneDoubt = math.NaN(), math.NaN(), math.NaN()
	r.Naive, r.Aimed, r.Corrected = math.NaN(), math.NaN(), math.NaN()
	return r
}

// typicalError is the standard error of the mean of y/(Nπ) over LessonDraws draws with π ∝ size.
func typicalError(y []float64, size func(i int) float64) float64 {
	return math.Sqrt(drawVariance(y, size) / LessonDraws)
}

// drawVariance is that of y/(Nπ) for one such draw: Σ y²/(N²π) − ȳ².
func drawVariance(y []float64, size func(i int) float64) float64 {
	var meanSize, secondMoment float64
	rows := float64(len(y))
	for i, value := range y {
		meanSize += size(i) / rows
		if value != 0 {
			secondMoment += value * value / size(i) / rows
		}
	}
	return max(meanSize*secondMoment-math.Pow(stat.Mean(y, nil), 2), 0)
}

// judgedRuns is how many runs a rule is judged on, since one model's luck would sway it.
const judgedRuns = 6

// understated is what a model that is too sure divides its σ by.
const understated = 10

// judge fills in the errors that are wanted, which are fields of r.
func (s Settings) judge(ctx context.Context, r *Rules, wanted ...*float64) error {
	*r = s.plainRules()
	_, y := s.Curve.Rows()
	tooSure := "--explore 0 --inflate " + exact(active.Defaults().Inflate/understated/understated)
	naive := func(o *search.Outlook, chances []float64) float64 {
		r.Starved = max(r.Starved, stat.Mean(chances, nil)/slices.Min(chances))
		return truth(y).classic(o, chances)
	}
	runs := map[*float64]struct {
		flags string
		audit active.Audit
	}{
		&r.Paper:     {"", truth(y).classic},
		&r.TooSure:   {tooSure, truth(y).classic},
		&r.OneDoubt:  {"", truth(y).oneDoubt},
		&r.Naive:     {"--methods active-naive", naive},
		&r.Aimed:     {"--methods active", truth(y).assisted},
		&r.Corrected: {"--methods active", truth(y).corrected},
	}
	for _, typical := range wanted {
		curve := s.With(onTheCurve + runs[typical].flags).Study()
		*typical = 0
		for range judgedRuns {
			one, err := curve.Sampler(curve.Methods[0]).RunAudited(ctx, curve.Simulate, runs[typical].audit)
			if err != nil {
				return err
			}
			*typical = math.Hypot(*typical, one/math.Sqrt(judgedRuns))
			curve.Seed += study.SeedStep
		}
	}
	return nil
}

// truth is every y of the curve. Its methods are audits.
type truth []float64

// classic is for draws that are made with replacement.
func (y truth) classic(_ *search.Outlook, chances []float64) float64 {
	return drawVariance(y, func(i int) float64 { return chances[i] }) / floats.Sum(chances)
}

// oneDoubt is the same round, if the model had given all rows the same σ.
func (y truth) oneDoubt(o *search.Outlook, chances []float64) float64 {
	blunt := *o
	blunt.Doubt = slices.Repeat([]float64{floats.Norm(o.Doubt, 2) / math.Sqrt(float64(len(y)))}, len(y))
	instead := active.Classic{Explore: active.ClassicExplore}.Chances(&blunt)
	floats.Scale(floats.Sum(chances), instead)
	return y.classic(o, instead)
}

// assisted is for draws of y − η that take no row twice, and are spread out: about one falls into
// each run of rows whose chances c sum to 1. With the terms t = (y − η)/(N·c), such a run adds Σ c·(1 − c)·(t − t̄)².
func (y truth) assisted(o *search.Outlook, chances []float64) (variance float64) {
	var terms, weights []float64
	expected, order := 0.0, o.Order()
	for k, i := range order {
		if c := chances[i]; o.Open[i] && c < 1 {
			terms = append(terms, o.Mass[i]*(y[i]-o.Predicted[i])/c)
			weights = append(weights, c*(1-c))
			expected += c
		}
		if terms != nil && (expected >= 1 || k == len(order)-1) {
			variance += floats.Sum(weights) * stat.PopVariance(terms, weights)
			terms, weights, expected = nil, nil, 0
		}
	}
	return variance
}

// corrected is the same round, if all rows had had the same chance.
func (y truth) corrected(o *search.Outlook, chances []float64) float64 {
	return y.assisted(o, slices.Repeat([]float64{stat.Mean(chances, nil)}, len(y)))
}
