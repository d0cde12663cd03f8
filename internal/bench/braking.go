//go:build unix

package main

import "github.com/brakerisk/brakerisk/internal/words"

func onTheRoad(flags string, budget, seeds int, most float64) string {
	result := repeat(builtIn(flags), budget, seeds, flags)
	return result.relative(most) + " (" + coverage(result.Coverage, 0.9) + ")"
}

func braking() {
	header("Method", "Simulations", "Seeds", "15 m", "60 m", "100 m")
	atEachGap := func(method string, budget, seeds int, most ...float64) {
		cells := []string{"`" + method + "`", words.Count(budget), words.Count(seeds), "", "", ""}
		for i, gap := range []string{"15", "60", "100"}[:len(most)] {
			cells[3+i] = onTheRoad("--methods "+method+" --gap-min "+gap, budget, seeds, most[i])
		}
		row(cells...)
	}
	atEachGap("active", 100, 100, 0.006, none, 0.006)
	atEachGap("active", 200, 100, 0.0067, 0.013, 0.017)
	atEachGap("active", 2000, 40, 0.002, 0.004, 0.0051)
	atEachGap("stratified", 2000, 2000, 0.002, 0.002, 0.003)
	atEachGap("tuned", 2000, 2000, 0.013, 0.02, 0.025)
	atEachGap("active-classic", 2000, 40, 0.02)
	atEachGap("weighted-plain", 2000, 2000, none)
	atEachGap("control", 2000, 2000, 0.085)
	atEachGap("random", 2000, 2000, none)

	header("`active`, 200 simulations, 30 seeds, with", "RMSE")
	for _, flags := range []string{"--road ice", "--reaction 0", "--speed-sd 2", "--gap-min 120 --mu 1.2 --reaction 0.75", "--extra-inputs 48"} {
		row("`"+flags+"`", onTheRoad(flags, 200, 30, none))
	}
}
