package learn

import "math/rand/v2"

// trees is a sum of so many trees for each fold of the runs. Those leave the fold out,
// and are judged on it. The prediction is the mean over the folds.
type trees struct {
	name              string
	cuts, leaf, depth int // see grower
	folds, perFold    int
	rate              float64 // the factor on each tree
	boosted           bool    // each tree is fitted to the errors of those before it
}

// More trees than these would cost time in every prediction.
var (
	Forest   = trees{name: "forest", cuts: 2, leaf: 1, depth: 40, folds: 6, perFold: 4, rate: 0.25}
	Boosting = trees{name: "boosting", cuts: 4, leaf: 3, depth: 5, folds: 3, perFold: 36, rate: 0.2, boosted: true}
	// One error says little of the next, so each leaf averages several.
	errorSizes = trees{cuts: 1, leaf: 8, depth: 7, folds: 6, perFold: 2, rate: 0.5}
)

func (e trees) Name() string { return e.name }

func (e trees) Tune(Data) (Learner, Scale) { return e, Scale{} }

func (e trees) Fit(s Sample, rng *rand.Rand) (Predictor, []Prediction) {
	predict, heldOut := e.fit(s.X, s.Y, rng)
	return withErrorTrees(predict, heldOut, s, rng)
}

func (e trees) fit(x Matrix, y []float64, rng *rand.Rand) (Predictor, []Prediction) {
	var grown []tree
	heldOut := make([]Prediction, len(y))
	for k := range e.folds {
		train, test := fold(len(y), k, e.folds)
		fitted := make([]Prediction, len(y))
		for range e.perFold {
			g := grower{e, x, residuals(y, fitted), rng, nil}
			g.branch(train, e.depth)
			if e.boosted {
				g.tree.add(0, x, train, e.rate, fitted)
			}
			g.tree.add(0, x, test, e.rate, heldOut)
			grown = append(grown, g.tree)
		}
	}
	return func(x Matrix, out []Prediction) {
		_, rows := fold(len(out), 0, 1)
		for _, t := range grown {
			t.add(0, x, rows, e.rate/float64(e.folds), out)
		}
	}, heldOut
}

// fold leaves out every so many rows, from the k-th on.
func fold(rows, k, folds int) (train, test []int) {
	for row := range rows {
		if row%folds == k {
			test = append(test, row)
		} else {
			train = append(train, row)
		}
	}
	return train, test
}
