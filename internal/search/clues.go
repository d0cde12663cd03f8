package search

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/internal/estimand"
	"github.com/brakerisk/brakerisk/internal/learn"
	"github.com/brakerisk/brakerisk/scenario"
)

// A clue is another output that parts the runs which meet a test from those which do not, as a least
// time to collision does for a crash. It is a margin too, and often a smoother one than the test's own.
type clue struct {
	name     string
	margins  []float64 // of each run; infinite where the output tells nothing
	blur     float64   // how far the threshold may be out
	measured int       // how many different values it has had
	learn.Fitter
}

const (
	mostClues = 3   // each costs as much time as the test's own model
	strays    = 0.1 // of the rarer side may lie on the wrong one, as time steps blur a threshold
)

// followClues fits a model to the best clues among the outputs of the runs. d holds the test's own margins.
func (m *model) followClues(learner learn.Learner, d learn.Data, runs []scenario.Run, rng *rand.Rand) {
	var found []clue
	for _, output := range otherOutputs(runs) {
		margins, blur := parting(output.Values, d.Y)
		if margins != nil {
			measured := len(slices.Compact(slices.Sorted(slices.Values(output.Values))))
			found = append(found, clue{output.Name, margins, blur, measured, learn.Fitter{Learner: learner}})
		}
	}
	slices.SortStableFunc(found, func(a, b clue) int { return cmp.Compare(b.measured, a.measured) })
	found = found[:min(len(found), mostClues)]
	for i := range found {
		earlier := slices.IndexFunc(m.clues, func(c clue) bool { return c.name == found[i].name })
		if earlier >= 0 {
			found[i].Fitter = m.clues[earlier].Fitter
		}
		d.Y = found[i].margins
		found[i].Update(d, rng)
		if found[i].Model != nil {
			found[i].Model.Blur = found[i].blur
		}
	}
	m.clues = found
}

// otherOutputs gives the runs' Others by name, with +Inf where a run lacks one.
func otherOutputs(runs []scenario.Run) (columns []scenario.Column) {
	places := map[string]int{}
	for i, run := range runs {
		for _, output := range run.Others {
			_, known := places[output.Name]
			if !known {
				places[output.Name] = len(columns)
				columns = append(columns, scenario.Column{Input: scenario.Input{Name: output.Name},
					Values: slices.Repeat([]float64{math.Inf(1)}, len(runs))})
			}
			columns[places[output.Name]].Values[i] = output.Value
		}
	}
	return columns
}

// parting looks for a threshold with the runs of negative margin on one side, and the others on the other.
// It gives each value's distance from that, or nil, and half the gap in which the threshold lies. A value
// on which runs pile up, such as a stand-in, tells only its run's side, wherever it lies. So does a stray.
func parting(values, margins []float64) (distances []float64, blur float64) {
	piled := learn.Piles(values)
	var kept []int
	for _, i := range Order(slices.Clone(values)) {
		if !math.IsInf(values[i], 0) && (margins[i] < 0 || !piled[i]) {
			kept = append(kept, i)
		}
	}
	keptHits := floats.Count(isNegative, learn.Pick(margins, kept))
	rarer := min(keptHits, len(kept)-keptHits)
	fewest, threshold, sign := strays*float64(rarer), 0.0, 0.0
	wrong := keptHits // if the hits are to lie below a threshold under all values
	for k := 1; k < len(kept); k++ {
		wrong += int(math.Copysign(1, margins[kept[k-1]]))
		below, above := values[kept[k-1]], values[kept[k]]
		either := float64(min(wrong, len(kept)-wrong))
		if below < above && either < fewest {
			fewest, sign = either, math.Copysign(1, float64(len(kept)-2*wrong))
			threshold, blur = (below+above)/2, (above-below)/2
		}
	}
	if sign == 0 {
		return nil, 0
	}
	for i, value := range values {
		distance := sign * (value - threshold)
		if piled[i] || isNegative(distance) != isNegative(margins[i]) {
			distance = math.Copysign(math.Inf(1), margins[i])
		}
		distances = append(distances, distance)
	}
	return distances, blur
}

func isNegative(x float64) bool { return x < 0 }

// withoutStandIns leaves out the runs that meet a test only by a stand-in, which another test then
// rules out: the −1 in "ttc>=0 and ttc<1". To the first test's model they would look like failures.
func withoutStandIns(runs []scenario.Run, target *estimand.Target, test estimand.Quantity) (kept []scenario.Run) {
	var margins []float64
	for _, run := range runs {
		margins = append(margins, test.Margin(run.Outputs))
	}
	piled := learn.Piles(margins)
	if !slices.Contains(piled, false) { // it is a yes or no
		return runs
	}
	for j, run := range runs {
		if !piled[j] || margins[j] > 0 || target.IsHit(run.Outputs) {
			kept = append(kept, run)
		}
	}
	return kept
}
