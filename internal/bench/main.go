//go:build unix

// Bench runs the long studies behind docs/figures.md, and prints them as
// Markdown. It exits 1 if a figure misses its target.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/brakerisk/brakerisk/internal/study"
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
	}{{"speed", speed}, {"scale", scale}, {"page", page}, {"braking", braking}, {"paper", paper}, {"shapes", shapes}} {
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

func repeat(p study.Problem, s study.Settings, m study.Method, budget, seeds int) study.Summary {
	s.Methods, s.Active.Budget, s.Repeats = []study.Method{m}, budget, seeds
	return must(study.Repeat(context.Background(), p, s)).Methods[0]
}

func coverage(share, least float64) string {
	return checked(fmt.Sprintf("%.0f%%", 100*share), share >= least)
}

func bias(m study.Summary) string {
	if m.BiasDetected {
		return checked("detected", false)
	}
	return "none"
}
