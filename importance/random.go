package importance

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/scenario"
)

// Random draws from the prior and averages: t̂ = Σy/n.
func Random(ctx context.Context, e Experiment, prior Drawer) (Estimate, error) {
	drawn, err := drawAtRandom(ctx, e, prior, "random", Controls{})
	if err != nil {
		return Estimate{}, err
	}
	return drawn.explain(drawn.average()), nil
}

// randomSample sums up draws from the prior. Their vectors hold y and then the
// controls, and go to the two halves in turn.
type randomSample struct {
	target Target
	halves [2]moments
	estimand.Evidence
}

func drawAtRandom(ctx context.Context, e Experiment, prior Drawer, purpose string, controls Controls) (randomSample, error) {
	err := e.check(prior, 1)
	if err != nil {
		return randomSample{}, err
	}
	size := e.Target.Size()
	if e.Target.IsSlope() { // its origin is the first run's
		e.Jobs = 1
	}
	blocks, err := sample(ctx, e, prior, purpose, func(block *randomSample, runs []scenario.Run) {
		for i := 0; i < len(runs) && e.Target.IsSlope(); i++ {
			e.Target = e.Target.Centred(runs[i].Outputs)
		}
		target := e.Target

		values, v := make([]float64, len(target.Quantities)), make([]float64, size+controls.Count)
		for half := range min(2, len(runs)) {
			vectors := mat.NewDense(len(v), (len(runs)+1-half)/2, nil)
			raw := vectors.RawMatrix()
			for i := half; i < len(runs); i += 2 {
				target.Combine(target.Values(runs[i].Outputs, values), v[:size])
				block.Add(&target, runs[i].Outputs, v[:size])
				if controls.Count > 0 {
					controls.Of(runs[i].Inputs, v[size:])
				}
				for j, value := range v {
					raw.Data[j*raw.Stride+i/2] = value
				}
			}
			block.halves[half] = block.halves[half].plus(momentsOf(vectors))
		}
		for i := 0; i < len(runs) && e.Watch != nil; i++ {
			e.Watch(Draw{runs[i], 1})
		}
	})
	all := randomSample{target: e.Target}
	for _, block := range blocks {
		all.halves = [2]moments{all.halves[0].plus(block.halves[0]), all.halves[1].plus(block.halves[1])}
		all.Join(block.Evidence)
	}
	return all, err
}

// average is h(ȳ). A count of hits has the Clopper-Pearson interval; anything
// else has the variance of gᵀy over n.
func (s *randomSample) average() Estimate {
	all := s.halves[0].plus(s.halves[1])
	totals := all.mean[:s.target.Size()]
	if s.IsCount(&s.target) && s.InSubset > 0 {
		e, scale := Binomial(s.Hits, s.InSubset), s.target.Scale()
		e.Value, e.StdError, e.Precision, e.Interval = scale*e.Value, scale*e.StdError, scale*e.Precision, Interval{scale * e.Low, scale * e.High}
		e.Simulations = s.Runs
		return e
	}
	direction := make([]float64, len(all.mean))
	copy(direction, s.target.Gradient(totals))
	_, scatter := all.along(direction)
	if s.Unusual() == 0 {
		scatter = 0
	}
	return NewEstimate(s.target.Value(totals), s.Runs).Within(math.Sqrt(scatter/(all.n-1)/all.n), float64(s.Bearing-1))
}

func (s *randomSample) explain(e Estimate) Estimate {
	if !maths.Finite(e.Value) {
		e.Value = math.NaN()
		return e.Explained(&s.target, s.Evidence, Unseen(float64(s.Runs)))
	}
	return e.Explained(&s.target, s.Evidence, Unseen(float64(s.InSubset)))
}
