package classroom

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/brakerisk/brakerisk/internal/study"
)

func TestTheExactErrorOfARuleIsThatOfItsDraws(t *testing.T) {
	const draws = 200_000
	_, y := Defaults().Curve.Rows()
	var sizes []float64
	for _, value := range y {
		sizes = append(sizes, 1+math.Abs(value))
	}
	chances, mean := distuv.NewCategorical(sizes, rand.NewPCG(1, 1)), stat.Mean(y, nil)
	var squares []float64
	for range draws {
		i := chances.Rand()
		squares = append(squares, math.Pow(y[int(i)]/float64(len(y))/chances.Prob(i)-mean, 2))
	}
	variance, deviation := stat.MeanStdDev(squares, nil)
	exact := LessonDraws * math.Pow(typicalError(y, func(i int) float64 { return sizes[i] }), 2)
	if math.Abs(variance-exact) > 4*deviation/math.Sqrt(draws) {
		t.Errorf("one draw has the variance %v, and not %v", variance, exact)
	}
}

// The class works its errors out. Here the samplers themselves must gain.
func TestTheSamplersGainOnTheCurve(t *testing.T) {
	const seeds = 25
	m, err := repeated(t.Context(), with(t, "problem=curve", "model=spline", "budget=200", "samples=200"), seeds, study.ActiveClassic, study.Active)
	if err != nil || m[0].Efficiency < 1 || m[1].Efficiency < m[0].Efficiency {
		t.Errorf("efficiencies of %v and %v, error %v", m[0].Efficiency, m[1].Efficiency, err)
	}
}
