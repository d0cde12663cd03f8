package journal

import (
	"testing"

	"github.com/brakerisk/brakerisk/active"
	"github.com/brakerisk/brakerisk/internal/estimand"
)

func TestAnEarlierRoundGetsBounds(t *testing.T) {
	for _, c := range []struct {
		target   estimand.Target
		up, down float64
		want     active.Reach
	}{
		{estimand.Negative, 4, 8, active.Reach{Weight: 0.375, Rise: 0.25, Fall: 0.125, High: 1}},
		{estimand.Mean(0), 4, 4, active.Reach{Weight: 0.25, Rise: 1e200, Fall: 1e200, High: 1}},
	} {
		j := Journal{target: c.target}
		r := roundEntry{ReachUp: c.up, ReachDown: c.down}
		j.upgradeReach(&r)
		if *r.Bounds != c.want {
			t.Errorf("got %+v, want %+v", *r.Bounds, c.want)
		}
	}
}
