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

// The figures of the class are those that a user gets from repeat. An RMSE over n seeds is good to 1/√(2n).
func TestTheErrorOfARuleIsThatOfItsRuns(t *testing.T) {
	slow(t)
	t.Parallel()
	const seeds = 200
	s, r := Defaults(), new(Rules)
	err := s.judge(t.Context(), r, &r.Paper, &r.Aimed)
	m, _ := repeated(t.Context(), s.With(onTheCurve), seeds, study.ActiveClassic, study.Active)
	for i, worked := range []float64{r.Paper, r.Aimed} {
		if err != nil || !(math.Abs(m[i].RMSE/worked-1) < 3/math.Sqrt(2*seeds)) || worked > r.Random {
			t.Errorf("%s errs by %v, and not by %v; random by %v", m[i].Method.Name, m[i].RMSE, worked, r.Random)
		}
	}
}
