package learn

import (
	"math/rand/v2"
)

// tree is a regression tree. Its root is node 0.
type tree []node

type node struct {
	value       float64 // the cut or, in a leaf, the prediction
	feature     int
	left, right int // 0 in a leaf
}

// add adds factor times the tree's prediction to each of the rows, which it
// reorders. Sending all rows down together is faster than one at a time.
func (t tree) add(at int, x Matrix, rows []int, factor float64, out []Prediction) {
	n := t[at]
	if n.left == 0 || len(rows) == 0 {
		for _, row := range rows {
			out[row].Mean += factor * n.value
		}
		return
	}
	below := partition(rows, x[n.feature], n.value)
	t.add(n.left, x, rows[:below], factor, out)
	t.add(n.right, x, rows[below:], factor, out)
}

// partition moves the rows whose value is below the cut to the front, and
// counts them. It always swaps, so that there is no branch to mispredict.
func partition(rows []int, column []float64, cut float64) (below int) {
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

// grower grows an extremely randomised tree. At a node it tries so many cuts for every
// feature, each midway between two random rows, and takes the best. A leaf has at least
// leaf rows, and at most depth cuts lie on the way to it.
type grower struct {
	trees
	x    Matrix
	y    []float64
	rng  *rand.Rand
	tree tree
}

// branch adds a node for the rows, with all below it, and gives its place.
func (g *grower) branch(rows []int, depth int) int {
	at, n := len(g.tree), len(rows)
	sum := g.sum(rows)
	g.tree = append(g.tree, node{value: sum / float64(n)})
	best, most := node{}, leastNoise
	for try := 0; try < g.cuts*len(g.x) && depth > 0; try++ {
		j := try % len(g.x)
		cut := (g.x[j][rows[g.rng.IntN(n)]] + g.x[j][rows[g.rng.IntN(n)]]) / 2
		below := partition(rows, g.x[j], cut)
		// The squared error that the cut removes.
		gain := square(g.sum(rows[:below])-sum*float64(below)/float64(n)) * float64(n) / float64(below*(n-below))
		if gain > most*(1+Rounding) && min(below, n-below) >= g.leaf { // the last bits must not settle a tie
			best, most = node{value: cut, feature: j}, gain
		}
	}
	if most > leastNoise {
		below := partition(rows, g.x[best.feature], best.value)
		best.left = g.branch(rows[:below], depth-1)
		best.right = g.branch(rows[below:], depth-1)
		g.tree[at] = best
	}
	return at
}

func (g *grower) sum(rows []int) (sum float64) {
	for _, row := range rows {
		sum += g.y[row]
	}
	return sum
}
