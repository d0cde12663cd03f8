package classroom

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/brakerisk/brakerisk/internal/search"
)

// Rules holds the typical error of LessonDraws draws from the curve, under several rules for
// the chances. Every y is at hand, so these are exact for given models, and need no seeds.
type Rules struct {
	Random float64 `json:"random"` // equal chances
	Oracle float64 `json:"oracle"` // π ∝ |y|

	Paper    float64 `json:"paper"`     // π ∝ √(η² + σ²)
	TooSure  float64 `json:"too_sure"`  // the same, with σ/understated
	OneDoubt float64 `json:"one_doubt"` // the same, with one σ for all rows
	Naive    float64 `json:"naive"`     // π ∝ |η|

	// These draw for y − η, and add the mean of η.
	Corrected float64 `json:"corrected"` // with equal chances
	Aimed     float64 `json:"aimed"`     // with π ∝ σ

	// These draw for y − β·x with equal chances, and add β times the mean of x.
	Control float64 `json:"control"` // β is the regression slope
	Ratio   float64 `json:"ratio"`   // β is the mean of y over that of x

	DoubtShare float64 `json:"doubt_share"` // Σσ²/Σ(η² + σ²)
}

// clearly reports whether a exceeds b by enough for a class to call it a difference.
func clearly(a, b float64) bool { return a > 1.15*b }

// level reports whether neither clearly exceeds the other.
func level(a, b float64) bool { return !clearly(a, b) && !clearly(b, a) }

// understated is what a model that is too sure divides its σ by.
const understated = 10

func newRules(x, y []float64, models []*search.Outlook) (r Rules) {
	equal := func(int) float64 { return 1 }
	less := func(beta float64, z []float64) []float64 {
		return floats.AddScaledTo(make([]float64, len(y)), y, -beta, z)
	}
	_, slope := stat.LinearRegression(x, y, nil, false)
	r.Random = typicalError(y, equal)
	r.Oracle = typicalError(y, func(i int) float64 { return math.Abs(y[i]) })
	r.Control = typicalError(less(slope, x), equal)
	r.Ratio = typicalError(less(floats.Sum(y)/floats.Sum(x), x), equal)

	count := float64(len(models))
	include := func(rootMeanSquare *float64, value float64) {
		*rootMeanSquare = math.Hypot(*rootMeanSquare, value/math.Sqrt(count))
	}
	for _, model := range models {
		eta, sigma := model.Predicted, model.Doubt
		oneSigma := floats.Norm(sigma, 2) / math.Sqrt(float64(len(sigma)))
		include(&r.Paper, typicalError(y, func(i int) float64 { return math.Hypot(eta[i], sigma[i]) }))
		include(&r.TooSure, typicalError(y, func(i int) float64 { return math.Hypot(eta[i], sigma[i]/understated) }))
		include(&r.OneDoubt, typicalError(y, func(i int) float64 { return math.Hypot(eta[i], oneSigma) }))
		include(&r.Naive, typicalError(y, func(i int) float64 { return math.Abs(eta[i]) }))
		include(&r.Corrected, typicalError(less(1, eta), equal))
		include(&r.Aimed, typicalError(less(1, eta), func(i int) float64 { return sigma[i] }))
		r.DoubtShare += floats.Dot(sigma, sigma) / (floats.Dot(eta, eta) + floats.Dot(sigma, sigma)) / count
	}
	return r
}

// typicalError is the standard error of the mean of y/(Nπ) over LessonDraws draws with
// π ∝ size. One draw has the variance Σ y²/(N²π) − ȳ².
func typicalError(y []float64, size func(i int) float64) float64 {
	var meanSize, secondMoment float64
	rows := float64(len(y))
	for i, value := range y {
		meanSize += size(i) / rows
		if value != 0 {
			secondMoment += value * value / size(i) / rows
		}
	}
	variance := meanSize*secondMoment - math.Pow(stat.Mean(y, nil), 2)
	return math.Sqrt(max(variance, 0) / LessonDraws)
}
