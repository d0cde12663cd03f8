package learn

import "math/rand/v2"

// tree is a regression tree. Its root is node 0.
type tree []node

type node struct {
	value       float64 // the cut or, in a leaf, the prediction
	feature     int32
	left, right int32 // 0 in a leaf
}

// add adds the tree's prediction to sums[row] for each of the rows, which it
// reorders. Sending all rows down together is faster than one at a time.
func (t tree) add(at int32, x Matrix, rows []int32, sums []float64) {
	n := t[at]
	if n.left == 0 || len(rows) == 0 {
		for _, row := range rows {
			sums[row] += n.value
		}
		return
	}
	below := partition(rows, x[n.feature], n.value)
	t.add(n.left, x, rows[:below], sums)
	t.add(n.right, x, rows[below:], sums)
}

// partition moves the rows whose value is below the cut to the front, and
// counts them. It always swaps, so that there is no branch to mispredict.
func partition(rows []int32, column []float64, cut float64) (below int) {
	for i, row := range rows {
		step := 0
		if column[row] < cut {
			step = 1
		}
		rows[i], rows[below] = rows[below], row
		below += step
	}
	return below
}

// grower grows randomised trees. At a node it tries, for every feature, a few
// evenly spaced cuts at a random offset, and takes the best.
type grower struct {
	x     Matrix
	y     []float64
	rng   *rand.Rand
	cuts  int // for each feature, below maxBins
	leaf  int // the fewest rows in a leaf
	depth int // the most cuts on the way to a leaf
}

const maxBins = 9

func (g grower) grow(rows []int32) tree {
	t := make(tree, 0, 32)
	g.branch(&t, rows, g.depth)
	return t
}

func (g *grower) branch(t *tree, rows []int32, depth int) int32 {
	at, sum, pure := int32(len(*t)), 0.0, true
	for _, row := range rows {
		sum += g.y[row]
		pure = pure && g.y[row] == g.y[rows[0]]
	}
	*t = append(*t, node{value: sum / float64(len(rows))})
	if pure || depth == 0 || len(rows) < 2*g.leaf {
		return at
	}
	best, most := node{}, 0.0
	for j, column := range g.x {
		if cut, gain := g.bestCut(column, rows, sum); gain > most {
			best, most = node{value: cut, feature: int32(j)}, gain
		}
	}
	below := partition(rows, g.x[best.feature], best.value)
	if most == 0 || below == 0 || below == len(rows) {
		return at
	}
	best.left = g.branch(t, rows[:below], depth-1)
	best.right = g.branch(t, rows[below:], depth-1)
	(*t)[at] = best
	return at
}

// bestCut also returns the squared error that the cut removes.
func (g *grower) bestCut(column []float64, rows []int32, sum float64) (cut, gain float64) {
	low, high := column[rows[0]], column[rows[0]]
	for _, row := range rows {
		if value := column[row]; value < low {
			low = value
		} else if value > high {
			high = value
		}
	}
	if high-low < 1e-300 {
		return 0, 0
	}
	perUnit, offset := float64(g.cuts)/(high-low), g.rng.Float64()
	var counts, sums [maxBins + 1]float64
	for _, row := range rows {
		bin := int((column[row]-low)*perUnit + offset)
		counts[bin]++
		sums[bin] += g.y[row]
	}
	n, leftCount, leftSum := float64(len(rows)), 0.0, 0.0
	for bin := range g.cuts {
		leftCount, leftSum = leftCount+counts[bin], leftSum+sums[bin]
		if min(leftCount, n-leftCount) < float64(g.leaf) {
			continue
		}
		excess := leftSum - sum*leftCount/n
		if removed := excess * excess * n / (leftCount * (n - leftCount)); removed > gain {
			cut, gain = low+(float64(bin+1)-offset)/perUnit, removed
		}
	}
	return cut, gain
}
