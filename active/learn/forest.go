package learn

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Forest is a random forest of extremely randomised trees. Each tree leaves
// out a fold of the rows, on which it is judged. A prediction is doubtful
// where the trees disagree.
type Forest struct{}

// Name implements Learner.
func (Forest) Name() string { return "forest" }

// Fit implements Learner.
func (Forest) Fit(x Matrix, y []float64, rng *rand.Rand) (Predictor, []Prediction) {
	return grower{x: x, y: y, rng: rng, cuts: 1, leaf: 1, depth: 40}.forest(4)
}

// forest grows repeats·folds trees; each row is left out of repeats of them.
func (g grower) forest(repeats int) (Predictor, []Prediction) {
	const folds = 6
	var trees []tree
	heldOut := newVotes(len(g.y))
	for range repeats {
		for _, f := range splitFolds(len(g.y), folds, g.rng) {
			t := g.grow(f.train)
			heldOut.cast(t, g.x, f.test)
			trees = append(trees, t)
		}
	}
	predict := func(x Matrix, out []Prediction) {
		all, rows := newVotes(len(out)), rowNumbers(len(out))
		for _, t := range trees {
			all.cast(t, x, rows)
		}
		all.tally(len(trees), out)
	}
	return predict, heldOut.tally(repeats, make([]Prediction, len(g.y)))
}

type fold struct{ train, test []int32 }

// splitFolds leaves each row out of exactly one of count folds.
func splitFolds(rows, count int, rng *rand.Rand) []fold {
	order := rowNumbers(rows)
	rng.Shuffle(rows, func(i, j int) { order[i], order[j] = order[j], order[i] })
	folds := make([]fold, count)
	for k := range folds {
		from, to := k*rows/count, (k+1)*rows/count
		folds[k] = fold{slices.Concat(order[:from], order[to:]), order[from:to]}
	}
	return folds
}

// votes collects the mean and variance of several trees' predictions.
type votes struct{ sums, squares, last []float64 }

func newVotes(rows int) votes {
	return votes{make([]float64, rows), make([]float64, rows), make([]float64, rows)}
}

func (v votes) cast(t tree, x Matrix, rows []int32) {
	t.add(0, x, rows, v.last)
	for row, vote := range v.last {
		v.sums[row] += vote
		v.squares[row] += vote * vote
	}
	clear(v.last)
}

func (v votes) tally(voters int, out []Prediction) []Prediction {
	n := float64(voters)
	for row := range out {
		mean := v.sums[row] / n
		out[row] = Prediction{mean, max(0, v.squares[row]-n*mean*mean) / max(n-1, 1)}
	}
	return out
}

// withErrorTrees adds variances to a learner's means. A small
// forest learns the size of its held-out errors from the features and from the
// prediction itself.
func withErrorTrees(means Predictor, heldOut []Prediction, x Matrix, y []float64, rng *rand.Rand) (Predictor, []Prediction) {
	if meanSquaredError(heldOut, y) < exactFit {
		return means, heldOut
	}
	withMeans := func(x Matrix, predictions []Prediction) Matrix {
		column := make([]float64, len(predictions))
		for i, p := range predictions {
			column[i] = p.Mean
		}
		return append(slices.Clip(x), column)
	}
	setVariances := func(predictions, sizes []Prediction) {
		for i, size := range sizes {
			predictions[i].Variance += size.Mean * size.Mean
		}
	}
	errors := make([]float64, len(y))
	for i, p := range heldOut {
		errors[i] = math.Abs(y[i] - p.Mean)
	}
	errorSize, heldOutSizes := grower{x: withMeans(x, heldOut), y: errors, rng: rng, cuts: 1, leaf: 8, depth: 7}.forest(2)
	setVariances(heldOut, heldOutSizes)
	return func(x Matrix, out []Prediction) {
		means(x, out)
		sizes := make([]Prediction, len(out))
		errorSize(withMeans(x, out), sizes)
		setVariances(out, sizes)
	}, heldOut
}
