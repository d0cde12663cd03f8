package learn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// trial trains on the first 300 of 3,000 units, and judges on the rest. The
// third input is categorical.
func trial(t *testing.T, candidates []Learner, outcome func(x []float64, noise float64) float64) (m *Model, mse, claimed float64, out []Prediction, points [][]float64) {
	const known, units = 300, 3000
	rng := rand.New(rand.NewPCG(1, 1))
	columns, y := []Column{{}, {}, {Categorical: true}}, []float64{}
	for range units {
		x := []float64{rng.Float64(), 1e6 + 1e3*rng.Float64(), float64(rng.IntN(3))}
		for j := range x {
			columns[j].Values = append(columns[j].Values, x[j])
		}
		points, y = append(points, x), append(y, outcome(x, rng.NormFloat64()))
	}
	m = Train(candidates, NewInputs(columns), points[:known], y[:known], rng)
	out, again := make([]Prediction, units), make([]Prediction, units)
	if m.Predict(t.Context(), out, 1) != nil || m.Predict(t.Context(), again, 3) != nil || !slices.Equal(out, again) {
		t.Fatal("predictions depend on the number of jobs")
	}
	for i := known; i < units; i++ {
		mse += math.Pow(y[i]-out[i].Mean, 2) / (units - known)
		claimed += out[i].Variance / (units - known)
	}
	return m, mse, claimed, out, points
}

func TestEveryLearner(t *testing.T) {
	for _, learner := range Learners() {
		t.Run(learner.Name(), func(t *testing.T) {
			t.Parallel()
			only := []Learner{learner}
			m, mse, claimed, _, _ := trial(t, only, func(x []float64, noise float64) float64 { return 4*x[0] + 2*math.Abs(x[2]-1) + 0.3*noise })
			// A variance from 300 residuals has a standard error of 8%.
			if m.R2 < 0.85 || claimed < 0.75*mse || claimed > 1.6*mse {
				t.Errorf("R² %.2f; it claims an error variance of %.3f, and has %.3f", m.R2, claimed, mse)
			}
			if m, _, _, _, _ := trial(t, only, func(_ []float64, noise float64) float64 { return noise }); m.R2 > 0.05 {
				t.Errorf("R² %.2f on pure noise", m.R2)
			}
			_, _, _, out, points := trial(t, only, func(x []float64, noise float64) float64 { return 5*x[0] + math.Floor(2*x[0])*noise })
			var variance [2]float64
			for i, p := range out {
				variance[int(2*points[i][0])] += p.Variance
			}
			if variance[1] < 3*variance[0] {
				t.Errorf("variances %v do not follow the noise", variance)
			}
			if m, mse, _, _, _ := trial(t, only, func([]float64, float64) float64 { return 7 }); m.Useful() || mse != 0 {
				t.Errorf("a constant has the error %v", mse)
			}
		})
	}
}

func TestTheContestPicksAFittingLearner(t *testing.T) {
	for _, c := range []struct {
		want    []string
		outcome func(x []float64, noise float64) float64
	}{
		{[]string{"linear"}, func(x []float64, _ float64) float64 { return x[0] - x[1] }},
		{[]string{"spline", "gp"}, func(x []float64, _ float64) float64 { return math.Sin(9 * x[0]) }},
		{[]string{"gp"}, func(x []float64, _ float64) float64 { return math.Sin(x[0] * (x[1] - 1e6) / 200) }},
		{[]string{"forest", "boosting"}, func(x []float64, _ float64) float64 { return math.Floor(2*x[0]) * x[2] }},
	} {
		if m, _, _, _, _ := trial(t, Learners(), c.outcome); !slices.Contains(c.want, m.Learner.Name()) || m.R2 < 0.95 {
			t.Errorf("want one of %v, got %s with R² %.3f", c.want, m.Learner.Name(), m.R2)
		}
	}
}
