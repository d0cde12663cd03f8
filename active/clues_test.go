package active

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/brakerisk/brakerisk/scenario"
)

// withClue runs a simulator that says only yes or no, and prints one more output.
func withClue(t *testing.T, s Study, fails func(x []float64) bool, clue func(x []float64) float64) *Sampler {
	s.Source = normals(3)
	sampler := New(s)
	err := sampler.Run(t.Context(), func(_ context.Context, runs []scenario.Run) error {
		for i, run := range runs {
			run.Outputs[0] = 1
			if fails(run.Inputs) {
				run.Outputs[0] = -1
			}
			runs[i].Others = []scenario.Output{{Name: "idle", Value: math.Sin(1e4 * run.Inputs[0])}, {Name: "clue", Value: clue(run.Inputs)}}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return sampler
}

// From the yes or no alone the true error is about 8%, and with the clue 2%.
func TestAnotherOutputServesAsTheMargin(t *testing.T) {
	t.Parallel()
	load := func(x []float64) float64 { return x[0] + x[1] + x[2] }
	for study := usual(negative, 150); study.Seed <= 3; study.Seed++ {
		s := withClue(t, study, func(x []float64) bool { return load(x) > 5 }, load)
		e, clues, truth := s.Estimate(), s.rounds[len(s.rounds)-1].Clues, scenario.Below(-5/math.Sqrt(3))
		if !slices.Equal(clues, []string{"clue"}) || math.Abs(e.Value-truth) > 0.045*truth {
			t.Errorf("from %v: %v, want %v", clues, e.Value, truth)
		}
	}
}

func TestOutputsThatMisleadBiasNothing(t *testing.T) {
	slow(t)
	const seeds = 150
	inBand := func(x []float64) bool { return 0 < x[1] && x[1] < 0.02 }
	fails := func(x []float64) bool { return x[0] > 1.5 || inBand(x) }
	truth := 1 - scenario.Below(1.5)*(1.5-scenario.Below(0.02))
	for name, clue := range map[string]func(x []float64) float64{
		"it hides a kind of failure":   func(x []float64) float64 { return 1.5 - x[0] },
		"it is largest at the limit":   func(x []float64) float64 { return 1 / (1.5 - x[0]) },
		"it nears the limit elsewhere": func(x []float64) float64 { return (1.5 - x[0]) * math.Abs(x[2]) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var values []float64
			misled, tooLow := 0, 0
			for seed := range uint64(seeds) {
				s := quick(negative, 60)
				s.Seed = seed
				sampler := withClue(t, s, fails, clue)
				e := sampler.Estimate()
				values = append(values, e.Value)
				if slices.ContainsFunc(sampler.rounds, func(r Round) bool { return r.Clues != nil }) {
					misled++
				}
				if e.Cautious.High < truth {
					tooLow++
				}
			}
			near(t, "the estimate", values, truth)
			if misled < seeds/2 || tooLow > seeds/BelowWealth {
				t.Errorf("%d studies followed the output, and %d proofs were too low", misled, tooLow)
			}
		})
	}
}
