package study

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/internal/words"
)

// Sweep is the braking experiment at several values of one setting.
type Sweep struct {
	Setting Setting      `json:"-"`
	Points  []SweepPoint `json:"points"`
	// InfiniteFrom is the bias from which the weights have infinite variance,
	// in a sweep of the bias.
	InfiniteFrom Number `json:"infinite_variance_from"`
}

// SweepPoint is one value of a sweep.
type SweepPoint struct {
	Value     float64    `json:"value"`
	Exact     float64    `json:"exact"`
	HitRate   float64    `json:"hit_rate"` // of the proposal, exact
	Infinite  bool       `json:"infinite_variance"`
	Estimates []Estimate `json:"estimates"` // from the first seed
	Methods   []Summary  `json:"methods"`   // over all seeds
}

// The hit rates that the published note advises.
const (
	AdvisedLow  = 0.1
	AdvisedHigh = 0.3
)

// MostPoints bounds the values of a sweep.
const MostPoints = 200

// Variation is a setting and the values to give it.
type Variation struct {
	Setting Setting
	Values  []string
}

// OfBias reports whether it moves along the trade-off between hits and ESS.
func (v Variation) OfBias() bool {
	return v.Setting.Name == Bias.Name || v.Setting.Name == hitRate.Name
}

// ParseVariation reads NAME=FROM:TO:STEP or NAME=A,B,C for one of the offered settings.
func ParseVariation(text string, offered []Setting) (v Variation, err error) {
	name, values, _ := strings.Cut(text, "=")
	if name = strings.TrimLeft(strings.TrimSpace(name), "-"); name == "n" {
		name = Samples.Name
	}
	offered = slices.DeleteFunc(slices.Clone(offered), func(s Setting) bool { return !s.Numeric })
	var names []string
	for _, setting := range offered {
		names = append(names, setting.Name)
	}
	i, err := Choose("vary", names, name)
	if err != nil {
		return v, err
	}
	v.Setting, values = offered[i], strings.ReplaceAll(values, " ", "")
	v.Values = strings.Split(values, ",")
	if parts := strings.Split(values, ":"); len(parts) > 1 || values == "" {
		v.Values, err = parseRange(parts)
	}
	if len(v.Values) > MostPoints {
		return v, words.New("--vary gives more than {1} values; use a larger step or fewer values", words.Count(MostPoints))
	}
	return v, err
}

// parseRange stops one past MostPoints.
func parseRange(parts []string) (values []string, err error) {
	var numbers []float64
	for _, part := range parts {
		number, _ := parseShare(part)
		numbers = append(numbers, number)
	}
	if len(numbers) != 3 || slices.ContainsFunc(numbers, math.IsNaN) {
		return nil, words.New("--vary takes NAME=FROM:TO:STEP or NAME=A,B,C, as in reaction=0.5:2.5:0.25")
	}
	from, to, step := numbers[0], numbers[1], numbers[2]
	if step <= 0 {
		return nil, words.New("--vary needs a step above 0; got {1}", parts[2])
	}
	if to < from {
		return nil, words.New("--vary needs a range that rises; got {1} to {2}", parts[0], parts[1])
	}
	for i := 0.0; i <= (to-from)/step+1e-9 && len(values) <= MostPoints; i++ {
		values = append(values, strconv.FormatFloat(from+i*step, 'g', 14, 64)) // 0.3, not 0.30000000000000004
	}
	return values, nil
}

// RunSweep checks every value before it runs any. The given settings are those
// that the user set.
func RunSweep(ctx context.Context, s Settings, v Variation, given []Setting) (Sweep, error) {
	sweep := Sweep{Setting: v.Setting, InfiniteFrom: none}
	if slices.ContainsFunc(given, func(g Setting) bool { return g.Name == v.Setting.Name }) {
		return sweep, words.New("--vary sets --{1}, so give only one of them", v.Setting.Name)
	}
	points := slices.Repeat([]Settings{s}, len(v.Values))
	for i, value := range v.Values {
		if err := v.Setting.Set(&points[i], value); err != nil {
			return sweep, words.New("--vary: {1}", err.Error())
		}
		if err := points[i].Resolve(append(slices.Clip(given), v.Setting)); err != nil {
			return sweep, err
		}
		if err := points[i].checkBraking(Samples.Name); err != nil {
			return sweep, err
		}
	}
	for i, at := range points {
		at.Progress = func(done, total int) { s.progress(i*total+done, len(points)*total) }
		point := SweepPoint{Value: parseNumber(v.Setting.Get(at)), Exact: at.Risk(), HitRate: at.ExactHitRate(), Infinite: at.Proposal().InfiniteVariance()}
		var err error
		if point.Methods, err = repeat(ctx, brakingRunner(at), at, point.Exact, point.Exact*(1-point.Exact)); err != nil {
			return sweep, err
		}
		for m := range point.Methods {
			point.Estimates, point.Methods[m].Runs = append(point.Estimates, point.Methods[m].Runs[0]), nil
		}
		sweep.Points = append(sweep.Points, point)
	}
	if bias, found := s.infiniteVarianceBias(); found && v.Setting.Name == Bias.Name {
		sweep.InfiniteFrom = Number(bias)
	}
	return sweep, nil
}
