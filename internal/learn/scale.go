package learn

import (
	"cmp"
	"math"
	"slices"
)

// Scale is a way to read Data. The zero value takes everything as it is.
type Scale struct {
	Scores bool // the inputs are taken as their normal scores
	// Compression c turns an outcome g, in units of its usual size, into
	// asinh(c·g)/asinh(c). That keeps 0 and ±1, and brings far values in.
	Compression float64
	// Floor takes a value whose least is tied as max(f, least), and learns f.
	Floor bool

	unit float64 // the usual size; once set it stays, as the tuned parameters rest on it
}

func (s Scale) compress(g float64) float64 {
	if s.Compression == 0 {
		return g
	}
	return math.Asinh(s.Compression*g) / math.Asinh(s.Compression)
}

// expand undoes compress, and gives its own slope too.
func (s Scale) expand(y float64) (g, slope float64) {
	if s.Compression == 0 {
		return y, 1
	}
	a := math.Asinh(s.Compression)
	return math.Sinh(a*y) / s.Compression, a * math.Cosh(a*y) / s.Compression
}

// Sample is Data on a Scale, as a learner gets it.
type Sample struct {
	X Matrix
	Y []float64
	// Censored marks the runs that tell only their sign. Their Y is ±1.
	Censored []bool
	// Signed says that what matters most is on which side of 0 a run lies.
	Signed   bool
	PoolSize int
}

// reading is the way back from a Sample's Y to the outcome.
type reading struct {
	Scale
	low, high float64 // the least and the most outcome
	twoValued bool    // it is high where Y is negative, and low elsewhere
	floored   bool    // it is low where Y is negative
}

// read puts the runs on a scale. A value that has only been one of two is read
// like a margin that only says yes or no. Other values are measured from their least.
func (d Data) read(scale Scale) (Sample, reading) {
	r := reading{Scale: scale, high: 1, twoValued: true}
	g, censored := slices.Clone(d.Y), Piles(d.Y)
	if !d.Margin {
		r.low, r.high = slices.Min(g), slices.Max(g)
		r.twoValued = !slices.ContainsFunc(g, func(y float64) bool { return r.low < y && y < r.high })
		r.floored = scale.Floor && censored[slices.Index(g, r.low)]
		for i, y := range d.Y {
			g[i], censored[i] = y-r.low, r.floored && y == r.low
			if r.twoValued {
				g[i], censored[i] = (r.low+r.high)/2-y, true
			}
		}
	}
	r.unit = cmp.Or(r.unit, sizeAt(upperQuartile, g, censored), 1)
	for i := range g {
		switch {
		case !censored[i]:
			g[i] = r.compress(g[i] / r.unit)
		case g[i] > 0:
			g[i] = 1
		default:
			g[i] = -1
		}
	}
	x := encode(d.Features, scale.Scores, Transposed(d.Points), 0, len(g))
	return Sample{x, g, censored, r.twoValued || r.floored, d.PoolSize}, r
}

// upperQuartile gives the usual size. The median would shrink to nothing as the runs gather at the threshold.
const upperQuartile = 0.75

// Piles marks the outcomes that are no measurements: infinite ones, and those of
// a floor, a plateau or a stand-in, on which runs pile up. Rounded outcomes tie
// too, but about as often as their neighbours do.
func Piles(y []float64) (piled []bool) {
	const overNeighbours = 3 // chance seldom gives one value so many times the runs of the two beside it
	counts := map[float64]int{}
	for _, value := range y {
		counts[value]++
	}
	values := slices.Compact(slices.Sorted(slices.Values(y)))
	for _, value := range y {
		place, _ := slices.BinarySearch(values, value)
		most := 1
		if 0 < place && place < len(values)-1 {
			most = overNeighbours * (counts[values[place-1]] + counts[values[place+1]])
		}
		piled = append(piled, counts[value] > most || math.IsInf(value, 0))
	}
	return piled
}

// sizeAt is a quantile of |g| among the runs that are not censored, or 0 if all are.
func sizeAt(quantile float64, g []float64, censored []bool) float64 {
	sizes := []float64{0}
	for i := range g {
		if !censored[i] {
			sizes = append(sizes, math.Abs(g[i]))
		}
	}
	slices.Sort(sizes)
	return sizes[int(quantile*float64(len(sizes)))]
}
