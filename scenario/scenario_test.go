package scenario

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/integrate/quad"
)

// The expected values come from quadrature in 25 or more digits.
func TestRisk(t *testing.T) {
	for _, c := range []struct{ reaction, mu, gapMin, gapScale, mean, sd, want float64 }{
		{1.1, 0.7, 15, 25, 0, 6, 0.033619857813},
		{0, 0.7, 15, 25, 0, 6, 0.0026475708365},
		{0.75, 0.7, 15, 25, 0, 6, 0.018610419381},
		{1.5, 0.7, 15, 25, 0, 6, 0.05627237901},
		{1.6, 0.7, 15, 25, 0, 6, 0.06268990699},
		{2.5, 0.7, 15, 25, 0, 6, 0.12862577061},
		{1.1, 0.5, 15, 25, 0, 6, 0.050204713505},
		{1.1, 0.25, 15, 25, 0, 6, 0.10827574582},
		{1.1, 0.1, 15, 25, 0, 6, 0.24363030283},
		{1.1, 0.7, 15, 25, 0, 2, 5.7830502101e-7},
		{1.1, 0.7, 60, 25, 0, 6, 4.6896292142e-5},
		{1.1, 0.7, 100, 25, 0, 6, 9.1410577495e-8},
		{1.1, 0.7, 15, 5, 8, 6, 0.34288898566},
		{1.1, 0.7, 15, 10, 8, 6, 0.26983936028},
		// Extreme settings.
		{1.1, 0.7, 15, 1e-6, 0, 6, 0.1486600706117},
		{1.1, 1e-9, 15, 25, 0, 6, 0.999886754252},
		{0, 0.7, 0, 1e9, 0, 6, 2.621231968724e-9},
		{1.1, 0.7, 15, 25, 0, 0.25, 1.95346897311e-266},
		{1.1, 0.7, 15, 25, 0, 1e6, 0.999987003467},
		{1e3, 1e9, 1e5, 1, 0, 6, 2.283781887892e-62},
		{1.1, 0.7, 15, 1e4, 300, 0.01, 0.4968203393792},
		{1.1, 0.7, 0, 25, 0, 1e-9, 3.510692067727e-11},
		{1.1, 0.7, 1e4, 25, 0, 6, 0},
	} {
		got := Risk(Car{c.reaction, c.mu, 9.81}, Traffic{GapMin: c.gapMin, GapScale: c.gapScale, SpeedMean: c.mean, SpeedSD: c.sd})
		if !(math.Abs(got-c.want) <= 1e-9*c.want) {
			t.Errorf("%+v: got %.13g", c, got)
		}
	}
}

func TestDensitiesIntegrateToOne(t *testing.T) {
	for _, traffic := range []Traffic{{15, 25, 0, 6, 0, 0}, {15, 5, 8, 6, 0, 0}, {0, 0.1, 300, 6, 0, 0}} {
		gap := quad.Fixed(traffic.GapDensity, traffic.GapMin, traffic.GapMin+40*traffic.GapScale, 200, nil, 0)
		speed := quad.Fixed(traffic.SpeedDensity, 0, traffic.SpeedMean+12*traffic.SpeedSD, 400, nil, 0)
		if math.Abs(gap-1) > 1e-9 || math.Abs(speed-1) > 1e-9 {
			t.Errorf("%+v: gap %v, speed %v", traffic, gap, speed)
		}
		x := []float64{traffic.GapMin + traffic.GapScale, traffic.SpeedMean + 2}
		if got, want := traffic.Density(x).Value(), traffic.GapDensity(x[0])*traffic.SpeedDensity(x[1]); !scalar.EqualWithinRel(got, want, 1e-12) {
			t.Errorf("%+v: the joint density is %v, want %v", traffic, got, want)
		}
		if traffic.GapDensity(traffic.GapMin-1) != 0 || traffic.SpeedDensity(-1) != 0 {
			t.Errorf("%+v has density outside its support", traffic)
		}
	}
}

var (
	usualCar = Car{1.1, 0.7, 9.81}
	prior    = Traffic{GapMin: 15, GapScale: 25, SpeedSD: 6}
)

func proposal(gapScale, speedMean, speedSD float64) Traffic {
	return Traffic{GapMin: 15, GapScale: gapScale, SpeedMean: speedMean, SpeedSD: speedSD}
}

func TestTowards(t *testing.T) {
	far := proposal(4, 8, 24)
	half := prior.Towards(far, 0.5)
	if !floats.EqualApprox([]float64{half.GapScale, half.SpeedMean, half.SpeedSD}, []float64{10, 4, 12}, 1e-12) || prior.Towards(far, 1) != far || prior.Towards(far, 0) != prior {
		t.Errorf("half way is %+v", half)
	}
}
