package learn

import (
	"math/rand/v2"
	"slices"
)

// Boosting is gradient boosting: a sum of shallow trees, each fitted to the
// errors of those before it. Cross-validation sets their number.
type Boosting struct{}

// Name implements Learner.
func (Boosting) Name() string { return "boosting" }

// Fit implements Learner.
func (Boosting) Fit(x Matrix, y []float64, rng *rand.Rand) (Predictor, []Prediction) {
	const mostTrees, patience, rate = 80, 8, 0.25
	// step grows a tree on the training rows, and takes it off every row's residual.
	step := func(residuals []float64, f fold) tree {
		t := grower{x: x, y: residuals, rng: rng, cuts: maxBins - 1, leaf: 3, depth: 4}.grow(f.train)
		away := slices.Clone(t)
		for i := range t {
			if t[i].left == 0 {
				t[i].value *= rate
				away[i].value = -t[i].value
			}
		}
		away.add(0, x, f.train, residuals)
		away.add(0, x, f.test, residuals)
		return t
	}

	folds := splitFolds(len(y), 3, rng)
	residuals := [][]float64{slices.Clone(y), slices.Clone(y), slices.Clone(y)}
	heldOut, latest, count := make([]Prediction, len(y)), make([]Prediction, len(y)), 0
	for grown := 1; grown <= min(mostTrees, count+patience); grown++ {
		for k, f := range folds {
			step(residuals[k], f)
			for _, row := range f.test {
				latest[row].Mean = y[row] - residuals[k][row]
			}
		}
		if meanSquaredError(latest, y) < 0.999*meanSquaredError(heldOut, y) {
			copy(heldOut, latest)
			count = grown
		}
	}

	trees, left, all := make([]tree, count), slices.Clone(y), fold{train: rowNumbers(len(y))}
	for i := range trees {
		trees[i] = step(left, all)
	}
	predict := func(x Matrix, out []Prediction) {
		sums, rows := make([]float64, len(out)), rowNumbers(len(out))
		for _, t := range trees {
			t.add(0, x, rows, sums)
		}
		for row, sum := range sums {
			out[row] = Prediction{Mean: sum}
		}
	}
	return withErrorTrees(predict, heldOut, x, y, rng)
}
