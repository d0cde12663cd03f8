package scenario

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
)

// Distribution gives the value of an input for a standard normal score: the
// score z stands for the quantile Φ(z). Unlike a probability near 1, a score
// stays precise far out in either tail.
type Distribution interface {
	At(score float64) float64
}

// Continuous is a distribution that can also be read backwards.
type Continuous interface {
	Distribution
	// Score is the inverse of At, and ∓Inf outside the values that can occur.
	Score(value float64) float64
}

// sound reports whether a distribution can be drawn from. One that is written as
// a struct must rise with the score, which it does not if a parameter is left out.
func sound(d Distribution) bool {
	switch d := d.(type) {
	case nil:
		return false
	case Choice:
		return len(d.values) == len(d.upTo) && d.upTo.sound() && !floats.HasNaN(d.values)
	case Histogram:
		return len(d.edges) == len(d.upTo)+1 && d.upTo.sound() && slices.IsSorted(d.edges)
	case Shifted:
		return sound(d.Continuous)
	case Truncated:
		return sound(d.whole) && d.within > 0
	}
	spread := d.At(1) - d.At(-1)
	return spread > 0 && !math.IsInf(spread, 0)
}

// Below is Φ(z), the chance of a lower score. Below(−z) is that of a higher one.
func Below(score float64) float64 { return math.Erfc(-score/math.Sqrt2) / 2 }

// ScoreOf is the inverse of Below.
func ScoreOf(below float64) float64 { return mathext.NormalQuantile(min(max(below, 0), 1)) }

// hazard is −log(1 − Φ(z)): the exponential of mean 1 that has the score z.
func hazard(score float64) float64 {
	if score < 0 {
		return -math.Log1p(-Below(score))
	}
	return -math.Log(max(Below(-score), 1e-320))
}

func scoreOfHazard(h float64) float64 {
	if h < math.Ln2 {
		return ScoreOf(-math.Expm1(-h))
	}
	return -ScoreOf(math.Exp(-h))
}

// Normal is the bell curve.
type Normal struct{ Mean, SD float64 }

func (d Normal) At(score float64) float64    { return d.Mean + d.SD*score }
func (d Normal) Score(value float64) float64 { return (value - d.Mean) / d.SD }

// HalfNormal is |N(0, SD)|.
type HalfNormal struct{ SD float64 }

func (d HalfNormal) At(score float64) float64 {
	return math.Abs(d.SD * ScoreOf(max(Below(-score)/2, 1e-320)))
}
func (d HalfNormal) Score(value float64) float64 { return -ScoreOf(2 * Below(-value/d.SD)) }

// LogNormal has a normal logarithm. Mean and SD are those of the value itself.
type LogNormal struct{ Mean, SD float64 }

func (d LogNormal) log() Normal {
	variance := math.Log1p(d.SD / d.Mean * d.SD / d.Mean)
	return Normal{math.Log(d.Mean) - variance/2, math.Sqrt(variance)}
}
func (d LogNormal) At(score float64) float64    { return math.Exp(d.log().At(score)) }
func (d LogNormal) Score(value float64) float64 { return d.log().Score(math.Log(max(value, 0))) }

// Gumbel is the distribution of maxima, P(below x) = exp(−exp(−(x − mode)/scale)).
type Gumbel struct{ Mean, SD float64 }

func (d Gumbel) shape() (mode, scale float64) {
	const eulerGamma = 0.5772156649015329
	scale = d.SD * math.Sqrt(6) / math.Pi
	return d.Mean - eulerGamma*scale, scale
}

func (d Gumbel) At(score float64) float64 {
	mode, scale := d.shape()
	return mode - scale*math.Log(max(hazard(-score), 1e-320))
}

func (d Gumbel) Score(value float64) float64 {
	mode, scale := d.shape()
	return -scoreOfHazard(math.Exp((mode - value) / scale))
}

// Exponential has P(above x) = exp(−x/Mean).
type Exponential struct{ Mean float64 }

func (d Exponential) At(score float64) float64    { return d.Mean * hazard(score) }
func (d Exponential) Score(value float64) float64 { return scoreOfHazard(value / d.Mean) }

// Weibull has P(above x) = exp(−(x/Scale)^Shape).
type Weibull struct{ Shape, Scale float64 }

func (d Weibull) At(score float64) float64 { return d.Scale * math.Pow(hazard(score), 1/d.Shape) }
func (d Weibull) Score(value float64) float64 {
	return scoreOfHazard(math.Pow(max(value, 0)/d.Scale, d.Shape))
}

// shares holds, for each of several weights, the share up to and including it.
type shares []float64

func newShares(weights []float64) shares {
	upTo := floats.CumSum(make([]float64, len(weights)), weights)
	for i := range upTo {
		upTo[i] /= upTo[len(upTo)-1]
	}
	return upTo
}

func (s shares) sound() bool {
	return len(s) > 0 && s[0] >= 0 && slices.IsSorted(s) && s[len(s)-1] == 1
}

// find gives the weight in which a score falls, which is never one of 0.
func (s shares) find(score float64) int { return sort.SearchFloat64s(s, max(Below(score), 1e-300)) }

func (s shares) before(i int) float64 {
	if i == 0 {
		return 0
	}
	return s[i-1]
}

// Histogram is even within each of its bins.
type Histogram struct {
	edges []float64
	upTo  shares
}

// NewHistogram takes rising edges, and a weight for each bin between them.
func NewHistogram(edges, weights []float64) Histogram { return Histogram{edges, newShares(weights)} }

func (d Histogram) At(score float64) float64 {
	i := d.upTo.find(score)
	into := (Below(score) - d.upTo.before(i)) / (d.upTo[i] - d.upTo.before(i))
	return d.edges[i] + into*(d.edges[i+1]-d.edges[i])
}

func (d Histogram) Score(value float64) float64 {
	i := sort.SearchFloat64s(d.edges[1:len(d.edges)-1], value)
	into := min(max((value-d.edges[i])/(d.edges[i+1]-d.edges[i]), 0), 1)
	return ScoreOf(d.upTo.before(i) + into*(d.upTo[i]-d.upTo.before(i)))
}

// Choice is one of a few values. With a single one it is a constant.
type Choice struct {
	values []float64
	upTo   shares
}

// NewChoice takes a weight for each value. Higher scores give later values.
func NewChoice(values, weights []float64) Choice { return Choice{values, newShares(weights)} }

func (d Choice) At(score float64) float64 { return d.values[d.upTo.find(score)] }

// balance moves an independent score, so that a share of the draws is even among the
// values, and the rest goes by their chances. The choice's score is mean + sd·score.
func (d Choice) balance(score, mean, sd, even float64) (moved, ratio float64) {
	const edge = 1e-9 // keeps the moved score inside its value's range
	count, below := float64(len(d.upTo)), Below(score)
	upTo := func(i int) float64 { return Below((ScoreOf(d.upTo.before(i)) - mean) / sd) }
	balanced := func(i int, upTo float64) float64 { return (1-even)*upTo + even*float64(i)/count }
	i := sort.Search(len(d.upTo)-1, func(i int) bool { return balanced(i+1, upTo(i+1)) > below })
	from, to := upTo(i), upTo(i+1)
	chance, share := to-from, balanced(i+1, to)-balanced(i, from)
	into := min(max((below-balanced(i, from))/share, edge), 1-edge)
	return ScoreOf(min(max(from+into*chance, 1e-300), 1-1e-16)), chance / share
}

// odds is the chance of a value over that of the likeliest.
func (d Choice) odds(value float64) float64 {
	own, most := 1e-300, 0.0
	for i, upTo := range d.upTo {
		most = max(most, upTo-d.upTo.before(i))
		if d.values[i] == value {
			own += upTo - d.upTo.before(i)
		}
	}
	return own / most
}

// Chances lists the values, and the chance of each.
func (d Choice) Chances() (values, chances []float64) {
	for i, upTo := range d.upTo {
		chances = append(chances, upTo-d.upTo.before(i))
	}
	return d.values, chances
}

// Shifted is another distribution plus a constant.
type Shifted struct {
	Continuous
	By float64
}

func (d Shifted) At(score float64) float64    { return d.Continuous.At(score) + d.By }
func (d Shifted) Score(value float64) float64 { return d.Continuous.Score(value - d.By) }

// Truncated is another distribution, given that the value lies within bounds.
type Truncated struct {
	whole                Continuous
	min, max             float64
	below, within, above float64 // the chances under the whole distribution
}

// Truncate reports false if next to nothing lies within the bounds, which may be infinite.
func Truncate(whole Continuous, least, most float64) (Truncated, bool) {
	from, to := whole.Score(least), whole.Score(most)
	within := Below(to) - Below(from)
	if from > 0 { // the same, without subtracting numbers near 1
		within = Below(-from) - Below(-to)
	}
	return Truncated{whole, least, most, Below(from), within, Below(-to)}, within > 1e-100
}

func (d Truncated) At(score float64) float64 {
	if below := d.below + d.within*Below(score); below < 0.5 {
		score = ScoreOf(max(below, 1e-320))
	} else {
		score = -ScoreOf(max(d.above+d.within*Below(-score), 1e-320))
	}
	return min(max(d.whole.At(score), d.min), d.max)
}
