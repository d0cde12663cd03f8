package settings

import (
	"math"
	"testing"
)

func TestHitRateIsSolved(t *testing.T) {
	s := Defaults()
	if HitRate.Set(&s, "20%") != nil || s.Resolve(nil) != nil || math.Abs(s.ExactHitRate()-0.2) > 1e-9 {
		t.Errorf("bias %v gives %v", s.Bias, s.ExactHitRate())
	}
	if bias, _ := Defaults().InfiniteVarianceBias(); math.Abs(bias-math.Log(2)/math.Log(5)) > 1e-9 {
		t.Errorf("the variance turns infinite at %v", bias)
	}
}

func FuzzVariation(f *testing.F) {
	f.Add("mu=0.1:1:0.1")
	f.Add("reaction=1e-300:1e300:1e-300")
	f.Fuzz(func(t *testing.T, text string) {
		if v, err := ParseVariation(text, CarSettings); err == nil && (len(v.Values) == 0 || len(v.Values) > MostPoints) {
			t.Errorf("%q gives %d values", text, len(v.Values))
		}
	})
}
