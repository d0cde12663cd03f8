package grade

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/classroom"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/scenario"
)

// The scenarios are drawn from what the program is told, with each normal spread twice as wide.
func TestTheExactRiskIsThatOfWhatAProgramIsTold(t *testing.T) {
	const draws = 200_000
	rng := rand.New(rand.NewPCG(1, 1))
	for i, l := range levels {
		p, told := l.pose(uint64(i))
		runs, sum, squares := scenario.NewRuns(1, len(told.Inputs), 1), 0.0, 0.0
		for range draws {
			weight := 1.0
			for j, in := range told.Inputs {
				x := in.Shift + in.Mean*rng.ExpFloat64()
				if in.Distribution == "normal" {
					z := 2 * rng.NormFloat64()
					x, weight = in.Mean+in.SD*z, weight*2*math.Exp(-3*z*z/8)
				}
				if in.Min != nil {
					x = math.Abs(x)
				}
				runs[0].Inputs[j] = x
			}
			p.Simulate(t.Context(), runs)
			if runs[0].Outputs[0] < 0 {
				sum, squares = sum+weight, squares+weight*weight
			}
		}
		if math.Abs(sum-draws*p.Exact) > 4*math.Sqrt(squares) {
			t.Errorf("level %d: %v, want %v", i+1, sum/draws, p.Exact)
		}
	}
}

// answering grades an estimator that simulates nothing.
func answering(posed []attempt, level int, answer func(attempt) (value float64, interval importance.Interval)) marks {
	r, answers := Result{Settings: Settings{Level: level}, attempts: posed}, [][]study.Answer{}
	for _, a := range posed {
		e := study.Answer{Method: yours}
		e.Value, e.Interval = answer(a)
		answers = append(answers, []study.Answer{e})
	}
	r.Methods = []study.Summary{r.summarise(answers, 0)}
	return r.mark()
}

func TestNothingPassesThatDoesNotSimulate(t *testing.T) {
	for i, l := range levels {
		posed, remembered := make([]attempt, seeds), map[int]float64{}
		for k := range posed {
			a, usual := &posed[k], classroom.Defaults()
			a.Problem, a.task = l.pose(uint64(k))
			usual.Prior.GapMin, usual.Prior.GapScale = a.Inputs[0].Shift, a.Inputs[0].Mean
			remembered[a.Seed] = usual.Risk()
		}
		for name, guess := range map[string]func(attempt) float64{
			"a constant":            func(attempt) float64 { return posed[0].Exact },
			"a remembered boundary": func(a attempt) float64 { return remembered[a.Seed] },
		} {
			// Any factor on it, and any interval around it.
			for factor := 0.1; factor < 10; factor *= 1.1 {
				for low := 0.0; low < 1; low += 0.2 {
					for high := 1.0; high < 5; high += 0.4 {
						if answering(posed, i+1, func(a attempt) (float64, importance.Interval) {
							value := factor * guess(a)
							return value, importance.Interval{Low: low * value, High: high * value}
						}).pass() {
							t.Fatalf("%s passes level %d: %v times, from %v to %v", name, i+1, factor, low, high)
						}
					}
				}
			}
		}
		whole := answering(posed, i+1, func(a attempt) (float64, importance.Interval) { return a.Exact, importance.Interval{High: 1} })
		exact := answering(posed, i+1, func(a attempt) (float64, importance.Interval) {
			return a.Exact, importance.Interval{Low: 0.9 * a.Exact, High: 1.1 * a.Exact}
		})
		if whole.pass() || !exact.pass() {
			t.Errorf("level %d: from 0 to 1, %+v; the exact risk, %+v", i+1, whole, exact)
		}
	}
}
