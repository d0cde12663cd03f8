package learn

import "math/rand/v2"

// Trees is a random forest or, if Boosted, gradient boosting. Each tree leaves out a
// fold of the runs, on which it is judged.
type Trees struct{ Boosted bool }

// Name implements Learner.
func (t Trees) Name() string {
	if t.Boosted {
		return "boosting"
	}
	return "forest"
}

// Tune implements Learner.
func (t Trees) Tune(Data) (Learner, Scale) { return t, Scale{} }

// Fit implements Learner.
func (t Trees) Fit(s Sample, rng *rand.Rand) (Predictor, []Prediction) {
	shape := forest
	if t.Boosted {
		shape = boosting
	}
	predict, heldOut := shape.fit(s.X, s.Y, rng)
	return withErrorTrees(predict, heldOut, s, rng)
}

// ensemble is a sum of so many trees for each fold. Its prediction is the mean over the folds.
type ensemble struct {
	cuts, leaf, depth int // see grower
	folds, trees      int
	rate              float64 // the factor on each tree
	boosted           bool    // each tree is fitted to the errors of those before it
}

// More trees than these would cost time in every prediction.
var (
	forest   = ensemble{cuts: 2, leaf: 1, depth: 40, folds: 6, trees: 4, rate: 1.0 / 4}
	boosting = ensemble{cuts: 4, leaf: 3, depth: 5, folds: 3, trees: 36, rate: 0.2, boosted: true}
	// One error says little of the next, so each leaf averages several.
	errorSizes = ensemble{cuts: 1, leaf: 8, depth: 7, folds: 6, trees: 2, rate: 1.0 / 2}
)

func (e ensemble) fit(x Matrix, y []float64, rng *rand.Rand) (Predictor, []Prediction) {
	var trees []tree
	heldOut := make([]Prediction, len(y))
	for k := range e.folds {
		train, test := fold(len(y), k, e.folds)
		fitted := make([]Prediction, len(y))
		for range e.trees {
			g := grower{e, x, residuals(y, fitted), rng, nil}
			g.branch(train, e.depth)
			if e.boosted {
				g.tree.add(0, x, train, e.rate, fitted)
			}
			g.tree.add(0, x, test, e.rate, heldOut)
			trees = append(trees, g.tree)
		}
	}
	return func(x Matrix, out []Prediction) {
		_, rows := fold(len(out), 0, 1)
		for _, t := range trees {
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
