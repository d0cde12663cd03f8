package journal

import (
	"testing"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/importance"
	"github.com/brakerisk/brakerisk/internal/sim"
	"github.com/brakerisk/brakerisk/scenario"
)

func TestAnEarlierRoundGetsBounds(t *testing.T) {
	finished := func(outcome float64) *Run { return &Run{Job: sim.Job{Run: scenario.Run{Outputs: []float64{outcome}}}} }
	for _, c := range []struct {
		target    importance.Target
		up, down  float64
		predicted []float64
		want      active.Reach
	}{
		{importance.Negative, 4, 8, []float64{0.5}, active.Reach{Weight: 0.375, Rise: 0.25, Fall: 0.125, High: 1}},
		{importance.Mean(0), 4, 4, []float64{15}, active.Reach{Weight: 0.25, High: 5, Low: 25, Centre: 5}},
		{importance.Mean(0), 4, 4, nil, active.Reach{Weight: 0.25, High: 0, Low: 25}},
	} {
		j := Journal{target: c.target, order: []*Run{finished(10), finished(20)}}
		r := roundEntry{ReachUp: c.up, ReachDown: c.down, Base: []float64{1}, Draws: []drawEntry{{Predicted: c.predicted}}}
		j.upgradeReach(&r)
		if *r.Bounds != c.want {
			t.Errorf("got %+v, want %+v", *r.Bounds, c.want)
		}
	}
}
