package active

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/brakerisk/brakerisk/active/learn"
)

// Axis is the quantile function of one input: it gives the value whose normal
// score is z, which is the quantile Φ(z).
type Axis func(z float64) float64

// NewCells cuts independent continuous inputs into side bands each (at least
// 2), even in normal scores from −3 to 7 with the end bands open. A draw picks
// a cell, then a point from the prior inside it, so the estimate is unbiased
// for the continuous problem.
//
// Half of the fall-back design is spread evenly over the cells. By mass alone,
// a pilot would never reach the tail in which a rare risk lives.
func NewCells(side int, axes ...Axis) *Population {
	g := &grid{axes: axes, side: side, above: make([]float64, side+1)}
	for i := range side {
		g.above[i] = distuv.UnitNormal.CDF(3 - 10*float64(i)/float64(side))
	}
	g.above[0] = 1
	count, middles := 1, make([][]float64, len(axes))
	for j := range axes {
		count *= side
		for band := range side {
			middles[j] = append(middles[j], g.value(j, band, 0.5))
		}
	}

	p := &Population{total: 1, grid: g}
	columns := make([]learn.Column, len(axes))
	for cell := range count {
		mass := 1.0
		for j, rest := 0, cell; j < len(axes); j, rest = j+1, rest/side {
			band := rest % side
			mass *= g.above[band] - g.above[band+1]
			columns[j].Values = append(columns[j].Values, middles[j][band])
		}
		p.mass, p.order = append(p.mass, mass), append(p.order, int32(cell))
		p.fallback = append(p.fallback, (mass+1/float64(count))/2)
	}
	p.inputs = learn.NewInputs(columns)
	return p
}

type grid struct {
	axes  []Axis
	side  int
	above []float64 // the prior mass above each edge
}

// value is the input that lies the given share of a band's mass into the band.
func (g *grid) value(axis, band int, share float64) float64 {
	above := g.above[band] - share*(g.above[band]-g.above[band+1])
	return g.axes[axis](-distuv.UnitNormal.Quantile(above))
}

// point draws from the prior inside a cell.
func (g *grid) point(cell int, rng *rand.Rand) []float64 {
	point := make([]float64, len(g.axes))
	for j := range point {
		point[j] = g.value(j, cell%g.side, rng.Float64())
		cell /= g.side
	}
	return point
}

// spread is the variance of the predicted output within a cell. Along each
// axis the output changes by about Δ, as it does between neighbours, and an
// even spread over Δ has variance Δ²/12.
func (g *grid) spread(predictions []learn.Prediction, cell int) (variance float64) {
	for stride, rest := 1, cell; stride < len(predictions); stride, rest = stride*g.side, rest/g.side {
		band := rest % g.side
		down, up := min(band, 1), min(g.side-1-band, 1)
		change := (predictions[cell+up*stride].Mean - predictions[cell-down*stride].Mean) / float64(down+up)
		variance += change * change / 12
	}
	return variance
}
