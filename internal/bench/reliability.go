//go:build unix

package main

import (
	"golang.org/x/exp/stats"

	"github.com/brakerisk/brakerisk/internal/trials"
	"github.com/brakerisk/brakerisk/internal/words"
)

// spaces runs the field's standard problems, and others of their kinds.
func spaces() {
	const budget, seeds = 300, 30
	header("Problem", "Inputs", "Risk", "Best of OpenTURNS", "`active`", "Narrow", "Cautious")
	var errors, smooth, peers []float64
	for _, r := range trials.Suite {
		result, most := repeat(r.Problem(), budget, seeds, ""), r.Peer/3
		if r.Name == "RP110" { // the one on which a peer does well
			most = r.Peer
		}
		errors, smooth, peers = append(errors, result.RMSE/r.Risk), append(smooth, result.ifSmooth()), append(peers, r.Peer)
		row(r.Name, words.Count(len(r.Inputs)), words.Digits(r.Risk, 2), words.Percentage(r.Peer, 2), result.relative(most), coverage(result.ifSmooth(), none), result.cautious())
	}
	row("Median; mean coverage", "", "", words.Percentage(stats.Median(peers), 2), checked(words.Percentage(stats.Median(errors), 2), stats.Median(errors) <= 0.006),
		checked(coverage(stats.Mean(smooth), 0.9), stats.Mean(smooth) <= 0.99), "")

	header("Problem", "Inputs", "Risk", "`active`", "Narrow", "Cautious")
	most := []float64{0.028, 0.02, 0.02, 0.02, 0.19, 0.02, 0.02, 0.34}
	for i, r := range trials.Others {
		result := repeat(r.Problem(), budget, 20, "")
		row(r.Name, words.Count(len(r.Inputs)), words.Digits(r.Risk, 2), result.relative(most[i]), coverage(result.ifSmooth(), none), result.cautious())
	}
}

// benchmarkTables runs four of them as tables, as they are and with spoilt margins.
func benchmarkTables() {
	const budget, rows = 200, 100_000
	titles := []string{"Table", "`active`", "Narrow", "Cautious"}
	for _, spoiling := range trials.Spoilings {
		titles = append(titles, "With "+spoiling.Name)
	}
	header(titles...)
	for _, name := range []string{"four-branch", "RP31", "RP75", "twosided"} {
		result := repeat(trials.Named(name).Table(rows).Problem(), budget, 10, "")
		cells := []string{name, result.relative(0.03), coverage(result.ifSmooth(), 0.9), result.cautious()}
		for _, spoiling := range trials.Spoilings {
			cells = append(cells, repeat(trials.Named(name).Spoilt("", spoiling.Spoil).Table(rows).Problem(), budget, 4, "").relative(0.1))
		}
		row(cells...)
	}
}
