package importance

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// moments sums up vectors v: their count, their mean, and Σ(v − mean)(v − mean)ᵀ.
type moments struct {
	n       float64
	mean    []float64
	scatter *mat.SymDense
}

// momentsOf takes the vectors as the columns of a matrix, which it changes.
func momentsOf(vectors *mat.Dense) moments {
	size, n := vectors.Dims()
	m := moments{float64(n), make([]float64, size), mat.NewSymDense(size, nil)}
	for j := range m.mean {
		row := vectors.RawRowView(j)
		first := row[0] // so that values which are all alike have no scatter at all
		floats.AddConst(-first, row)
		rest := floats.Sum(row) / m.n
		floats.AddConst(-rest, row)
		m.mean[j] = first + rest
	}
	m.scatter.SymOuterK(1, vectors)
	return m
}

// plus joins two sets of vectors (Chan, Golub and LeVeque).
func (m moments) plus(other moments) moments {
	if m.n == 0 {
		return other
	}
	if other.n == 0 {
		return m
	}
	size := len(m.mean)
	apart := floats.SubTo(make([]float64, size), other.mean, m.mean)
	sum := moments{m.n + other.n, make([]float64, size), mat.NewSymDense(size, nil)}
	floats.AddScaledTo(sum.mean, m.mean, other.n/sum.n, apart)
	sum.scatter.AddSym(m.scatter, other.scatter)
	sum.scatter.SymRankOne(sum.scatter, m.n*other.n/sum.n, mat.NewVecDense(size, apart))
	return sum
}

// along gives the moments of the number aᵀv.
func (m moments) along(a []float64) (mean, scatter float64) {
	vector := mat.NewVecDense(len(a), a)
	return floats.Dot(a, m.mean), max(mat.Inner(vector, m.scatter, vector), 0)
}
