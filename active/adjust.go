package active

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// Adjustment is a survey estimator that corrects a random sample by inputs whose
// means are known. It serves for comparison: it learns, but does not steer.
type Adjustment int

const (
	// Regression uses the numeric inputs as control variates: t̂ = ȳ + β·(Z̄ − z̄).
	Regression Adjustment = iota
	// FirstInputRatio takes the outcome as proportional to the first input: t̂ = ȳ·Z̄/z̄.
	FirstInputRatio
)

// Adjusted is the estimate of a finished Random run on a table, after an
// adjustment. Where the draws are too few for one, it is the plain estimate.
func (s *Sampler) Adjusted(adjustment Adjustment) Estimate {
	round, inputs, e := s.rounds[0], s.population.inputs, s.Estimate()
	n, columns := len(round.Draws), inputs.Columns()
	if adjustment == FirstInputRatio {
		columns = columns[:1]
	}
	// z holds a constant and the drawn inputs, less their means in the population.
	var z []float64
	var firstMean float64
	for range n {
		z = append(z, 1)
	}
	for j, c := range columns {
		mean := floats.Dot(c.Values, s.population.mass)
		drawn := make([]float64, n)
		for i, d := range round.Draws {
			drawn[i] = d.Point[j] - mean
		}
		if firstMean = mean; !c.Categorical && floats.Max(drawn) > floats.Min(drawn) {
			z = append(z, drawn...)
		}
	}
	terms := len(z) / n
	if e.Census || !e.Varies || terms == 1 || n < 2*terms {
		return e
	}

	design := mat.NewDense(terms, n, z).T()
	t, residuals := make([]float64, s.target.size), make([][]float64, s.target.size)
	for j := range t {
		y := make([]float64, n)
		for i := range y {
			y[i] = round.y[i][j]
		}
		beta := mat.NewVecDense(terms, nil)
		if adjustment == FirstInputRatio {
			slope := stat.Mean(y, nil) / (firstMean + stat.Mean(z[n:], nil))
			beta = mat.NewVecDense(2, []float64{slope * firstMean, slope})
		} else if beta.SolveVec(design, mat.NewVecDense(n, y)) != nil {
			return e
		}
		var fitted mat.VecDense
		fitted.MulVec(design, beta)
		t[j], residuals[j] = beta.AtVec(0), floats.SubTo(y, y, fitted.RawVector().Data)
	}
	errors := make([]float64, n)
	for j, g := range s.target.gradient(t) {
		floats.AddScaled(errors, g, residuals[j])
	}
	e.Value = s.scale() * s.target.h(t)
	return e.within(s.scale()*floats.Norm(errors, 2)/math.Sqrt(float64(n*(n-terms))), float64(n-terms))
}
