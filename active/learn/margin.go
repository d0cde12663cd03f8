package learn

import (
	"math"
	"slices"

	"github.com/brakerisk/brakerisk/scenario"
)

// A margin is negative where a condition holds, and only its sign is wanted.
// Simulators spoil margins far from 0: with a stand-in of 1e9 for "no conflict",
// a plateau, or a jump once there is a crash. A view is one way to read them.
type view struct {
	kind   viewKind
	side   float64 // for oneSide: the sign of the margins that are read
	squash float64 // if set, a margin is read as asinh(margin/squash)
	// linearTo does the same to a skewed value, whose few largest would else be all
	// that a model learns. Its predictions are turned back.
	linearTo float64
}

type viewKind int

const (
	asItIs   viewKind = iota // but for stand-ins, which are capped
	bounded                  // stand-ins and plateaus only bound the margin
	oneSide                  // and so do all margins of one sign, which jump
	signOnly                 // 1 where the condition holds, else 0
)

// views lists those that suit the margins, the plainest first.
func views(margins []float64) []view {
	blunt := bluntOnes(margins)
	var sizes [2][]float64 // of the telling margins: positive, negative
	for _, i := range without(blunt, len(margins)) {
		side := int(1-math.Copysign(1, margins[i])) / 2
		sizes[side] = append(sizes[side], math.Abs(margins[i]))
	}
	telling := len(sizes[0]) + len(sizes[1])
	if telling == 0 {
		return []view{{kind: signOnly}}
	}
	list := []view{{kind: asItIs}}
	if telling < len(margins) && telling >= fewestPoints {
		list = append(list, view{kind: bounded})
	}
	slices.Sort(sizes[0])
	slices.Sort(sizes[1])
	for side, own := range sizes {
		// The other side jumps if it starts far from 0, compared with this one and with its own spread.
		if other := sizes[1-side]; len(own) >= fewestPoints && len(other) > 0 && other[0] > own[2] && other[0] > other[min(len(other)-1, 3)]/2 {
			list = append(list, view{kind: oneSide, side: float64(1 - 2*side)})
		}
	}
	if len(list) > 1 || telling < len(margins) {
		list = append(list, view{kind: signOnly})
	}
	return list
}

// capped brings in what is infinite, or far larger than all other margins.
func capped(margins []float64) (values []float64, limit float64) {
	var sizes []float64
	for _, margin := range margins {
		if size := math.Abs(margin); size < math.MaxFloat64 {
			sizes = append(sizes, size)
		}
	}
	slices.Sort(sizes)
	sizes, limit = slices.Compact(sizes), 1
	for n := len(sizes); n > 0; n-- {
		if limit = 1.5 * sizes[n-1]; n < 4 || sizes[n-1] < 100*sizes[n-2] {
			break
		}
	}
	for _, margin := range margins {
		values = append(values, min(max(margin, -limit), limit))
	}
	return values, limit
}

// bluntOnes marks the margins that tell no more than a bound: those that are
// capped, and those in or beyond a pile on the far half of either side.
func bluntOnes(margins []float64) []bool {
	values, limit := capped(margins)
	blunt := make([]bool, len(margins))
	for _, sign := range []float64{1, -1} {
		var sizes []float64
		for _, value := range values {
			if sign*value > 0 {
				sizes = append(sizes, sign*value)
			}
		}
		if sizes == nil {
			continue
		}
		slices.Sort(sizes)
		top, from := sizes[len(sizes)-1], limit
		if len(sizes) > 1 && sizes[len(sizes)-2] == top || top < 1e-200 {
			from = top
		}
		pile := max(4, len(sizes)/5) // so many that lie within 2% of each other
		for i := len(sizes) - pile; i >= 0 && i+pile > len(sizes)/2; i-- {
			if sizes[i] > 0.98*sizes[i+pile-1] {
				alike, _ := slices.BinarySearch(sizes, 0.98*sizes[i+pile-1])
				from = sizes[alike]
				break
			}
		}
		for i, value := range values {
			blunt[i] = blunt[i] || sign*value >= from
		}
	}
	return blunt
}

// of reads margins. Where bound is set, the value only says that the margin lies
// at least that far from 0.
func (v view) of(margins []float64) (values []float64, bound []bool) {
	values, _ = capped(margins)
	switch v.kind {
	case signOnly:
		for i := range values {
			values[i] = 0.5 - math.Copysign(0.5, margins[i])
		}
	case bounded, oneSide:
		bound = bluntOnes(margins)
		var sizes []float64
		for i := range values {
			if bound[i] = bound[i] || values[i]*v.side < 0; !bound[i] {
				sizes = append(sizes, math.Abs(values[i]))
			}
		}
		if len(sizes) < fewestPoints {
			return squashed(values, v.squash), nil
		}
		// Danger may start right beside such a run, so the bound is kept small.
		slices.Sort(sizes)
		for i := range values {
			if bound[i] {
				values[i] = math.Copysign(sizes[len(sizes)/4], margins[i])
			}
		}
	}
	return squashed(values, v.squash), bound
}

func squashed(values []float64, by float64) []float64 {
	if by == 0 {
		return values
	}
	squashed := make([]float64, len(values))
	for i, value := range values {
		squashed[i] = math.Asinh(value / by)
	}
	return squashed
}

// Chance is that of a negative margin, by the normal curve.
func (p Prediction) Chance() float64 {
	if p.Mean*p.Mean >= 1500*p.Variance {
		return 0.5 - math.Copysign(0.5, p.Mean)
	}
	return scenario.Below(-p.Mean / math.Sqrt(p.Variance))
}

// Surprise is the chance that the sign is not the predicted one, if errors have
// the long tails of Student's t on 3 degrees of freedom. It is never quite 0.
func (p Prediction) Surprise() float64 {
	t := math.Abs(p.Mean) / math.Sqrt(3*p.Variance)
	if t > 30 { // the leading term, where the exact form cancels
		return 2 / (3 * math.Pi * t * t * t)
	}
	return 0.5 - (t/(1+t*t)+math.Atan(t))/math.Pi
}
