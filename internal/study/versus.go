package study

import (
	"math"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/estimand"
)

// Versus is what the paired runs say of two systems, besides the difference of their rates.
type Versus struct {
	First  importance.Estimate `json:"first"`
	Second importance.Estimate `json:"second"`
	Ratio  importance.Estimate `json:"ratio"` // the second rate over the first
	// OnlySecond is the share of scenarios that only the second fails. Examples are the likeliest of them.
	OnlySecond importance.Estimate `json:"only_second"`
	Examples   []Simulated         `json:"only_second_examples"`
}

// compareSystems takes what is proved of the difference, so that the ratio agrees with it.
func compareSystems(s *active.Sampler, difference importance.Interval) *Versus {
	rate := estimand.Rate(estimand.If(estimand.Quantity{Comparison: estimand.Above}))
	if s.Target.HasSubset() {
		rate = rate.Among(estimand.If(estimand.Quantity{Output: 1, Comparison: estimand.Above}))
	}
	derive := func(target importance.Target, forecast float64,
		outputs func(estimand.Paired) []float64) importance.Estimate {
		return s.Derived(target, forecast, func(y []float64) []float64 { return outputs(estimand.PairedOf(y)) })
	}
	// The model foresaw only the variance of the difference. That of each rate is about as large.
	v := &Versus{
		First:      derive(rate, 1, func(p estimand.Paired) []float64 { return []float64{p.First, p.Inside} }),
		Second:     derive(rate, 1, func(p estimand.Paired) []float64 { return []float64{p.Second, p.Inside} }),
		OnlySecond: derive(rate, 1, func(p estimand.Paired) []float64 { return []float64{p.OnlySecond, p.Inside} }),
	}
	perSquare := 0.0
	if v.First.Value > 0 {
		perSquare = math.Pow(v.First.Value, -2)
	}
	v.Ratio = derive(estimand.Ratio(0, 1), perSquare, func(p estimand.Paired) []float64 { return []float64{p.Second, p.First} })
	for _, i := range []*importance.Interval{&v.Ratio.Interval, v.Ratio.Cautious, v.Ratio.IfSmooth} {
		if difference.High < 0 {
			i.Low, i.High = max(i.Low, 1), max(i.High, 1)
		} else if difference.Low > 0 {
			i.Low, i.High = min(i.Low, 1), min(i.High, 1)
		}
	}
	return v
}
