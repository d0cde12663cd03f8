package study

import (
	"context"
	"math"

	"github.com/brakerisk/brakerisk/internal/classroom/world"
	"github.com/brakerisk/brakerisk/internal/settings"
)

// Sweep is an experiment at several values of one setting.
type Sweep struct {
	Setting settings.Setting `json:"-"`
	Problem Problem          `json:"-"` // at the first value
	Points  []SweepPoint     `json:"points"`
	// InfiniteFrom is the bias from which the weights have infinite variance,
	// in a sweep of the bias.
	InfiniteFrom float64 `json:"infinite_variance_from"`
}

// SweepPoint is one value of a sweep.
type SweepPoint struct {
	Value     float64   `json:"value"`
	Exact     float64   `json:"exact"`
	HitRate   float64   `json:"hit_rate"` // of the proposal, exact
	Infinite  bool      `json:"infinite_variance"`
	Estimates []Answer  `json:"estimates"` // from the first seed
	Methods   []Summary `json:"methods"`   // over all seeds
}

// The hit rates that the published note advises.
const (
	AdvisedLow  = 0.1
	AdvisedHigh = 0.3
)

// RunSweep checks every value before it runs any. The given settings are those
// that the user set.
func RunSweep(ctx context.Context, s settings.Settings, v settings.Variation, given []settings.Setting) (Sweep, error) {
	sweep := Sweep{Setting: v.Setting, InfiniteFrom: math.NaN()}
	points, err := v.Points(s, given)
	if err != nil {
		return sweep, err
	}
	problems := make([]Problem, len(points))
	for i := range points {
		at := &points[i]
		if problems[i] = BuiltIn(*at); problems[i].Traffic == nil { // with no proposal to show, all methods spend alike
			at.Samples = at.Active.Budget
		}
		if err := at.Check(problems[i].offer(), settings.Samples); err != nil {
			return sweep, err
		}
	}
	for i, at := range points {
		at.Progress = func(done, total int) { s.Tell(i*total+done, len(points)*total) }
		point := SweepPoint{Value: v.Values[i], Exact: problems[i].Exact, HitRate: math.NaN()}
		if problems[i].Traffic != nil {
			point.HitRate, point.Infinite = at.ExactHitRate(), world.InfiniteVariance(at.Prior, at.Proposal())
		}
		if point.Methods, err = problems[i].repeat(ctx, at); err != nil {
			return sweep, err
		}
		for m := range point.Methods {
			point.Estimates, point.Methods[m].Runs = append(point.Estimates, point.Methods[m].Runs[0]), nil
		}
		sweep.Points, sweep.Problem = append(sweep.Points, point), problems[0]
	}
	if bias, found := s.InfiniteVarianceBias(); found && v.Setting.Name == settings.Bias.Name {
		sweep.InfiniteFrom = bias
	}
	return sweep, nil
}
