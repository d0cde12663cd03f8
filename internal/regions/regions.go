// Package regions says where a risk lies, in a few conditions on the inputs. It
// works on a model's chances for a pool of scenarios, and simulates nothing.
package regions

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/internal/search"
	"github.com/brakerisk/brakerisk/scenario"
)

// Pool is scenarios, with how much of all the weight, and of the risk, each holds. Both are on any scale.
type Pool struct {
	Inputs     []scenario.Input
	Columns    [][]float64 // one for each input
	Mass, Risk []float64
	Hits       [][]float64 // the inputs of simulated failures
}

// Region is where all of its tests hold.
type Region struct {
	Tests            []Test  `json:"-"`
	ShareOfRisk      float64 `json:"share_of_risk"`
	ShareOfScenarios float64 `json:"share_of_scenarios"`
	// Adds is the share of the risk that lies in it, and in no region before it.
	Adds float64 `json:"added_share_of_risk"`
	Hit  int     `json:"-"` // the first of the pool's Hits that lies there
}

// Holds reports whether a scenario lies in the region.
func (r Region) Holds(inputs []float64) bool {
	return !slices.ContainsFunc(r.Tests, func(t Test) bool { return !t.holds(inputs[t.Input]) })
}

const (
	mostRegions, mostTests = 3, 4
	// Each test may leave out this much of its kind of failure, and must leave out this much of the scenarios.
	mostLoss, leastGain = 0.03, 0.3
	leastShare          = 0.04 // of the risk; a smaller kind may be the model's fancy
)

// Find gives a region for each of the largest kinds of failure. It tries one kind, two,
// and so on, and takes the number whose regions say most about where the risk lies:
// Σ share of the risk × log(that / share of the scenarios).
func Find(p Pool) (best []Region) {
	const (
		sampleSize, mostKinds = 1000, 6 // that many draws from the risk give a share to about a point
		leastNews             = 0.15    // that another kind must add
	)
	sample := search.Resample(p.Risk, sampleSize)
	points, most := p.places(sample), 0.0
	for count := 1; count <= mostKinds; count++ {
		clusters := kMeans(sample, points, count)
		if !separate(clusters) {
			continue
		}
		var found []Region
		news := 0.0
		for _, c := range clusters {
			r, share := p.enclose(c.members), float64(len(c.members))/sampleSize
			news += share * math.Log(share/r.ShareOfScenarios)
			if share >= leastShare && r.Tests != nil {
				found = append(found, r)
			}
		}
		if news > most+leastNews {
			best, most = found, news
		}
	}
	return p.distinct(best)
}

// distinct takes the regions from the largest on. It leaves out one that adds little to those before
// it, as one does that differs only a little in a threshold, and one that adds no simulated hit.
func (p Pool) distinct(regions []Region) (kept []Region) {
	slices.SortStableFunc(regions, func(a, b Region) int { return cmp.Compare(b.ShareOfRisk, a.ShareOfRisk) })
	inputs, total := make([]float64, len(p.Inputs)), floats.Sum(p.Risk)
	for _, r := range regions {
		isNew := func(inputs []float64) bool {
			return r.Holds(inputs) && !slices.ContainsFunc(kept, func(earlier Region) bool { return earlier.Holds(inputs) })
		}
		for i, risk := range p.Risk {
			for j, column := range p.Columns {
				inputs[j] = column[i]
			}
			if isNew(inputs) {
				r.Adds += risk / total
			}
		}
		r.Hit = slices.IndexFunc(p.Hits, isNew)
		if r.Adds >= leastShare && r.Hit >= 0 && len(kept) < mostRegions {
			kept = append(kept, r)
		}
	}
	return kept
}

// enclose adds one test at a time: that which keeps nearly all of the kind, in the fewest scenarios.
func (p Pool) enclose(kind []int) (r Region) {
	var inside []int
	for i := range p.Mass {
		inside = append(inside, i)
	}
	for len(r.Tests) < mostTests {
		var best Test
		least := (1 - leastGain) * sum(p.Mass, inside)
		found := false
		for _, test := range p.testsThatKeep(kind) {
			mass := sum(p.Mass, p.passing(test, inside))
			if mass < least {
				best, least, found = test, mass, true
			}
		}
		if !found {
			break
		}
		r.Tests, inside, kind = append(r.Tests, best), p.passing(best, inside), p.passing(best, kind)
	}
	r.ShareOfRisk, r.ShareOfScenarios = sum(p.Risk, inside)/floats.Sum(p.Risk), sum(p.Mass, inside)/floats.Sum(p.Mass)
	return r
}

// testsThatKeep lists the tightest tests that nearly all of a kind passes.
func (p Pool) testsThatKeep(kind []int) (tests []Test) {
	lost := int(mostLoss * float64(len(kind)))
	for j, input := range p.Inputs {
		var values []float64
		for _, i := range kind {
			values = append(values, p.Columns[j][i])
		}
		slices.Sort(values)
		if input.Categorical {
			tests = append(tests, Test{j, equal, values[len(values)/2]})
			tests = append(tests, Test{j, unequal, p.commonestBut(j, values[lost:len(values)-lost])})
		} else {
			_, sd := p.spread(j)
			step := math.Floor(math.Log10(sd / 4)) // thresholds are rounded outwards, to this power of ten
			tests = append(tests, Test{j, above, below(values[lost], step)}, Test{j, under, -below(-values[len(values)-1-lost], step)})
		}
	}
	return slices.DeleteFunc(tests, func(t Test) bool {
		return !writable(p.Inputs[t.Input], t) || len(p.passing(t, kind)) < len(kind)-lost
	})
}

// commonestBut is the level with the most weight, among those that are not listed.
func (p Pool) commonestBut(input int, listed []float64) float64 {
	mass := make([]float64, len(p.Inputs[input].Levels)+1)
	for i, level := range p.Columns[input] {
		if 0 <= level && level < float64(len(mass)) {
			mass[int(level)] += p.Mass[i]
		}
	}
	for _, level := range listed {
		if 0 <= level && level < float64(len(mass)) {
			mass[int(level)] = 0
		}
	}
	return float64(floats.MaxIdx(mass))
}

// spread is the mean and the deviation of an input, where it is finite.
func (p Pool) spread(input int) (mean, sd float64) {
	var values, weights []float64
	for i, value := range p.Columns[input] {
		if maths.Finite(value) {
			values, weights = append(values, value), append(weights, p.Mass[i])
		}
	}
	return stat.PopMeanStdDev(values, weights)
}

func (p Pool) passing(t Test, candidates []int) []int {
	return slices.DeleteFunc(slices.Clone(candidates), func(i int) bool { return !t.holds(p.Columns[t.Input][i]) })
}

func sum(values []float64, places []int) (total float64) {
	for _, i := range places {
		total += values[i]
	}
	return total
}
