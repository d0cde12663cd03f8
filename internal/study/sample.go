package study

import (
	"cmp"
	"math"
	"slices"

	"github.com/brakerisk/brakerisk/importance"
)

// Sample is what pictures need of a run of any length, in little memory.
type Sample struct {
	Draws, Hits int
	// Spread is every so many draws, from start to end. Rare is the same for the hits alone.
	Spread, Rare []Point
	// Heaviest holds the draws of the largest weights, the largest first.
	Heaviest []Point
	Total    float64 // Σw
	// Decades counts and sums the weights by half powers of ten.
	Decades map[int]WeightBand

	hitTotal             float64
	skipSpread, skipRare int
}

// Point is a draw, with the sums up to and including it.
type Point struct {
	Inputs      []float64
	Weight      float64
	Hit         bool
	Number      int // from 1
	SumW, SumWY float64
}

// WeightBand is the draws whose weights lie in one range.
type WeightBand struct {
	Count int
	Sum   float64
}

const (
	mostPoints   = 512
	mostHeaviest = 100
)

func (s *Sample) add(d importance.Draw, hit bool) {
	s.Draws, s.Total = s.Draws+1, s.Total+d.Weight
	if hit {
		s.Hits, s.hitTotal = s.Hits+1, s.hitTotal+d.Weight
	}
	point := func() Point { return Point{slices.Clone(d.Inputs), d.Weight, hit, s.Draws, s.Total, s.hitTotal} }
	if (s.Draws-1)%(1<<s.skipSpread) == 0 {
		s.Spread = thinned(append(s.Spread, point()), &s.skipSpread)
	}
	if hit && (s.Hits-1)%(1<<s.skipRare) == 0 {
		s.Rare = thinned(append(s.Rare, point()), &s.skipRare)
	}
	if len(s.Heaviest) < mostHeaviest || d.Weight > s.Heaviest[mostHeaviest-1].Weight {
		at, _ := slices.BinarySearchFunc(s.Heaviest, d.Weight, func(p Point, w float64) int {
			return cmp.Compare(w, p.Weight)
		})
		s.Heaviest = slices.Insert(s.Heaviest, at, point())[:min(len(s.Heaviest)+1, mostHeaviest)]
	}
	if d.Weight != 1 && d.Weight > 0 {
		if s.Decades == nil {
			s.Decades = map[int]WeightBand{}
		}
		place := int(math.Floor(2 * math.Log10(d.Weight)))
		s.Decades[place] = WeightBand{s.Decades[place].Count + 1, s.Decades[place].Sum + d.Weight}
	}
}

// thinned drops every other point once there are too many.
func thinned(points []Point, halvings *int) []Point {
	if len(points) <= mostPoints {
		return points
	}
	for i := range mostPoints/2 + 1 {
		points[i] = points[2*i]
	}
	*halvings++
	return points[:mostPoints/2+1]
}
