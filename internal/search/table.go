package search

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/internal/learn"
	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/scenario"
)

// Table is the source whose pool is always the rows of a table.
type Table struct {
	inputs
	rows        *Pool
	size        int
	heaviest    float64
	lighterThan []float64 // [m] is the mass outside the m heaviest rows, while there is any
}

// NewTable prepares a table for sampling.
func NewTable(table scenario.Table) *Table {
	const sampleSize = 8192 // enough for the quantiles of an input
	t := &Table{inputs: inputs{poolSize: len(table.Mass)}}
	sample := Resample(table.Mass, sampleSize)
	var sampled learn.Matrix
	for j, column := range table.Columns {
		sampled = append(sampled, learn.Pick(column, sample))
		values := slices.DeleteFunc(slices.Clone(sampled[j]), notFinite)
		slices.Sort(values)
		axis := learn.NewAxis(table.Inputs[j], empirical(values))
		axis.Optional = slices.ContainsFunc(column, notFinite)
		if axis.Categorical {
			axis.Values = commonestFirst(column, table.Mass)
		}
		t.axes = append(t.axes, axis)
	}
	learn.FindTwins(t.axes, sampled)
	t.rows = t.newPool(table.Columns, table.Mass)
	t.rows.Rows, t.heaviest = true, slices.Max(table.Mass)
	masses := slices.DeleteFunc(slices.Sorted(slices.Values(table.Mass)), func(mass float64) bool { return mass == 0 })
	t.lighterThan = floats.CumSum(masses, masses)
	slices.Reverse(t.lighterThan)
	t.size = len(masses)
	return t
}

func notFinite(value float64) bool { return !maths.Finite(value) }

// Resample lists count places, at even steps of the cumulative weights.
func Resample(weights []float64, count int) (places []int) {
	due, total := 0.5, floats.Sum(weights)
	for i, weight := range weights {
		for due += weight / total * float64(count); due >= 1; due-- {
			places = append(places, i)
		}
	}
	return places
}

// empirical is the distribution of sorted values.
type empirical []float64

func (d empirical) At(score float64) float64 {
	if len(d) == 0 {
		return 0
	}
	return d[min(int(scenario.Below(score)*float64(len(d))), len(d)-1)]
}

// commonestFirst lists the different values that have any mass.
func commonestFirst(values, mass []float64) []float64 {
	sums := map[float64]float64{}
	for i, value := range values {
		if mass[i] > 0 && maths.Finite(value) {
			sums[value] += mass[i]
		}
	}
	return slices.SortedFunc(maps.Keys(sums), func(a, b float64) int {
		return cmp.Or(cmp.Compare(sums[b], sums[a]), cmp.Compare(a, b))
	})
}

// Size counts the rows that have any weight.
func (t *Table) Size() int { return t.size }

// StandFor makes a few rows stand for a whole table, in a study that draws no more.
func (t *Table) StandFor(size int, heaviest float64) { t.size, t.heaviest = size, heaviest }

// Mass implements Source.
func (t *Table) Mass(run scenario.Run) float64 { return t.rows.Mass[run.Row-1] }

// Heaviest implements Source.
func (t *Table) Heaviest() float64 { return t.heaviest }

// Rarity goes by weight, and among equal weights by how far out the row lies.
func (t *Table) Rarity(run scenario.Run) float64 {
	const tieBreak = 1e-6
	return tieBreak*t.rows.farthest[run.Row-1] - math.Log(t.Mass(run))
}

// Unknown implements Source.
func (t *Table) Unknown(draws int) float64 {
	const rounding = 1e-15
	return max(t.lighterThan[min(draws, len(t.lighterThan)-1)], rounding)
}

func (t *Table) pool(maths.Mixture, int, *rand.Rand) *Pool { return t.rows }

func (t *Table) aim(maths.Mixture, func(*Pool) *Outlook, *rand.Rand) maths.Mixture {
	return nil
}
