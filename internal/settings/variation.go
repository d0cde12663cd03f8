package settings

import (
	"math"
	"slices"
	"strings"

	"github.com/brakerisk/brakerisk/internal/words"
)

// MostPoints bounds the values of a sweep.
const MostPoints = 200

// Variation is a numeric setting and the values to give it.
type Variation struct {
	Setting Setting
	Values  []float64
}

// OfBias reports whether it moves along the trade-off between hits and ESS.
func (v Variation) OfBias() bool {
	return v.Setting.Name == Bias.Name || v.Setting.Name == HitRate.Name
}

// ParseVariation reads NAME=FROM:TO:STEP or NAME=A,B,C for one of the offered settings.
func ParseVariation(text string, offered []Setting) (v Variation, err error) {
	usage := words.New("--vary takes NAME=FROM:TO:STEP or NAME=A,B,C, as in reaction=0.5:2.5:0.25")
	name, values, _ := strings.Cut(strings.ReplaceAll(text, " ", ""), "=")
	if name = strings.TrimLeft(name, "-"); name == "n" {
		name = Samples.Name
	} else if name == "" {
		return v, usage
	}
	offered = slices.DeleteFunc(slices.Clone(offered), func(s Setting) bool { return s.Number == nil })
	var names []string
	for _, setting := range offered {
		names = append(names, setting.Name)
	}
	i, err := Choose("vary", names, name)
	if err != nil {
		return v, err
	}
	v.Setting = offered[i]
	separator := ","
	if strings.Contains(values, ":") {
		separator = ":"
	}
	for part := range strings.SplitSeq(values, separator) {
		number, _ := parseShare(part)
		v.Values = append(v.Values, number)
	}
	switch {
	case slices.ContainsFunc(v.Values, math.IsNaN) || separator == ":" && len(v.Values) != 3:
		return v, usage
	case separator == ":":
		v.Values, err = steps(v.Values[0], v.Values[1], v.Values[2])
	}
	if len(v.Values) > MostPoints {
		return v, words.New("--vary gives more than {1} values; use a larger step or fewer values", words.Count(MostPoints))
	}
	return v, err
}

// steps stops one past MostPoints.
func steps(from, to, step float64) (values []float64, err error) {
	if step <= 0 {
		return nil, words.New("--vary needs a step above 0; got {1}", words.Exact(step))
	}
	if to < from {
		return nil, words.New("--vary needs a range that rises; got {1} to {2}", words.Exact(from), words.Exact(to))
	}
	for i := 0.0; i <= (to-from)/step+1e-9 && len(values) <= MostPoints; i++ {
		values = append(values, words.Round(from+i*step, 14)) // 0.3, not 0.30000000000000004
	}
	return values, nil
}

// Points gives the settings at each value. The given settings are those that the user set.
func (v Variation) Points(s Settings, given []Setting) ([]Settings, error) {
	if _, twice := Named(given, v.Setting.Name); twice {
		return nil, words.New("--vary sets --{1}, so give only one of them", v.Setting.Name)
	}
	points := slices.Repeat([]Settings{s}, len(v.Values))
	for i, value := range v.Values {
		if err := v.Setting.SetNumber(&points[i], value); err != nil {
			return nil, words.New("--vary: {0}").Because(err)
		}
		if err := points[i].Resolve(append(slices.Clip(given), v.Setting)); err != nil {
			return nil, err
		}
	}
	return points, nil
}
