//go:build unix

package main

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
	"github.com/brakerisk/brakerisk/scenario"
)

// columns reads some of those of a file in the data folder.
func columns(file string, names ...string) (list []scenario.Column) {
	text := must(os.Open(filepath.Join(*data, file)))
	defer text.Close()
	rows := must(csv.NewReader(text).ReadAll())
	list = make([]scenario.Column, len(names))
	for j, name := range names {
		for _, cells := range rows[1:] {
			list[j].Values = append(list[j].Values, must(strconv.ParseFloat(cells[slices.Index(rows[0], name)], 64)))
		}
	}
	return list
}

// paper measures against the populations and figures of Imberg et al. (2024).
func paper() {
	if *data == "" {
		fmt.Println("\nThe paper's populations are skipped: set DATA.")
		return
	}
	header("Outcome", "Method", "Budget", "Distinct simulations", "Seeds", "RMSE", "Narrow", "Cautious", "Its half-width")
	for _, outcome := range []struct {
		column                         string
		at500, at2000, classic, widest float64
	}{{"impact_speed_reduction", 0.65, 0.06, 0.27, 0.16}, {"crash_avoidance", 0.018, 0.001, 0.0077, 0.0025}} {
		c := columns("aeb.csv", "eoff", "acc", "impact_speed_max0", "eoff_acc_prob", outcome.column, "impact_speed0")
		p := study.OnColumns("aeb.csv", c[:3], c[3].Values, c[4:], study.Question{}, estimand.Mean(0).Among(estimand.If(estimand.Quantity{Output: 1, Comparison: estimand.Above})))
		run := func(m *study.Method, budget, seeds int, most, widest float64) int {
			result, half, smooth := repeat(p, budget, seeds, "--methods "+m.Name), 0.0, ""
			for _, run := range result.Runs {
				half += (run.High - run.Low) / 2 / float64(seeds)
			}
			if m.InRounds() {
				smooth = coverage(result.ifSmooth(), none)
			}
			row(outcome.column, m.Name, words.Count(budget), words.About(result.Simulations), words.Count(seeds), result.absolute(most),
				smooth, result.cautious(), checked(words.Digits(half, 3), !(half > widest)))
			return int(math.Round(result.Simulations))
		}
		run(study.Active, 500, 20, outcome.at500, none)
		run(study.Active, 2000, 20, outcome.at2000, outcome.widest)
		distinct := run(study.ActiveClassic, 2000, 10, 1.25*outcome.classic, none)
		run(study.Active, distinct, 10, none, none)
		run(study.Random, 2000, 1000, none, none)
	}

	header("Population", "`active`", "Narrow", "Cautious", "The paper's best method")
	for _, file := range []struct {
		name string
		best float64
	}{
		{"bw0.1_r2_0.1_strictly_positive", 0.063}, {"bw0.1_r2_0.9_strictly_positive", 0.0357}, {"bw1_r2_0.75_strictly_positive", 0.0383},
		{"bw10_r2_0.9_strictly_positive", 0.0214}, {"bw0.1_r2_0.9_zero_mean", 0.0606}, {"bw1_r2_0.5_zero_mean", 0.0613},
	} {
		c := columns(filepath.Join("synthetic", file.name+".csv"), "z", "y")
		result := repeat(study.OnColumns(file.name, c[:1], slices.Repeat([]float64{1}, len(c[0].Values)), c[1:], study.Question{}, estimand.Mean(0)), 250, 100, "")
		row("`"+file.name+"`", result.absolute(file.best), coverage(result.ifSmooth(), 0.9), result.cautious(), words.Digits(file.best, 2))
	}
}
