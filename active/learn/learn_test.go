package learn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/brakerisk/brakerisk/scenario"
)

// trial trains on the first 300 of 3,000 units, and judges on the rest. The
// third input is categorical.
func trial(t *testing.T, candidates []Learner, outcome func(x []float64, noise float64) float64) (m *Model, mse, claimed float64, out []Prediction, points [][]float64) {
	const known, units = 300, 3000 // three blocks of predictions
	rng, inputs := rand.New(rand.NewPCG(1, 1)), []scenario.Input{{}, {}, {Categorical: true}}
	var y []float64
	for range units {
		x := []float64{rng.Float64(), 1e6 + 1e3*rng.Float64(), float64(rng.IntN(3))}
		points, y = append(points, x), append(y, outcome(x, rng.NormFloat64()))
	}
	if m = Train(Task{Candidates: candidates, Inputs: inputs}, points[:known], y[:known], nil, rng); m.Learner == nil {
		return m, 0, 0, nil, points
	}
	out, again := make([]Prediction, units), make([]Prediction, units)
	if m.Predict(t.Context(), Columns(inputs, points), out, 1) != nil || m.Predict(t.Context(), Columns(inputs, points), again, 2) != nil || !slices.Equal(out, again) {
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
			if m, _, _, _, _ := trial(t, only, func([]float64, float64) float64 { return 7 }); m.Useful() {
				t.Errorf("R² %v on a constant", m.R2)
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
		{[]string{"forest", "boosting"}, func(x []float64, _ float64) float64 { return math.Floor(2*x[0]) * math.Floor((x[1]-1e6)/500) * x[2] }},
	} {
		if m, _, _, _, _ := trial(t, Learners(), c.outcome); !slices.Contains(c.want, m.Learner.Name()) || m.R2 < 0.95 {
			t.Errorf("want one of %v, got %s with R² %.3f", c.want, m.Learner.Name(), m.R2)
		}
	}
}

func normals(rng *rand.Rand, rows, inputs int) (points [][]float64) {
	for range rows {
		x := make([]float64, inputs)
		for j := range x {
			x[j] = rng.NormFloat64()
		}
		points = append(points, x)
	}
	return points
}

// With many inputs and few rows, a model can pass through every row.
func TestInterpolatingNoiseIsNoFit(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(1, 1))
	for _, rows := range []int{10, 12, 15, 18, 20, 21, 30, 40, 60} {
		for _, learner := range []Learner{Linear{}, Spline{}, Process{}} {
			m := Train(Task{Candidates: []Learner{learner}, Inputs: make([]scenario.Input, 20)}, normals(rng, rows, 20), normals(rng, 1, rows)[0], nil, rng)
			if m.R2 > 0.99 {
				t.Errorf("%s on %d rows: R² %v", learner.Name(), rows, m.R2)
			}
		}
	}
}

// With a term for each row, leaving a row out leaves nothing to predict it by.
func TestARidgeThroughEveryRow(t *testing.T) {
	const rows, lambda = 20, 1e-9
	rng := rand.New(rand.NewPCG(1, 1))
	y := normals(rng, 1, rows)[0]
	r := ridge{basis: basis{terms: func(to []term, _ Matrix, row int) []term { return append(to, term{row, 1}) }}, beta: floats.ScaleTo(make([]float64, rows), 1/(1+lambda), y)}
	r.system.Factorize(mat.NewDiagDense(rows, slices.Repeat([]float64{1 + lambda}, rows)))
	if _, heldOut := r.crossValidated(normals(rng, 1, rows), y, rng); meanSquaredError(heldOut, y) < 0.99*floats.Dot(y, y)/rows {
		t.Errorf("it claims an error of %v", meanSquaredError(heldOut, y))
	}
}

func TestACurveDoesNotRunWild(t *testing.T) {
	rng, inputs := rand.New(rand.NewPCG(1, 1)), make([]scenario.Input, 1)
	points, y := normals(rng, 40, 1), normals(rng, 1, 40)[0]
	for i, x := range points {
		y[i] += 5 * x[0]
	}
	out := make([]Prediction, 1)
	Train(Task{Candidates: []Learner{Linear{}}, Inputs: inputs}, points, y, nil, rng).Predict(t.Context(), [][]float64{{1000}}, out, 1)
	if out[0].Mean < slices.Max(y) || out[0].Mean > 2*slices.Max(y)-slices.Min(y) {
		t.Errorf("outcomes up to %v, and a prediction of %v", slices.Max(y), out[0].Mean)
	}
}

// Simulators spoil a margin in these ways. Its sign must still be learned as well
// as from the smooth one, which no tree does from 80 rows.
func TestSpoiltMargins(t *testing.T) {
	for name, spoil := range map[string]func(margin, noise float64) float64{
		"a stand-in": func(m, _ float64) float64 { return m + 1e9*math.Floor(min(max(m/2, 0), 1)) },
		"infinity":   func(m, _ float64) float64 { return m / (1 - math.Floor(min(max(m/2, 0), 1))) },
		"a plateau":  func(m, noise float64) float64 { return min(m, 1+0.002*noise) },
		"a jump":     func(m, _ float64) float64 { return m + min(math.Copysign(30, m), 0) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rng, inputs := rand.New(rand.NewPCG(1, 1)), make([]scenario.Input, 3)
			margin := func(x []float64) float64 { return 1 + x[0] - x[1] + 0.5*x[2] }
			points, y := normals(rng, 80, 3), make([]float64, 80)
			for i, x := range points {
				y[i] = spoil(margin(x), rng.NormFloat64())
			}
			m := Train(Task{Candidates: Learners(), Inputs: inputs, Margin: true}, points, y, nil, rng)
			points, out, wrong := normals(rng, 5000, 3), make([]Prediction, 5000), 0
			m.Predict(t.Context(), Columns(inputs, points), out, 1)
			for i, x := range points {
				if out[i].Mean < 0 != (margin(x) < 0) {
					wrong++
				}
			}
			if wrong > 5 {
				t.Errorf("%s gets %d signs of 5,000 wrong", m.Learner.Name(), wrong)
			}
		})
	}
}

// The process must find the two inputs of twelve that matter.
func TestTheProcessLearnsItsLengths(t *testing.T) {
	rng, y := rand.New(rand.NewPCG(1, 1)), make([]float64, 80)
	points := normals(rng, 80, 12)
	for i, x := range points {
		y[i] = math.Sin(x[3] * x[7])
	}
	if m := Train(Task{Candidates: []Learner{Process{}}, Inputs: make([]scenario.Input, 12)}, points, y, nil, rng); m.R2 < 0.6 {
		t.Errorf("R² %v", m.R2)
	}
}
