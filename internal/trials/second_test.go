package trials

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/scenario"
)

type plans []active.Plan

func (p *plans) Recall(round int) (plan active.Plan, found, done bool) {
	if round < len(*p) {
		return (*p)[round], true, true
	}
	return plan, false, false
}

func (p *plans) Remember(plan active.Plan) error {
	*p = append(*p, plan)
	return nil
}

// The study is aimed at crashes. The questions are about near misses, hard crashes, and wide gaps.
func TestASecondQuestionIsUnbiased(t *testing.T) {
	slow(t)
	const seeds, budget, draws, rows = 40, 200, 2_000_000, 5000
	simulate := func(_ context.Context, runs []scenario.Run) error {
		for _, run := range runs {
			run.Outputs[0], run.Outputs[1] = following(run.Inputs)
		}
		return nil
	}
	rate := func(output int, comparison estimand.Comparison, threshold float64) estimand.Target {
		return estimand.Rate(estimand.If(estimand.Quantity{Output: output, Comparison: comparison, Threshold: threshold}))
	}
	questions := []estimand.Target{rate(0, estimand.Below, 5), rate(1, estimand.Above, 8), rate(0, estimand.Above, 45)}
	onSpace := Named("following").Problem()
	population := scenario.NewRuns(draws, len(followingInputs), 2)
	onSpace.Prior.Draw(rand.New(rand.NewPCG(1, 1)), population)
	simulate(t.Context(), population)
	columns, weights := make([][]float64, len(followingInputs)), make([]float64, rows)
	for i, run := range population[:rows] {
		weights[i] = 1
		for j, value := range run.Inputs {
			columns[j] = append(columns[j], value)
		}
	}
	table, _ := scenario.NewTable(onSpace.Space.Inputs, columns, weights)
	onTable := study.OnTable("rows", table, onSpace.Question, onSpace.Target)

	for _, c := range []struct {
		study.Problem
		population []scenario.Run
	}{{onSpace, population}, {onTable, population[:rows]}} {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			truths, errors, held := make([]float64, len(questions)), make([][]float64, len(questions)), make([]int, len(questions))
			for k, target := range questions {
				for _, run := range c.population {
					truths[k] += target.Outcome(run.Outputs)[0] / float64(len(c.population))
				}
			}
			for seed := range uint64(seeds) {
				s := study.Study{Problem: c.Problem, Settings: study.Defaults()}
				s.Methods, s.Budget, s.Seed, s.Jobs, s.Terse = []*study.Method{study.Active}, budget, seed, 1, true
				s.Question.Outputs, s.Simulate, s.Memory = []string{"gap", "impact"}, simulate, new(plans)
				s.RunActive(t.Context())
				for k, target := range questions {
					s.Target, s.SecondQuestion = target, true
					run, err := s.RunActive(t.Context())
					if err != nil {
						t.Fatal(err)
					}
					errors[k] = append(errors[k], run.Value-truths[k])
					if run.Cautious.Covers(truths[k]) {
						held[k]++
					}
				}
			}
			for k := range questions {
				bias, sd := stat.MeanStdDev(errors[k], nil)
				stdError := math.Sqrt(sd*sd/seeds + truths[k]/draws)
				t.Logf("truth %.3g, bias %.2g = %.1f standard errors, error %.0f%%, held %d", truths[k], bias, bias/stdError, 100*sd/truths[k], held[k])
				if math.Abs(bias) > 3*stdError || held[k] < 38 {
					t.Errorf("question %d", k)
				}
			}
		})
	}
}
