//go:build unix

// Bench runs the long studies behind docs/figures.md, and prints them as
// Markdown. It exits 1 if a figure misses its target.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/brakerisk/brakerisk/internal/classroom"
	"github.com/brakerisk/brakerisk/internal/study"
	"github.com/brakerisk/brakerisk/internal/words"
)

var (
	data   = flag.String("data", "", "the folder with the paper's aeb.csv and synthetic/")
	binary = flag.String("binary", "./brakerisk", "the program to time")
	python = flag.String("python", "python3", "a Python with NumPy")
	missed = false
)

func main() {
	flag.Parse()
	for _, section := range []struct {
		name string
		run  func()
	}{
		{"speed", speed}, {"scale", scale}, {"page", page}, {"simulators", simulators},
		{"awkward", awkward}, {"blind", blind}, {"unseen", unseen}, {"traps", traps}, {"verdicts", verdicts},
		{"wrong", wrongVerdicts}, {"forecasts", forecasts}, {"releases", releases}, {"regions", regions}, {"spaces", spaces}, {"tables", benchmarkTables},
		{"exceptions", exceptions}, {"braking", braking}, {"paper", paper}, {"shapes", shapes},
	} {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), section.name) {
			section.run()
		}
	}
	if missed {
		os.Exit(1)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func header(titles ...string) {
	fmt.Println()
	row(titles...)
	row(slices.Repeat([]string{"---"}, len(titles))...)
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

// checked marks a figure that misses its target.
func checked(figure string, met bool) string {
	if !met {
		missed, figure = true, figure+" **missed**"
	}
	return figure
}

// record is a method's runs on a problem.
type record struct {
	study.Summary
	exact  float64
	random float64 // the RMSE of as many random draws
}

// repeat runs active, unless the flags name another method.
func repeat(p study.Problem, budget, seeds int, flags string) record {
	s := classroom.Defaults().With("--methods active " + flags).Settings
	s.Budget, s.Repeats = budget, seeds
	return recordOf(p, must(study.Study{Problem: p, Settings: s}.Repeat(context.Background())).Methods[0])
}

func recordOf(p study.Problem, summary study.Summary) record {
	return record{summary, p.Exact, math.Sqrt(p.RandomVariance / summary.Simulations)}
}

func builtIn(flags string) study.Problem { return classroom.Defaults().With(flags).Study().Problem }

var none = math.NaN() // for a figure with no target

func (r record) marked(figure string, met bool) string {
	switch {
	case r.BiasDetected && math.Abs(r.Bias) > r.RMSE/4:
		return checked(figure+", biased", false)
	case r.Method == study.Active && r.RMSE > 1.2*r.random:
		return checked(figure+", worse than random", false)
	}
	return checked(figure, met)
}

func (r record) relative(most float64) string {
	return r.marked(words.Percentage(r.RMSE/r.exact, 2), !(r.RMSE/r.exact > most))
}

func (r record) absolute(most float64) string {
	return r.marked(words.Digits(r.RMSE, 2), !(r.RMSE > most))
}

// width is the mean width of the cautious interval.
func (r record) width() (mean float64) {
	for _, run := range r.Runs {
		mean += 2 * run.Cautious.HalfWidth() / float64(len(r.Runs))
	}
	return mean
}

// cautious is the coverage of that interval, which must be 95% within the seeds' noise.
func (r record) cautious() string {
	return coverage(r.Coverage, 0.95-2*math.Sqrt(0.0475/float64(len(r.Runs))))
}

// ifSmooth is the coverage of the narrow interval.
func (r record) ifSmooth() (share float64) {
	for _, run := range r.Runs {
		if run.IfSmooth.Covers(r.exact) {
			share++
		}
	}
	return share / float64(len(r.Runs))
}

func coverage(share, least float64) string {
	return checked(fmt.Sprintf("%.0f%%", 100*share), !(share < least))
}
