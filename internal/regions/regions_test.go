package regions

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/brakerisk/brakerisk/scenario"
)

var inputs = []scenario.Input{{Name: "x"}, {Name: "y"}, {Name: "road", Categorical: true, Levels: []string{"dry", "black ice"}}}

// pool has x and y from 0 to 100, and ice in one scenario of twenty.
func pool(fails func(x, y float64, ice bool) bool) Pool {
	rng, p := rand.New(rand.NewPCG(1, 1)), Pool{Inputs: inputs, Columns: make([][]float64, 3)}
	for range 40000 {
		x, y, road, risk := 100*rng.Float64(), 100*rng.Float64(), math.Floor(rng.Float64()+0.05), 0.0
		if fails(x, y, road == 1) {
			risk, p.Hits = 1, append(p.Hits, []float64{x, y, road})
		}
		for j, value := range []float64{x, y, road} {
			p.Columns[j] = append(p.Columns[j], value)
		}
		p.Mass, p.Risk = append(p.Mass, 1), append(p.Risk, risk)
	}
	return p
}

func TestEachKindOfFailureGetsItsRegion(t *testing.T) {
	for _, c := range []struct {
		fails           func(x, y float64, ice bool) bool
		want            []string
		risk, scenarios float64 // of the first
	}{
		{func(x, y float64, _ bool) bool { return x > 90 && y < 20 }, []string{"x>90 and y<20"}, 1, 0.02},
		{func(x, y float64, _ bool) bool { return x > 97 || x < 1 }, []string{"x>97", "x<1"}, 0.75, 0.03},
		{func(x, y float64, ice bool) bool { return ice && y > 80 || x < 2 }, []string{"x<2", `road=="black ice" and y>80`}, 0.02 / 0.0298, 0.02},
		{func(x, y float64, _ bool) bool { return math.Mod(x*1000, 10) < 1 }, nil, 0, 0},
	} {
		var got []string
		found := Find(pool(c.fails))
		for _, r := range found {
			got = append(got, r.Condition(inputs))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		} else if found != nil && (math.Abs(found[0].ShareOfRisk-c.risk) > 0.05 || math.Abs(found[0].ShareOfScenarios/c.scenarios-1) > 0.15) {
			t.Errorf("%s: %+v", got[0], found[0])
		}
	}
}

func TestARegionSaysWhatItAdds(t *testing.T) {
	p := pool(func(x, y float64, _ bool) bool { return x > 90 || y > 95 })
	region := func(input int, threshold, share float64) Region {
		return Region{Tests: []Test{{input, above, threshold}}, ShareOfRisk: share}
	}
	kept := p.distinct([]Region{region(0, 90.2, 0.68), region(1, 95, 0.34), region(0, 90, 0.69), region(0, 90.5, 0.66)})
	if len(kept) != 2 || math.Abs(kept[0].Adds-0.1/0.145) > 0.02 || math.Abs(kept[1].Adds-0.045/0.145) > 0.02 || p.Hits[kept[1].Hit][0] > 90 {
		t.Errorf("%+v", kept)
	}
	// The second of these adds hits, but under 1% of the risk.
	near := region(0, 89, 0.6)
	if kept := p.distinct([]Region{region(0, 90, 0.69), near}); len(kept) != 1 {
		t.Errorf("%+v", kept)
	}
}
