//go:build unix

package main

import (
	"context"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/internal/dataset"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
)

// shape is an outcome y over inputs that are uniform on [0, 1].
type shape struct {
	name   string
	inputs int
	kind   dataset.Kind
	of     string
	y      func(x []float64, noise float64) float64
}

func regions(x []float64, _ float64) float64 {
	return min(math.Hypot(x[0]-0.1, x[1]-0.7)-0.07, math.Hypot(x[0]-0.6, x[2]-0.2)-0.05, math.Hypot(x[1]-0.1, x[2]-0.9)-0.06)
}

func sparse(x []float64, noise float64) float64 {
	return 4*x[2]*x[13] + math.Cos(6*x[17]) + 0.5*noise
}

var allShapes = []shape{
	{"three danger regions, from a margin", 3, dataset.Rate, "y<0", regions},
	{"the same, from 0 or 1", 3, dataset.Mean, "y", func(x []float64, _ float64) float64 { return max(0, math.Copysign(1, -regions(x, 0))) }},
	{"steps", 3, dataset.Mean, "y", func(x []float64, noise float64) float64 {
		return math.Floor(3*x[0]) + 2*math.Floor(x[1]+x[2]) + 0.3*noise
	}},
	{"20 inputs, 17 of them noise", 20, dataset.Mean, "y", sparse},
	{"pure noise", 3, dataset.Mean, "y", func(_ []float64, noise float64) float64 { return 1 + noise }},
	{"pure noise, a 5% rate", 3, dataset.Rate, "y<0", func(_ []float64, noise float64) float64 { return 1.645 + noise }},
}

// names lists the columns: the inputs, then y and a weight of 1.
func (s shape) names() (names []string) {
	for j := range s.inputs {
		names = append(names, "x"+strconv.Itoa(j))
	}
	return append(names, "y", "weight")
}

func (s shape) eachRow(rows int, use func(values []float64)) {
	rng, x := rand.New(rand.NewPCG(7, 7)), make([]float64, s.inputs, s.inputs+2)
	for range rows {
		for j := range x {
			x[j] = rng.Float64()
		}
		use(append(x, s.y(x, rng.NormFloat64()), 1))
	}
}

func (s shape) problem(rows int) study.Problem {
	var columns []dataset.Column
	for _, name := range s.names() {
		columns = append(columns, dataset.Column{Name: name})
	}
	s.eachRow(rows, func(values []float64) {
		for j, value := range values {
			columns[j].Values = append(columns[j].Values, value)
		}
	})
	question := must(dataset.Asked{Inputs: s.names()[:s.inputs], Weight: "weight", Kind: s.kind, Of: s.of}.Parse())
	return must(study.OnTable(must(dataset.FromColumns(s.name, columns, question))))
}

func shapes() {
	const seeds, budget = 200, 1100
	header("Shape", "RMSE / random's", "Bias / (RMSE/√seeds)", "Design", "Martingale", "Bootstrap", "At a precision stop", "Simulations to it")
	for _, shape := range allShapes {
		p, s := shape.problem(20000), study.Defaults()
		s.Methods, s.Active.Budget = []study.Method{study.Active}, budget

		var sum, squares float64
		runs := runAll(p, s, seeds)
		for _, run := range runs {
			off := float64(run.Value) - p.Exact
			sum, squares = sum+off, squares+off*off
		}
		rmse := math.Sqrt(squares / seeds)
		ratio, z, limit := rmse/math.Sqrt(p.RandomVariance/budget), sum/math.Sqrt(squares), 1.0
		if strings.HasPrefix(shape.name, "pure noise") {
			limit = 1.15
		}

		s.Active.Goal = active.Goal{StdError: 2 * rmse}
		stopped := repeat(p, s, study.Active, budget, seeds)
		row(shape.name, checked(words.Digits(ratio, 3), ratio < limit), checked(words.Digits(z, 2), math.Abs(z) <= 3),
			coverageOf(active.Design, runs), coverageOf(active.Martingale, runs), coverageOf(active.Bootstrap, runs),
			coverage(stopped.Coverage, 0.9), words.About(stopped.Simulations))
	}
}

// coverageOf is a dash for an estimator that applies to none of the runs.
func coverageOf(variance active.Variance, runs []study.ActiveRun) string {
	applies, covered := false, 0
	for _, run := range runs {
		for _, v := range run.Variances {
			if v.Name == variance.String() {
				if applies = true; v.Low <= run.Exact && run.Exact <= v.High {
					covered++
				}
			}
		}
	}
	if !applies {
		return words.None
	}
	return coverage(float64(covered)/float64(len(runs)), 0.9)
}

func runAll(p study.Problem, s study.Settings, seeds int) []study.ActiveRun {
	runs := make([]study.ActiveRun, seeds)
	var group errgroup.Group
	group.SetLimit(s.Jobs)
	for i := range runs {
		one := s
		one.Seed, one.Jobs = s.Seed+uint64(i)*study.SeedStep, 1
		group.Go(func() (err error) {
			runs[i], err = study.RunActive(context.Background(), p, one)
			return err
		})
	}
	return must(runs, group.Wait())
}
