package scenario

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// The chance below each value comes from gonum, or from the textbook.
func TestAScoreStandsForItsQuantile(t *testing.T) {
	normal := distuv.Normal{Mu: 3, Sigma: 2}
	cut, _ := Truncate(Normal{3, 2}, 2, 8)
	for name, c := range map[string]struct {
		Distribution
		below func(float64) float64
	}{
		"normal":      {Normal{3, 2}, normal.CDF},
		"half-normal": {HalfNormal{6}, func(x float64) float64 { return math.Erf(x / 6 / math.Sqrt2) }},
		"lognormal":   {LogNormal{distuv.LogNormal{Mu: 1, Sigma: 0.5}.Mean(), distuv.LogNormal{Mu: 1, Sigma: 0.5}.StdDev()}, distuv.LogNormal{Mu: 1, Sigma: 0.5}.CDF},
		"gumbel":      {Gumbel{distuv.GumbelRight{Mu: 5, Beta: 2}.Mean(), distuv.GumbelRight{Mu: 5, Beta: 2}.StdDev()}, distuv.GumbelRight{Mu: 5, Beta: 2}.CDF},
		"uniform":     {Uniform{-1, 3}, distuv.Uniform{Min: -1, Max: 3}.CDF},
		"loguniform":  {LogUniform{0.01, 100}, func(x float64) float64 { return (math.Log10(x) + 2) / 4 }},
		"triangular":  {Triangular{1, 2, 6}, distuv.NewTriangle(1, 6, 2, nil).CDF},
		"falling":     {Triangular{1, 1, 6}, distuv.NewTriangle(1, 6, 1, nil).CDF},
		"beta":        {Beta{2, 5, -1, 3}, func(x float64) float64 { u := (x + 1) / 4; return 1 - math.Pow(1-u, 5)*(1+5*u) }},
		"exponential": {Shifted{Exponential{25}, 15}, func(x float64) float64 { return distuv.Exponential{Rate: 0.04}.CDF(x - 15) }},
		"weibull":     {Weibull{1.5, 4}, distuv.Weibull{K: 1.5, Lambda: 4}.CDF},
		"truncated":   {cut, func(x float64) float64 { return (normal.CDF(x) - normal.CDF(2)) / (normal.CDF(8) - normal.CDF(2)) }},
		"histogram":   {NewHistogram([]float64{0, 1, 2, 4}, []float64{1, 0, 3}), func(x float64) float64 { return min(x, 1)/4 + max(x-2, 0)*3/8 }},
	} {
		for z := -4.0; z <= 4; z += 0.25 {
			value := c.At(z)
			if got := c.below(value); math.Abs(got-distuv.UnitNormal.CDF(z)) > 1e-9 || math.Abs(ScoreAt(c.Distribution, value)-z) > 1e-6 {
				t.Errorf("%s: the score %v gives %v, which has %v below it", name, z, value, got)
			}
			if back, can := c.Distribution.(Continuous); can && math.Abs(back.Score(value)-z) > 1e-7 {
				t.Errorf("%s: the score %v came back as %v", name, z, back.Score(value))
			}
		}
	}
}

// Φ(−9) is 1.1285884e-19, and 1 − that is 1 in a float64.
func TestBothTailsStayPrecise(t *testing.T) {
	const tail = 1.1285884059538e-19
	if low, high := (Exponential{1}).At(-9), (Exponential{1}).At(9); !scalar.EqualWithinRel(low, tail, 1e-9) || !scalar.EqualWithinRel(math.Exp(-high), tail, 1e-9) {
		t.Errorf("got %v and %v", low, high)
	}
}

// Each has an end at 0, and a closed form for the chance to lie nearer to it than x.
func TestBoundedDistributionsAreExactNearTheirEnds(t *testing.T) {
	for _, c := range []struct {
		Distribution
		side   float64
		nearer func(x float64) float64
	}{
		{Triangular{0, 1, 4}, -1, func(x float64) float64 { return x * x / 4 }},
		{Triangular{0, 0, 4}, -1, func(x float64) float64 { return x/2 - x*x/16 }},
		{Triangular{-4, 0, 0}, 1, func(x float64) float64 { return x/2 - x*x/16 }},
		{Beta{2, 2, 0, 1}, -1, func(x float64) float64 { return x * x * (3 - 2*x) }},
		{Beta{0.5, 0.5, -1, 0}, 1, func(x float64) float64 { return 2 / math.Pi * math.Asin(math.Sqrt(x)) }},
		{Beta{1, 300, 0, 1}, -1, func(x float64) float64 { return -math.Expm1(300 * math.Log1p(-x)) }},
		{Beta{1, 300, 0, 1}, 1, func(x float64) float64 { return math.Pow(1-x, 300) }},
		{Beta{0.2, 1, 0, 1}, -1, func(x float64) float64 { return math.Pow(x, 0.2) }},
	} {
		for z := 2.0; z <= 12; z++ {
			got := c.nearer(math.Abs(c.At(c.side * z)))
			if !scalar.EqualWithinRel(got, distuv.UnitNormal.CDF(-z), 1e-6) {
				t.Errorf("%+v: the score %v has %v beyond it", c.Distribution, c.side*z, got)
			}
		}
	}
}

func TestASpaceDrawsWhatItSays(t *testing.T) {
	const draws = 40000
	space := Space{Inputs: make([]Input, 3), Distributions: []Distribution{Normal{0, 1}, Normal{5, 2}, NewChoice([]float64{7, 8, 9}, []float64{3, 0, 1})}}
	if _, possible := space.Correlated(mat.NewSymDense(3, []float64{1, 0.9, 0.9, 0.9, 1, -0.9, 0.9, -0.9, 1})); possible {
		t.Error("impossible correlations were accepted")
	}
	space, _ = space.Correlated(mat.NewSymDense(3, []float64{1, -0.6, 0, -0.6, 1, 0, 0, 0, 1}))
	runs := NewRuns(draws, 3, 0)
	space.Draw(rand.New(rand.NewPCG(1, 1)), runs)
	var x [3][]float64
	for _, run := range runs {
		for j := range x {
			x[j] = append(x[j], run.Inputs[j])
		}
	}
	// Each of the three has a standard error of at most 1/√draws.
	for _, c := range [][2]float64{{stat.Correlation(x[0], x[1], nil), -0.6}, {stat.StdDev(x[1], nil) / 2, 1}, {stat.Mean(x[2], nil), 7.5}} {
		if math.Abs(c[0]-c[1]) > 4/math.Sqrt(draws) {
			t.Errorf("got %v, want %v", c[0], c[1])
		}
	}
	inputs := make([]float64, 3)
	if space.At([]float64{1, 2, -1}, inputs); math.Abs(space.Rarity(inputs)-5) > 1e-5 {
		t.Errorf("scores of 1 and 2, and the commonest choice, have the rarity %v", space.Rarity(inputs))
	}
}

// A value of 1 in 1,000 must come up often, and the weights must undo that, also
// for an input that is correlated with the choice.
func TestBalancedDrawsKeepTheDistribution(t *testing.T) {
	const draws, rho, rare = 40000, 0.6, 0.001
	space := Space{Distributions: []Distribution{Normal{0, 1}, NewChoice([]float64{0, 1}, []float64{1 - rare, rare}), Normal{0, 1}}}
	space, _ = space.Correlated(mat.NewSymDense(3, []float64{1, rho, 0, rho, 1, rho, 0, rho, 1}))
	rng, x, times := rand.New(rand.NewPCG(1, 1)), make([]float64, 3), 0.0
	var terms [4][]float64
	for range draws {
		weight := space.Balanced([]float64{rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()}, x)
		times += x[1]
		for k, value := range []float64{1, x[1], x[1] * x[0], x[1] * x[2]} {
			terms[k] = append(terms[k], weight*value)
		}
	}
	inTail := rho * math.Exp(-math.Pow(ScoreOf(rare), 2)/2) / math.Sqrt(2*math.Pi)
	for k, want := range []float64{1, rare, inTail, inTail} {
		got, sd := stat.MeanStdDev(terms[k], nil)
		if math.Abs(got-want) > 4*stat.StdErr(sd, draws) || times < 20*rare*draws {
			t.Errorf("mean %d is %v, want %v; the rare value came %v times", k, got, want, times)
		}
	}
}

func TestManyRareChoicesLeaveTheWeightBounded(t *testing.T) {
	const choices = 48
	space := Space{Distributions: slices.Repeat([]Distribution{NewChoice([]float64{0, 1}, []float64{99, 1})}, choices)}
	commonest := space.Balanced(slices.Repeat([]float64{-1}, choices), make([]float64, choices))
	if !(1 < commonest && commonest < math.E) {
		t.Errorf("the commonest scenario has the weight %v", commonest)
	}
}
