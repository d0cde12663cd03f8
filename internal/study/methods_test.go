package study_test

import (
	"math"
	"slices"
	"testing"

	"github.com/brakerisk/brakerisk/internal/classroom"
	"github.com/brakerisk/brakerisk/internal/study"
)

// A method that has just been registered is judged here too. Bias and coverage may each be off by three standard errors.
func TestEveryMethodIsUnbiasedAndCovers(t *testing.T) {
	t.Parallel()
	// The weights of this proposal have finite variance.
	onTheRoad := classroom.Defaults().With("--bias 0.3 --samples 2000 --repeats 300 --model spline")
	onTheCurve := onTheRoad.With("--problem curve --budget 200 --batch 90 --repeats 30")
	for _, m := range study.Methods {
		s := onTheRoad.Study()
		if m.InRounds() || !slices.Contains(s.Applicable(), m) {
			s = onTheCurve.Study()
		}
		if s.IsWrong(m) {
			continue
		}
		t.Run(m.Name, func(t *testing.T) {
			if !slices.Contains(s.Applicable(), m) {
				t.Fatal("it applies to neither the braking problem nor the curve")
			}
			s.Methods, s.Terse = []*study.Method{m}, true
			summaries, err := s.OverSeeds(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			got, seeds := summaries[0], float64(s.Repeats)
			t.Logf("over %v seeds: mean error %+.2f%%, typical error %.2f%%, coverage %.0f%%", seeds, 100*got.Bias/s.Exact, 100*got.RMSE/s.Exact, 100*got.Coverage)
			if !(math.Abs(got.Bias) <= 3*got.RMSE/math.Sqrt(seeds)) {
				t.Error("it is biased")
			}
			if got.Coverage < 0.95-3*math.Sqrt(0.0475/seeds) {
				t.Error("its intervals hold too seldom")
			}
		})
	}
}
