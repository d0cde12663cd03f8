package regions

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/brakerisk/brakerisk/scenario"
)

// cluster is some draws from the risk, and their centre.
type cluster struct {
	members []int // places in the pool
	centre  []float64
}

func (c *cluster) take(member int, point []float64) {
	c.members = append(c.members, member)
	share := 1 / float64(len(c.members))
	floats.Scale(1-share, c.centre)
	floats.AddScaled(c.centre, share, point)
}

// separate reports whether no two clusters lie the same way from the middle of the
// space. Two that do are parts of one kind of failure.
func separate(clusters []cluster) bool {
	const sameWay = 0.6 // the cosine of the angle between them; separate kinds have about 0
	for k, c := range clusters {
		for _, other := range clusters[:k] {
			if floats.Dot(c.centre, other.centre) > sameWay*floats.Norm(c.centre, 2)*floats.Norm(other.centre, 2) {
				return false
			}
		}
	}
	return true
}

// kMeans parts a sample, which lies at the points. Each first centre is the point that lies farthest from those before it.
func kMeans(sample []int, points [][]float64, count int) (clusters []cluster) {
	const sweeps = 15
	var centres [][]float64
	nearest := func(point []float64) (k int, least float64) {
		least = math.Inf(1)
		for i, centre := range centres {
			distance := floats.Distance(point, centre, 2)
			if distance < least {
				k, least = i, distance
			}
		}
		return k, least
	}
	for range count {
		distances := make([]float64, len(points))
		for i, point := range points {
			_, distances[i] = nearest(point)
		}
		centres = append(centres, points[floats.MaxIdx(distances)])
	}
	for range sweeps {
		clusters = make([]cluster, count)
		for k := range clusters {
			clusters[k].centre = slices.Clone(centres[k])
		}
		for i, point := range points {
			k, _ := nearest(point)
			clusters[k].take(sample[i], point)
		}
		for k, c := range clusters {
			centres[k] = c.centre
		}
	}
	return slices.DeleteFunc(clusters, func(c cluster) bool { return c.members == nil })
}

// places measures each number in deviations from its mean. A level has a coordinate of its
// own, and lies as far out as a normal score that is as rare.
func (p Pool) places(sample []int) [][]float64 {
	const farthest = 6 // deviations; so that a long tail does not make a kind of its own
	const blur = 0.2
	points, total := make([][]float64, len(sample)), floats.Sum(p.Mass)
	add := func(input int, place func(value float64) float64) {
		coordinates := make([]float64, len(sample))
		for k, i := range sample {
			coordinate := place(p.Columns[input][i])
			if !math.IsNaN(coordinate) {
				coordinates[k] = min(max(coordinate, -farthest), farthest)
			}
		}
		// An input that is spread among the failures as it is everywhere would only blur the clusters.
		mean, variance := stat.PopMeanVariance(coordinates, nil)
		for k := 0; k < len(points) && (math.Abs(mean) > blur || math.Abs(variance-1) > blur); k++ {
			points[k] = append(points[k], coordinates[k])
		}
	}
	for j, input := range p.Inputs {
		if !input.Categorical {
			mean, sd := p.spread(j)
			add(j, func(value float64) float64 { return (value - mean) / sd })
			continue
		}
		chances, counts := map[float64]float64{}, map[float64]float64{}
		for i, level := range p.Columns[j] {
			chances[level] += p.Mass[i] / total
		}
		for _, i := range sample {
			level := p.Columns[j][i]
			counts[level]++
			if counts[level] == math.Ceil(leastShare*float64(len(sample))) {
				rarity := max(-scenario.ScoreOf(min(chances[level], 1)), 0)
				add(j, func(value float64) float64 {
					if value == level {
						return rarity
					}
					return 0
				})
			}
		}
	}
	return points
}
