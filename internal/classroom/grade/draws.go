package grade

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/brakerisk/brakerisk/internal/maths"
	"github.com/brakerisk/brakerisk/scenario"
)

// We never see a program's weights. But its draws show where it goes, and where it does not.

func (a *attempt) hits(runs []scenario.Run) []scenario.Run {
	return slices.DeleteFunc(slices.Clone(runs), func(run scenario.Run) bool { return !a.Target.IsHit(run.Outputs) })
}

// givesHitRate reports whether the estimate is the share of hits among the draws from some one
// on, as after a pilot.
func (a *attempt) givesHitRate() bool {
	const fewest, rounding = 50, 0.01
	hits := 0.0
	for i, run := range slices.Backward(a.runs) {
		if a.Target.IsHit(run.Outputs) {
			hits++
		}
		draws := float64(len(a.runs) - i)
		if draws >= fewest && math.Abs(hits/draws/a.estimate.Value-1) < rounding {
			return true
		}
	}
	return false
}

// edge is where a program's draws end, towards the low or the high values of one input.
type edge struct {
	input  int
	isHigh bool
	// beyond is the share of the real scenarios that lie beyond the outermost draw, the
	// fifth and the ninth, on average over the seeds.
	beyond [3]float64
}

const edgeStep = 4 // draws, from one of those to the next

// gap is how many draws would lie beyond the last, if they went on as they do before it. That
// is about 1 if they follow the real scenarios.
func (e edge) gap() float64 { return 2 * edgeStep * e.beyond[0] / (e.beyond[2] - e.beyond[0]) }

// If a share uᵃ of the draws falls into the outermost share u of the real scenarios, the weights
// have infinite variance from a = 2 on. The gap is then 3.4, and at a = 15 it is 40.
const heavyGap, missingGap = 3.4, 40

// thinsOut reports whether the draws get ever fewer towards the edge, and do not end abruptly.
// From a = 2 on, the first step inwards is over 1.66 times as long as the second.
func (e edge) thinsOut() bool {
	const thinning = 1.4
	return e.beyond[1]-e.beyond[0] > thinning*(e.beyond[2]-e.beyond[1])
}

// isCutOff reports whether no number of draws that anyone would make could get much farther.
func (e edge) isCutOff() bool { return e.gap() > missingGap || !e.thinsOut() }

// worstEdge is that which leaves out the most, among those with a heavy gap. It holds the hits against
// the real danger, or else all draws against real traffic. The first half of a run may be a pilot, and is left out.
func (r Result) worstEdge(ofHits bool) (worst edge, found bool) {
	const looked = 40 // seeds; more would take seconds
	edges, counted := make([]edge, 2*len(r.attempts[0].Inputs)), 0.0
	for i := range looked {
		a := &r.attempts[i]
		draws := slices.Clone(a.runs[len(a.runs)/2:])
		if ofHits {
			draws = a.hits(draws)
		}
		if len(draws) <= 2*edgeStep {
			continue
		}
		counted++
		real, mass := a.real(ofHits)
		for k := range edges {
			edges[k].input, edges[k].isHigh = k/2, k%2 == 1
			edges[k].add(draws, real, mass)
		}
	}
	for _, e := range edges {
		floats.Scale(1/counted, e.beyond[:])
		if counted > looked/2 && e.gap() > heavyGap && e.beyond[0] > worst.beyond[0] {
			worst, found = e, true
		}
	}
	return worst, found
}

func (e *edge) add(draws, real []scenario.Run, mass []float64) {
	inwards := func(run scenario.Run) float64 {
		if e.isHigh {
			return -run.Inputs[e.input]
		}
		return run.Inputs[e.input]
	}
	slices.SortFunc(draws, func(a, b scenario.Run) int { return cmp.Compare(inwards(a), inwards(b)) })
	for i, run := range real {
		for k := range e.beyond {
			if inwards(run) < inwards(draws[k*edgeStep]) {
				e.beyond[k] += mass[i]
			}
		}
	}
}

// real is a weighted sample of real traffic, or of its danger. Its scores are spread wider than theirs, to meet a rare one.
func (a *attempt) real(onlyHits bool) (runs []scenario.Run, mass []float64) {
	const size, widening = 20_000, 2
	rng, scores := maths.Stream(uint64(a.Seed), "real", 0), make([]float64, len(a.Inputs))
	all := scenario.NewRuns(size, len(scores), 1)
	for i, run := range all {
		for j := range scores {
			scores[j] = widening * rng.NormFloat64()
		}
		a.Space.At(scores, run.Inputs)
		a.Simulate(context.Background(), all[i:i+1])
		if !onlyHits || a.Target.IsHit(run.Outputs) {
			runs = append(runs, run)
			mass = append(mass, math.Exp(floats.Dot(scores, scores)*(1.0/widening/widening-1)/2))
		}
	}
	floats.Scale(1/floats.Sum(mass), mass)
	return runs, mass
}
