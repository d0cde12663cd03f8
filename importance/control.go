package importance

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/brakerisk/brakerisk/scenario"
)

// Controls are numbers c that cost no simulation, have mean 0 under the prior,
// and tend to move with the outcome.
type Controls struct {
	Count int
	Of    func(inputs, c []float64)
}

// InputsAsControls are a table's numeric inputs, less their means and over
// their deviations, so that no input's scale matters.
func InputsAsControls(table scenario.Table) Controls {
	var places []int
	var means, deviations []float64
	for j, column := range table.Columns {
		mean, deviation := stat.PopMeanStdDev(column, table.Mass)
		if !table.Inputs[j].Categorical && deviation > 1e-14*math.Abs(mean) {
			places, means, deviations = append(places, j), append(means, mean), append(deviations, deviation)
		}
	}
	return Controls{len(places), func(inputs, c []float64) {
		for i, j := range places {
			c[i] = (inputs[j] - means[i]) / deviations[i]
		}
	}}
}

// Control draws from the prior and averages y − β·c. Each half of the draws
// takes its β from the other half, which keeps the estimate unbiased.
func Control(ctx context.Context, e Experiment, prior Drawer, controls Controls) (Estimate, error) {
	if controls.Count < 0 || controls.Of == nil {
		return Estimate{}, errors.New("the Controls need their Count and their function")
	}
	drawn, err := drawAtRandom(ctx, e, prior, "control", controls)
	if err != nil {
		return Estimate{}, err
	}
	size := e.Target.Size()
	return drawn.corrected([2]*mat.Dense{regress(drawn.halves[1], size), regress(drawn.halves[0], size)}), nil
}

// Proportional draws from the prior and takes y to be proportional to the first
// input z, whose mean Z̄ is known: t̂ = ȳ·Z̄/z̄. That is ȳ − β·(z̄ − Z̄) with β = ȳ/z̄.
func Proportional(ctx context.Context, e Experiment, prior Drawer, knownMean float64) (Estimate, error) {
	drawn, err := drawAtRandom(ctx, e, prior, "random", Controls{1, func(inputs, c []float64) { c[0] = inputs[0] - knownMean }})
	if err != nil {
		return Estimate{}, err
	}
	means, size := drawn.halves[0].plus(drawn.halves[1]).mean, e.Target.Size()
	beta := mat.NewDense(1, size, floats.ScaleTo(make([]float64, size), 1/(knownMean+means[size]), means[:size]))
	return drawn.corrected([2]*mat.Dense{beta, beta}), nil
}

// regress finds the β that predicts y best from the controls. Of controls that
// repeat one another, the singular values keep only what differs.
func regress(m moments, size int) *mat.Dense {
	if len(m.mean) <= size {
		return nil
	}
	scatter, end := mat.DenseCopyOf(m.scatter), len(m.mean)
	beta := mat.NewDense(end-size, size, nil)
	var factors mat.SVD
	if factors.Factorize(scatter.Slice(size, end, size, end), mat.SVDThin) && factors.Rank(1e-10) > 0 {
		factors.SolveTo(beta, scatter.Slice(size, end, 0, size), factors.Rank(1e-10))
	}
	return beta
}

// corrected averages y − βᵀc, with a β for each half.
func (s *randomSample) corrected(betas [2]*mat.Dense) Estimate {
	uncorrected, size, n := s.average(), s.target.Size(), float64(s.Runs)
	if betas[0] == nil || betas[1] == nil || s.Unusual() == 0 {
		return s.explain(uncorrected)
	}
	// along is the mean and the scatter of aᵀ(y − βᵀc) over all draws.
	along := func(a []float64) (mean, scatter float64) {
		var means [2]float64
		for i, half := range s.halves {
			var correction mat.VecDense
			correction.MulVec(betas[i], mat.NewVecDense(size, a))
			correction.ScaleVec(-1, &correction)
			var within float64
			means[i], within = half.along(append(a[:size:size], correction.RawVector().Data...))
			mean, scatter = mean+half.n/n*means[i], scatter+within
		}
		return mean, scatter + s.halves[0].n*s.halves[1].n/n*math.Pow(means[0]-means[1], 2)
	}
	totals := make([]float64, size)
	for j := range totals {
		axis := make([]float64, size)
		axis[j] = 1
		totals[j], _ = along(axis)
	}
	_, scatter := along(s.target.Gradient(totals))
	value := s.target.Value(totals)
	e := NewEstimate(value, s.Runs).Within(max(math.Sqrt(scatter/(n-1)/n), 1e-12*math.Abs(value)), float64(s.Bearing-1))
	if s.IsCount(&s.target) && s.Unusual() < 2*Enough {
		// Too few for a normal interval; that of the plain count always holds.
		e.Interval, e.Rule = Interval{min(uncorrected.Low, e.Value), max(uncorrected.High, e.Value)}, ClopperPearson
	}
	return s.explain(e)
}
