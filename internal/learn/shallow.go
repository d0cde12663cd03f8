package learn

import (
	"gonum.org/v1/gonum/floats"
)

// At the very end of a bounded input, every failure is only a hair deep. A model's least noise
// would hide those, unless it compresses all that lies farther. A hair is this share of the usual size.
const hair = 0.02

// shallowDepth is how far the worst run lies beyond the threshold, in units of the margins' usual size,
// if that is only a hair. Otherwise it is 0.
func (d Data) shallowDepth() float64 {
	piled, worst := Piles(d.Y), floats.MinIdx(d.Y)
	depth := -d.Y[worst] / sizeAt(upperQuartile, d.Y, piled)
	if d.Margin && !piled[worst] && 0 < depth && depth < hair {
		return depth
	}
	return 0
}

// isTooCoarse reports whether its least noise is what hides the failures. The first hits are shallow in any
// study, but then a model foresees deeper ones. One that is not exact may yet be only learning a small island.
func (m *Model) isTooCoarse(depth float64, candidates Matrix) bool {
	const ofAHair = 0.1
	depth = max(depth, m.deepest(candidates))
	return depth < ofAHair*hair || depth < hair && 1-m.R2 < Rounding
}

// deepest is the worst failure that it predicts among the rows of the inputs' columns.
func (m *Model) deepest(inputs Matrix) (depth float64) {
	const most = 5000 // rows, which soon show a deep one
	predictions := make([]Prediction, min(len(inputs[0]), most))
	m.predict(encode(m.features, m.Scores, inputs, 0, len(predictions)), predictions)
	for _, p := range predictions {
		margin, _ := m.expand(p.Mean)
		depth = max(depth, -margin)
	}
	return depth
}
